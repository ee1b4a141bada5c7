"""Make bonds of all that is known before any choice. What comes first here overrules what follows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from anaphora.decoding._bonds import Bond, bond_of, part, unite
from anaphora.decoding._cast import Person, name_people
from anaphora.decoding._corrections import Corrections, quoted, refusal
from anaphora.decoding._definitions import defined
from anaphora.decoding._mentions import SETTLED, Found
from anaphora.decoding._people import characters
from anaphora.decoding._policy import Policy
from anaphora.decoding._scores import FIRST_SINGULAR, GENDER_CODES, NONE, Scores
from anaphora.document import Document, Span
from anaphora.english import Tree


@dataclass
class Knowledge:
    """What the user knows."""

    cast: Sequence[Person] = ()
    corrections: Corrections = field(default_factory=Corrections)


def bind(
    scores: Scores,
    tree: Tree,
    found: list[Found],
    policy: Policy,
    known: Knowledge,
    before: Sequence[list[Found]],
) -> dict[Span, Found]:
    """Returns the mentions that the corrections speak of. `before` are the chains without those."""
    doc, rules, cast, corrections = scores.doc, policy.rules, known.cast, known.corrections
    corrected = _correct(doc, found, corrections)
    if cast:
        name_people(cast, found, doc.words)
        _bind_cast(doc, found, cast)
    if "speaker's I" in rules:
        selves = (m for m in found if m.person == FIRST_SINGULAR and m.speaker != NONE)
        for mentions in _grouped((m.speaker, m) for m in selves).values():
            unite(mentions, Bond([], speaker=mentions[0].speaker, is_given=True))
    if "definitions" in rules and policy.english:
        for mentions in defined(doc, tree, found):
            unite(mentions)
    for chain in before:
        _follow([found[each.number] for each in chain])
    namesakes = _namesakes(found)
    for mentions in namesakes if "same name" in rules else ():
        unite(mentions)
    if "inferred cast" in rules and policy.english:
        uses = {
            own[0].name: own for own in namesakes if own[0].name and own[0].is_human and not own[0].people
        }
        for number, person in enumerate(characters(scores, tree, uses), len(cast)):
            unite(
                (m for name in person.uses for m in uses[name]), Bond([], person=number, gender=person.gender)
            )
    return corrected


def _grouped(pairs: Iterable[tuple[Hashable, Found]]) -> dict[Hashable, list[Found]]:
    groups = defaultdict(list)
    for key, mention in pairs:
        groups[key].append(mention)
    return groups


def _correct(doc: Document, found: list[Found], corrections: Corrections) -> dict[Span, Found]:
    wanted = corrections.wishes.wanted
    if not any(corrections.wishes):
        return {}
    at = {(m.first, m.end): m for m in found if (m.first, m.end) in wanted}
    if lost := sorted(wanted - at.keys()):
        raise refusal(f"{quoted(doc, lost[0])} is not text that the model reads")
    if labels := [m for m in found if m.is_label and (m.first, m.end) in corrections.wishes.unwanted]:
        name = quoted(doc, (labels[0].first, labels[0].end))
        raise refusal(f"{name} is a speaker's label, which cannot be removed")
    for mention in at.values():
        mention.is_kept = bond_of(mention).is_given = True
    for one, other in corrections.same:
        at[one].is_corrected = at[other].is_corrected = True
        bond_of(at[one]).joined(bond_of(at[other]))
    for one, other in corrections.different:
        if bond_of(at[one]) is bond_of(at[other]):
            raise refusal(
                f"{quoted(doc, one)} and {quoted(doc, other)} are said to be different, "
                "and also the same, directly or through other mentions"
            )
        part(at[one], at[other])
    for span in corrections.new:
        at[span].is_corrected, bond_of(at[span]).since = True, at[span].number
        first = min(bond_of(at[span]).mentions, key=lambda mention: mention.number)
        if first is not at[span]:
            raise refusal(
                f"{quoted(doc, span)} is said to be new, "
                f"and also the same as {quoted(doc, (first.first, first.end))}"
            )
    for number, (span, name) in enumerate(corrections.names):
        for other, other_name in corrections.names[:number]:
            if other_name != name and bond_of(at[span]) is bond_of(at[other]):
                raise refusal(
                    f"{quoted(doc, other)} is named {other_name!r:.60} and "
                    f"{quoted(doc, span)} is named {name!r:.60}, but they are one entity"
                )
    return at


def _follow(chain: list[Found]) -> None:
    """Let what hung on a corrected mention go with it.

    That is the run of like pronouns after it, or the whole chain where it is the chain's first name.
    """
    main = next((mention for mention in chain if mention.name), chain[0])
    latest = None
    for mention in chain:
        if mention.is_kept:
            latest = mention
            continue
        form = mention.gender, mention.person
        if not mention.pronoun or (latest and latest.pronoun and (latest.gender, latest.person) != form):
            latest = None
        if leader := latest or (main if main.is_corrected else None):
            unite([mention], bond_of(leader))


def _bind_cast(doc: Document, found: list[Found], cast: Sequence[Person]) -> None:
    own = _grouped((min(m.people), m) for m in found if len(m.people) == 1)
    for number, person in enumerate(cast):
        mentions = own.get(number, [])
        bond = unite(
            mentions, Bond([], person=number, gender=GENDER_CODES.get(person.gender, 0), is_given=True)
        )
        for mention in mentions:
            other = bond_of(mention)
            if other.person not in (NONE, number) and not any(m.bond is other for m in bond.apart):
                raise refusal(
                    f"{quoted(doc, (mention.first, mention.end))} is {person.name!r} by the cast, "
                    f"and is said to be the same as {cast[other.person].name!r}; change the cast, "
                    "or say that it is different from another use of its name"
                )


def _namesakes(found: list[Found]) -> list[list[Found]]:
    """Each name's uses: a person's apart from a thing's, unless those are so few as to be slips."""
    groups: list[list[Found]] = []
    for mentions in _grouped((m.name, m) for m in found if m.name and len(m.people) < 2).values():
        things = sum(not mention.is_human for mention in mentions)
        if len(mentions) - things >= SETTLED * (SETTLED + things):
            for mention in mentions:
                mention.is_human = True
        groups += _grouped((mention.is_human, mention) for mention in mentions).values()
    return groups
