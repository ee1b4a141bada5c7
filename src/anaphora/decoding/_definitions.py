"""The mentions that the text itself says are one: *chronic kidney disease (CKD)*, *Ada Oke ("Tenant")*."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from anaphora.decoding._mentions import Found
from anaphora.document import Document, Span
from anaphora.english import ARTICLES, POSSESSIVES, Tree
from anaphora.text import definitions


def defined(doc: Document, tree: Tree, found: list[Found]) -> Iterator[list[Found]]:
    """For each definition: its phrase, its term, and the term's later uses until it is defined again."""
    stated = [each for each in definitions(doc) if each.kind != "meaning"]
    if not stated:
        return

    def wording(first: int, end: int) -> tuple[str, ...]:
        first += end - first > 1 and tree.lower(first) in ARTICLES - {"a", "an"}
        end -= end - first > 1 and tree.lower(end - 1) in POSSESSIVES
        return tuple(word.text for word in doc.words[first:end])

    headed: dict[int, list[Found]] = {
        word: [] for each in stated for span in (each.term, each.phrase) for word in range(*span)
    }
    uses = defaultdict(list)
    terms = {wording(*each.term) for each in stated}
    for mention in found:
        if mention.is_written:
            headed.get(mention.head, []).append(mention)
            if (worded := wording(mention.first, mention.end)) in terms:
                uses[worded].append(mention)

    def mention_at(span: Span) -> list[Found]:
        """The mention headed in a span that covers most of it, if that is half."""

        def overlap(mention: Found) -> tuple[int, int]:
            return min(mention.end, span[1]) - max(mention.first, span[0]), mention.first - mention.end

        best = max((mention for word in range(*span) for mention in headed[word]), key=overlap, default=None)
        return [best] if best and 2 * overlap(best)[0] >= span[1] - span[0] else []

    for term, phrase, kind in reversed(stated):
        later, own = [], uses[wording(*term)]
        while kind != "alias" and own and own[-1].first >= term[1]:
            later.append(own.pop())
        yield [*mention_at(phrase), *mention_at(term), *reversed(later)]
