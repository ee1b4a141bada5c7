"""What each of the decoder's cues and rules is worth: the change in each figure when it alone is left out.

    python benchmarks/ablation.py corpora
    python benchmarks/ablation.py corpora --books --only "inferred cast"

The model scores each text once, and the scores are replayed. *They* and *xe* are the audit's accuracies on
GUM and LitBank together, and the last column counts the short cases under `tests/` whose links are right.
`--books` measures speakers and pronouns in the whole novels of PDNC instead.
"""

import argparse
import json
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from _replay import Scorer

from anaphora import formats, metrics
from anaphora.decoding import CUES, RULES, Found, Option, decode
from anaphora.document import Document
from anaphora.english import Tree
from anaphora.evaluation import evaluate, read_pdnc, score_pdnc
from anaphora.evaluation.audit import audit

TESTS = Path(__file__).parents[1] / "tests"
FORMS = {".md": "markdown", ".html": "html", ".vtt": "vtt", ".srt": "srt"}
SETS = {
    "GUM": ("gum/dev", "gum"),
    "OntoGUM": ("ontogum/dev/conllu", "ontonotes"),
    "LitBank": ("litbank/dev/conll", "litbank"),
}


class Replayer:
    """Decodes a text again only if the cue that is left out ever held in it."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._whole: dict[tuple[int, str], tuple[Document, set[str]]] = {}

    def __call__(self, without: str, given: Document, scheme: str = "gum") -> Document:
        scores, policy = self._scorer(given, scheme), self._scorer.model.policies[scheme]
        key, held = (id(scores), scheme), set(RULES)

        def watch(mention: Found, options: list[Option]) -> None:
            cues = ((name, cue) for name, cue in CUES.items() if mention.kind in cue.kinds)
            held.update(name for name, cue in cues if any(cue.holds(mention, *each[:2]) for each in options))

        if key not in self._whole:
            decode(scores, policy, Tree(scores.doc), watcher=watch)
            self._whole[key] = replace(scores.doc), held
        if without not in self._whole[key][1]:
            return replace(self._whole[key][0], id=given.id)
        decode(
            scores,
            replace(policy, cues=policy.cues | {without: 0}, rules=RULES - {without}),
            Tree(scores.doc),
        )
        return replace(scores.doc)


def figures(resolve: Callable[..., Document], data: Path, gold: dict[str, list[Document]]) -> Iterator[float]:
    for name, (_, scheme) in SETS.items():
        predicted = [resolve(doc, scheme) for doc in gold[name]]
        yield 100 * metrics.score(gold[name], predicted, singletons=scheme != "ontonotes").conll_f1
    predicted = [resolve(Document(doc.text, doc.id)) for doc in gold["GAP"]]
    yield 100 * evaluate(gold["GAP"], predicted)["gap"]["overall"]["f1"]
    findings = audit(resolve, winobias=data / "winobias/dev", texts=gold["GUM"] + gold["LitBank"])
    found = {(each.section, each.name): each.value for each in findings}
    yield from (
        100 * found[key] for key in (("WinoBias type 2", "anti"), ("Own text", "they"), ("Own text", "xe"))
    )
    cases = [
        json.loads(line)
        for path in TESTS.rglob("*cases.jsonl")
        for line in path.read_text("utf-8").splitlines()
    ]
    yield sum(is_right(resolve, case) for case in cases)


def book_figures(resolve: Callable[..., Document], data: Path) -> Iterator[float]:
    novels = read_pdnc(data / "pdnc/dev")
    scores = score_pdnc(novels, [resolve(Document(novel.text, novel.id), "default") for novel in novels])[
        "all"
    ]
    return (100 * scores[name] for name in ("speakers", "pronouns"))


def is_right(resolve: Callable[..., Document], case: dict[str, Any]) -> bool:
    corefer = import_module("test_cases").corefer
    form = FORMS.get(Path(case.get("file", "")).suffix, "text")
    doc = resolve(formats.parse(case["text"], form))
    return all(corefer(doc, pair) for pair in case["same"]) and not any(
        corefer(doc, pair) for pair in case["different"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that `anaphora corpus download` filled")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--work", type=Path, default=Path(".anaphora-work/scores"))
    parser.add_argument("--only", nargs="+", metavar="NAME", default=[*CUES, *sorted(RULES)])
    parser.add_argument("--books", action="store_true")
    args = parser.parse_args()
    sys.path.append(str(TESTS))
    warnings.simplefilter("ignore")
    scorer = Scorer(args.model, args.work)
    replay, weights = Replayer(scorer), scorer.model.policies["gum"].cues
    paths = {name: path for name, (path, _) in SETS.items()} | {"GAP": "gap/dev"}
    gold = {name: list(formats.read(args.data / path)) for name, path in paths.items()}
    measure = book_figures if args.books else partial(figures, gold=gold)
    columns = (
        ["Speakers", "Pronouns"] if args.books else [*paths, "WinoBias 2, anti", "*they*", "*xe*", "Cases"]
    )
    print("| Without | Weight |", *(f"{name} |" for name in columns))
    print("| --- |" + " ---: |" * (1 + len(columns)))
    whole = list(measure(partial(replay, ""), args.data))
    print("| nothing | |", *(f"{value:.4g} |" for value in whole), flush=True)
    for name in args.only:
        changes = (a - b for a, b in zip(measure(partial(replay, name), args.data), whole, strict=True))
        cells = (f"{round(change, 2):+g} |" if round(change, 2) else "|" for change in changes)
        print(f"| {name} | {weights.get(name, 'rule')} |", *cells, flush=True)


if __name__ == "__main__":
    main()
