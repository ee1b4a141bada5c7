"""The name that is written in a mention's place."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

from anaphora.document import Chain, Span
from anaphora.english import PARADIGMS, Name, best_mention, initials, is_variant, parse_name, possessive
from anaphora.errors import InputError
from anaphora.rewriting._phrases import Phrase, ends_in_plural, is_clause, is_quantified, phrase_of
from anaphora.rewriting._places import is_possessive
from anaphora.rewriting._source import Occurrence, Source
from anaphora.rewriting._trust import Routes, Trust, own_confidence, reliability
from anaphora.rewriting._wording import wording

Names = Mapping[int, str] | Mapping[str, str] | Mapping[int | str, str] | Callable[[Chain], str | None]

Policy = Literal["once", "full", "short"]
POLICIES: tuple[Policy, ...] = get_args(Policy)
"""The full name once and then the usual short one, always the full one, or always the short one."""

_MAX_NESTING = 2
"""*Ysolde's brother's dog* is as deep as a name goes."""

_SURE_OF_THE_NAME = 0.6
"""Below this confidence in the chain's best phrase, a pronoun takes the words of its own antecedent."""

SURE_OF_A_DESCRIPTION = 0.9
"""A description says something even as it stands, so it takes more to replace one than a pronoun."""

_WELL_KNOWN = 50
"""An entity that is named this often goes by its usual name, not its fullest."""

_LATE = 3
_NEVER_THEY = ("abstract", "event", "object", "plant", "substance", "time")
_MEMBERS_REACH = 40
"""A plural's members are trusted by half if one is named more words than this before its first mention."""


@dataclass(frozen=True, slots=True)
class Naming:
    """A name as it is written in mid-sentence, with where its words come from."""

    text: str
    plural: bool
    proper: bool
    confidence: float
    spans: tuple[Span, ...] = ()
    coordinated: bool = False
    ends_in_plural: bool = False

    def possessive(self, apostrophe: str) -> str:
        return possessive(self.text, plural=self.ends_in_plural, apostrophe=apostrophe)


