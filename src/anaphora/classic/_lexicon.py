"""What kind of thing a word names, from a list that `scripts/build_nouns.py` derives from WordNet."""

from __future__ import annotations

import gzip
from functools import cache
from pathlib import Path

TYPE_OF_CLASS = {
    **dict.fromkeys(("person", "feminine-name", "masculine-name"), "person"),
    **dict.fromkeys(("artifact", "vehicle", "body"), "object"),
    **dict.fromkeys(("location", "building", "object"), "place"),
    **dict.fromkeys(("substance", "food"), "substance"),
    **dict.fromkeys(("act", "event", "process"), "event"),
    **{name: name for name in ("organization", "animal", "plant", "time")},
    **dict.fromkeys(
        """attribute cognition communication feeling group motive phenomenon possession quantity relation
        shape state""".split(),
        "abstract",
    ),
}
"""The entity type of each class of nouns."""

_IRREGULAR = dict(
    pair.split(":")
    for pair in """children:child people:person feet:foot teeth:tooth mice:mouse geese:goose oxen:ox
    phenomena:phenomenon criteria:criterion bacteria:bacterium""".split()
)
_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("es", "is"))


@cache
def _nouns() -> dict[str, tuple[str, ...]]:
    text = gzip.decompress(Path(__file__).with_name("nouns.txt.gz").read_bytes()).decode()
    nouns: dict[str, tuple[str, ...]] = {}
    for label, *words in (line.split() for line in text.splitlines() if not line.startswith("#")):
        nouns.update(dict.fromkeys(words, tuple(label.split("+"))))
    return nouns


def singular(plural: str) -> str:
    """The singular of a lower-case plural noun."""
    forms = (plural.removesuffix(ending) + base for ending, base in _ENDINGS if plural.endswith(ending))
    known = (form for form in forms if form in _nouns())
    return _IRREGULAR.get(plural) or next(known, plural.removesuffix("s") or plural)


def classes(word: str) -> tuple[str, ...]:
    """A singular noun's likeliest class, then the other kinds that it can be. Names are capitalised."""
    return _nouns().get(word, ())
