"""The entities built so far, and the features of a mention `a` with a whole cluster `c`."""

from __future__ import annotations

from dataclasses import dataclass, field

from anaphora.classic import _features as features
from anaphora.classic._coding import FeatureSet
from anaphora.classic._features import INCLUSIONS, SENTENCES, VERDICTS
from anaphora.classic._phrases import FORMS, Phrase
from anaphora.english import Name, binding, clash, is_variant

CLUSTER = FeatureSet()
_RECENT = 6  # members that are searched for one in the anaphor's sentence
_MOST_NAMES = 8


@dataclass(slots=True, eq=False)
class Cluster:
    """An entity's mentions, and what they add up to."""

    members: list[Phrase] = field(default_factory=list)
    forms: set[str] = field(default_factory=set)
    genders: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    paradigms: set[str] = field(default_factory=set)
    speakers: set[str | None] = field(default_factory=set)
    stems: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    names: set[Name] = field(default_factory=set)
    types: dict[str, float] = field(default_factory=dict)

    def add(self, phrase: Phrase) -> None:
        mention = phrase.mention
        self.members.append(phrase)
        self.forms.add(phrase.form)
        self.genders |= {mention.gender or "unknown"} - {"unknown"}
        self.numbers |= {mention.number or "unknown"} - {"unknown"}
        self.words |= phrase.words
        if phrase.paradigm:
            self.paradigms.add(phrase.paradigm)
        else:
            self.stems.add(phrase.stem)
        if (phrase.paradigm == "i" or phrase.is_label) and not phrase.voice[1]:
            self.speakers.add(phrase.voice[0])
        if phrase.name and len(self.names) < _MOST_NAMES:
            self.names.add(phrase.name)
        for name, chance in phrase.judgement.types.items():
            self.types[name] = self.types.get(name, 0) + chance


@CLUSTER.number(2, 3, 4, 6, 10, 20)
def _size(_: Phrase, c: Cluster) -> int:
    """The number of its mentions"""
    return len(c.members)


@CLUSTER.number(*SENTENCES)
def _sentences(a: Phrase, c: Cluster) -> int:
    """The sentences since its last mention"""
    return a.sentence - c.members[-1].sentence


@CLUSTER.number(1, 2, 3, 4, 5)
def _salience(a: Phrase, c: Cluster) -> int:
    """Its mentions in this sentence and the two before, a subject counting twice"""
    recent = (m for m in c.members[-_RECENT:] if a.sentence - m.sentence <= 2)
    return sum([1 + (m.mention.role == "subject") for m in recent])


@CLUSTER.choice(FORMS)
def _first_form(_: Phrase, c: Cluster) -> str:
    """The form of its first mention"""
    return c.members[0].form


@CLUSTER.choice(["pronouns only", "noun", "name"])
def _best_form(_: Phrase, c: Cluster) -> str:
    """Whether it has a name, a noun, or only pronouns"""
    return (
        "name" if "name" in c.forms else "noun" if c.forms & {"definite", "indefinite"} else "pronouns only"
    )


@CLUSTER.choice([*VERDICTS.values(), "mixed"])
def _gender_match(a: Phrase, c: Cluster) -> str:
    """Whether all, some or none of the genders that it states are the anaphor's"""
    return _agreement(a.mention.gender, c.genders)


@CLUSTER.choice([*VERDICTS.values(), "mixed"])
def _number_match(a: Phrase, c: Cluster) -> str:
    """The same for number"""
    return _agreement(a.mention.number, c.numbers)


@CLUSTER.choice([*VERDICTS.values(), "mixed"])
def _pronoun_match(a: Phrase, c: Cluster) -> str:
    """The same for its personal pronouns"""
    return _agreement(a.paradigm or None, c.paradigms)


@CLUSTER.choice(["none", "the speaker", "the addressee", "another"])
def _speaker(a: Phrase, c: Cluster) -> str:
    """Whether it is the anaphor's speaker, the addressee or another speaker"""
    if not c.speakers:
        return "none"
    if a.voice[0] in c.speakers:
        return "the speaker"
    return "the addressee" if a.passage.addressees[a.sentence] in c.speakers else "another"


@CLUSTER.choice(["unknown", "different", "unlikely", "possible", "likely", "very likely", "same"])
def _type_match(a: Phrase, c: Cluster) -> str:
    """How likely its mentions are to have the anaphor's entity type"""
    return features.type_match(a.judgement.types, c.types, sum(c.types.values()))


@CLUSTER.flag
def _head_match(a: Phrase, c: Cluster) -> bool:
    """Whether any of its mentions has the anaphor's head"""
    return a.stem in c.stems


@CLUSTER.choice(INCLUSIONS)
def _words(a: Phrase, c: Cluster) -> str:
    """Whether the anaphor's content words are all among those of its mentions"""
    return features.inclusion(a.words, c.words)


@CLUSTER.choice(["no names", "variant", "clash", "unrelated"])
def _names(a: Phrase, c: Cluster) -> str:
    """Whether the anaphor's name is a form of one of its names, or cannot be the same person's"""
    if a.name is None or not c.names:
        return "no names"
    if a.mention.entity_type == "person" and any(clash(a.name, name) for name in c.names):
        return "clash"
    return "variant" if any(is_variant(a.name, name) for name in c.names) else "unrelated"


@CLUSTER.choice(["free", "forbidden"])
def _binding(a: Phrase, c: Cluster) -> str:
    """Whether binding keeps the anaphor from any of its mentions in the same sentence"""
    near = [m for m in c.members[-_RECENT:] if m.sentence == a.sentence]
    verdicts = [binding(a.passage.tree, a.mention, m.mention).allows for m in near]
    is_reflexive = a.stem.endswith(("self", "selves"))
    return "forbidden" if False in verdicts and not (is_reflexive and True in verdicts) else "free"


FEATURES = [*features.FEATURES, *CLUSTER.named("cluster")]


def _agreement(own: str | None, stated: set[str]) -> str:
    if own in (None, "unknown") or not stated:
        return "unknown"
    return "clash" if own not in stated else "agree" if len(stated) == 1 else "mixed"
