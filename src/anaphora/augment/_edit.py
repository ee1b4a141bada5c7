"""Replace words in a document and carry every offset and label over to the new text."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from random import Random

from anaphora.document import Candidate, Document, Mention, NonReferring, Quotation, Sentence, Span, Word
from anaphora.english import Case, best_name, plural_verb, pronoun
from anaphora.errors import InputError

# What these readers keep stays in line while the number of words does. Others keep offsets into the old text.
_KEPT_BY_WORD = ("conllu", "conll")
_GENDER_FEATURES = {"masculine": "Masc", "feminine": "Fem"}


def lower_case(doc: Document, rng: Random) -> Document:
    """Write everything in lower case, as people do in chat."""
    labelled = {sentence.speaker for sentence in doc.sentences if sentence.label_name}
    changes = {number: word.text.lower() for number, word in enumerate(doc.words)}
    return replace_words(doc, changes, speaker=lambda name: name.lower() if name in labelled else name)


def replace_words(
    doc: Document,
    changes: Mapping[int, str],
    *,
    merged: Iterable[Span] = (),
    speaker: Callable[[str], str] = str,
) -> Document:
    """A copy of `doc` in which the words numbered in `changes` are spelt anew.

    Each span in `merged` becomes one word, spelt as its first; no mention may start or end inside it.
    *A* or *an* before a new word, and a possessive after it, are made to fit. `speaker` renames speakers.
    """
    if not doc.words and any(map(str.isalnum, doc.read(0, len(doc.text)))):
        raise InputError("the document has no words to change; split it into words first", doc.id)
    ends = dict(merged)
    changes = {
        number: form
        for number, form in _with_neighbours(doc, changes, ends).items()
        if (word := doc.words[number]).text != form and doc.text[word.start : word.end] == word.text
    }
    ends = {first: end for first, end in ends.items() if first in changes}
    edit = _Edit(doc, changes, ends)
    copy = Document(
        edit.text,
        doc.id,
        words=edit.words(),
        sentences=[edit.sentence(sentence, speaker) for sentence in doc.sentences],
        empty_nodes=[replace(node) for node in doc.empty_nodes],
        given_mentions=doc.given_mentions and [edit.mention(mention) for mention in doc.given_mentions],
        quotations=[replace(q, start=edit.offset(q.start), end=edit.offset(q.end)) for q in doc.quotations],
        scheme=doc.scheme,
        meta=deepcopy(doc.meta),
        source={} if ends else {name: kept for name, kept in doc.source.items() if name in _KEPT_BY_WORD},
    )
    for phrase in doc.non_referring:
        start, end = edit.offset(phrase.start), edit.offset(phrase.end)
        copy.non_referring.append(replace(phrase, start=start, end=end, text=copy.text[start:end]))
    for chain in doc.chains:
        mentions = [edit.mention(mention) for mention in chain.mentions]
        texts = {old.text: new.text for old, new in zip(chain.mentions, mentions, strict=True)}
        moved = replace(
            chain,
            mentions=mentions,
            aliases=[texts.get(alias, alias) for alias in chain.aliases],
            descriptions=[texts.get(description, description) for description in chain.descriptions],
            members=list(chain.members),
            link=chain.link and replace(chain.link),
            attributes=dict(chain.attributes),
        )
        if chain.name and any(old != new for old, new in texts.items()):
            moved.name = texts.get(chain.name) or best_name(copy, moved)
        copy.chains.append(moved)
    return copy


def edges(doc: Document) -> set[int]:
    """The offsets that no merged word may cover."""
    phrases: list[Mention | NonReferring | Quotation] = [*doc.mentions, *(doc.given_mentions or ())]
    phrases += [*doc.non_referring, *doc.quotations]
    found = {edge for phrase in phrases for edge in (phrase.start, phrase.end)}
    found.update(doc.words[s.first_word].start for s in doc.sentences if s.first_word < s.end_word)
    # An empty node names its place and its heads by word number, so its sentence keeps its words.
    for node in doc.empty_nodes:
        sentence = doc.sentences[node.sentence]
        found.update(word.start for word in doc.words[sentence.first_word : sentence.end_word])
    return found


def _starts_with_vowel(word: str) -> bool:
    if word.isupper() and len(word) <= 5:
        return word[0] in "AEFHILMNORSX"
    return re.match(r"(?i)(?!eu|uni)[aeiou]|heir", word) is not None


def _with_neighbours(doc: Document, changes: Mapping[int, str], ends: Mapping[int, int]) -> dict[int, str]:
    """The changes, and those that they force on articles and possessives."""
    forced = {}
    for number, form in changes.items():
        if form.lower() == doc.words[number].text.lower():
            continue
        before = doc.words[number - 1].text if number else ""
        if before in ("a", "an", "A", "An") and doc.words[number - 1].upos in (None, "DET"):
            forced[number - 1] = before[0] + ("n" if _starts_with_vowel(form) else "")
        after = ends.get(number, number + 1)
        if after == len(doc.words) or pronoun(form) or doc.words[after].xpos not in (None, "POS"):
            continue
        mark, last = doc.words[after].text, doc.words[after - 1]
        if mark in ("'", "’") and last.text.endswith("s") and not form.endswith("s"):
            if doc.words[after].xpos or (after + 1 < len(doc.words) and doc.words[after + 1].text.isalpha()):
                forced[after] = mark + "s"
        elif mark in ("'s", "’s") and last.text.endswith("men") and form.endswith("s"):
            forced[after] = mark[0]
    return forced | dict(changes)


class _Edit:
    """The new text, and where the old offsets and word numbers are in it."""

    def __init__(self, doc: Document, changes: Mapping[int, str], ends: Mapping[int, int]) -> None:
        self._doc, self._changes, self._merged = doc, changes, ends
        self._starts, self._ends, self._shifts = [-1], [-1], [0]
        pieces = []
        for number in sorted(changes):
            start, end = doc.words[number].start, doc.words[ends.get(number, number + 1) - 1].end
            pieces += [doc.text[max(self._ends[-1], 0) : start], changes[number]]
            self._starts.append(start)
            self._ends.append(end)
            self._shifts.append(self._shifts[-1] + len(changes[number]) - (end - start))
        self.text = "".join(pieces) + doc.text[max(self._ends[-1], 0) :]
        self._absorbed = {number for first, end in ends.items() for number in range(first + 1, end)}
        self._numbers = [0]
        for number in range(1, len(doc.words) + 1):
            self._numbers.append(self._numbers[-1] + (number not in self._absorbed))

    def offset(self, old: int) -> int:
        """The new place of an offset. One inside a replaced word stays inside it."""
        edit = bisect_right(self._starts, old) - 1
        if old >= self._ends[edit]:
            return old + self._shifts[edit]
        return min(old + self._shifts[edit - 1], self._ends[edit] + self._shifts[edit])

    def _word_number(self, old: int | None) -> int | None:
        return old if old is None or old < 0 else self._numbers[old]

    def _span(self, span: Span) -> Span:
        return self._numbers[span[0]], self._numbers[span[1]]

    def words(self) -> list[Word]:
        words = []
        for number, word in enumerate(self._doc.words):
            if number in self._absorbed:
                continue
            start, end = self.offset(word.start), word.end
            if stop := self._merged.get(number):
                run = self._doc.words[number:stop]
                end = run[-1].end
                word = next((w for w in run if w.head is not None and not number <= w.head < stop), word)
            head = self._word_number(word.head)
            new = Word(
                start,
                self.offset(end),
                word.text,
                word.upos,
                word.xpos,
                head,
                word.deprel,
                word.lemma,
                word.feats,
            )
            if number in self._changes:
                _respell(new, self._changes[number])
            words.append(new)
        return words

    def sentence(self, sentence: Sentence, speaker: Callable[[str], str]) -> Sentence:
        first, end = self._span((sentence.first_word, sentence.end_word))
        return replace(
            sentence,
            first_word=first,
            end_word=end,
            speaker=sentence.speaker and speaker(sentence.speaker),
            label_words=self._numbers[sentence.first_word + sentence.label_words] - first,
            label_name=sentence.label_name and self._span(sentence.label_name),
        )

    def mention(self, mention: Mention) -> Mention:
        start, end = self.offset(mention.start), self.offset(mention.end)
        return replace(
            mention,
            start=start,
            end=end,
            text=self.text[start:end],
            word_spans=tuple(map(self._span, mention.word_spans)),
            head=self._word_number(mention.head),
            candidates=tuple(
                Candidate(self.offset(c.start), self.offset(c.end), c.probability) for c in mention.candidates
            ),
            attributes=dict(mention.attributes),
        )


def _respell(word: Word, form: str) -> None:
    """Give a word its new spelling, with the tag, lemma and features that go with it."""
    old, word.text = word.text, form
    if old.lower() == form.lower():
        return
    if word.upos in ("VERB", "AUX"):
        if word.xpos == "VBZ":
            word.xpos = "VBP"
        word.feats = word.feats and word.feats.replace("Number=Sing", "Number=Plur")
    elif word.upos == "PRON" and (found := pronoun(form)):
        paradigm = found.paradigm
        if word.lemma:
            case: Case = "determiner" if word.xpos == "PRP$" else "subject"
            word.lemma = form.lower() if "reflexive" in found.cases else paradigm.form(case)
        if word.feats:
            gender = _GENDER_FEATURES.get(paradigm.gender)
            word.feats = re.sub(r"Gender=[^|]*\|?", f"Gender={gender}|" if gender else "", word.feats).strip(
                "|"
            )
            if paradigm.number == "plural":
                word.feats = word.feats.replace("Number=Sing", "Number=Plur")
    elif word.upos in ("NOUN", "PROPN", "ADJ"):
        if word.lemma:
            word.lemma = form if word.upos == "PROPN" else form.lower()
            if word.xpos in ("NNS", "NNPS"):
                word.lemma = re.sub("men$", "man", plural_verb(word.lemma))
        if form.isupper() and not old.isupper():
            word.upos, word.xpos, word.lemma = "PROPN", word.xpos and "NNP", word.lemma and form
