"""A document as the JSON data that the page's script draws. `static/model.js` reads this layout.

The page has all of the stored result, so that what it saves after a correction lacks nothing.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from anaphora._serial import to_dict
from anaphora.document import Document
from anaphora.view._chains import pieces, shown
from anaphora.view._rewrites import rewrites
from anaphora.view._rows import rows

Data = dict[str, Any]

_LONGEST_ROW = 3000


def document_data(doc: Document, singletons: bool) -> Data:
    """One column of text, which can be corrected."""
    stored = to_dict(doc)
    # As text, since JavaScript would round a long number in these.
    verbatim = {key: json.dumps(stored.pop(key), default=str) for key in ("id", "meta") if key in stored}
    return {
        "text": stored.pop("text"),
        "rows": rows(doc, _LONGEST_ROW),
        "singletons": singletons,
        "sides": [_side(doc, stored.pop("chains"), numbered(doc))],
        "rewrites": rewrites(doc),
        "stored": stored,
        "verbatim": verbatim,
    }


def numbered(doc: Document) -> dict[int, int]:
    """Numbers by chain id, as the terminal view gives them. Singletons follow, so they can be hidden."""
    ids = dict.fromkeys(chain.id for singletons in (False, True) for chain in shown(doc, singletons))
    return {chain: number for number, chain in enumerate(ids, 1)}


def side_data(doc: Document, numbers: Mapping[int, int], verdicts: Mapping[int, Data]) -> Data:
    """One of two columns. `verdicts` are by the `id()` of a mention."""
    chains = to_dict(Document("", chains=doc.chains))["chains"]
    mentions = (mention for chain in doc.chains for mention in chain.mentions)
    return _side(doc, chains, numbers) | {"verdicts": [verdicts.get(id(mention)) for mention in mentions]}


def _side(doc: Document, chains: list[Data], numbers: Mapping[int, int]) -> Data:
    """A mention's key is its place among those of all chains, taken as they are stored."""
    mentions = enumerate(mention for chain in doc.chains for mention in chain.mentions)
    return {
        "chains": chains,
        "numbers": {str(chain): number for chain, number in numbers.items()},
        "pieces": {key: pieces(doc, mention) for key, mention in mentions if len(mention.word_spans) > 1},
    }
