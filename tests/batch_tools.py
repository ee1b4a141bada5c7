"""Inputs for the batch tests, and steps that worker processes import to misbehave on cue."""

import json
import os
import warnings
from pathlib import Path

from marked_text import marked

from anaphora import AnaphoraWarning
from anaphora.batch._job import resolved_line

NAMES = ["Marta", "Ingrid", "Amara", "Yuki", "Noor"]
TEXTS = [
    "Marta sold her bicycle. She never rode it.",
    "",
    "The mayor met Ben Okafor on Monday. He thanked her for the library, and she said it would open soon.",
    "“Where is my key?” asked Tom. Ana had it in her coat.",
    "Zürich lies on a lake. " * 12 + "The city is proud of it.",
    "Yes.",
]


def chained_lines(count):
    """Records that have their chains, so that `rewrite` needs no model. The ids are 0, 1, 2 and so on."""
    lines = []
    for number in range(count):
        doc = marked(f"{{1 {NAMES[number % 5]}}} sold {{1 her}} bicycle number {number}.")
        lines.append(json.dumps(json.loads(resolved_line(doc)) | {"id": number, "shelf": number % 7}) + "\n")
    return lines


def write_texts(path, texts=TEXTS):
    path.write_text("".join(json.dumps({"id": text[:9], "text": text}) + "\n" for text in texts))
    return str(path)


def dying(doc, *, on, finish, marker=None, **options):
    """Ends its process at the document `on`: once if there is a `marker` file to leave, or else always."""
    if doc.id == on and not (marker and Path(marker).exists()):
        if marker:
            Path(marker).touch()
        os.kill(os.getpid(), 9)
    return finish(doc, **options)


def warning(doc, *, finish, **options):
    if int(doc.id) >= 3:
        warnings.warn("this looks odd", AnaphoraWarning, stacklevel=1)
    return finish(doc, **options)


def process_id(doc):
    return os.getpid()