class Referent:
    """What a chain can be called: the `given` name, or else the `best` of its `phrases`."""

    def __init__(self, source: Source, chain: Chain, given: str | None) -> None:
        occurrences = source.by_chain[chain.id]
        self.phrases = {found: phrase for found in occurrences if (phrase := phrase_of(source, found))}
        self._source, self._occurrences = source, occurrences
        self.best = self._with_article(self._best(source, chain))
        self.given = given or _outside_name(source, chain)
        self._antecedents = [found for found in occurrences if not found.pronoun]

    def _best(self, source: Source, chain: Chain) -> Phrase | None:
        phrases = list(self.phrases.values())
        if len(phrases) < 2:
            return next(iter(phrases), None)
        # The capitals of a heading make a name of any words.
        phrases = [phrase for phrase in phrases if not source.is_in_heading(phrase.head)] or phrases
        exact = next((phrase for phrase in phrases if phrase.origin.mention.text == chain.name), None)
        phrases = [phrase for phrase in phrases if phrase.proper] or phrases
        if phrases[0].proper and len(phrases) >= _WELL_KNOWN:
            return self._commonest(phrases)
        if exact and exact in phrases:
            # A thing's full name comes first. One that turns up late and once has stray words.
            is_thing = source.genders_of(chain) <= {"neuter", "unknown"}
            is_late = exact.proper and phrases.index(exact) >= _LATE
            is_once = sum(self._lower(phrase) == self._lower(exact) for phrase in phrases) == 1
            return self._commonest(phrases) if is_thing and is_late and is_once else exact
        best = best_mention(source.doc, replace(chain, mentions=[p.origin.mention for p in phrases]))
        return next(phrase for phrase in phrases if phrase.origin.mention is best)

    def _with_article(self, best: Phrase | None) -> Phrase | None:
        """*The Platform*, if the text says so, where the chain's name is the bare term that was defined."""
        if best is None or best.origin.chain.entity_type == "person":
            return best
        own = self._lower(best)
        bare, definite = (
            [p for p in self.phrases.values() if self._lower(p) == words] for words in (own, ["the", *own])
        )
        return definite[0] if 2 * len(definite) >= len(bare) else best

    def _commonest(self, phrases: list[Phrase]) -> Phrase:
        usual = Counter(tuple(self._lower(phrase)) for phrase in phrases).most_common(1)[0][0]
        return next(phrase for phrase in phrases if tuple(self._lower(phrase)) == usual)

    @cached_property
    def short(self) -> Phrase | None:
        """The short form of the best phrase that the text uses most, if it uses any."""
        forms = [phrase for phrase in self.phrases.values() if self.is_short_form(phrase)]
        return self._commonest(forms) if forms else None

    def is_short_form(self, phrase: Phrase) -> bool:
        """Whether a phrase is surely the best one in short: *Oke*, *WHO* or *Acme*, but no general term."""
        assert self.best
        own, best = self.parsed(phrase), self.parsed(self.best)
        if not (own and best and len(own.parts) < len(best.parts) and len(best.parts[-1]) > 1):
            return False
        if self._source.words[phrase.head].text.isupper() and len(own.parts) == 1:
            return own.parts[0].upper() in initials([self._source.words[w].text for w in self.best.words])
        is_named_kind = phrase.origin.chain.entity_type in (None, "person", "organization")
        is_general = best.phrasal and (phrase.origin.chain.entity_type != "person" or own.phrasal)
        return is_named_kind and not is_general and self._is_form_of_best(phrase)

    def surely_denotes(self, phrase: Phrase, confidence: float) -> bool:
        """Whether a short name or a description can give way to the name with no change of meaning."""
        if self.given or self.best is None:
            return True
        if self._source.is_in_heading(self.best.head):
            return False  # Capitals make any noun there look like a name.
        if phrase.proper:
            return self.is_short_form(phrase) and not self._source.words[self.best.words[-1]].text.islower()
        is_named_kind = phrase.origin.chain.entity_type in (None, "person", "organization", "place")
        return is_named_kind and len(phrase.words) == 2 and confidence >= SURE_OF_A_DESCRIPTION

    def parsed(self, phrase: Phrase) -> Name | None:
        return parse_name(self._lower(phrase), proper=True) if phrase.proper else None

    @cached_property
    def _routes(self) -> tuple[Routes, Routes]:
        """The ways from each mention to any phrase, and to one that is a form of the best."""
        trust = Trust(self._occurrences)
        forms = {found for found, phrase in self.phrases.items() if self._is_form_of_best(phrase)}
        return trust.routes(self.phrases.__contains__), trust.routes(forms.__contains__)

    def _lower(self, phrase: Phrase) -> list[str]:
        return [self._source.tree.lower(word) for word in phrase.words]

    def _is_form_of_best(self, phrase: Phrase) -> bool:
        """Whether a phrase is the best one again, or the same proper name in short."""
        assert self.best
        own, best = self._lower(phrase), self._lower(self.best)
        if own == best or not (phrase.proper and self.best.proper) or phrase.conjuncts != self.best.conjuncts:
            return own == best
        one, other = self.parsed(phrase), self.parsed(self.best)
        if not (one and other and is_variant(one, other)):
            return False
        # *The House* need not be *the White House*, as *Oke* is *Ada Oke*.
        return _is_one_person(phrase) or one.parts[0] == other.parts[0]

    def phrase_for(self, found: Occurrence) -> tuple[Phrase, float]:
        """The phrase that names a mention, and the confidence that the two are one entity."""
        assert self.best
        to_any, to_best = self._routes
        (near, confidence), (form, of_best) = to_any[found], to_best[found]
        if self.best.proper and found.mention.name_confidence is not None:
            of_best = min(found.mention.name_confidence, of_best)
        if not found.pronoun:
            return self.best, of_best
        # Another name of a thing or a group may be that of a part, however sure the model is.
        is_other_name = (
            self.phrases[near].proper and to_best[near][0] is not near and not _is_one_person(self.best)
        )
        is_other_name = is_other_name and not near.mention.text.isupper()
        is_thing = found.chain.entity_type not in (None, "person")
        is_doubtful = of_best < _SURE_OF_THE_NAME or (is_thing and to_best[near][1] < SURE_OF_A_DESCRIPTION)
        if (
            is_other_name
            or (is_doubtful and to_best[near][0] is not near)
            or not _agrees(self._source, self.best, found)
        ):
            return self.phrases[near], confidence
        return self.phrases[form] if self.is_best(self.phrases[form]) else self.best, of_best

    def is_best(self, phrase: Phrase) -> bool:
        """Whether a phrase has the words of the best."""
        return self.best is not None and self._lower(phrase) == self._lower(self.best)

    def confidence_in_first(self, found: Occurrence) -> float:
        """The confidence in the chain's first mention, and that `found` is the same entity."""
        first, confidence = self._to_first[found]
        return confidence * own_confidence(first)

    @cached_property
    def _to_first(self) -> Routes:
        return Trust(self._occurrences).routes(lambda found: found is self._occurrences[0])

    def antecedent(self, found: Occurrence) -> Occurrence | None:
        """The last mention before this one that is no pronoun, or else the first after it."""
        number = bisect_left(self._antecedents, found.first, key=lambda other: other.first)
        return self._antecedents[max(number - 1, 0)] if self._antecedents else None


