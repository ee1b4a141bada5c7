"""The spaCy component: `nlp.add_pipe("anaphora")`.

spaCy imports this module through its entry point whenever it builds any pipeline, so importing it must
stay cheap and register nothing but the factory.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anaphora
from anaphora.document import Chain, Document
from anaphora.errors import InputError, MissingExtraError, ModelError

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup
except ModuleNotFoundError as error:
    raise MissingExtraError.of("spacy", "The spaCy component") from error

if TYPE_CHECKING:
    from anaphora._resolver import Resolver

__all__ = ["Component"]

_FORMAT = 1
_STATE = "component.json"
_MODEL = "model"
# Where spaCy would keep the extension itself.
_CLUSTERS: Any = ("._.", "coref_clusters", None, None)

_Clusters = list[list[tuple[int, int]]]


@Language.factory(
    "anaphora",
    assigns=["doc.spans", "doc._.coref_clusters", "doc._.resolved_text"],
    default_config={
        "model": "fast",
        "scheme": "default",
        "threads": None,
        "encoder": None,
        "device": "cpu",
        "singletons": False,
        "resolve_text": True,
        "span_cluster_prefix": "coref_clusters",
        "threshold": None,
    },
)
def _make(
    nlp: Language,
    name: str,
    model: str,
    scheme: str,
    threads: int | None,
    encoder: str | None,
    device: str,
    singletons: bool,
    resolve_text: bool,
    span_cluster_prefix: str,
    threshold: float | None,
) -> Any:
    options = {"scheme": scheme, "threads": threads, "encoder": encoder, "device": device}
    return Component(model, options, singletons, resolve_text, span_cluster_prefix, threshold)


class Component:
    """What `nlp.add_pipe("anaphora")` returns. It reads a `Doc`'s text, and needs no other component."""

    _threshold: float | None = None  # For a component that was pickled without one.

    def __init__(
        self,
        model: str,
        options: dict[str, Any],
        singletons: bool,
        resolve_text: bool,
        prefix: str,
        threshold: float | None = None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
        self._threshold = threshold
        self._model, self._options = model, options
        self._singletons, self._resolve_text, self._prefix = singletons, resolve_text, prefix
        # By process, since each of `nlp.pipe`'s is to use one thread.
        self._resolvers: dict[int, Resolver] = {}
        if not Doc.has_extension("coref_clusters"):
            Doc.set_extension("coref_clusters", getter=_get_clusters, setter=_set_clusters)
        if not Doc.has_extension("resolved_text"):
            Doc.set_extension("resolved_text", default="")

    def __call__(self, doc: Doc, resolve_text: bool | None = None) -> Doc:
        self.set_annotations([doc], self.predict([doc]), resolve_text)
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[Document]:
        """anaphora's own documents for these, with all that it finds. The `Doc`s are not changed."""
        return list(self._resolver().pipe(doc.text for doc in docs))

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Iterable[Document], resolve_text: bool | None = None
    ) -> None:
        """Write what `predict` returned into the `Doc`s, in place of any earlier clusters."""
        ours = re.compile(rf"{re.escape(self._prefix)}_\d+")
        options: dict[str, Any] = {} if self._threshold is None else {"threshold": self._threshold}
        for doc, found in zip(docs, predictions, strict=True):
            for key in list(filter(ours.fullmatch, doc.spans)):
                del doc.spans[key]
            clusters: _Clusters = []
            for chain in found.chains:
                group = _group(doc, chain, f"{self._prefix}_{len(clusters) + 1}")
                if len(group) >= (1 if self._singletons else 2):
                    doc.spans[group.name] = group
                    clusters.append([(span.start_char, span.end_char) for span in group])
            doc._.coref_clusters = clusters
            wanted = self._resolve_text if resolve_text is None else resolve_text
            doc._.resolved_text = anaphora.rewrite(found, **options).text if wanted else ""

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a model of the user's own with the pipeline. A shipped one is named in its config."""
        from anaphora._resolver import model_folder

        source, target = Path(self._model), Path(path, _MODEL)
        is_own = source.is_dir() and model_folder(self._model) == source
        target.parent.mkdir(parents=True, exist_ok=True)
        if is_own and source.resolve() != target.resolve():
            shutil.copytree(source, target, dirs_exist_ok=True)
        Path(path, _STATE).write_text(json.dumps({"format": _FORMAT, "has_model": is_own}), "utf-8")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        """Use the model that was saved with the pipeline, if one was."""
        state = json.loads(Path(path, _STATE).read_text("utf-8"))
        if state.get("format") != _FORMAT:
            raise ModelError(f"{path}: this pipeline was saved by a newer anaphora; upgrade anaphora")
        if state["has_model"]:
            self._model, self._resolvers = str(Path(path, _MODEL).resolve()), {}
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_resolvers": {}}

    def _resolver(self) -> Resolver:
        if os.getpid() not in self._resolvers:
            options = self._options
            if options["threads"] is None and multiprocessing.parent_process():
                options = options | {"threads": 1}
            self._resolvers[os.getpid()] = anaphora.load(self._model, **options)
        return self._resolvers[os.getpid()]


class _Group(SpanGroup):
    """Spans that keep their characters when tokens are merged or split. spaCy's own keep their numbers."""

    def __init__(self, doc: Doc, name: str, attrs: dict[str, Any], spans: list[Span]) -> None:
        super().__init__(doc, name=name, attrs=attrs, spans=spans)
        self._offsets = [(span.start_char, span.end_char) for span in spans]

    def __getitem__(self, i: int) -> Span:
        try:
            old = super().__getitem__(i)
        except IndexError:  # Also for a span that now lies past the last token.
            span = self.doc.char_span(*self._offsets[: len(self)][i], alignment_mode="expand")
        else:
            span = self.doc.char_span(old.start_char, old.end_char, alignment_mode="expand")
            if span is None or (span.start, span.end) == (old.start, old.end):
                return old
            span.label, span.kb_id, span.id = old.label, old.kb_id, old.id
        assert span is not None
        return span

    def to_bytes(self) -> bytes:
        return self.copy().to_bytes()


def _group(doc: Doc, chain: Chain, name: str) -> SpanGroup:
    """A chain's mentions, widened to whole tokens. Two that then coincide count once."""
    spans: dict[tuple[int, int], Span] = {}
    confidences = []
    for mention in chain.mentions:
        span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
        if span and (span.start, span.end) not in spans:
            spans[span.start, span.end] = span
            confidences.append(mention.confidence)
    attrs = {"name": chain.name, "entity_type": chain.entity_type, "confidences": confidences}
    return _Group(doc, name, attrs, list(spans.values()))


def _get_clusters(doc: Doc) -> _Clusters | None:
    """The same lists of tuples, whether or not the `Doc` has been through spaCy's serialisation."""
    stored = doc.user_data.get(_CLUSTERS)
    return None if stored is None else [[(start, end) for start, end in cluster] for cluster in stored]


def _set_clusters(doc: Doc, clusters: _Clusters | None) -> None:
    doc.user_data[_CLUSTERS] = clusters
