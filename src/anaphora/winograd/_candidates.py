"""Take a pronoun's candidates from a resolved document."""

from __future__ import annotations

from anaphora.document import Document, Mention, Span
from anaphora.english import Tree, binding, gender_agreement
from anaphora.winograd._question import MAX_CHARACTERS
from anaphora.winograd._words import is_content, split

_MOST = 5


def find_candidates(doc: Document, span: Span) -> list[str]:
    """A name or description of each of the nearest entities, in text order.

    Those that come later, or that gender or grammar speak against, count only where there are not two others.
    """
    start, end = span
    tree = Tree(doc)
    asked = next((mention for mention in doc.mentions if (mention.start, mention.end) == span), None)

    def rank(mention: Mention) -> tuple[int, int]:
        verdicts = (gender_agreement(asked, mention), binding(tree, asked, mention)) if asked else ()
        doubts = sum(verdict.allows is False for verdict in verdicts) + 3 * (mention.start >= end)
        return doubts, abs(start - mention.end)

    nearest: dict[str, Mention] = {}
    for chain in doc.chains:
        usable = [
            mention
            for mention in chain.mentions
            if len(mention.text) <= MAX_CHARACTERS and _has_meaning(mention)
            if mention.end <= start or end <= mention.start
        ]
        for mention in sorted(usable, key=rank)[:1]:
            nearest.setdefault(" ".join(mention.text.lower().split()), mention)
    ranked = sorted(nearest.values(), key=rank)
    chosen = [m for number, m in enumerate(ranked[:_MOST]) if number < 2 or rank(m)[0] == 0]
    texts = (m.text.removesuffix("'s").removesuffix("’s") for m in sorted(chosen, key=lambda m: m.start))
    return list(dict.fromkeys(" ".join(text.split()) for text in texts))


def _has_meaning(mention: Mention) -> bool:
    """Whether the mention is more than a pronoun or an article. *Will* and *R2* are names."""
    words = split(mention.text)
    return mention.form == "name" or any(is_content(word.lower()) or word[-1].isdigit() for word in words)
