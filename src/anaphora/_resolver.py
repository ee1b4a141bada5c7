"""Pick a model and run the stages: text, then chains, then what the chains say."""

from __future__ import annotations

import gc
import json
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from anaphora import discourse
from anaphora._conversation import Conversation
from anaphora.decoding import (
    DEFAULT,
    Knowledge,
    Model,
    Policy,
    Progress,
    Scores,
    decode,
    read_cast,
    read_corrections,
)
from anaphora.document import Document, Sentence, check_size
from anaphora.encoder import check_device
from anaphora.english import Tree
from anaphora.errors import InputError, ModelError
from anaphora.neural import CONFIG, open_model
from anaphora.text import WordFinder, align, check_language, find_words, segment

SHIPPED = Path(__file__).with_name("models")
_BOOK = 100_000  # words
NEURAL = "neural"


def model_folder(name: str | PathLike[str]) -> Path:
    """The folder of a shipped model, or else the folder at the path `name`."""
    shipped = sorted(path.parent.name for path in SHIPPED.glob(f"*/{CONFIG}"))
    folder = SHIPPED / str(name) if name in shipped else Path(name)
    if not (folder / CONFIG).is_file():
        raise ModelError(
            f"no model {str(name)!r}: give one of {', '.join(shipped)}, or a folder with a {CONFIG}"
        )
    return folder


def architecture_of(folder: Path) -> str:
    """What kind of model a folder holds. The neural loader reports a description that does not say."""
    try:
        return str(json.loads((folder / CONFIG).read_text("utf-8"))["architecture"])
    except (OSError, ValueError, KeyError, TypeError):
        return NEURAL


def split_options(name: str | PathLike[str]) -> tuple[str | PathLike[str], dict[str, str]]:
    """Part `mention-pair:clustering=closest,link=0.6` into the model and its options."""
    if not isinstance(name, str) or "=" not in name or os.path.isdir(name):  # noqa: PTH112
        return name, {}
    model, _, options = name.rpartition(":")
    settings = (option.partition("=") for option in options.split(","))
    return (model, {key.strip(): value.strip() for key, _, value in settings}) if model else (name, {})


class Resolver:
    """A loaded model, from `anaphora.load`. Call it on a text. It is safe to share between threads."""

    def __init__(self, model: Model, scheme: str = DEFAULT) -> None:
        self._model = model
        self._scheme = self._offered(scheme)

    @property
    def schemes(self) -> tuple[str, ...]:
        """The annotation schemes that this model can follow."""
        return tuple(self._model.policies)

    def __call__(
        self,
        text: str | Document,
        scheme: str | None = None,
        *,
        progress: Progress | None = None,
        cast: Sequence[Mapping[str, Any]] | None = None,
        corrections: Mapping[str, Any] | None = None,
    ) -> Document:
        """Find the chains of a text, or of a document with its own words, speakers or given mentions.

        A document that is passed in is not changed, and its chains are not looked at. `progress` is called
        now and then with the number of words read and the number in all. `cast` lists the text's people, and
        `corrections` say what must hold in the result.
        """
        scheme = self._offered(scheme or self._scheme)
        doc = with_words(text, self._model.find_words)
        check_language(doc.text, self._model.language)
        known = Knowledge(read_cast(cast), read_corrections(corrections, doc))
        if corrections:
            doc.source = doc.source | {"corrections": dict(corrections)}  # for the viewer to add to
        reading = self._model.reading(scheme, known.corrections.wishes)
        reading.read(doc, progress)
        scores = reading.scores(doc)
        del reading  # It holds the links too.
        return conclude(scores, scheme, self._model.policies[scheme], known, once=True)

    def pipe(self, texts: Iterable[str | Document], scheme: str | None = None) -> Iterator[Document]:
        """Resolve texts lazily and in order. No result depends on the other texts."""
        if isinstance(texts, str | bytes | Document):
            raise InputError("pipe takes many texts; call the resolver itself on one")
        if isinstance(texts, Mapping) or hasattr(texts, "columns") or hasattr(texts, "column_names"):
            raise InputError(
                f'pipe takes texts, and a {type(texts).__name__} is a table; give a column: table["text"]'
            )
        if not isinstance(texts, Iterable):
            raise InputError(f"pipe takes texts, not a {type(texts).__name__}")
        return (self(each, scheme) for each in texts)

    def conversation(self, scheme: str | None = None) -> Conversation:
        """Start a conversation, to which turns are added one by one."""
        scheme, model = self._offered(scheme or self._scheme), self._model
        finish = partial(conclude, scheme=scheme, policy=model.policies[scheme])
        return Conversation(model, scheme, finish, partial(self, scheme=scheme))

    def _offered(self, scheme: str) -> str:
        if scheme not in self.schemes:
            raise InputError(f"this model has no scheme {scheme!r}; choose from {', '.join(self.schemes)}")
        return scheme


