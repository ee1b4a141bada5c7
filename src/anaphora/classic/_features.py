"""The features of a mention, and of a pair: `a` is the anaphor and `b` a candidate antecedent before it."""

from __future__ import annotations

from anaphora.classic import _verbs as verbs
from anaphora.classic._coding import FeatureSet
from anaphora.classic._lexicon import TYPE_OF_CLASS
from anaphora.classic._passage import GENRES
from anaphora.classic._phrases import FORMS, Phrase
from anaphora.classic._span_features import CLASSES, LENGTHS, OPENERS, PRONOUNS, RELATIONS, TAGS, word_or_tag
from anaphora.english import (
    REPORTING_VERBS,
    binding,
    commands,
    gender_agreement,
    is_variant,
    number_agreement,
    person_agreement,
    pronoun,
)

MENTION = FeatureSet()
PAIR = FeatureSet()

VERDICTS = {None: "unknown", True: "agree", False: "clash"}
CHANCES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
SENTENCES = (1, 2, 3, 4, 6, 9, 15, 30)
INCLUSIONS = ("no words", "same words", "within", "adds words", "overlap", "disjoint")
_HEADS = [*PRONOUNS, "this", "that", "there", "here", "one"]
_PERSONAL = frozenset({"feminine", "masculine", "nonbinary"})
_REASONS = frozenset({"because", "since", "as", "for", "cause", "'cause"})


@MENTION.choice(FORMS)
def _form(m: Phrase) -> str:
    """Name, definite, indefinite, or the kind of pronoun"""
    return m.form


@MENTION.choice([*TAGS, *OPENERS])
def _first_word(m: Phrase) -> str:
    """The first word if it is a determiner or pronoun, or else its part of speech"""
    return word_or_tag(m.passage, m.span.first, OPENERS)


@MENTION.choice([*TAGS, *_HEADS, "reflexive"])
def _head(m: Phrase) -> str:
    """The head if it is a common pronoun, or else its part of speech"""
    return "reflexive" if _is_reflexive(m) else word_or_tag(m.passage, m.span.head, _HEADS)


@MENTION.choice(CLASSES)
def _noun_class(m: Phrase) -> str:
    """The head's WordNet class, or that it is a first name"""
    return m.classes[0] if m.classes else "none"


@MENTION.choice(["unknown", "stated", "neuter"])
def _gender(m: Phrase) -> str:
    """Whether its words state a gender. Which one counts only in agreement"""
    gender = m.mention.gender or "unknown"
    return gender if gender in ("unknown", "neuter") else "stated"


@MENTION.choice(["unknown", "singular", "plural", "coordination"])
def _number(m: Phrase) -> str:
    """Singular, plural or a coordination"""
    return "coordination" if m.span.joint else m.mention.number or "unknown"


@MENTION.choice(["third", "first", "second"])
def _person(m: Phrase) -> str:
    """First, second or third"""
    return {1: "first", 2: "second"}.get(m.mention.person or 3, "third")


@MENTION.choice(["other", *sorted(set(TYPE_OF_CLASS.values()))])
def _entity_type(m: Phrase) -> str:
    """Its likeliest entity type"""
    return m.mention.entity_type or "other"


@MENTION.number(*LENGTHS)
def _length(m: Phrase) -> int:
    """The number of words"""
    return m.span.end - m.span.first


@MENTION.number(1, 2, 4, 8)
def _after_head(m: Phrase) -> int:
    """The words after the head, as in a relative clause"""
    return len(m.bare) - len(m.core)


@MENTION.choice(RELATIONS)
def _role(m: Phrase) -> str:
    """Its grammatical role, as a dependency relation"""
    return m.passage.relation(m.span.head)


@MENTION.number(1, 2, 3)
def _depth(m: Phrase) -> int:
    """The mentions that it lies inside"""
    return m.depth


@MENTION.number(1, 2, 4, 8, 16)
def _position(m: Phrase) -> int:
    """The words before it in its sentence"""
    return m.span.first - m.passage.tree.sentence_span(m.span.head)[0]


@MENTION.number(1, 2, 3, 5, 9)
def _repeats(m: Phrase) -> int:
    """The earlier mentions with its head"""
    return m.repeats


@MENTION.choice(["no", "quoted", "reports"])
def _quotation(m: Phrase) -> str:
    """Whether it is quoted, or the subject of a verb of speech"""
    return "quoted" if m.voice[1] else "reports" if _reports(m) else "no"


@MENTION.number(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0)
def _referential(m: Phrase) -> float:
    """The probability that it is a mention; 1 if it was given"""
    return m.judgement.referential


@MENTION.number(*CHANCES)
def _anaphoric(m: Phrase) -> float:
    """The probability that it has an antecedent"""
    return m.judgement.anaphoric


