"""Lay a document's words out as the windows of tokens that the encoder reads.

Tokens differ from words in two ways. Where the speaker changes they start with `Name:`, whether or not the
text has such a label, and they leave out decoration (emphasis marks, emoji, timestamps).
"""

from __future__ import annotations

import re
import unicodedata
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from struct import Struct
from typing import NamedTuple

import numpy as np

from anaphora import english
from anaphora.decoding import GENDER_CODES, NONE
from anaphora.document import Document, Sentence
from anaphora.encoder import blend
from anaphora.text import quotations, touch

SHAPES = 7


class WordKind(NamedTuple):
    """What a model's lexicon says of a word; 0 is nothing throughout."""

    person: int = 0  # 1 is *I*, 2 is *we*, 3 is *you*
    gender: int = 0  # see GENDER_CODES
    paradigm: int = 0  # one number for all the forms of a pronoun
    minor: int = 0  # 1 for a function word, which string matching passes over


PERSONS, GENDERS, PARADIGMS = 4, 5, 16

_SPELLING = ("key", "stem", "letters", "initial", "shape", *WordKind._fields)
_PLACE = ("word", "at", "sentence", "label", "speaker", "addressee")
_QUOTE = ("quote_first", "quote_end", "turn")
TOKEN = np.dtype([(name, np.int64) for name in (*_SPELLING, *_PLACE, *_QUOTE)])
"""`word` is `NONE` in an inserted label, whose `at` is the next word. `turn` is `NONE` outside quotations."""

_SPELT, _PLACED = (Struct(f"{len(names)}q") for names in (_SPELLING, _PLACE + _QUOTE))

_PLAIN = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "/.": ".", "/?": "?"}
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_CLOSES = re.compile(r"[.,;:!?%)\]…]+|n't|'(?:s|m|d|re|ve|ll)", re.IGNORECASE)
_OPENS = re.compile(r"[(\[$£€¿¡]|(?:[cdjlmns]|\w*qu)'", re.IGNORECASE)
_DECORATION = re.compile("[*_#`~\u200b-\u200f\u2600-\u27bf\ufe00-\ufeff\U0001f000-\U0001faff]+")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|[\s_]+")
_LONGEST_WORD, _LONGEST_LABEL = 8, 6  # in subwords, and in words
_LONGEST_SEGMENT = 200  # words; a longer "sentence" comes from a file without sentence breaks
LETTER_BASE, LONGEST_ACRONYM = 131, 8


class _Spelt(NamedTuple):
    text: str
    opens: bool
    closes: bool
    decoration: bool
    is_neopronoun: bool
    row: bytes  # the `_SPELLING` of a `TOKEN`
    spaced: tuple[int, ...]  # its subwords after a space


def _hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _shape(text: str) -> int:
    if not any(map(str.isalnum, text)):
        return 0
    if any(map(str.isdigit, text)):
        return 1
    if text.isupper():
        return 2 if len(text) == 1 else 3
    return 4 if text[0].isupper() else 5 if text.islower() else 6


