"""A document as text for a terminal: mentions in numbered brackets, and a list of the chains."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from anaphora.document import Chain, Document
from anaphora.view._chains import pieces, shown

# Mid-tones of the 256-colour palette, which can be read on dark and on light backgrounds.
_COLOURS = (33, 166, 35, 170, 136, 37, 203, 99, 64, 162, 67, 130)
_RESET = "\x1b[0m"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# What would steer a terminal, reorder what it shows, or fail to encode.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LISTED_FORMS = 6
_LONGEST_FORM = 40


def printable(text: str) -> str:
    """`text` with its control characters spelt out, as `\\x1b`. Tabs and line breaks stay."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def wants_colour(stream: IO[Any]) -> bool:
    """Whether to colour what goes to `stream`: on a terminal, unless `NO_COLOR` or `FORCE_COLOR` is set."""
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return True
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def render(doc: Document, *, colour: bool = False, singletons: bool = False) -> str:
    """The text with `[mentions]₁` marked, then a line for each chain.

    Chains are numbered from 1 in order of first mention. Those of one mention are left out, unless
    `singletons` is set or they are part of a plural that is shown.
    """
    chains = shown(doc, singletons)
    text = "".join(_marked(doc, chains, colour)).rstrip()
    width = len(str(len(chains)))
    numbers = {chain.id: number for number, chain in enumerate(chains, 1)}
    legend = [
        _paint(f"{number:>{width}}  {_short(chain.name or chain.mentions[0].text)}", number, colour)
        + _summary(chain, numbers)
        for number, chain in enumerate(chains, 1)
    ]
    return "".join(f"{line}\n" for line in ([text, "", *legend] if legend else [text]))


def _paint(text: str, number: int, colour: bool) -> str:
    if not colour or not text:
        return text
    return f"\x1b[38;5;{_COLOURS[(number - 1) % len(_COLOURS)]}m{text}{_RESET}"


def _marked(doc: Document, chains: list[Chain], colour: bool) -> Iterator[str]:
    """The text in pieces, with brackets between them. A piece has the colour of its innermost mention."""
    # At one offset: mentions close, the inner first; zeros stand; mentions open, the outer first.
    events = []
    for number, chain in enumerate(chains, 1):
        tag = str(number).translate(_SUBSCRIPTS)
        for start, end in (piece for mention in chain.mentions for piece in pieces(doc, mention)):
            if start == end:
                events.append((start, 1, 0, 0, number, f"[∅]{tag}"))
            else:
                events.append((start, 2, -end, number, number, "["))
                events.append((end, 0, -start, -number, number, f"]{tag}"))
    inside: list[int] = []
    done = 0
    for offset, kind, _, _, number, bracket in sorted(events):
        between = printable(doc.text[done:offset])
        yield _paint(between, inside[-1], colour) if inside else between
        yield _paint(bracket, number, colour)
        if kind == 2:
            inside.append(number)
        elif kind == 0:
            del inside[len(inside) - 1 - inside[::-1].index(number)]
        done = offset
    yield printable(doc.text[done:])


def _short(text: str) -> str:
    text = " ".join(text.split()) or "∅"
    return printable(text if len(text) <= _LONGEST_FORM else text[: _LONGEST_FORM - 1] + "…")


def _summary(chain: Chain, numbers: dict[int, int]) -> str:
    """What a plural sums up, and the chain's commonest forms in order of first use."""
    counts = Counter(_short(mention.text) for mention in chain.mentions)
    commonest = dict(counts.most_common(_LISTED_FORMS))
    forms = [
        form if count == 1 else f"{form} ×{count}" for form, count in counts.items() if form in commonest
    ]
    if len(counts) > len(commonest):
        forms.append(f"and {len(counts) - len(commonest)} more")
    members = " + ".join(str(numbers[member]) for member in chain.members if member in numbers)
    return (f" (= {members})" if members else "") + ": " + " · ".join(forms)
