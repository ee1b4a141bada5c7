"""Why a mention is linked as it is: the model's ranking and, apart from it, the linguistic evidence."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from anaphora.document import Candidate, Chain, Contribution, Document, Mention, NonReferring, Role, Span
from anaphora.english import (
    Tree,
    Verdict,
    binding,
    features,
    gender_agreement,
    number_agreement,
    person_agreement,
)
from anaphora.errors import InputError
from anaphora.text import quotations
from anaphora.view import printable

FORMAT = 1
_NEAREST = 5
_FEWEST = 3
_LOOK_BACK = 200
_MARKS = {True: "yes", False: "no", None: "?"}

_Weighed = tuple[Mention, Chain, Candidate | None]


@dataclass(frozen=True, slots=True)
class Evidence:
    """What grammar says of a mention and a candidate. Rules compute it; the network never sees it.

    Each verdict is read from the two mentions' own words, not from their chains, which would be circular.
    `sentences_back` is None where the document has no sentences.
    """

    number: Verdict
    person: Verdict
    gender: Verdict
    binding: Verdict
    sentences_back: int | None
    mentions_back: int
    role: Role | None
    same_role: bool


@dataclass(frozen=True, slots=True)
class RankedCandidate:
    """A possible antecedent. `probability` is the model's for its entity, and None where it gave none.

    Only feature models give `contributions`, which sum to the candidate's score in log-odds.
    """

    mention: Mention
    chain: Chain
    chosen: bool
    probability: float | None
    evidence: Evidence
    contributions: tuple[Contribution, ...] = ()


@dataclass(frozen=True, slots=True, repr=False)
class Explanation:
    """A phrase, its entity and its candidates, best first. `str()` of it is a report to read."""

    mention: Mention | NonReferring
    chain: Chain | None
    candidates: tuple[RankedCandidate, ...] = ()
    anchor: Chain | None = None
    members: tuple[Chain, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The explanation as JSON data."""
        phrase = self.mention
        return {
            "format": FORMAT,
            **_span(phrase),
            "chain": None if self.chain is None else self.chain.id,
            "name": None if self.chain is None else self.chain.name,
            "non_referring": phrase.reason if isinstance(phrase, NonReferring) else None,
            "anchor": None if self.anchor is None else self.anchor.id,
            "members": [member.id for member in self.members],
            "candidates": [
                {
                    **_span(candidate.mention),
                    "chain": candidate.chain.id,
                    "chosen": candidate.chosen,
                    "probability": candidate.probability,
                    "contributions": [asdict(each) for each in candidate.contributions],
                    "evidence": {
                        name: value._asdict() if isinstance(value, Verdict) else value
                        for name, value in asdict(candidate.evidence).items()
                    },
                }
                for candidate in self.candidates
            ],
        }

    def __str__(self) -> str:
        return "\n".join(self._heading() + self._ranking() + self._contributions() + self._evidence())

    __repr__ = __str__

    def _heading(self) -> list[str]:
        phrase = self.mention
        entity = "" if self.chain is None else _entity(self.chain)
        if isinstance(phrase, NonReferring):
            return [f"{_located(phrase)} does not refer: {phrase.reason}{entity and ', describing '}{entity}"]
        facts = (phrase.form, phrase.entity_type, phrase.role, phrase.status)
        is_first = self.chain is not None and self.chain.mentions[0] is phrase
        lines = [f"{_located(phrase)} {'is the first mention of' if is_first else 'refers to'} {entity}"]
        if any(facts):
            lines.append("  " + printable(", ".join(filter(None, facts))))
        if self.anchor:
            lines.append(f"  inferred from {_entity(self.anchor)}")
        if self.members:
            lines.append(f"  stands for {' and '.join(map(_entity, self.members))}")
        return lines

    def _ranking(self) -> list[str]:
        if not self.candidates:
            return []
        ranked = self.candidates[0].probability is not None
        lines = ["", "Model's probabilities" if ranked else "Nearest entities (the model ranked none)"]
        for rank, candidate in enumerate(self.candidates, 1):
            chance = "" if candidate.probability is None else f"{candidate.probability:6.1%}  "
            entity = f"chain {candidate.chain.id}{', chosen' if candidate.chosen else ''}"
            lines.append(f"  {rank}. {chance}{_located(candidate.mention)} ({entity})")
        return lines

    def _contributions(self) -> list[str]:
        lines = []
        for rank, candidate in enumerate(self.candidates, 1):
            if candidate.contributions:
                lines.append(f"  {rank}. {_quoted(candidate.mention.text)}")
                for each in candidate.contributions:
                    label = f"{each.feature}: {each.value}" if each.value else each.feature
                    lines.append(f"       {each.weight:+6.2f}  {printable(label)}")
                lines.append(f"       {sum(each.weight for each in candidate.contributions):+6.2f}  total")
        return ["", "Feature contributions (the model's reasoning, in log-odds)", *lines] if lines else []

    def _evidence(self) -> list[str]:
        lines = ["", "Linguistic evidence (from rules; not the model's reasoning)"] if self.candidates else []
        for rank, candidate in enumerate(self.candidates, 1):
            evidence = candidate.evidence
            lines.append(f"  {rank}. {_quoted(candidate.mention.text)}")
            for test in ("number", "person", "gender", "binding"):
                allows, reason = getattr(evidence, test)
                lines.append(f"       {test:8} {_MARKS[allows]:4} {printable(reason)}")
            lines.append(f"       {'recency':13} {_distance(evidence)}")
            same = ", like the mention" if evidence.same_role else ""
            lines.append(f"       {'role':13} {evidence.role or 'not known'}{same}")
        return lines


