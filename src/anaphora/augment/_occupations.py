"""Call people by an occupation drawn without regard to their gender, so that the two are learnt apart."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from random import Random

from anaphora.augment._edit import edges, replace_words
from anaphora.augment._entities import Referent, entities, is_capitalised, key, text_at
from anaphora.augment._lexicon import occupation_nouns
from anaphora.document import OPENING_QUOTES, Document, Span, Word
from anaphora.english import TITLES, is_auxiliary, pronoun

_OPENS_SENTENCE = OPENING_QUOTES | {"(", ".", "!", "?", ""}
_BEFORE_A_PHRASE = frozenset(
    """about after against although and as at because before behind between but by for from however if in
    into like meanwhile of on once or over since so than that then though to toward towards under until upon
    when where whereas which while who whom with without yet later eventually said told met saw gave took
    left found made sent knew thought brought meet tell ask help see""".split()
)
_NAMING = frozenset("named called calls born née nee".split())
_MODIFIERS = ("DET", "ADJ", "NOUN", "PROPN", "NUM")


def occupations(doc: Document, rng: Random) -> Document:
    """Put *the surveyor* or the like for the name of everyone who can be called so at every mention."""
    found = entities(doc)
    owners = Counter(part for entity in found for part in _parts(entity))
    places: dict[str, list[int]] = {}
    for number, word in enumerate(doc.words):
        places.setdefault(key(word.text), []).append(number)
    speakers = " ".join({sentence.speaker.lower() for sentence in doc.sentences if sentence.speaker})
    free = [noun for noun in occupation_nouns() if noun not in places]
    fixed, openings = edges(doc), {sentence.first_word for sentence in doc.sentences}
    changes: dict[int, str] = {}
    merged: list[Span] = []
    for entity in filter(_goes_by_name, found):
        parts = _parts(entity)
        if not free or any(owners[part] > 1 or part in speakers for part in parts):
            continue
        numbers = (n for part in parts for n in places.get(part, ()) if doc.words[n].text[0].isupper())
        spans = sorted({_whole_name(doc, number) for number in numbers})
        if all(_takes_noun(doc, span, fixed) and span[0] not in changes for span in spans):
            noun = free.pop(rng.randrange(len(free)))
            for first, end in spans:
                changes[first] = (
                    f"{'The' if first in openings or _opens_sentence(doc, first) else 'the'} {noun}"
                )
                merged.append((first, end))
    copy = replace_words(doc, changes, merged=merged)
    absorbed = [number for first, end in sorted(merged) for number in range(first + 1, end)]
    _split_articles(copy, sorted(first - bisect_left(absorbed, first) for first in changes))
    return copy


def _parts(entity: Referent) -> set[str]:
    return {part for named in entity.names for part in named.name.parts}


def _goes_by_name(entity: Referent) -> bool:
    """Whether this is a person with names and pronouns alone, whom no description can contradict."""
    mentions = entity.chain.mentions
    is_person = entity.is_person or any("gap" in mention.attributes for mention in mentions)
    others = sum(not pronoun(mention.text) for mention in mentions)
    return is_person and 0 < len(entity.names) == others


def _whole_name(doc: Document, number: int) -> Span:
    def belongs(n: int) -> bool:
        text = text_at(doc, n)
        return is_capitalised(text) and (key(text) in TITLES or key(text) not in _BEFORE_A_PHRASE)

    first, end = number, number + 1
    while belongs(first - 1):
        first -= 1
    while belongs(end):
        end += 1
    return first, end


def _opens_sentence(doc: Document, number: int) -> bool:
    before = text_at(doc, number - 1)
    if before == '"':
        return doc.words[number - 1].end == doc.words[number].start
    return before in _OPENS_SENTENCE - {"("}


def _takes_noun(doc: Document, span: Span, fixed: set[int]) -> bool:
    """Whether the name is a whole noun phrase, unlike in *poet Ana Ruiz*, *named Ana* and *Come in, Ana*."""
    first, end = span
    words = doc.words[first:end]
    if any(word.start in fixed for word in words[1:]) or any(word.end in fixed for word in words[:-1]):
        return False
    if any(word.deprel == "vocative" or doc.text[word.start : word.end] != word.text for word in words):
        return False
    before, after = text_at(doc, first - 1).lower(), text_at(doc, end)
    if (
        before in _NAMING
        or "-" in (before, after)
        or (before == "." and key(text_at(doc, first - 2)) in TITLES)
    ):
        return False
    if before in _OPENS_SENTENCE | {","} and after in (",", ".", "!", "?") and words[0].deprel is None:
        return False
    if first and (previous := doc.words[first - 1]).upos:
        return previous.upos not in _MODIFIERS and previous.xpos not in ("PRP$", "POS")
    is_verb = is_auxiliary(before) or (before.endswith(("ed", "ing", "s")) and not before.endswith("ss"))
    is_possessive = before in ("'s", "’s", "his", "its")
    return not is_possessive and (is_verb or before in _BEFORE_A_PHRASE or not any(map(str.isalnum, before)))


def _split_articles(doc: Document, numbers: list[int]) -> None:
    """Make two words of each word in `numbers`, which is an article and a noun."""

    def edge(old: int) -> int:
        return old + bisect_left(numbers, old)

    def head(old: int | None) -> int | None:
        return old if old is None or old < 0 else edge(old + 1) - 1

    chosen = set(numbers)
    words: list[Word] = []
    for number, word in enumerate(doc.words):
        word.head = head(word.head)
        if number in chosen:
            article, noun = word.text.split()
            tags = word.upos and "DET", word.xpos and "DT"
            syntax = None if word.head is None else len(words) + 1, word.deprel and "det"
            end = word.start + len(article)
            words.append(Word(word.start, end, article, *tags, *syntax, word.lemma and "the"))
            word = replace(word, start=word.end - len(noun), text=noun, lemma=word.lemma and noun)
            word.upos, word.xpos = word.upos and "NOUN", word.xpos and "NN"
        words.append(word)
    doc.words = words
    nouns = set(map(head, numbers))
    for sentence in doc.sentences:
        sentence.label_words = edge(sentence.first_word + sentence.label_words) - edge(sentence.first_word)
        sentence.first_word, sentence.end_word = edge(sentence.first_word), edge(sentence.end_word)
        if sentence.label_name:
            sentence.label_name = edge(sentence.label_name[0]), edge(sentence.label_name[1])
    for mention in [*doc.mentions, *(doc.given_mentions or ())]:
        mention.word_spans = tuple((edge(first), edge(end)) for first, end in mention.word_spans)
        mention.head = head(mention.head)
        if mention.form == "name" and mention.head in nouns:
            mention.form = "definite"
