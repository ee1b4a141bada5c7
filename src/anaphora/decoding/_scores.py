"""What a model says of a text: plain arrays, with nothing decided."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np

from anaphora._files import atomic_write
from anaphora._serial import from_dict, to_dict
from anaphora.document import Candidate, Document
from anaphora.errors import InputError

FORMAT = 1
NONE = -1
FIRST_SINGULAR, FIRST_PLURAL, SECOND = 1, 2, 3
GENDER_CODES = {"feminine": 1, "masculine": 2, "neuter": 3, "nonbinary": 4}

STATUSES = ("new", "common", "inferable", "aggregate")
"""What a model tells apart among first mentions: GUM's new, acc:com, acc:inf and acc:aggr."""

SCORED = np.dtype(
    [(name, np.int32) for name in ("first", "end", "head")]
    + [("score", np.float32), ("pronoun", bool), ("label", bool), ("person", np.int8), ("gender", np.int8)]
    + [("speaker", np.int32), ("addressee", np.int32)]
)
"""A possible mention, by word numbers, with the logit that it is one.

A `label` names a speaker, and its `first` is `NONE` where the text does not spell it out. `person` and
`gender` are the codes above, or 0. `speaker` and `addressee` number a transcript's voices, and are `NONE` in
a quotation.
"""

LINK = np.dtype([("antecedent", np.int32), ("rank", np.float32), ("pair", np.float32)])
"""An earlier mention, with its logit against the others and a new entity, and that of the pair alone."""

RELATIVE = np.dtype(
    [("mention", np.int32), ("earlier", np.int32), ("anchor", np.float32), ("member", np.float32)]
)
"""The logits that a mention is inferred from an earlier one, and that it is a plural which includes it."""

EXPLETIVE = np.dtype([("word", np.int32), ("odds", np.float32)])

_NO_LINK = np.array([(NONE, -np.inf, 0)], LINK)


def no_links(mentions: int, width: int) -> np.ndarray:
    return _NO_LINK.repeat(mentions * width).reshape(mentions, width)


@dataclass
class Scores:
    """`mentions` are in text order. `types`, `statuses` and `links` have a row for each.

    `doc` has the words with their syntax. A feature model gives `verdicts`: each mention's confidence, and
    its candidates by number, with the part that each feature had. Those are not saved.
    """

    doc: Document
    entity_types: list[str]
    mentions: np.ndarray
    types: np.ndarray
    statuses: np.ndarray
    links: np.ndarray
    relatives: np.ndarray = field(default_factory=lambda: np.zeros(0, RELATIVE))
    expletives: np.ndarray = field(default_factory=lambda: np.zeros(0, EXPLETIVE))
    verdicts: list[tuple[float, list[tuple[int, Candidate]]]] | None = None

    def save(self, path: Path) -> None:
        head = {"format": FORMAT, "doc": to_dict(self.doc), "entity_types": self.entity_types}
        arrays = {each.name: getattr(self, each.name) for each in fields(self) if each.type == "np.ndarray"}
        with atomic_write(path, binary=True) as file:
            np.savez(file, head=np.array(json.dumps(head).encode()), **arrays)

    @classmethod
    def load(cls, path: Path) -> Scores:
        with np.load(path) as stored:
            arrays = dict(stored)
        head = json.loads(arrays.pop("head").item())
        if head["format"] != FORMAT:
            raise InputError(f"scores of format {head['format']}, and this release reads {FORMAT}", path)
        return cls(from_dict(head["doc"]), head["entity_types"], **arrays)