class Explainer:
    """Explains any number of a document's mentions, indexing the document once."""

    def __init__(self, doc: Document) -> None:
        self._doc = doc
        self._tree = Tree(doc)
        self._mentions = doc.mentions
        self._starts = [mention.start for mention in self._mentions]
        self._found = {(m.start, m.end): (m, chain) for chain in doc.chains for m in chain.mentions}
        self._non_referring = {(phrase.start, phrase.end): phrase for phrase in doc.non_referring}
        self._chains = {chain.id: chain for chain in doc.chains}

    def __call__(self, mention: Mention | NonReferring | Span) -> Explanation:
        span = (
            (mention.start, mention.end) if isinstance(mention, Mention | NonReferring) else _checked(mention)
        )
        if span in self._non_referring and (isinstance(mention, NonReferring) or span not in self._found):
            phrase = self._non_referring[span]
            return Explanation(phrase, None if phrase.chain is None else self._chains.get(phrase.chain))
        if span not in self._found:
            raise InputError(f"the document has no mention from character {span[0]} to {span[1]}")
        own, chain = self._found[span]
        candidates = tuple(
            RankedCandidate(
                other,
                entity,
                entity is chain,
                scored.probability if scored else None,
                self._evidence(own, other),
                scored.contributions if scored else (),
            )
            for other, entity, scored in self._ranked(own) or self._nearest(own)
        )
        anchor = None if own.anchor is None else self._chains.get(own.anchor)
        members = tuple(self._chains[member] for member in chain.members if member in self._chains)
        return Explanation(own, chain, candidates, anchor, members)

    def _ranked(self, mention: Mention) -> list[_Weighed]:
        best_first = sorted(mention.candidates, key=lambda candidate: -candidate.probability)
        ranked: list[_Weighed] = [
            (*self._found[c.start, c.end], c) for c in best_first if (c.start, c.end) in self._found
        ]
        # Models keep no hopeless candidates, but readers ask why a neighbour lost.
        if 0 < len(ranked) < _FEWEST and sum(c.probability for c in best_first) >= 0.999:
            shown = {id(chain) for _, chain, _ in ranked}
            ranked += [
                (other, chain, Candidate(other.start, other.end, 0.0))
                for other, chain, _ in self._nearest(mention)
                if id(chain) not in shown
            ][: _FEWEST - len(ranked)]
        return ranked

    def _nearest(self, mention: Mention) -> list[_Weighed]:
        """The last mention of each entity that came just before, for chains that no model ranked."""
        place = bisect_left(self._starts, mention.start)
        own = self._found[mention.start, mention.end][1]
        nearest: dict[int, _Weighed] = {}
        for other in reversed(self._mentions[max(place - _LOOK_BACK, 0) : place]):
            chain = self._found[other.start, other.end][1]
            if len(nearest) < _NEAREST or chain is own:
                nearest.setdefault(id(chain), (other, chain, None))
        return list(nearest.values())

    def _own_words(self, mention: Mention) -> Mention:
        """A copy with only the features that the mention's own words give."""
        copy = replace(mention, head=self._tree.head(mention))
        copy.form, copy.number, copy.person, copy.gender = features(self._doc, self._tree, copy)
        if copy.head is not None and copy.role is None:
            copy.role = self._tree.role(copy.head)
        return copy

    def _evidence(self, mention: Mention, candidate: Mention) -> Evidence:
        tree = self._tree
        a, b = self._own_words(mention), self._own_words(candidate)
        sentences_back, same_voice = None, True
        if a.head is not None and b.head is not None and self._doc.sentences:
            sentences_back = tree.sentence(a.head) - tree.sentence(b.head)
            same_voice = self._voice(a.head) == self._voice(b.head)
        return Evidence(
            number_agreement(tree, a, b),
            person_agreement(a, b, same_voice=same_voice),
            gender_agreement(a, b),
            binding(tree, a, b),
            sentences_back,
            bisect_left(self._starts, a.start) - bisect_left(self._starts, b.start),
            b.role,
            a.role == b.role and a.role not in (None, "other"),
        )

    @cached_property
    def _quotation_borders(self) -> list[int]:
        return [border for span in quotations(self._doc) for border in span]

    def _voice(self, word: int) -> tuple[str | None, int]:
        """Who says a word: the speaker of its sentence, and its quotation if it is in one."""
        sentence = self._doc.sentences[self._tree.sentence(word)]
        if word < sentence.first_word + sentence.label_words:
            return None, 0
        borders = bisect_right(self._quotation_borders, word)
        return sentence.speaker, borders if borders % 2 else 0


