"""Draw passages, and the items to label in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from random import Random
from typing import TypeVar

from anaphora import Document, Mention
from labels._phrases import chain_mates, expression, mention_at, resolved
from labels._sources import GAP, SOURCES, texts
from labels._store import Expression, Kind, Passage, checksum

T = TypeVar("T")
Item = tuple[Kind, Expression]

DEV_ITEMS = 125
TRAIN_ITEMS = {
    "manuals": 1400,
    "policies": 800,
    "contracts": 900,
    "papers": 800,
    "mail": 900,
    "dialogues": 700,
    "follow-ups": 850,
    "tales": 650,
}
_PRONOUNS: dict[Kind, str] = {
    "personal": "he him his himself she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
}
_KIND = {word: kind for kind, words in _PRONOUNS.items() for word in words.split()}
_DEMONSTRATIVES = ("this", "that", "these", "those")
_WORDS, _MOST_WORDS = 230, 400


def _in_turn(lists: list[list[T]]) -> list[T]:
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each is not None]


def _split_of(source: str, document: str) -> str:
    """Contracts of one company, and dialogues on one subject, stay together."""
    family = {"cuad": document[:5].lower(), "quac": document.rpartition(" ")[0]}.get(source, document)
    one_in = 1 if source == "masc-technical" else 6  # The other papers are all for training.
    return "dev" if SOURCES[source].for_dev and int(checksum(family), 16) % one_in == 0 else "train"


def _windows(text: str, fewest_words: int) -> Iterator[tuple[int, int]]:
    """Runs of whole paragraphs of prose."""
    start = end = words = 0
    for line in re.finditer(r"[^\n]+", text):
        size = len(line[0].split())
        is_prose = line[0] != GAP and (size < 12 or len(re.findall(r"[a-z ]", line[0])) > 0.8 * len(line[0]))
        if not is_prose or words >= _WORDS or words + size > _MOST_WORDS:
            if words >= max(fewest_words, 1):
                yield start, end
            words = 0
        if is_prose and size <= _MOST_WORDS:
            start, end, words = start if words else line.start(), line.end(), words + size
    if words >= max(fewest_words, 1):
        yield start, end


def _passages(genre: str, split: str, corpora: Path, rng: Random) -> list[Passage]:
    """Those with a few pronouns, taking sources in turn, and the documents of each in turn."""
    pronouns = 2 if genre in ("papers", "policies") and split == "dev" else 3
    by_source = []
    for name, source in SOURCES.items():
        by_document = []
        for document, text in sorted(texts(name, corpora).items()) if source.genre == genre else ():
            spans = _windows(text, source.fewest_words) if _split_of(name, document) == split else ()
            found = [
                Passage("", name, document, start, end, checksum(text[start:end]), [])
                for start, end in spans
                if (start == 0 or genre not in ("dialogues", "follow-ups"))
                and sum(word in _KIND for word in re.findall(r"\w+", text[start:end].lower())) >= pronouns
            ]
            by_document.append(rng.sample(found, len(found)))
        by_source.append(_in_turn(rng.sample(by_document, len(by_document))))
    return _in_turn(by_source)


def training_text(genre: str, corpora: Path) -> list[str]:
    """The passages that training items are drawn from, labelled or not. None is from a dev document."""
    return [passage.text(corpora) for passage in _passages(genre, "train", corpora, Random(genre))]


def _items(doc: Document) -> list[Item]:
    """Pronouns and descriptions, found by words and syntax, whether or not the model calls them mentions."""
    found: list[Item] = []
    for number, word in enumerate(doc.words):
        form, head = word.text.lower(), word.head or 0
        if found and word.start < found[-1][1].end:
            continue
        if form in _KIND and word.text != "IT":
            found.append((_KIND[form], Expression(word.start, word.end, word.start, word.end)))
        elif form in _DEMONSTRATIVES and word.upos == "PRON" and word.xpos == "DT":
            found.append(("demonstrative", expression(doc, word.start, word.end)))
        elif form in ("the", "such", *_DEMONSTRATIVES) and word.deprel in ("det", "amod"):
            words = doc.text[word.start : doc.words[head].end]
            if number < head < number + 7 and not re.search(r"[\n,(\"“]", words):
                found.append(("description", expression(doc, word.start, doc.words[head].end)))
    return found


def _earlier(doc: Document, mention: Mention | None) -> list[Mention]:
    return [m for m in chain_mates(doc, mention) if mention and m.start < mention.start]


def doubt(item: Expression, fast: Document, tiny: Document) -> float:
    """How unsure `fast` is, and a half more if `tiny` gives another answer."""
    ours, theirs = (mention_at(doc, item.start, item.end) for doc in (fast, tiny))
    before, others = _earlier(fast, ours), _earlier(tiny, theirs)
    nouns = [mention for mention in before if mention.form != "pronoun"] or before
    agree = any(m.head == nouns[-1].head for m in others) if nouns else not others
    confidence = 0.9 if ours is None or ours.confidence is None else ours.confidence
    return 1 - confidence + (0 if agree else 0.5)


def _at_random(text: str, rng: Random) -> tuple[float, list[Item]]:
    """Ten items, half of them pronouns where there are enough."""
    items = _items(resolved(text, "fast"))
    rng.shuffle(items)
    pronouns, descriptions = ([i for i in items if (i[0] == "description") == side] for side in (False, True))
    return 0, _in_turn([pronouns, descriptions])[:10]


def _by_doubt(text: str, rng: Random) -> tuple[float, list[Item]]:
    """The eleven most doubtful items, with a lead for pronouns, and two others; and their mean doubt."""
    fast, tiny = resolved(text, "fast"), resolved(text, "tiny")
    scores = {item: doubt(item[1], fast, tiny) + 0.2 * (item[0] != "description") for item in _items(fast)}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    chosen = ranked[:11] + rng.sample(ranked[11:], min(2, len(ranked[11:])))
    return sum(map(scores.__getitem__, chosen)) / max(len(chosen), 8), chosen


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[n : n + 15]) for n in range(len(words) - 14)}


def sample(corpora: Path) -> dict[str, list[Passage]]:
    """Both splits, with the genres mixed. No two passages share a run of fifteen words."""
    seen: set[tuple[str, ...]] = set()

    def is_fresh(passage: Passage) -> bool:
        runs = _runs(passage.text(corpora))
        fresh = seen.isdisjoint(runs)
        seen.update(runs if fresh else ())
        return fresh

    splits = {}
    for split, choose, spare in (("dev", _at_random, 7), ("train", _by_doubt, 6)):
        by_genre = []
        for genre, quota in TRAIN_ITEMS.items():
            rng, wanted = Random(f"{split} {genre}"), DEV_ITEMS if split == "dev" else quota
            pool = islice(filter(is_fresh, _passages(genre, split, corpora, rng)), wanted // spare)
            drawn = [(*choose(passage.text(corpora), rng), passage) for passage in pool]
            kept = []
            for _, items, passage in sorted(drawn, key=lambda each: -each[0]):
                passage.items = sorted(items[:wanted], key=lambda item: item[1])
                wanted -= len(passage.items)
                kept += [passage] if passage.items else []
            by_genre.append(kept)
        places = [((n + 0.5) / len(kept), passage) for kept in by_genre for n, passage in enumerate(kept)]
        splits[split] = [passage for _, passage in sorted(places, key=lambda place: place[0])]
        for number, passage in enumerate(splits[split], 1):
            passage.id = f"{split[0]}{number:03}"
    return splits
