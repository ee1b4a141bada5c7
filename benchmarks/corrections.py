"""What a correction gains: wrong pronouns are corrected from gold, the least sure first.

    python benchmarks/corrections.py corpora

A pronoun is right if the nearest name or description in its chain is in its gold chain. It is corrected to be
the same as the nearest one that is, and the document is decoded again after each correction.
"""

import argparse
from pathlib import Path

from _replay import Scorer

from anaphora import formats, metrics
from anaphora.decoding import Knowledge, Policy, Scores, decode, read_corrections
from anaphora.document import Document, Mention
from anaphora.english import Tree, pronoun

SETS = {"GUM": ("gum/dev", "gum"), "LitBank": ("litbank/dev/conll", "litbank")}


def wrong_pronouns(gold: Document, doc: Document) -> list[tuple[Mention, Mention]]:
    """Each with the mention to correct it to."""
    entity = {m.word_spans: chain.id for chain in gold.chains for m in chain.mentions}
    phrases = [m for m in doc.mentions if m.word_spans in entity and not pronoun(m.text)]
    wrong = []
    for chain in doc.chains:
        own = [m for m in chain.mentions if m.word_spans in entity and not pronoun(m.text)]
        for mention in (m for m in chain.mentions if m.word_spans in entity and pronoun(m.text)):

            def distance(other: Mention, start: int = mention.start) -> tuple[bool, int]:
                return other.start > start, abs(other.start - start)

            right = [m for m in phrases if entity[m.word_spans] == entity[mention.word_spans]]
            if right and not any(m is min(own, key=distance, default=None) for m in right):
                wrong.append((mention, min(right, key=distance)))
    return wrong


def corrected(
    gold: Document, scores: Scores, policy: Policy, most: int
) -> list[tuple[int, int, metrics.Scores]]:
    """After each correction: how many were made, how many pronouns are wrong, and the scores."""
    doc, tree, same, steps = scores.doc, Tree(scores.doc), [], []
    for _ in range(most + 1):
        decode(scores, policy, tree, Knowledge(corrections=read_corrections({"same": same}, doc)))
        wrong = wrong_pronouns(gold, doc)
        steps.append((len(same), len(wrong), metrics.score(gold, doc)))
        if not (left := [pair for pair in wrong if pair[0].confidence != 1]):
            break
        same.append([[m.start, m.end] for m in min(left, key=lambda pair: pair[0].confidence or 0)])
    return steps + steps[-1:] * (most + 1 - len(steps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that `anaphora corpus download` filled")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--work", type=Path, default=Path(".anaphora-work/scores"))
    args = parser.parse_args()
    scorer = Scorer(args.model, args.work)
    print("| Dev set | Most a document | Corrections | Wrong pronouns | Mended by each | CoNLL F1 |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, (path, scheme) in SETS.items():
        policy = scorer.model.policies[scheme]
        runs = [corrected(gold, scorer(gold, scheme), policy, 10) for gold in formats.read(args.data / path)]
        for most in (0, 1, 3, 10):
            made, wrong, scores = zip(*(steps[most] for steps in runs), strict=True)
            mended = sum(steps[0][1] for steps in runs) - sum(wrong)
            gain, f1 = f"{mended / sum(made):.1f}" if most else "", 100 * metrics.combine(scores).conll_f1
            print(f"| {name} | {most} | {sum(made)} | {sum(wrong)} | {gain} | {f1:.1f} |")


if __name__ == "__main__":
    main()
