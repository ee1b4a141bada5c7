"""Run a model on a gold corpus, showing it no more than the setting allows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, get_args

from anaphora.document import Document, Word
from anaphora.errors import InputError
from anaphora.evaluation._gap import is_gap
from anaphora.metrics import named

if TYPE_CHECKING:
    from anaphora._resolver import Resolver

Input = Literal["text", "words", "mentions"]


def predict(
    resolver: Resolver,
    gold: Iterable[Document],
    input: Input = "text",
    *,
    scheme: str | None = None,
    gold_syntax: bool = False,
) -> Iterator[Document]:
    """The resolver's output for each gold document, lazily and in order.

    With `text`, the resolver gets the text alone. With `words`, it also gets the words, sentences and
    speakers, and with `mentions` the gold spans too. It gets tags and trees only with `gold_syntax`.
    """
    if input not in get_args(Input):
        raise InputError(f"input is {input!r}; it must be one of: {', '.join(get_args(Input))}")
    if gold_syntax and input == "text":
        raise InputError("gold syntax belongs to gold words, so it cannot be given with raw text")
    return resolver.pipe((_shown(doc, input, gold_syntax) for doc in gold), scheme)


def _shown(gold: Document, input: Input, gold_syntax: bool) -> Document:
    if input == "text":
        return Document(gold.text, gold.id)
    if is_gap(gold):
        raise InputError("GAP is evaluated from raw text: a system must find the candidates itself")
    if input == "words" and gold.text.strip() and not gold.words:
        raise InputError(f"{named(gold)} has no words to give; evaluate from raw text")
    doc = replace(gold.unlabelled(keep_mentions=input == "mentions"), meta={}, source={})
    if not gold_syntax:
        doc.words = [Word(word.start, word.end, word.text) for word in doc.words]
    if input == "words":
        doc.empty_nodes = []
    return doc


def guess_scheme(gold: Sequence[Document], offered: Sequence[str]) -> tuple[str, str]:
    """The scheme, of those that a model offers, that suits a corpus, and the reason for it."""
    marked = {doc.scheme for doc in gold}
    if len(marked) == 1 and (scheme := marked.pop()):
        reason = "the files show it"
    elif len(marked - {None}) > 1:
        raise InputError(
            f"the corpus mixes the schemes {', '.join(sorted(filter(None, marked)))}; choose one"
        )
    elif all(map(is_gap, gold)):
        scheme, reason = "gum", "GAP needs names in apposition as mentions"
    elif has_singletons(gold):
        scheme, reason = "gum", "the corpus has singletons"
    else:
        scheme, reason = "ontonotes", "the corpus has no singletons"
    return (scheme, reason) if scheme in offered else (offered[0], f"the model has no scheme {scheme}")


def has_singletons(docs: Iterable[Document]) -> bool:
    """Whether singletons are annotated. Corpora without them still have a few, by accident."""
    sizes = [len(chain.mentions) for doc in docs for chain in doc.chains]
    return sizes.count(1) > 0.05 * len(sizes)
