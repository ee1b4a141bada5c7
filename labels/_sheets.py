"""Print passages for a labeller, and turn the answers into labels."""

from __future__ import annotations

import re
from collections.abc import Callable

from anaphora import InputError
from labels._store import Expression, Label, Labels, Passage, Verdict

SIGNS: dict[str, Verdict] = {"+": "new", "-": "not-referring", "!": "event", "&": "several", "?": "unclear"}
_ANSWER = re.compile(
    r"(?P<number>\d+) *(?P<later>>)?(?P<words>.*?)(?:<(?P<nth>[1-9]\d*))? *(?:=(?P<tie>\d+))?"
)

Widen = Callable[[int, int], Expression]


def sheet(passage: Passage, text: str) -> str:
    for number, (_, item) in reversed(list(enumerate(passage.items, 1))):
        text = f"{text[: item.start]}{{{number} {text[item.start : item.end]}}}{text[item.end :]}"
    return f"## {passage.id}\n{text}"


def check(answers: str, passage: Passage, text: str, widen: Widen) -> tuple[Labels, list[str]]:
    """The labels in a line such as `1 the pump|2 +|3 =1`, and why any answer was rejected."""
    labels: Labels = {}
    rejected = []
    for answer in map(str.strip, answers.split("|")):
        try:
            number, label = _label(answer, passage, text, widen)
            if labels.setdefault(number, label) is not label:
                raise InputError("the item has an answer already")
        except InputError as error:
            rejected.append(f"{passage.id} {answer!r}: {error.cause}")
    return labels, rejected


def _label(answer: str, passage: Passage, text: str, widen: Widen) -> tuple[int, Label]:
    parts = _ANSWER.fullmatch(answer)
    if not parts or not (parts["words"] or int(parts["tie"] or 0)):
        raise InputError("expected an item's number, and then words, a sign or =NUMBER")
    number, words, tie = int(parts["number"]), parts["words"], int(parts["tie"]) if parts["tie"] else None
    if not 1 <= number <= len(passage.items) or (tie or 0) > len(passage.items) or tie == number:
        raise InputError(f"the items are 1 to {len(passage.items)}, and none is tied to itself")
    if words in SIGNS:
        return number, Label(SIGNS[words], None, tie)
    if tie and not words:
        return number, Label("same", passage.items[tie - 1][1])
    item = passage.items[number - 1][1]
    pattern = re.sub(r"['’]", "['’]", re.escape(words))
    spans = [match.span() for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text)]
    if parts["later"]:
        spans = [span for span in spans if span[0] >= item.end]
    else:
        spans = [span for span in reversed(spans) if span[1] <= item.start]
    nth = int(parts["nth"] or 1)
    if len(spans) < nth:
        raise InputError(
            f"these words stand {len(spans)} times {'after' if parts['later'] else 'before'} the item"
        )
    start, end = spans[nth - 1]
    found = widen(start, end)
    # Words that end an item are that item, unless they reach further back, as a coordination does.
    found = next((other for _, other in passage.items if other.start <= start and other.end == end), found)
    if found.phrase == item.phrase:
        raise InputError("these words are part of the item's own phrase")
    return number, Label("same", found, tie)