@MENTION.number(*CHANCES)
def _discourse_new(m: Phrase) -> float:
    """The probability that it introduces an entity that is mentioned again"""
    return m.judgement.discourse_new


@PAIR.choice(f"{a} to {b}" for a in FORMS for b in FORMS)
def _forms(a: Phrase, b: Phrase) -> str:
    """The two forms together"""
    return f"{a.form} to {b.form}"


@PAIR.choice(GENRES)
def _genre(a: Phrase, _: Phrase) -> str:
    """Prose, monologue or conversation, by the number of speakers"""
    return a.passage.genre


@PAIR.number(*SENTENCES)
def _sentences(a: Phrase, b: Phrase) -> int:
    """The distance in sentences"""
    return a.sentence - b.sentence


@PAIR.number(1, 2, 3, 4, 6, 8, 12, 16, 24, 40, 80, 160)
def _mentions(a: Phrase, b: Phrase) -> int:
    """The mentions in between"""
    return a.number - b.number - 1


@PAIR.number(1, 2, 3, 5, 9, 20)
def _rivals(a: Phrase, b: Phrase) -> int:
    """The mentions in between that are like the antecedent in number and in being a person"""
    return a.seen[b.sort] - b.seen.get(b.sort, 0) - 1


@PAIR.choice(["different", "same", "but for the determiner", "up to the head", "same pronoun"])
def string(a: Phrase, b: Phrase) -> str:
    """Whether the words are the same: all, without determiners, or up to the head"""
    if a.paradigm or b.paradigm:
        return "same pronoun" if a.paradigm == b.paradigm else "different"
    if a.core != b.core:
        return "different"
    return "same" if a.text == b.text else "but for the determiner" if a.bare == b.bare else "up to the head"


@PAIR.choice(["different", "nearest", "second nearest", "farther", "in the antecedent", "in the anaphor"])
def _head_match(a: Phrase, b: Phrase) -> str:
    """Whether the heads match and how many nearer ones do, or whether one is among the other's words"""
    if a.stem == b.stem:
        return ("nearest", "second nearest", "farther")[min(a.repeats - b.repeats - 1, 2)]
    return (
        "in the antecedent" if a.stem in b.words else "in the anaphor" if b.stem in a.words else "different"
    )


@PAIR.choice(INCLUSIONS)
def _words(a: Phrase, b: Phrase) -> str:
    """Whether the anaphor's content words are within the antecedent's, add to them or overlap"""
    return inclusion(a.words, b.words)


@PAIR.choice([*INCLUSIONS, "anaphor has none", "antecedent has none"])
def _modifiers(a: Phrase, b: Phrase) -> str:
    """The same for the words before the heads"""
    return _optional_inclusion(a.modifiers, b.modifiers)


@PAIR.choice([*INCLUSIONS, "anaphor has none", "antecedent has none"])
def _specifics(a: Phrase, b: Phrase) -> str:
    """The same for the proper nouns and numbers inside them"""
    return _optional_inclusion(a.specifics, b.specifics)


@PAIR.choice(["neither", "one", "same", "different"])
def _possessor(a: Phrase, b: Phrase) -> str:
    """Whether they have the same possessor"""
    if a.owner and b.owner:
        return "same" if a.owner == b.owner else "different"
    return "one" if a.owner or b.owner else "neither"


@PAIR.choice(["not names", "same", "variant", "share a part", "unrelated"])
def _names(a: Phrase, b: Phrase) -> str:
    """Whether two names are the same, or one a short form of the other"""
    if a.name is None or b.name is None:
        return "not names"
    if is_variant(a.name, b.name):
        return "same" if a.name.parts == b.name.parts else "variant"
    return "unrelated" if set(a.name.parts).isdisjoint(b.name.parts) else "share a part"


@PAIR.flag
def acronym(a: Phrase, b: Phrase) -> bool:
    """Whether one is the other's initials"""
    return a.acronym in b.acronyms or b.acronym in a.acronyms


@PAIR.choice([*VERDICTS.values(), "collective or singular they"])
def _number_match(a: Phrase, b: Phrase) -> str:
    """Agreement in number"""
    if a.mention.number == b.mention.number != "unknown":
        return "agree"
    allows = number_agreement(a.passage.tree, a.mention, b.mention).allows
    return "collective or singular they" if allows else VERDICTS[allows]


