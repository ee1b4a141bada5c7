"""What a mention's place in its sentence allows: the form a name takes there, or that none fits."""

from __future__ import annotations

import re

from anaphora.document import CLOSING_QUOTES, OPENING_QUOTES
from anaphora.english import PARADIGMS, PREPOSITIONS, Pronoun, is_auxiliary, is_clitic, pronoun
from anaphora.rewriting._source import FILLERS, Occurrence, Source

_CANNOT_BE_OWNED = frozenset(
    """the a an this that these those my your his her its our their some any no another each to of in on at
    for with from by about into onto out up off away over through as than and or but nor if because when
    while until since so what how why where who whether not too again there here something anything nothing
    everything today tomorrow yesterday tonight twice me him us them it i you he she we they is was are were
    has had""".split()
)
_TAKES_OBJECT_AND_VERB = frozenset("let lets letting make makes made help helps helped".split())
_FORMULAS = frozenset({("you", "know"), ("i", "mean"), ("you", "see")})
_IDIOM = re.compile(
    r"meanings? (?:\w+ )?(?:given|ascribed|assigned|attributed) to \[|of \[its\] kind|worth \[it\]"
    r"|in \[(?:its|their)\] (?:entirety|own right)|(?:would|'d) (?:\w+ )?appreciate \[it\]"
    r"|as \[it\] (?:were|happens|turns)|go for \[it\]"
)
_ALSO_CONJUNCTIONS = frozenset({"as", "after", "before", "like"})
_FINITE = ("VBD", "VBZ", "VBP", "VBN", "MD")
_JOINS_PRONOUNS = ("/", "or")


def next_word(source: Source, word: int) -> int:
    """The word after this one, past markup and opening quotation marks."""
    word += 1
    while word < len(source.words) - 1 and _is_transparent(source, word):
        word += 1
    return word


def _is_transparent(source: Source, word: int) -> bool:
    opens = bool(source.gap_before(word)) and not source.gap_before(word + 1)
    return source.is_markup(word) or (opens and source.words[word].text in (*OPENING_QUOTES, *"[$£€#"))


def is_possessive(source: Source, word: int, found: Pronoun) -> bool:
    """Whether a name in a pronoun's place takes *'s*. Only *her* and its like are in doubt."""
    if "object" not in found.cases or "determiner" not in found.cases:
        return "determiner" in found.cases or "possessive" in found.cases
    following = next_word(source, word)
    form = source.tree.lower(following)
    if not form[:1].isalnum() or source.tree.sentence(following) != source.tree.sentence(word):
        return False
    is_compound = source.tree.lower(following + 1) == "-" and not source.gap_before(following + 1)
    if form == "own" or is_compound:
        return True
    if form in _CANNOT_BE_OWNED:
        return False
    if source.words[word].deprel is None and not source.tag(word):
        is_adverb = form.endswith("ly") and not source.tree.lower(following + 1).isalpha()
        is_adverb = is_adverb and form != "family"
        return not is_adverb and source.tree.lower(word - 1) not in _TAKES_OBJECT_AND_VERB
    by_tag, by_tree = source.tag(word) == "PRP$", source.tree.role(word) == "possessor"
    if by_tag == by_tree or not source.tag(word) or source.words[word].deprel is None:
        return by_tag or by_tree
    return source.words[following].upos in ("NOUN", "ADJ", "NUM", "PROPN")


def quantifier_after(source: Source, word: int) -> str | None:
    """The *all*, *both* or *each* of *them all*, but not that of *gave them all the money*."""
    tree = source.tree
    form = tree.lower(word + 1)
    if form not in ("all", "both", "each"):
        return None
    if tree.lower(word + 2) in ("of", "other", "over", "day", "night", "along", "right"):
        return None
    parent = tree.parent(word + 1)
    if parent is None:
        return None if tree.lower(word + 2) in ("the", "that", "this", "those", "these") else form
    return None if parent > word + 1 and tree.relation(word + 1) == "det" else form


def is_tag_question(source: Source, word: int) -> bool:
    """Whether a pronoun is that of *..., isn't he?*"""
    lower = source.tree.lower
    verb = word - 1 - (lower(word - 1) == "n't")
    after = word + 1 + (lower(word + 1) == "not")
    is_verb = is_auxiliary(lower(verb))
    return is_verb and lower(verb - 1) in (",", "—", "-", "--") and lower(after)[:1] in ("?", ".", "!", ",")


def must_stay(source: Source, found: Occurrence) -> bool:
    """Whether a pronoun stands where no name can, whatever it refers to."""
    assert found.pronoun
    tree, word = source.tree, found.first
    before, form, after = tree.lower(word - 1), tree.lower(word), tree.lower(word + 1)
    if found.pronoun.paradigm.person == 3:
        if is_tag_question(source, word):
            return True
    elif _is_formula(source, word):
        return True
    return (
        _is_misspelt_its(source, word)
        or _is_in_an_idiom(source, word)
        or _is_false_start(source, word)
        or _goes_along(source, found)
        or _is_part_of_a_token(source, word)
        or _is_word_about_words(source, word)
        or tree.relation(word) in ("expl", "reparandum")
        or (before == "on" and after == "own" and not _owns_a_noun(source, word + 1))
        or (after == "who" and "subject" in found.pronoun.cases)
        or (form in ("you", "we", "us") and after in ("guys", "people", "two", "lot", "folks"))
    )


