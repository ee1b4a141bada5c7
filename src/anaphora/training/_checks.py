"""Look a corpus over before training on it, and name what is wrong."""

from __future__ import annotations

import logging
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from anaphora.document import Document, Mention
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.evaluation import has_singletons, is_gap

_log = logging.getLogger("anaphora")
_FEW_LINKS = 500
_LONG_MENTION = 40
_NOTABLE_SHARE = 0.02  # of the mentions, for faults that every real corpus has a few of


def check_corpus(
    train: Sequence[Document], path: Path, dev: Sequence[Document] = (), dev_path: Path | None = None
) -> None:
    """Raise an `InputError` for what would spoil the model or its score, and warn of the rest."""
    if train and all(map(is_gap, train)):
        raise InputError(
            "GAP labels one pronoun a text, so all other mentions would be learnt as none; "
            "use it as a `partial` corpus in a neural recipe",
            path,
        )
    texts = {_fingerprint(doc): doc for doc in train}
    if shared := [doc for doc in dev if _fingerprint(doc) in texts]:
        raise InputError(
            f"{len(shared)} of its {len(dev)} documents are also in the training data, such as "
            f"{_name(shared[0], dev)}, so its score would mean nothing",
            dev_path,
        )
    chains = [chain for doc in train for chain in doc.chains]
    mentions = sum(len(chain.mentions) for chain in chains)
    counts = len(train), sum(len(doc.words) for doc in train), mentions, mentions - len(chains)
    _log.info(
        "%s: %s documents, %s words, %s mentions, %s links; singletons are %s",
        path,
        *(f"{count:,}" for count in counts),
        "marked" if has_singletons(train) else "not marked",
    )
    problems = list(_problems(train, mentions))
    if counts[-1] < _FEW_LINKS:
        problems.append(f"only {counts[-1]} links, too few for a good model unless it starts from another")
    if len(texts) < len(train):
        twin = next(doc for doc in train if texts[_fingerprint(doc)] is not doc)
        problems.append(
            f"{len(train) - len(texts)} documents repeat another's text, such as {_name(twin, train)}"
        )
    if dev and has_singletons(train) != has_singletons(dev):
        problems.append(f"only one of it and {dev_path} marks singletons, so their schemes seem to differ")
    for problem in problems:
        warnings.warn(f"{path}: {problem}", AnaphoraWarning, stacklevel=2)


def _problems(docs: Sequence[Document], mentions: int) -> Iterator[str]:
    if bare := [doc for doc in docs if not doc.chains]:
        yield (
            f"{len(bare)} documents have no mention, such as {_name(bare[0], docs)}; "
            "if they were never labelled, they teach the model to find none"
        )
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for doc in docs:
        for fault, mention in _faults(doc):
            counts[fault] += 1
            if fault not in examples:
                examples[fault] = f"{mention.text[:40]!r} at character {mention.start} of {_name(doc, docs)}"
    for fault, count in counts.items():
        if count >= _NOTABLE_SHARE * mentions or fault == _TWICE:
            yield f"{count:,} of {mentions:,} mentions {fault}, such as {examples[fault]}"


_TWICE = "are in two chains, and are learnt in one"


def _faults(doc: Document) -> Iterator[tuple[str, Mention]]:
    starts = {sentence.first_word for sentence in doc.sentences}
    owners: dict[object, int] = {}
    for number, chain in enumerate(doc.chains):
        for mention in chain.mentions:
            if not mention.word_spans:
                yield "have no words, and cannot be found", mention
                continue
            if owners.setdefault(mention.word_spans, number) != number:
                yield _TWICE, mention
            if len(mention.word_spans) > 1:
                yield "are discontinuous, and cannot be found as such", mention
            elif mention.end_word - mention.first_word > _LONG_MENTION:
                yield f"have over {_LONG_MENTION} words, and will be missed", mention
            elif not starts.isdisjoint(range(mention.first_word + 1, mention.end_word)):
                yield "cross a sentence border, and cannot be found", mention


def _fingerprint(doc: Document) -> str:
    return "".join(doc.text.split())


def _name(doc: Document, docs: Sequence[Document]) -> str:
    return repr(doc.id) if doc.id else f"document {next(n for n, d in enumerate(docs, 1) if d is doc)}"