@PAIR.choice([*VERDICTS.values(), "opposite", "usual for the name", "unusual for the name"])
def _gender_match(a: Phrase, b: Phrase) -> str:
    """Agreement in stated gender, with the entity type, or with a first name's usual gender"""
    allows = gender_agreement(a.mention, b.mention).allows
    if allows is False and {a.mention.gender, b.mention.gender} <= _PERSONAL:
        return "opposite"
    if allows is None:
        for stated, named in ((a, b), (b, a)):
            if stated.mention.gender in ("feminine", "masculine") and named.usual_gender != "unknown":
                is_usual = stated.mention.gender == named.usual_gender
                return "usual for the name" if is_usual else "unusual for the name"
    return VERDICTS[allows]


@PAIR.choice(VERDICTS.values())
def _person_match(a: Phrase, b: Phrase) -> str:
    """Agreement in person, where one voice speaks both"""
    if a.mention.person == b.mention.person == 3:
        return "agree"
    return VERDICTS[person_agreement(a.mention, b.mention, same_voice=a.voice == b.voice).allows]


@PAIR.choice(["unknown", "different", "unlikely", "possible", "likely", "very likely", "same"])
def _type_match(a: Phrase, b: Phrase) -> str:
    """How likely they are to have one entity type"""
    return type_match(a.judgement.types, b.judgement.types)


@PAIR.flag
def _class_match(a: Phrase, b: Phrase) -> bool:
    """Whether the heads have the same WordNet class"""
    return bool(a.classes) and a.classes[:1] == b.classes[:1]


@PAIR.choice(["none", "same", "addressee", "other"])
def _speaker(a: Phrase, b: Phrase) -> str:
    """Whether the antecedent was said by the same speaker, or by the one now addressed"""
    if a.voice[0] == b.voice[0]:
        return "same" if a.voice[0] else "none"
    return "addressee" if b.voice[0] == a.passage.addressees[a.sentence] else "other"


@PAIR.choice(["neither", "same", "different ones", "anaphor", "antecedent"])
def _quoted(a: Phrase, b: Phrase) -> str:
    """Which of them is in a quotation"""
    if a.voice[1] and b.voice[1]:
        return "same" if a.voice[1] == b.voice[1] else "different ones"
    return "anaphor" if a.voice[1] else "antecedent" if b.voice[1] else "neither"


@PAIR.choice(
    ["no", "same", "across quotations", "reported speaker", "addressed by name", "another party", "unclear"]
)
def _participant(a: Phrase, b: Phrase) -> str:
    """Whether *I*, *we* or *you* picks out the same party to the talk as the other mention"""
    if a.mention.person == b.mention.person == 3:
        return "no"
    for deictic, other in ((a, b), (b, a)):
        if other.mention.person == 3 and abs(a.sentence - b.sentence) <= 1:
            if deictic.paradigm == "i" and deictic.voice[1] and not other.voice[1] and _reports(other):
                return "reported speaker"
            if deictic.paradigm == "you" and other.mention.role == "vocative" and a.voice == b.voice:
                return "addressed by name"
    if a.voice[1] != b.voice[1]:
        return "across quotations" if a.voice[1] and b.voice[1] and a.paradigm == b.paradigm else "unclear"
    if _party(a) == _party(b):
        return "same"
    paradigms, are_named = {a.paradigm, b.paradigm}, bool(a.voice[0] and b.voice[0])
    is_apart = paradigms == {"i", "you"} if a.voice == b.voice else paradigms == {"i"} and are_named
    return "another party" if is_apart else "unclear"


@PAIR.choice(["no", "same speaker", "addressee", "other speaker"])
def _label(a: Phrase, b: Phrase) -> str:
    """Whether one is a transcript's label for the speaker or addressee that the other means"""
    if not (a.is_label or b.is_label) or not (_party(a) and _party(b)) or a.voice[1] or b.voice[1]:
        return "no"
    if _party(a) != _party(b):
        return "other speaker"
    return "addressee" if "you" in (a.paradigm, b.paradigm) else "same speaker"


@PAIR.choice(["free", "bound reflexive", "forbidden pronoun", "forbidden"])
def _binding(a: Phrase, b: Phrase) -> str:
    """A reflexive takes its clause's subject; a plain object pronoun, or a noun phrase, does not"""
    if a.sentence != b.sentence:
        return "forbidden pronoun" if _is_reflexive(a) and a.mention.person == 3 else "free"
    allows = binding(a.passage.tree, a.mention, b.mention).allows
    if allows is False:
        return "forbidden pronoun" if a.form == "third person" else "forbidden"
    return "bound reflexive" if allows and _is_reflexive(a) else "free"


