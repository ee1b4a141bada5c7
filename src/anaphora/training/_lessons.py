"""What a teacher makes of unlabelled text: its word vectors and its labels, kept on disk."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from random import Random

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from anaphora import formats, text
from anaphora._files import atomic_write
from anaphora.decoding import Wishes, decode
from anaphora.document import Document
from anaphora.english import Tree
from anaphora.errors import InputError
from anaphora.neural import NeuralModel
from anaphora.training._batches import Variants
from anaphora.training._examples import LABEL, Example, Labels, Preparer
from anaphora.training._recipe import Corpus, Distil


def lessons(
    teacher: NeuralModel, identity: str, preparer: Preparer, settings: Distil, data: Path
) -> Iterator[Example]:
    """Examples with the teacher's labels, whose `vectors` are kept. Half follow the default scheme.

    `identity` tells this teacher's files from another's.
    """
    config, path = teacher.config, data / settings.text
    docs = [doc for doc in formats.read(path) if not any(fnmatch(str(doc.id), p) for p in settings.exclude)]
    if not docs:
        raise InputError("has no text to distil on", path)
    Random(0).shuffle(docs)
    schemes = [name for name in config.schemes if name not in preparer.config.auxiliary]
    words = 0
    while docs and words < settings.words:
        doc = text.align(docs.pop().unlabelled(), teacher.find_words)
        corpus = Corpus(schemes[len(docs) // 2 % len(schemes) * (len(docs) % 2)], settings.text)
        example = preparer(doc, corpus, config.window, [corpus.scheme])
        if example is None:
            continue
        name = hashlib.sha256(f"{identity} {corpus.scheme} {example.states.name}".encode()).hexdigest()
        example.states = example.states.with_stem(name[:24])
        if not example.states.is_file():
            _teach(teacher, preparer, doc, corpus, example.states)
        with safe_open(example.states, "np") as kept:
            members: dict[int, list[int]] = {}
            for entity, member in kept.get_tensor("members").tolist():
                members.setdefault(entity, []).append(member)
            example.syntax = kept.get_tensor("syntax")
            example.labels = dict.fromkeys(
                example.labels, Labels(kept.get_tensor("mentions").view(LABEL), members)
            )
        words += len(example)
        yield example


def _teach(teacher: NeuralModel, preparer: Preparer, doc: Document, corpus: Corpus, path: Path) -> None:
    heard: list[np.ndarray] = []
    reading = teacher.reading(corpus.scheme, Wishes())
    reading.on_vectors = heard.append
    reading.read(doc)
    decode(reading.scores(doc), teacher.config.policy(corpus.scheme), Tree(doc))
    example = preparer(doc, corpus, teacher.config.window, [corpus.scheme])
    assert example is not None
    (labels,) = example.labels.values()
    members = [(entity, member) for entity, own in labels.members.items() for member in own]
    arrays = {
        "vectors": np.concatenate(heard).astype(np.float16),
        "syntax": example.syntax,
        "mentions": labels.mentions.view(np.int64),
        "members": np.array(members, np.int64).reshape(-1, 2),
    }
    with atomic_write(path, binary=True) as file:
        file.write(save(arrays))


def by_scheme(taught: Sequence[Example]) -> list[list[Variants]]:
    """As a corpus for each scheme, since the examples of one step must share theirs."""
    schemes = sorted({scheme for lesson in taught for scheme in lesson.labels})
    return [[[[lesson]] for lesson in taught if scheme in lesson.labels] for scheme in schemes]


def vectors(lesson: Example) -> np.ndarray:
    """[tokens, width]: the teacher's word vectors, after its recurrent layers."""
    with safe_open(lesson.states, "np") as kept:
        return np.asarray(kept.get_tensor("vectors"))
