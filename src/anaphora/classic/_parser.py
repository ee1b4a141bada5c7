"""Syntax for input that has none, from a neural model that is opened only then."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace

from anaphora.decoding import DEFAULT, Progress, Reading, Wishes
from anaphora.document import Document, Word
from anaphora.errors import InputError
from anaphora.neural import NeuralModel


def has_syntax(word: Word) -> bool:
    return word.head is not None and word.deprel is not None and word.upos is not None


class Parser:
    """Safe to share between threads."""

    def __init__(self, open_model: Callable[[], NeuralModel], language: str) -> None:
        self._open, self._language = open_model, language
        self._model: NeuralModel | None = None
        self._opening = threading.Lock()

    def reading(self) -> Reading:
        """A new pass of the neural model, which writes syntax into the words that it reads."""
        with self._opening:
            model = self._model = self._model or self._open()
        if model.config.language != self._language or not (model.config.relations and model.config.tags):
            raise InputError(
                f"this model has no parser for the language {self._language!r}, so it needs input with "
                "tags and dependency trees, such as CoNLL-U"
            )
        return model.reading(DEFAULT, Wishes())


def complete_syntax(doc: Document, reading: Callable[[], Reading], progress: Progress | None = None) -> None:
    """Give tags to the words, and trees to the sentences, that lack them."""
    if all(map(has_syntax, doc.words)):
        if progress and doc.words:
            progress(len(doc.words), len(doc.words))
        return
    bare = [Word(word.start, word.end, word.text) for word in doc.words]
    # With no mentions to find or group, the model stops after the syntax.
    reading().read(replace(doc, words=bare, given_mentions=[]), progress)
    for sentence in doc.sentences:
        own, parsed = (words[sentence.first_word : sentence.end_word] for words in (doc.words, bare))
        has_tree = all(word.head is not None and word.deprel is not None for word in own)
        for word, new in zip(own, parsed, strict=True):
            word.upos, word.xpos = word.upos or new.upos, word.xpos or new.xpos
            if not has_tree:
                word.head, word.deprel = new.head, new.deprel