def _outside_name(source: Source, chain: Chain) -> str | None:
    """`Chain.name` where the user gave it, or no mention did, as with a speaker's."""
    name = " ".join(chain.name.split())
    if chain.attributes.get("name") == "given":
        return name
    texts = (text for m in chain.mentions for text in (m.text, source.prose.read(m.start, m.end)))
    return None if any(name in " ".join(text.split()) for text in texts) else name


class Namer:
    """Finds names for a document's mentions. One below `threshold` gets none."""

    def __init__(self, source: Source, threshold: float, names: Names | None, we: str | None) -> None:
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError(f"the threshold is a probability from 0 to 1, not {threshold!r}")
        if not (names is None or callable(names) or isinstance(names, Mapping)):
            raise InputError(f"names must be a mapping or a function, not {type(names).__name__}")
        if we is not None and not (isinstance(we, str) and we.strip()):
            raise InputError(f"the name for we must be some text, not {we!r}")
        self._we = we and " ".join(we.split())
        self._source = source
        self._threshold = threshold
        self._names = names
        self._entities: dict[int, Referent] = {}

    def entity(self, chain: Chain) -> Referent:
        if chain.id not in self._entities:
            self._entities[chain.id] = Referent(self._source, chain, self._chosen(chain))
        return self._entities[chain.id]

    def _chosen(self, chain: Chain) -> str | None:
        if self._names is None:
            return None
        if callable(self._names):
            name = self._names(chain)
        else:
            keys = (chain.id, chain.name, *chain.aliases)
            names: Mapping[object, str] = self._names  # type: ignore[assignment]
            name = next((names[key] for key in keys if key in names), None)
        if name is not None and not (isinstance(name, str) and name.strip()):
            raise InputError(f"the name chosen for {chain.name!r} must be some text, not {name!r}")
        return name and " ".join(name.split())

    def is_author(self, found: Occurrence) -> bool:
        """Whether a mention is the *we* that the user has named."""
        is_we = self._we and found.pronoun and found.pronoun.paradigm is PARADIGMS["we"]
        return bool(is_we) and self._source.quotation_at(found.first) is None

    def name(self, found: Occurrence, depth: int = 0, *, short: bool = False) -> Naming | None:
        """The name for a mention, if there is one that fits its place and is trusted enough."""
        if self._we and self.is_author(found):
            return Naming(self._we, False, True, 1.0)
        entity = self.entity(found.chain)
        antecedent = entity.antecedent(found)
        naming: Naming | None
        if entity.given:
            naming = self._given(entity, found)
        elif antecedent and (is_clause(self._source, antecedent) or is_quantified(self._source, antecedent)):
            return None
        elif entity.best:
            phrase, confidence = entity.phrase_for(found)
            if short and entity.is_best(phrase):
                phrase = self._short(entity) or phrase
            naming = self._from_phrase(phrase, confidence, found, depth)
        else:
            naming = self._from_members(entity, found, depth) or self._from_speaker(found)
        if naming and not entity.given:
            naming = replace(
                naming, confidence=naming.confidence * reliability(self._source, found, antecedent)
            )
        return naming if naming and naming.confidence >= self._threshold else None

    def _short(self, entity: Referent) -> Phrase | None:
        """An entity's short name, unless another has it too: *Oke*, beside both Ada and Ben Oke."""
        name = entity.short and entity.parsed(entity.short)
        return entity.short if name and any(len(self._bearers[part]) < 2 for part in name.parts) else None

    @cached_property
    def _bearers(self) -> dict[str, set[tuple[str, ...]]]:
        """For each word of a name, the names of several words that have it."""
        bearers = defaultdict(set)
        for chain in self._source.chains.values():
            name = parse_name(chain.name.split())
            if name and len(name.parts) > 1:
                for part in name.parts:
                    bearers[part].add(name.parts)
        return bearers

    def label(self, chain: Chain) -> str | None:
        """What to call an entity outside any sentence."""
        entity = self.entity(chain)
        if entity.given or not entity.best:
            return entity.given
        return self._worded(entity.best, entity.best.origin, 0)

    def _given(self, entity: Referent, found: Occurrence) -> Naming:
        assert entity.given
        if entity.best:
            plural, confidence = entity.best.plural, entity.phrase_for(found)[1]
        else:
            plural = bool(found.pronoun and found.pronoun.paradigm.number == "plural")
            plural = plural and found.chain.number != "singular"
            confidence = own_confidence(found)
        return Naming(entity.given, plural, True, confidence, ends_in_plural=plural)

    def _from_phrase(self, phrase: Phrase, confidence: float, found: Occurrence, depth: int) -> Naming | None:
        if phrase.words[0] <= found.first <= phrase.words[-1] or not _agrees(self._source, phrase, found):
            return None
        text = self._worded(phrase, found, depth)
        if text is None:
            return None
        return Naming(
            text,
            phrase.plural,
            phrase.proper,
            confidence,
            (self._span(phrase),),
            bool(phrase.conjuncts),
            ends_in_plural(self._source, phrase),
        )

    def _span(self, phrase: Phrase) -> Span:
        return self._source.words[phrase.words[0]].start, self._source.words[phrase.words[-1]].end

    def _worded(self, phrase: Phrase, place: Occurrence, depth: int) -> str | None:
        """A phrase with names for the pronouns in it. None if one is left that would mislead at `place`."""
        source, substitutes = self._source, {}
        for word in phrase.words:
            pronoun = source.pronoun_of_word(word)
            if pronoun is None or (
                phrase.proper and not phrase.conjuncts and source.words[word].text.istitle()
            ):
                continue
            owns = is_possessive(source, word, pronoun)
            is_personal = pronoun.paradigm.person < 3
            if owns and is_personal and source.voice(word) == source.voice(place.first):
                continue
            inner = source.pronoun_at.get(word)
            if inner and inner.chain is place.chain:
                return None
            naming = self.name(inner, depth + 1) if inner and depth < _MAX_NESTING else None
            if naming and owns:
                substitutes[word] = naming.possessive(source.apostrophe)
            elif naming:
                substitutes[word] = naming.text
            elif is_personal or not owns:
                return None
        return wording(source, phrase, substitutes)

    def _from_members(self, entity: Referent, found: Occurrence, depth: int) -> Naming | None:
        """*Ana and Ben*, for a plural whose antecedents stand apart."""
        members = [self._source.chains.get(member) for member in found.chain.members]
        if len(members) < 2 or depth >= _MAX_NESTING:
            return None
        texts, spans = [], []
        for member in members:
            part = member and self.entity(member)
            text = part and (part.given or (part.best and self._worded(part.best, found, depth + 1)))
            if not part or not text:
                return None
            texts.append(text)
            if part.best and not part.given:
                spans.append(self._span(part.best))
            ends_plural = bool(part.best and ends_in_plural(self._source, part.best))
        confidence = entity.confidence_in_first(found)
        opening = self._source.by_chain[found.chain.id][0]
        if opening.mention.confidence is not None and not all(
            any(0 <= opening.first - other.first <= _MEMBERS_REACH for other in self._source.by_chain[member])
            for member in found.chain.members
        ):
            confidence /= 2
        text = f"{', '.join(texts[:-1])} and {texts[-1]}"
        return Naming(text, True, False, confidence, tuple(spans), True, ends_plural)

    def _from_speaker(self, found: Occurrence) -> Naming | None:
        """*I* is its sentence's speaker, who may have no mention."""
        if not found.pronoun or found.pronoun.paradigm.forms[0] != "i":
            return None
        speaker, *quoted = self._source.voice(found.first)
        return Naming(speaker, False, True, 1.0) if isinstance(speaker, str) and not quoted else None


def _is_one_person(phrase: Phrase) -> bool:
    return phrase.origin.chain.entity_type in (None, "person") and not phrase.plural


def _agrees(source: Source, phrase: Phrase, found: Occurrence) -> bool:
    """A plural description cannot replace a singular pronoun. *They* may well be one person or one firm."""
    if not found.pronoun or found.pronoun.paradigm.person < 3:
        return True
    paradigm = found.pronoun.paradigm
    is_he_or_she = not source.genders_of(found.chain).isdisjoint(("feminine", "masculine"))
    if paradigm.gender == "neuter" and phrase.proper and is_he_or_she and found.chain.entity_type == "person":
        return False
    if paradigm.number == "singular":
        return not phrase.plural or (phrase.proper and (not phrase.conjuncts or paradigm.gender == "neuter"))
    if phrase.plural:
        return True
    return not is_he_or_she and (phrase.proper or found.chain.entity_type not in _NEVER_THEY)