def explain(doc: Document, mention: Mention | NonReferring | Span) -> Explanation:
    """Explain a mention, an entry of `doc.non_referring`, or the one with these (start, end) offsets.

    Each call indexes the document. To explain many mentions of a long one, use an `Explainer`.
    """
    return Explainer(doc)(mention)


def _checked(span: object) -> Span:
    match span:
        case (int(start), int(end)):
            return start, end
    raise InputError(f"expected a mention or its (start, end) offsets, not {type(span).__name__}")


def _span(phrase: Mention | NonReferring) -> dict[str, Any]:
    return {"start": phrase.start, "end": phrase.end, "text": phrase.text}


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f'"{printable(line if len(line) <= 60 else line[:59] + "…")}"'


def _entity(chain: Chain) -> str:
    return f"{_quoted(chain.name)} (chain {chain.id})"


def _located(phrase: Mention | NonReferring) -> str:
    return f"{_quoted(phrase.text)} at {phrase.start}:{phrase.end}"


def _distance(evidence: Evidence) -> str:
    def counted(count: int, unit: str) -> str:
        return f"{abs(count)} {unit}{'' if abs(count) == 1 else 's'} {'back' if count >= 0 else 'ahead'}"

    mentions = counted(evidence.mentions_back, "mention")
    if evidence.sentences_back is None:
        return mentions
    sentences = counted(evidence.sentences_back, "sentence") if evidence.sentences_back else "same sentence"
    return f"{sentences}, {mentions}"
