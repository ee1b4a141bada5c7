"""A floor under each shipped model's accuracy, on a slice of the dev sets."""

import pytest
from test_contract import MODELS

import anaphora
from anaphora import formats, metrics
from anaphora._resolver import SHIPPED
from anaphora.evaluation import predict

# CoNLL F1 on GUM and on LitBank, each one to two points below the figure, as processors differ.
FLOORS = {
    "accurate": (76, 81),
    "fast": (75.5, 79.5),
    "tiny": (73, 76),
    "multilingual": (74.5,),
    "entity": (75.4,),
    "mention-pair": (71.3,),
    "mention-rank": (74.4,),
    "rules": (69.8,),
}


@pytest.fixture(scope="module")
def slices(shared):
    gum, litbank = (list(formats.read(shared / "data" / path)) for path in ("gum/dev", "litbank/dev/conll"))
    return {"gum": gum[::5], "litbank": litbank[::5]}


@pytest.mark.parametrize("name", MODELS)
def test_a_shipped_model_keeps_its_accuracy(name, slices):
    resolver, floors = anaphora.load(name, threads=1), FLOORS[name]
    # A feature model is given the corpus's trees, so that this measures it and not its parser.
    is_neural = (SHIPPED / name / "words.onnx").is_file()
    for (scheme, gold), floor in zip(slices.items(), floors, strict=False):
        predicted = list(predict(resolver, gold, "words", scheme=scheme, gold_syntax=not is_neural))
        assert 100 * metrics.score(gold, predicted).conll_f1 >= floor, scheme
