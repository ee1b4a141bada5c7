"""What the model is shown: each turn's candidates, with cues for each of them and for the turn itself.

A cue's name starts with its group, which the ablation leaves out as one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from anaphora.document import Mention
from anaphora.english import SPEECH_VERBS, pronoun, verb_forms
from anaphora.speakers._page import Page, person_of
from anaphora.speakers._people import NARRATOR, NOBODY, TRAITS, People, Sign
from anaphora.speakers._tags import last_inside
from anaphora.speakers._turns import Turn

WIDTH = 10
"""The candidates of a turn, with nobody as the first."""
CERTAIN, LIKELY = 14.0, 5.0
"""The log-odds of what a speech tag says by name, and of what a vocative does."""

_PRESENCE = np.array([3, 1.5, 3, 2, 0.7, 0.5, 0.3])
_BEFORE, _AFTER = 120, 50
_VERBS = {
    "answer": verb_forms("answer reply return rejoin retort respond agree admit protest assent"),
    "go on": verb_forms("add continue resume pursue repeat persist conclude go proceed"),
    "ask": verb_forms("ask inquire enquire demand"),
    "cut in": verb_forms("interrupt interject interpose put break"),
    "think": verb_forms("think reflect muse wonder mutter murmur"),
}
_STAND_INS = frozenset("companion interlocutor interlocutress other latter former friend listener".split())
"""Nouns that, like pronouns, stand for someone who is already there."""
_ANSWERS = frozenset("yes no oh ah well why not nothing certainly of all because but and then".split())

Cues = dict[str, np.ndarray]


@dataclass
class Scene:
    """`candidates` is `[turn, WIDTH]`, as are the cues of `people`. Those of `turns` have one value a turn.

    `stated[turn, candidate]` has the log-odds that the text itself gives a speaker and an addressee.
    """

    candidates: np.ndarray
    stated: np.ndarray
    people: Cues
    turns: Cues


def read_scene(people: People, turns: Sequence[Turn], sightings: np.ndarray, wanted: Sequence[int]) -> Scene:
    """`wanted` has a person for each turn who must be among its candidates, or `NOBODY`."""
    candidates = _candidates(people, turns, sightings, wanted)
    own = _own_cues(people, turns, candidates)
    traits = {f"traits: {name}": people.traits[candidates, n] for n, name in enumerate(TRAITS)}
    # The fewer people there are about, the less likely it is that someone else is meant.
    traits["traits: nobody among few"] = (candidates == NOBODY) * (candidates < 0).mean(1, keepdims=True) * 2
    may_speak = own["tag: gender"] > -1
    around = _surroundings(people.page, turns, sightings, candidates, may_speak)
    speaks = (
        CERTAIN * own.pop("sure tag")
        + 3 * own["tag: noun"]
        + own["tag: gender"]
        - LIKELY * own["called: name"]
    )
    speaks -= 2 * LIKELY * np.maximum(own.pop("stand-in") * ~people.is_named[candidates], own["tag: owner"])
    hears = LIKELY * np.maximum(own["called: name"], own.pop("sure told"))
    stated = np.stack([speaks, hears], -1) - 1e3 * (candidates < 0)[..., None]
    return Scene(candidates, stated, own | traits | around, _turn_cues(people, turns))


def _candidates(
    people: People, turns: Sequence[Turn], sightings: np.ndarray, wanted: Sequence[int]
) -> np.ndarray:
    """Those whom a turn names, then those most present around it. Places that are left over have -1."""
    seen = sightings[~people.is_plural[sightings["person"]]]
    weights = _PRESENCE[seen["sign"]] * np.where(people.is_named[seen["person"]], 1, 0.3)
    found = np.full((len(turns), WIDTH), -1)
    for number, turn in enumerate(turns):
        middle = int(seen["word"].searchsorted(turn.first))
        near = slice(max(middle - _BEFORE, 0), middle + _AFTER)
        present = weights[near] / (np.abs(seen["word"][near] - turn.first) + 100)
        sums: defaultdict[int, float] = defaultdict(float)
        for person, weight in zip(seen["person"][near].tolist(), present.tolist(), strict=True):
            sums[person] += weight
        named = [people.of(m) for m in (turn.tag, turn.told, *filter(people.is_sure, turn.called)) if m]
        ranked = sorted(sums, key=sums.__getitem__, reverse=True)
        row = list(dict.fromkeys([NOBODY, wanted[number], *named, *ranked]))[:WIDTH]
        found[number, : len(row)] = row
    return found


def _own_cues(people: People, turns: Sequence[Turn], candidates: np.ndarray) -> Cues:
    """What the turn's own tag, vocatives and pronouns say of each candidate."""
    page = people.page

    def marks(pick: Callable[[Turn], Iterable[Mention | None]], trusted: bool = True) -> np.ndarray:
        marked = np.zeros(candidates.shape, np.float32)
        for row, own, turn in zip(marked, candidates, turns, strict=True):
            for mention in filter(None, pick(turn)):
                weight = 1.0 if trusted or mention.confidence is None else mention.confidence
                np.maximum(row, weight * (own == people.of(mention)), out=row)
        return marked

    def fits(pick: Callable[[Turn], Iterable[Mention | None]], is_third: bool) -> np.ndarray:
        fit = np.zeros(candidates.shape)
        for row, own, turn in zip(fit, candidates, turns, strict=True):
            for mention in filter(None, pick(turn)):
                if not people.is_sure(mention):
                    chance = people.fit(own, people.gender(mention)) * ((own != NARRATOR) | (not is_third))
                    row[:] = np.log(np.where(own == people.of(mention), chance.clip(0.3), chance) + 0.005)
        return fit

    def inside(turn: Turn, person: int) -> list[Mention]:
        if turn.tag and person == 1:
            return []
        return [m for span in turn.quotations for m in page.within(*span) if person_of(m) == person][:1]

    def kind(mention: Mention | None, wanted: str) -> list[Mention]:
        return [mention] if mention and _kind(people, mention) == wanted else []

    return {
        "sure tag": marks(lambda turn: kind(turn.tag, "name")),
        "sure told": marks(lambda turn: kind(turn.told, "name")),
        "stand-in": marks(lambda turn: [m for m in kind(turn.tag, "noun") if _is_stand_in(page, m)]),
        "tag: noun": marks(lambda turn: kind(turn.tag, "noun")),
        "tag: pronoun": marks(lambda turn: kind(turn.tag, "pronoun")),
        "tag: link": marks(lambda turn: kind(turn.tag, "pronoun") + kind(turn.tag, "noun"), False),
        "tag: owner": marks(lambda turn: _owners(page, turn.tag)),
        "tag: gender": fits(lambda turn: [turn.tag], True),
        "tag: told": marks(lambda turn: [turn.told]),
        "tag: told gender": fits(lambda turn: [turn.told], True),
        "called: name": marks(lambda turn: filter(people.is_sure, turn.called)),
        "called: noun": marks(lambda turn: [m for m in turn.called if not people.is_sure(m)]),
        "called: gender": fits(lambda turn: turn.called, False),
        "links: i": marks(lambda turn: inside(turn, 1), False),
        "links: you": marks(lambda turn: [] if turn.called else inside(turn, 2), False),
        "links: he or she": marks(lambda turn: inside(turn, 3), False),
    }


