"""Our parsers under any bytes: each gives a sound result or an `InputError`.

`tests/formats/test_fuzzing.py` runs them briefly. For longer, with `pip install atheris`:

    python tests/fuzzing.py conllu -max_total_time=300
"""

import io
import json
import sys
import tempfile
import warnings
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

DATA = Path(__file__).parent / "formats" / "data"
STORY = "Marta met Dr. Ada Oke. “You are late,” she said. Ada gave her the key, and they left."
TALK = "[10:02] Ana Ruiz (host): I left.\nBEN: Did you?\n\n**Jan van den Berg:** Yes.\nQ. Who?\n<ana> me\n"
FIXES = {
    "same": [[[0, 5, "Marta"], [39, 42]]],
    "different": [[[39, 42], [58, 61]]],
    "new": [[10, 21]],
    "add": [[62, 69]],
    "remove": [[75, 79]],
    "reborder": [[[10, 21], [14, 21]]],
    "names": [[[0, 5], "Marta Voll"]],
    "speakers": [[[23, 38], [0, 5]]],
}
TABLE = "document,chain,name,start,end,text,confidence\na,0,Marta,0,5,Marta,0.9\na,0,Marta,11,14,her,\n"


def sample(*names):
    return [(DATA / name).read_bytes() for name in names]


@cache
def _folder():
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "story.txt").write_bytes(*sample("story.txt"))
    return folder


def _file(name, data):
    path = Path(_folder().name, name)
    path.write_bytes(data)
    return path


def _check(doc, outputs=()):
    """It can be stored, which checks every offset and reference, and what we write of it we can read."""
    from anaphora import formats

    for output in ("jsonl", *outputs):
        stream = io.BytesIO()
        formats.write(doc, stream, output)
        errors = []
        again = list(formats.read(io.BytesIO(stream.getvalue()), output, on_error=errors.append))
        assert not errors and (output != "jsonl" or again[0].text == doc.text), (output, errors)


def corpus(format, data):
    from anaphora import formats

    source = _file("story.ann", data) if format == "brat" else io.BytesIO(data)
    for doc in formats.read(source, format, on_error=str):
        _check(doc, ("conll", "conllu") if format in ("conll", "conllu", "brat") else ())


def labels(data):
    from anaphora.text import segment

    _check(segment(data.decode("utf-8", "replace")))


@cache
def _resolver():
    import anaphora

    return anaphora.load("tiny", threads=1)


def known(kind, data):
    from anaphora import InputError, formats

    doc = None
    with suppress(InputError):
        doc = _resolver()(STORY, **{kind: getattr(formats, f"read_{kind}")(_file("known", data))})
    if doc:
        _check(doc)


TARGETS = {
    "conll": (partial(corpus, "conll"), sample("talk.conll", "novel.conll", "nameless.conll", "mail.conll")),
    "conllu": (partial(corpus, "conllu"), sample("cafe.conllu")),
    "brat": (partial(corpus, "brat"), sample("story.ann")),
    "csv": (partial(corpus, "csv"), [*sample("texts.csv"), TABLE.encode(), b'id\ttext\na\t"Go\nb\tnow"\n']),
    "any": (partial(corpus, None), [*sample("texts.jsonl", "gap.tsv"), "Zoë\n".encode("utf-16")]),
    "labels": (labels, [TALK.encode()]),
    "cast": (
        partial(known, "cast"),
        [
            b'[{"name": "Ada Oke", "aliases": ["Ada"], "gender": "f"}]',
            b"name,aliases,gender\nMarta,M.; Ada,f\n",
        ],
    ),
    "corrections": (partial(known, "corrections"), [json.dumps(FIXES).encode()]),
}

if __name__ == "__main__":
    import atheris

    warnings.simplefilter("ignore")
    target, seeds = TARGETS[sys.argv[1]]
    with atheris.instrument_imports(include=["anaphora"]):
        target(seeds[0])
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds):
            Path(folder, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], *sys.argv[2:], folder], lambda data: target(data))
        atheris.Fuzz()
