"""Short texts of the kinds that resolvers get wrong, through the shipped model.

`cases.jsonl` is model-labelled. In it, `same` and `different` list pairs of mentions, and `["her", 1]` is the
second whole-word match of *her*. `rewritten` is what `rewrite` gives with its defaults. A case with a
`model` is one that the default model gets wrong.
"""

import json
import re
from pathlib import Path

import pytest

import anaphora

FILES = [Path(__file__).parent / name for name in ("cases.jsonl", "decoding/cases.jsonl")]
CASES = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()]


def chain_at(doc, words, number):
    """The chain of the mention that best overlaps a match of `words`, or None if no mention does."""
    start, end = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", doc.text))[number].span()

    def overlap(mention):
        shared = min(end, mention.end) - max(start, mention.start)
        return shared / (max(end, mention.end) - min(start, mention.start))

    best = max(doc.mentions, key=overlap, default=None)
    return doc.chain_of(best) if best and overlap(best) > 0 else None


def corefer(doc, pair):
    first, second = (chain_at(doc, *place) for place in pair)
    return first is not None and first is second


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(resolver, case):
    doc = (anaphora.load(case["model"], threads=1) if "model" in case else resolver)(case["text"])
    assert [pair for pair in case["same"] if not corefer(doc, pair)] == [], doc.chains
    assert [pair for pair in case["different"] if corefer(doc, pair)] == [], doc.chains
    if "rewritten" in case:
        assert anaphora.rewrite(doc).text == case["rewritten"]