def conclude(
    scores: Scores, scheme: str, policy: Policy, known: Knowledge | None = None, *, once: bool = False
) -> Document:
    """The described chains that a model's scores come to. Saved scores are replayed through this."""
    doc, known = scores.doc, known or Knowledge()
    doc.scheme, tree = scheme, Tree(doc)
    decode(scores, policy, tree, known, once=once)
    if len(doc.words) > _BOOK:
        gc.collect()  # The decoder's mentions and entities refer to each other.
    discourse.describe(doc, english=not doc.language, tree=tree, fixed=known.corrections.wishes.wanted)
    return doc


def with_words(given: str | Document, find: WordFinder = find_words) -> Document:
    """A new document with the words, sentences and speakers of the input, found if it has none."""
    if isinstance(given, str):
        given = Document(given)
    if given is None or (isinstance(given, float) and given != given):
        raise InputError(f"the text is missing ({given}); drop or fill the empty rows first")
    if not isinstance(given, Document):
        raise InputError(
            f"cannot resolve a {type(given).__name__}: give a string, or a Document such as "
            "Document.from_words makes"
        )
    check_size(len(given.text))
    doc = given.unlabelled()
    if doc.words and not doc.sentences:
        doc.sentences = [Sentence(0, len(doc.words))]
    if given.given_mentions is not None:
        doc.given_mentions = [replace(mention) for mention in given.given_mentions]
    elif find is not find_words and _is_segmented(doc):
        doc.words, doc.sentences = [], []
    return align(doc, find)


def _is_segmented(doc: Document) -> bool:
    """Whether the words are only those that `segment` or `from_messages` found, and not the user's own."""
    return bool(doc.blocks and doc.words) and doc.words == segment(doc).words


def load(
    name: str | PathLike[str] = "fast",
    *,
    threads: int | None = None,
    scheme: str = DEFAULT,
    encoder: str | PathLike[str] | None = None,
    device: str = "cpu",
) -> Resolver:
    """Load a shipped model by name, or a model folder.

    The first use downloads and builds the base encoder, unless `encoder` names a folder that has it.
    `threads=None` uses every core. `scheme` is the one to follow where a call names none. `device` is
    where the networks run: `cpu` or `cuda`. Options may follow the name of a feature model, as in
    `mention-pair:clustering=closest,mentions=rules`.
    """
    if threads is not None and (not isinstance(threads, Integral) or int(threads) < 1):
        raise InputError(f"threads must be a whole number of at least 1, not {threads!r}")
    source = None if encoder is None else Path(encoder)
    open_neural = partial(open_model, threads=threads and int(threads), encoder=source, device=device)
    name, options = split_options(name)
    folder = model_folder(name)
    if architecture_of(folder) == NEURAL:
        if options:
            raise InputError(f"{name} is a neural model, and only feature models take options after the name")
        return Resolver(open_neural(folder), scheme)
    from anaphora.classic import open_classic

    check_device(device)
    return Resolver(open_classic(folder, options, model_folder, open_neural), scheme)


_default: Resolver | None = None
_loading = threading.Lock()


def resolve(text: str | Document, scheme: str | None = None) -> Document:
    """Resolve one text with the default model, which is loaded once."""
    global _default
    with _loading:
        _default = _default or load()
    return _default(text, scheme)
