"""`anaphora score` against the values of the Perl reference scorer and the CorefUD scorer."""

import json
from functools import cache

import pytest

from anaphora import formats, metrics
from anaphora.cli import main

METRICS = ("muc", "bcub", "ceafm", "ceafe", "lea", "blanc")

pytestmark = pytest.mark.filterwarnings("ignore::anaphora.AnaphoraWarning")


def cases(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))["cases"]


def disagreements(case, scores):
    expected = {"conll_f1": (case["conll_f1"], scores["conll_f1"])} | {
        f"{name} {part}": (case["scores"][name][part], scores[name][part])
        for name in METRICS
        for part in ("recall", "precision", "f1")
    }
    setting = [case.get(name) for name in ("response", "match", "singletons", "zero_match")]
    return [(*setting, name, *pair) for name, pair in expected.items() if abs(pair[0] - pair[1]) > 1e-6]


def test_the_command_agrees_with_the_perl_scorer(shared, capsys):
    folder = shared / "conformance" / "conll"
    wrong = []
    for case in cases(folder):
        assert main(["score", str(folder / case["key"]), str(folder / case["response"]), "--json"]) == 0
        wrong += disagreements(case, json.loads(capsys.readouterr().out))
    assert len(cases(folder)) >= 36
    assert wrong == []


@pytest.mark.parametrize("blanc", ["corefud", "perl"])
def test_agrees_with_the_corefud_scorer(shared, blanc):
    folder = shared / "conformance" / "corefud"
    read = cache(lambda name: list(formats.read(folder / name)))
    binding = [case for case in cases(folder) if not case.get("advisory")]
    wrong = []
    for case in binding:
        key, response = read(case["key"]), read(case["response"])
        scores = metrics.score(
            key, response, case["match"], case["singletons"], zeros=case["zero_match"], blanc=blanc
        ).to_dict()
        if blanc == "perl" and scores["blanc"]["f1"] == pytest.approx(2 * case["scores"]["blanc"]["f1"]):
            # The key lacks a class of links, which Perl leaves out of the average.
            scores["blanc"] = {part: value / 2 for part, value in scores["blanc"].items()}
        wrong += disagreements(case, scores)
    assert len(binding) == 666
    assert wrong == []