def _is_in_an_idiom(source: Source, word: int) -> bool:
    around = [source.tree.lower(number) for number in range(word - 4, word + 3)]
    around[4] = f"[{around[4]}]"
    return _IDIOM.search(" ".join(around)) is not None


def _is_false_start(source: Source, word: int) -> bool:
    """Whether a speaker says the pronoun twice, or breaks off for another: *it, uh, it*, *it's they're*."""
    lower = source.tree.lower
    for step in (-1, 1):
        other, has_verb = word + step, False
        while abs(other - word) < 5 and (lower(other) in (*FILLERS, ",") or is_clitic(lower(other))):
            other, has_verb = other + step, has_verb or is_clitic(lower(other))
        is_subject = lower(other) in PARADIGMS and is_clitic(lower(max(word, other) + 1))
        is_next_clause = (
            other == word + 2 * step and lower(word + step) == ","
        )  # "If you drop it, it breaks."
        if (lower(other) == lower(word) and not is_next_clause) or (has_verb and is_subject):
            return True
    return False


def _goes_along(source: Source, found: Occurrence) -> bool:
    """In *Ana took it with her*, a name would be someone else."""
    tree = source.tree
    if tree.lower(found.first - 1) != "with" or tree.role(found.first) != "oblique":
        return False
    subject = tree.subject(tree.clause(found.first))
    if subject is None or subject > found.first:
        return False
    before = source.occurrences_in(source.words[max(subject - 8, 0)].start, found.mention.start)
    return any(other.chain is found.chain and other.mention.head == subject for other in before)


def _is_misspelt_its(source: Source, word: int) -> bool:
    """*It's lid broke* and *on it's side* hold no verb to write out."""
    tree, noun = source.tree, word + 2
    if tree.lower(word) != "it" or tree.lower(word + 1) != "'s":
        return False
    if source.tag(word + 1) == "POS" or tree.role(word) == "possessor" or tree.lower(noun) == "own":
        return True
    while source.tag(noun).startswith("JJ") or source.tag(noun) == source.tag(noun + 1)[:2] == "NN":
        noun += 1
    is_governed = (
        source.tag(word - 1).startswith("VB") or tree.lower(word - 1) in PREPOSITIONS - _ALSO_CONJUNCTIONS
    )
    return source.tag(noun) in ("NN", "NNS") and (is_governed or source.tag(noun + 1) in _FINITE)


def _owns_a_noun(source: Source, own: int) -> bool:
    """Tells *on her own terms* from *on her own*."""
    if source.tag(own + 1):
        return source.tag(own + 1).startswith(("NN", "JJ"))
    form = source.tree.lower(own + 1)
    return form.isalpha() and form not in _CANNOT_BE_OWNED


def _is_formula(source: Source, word: int) -> bool:
    """*Thank you*, and *you know* as a filler, say nothing about anyone."""
    lower = source.tree.lower
    is_filler = (lower(word), lower(word + 1)) in _FORMULAS and not lower(word + 2)[:1].isalnum()
    return (is_filler and not is_auxiliary(lower(word - 1))) or lower(word - 1) == "thank"


def _is_part_of_a_token(source: Source, word: int) -> bool:
    """*She-wolf*, *docs/it/index* and *it.next()* hold no pronoun."""
    lower = source.tree.lower
    joined_before = not source.gap_before(word) and not source.gap_before(word - 1)
    joined_after = not source.gap_before(word + 1) and not source.gap_before(word + 2)
    joiners = ("-", "/", "\\", ".", "=", "@")
    return (joined_before and lower(word - 1) in joiners and lower(word - 2)[-1:].isalnum()) or (
        joined_after and lower(word + 1) in joiners and source.words[word + 2].text[:1].islower()
    )


def _is_word_about_words(source: Source, word: int) -> bool:
    """*He or she*, *(she/her)* and *the word "it"* list or quote pronouns."""
    lower = source.tree.lower
    for step in (-1, 1):
        other = pronoun(lower(word + 2 * step))
        if lower(word + step) in _JOINS_PRONOUNS and other and (other.paradigm.person == 3):
            own = pronoun(lower(word))
            if lower(word + step) == "/" or (own and not set(own.cases).isdisjoint(other.cases)):
                return True
    is_quoted = lower(word - 1) in OPENING_QUOTES and lower(word + 1) in CLOSING_QUOTES
    return is_quoted or (lower(word + 1) == "pronouns" and lower(word - 1) in ("uses", "use", "prefers"))


def states_the_name(source: Source, found: Occurrence, name: str) -> bool:
    """Whether a replacement would give *Marta is Marta*, *Marta's name is Marta* or *called Marta Marta*."""
    lower = source.tree.lower
    word = found.first + 1 + (lower(found.first + 1) == "name")
    if lower(word) in ("is", "was", "are", "were", "am") or is_clitic(lower(word)):
        word += 1 + (lower(word + 1) in ("called", "named"))
    elif not lower(found.first - 1).startswith(("call", "name")):
        return False
    word += lower(word) in ("a", "an", "the")
    if word >= len(source.words) or lower(word + 1) in ("'s", "'"):
        return False
    named = name.lower().split()
    return lower(word) == named[-1] or (source.words[word].text[:1].isupper() and lower(word) in named)
