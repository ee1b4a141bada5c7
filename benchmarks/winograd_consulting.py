"""Would the resolver gain by asking the Winograd solver about the pronouns on which it is unsure?

python benchmarks/winograd_consulting.py GOLD [--model NAME] [--threads N]

For each third-person pronoun, the choice is between the resolver's two likeliest entities. It is counted
where the resolver gives the first under 80% of their sum and the gold labels make exactly one right.
"""

import argparse
import math
from collections.abc import Iterable, Iterator

import anaphora
from anaphora import Document, Mention, formats
from anaphora.english._pronouns import pronoun
from anaphora.evaluation.audit._answers import Answers, Phrase
from anaphora.text import align
from anaphora.winograd import Solver

UNSURE = 0.8


def cases(gold: Document, doc: Document, solver: Solver) -> Iterator[tuple[float, float]]:
    """The resolver's and the solver's log-odds for the right entity."""
    words = align(gold).words
    labels = Answers(words, gold)
    numbers = {word.start: number for number, word in enumerate(words)}
    chains = {(m.start, m.end): chain for chain in doc.chains for m in chain.mentions}

    def phrase(mention: Mention) -> Phrase:
        head = numbers.get(doc.words[mention.head].start, -1)
        return Phrase(head, head, head)

    for mention in doc.mentions:
        form, best = pronoun(mention.text), mention.candidates[:2]
        if not form or form.paradigm.person != 3 or len(best) < 2 or not best[1].probability:
            continue
        odds = best[0].probability / best[1].probability
        named = []
        for candidate in best:
            chain = chains.get((candidate.start, candidate.end))
            earlier = [m for m in chain.mentions if m.end <= mention.start] if chain else []
            named += [m for m in earlier if not pronoun(m.text) and len(m.text) <= 200][-1:]
        texts = [" ".join(m.text.split()).removesuffix("'s") for m in named]
        right = [labels.includes(numbers.get(mention.start, -1), phrase(m)) for m in named]
        if odds < UNSURE / (1 - UNSURE) and len(set(texts)) == 2 and sum(right) == 1:
            first, second = solver.solve(doc.text, (mention.start, mention.end), texts).probabilities
            sign = 1 if right[0] else -1
            yield sign * math.log(odds), sign * math.log(first / second)


def report(pairs: Iterable[tuple[Document, Document]], solver: Solver) -> None:
    found = [case for gold, doc in pairs for case in cases(gold, doc, solver)]
    print(f"{len(found)} unsure pronouns. Right:")
    print("resolver", sum(own > 0 for own, _ in found))
    print("solver  ", sum(other > 0 for _, other in found))
    print("both    ", sum(own + other > 0 for own, other in found))
    print("mended  ", sum(own <= 0 < own + other for own, other in found))
    print("broken  ", sum(own + other <= 0 < own for own, other in found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    resolver = anaphora.load(args.model, threads=args.threads)
    report(((gold, resolver(gold.text)) for gold in formats.read(args.gold)), Solver(threads=args.threads))
