"""Documents as one self-contained web page, which loads nothing from anywhere.

The page holds each document as JSON, and its script (`static/`) builds elements from that. So no text is
ever parsed as markup, and a novel is drawn only as far as it is read.
"""

from __future__ import annotations

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from numbers import Real
from string import Template
from typing import TYPE_CHECKING

from anaphora.document import Document
from anaphora.english import PRONOUNS
from anaphora.errors import InputError
from anaphora.view import _terminal as terminal
from anaphora.view._data import Data, document_data

if TYPE_CHECKING:
    from anaphora.metrics import Match

__all__ = ["comparison", "front_page", "notebook", "page"]

_SCRIPTS = """dom model rewriting history changes corrections opening results search text selection entities
    details picker editor review files storage sources viewer keys service form start""".split()
_STYLES = ("viewer", "editing", "form")
_PACKED_FROM = 200_000
_SURROGATE = re.compile("[\ud800-\udfff]")
# What could end the data's element, or steer a terminal that the page is printed on.
_ESCAPED = re.compile("[<\x7f-\x9f]")
_PLAIN_CHARACTERS = 5000


def page(docs: Document | Iterable[Document], *, singletons: bool = False) -> str:
    """A page that shows one document or many. `singletons` is how that switch starts."""
    return _assemble([_embedded(doc, document_data(doc, singletons)) for doc in _each(docs)])


def comparison(
    gold: Document | Iterable[Document],
    predicted: Document | Iterable[Document],
    *,
    match: Match = "exact",
    singletons: bool = True,
) -> str:
    """A page with gold and predicted chains side by side. The arguments are those of `metrics.score`."""
    from anaphora.metrics import pair_documents
    from anaphora.view._comparison import comparison_data

    pairs = pair_documents(gold, predicted)
    return _assemble([_embedded(key, comparison_data(key, each, match, singletons)) for key, each in pairs])


def front_page() -> str:
    """A page for a text or a file. It asks `view` and `health` beside itself: see `static/service.js`."""
    return _assemble([], form=_static("form.html"))


def notebook(doc: Document) -> str:
    """The page in a frame, for a notebook's cell."""
    rows = sum(len(line) // 70 + 1.5 for line in doc.text[:_PLAIN_CHARACTERS].splitlines() if line.strip())
    height = min(max(round(170 + 36 * rows), 460), 640)
    plain = terminal.render(doc)
    if len(plain) > _PLAIN_CHARACTERS:
        plain = plain[:_PLAIN_CHARACTERS] + "…"
    # Where a notebook is not trusted, the frame and the style are removed, and the plain text shows.
    return (
        '<div><iframe title="Coreference chains" '
        'sandbox="allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox" '
        f'style="width:100%;height:{height}px;border:1px solid #8884;border-radius:6px;resize:vertical" '
        f'srcdoc="{escape(page(doc))}"></iframe><style>.anaphora-plain{{display:none}}</style>'
        f'<div class="anaphora-plain"><pre style="white-space:pre-wrap">{escape(plain)}</pre></div></div>'
    )


def _each(docs: Document | Iterable[Document]) -> Iterable[Document]:
    for doc in docs if isinstance(docs, Iterable) and not isinstance(docs, str) else [docs]:
        if not isinstance(doc, Document):
            raise InputError(
                f"cannot draw a {type(doc).__name__}: give documents, as a resolver returns them"
            )
        yield doc


def _embedded(doc: Document, data: Data) -> tuple[str, str]:
    """A document's name, and the element that holds its data."""
    name = terminal.printable("" if doc.id is None else str(doc.id))
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=_plain)
    content = _SURROGATE.sub("\ufffd", content)  # A lone one has no UTF-8.
    if len(content) >= _PACKED_FROM:
        content = json.dumps({"packed": b64encode(gzip.compress(content.encode(), 5, mtime=0)).decode()})
    content = _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", content)
    return name, f'<script type="application/json" data-document="{escape(name)}">{content}</script>'


def _plain(value: object) -> float | str:
    return float(value) if isinstance(value, Real) else str(value)


def _assemble(documents: list[tuple[str, str]], form: str = "") -> str:
    style = "\n".join(_static(f"{name}.css") for name in _STYLES)
    script = _script()
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if form else "")
    )
    name = documents[0][0] if len(documents) == 1 else ""
    return Template(_static("page.html")).substitute(
        policy=policy,
        title=escape(f"{name} · anaphora" if name else "anaphora"),
        style=style,
        form=form,
        documents="\n".join(element for _, element in documents),
        script=script,
    )


@cache
def _script() -> str:
    pronouns = {
        form: {"person": each.paradigm.person, "number": each.paradigm.number, "gender": each.paradigm.gender}
        for form, each in PRONOUNS.items()
    }
    parts = [f"const PRONOUNS = new Map(Object.entries({json.dumps(pronouns)}));"]
    parts += [_static(f"{name}.js") for name in _SCRIPTS]
    return "\n".join(['"use strict"; {', *parts, "}"])


@cache
def _static(name: str) -> str:
    return files("anaphora.view").joinpath("static", name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