def _kind(people: People, mention: Mention) -> str:
    return "name" if people.is_sure(mention) else "pronoun" if pronoun(mention.text) else "noun"


def _is_stand_in(page: Page, tag: Mention) -> bool:
    """Whether a tag is like *his companion*, and was linked to no earlier description."""
    opener = page.descriptions.get(page.chain_of[id(tag)], tag)
    return page.tree.lower(opener.end_word - 1) in _STAND_INS


def _owners(page: Page, tag: Mention | None) -> list[Mention]:
    """*His* in "said his companion"."""
    inner = page.within(tag.first_word, tag.end_word) if tag else []
    return [mention for mention in inner if mention is not tag and page.is_possessor(mention)]


def _surroundings(
    page: Page, turns: Sequence[Turn], sightings: np.ndarray, candidates: np.ndarray, may_speak: np.ndarray
) -> Cues:
    """For each kind of sign, how near to the turn and how often it shows each candidate."""
    size = len(page.words)
    first, end = (np.array([[turn.quotations[side][side]] for turn in turns]) for side in (0, -1))
    opening = np.array([[page.paragraph(turn.first)[0]] for turn in turns])
    closing = np.array([[page.paragraph(turn.end - 1)[1]] for turn in turns])
    number, starts = np.arange(len(turns))[:, None], np.array([turn.first for turn in turns])
    # Each person has a stretch of one number line, so that one search serves all turns and candidates.
    origin, far = candidates * 4 * (size + 5000), size + 5000
    tags = np.array([[turn.tag.first_word if turn.tag else -1] for turn in turns])
    cues: Cues = {}
    groups = {sign.name.lower().replace("_", " "): [sign] for sign in Sign}
    for name, signs in (groups | {"subject": [Sign.ACTS, Sign.PRONOUN_ACTS]}).items():
        own = sightings[np.isin(sightings["sign"], signs)]
        line = np.sort(np.r_[-(2**60), own["person"] * 4 * far + own["word"], 2**60])
        is_tag = signs[0] in (Sign.TAGGED, Sign.PRONOUN_TAGGED)
        low = np.where(is_tag & (tags >= 0), np.minimum(first, tags), first)
        high = np.where(is_tag, np.maximum(end, tags + 1), end)
        earlier, later = line.searchsorted(origin + low), line.searchsorted(origin + high)
        last, following = line[earlier - 1] - origin, line[later] - origin
        back, forth = (np.where(gap < far, gap, 10**6) for gap in (low - last, following - high))
        nearest = np.where(may_speak, back, 10**6).min(1, keepdims=True)
        turns_back = number - (starts.searchsorted(last, "right") - 1)
        found = {
            "inside": (later > earlier) & (not is_tag),
            "just before": np.exp(-back / 30),
            "before": 1 / (1 + back / 200),
            "just after": np.exp(-forth / 30),
            "after": 1 / (1 + forth / 200),
            "latest": (back == nearest) & (back < 2000),
            "earlier in paragraph": last >= opening,
            "later in paragraph": following < closing,
            "since last turn": (turns_back <= 1) & (back < far),
            "often before": np.log1p(earlier - line.searchsorted(origin + low - 800)) / 2,
            "often after": np.log1p(line.searchsorted(origin + high + 800) - later) / 2,
        }
        if name == "subject":
            found = {key: found[key] for key in ("latest",)}
            found["latest in paragraph"] = (back == nearest) & (last >= opening)
            found["latest in pause"] = (back == nearest) & (turns_back <= 1) & (back < far)
            found["next in paragraph"] = (forth == forth.min(1, keepdims=True)) & (following < closing)
        cues |= {f"{name}: {key}": _narrow(value) for key, value in found.items()}
    return cues


