"""Convert the corpora of the multilingual recipe from their own formats, and write them to `derived/`.

    python scripts/convert_languages.py corpora

docs/languages.md lists them. Training documents are cut into parts, and a large corpus is sampled.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from anaphora import Document, formats
from anaphora.text import WordFinder, align
from anaphora.training import Recipe, excerpt, finder_of

sys.path.insert(0, str(Path(__file__).parents[1]))
import labels
from scripts.languages import brackets, japanese, tables
from scripts.languages.word_order import modifiers_after

_PART = 1200  # words
_DUTCH_RELATIVES = ("VNW[betr", "VNW[vb")


def parts(docs: Iterable[Document]) -> Iterator[Document]:
    """A training step reads a whole document, so a long one would make few and costly steps."""
    for doc in docs:
        count = max(1, round(len(doc.words) / _PART))
        for number in range(count):
            own = [s for s in doc.sentences if s.first_word * count // len(doc.words) == number]
            yield _own_text(excerpt(doc, own), f"{doc.id}/{number}") if count > 1 else doc


def _own_text(part: Document, name: str) -> Document:
    start, end = part.words[0].start, part.words[-1].end
    words = [replace(word, start=word.start - start, end=word.end - start) for word in part.words]
    part = replace(part, id=name, text=part.text[start:end], words=words)
    for chain in part.chains:
        chain.mentions = [part.mention_of_words(m.first_word, m.end_word) for m in chain.mentions]
    return part


def sample(docs: Iterable[Document], words: int | None) -> Iterator[Document]:
    listed, taken = [doc for doc in docs if doc.words], 0
    Random(0).shuffle(listed)
    for doc in listed:
        if words and taken >= words:
            return
        taken += len(doc.words)
        yield doc


def without_relatives(docs: Iterable[Document]) -> Iterator[Document]:
    """Dutch as GUM would have it."""
    for doc in docs:
        for chain in doc.chains:
            chain.mentions = [
                m
                for m in chain.mentions
                if len(m.words) > 1 or not (doc.words[m.first_word].xpos or "").startswith(_DUTCH_RELATIVES)
            ]
        doc.chains = [chain for chain in doc.chains if chain.mentions]
        yield doc


Reader = Callable[[Path, WordFinder], Iterable[Document]]
_CORPORA: dict[str, tuple[str, Reader, int | None, int | None]] = {
    # the folder, its reader, and how many words of train and dev are kept
    "openboek": ("nl_openboek", lambda path, _: formats.read(path), None, None),
    "openboek-gum": ("nl_openboek", lambda path, _: without_relatives(formats.read(path)), None, 0),
    "gerdracor": ("de_gerdracor", tables.gerdracor, 80_000, None),
    "gerdracor-more": ("de_gerdracor", tables.gerdracor, 240_000, 0),
    "democrat": ("fr_democrat", tables.democrat, 45_000, None),
    "democrat-more": ("fr_democrat", tables.democrat, None, 0),
    "fr-litbank": ("fr_litbank", brackets.french_litbank, 35_000, None),
    "indocoref": ("id_indocoref", brackets.indocoref, 20_000, 5_000),
    "wac": ("ja_wac", japanese.wikipedia, 35_000, None),
    "koconovel": ("ko_koconovel", tables.koconovel, 30_000, 5_000),
    "fullstack": ("lv_fullstack", tables.fullstack, 35_000, 5_000),
    "korkor": ("hu_korkor", tables.korkor, None, None),
    "gum-reordered": ("gum", lambda path, _: map(modifiers_after, formats.read(path)), 90_000, 0),
    "narc-reordered": ("no_narc", lambda path, _: map(modifiers_after, formats.read(path)), 50_000, 0),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", help="only these")
    args = parser.parse_args()
    find, folder = finder_of(Recipe.load("stages/eleven-languages")), args.corpora / "derived"
    folder.mkdir(exist_ok=True)
    for name in args.names or [*_CORPORA, "written"]:
        if name == "written":
            for split in ("train", "dev"):
                formats.write(labels.written_languages(split, find), folder / f"written-{split}.jsonl")
            continue
        source, read, *sizes = _CORPORA[name]
        for split, words in zip(("train", "dev"), sizes, strict=True):
            if words != 0:
                docs = (align(doc, find) for doc in read(args.corpora / source / split, find))
                kept = sample(parts(docs) if split == "train" else docs, words)
                formats.write((replace(doc, source={}) for doc in kept), folder / f"{name}-{split}.jsonl")


if __name__ == "__main__":
    main()