class Speller:
    """What the model knows of a word from its spelling. Safe to share between threads."""

    def __init__(
        self, lexicon: Mapping[str, Sequence[int]], subwords: Callable[[str], tuple[int, ...]]
    ) -> None:
        self._lexicon = lexicon
        self._subwords = subwords
        self.spell = lru_cache(maxsize=50_000)(self._spell)

    def _spell(self, word: str) -> _Spelt:
        # The ends of a very long word say all that its two encoded subwords can.
        short = word if len(word) <= 60 else word[:40] + word[-20:]
        text = unicodedata.normalize("NFKC", _PLAIN.get(short, short).translate(_STRAIGHT)).strip() or "_"
        lower, shape = text.lower(), _shape(text)
        bare = lower.rstrip(".") or lower
        kind = WordKind(*self._lexicon.get(text) or self._lexicon.get(bare, ()))
        letters = [ord(letter) % LETTER_BASE for letter in lower if letter.isalpha()]
        acronym = 0
        if 2 <= len(letters) <= LONGEST_ACRONYM and not (kind.paradigm or kind.minor):
            acronym = sum(letter * LETTER_BASE**place for place, letter in enumerate(letters))
        kind = kind._replace(minor=int(kind.minor or shape == 0))
        row = (_hash(bare), _hash(bare[:4]), acronym, letters[0] if letters else 0, shape, *kind)
        is_new = kind.gender == GENDER_CODES["nonbinary"] and lower in english.PRONOUNS
        opens, closes, decoration = (bool(each.fullmatch(text)) for each in (_OPENS, _CLOSES, _DECORATION))
        return _Spelt(
            text, opens, closes, decoration, is_new, _SPELT.pack(*row), self.subwords(text, spaced=True)
        )

    def subwords(self, text: str, *, spaced: bool) -> tuple[int, ...]:
        ids = self._subwords(f" {text}" if spaced else text)
        return ids if len(ids) <= _LONGEST_WORD else ids[: _LONGEST_WORD - 1] + ids[-1:]

    def neopronoun(self, text: str, *, spaced: bool) -> tuple[int, ...]:
        """Halfway between *he* and *she* in the same case, as the encoder has hardly met *xe* or *ze*."""
        case = english.PRONOUNS[text.lower()].cases[-1]
        forms = [english.PARADIGMS[subject].form(case) for subject in ("he", "she")]
        he, she = (self.subwords(form if text.islower() else form.title(), spaced=spaced) for form in forms)
        if len(he + she) > 2:
            he, she = (self.subwords(form, spaced=True) for form in forms)
        return (blend(he[0], she[0]),)

    def respell(self, window: Window, token: int, old: str, new: str) -> None:
        """Put the word `new` where a window has the word `old`."""
        spaced = window.subwords[token] == self.subwords(old, spaced=True)
        window.subwords[token] = self.subwords(new, spaced=spaced)
        window.tokens[[*_SPELLING]][token] = _SPELT.unpack(self.spell(new).row)

    def with_stops(self, window: Window, capacity: int) -> tuple[list[tuple[int, ...]], np.ndarray]:
        """What the encoder reads for a window, and which of those words are the window's tokens.

        A full stop is added at the start, as the first word's state is an outlier, and after a sentence that
        has none, as a heading would otherwise run into the next line.
        """
        stop, inner = self._subwords(".")[-1:], window.borders[1:-1]
        room = max(0, capacity - sum(map(len, window.subwords)))
        places = [0, *inner[window.tokens["shape"][inner - 1] != 0].tolist()][:room]
        words = list(window.subwords)
        for place in reversed(places):
            words.insert(place, stop)
        kept = np.ones(len(words), bool)
        kept[[place + number for number, place in enumerate(places)]] = False
        return words, kept


@dataclass(slots=True)
class _Segment:
    """A sentence, a piece of a very long one, or a speaker's label. `rows` are packed `TOKEN`s."""

    rows: list[bytes]
    subwords: list[tuple[int, ...]]

    @property
    def size(self) -> int:
        return sum(map(len, self.subwords))

    @property
    def last_word(self) -> int:
        return int(_PLACED.unpack_from(self.rows[-1], _SPELT.size)[_PLACE.index("at")])


@dataclass(slots=True)
class Window:
    """What the encoder reads at once. `borders` has each segment's first token, and then the end.

    The first `context` tokens were the end of the window before, and are only read again.
    """

    tokens: np.ndarray
    subwords: list[tuple[int, ...]]
    borders: np.ndarray
    context: int = 0

    @property
    def segment_of(self) -> np.ndarray:
        """The number of each token's segment."""
        return np.arange(len(self.borders) - 1).repeat(self.borders[1:] - self.borders[:-1])