def _narrow(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32) if values.dtype == float else values


def _turn_cues(people: People, turns: Sequence[Turn]) -> Cues:
    """What each turn, the one before it and the pause between them are like."""
    page = people.page
    rows = [_manner(people, turn) for turn in turns]
    own = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    cues = own | {f"{name}, before": np.r_[0, values[:-1]] for name, values in own.items()}
    pauses = list(
        zip(
            [max(turns[0].first - 50, 0), *(turn.end for turn in turns[:-1])],
            (turn.first for turn in turns),
            strict=True,
        )
    )
    words = np.array([max(end - first, 0) for first, end in pauses])
    return cues | {
        "pause: none": words == 0,
        "pause: length": np.log1p(words) / 4,
        "pause: long": words > 150,
        "pause: heading": np.array([page.has_heading(*pause) for pause in pauses]),
        "pause: same paragraph": np.array([page.paragraph(end)[0] < first for first, end in pauses]),
        "pause: no paragraphs": np.full(len(turns), not page.has_paragraphs),
    }


def _manner(people: People, turn: Turn) -> dict[str, float]:
    page, tree, tag = people.page, people.page.tree, turn.tag
    first, end = turn.quotations[0][0], turn.quotations[-1][1]
    said = [tree.lower(word) for span in turn.quotations for word in range(*span)]
    last = last_inside(page, turn.quotations[-1])
    near = {tree.lower(word) for word in range(tag.first_word - 2, tag.end_word + 2)} if tag else set()
    lead = {tree.lower(word) for word in range(max(first - 12, page.narration(first - 1)[0]), first)}
    kind = tag and _kind(people, tag)
    return {
        **{f"manner: {name} tag": kind == name for name in ("name", "noun", "pronoun")},
        **{f"verb: {name}": not verbs.isdisjoint(near) for name, verbs in _VERBS.items()},
        "verb: leads in": not tag and not SPEECH_VERBS.isdisjoint(lead),
        "verb: again": "again" in near | lead,
        "manner: tag first": tag is not None and tag.first_word < first,
        "manner: colon": tree.lower(first - 1).startswith((":", ",", "-", "—")),
        "manner: narration first": page.paragraph(turn.first)[0] < turn.first,
        "manner: narration last": page.paragraph(turn.end - 1)[1] > turn.end,
        "manner: tag runs on": turn.end - end > 6,
        "words: length": np.log(len(said)) / 4,
        "words: asks": last.endswith("?"),
        "words: breaks off": last.endswith(("-", "—", "…", "..")),
        "words: answers": not _ANSWERS.isdisjoint(said[1:2]),
        "words: yes or no": said[1:2] in (["yes"], ["no"]),
        "words: you": "you" in said or "your" in said,
        "words: calls": bool(turn.called),
    }
