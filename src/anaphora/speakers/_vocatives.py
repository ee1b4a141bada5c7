"""The names and terms by which someone is addressed."""

from __future__ import annotations

from anaphora.document import Mention, Span
from anaphora.english import pronoun
from anaphora.speakers._page import PAUSES, Page

_GREETINGS = frozenset(
    "oh o ah hi hello hey dear my poor yes no well thanks you morning evening night goodbye bye".split()
)
_OATHS = frozenset(
    "god gods lord heaven heavens christ jesus jove devil hell goodness gracious mercy".split()
)
_DETERMINERS = frozenset("the a an his her your their our its this that some any".split())
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "nmod")
_LONGEST = 5


def vocatives(page: Page, span: Span) -> list[Mention]:
    """The mentions among these words that call someone."""
    found, described = [], -1
    for mention in page.outermost(*span):
        if not pronoun(mention.text):
            if mention.first_word != described and _calls(page, mention, span):
                found.append(mention)
            elif not page.is_name(mention):
                described = mention.end_word + 1  # my friend, Fenna
    return found


def _calls(page: Page, mention: Mention, span: Span) -> bool:
    tree, first, end = page.tree, mention.first_word, mention.end_word
    is_oath = tree.lower(end - 1) in _OATHS or mention.text in page.interjections
    if (
        end - first > _LONGEST
        or is_oath
        or mention.entity_type == "organization"
        or tree.lower(first) in _DETERMINERS
    ):
        return False
    relation = "" if mention.head is None else tree.relation(mention.head)
    if relation == "vocative":
        return True
    # Parsers miss many. One that stands between commas calls, unless it is in a list or has a clause.
    before, after = tree.lower(first - 1), tree.lower(end)
    opens = first == span[0] or before.endswith(PAUSES) or before in _GREETINGS or first - 1 == span[0]
    closes = end == span[1] or after.endswith(PAUSES)
    is_listed = relation == "conj" and after == ","
    is_argument = relation in _ARGUMENTS and before != "," and after != ","
    goes_on = after == "," and tree.lower(end + 1) in ("who", "whose", "whom")
    is_set_off = opens and closes and ("," in (before, after) or (after == "!" and page.is_name(mention)))
    return is_set_off and not (is_listed or is_argument or goes_on)
