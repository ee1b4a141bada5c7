"""What a system says that pronouns refer to, whether it is run here or its output comes in a file."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple, TypeVar

from anaphora import formats
from anaphora._files import PathLike
from anaphora.document import Chain, Document, Mention, Word
from anaphora.english import likely_head, pronoun
from anaphora.errors import InputError
from anaphora.evaluation._gap import read_answers

System = Callable[[Document], Document]
_Located = TypeVar("_Located", Mention, Word)


class Phrase(NamedTuple):
    """A mention that is no personal pronoun: its first word, its head, and its head by word order."""

    first: int
    head: int
    likely_head: int


class Answers:
    """The chains of `labelled` in terms of `words`, which may be another tokenisation of its text.

    Systems disagree on where a noun phrase ends, so mentions are told apart by their heads.
    """

    def __init__(self, words: Sequence[Word], labelled: Document) -> None:
        starts, ends = [word.start for word in words], [word.end for word in words]
        self.chain: dict[int, int] = {}
        """The number of the chain that each pronoun is in, by its word."""
        self._phrases: list[list[Phrase]] = []
        for number, chain in enumerate(labelled.chains):
            phrases = []
            for mention in chain.mentions:
                first, end = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
                if first >= end:
                    continue
                head = likely = likely_head(words, (first, end))
                if pronoun(words[likely].text) and likely == first:
                    self.chain[first] = number
                    continue
                if mention.head is not None and labelled.words:
                    head = bisect_right(ends, labelled.words[mention.head].start)
                phrases.append(Phrase(first, head, likely))
            self._phrases.append(sorted(phrases))
        self._heads = [{phrase.head for phrase in phrases} for phrases in self._phrases]
        self._likely_heads = [{phrase.likely_head for phrase in phrases} for phrases in self._phrases]

    def phrases(self, word: int) -> list[Phrase]:
        """The names and descriptions in the chain of the pronoun at `word`."""
        return self._phrases[self.chain[word]] if word in self.chain else []

    def antecedent(self, word: int) -> Phrase | None:
        """The last of the pronoun's `phrases` to start before it, or else the first."""
        phrases = self.phrases(word)
        return phrases[max(bisect_left(phrases, (word,)) - 1, 0)] if phrases else None

    def includes(self, word: int, phrase: Phrase | None) -> bool:
        """Whether the chain of the pronoun at `word` has the phrase."""
        if phrase is None or word not in self.chain:
            return False
        number = self.chain[word]
        return phrase.head in self._heads[number] or phrase.likely_head in self._likely_heads[number]


def ask(system: System, doc: Document) -> Answers:
    """The system's answers for a document with words, of which it is shown the text alone."""
    return Answers(doc.words, system(Document(doc.text, doc.id)))


def load_predictions(path: PathLike, *, gap: PathLike | None = None) -> System:
    """A system that answers from a file or folder of predictions, in any format that can be read.

    A prediction is found by its text without white space, so its id and its tokens do not matter.
    Given the `gap` file, a `.tsv` file is taken to be the answers that GAP's own scorer reads.
    """
    is_table = Path(path).suffix.lower() == ".tsv"
    docs = _from_gap_answers(path, gap) if gap is not None and is_table else formats.read(path)
    by_text: dict[str, dict[str | None, Document]] = {}
    for doc in docs:
        by_text.setdefault("".join(doc.text.split()), {})[doc.id] = doc

    def look_up(doc: Document) -> Document:
        alike = by_text.get("".join(doc.text.split()))
        if alike is None:
            cause = f"there is no prediction for the text of {doc.id}, which starts {doc.text[:50]!r}"
            raise InputError(f"{cause}; `anaphora audit --export` writes all the texts needed", path)
        found = alike.get(doc.id) or next(iter(alike.values()))
        return found if found.text == doc.text else _respaced(found, doc)

    return look_up


def _from_gap_answers(path: PathLike, gap: PathLike) -> Iterator[Document]:
    answers = read_answers(path)
    for doc in formats.read(gap):
        if doc.id in answers:
            chosen = ["pronoun", *compress("AB", answers[doc.id])]
            mentions = [mention for mention in doc.mentions if mention.attributes.get("gap") in chosen]
            yield Document(doc.text, doc.id, [Chain(0, mentions)])


def _respaced(predicted: Document, doc: Document) -> Document:
    """The prediction moved to the text of `doc`, which differs in white space alone."""
    old, new = ([n for n, c in enumerate(text) if not c.isspace()] for text in (predicted.text, doc.text))

    def moved(item: _Located) -> _Located:
        first, stop = bisect_left(old, item.start), bisect_left(old, item.end)
        start, end = (new[first], new[stop - 1] + 1) if first < stop else (0, 0)
        return replace(item, start=start, end=end, text=doc.text[start:end])

    chains = [Chain(chain.id, [moved(mention) for mention in chain.mentions]) for chain in predicted.chains]
    return Document(doc.text, doc.id, chains, [moved(word) for word in predicted.words], predicted.sentences)