class Layout:
    """Lays out one text, which may come in parts. Word numbers run on from part to part."""

    def __init__(self, speller: Speller, size: int, per_word: float = 1.15) -> None:
        """`size` is that of a window, in subwords, of which a word has about `per_word`."""
        self._speller = speller
        self._size, self._per_word = size, per_word
        self._words = self._sentences = self._turns = 0
        self._speakers: dict[str, int] = {}
        self._speaker = self._addressee = NONE
        self._tail: list[_Segment] = []

    def windows(self, part: Document) -> Iterator[Window]:
        """Windows of whole sentences. A later part's first window starts with the end of the earlier part."""
        held, context = self._tail, len(self._tail)
        used = sum(segment.size for segment in held)
        # Aim at equal windows, so that the last is no scrap without context.
        estimate = used + self._per_word * len(part.words)
        target = estimate / max(1.0, np.ceil(estimate / self._size))
        for group in self._groups(part):
            size = sum(segment.size for segment in group)
            left = self._words + len(part.words) - group[-1].last_word
            full = used + size / 2 > target and left + size > self._size / 4
            if held and (full or used + size > 1.25 * self._size):
                if len(held) > context:
                    yield _window(held, context)
                held, context, used = [], 0, 0
            held += group
            used += size
        if len(held) > context:
            yield _window(held, context)
        self._words += len(part.words)
        while held and sum(segment.size for segment in held) > self._size // 2:
            held = held[1:]
        self._tail = held

    def _groups(self, part: Document) -> Iterator[list[_Segment]]:
        """The segments in order, a label together with what it introduces."""
        quoted = self._quoted(part)
        for sentence in part.sentences:
            group = self._label(part, sentence)
            for segment in self._body(part, sentence, quoted):
                yield [*group, segment]
                group = []
            if group:
                yield group
            self._sentences += 1

    def _quoted(self, part: Document) -> list[tuple[int, int, int]]:
        """The quotation of each word. Quotations in one sentence or short paragraph are one turn."""
        quoted = [(NONE, NONE, NONE)] * len(part.words)
        starts = [sentence.first_word for sentence in part.sentences]
        paragraphs = list(accumulate(sentence.starts_paragraph for sentence in part.sentences))
        last = None
        for first, end in quotations(part):
            opens, closes = bisect_right(starts, first) - 1, bisect_right(starts, end - 1) - 1
            continues = last is not None and (
                opens == last or (paragraphs[-1] > 1 and paragraphs[opens] == paragraphs[last])
            )
            self._turns += not continues
            quoted[first:end] = [(self._words + first, self._words + end, self._turns)] * (end - first)
            last = closes
        return quoted

    def _label(self, part: Document, sentence: Sentence) -> list[_Segment]:
        """Note who speaks, and return the label that the sentence has or needs."""
        name = sentence.speaker
        speaker = self._speakers.setdefault(name.casefold(), len(self._speakers)) if name else NONE
        changed = speaker != self._speaker
        if changed:
            self._speaker, self._addressee = speaker, self._speaker
        if sentence.addressee:
            self._addressee = self._speakers.setdefault(sentence.addressee.casefold(), len(self._speakers))
        if sentence.label_name:
            words = [(part.words[n].text, self._words + n) for n in range(*sentence.label_name)]
        elif name and changed:
            words = [(text, NONE) for text in _CAMEL.split(name) if text]
        else:
            return []
        segment = _Segment([], [])
        for text, word in [*words[-_LONGEST_LABEL:], (":", NONE)]:
            spelt = self._speller.spell(text)
            place = word, self._words + sentence.first_word, self._sentences, 1, speaker, self._addressee
            segment.rows.append(spelt.row + _PLACED.pack(*place, NONE, NONE, NONE))
            segment.subwords.append(self._speller.subwords(spelt.text, spaced=not spelt.closes))
        return [segment] if words else []

    def _body(
        self, part: Document, sentence: Sentence, quoted: list[tuple[int, int, int]]
    ) -> Iterator[_Segment]:
        """The sentence's tokens, spaced as in print even where the words came one by one."""
        segment, size, glue, last = _Segment([], []), 0, False, None
        voice = self._sentences, 0, self._speaker, self._addressee
        unbroken = sentence.end_word - sentence.first_word > _LONGEST_SEGMENT
        skip_decoration = part.given_mentions is None
        for number in range(sentence.first_word + sentence.label_words, sentence.end_word):
            word, at, quote = part.words[number], self._words + number, quoted[number]
            spelt = self._speller.spell(word.text)
            if spelt.decoration and skip_decoration:
                continue
            is_mark = spelt.text in "\"'"
            glue = glue or spelt.closes or (is_mark and at == quote[1] - 1)
            glue = glue or (last is not None and touch(part, last, word))
            spaced = not (glue and segment.rows)
            # With a capital inside a sentence, *Xe* is xenon or a name.
            if spelt.is_neopronoun and (spelt.text.islower() or glue or not segment.rows):
                subwords = self._speller.neopronoun(spelt.text, spaced=spaced)
            else:
                subwords = spelt.spaced if spaced else self._speller.subwords(spelt.text, spaced=False)
            segment.rows.append(spelt.row + _PLACED.pack(at, at, *voice, *quote))
            segment.subwords.append(subwords)
            size += len(subwords)
            glue, last = spelt.opens or (is_mark and at == quote[0]), word
            if size >= self._size or (unbroken and spelt.text in ".!?。"):
                yield segment
                segment, size = _Segment([], []), 0
        if segment.rows:
            yield segment


def _window(segments: list[_Segment], context: int) -> Window:
    rows = bytearray().join(row for segment in segments for row in segment.rows)
    borders = np.cumsum([0, *(len(segment.rows) for segment in segments)])
    subwords = [ids for segment in segments for ids in segment.subwords]
    return Window(np.frombuffer(rows, TOKEN), subwords, borders, int(borders[context]))


def labels(window: Window) -> list[tuple[int, int]]:
    """The first and last token of each speaker's name in the window."""
    is_label = window.tokens["label"]
    return [(a, b - 2) for a, b in pairwise(window.borders.tolist()) if is_label[a] and a >= window.context]