@PAIR.choice(
    [
        *"none apposition predicate extraposition inside conjuncts commands dependent adjacent".split(),
        "subject of its clause",
    ]
)
def construction(a: Phrase, b: Phrase) -> str:
    """How they stand in one sentence: in apposition, as subject and predicate, nested and so on"""
    if a.sentence != b.sentence:
        return "none"
    tree, word, other = a.passage.tree, a.span.head, b.span.head
    relation, parent = tree.relation(word), tree.parent(word)
    if b.span.end >= a.span.end:
        return "inside"
    if parent == other and relation in ("appos", "conj"):
        return "apposition" if relation == "appos" else "conjuncts"
    is_predicate = tree.children(word, "cop") or relation == "xcomp"
    if (
        is_predicate
        and tree.subject(word) == other
        and not any(c < word for c in tree.children(word, "case"))
    ):
        return "predicate"
    if relation == "csubj" and tree.parent(other) == parent and tree.relation(other) == "expl":
        return "extraposition"
    if tree.subject(tree.clause(word)) == other:
        return "subject of its clause"
    if parent == other:
        return "dependent"
    if commands(tree, other, word):
        return "commands"
    return "adjacent" if a.span.first - b.span.end <= 1 else "none"


@PAIR.choice(["no", "same role", "same governor", "both"])
def _parallel(a: Phrase, b: Phrase) -> str:
    """Whether they have the same role and the same governing word"""
    same_role, same_governor = a.mention.role == b.mention.role, a.governor == b.governor != ""
    return ("no", "same role", "same governor", "both")[same_role + 2 * same_governor]


@PAIR.choice(["none", "cause", "not the cause"])
def _verb_semantics(a: Phrase, b: Phrase) -> str:
    """In a reason, whether the antecedent is the one that the verb before blames or credits"""
    cause = verbs.CAUSE.get(b.governor)
    if cause is None or a.form != "third person" or a.mention.role != "subject" or a.sentence != b.sentence:
        return "none"
    tree = a.passage.tree
    verb, clause = tree.parent(b.span.head), tree.parent(a.span.head)
    if clause is None or a.passage.tag(verb) != "VERB" or tree.parent(clause) != verb:
        return "none"
    if not any(tree.lower(word) in _REASONS for word in tree.children(clause, "mark")):
        return "none"
    relation = a.passage.relation(b.span.head)
    if relation in ("nsubj", "obl:agent"):
        return "cause" if cause == "subject" else "not the cause"
    is_addressed = relation == "obl" and tree.lower(b.span.first - 1) in ("to", "with")
    if relation in ("obj", "iobj", "nsubj:pass") or is_addressed:
        return "cause" if cause == "object" else "not the cause"
    return "none"


@PAIR.choice(["none", "fits", "does not fit"])
def _selection(a: Phrase, b: Phrase) -> str:
    """Whether the antecedent can do, or undergo, what the pronoun's verb says"""
    if a.selects is None or a.form != "third person" or not b.classes or b.form == "name":
        return "none"
    return "does not fit" if a.selects.isdisjoint(b.classes) else "fits"


FEATURES = [*MENTION.named("anaphor"), *MENTION.named("antecedent"), *PAIR.named("pair")]


def inclusion(own: frozenset[str], other: frozenset[str] | set[str]) -> str:
    if not own or not other:
        return "no words"
    if own <= other:
        return "same words" if len(own) == len(other) else "within"
    return "adds words" if own >= other else "disjoint" if own.isdisjoint(other) else "overlap"


def type_match(own: dict[str, float], other: dict[str, float], total: float = 1.0) -> str:
    """The chance of one type, in words. `other` sums the probabilities of `total` mentions."""
    if not own or not other:
        return "unknown"
    chance = sum([value * other[name] for name, value in own.items() if name in other]) / total
    if chance < 0.3:
        return "different" if chance < 0.03 else "unlikely" if chance < 0.12 else "possible"
    return "likely" if chance < 0.55 else "very likely" if chance < 0.85 else "same"


def _optional_inclusion(own: frozenset[str], other: frozenset[str]) -> str:
    if bool(own) != bool(other):
        return "antecedent has none" if own else "anaphor has none"
    return inclusion(own, other)


def _is_reflexive(m: Phrase) -> bool:
    found = pronoun(m.mention.text) if m.paradigm and len(m.stem) > 5 else None
    return found is not None and "reflexive" in found.cases


def _reports(m: Phrase) -> bool:
    return m.mention.role == "subject" and m.governor in REPORTING_VERBS


def _party(m: Phrase) -> tuple[str, str | None] | None:
    """Whom a label or a pronoun of the first or second person means."""
    if m.is_label or m.paradigm == "i":
        return "one", m.voice[0]
    if m.paradigm == "we":
        return "group", m.voice[0]
    if m.mention.person != 2:
        return None
    addressee = None if m.voice[1] else m.passage.addressees[m.sentence]
    return ("one", addressee) if addressee else ("audience", m.voice[0])
