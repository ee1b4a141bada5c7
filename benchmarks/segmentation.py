"""Word and sentence F1 of `text.segment` on a corpus's text, and its speed.

python benchmarks/segmentation.py corpora/gum/dev
"""

import argparse
import re
import time
from collections.abc import Callable

from anaphora import Document, formats, text

WIDTH = 72


def hard_wrapped(source: str) -> str:
    """The text with a line break in place of the last space that fits each line, so that offsets stay."""
    return re.sub(rf"([^\n]{{1,{WIDTH}}})(?:( )|(?=\n|\Z))", lambda m: m[1] + ("\n" if m[2] else ""), source)


def lower_case(source: str) -> str:
    return re.sub("[A-Z]", lambda match: match[0].lower(), source)


VERSIONS: dict[str, Callable[[str], str]] = {
    "as published": str,
    f"wrapped at {WIDTH}": hard_wrapped,
    "one line a paragraph": lambda source: source.replace("\n\n", " \n"),
    "lower case": lower_case,
}


def words(doc: Document) -> set[tuple[int, int]]:
    return {(word.start, word.end) for word in doc.words}


def sentences(doc: Document) -> set[tuple[int, int]]:
    return {(doc.words[s.first_word].start, doc.words[s.end_word - 1].end) for s in doc.sentences}


def f1(pairs: list[tuple[set[tuple[int, int]], set[tuple[int, int]]]]) -> float:
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="CoNLL-U files with the original spacing")
    gold = list(formats.read(parser.parse_args().corpus))
    print(f"{'text':22}{'word F1':>9}{'sentence F1':>13}{'µs a word':>11}")
    for name, change in VERSIONS.items():
        texts = [change(doc.text) for doc in gold]
        start = time.process_time()
        found = [text.segment(source) for source in texts]
        micros = 1e6 * (time.process_time() - start) / sum(len(doc.words) for doc in found)
        pairs = list(zip(gold, found, strict=True))
        word_f1, sentence_f1 = (f1([(of(a), of(b)) for a, b in pairs]) for of in (words, sentences))
        print(f"{name:22}{word_f1:9.1f}{sentence_f1:13.1f}{micros:11.1f}")


if __name__ == "__main__":
    main()
