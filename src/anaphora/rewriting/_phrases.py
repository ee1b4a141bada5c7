"""Which mentions can stand for their entity somewhere else, and which of their words are needed."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from anaphora.english import ARTICLES, DEMONSTRATIVES, POSSESSIVES, PREPOSITIONS, likely_head, parse_name
from anaphora.rewriting._source import FILLERS, Occurrence, Source

_SHORT = 7
"""A description with more words loses its prepositional phrases."""
_LONGEST = 14

_QUANTIFIERS = frozenset(
    """every each no any either neither few most none what which whatever whichever whose how anyone anybody
    anything everyone everybody everything someone somebody something nobody nothing all fewer less more
    enough""".split()
)
_SAYS_NOTHING = DEMONSTRATIVES | frozenset(
    """one ones other others another some all both many much more several half here there now then today
    tomorrow yesterday tonight who whom lot lots bit rest same thing things
    stuff the a an""".split()
)
_DEFINITE = frozenset("the these those my your his her its our their".split())
_COMMENT_MARKS = frozenset({",", ";", ":", "(", "[", "—", "–", "--", "...", "…"})
_COMMENT_WORDS = frozenset("who whom whose which that where when why including such".split())
_COMMENTS = frozenset({"acl", "advcl", "appos", "parataxis", "discourse", "dislocated", "ccomp", "list"})
_NOT_OF_THE_PHRASE = frozenset({"case", "cc", "mark", "advmod", "discourse", "reparandum", "cop", "punct"})
_BEFORE_NOUNS = frozenset({"compound", "amod", "nummod"})
_BE = frozenset("am is are was were be been being 's 're 'm".split())
_PLURALS = frozenset("people police men women children cattle folk feet teeth mice geese data media".split())
_PAIRS = {'"': '"', "“": "”", "‘": "’", "(": ")"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """The `words` of a mention that name its entity. `conjuncts` are those that start a coordinated part."""

    origin: Occurrence
    words: tuple[int, ...]
    head: int
    proper: bool
    plural: bool
    conjuncts: tuple[int, ...]


def head_of(source: Source, found: Occurrence) -> int:
    """A mention's head. Word order stands in for a missing tree, and overrules an impossible one."""
    tree, by_order = source.tree, likely_head(source.words, (found.first, found.end))
    head = found.mention.head
    if head is None or not found.mention.word_spans or not found.first <= head < found.end:
        if source.words[found.first].head is None:
            return by_order
        head = tree.head_of_span(found.first, found.end)
    # In "Ana and Ben" or "Ana, a pilot" the head comes first, unless all that modifies a later noun.
    are_nouns = {source.words[head].upos, source.words[by_order].upos} <= {"NOUN", "PROPN"}
    if head > by_order and are_nouns and not tree.children(head, "cop"):
        noun = tree.stands_for(by_order)
        if (
            found.first <= noun < head
            and tree.role(noun) != "possessor"
            and tree.relation(noun) not in _BEFORE_NOUNS
        ):
            return noun
    return head


def is_clause(source: Source, found: Occurrence) -> bool:
    """Whether a mention is an event or a statement, which no noun phrase of the text names."""
    head = head_of(source, found)
    word = source.words[head]
    if word.upos is None:
        lowers = [source.tree.lower(number) for number in range(found.first, head + 1)]
        is_verb = lowers[-1].endswith("ed") and word.text.islower() and len(lowers) == 1
        return is_verb or any(form in _BE - {"'s"} or form in ("has", "have", "had") for form in lowers)
    inside = range(found.first, found.end)
    if any(child in inside for child in source.tree.children(head, "nsubj", "cop", "aux")):
        return word.upos != "PROPN"
    opens_with_article = source.words[found.first].upos == "DET"
    return word.upos in ("VERB", "AUX") and not opens_with_article and not _is_capitalised(source, head)


def is_predicate(source: Source, found: Occurrence) -> bool:
    """Whether a mention says what something is (*she is **a pilot***) instead of pointing at it."""
    head = head_of(source, found)
    if source.words[head].deprel is None:
        before = source.tree.lower(found.first - 1)
        return before in _BE and source.tree.lower(found.first - 2) not in ("there", "here")
    tree = source.tree
    if any(source.tag(subject) == "WP" for subject in tree.children(head, "nsubj")) and tree.is_question(
        head
    ):
        return False  # *What is **rye**?*
    is_role = any(tree.lower(marker) == "as" for marker in tree.children(head, "case"))  # *as captain*
    is_role = (
        is_role and not _is_capitalised(source, head) and tree.lower(found.first - 2) not in ("such", "well")
    )
    return (
        is_role
        or tree.relation(head) == "xcomp"
        or bool(tree.children(head, "cop") and not tree.children(head, "case"))
    )


def phrase_of(source: Source, found: Occurrence) -> Phrase | None:
    """The short name that a mention offers, or None if it would not identify the entity elsewhere."""
    if found.pronoun or is_clause(source, found):
        return None
    first, end, head = _core(source, found)
    words = _trimmed(source, _without_comments(source, first, end, head))
    if head not in words:
        return None
    conjuncts = _conjuncts(source, words, head)
    plural = bool(conjuncts) or _is_plural(source, found, words, head)
    proper = _is_proper(source, found, words, head, plural)
    if not proper and not conjuncts:
        words = _without_long_modifiers(source, words, head)
    if len(words) > _LONGEST or not (proper or _identifies(source, found, words, head, bool(conjuncts))):
        return None
    if conjuncts and any(source.words[word].text in ("or", "nor") for word in words):
        return None
    if _is_garbled(source, words):
        return None
    return Phrase(found, tuple(words), head, proper, plural, conjuncts)


def _is_garbled(source: Source, words: list[int]) -> bool:
    """Whether some words stop short of a name's end, or hold a stammer or half a pair of marks."""
    texts, last = [source.words[word].text for word in words], words[-1]
    if source.code_at(last):
        return last + 1 < len(source.words) and source.code_at(last) == source.code_at(last + 1)
    is_cut = source.tree.lower(last + 1) == "(" and not source.gap_before(last + 1)  # influenza A(H1N1)
    has_no_noun = len(words) > 2 and source.tag(last) in ("JJ", "DT") and source.words[last].text.islower()
    stammers = any(
        one.islower() and (one == other or {one, other} <= ARTICLES) for one, other in pairwise(texts)
    )
    return is_cut or has_no_noun or stammers or texts.count('"') % 2 == 1


def is_quantified(source: Source, found: Occurrence) -> bool:
    """Whether a mention is like *each party*, so that a pronoun after it stands for no one thing."""
    return source.tree.lower(found.first) in ("each", "every", "any", "no", "either", "neither")


def _is_capitalised(source: Source, word: int) -> bool:
    """Whether a word has a capital that its position does not explain."""
    return source.words[word].text[:1].isupper() and not source.opens_sentence(word)


def _core(source: Source, found: Occurrence) -> tuple[int, int, int]:
    """The span and head to work on: the name in *her brother Tom*, and nothing like *even* in front."""
    tree, first, end, head = source.tree, found.first, found.end, head_of(source, found)
    if source.words[head].upos == "NOUN" and not tree.children(head, "conj"):
        for child in tree.children(head, "appos"):
            if head < child < end and source.words[child].upos == "PROPN" and not source.is_verbatim(child):
                start, stop = tree.phrase(child, "punct")
                return max(start, head + 1), min(stop, end), child
    if tree.lower(first) == "all":  # *All (of) the cups* are *the cups*.
        article = first + 1 + (tree.lower(first + 1) == "of")
        if tree.lower(article) in _DEFINITE and article + 1 < end:
            first, head = article, head if head > article else likely_head(source.words, (article, end))
    while (
        first < head
        and tree.parent(first) == head
        and tree.relation(first) in _NOT_OF_THE_PHRASE
        and source.words[first].text.isalpha()
        and source.gap_before(first + 1)
        and not _is_capitalised(source, first)
    ):
        first += 1
    return first, end, head


def _without_comments(source: Source, first: int, end: int, head: int) -> list[int]:
    """The words without relative clauses, appositions and asides, in every conjunct."""
    tree = source.tree
    end = min(end, head + 4 * _LONGEST)
    cuts = {
        tree.phrase(word)[0]
        for word in range(head + 1, end)
        if tree.relation(word) in _COMMENTS and not _continues_name(source, word)
    }
    resumes = {tree.phrase(word)[0] for word in tree.children(head, "conj") if word < end}
    kept, dropping = [], False
    for word in range(first, head + 1):  # An aside may come before the head too.
        dropping = dropping or (source.words[word].text == "(" and bool(source.gap_before(word)))
        kept += [word] * (not dropping or word == head)
        dropping = dropping and source.words[word].text != ")" and word != head
    for word in range(head + 1, end):
        text = source.words[word].text
        after_aside = text == "and" and source.words[word - 1].text in (",", ")") and not resumes
        if word in resumes or after_aside or (text == "," and _is_list_comma(source, first, word, end)):
            dropping = dropping and text == "," and source.words[word + 1].text == "and"
        elif word in cuts or _opens_comment(source, word):
            dropping = True
        elif text == "and" and word - 1 in resumes:
            dropping = False
        if not dropping:
            kept.append(word)
    return kept


def _continues_name(source: Source, word: int) -> bool:
    """Whether a word belongs to a title or a name, whatever the tree says: *Gone with the **Wind***."""
    start = source.tree.phrase(word)[0]
    return (
        source.words[word].text[:1].isupper()
        and source.words[start - 1].text[:1].isupper()
        and source.words[start].text[:1].isalpha()
        and source.tree.relation(word) != "acl"
    )


def _opens_comment(source: Source, word: int) -> bool:
    text = source.words[word].text
    if source.code_at(word):
        return False
    if text in _COMMENT_WORDS:
        return source.tag(word) != "DT"
    if text in ("-", "–"):
        return bool(source.gap_before(word))
    found = source.pronoun_of_word(word)
    is_clause_or_stress = found and found.cases in (("subject",), ("reflexive",))
    return text in _COMMENT_MARKS or bool(is_clause_or_stress and source.words[word - 1].text != "and")


def _is_list_comma(source: Source, first: int, comma: int, end: int) -> bool:
    """Whether a comma is that of *Ana, Ben and Cy*: like follows like, and *and* is soon to come."""
    ahead = [word.text for word in source.words[comma + 1 : min(end, comma + 10)]]
    if "and" not in ahead or not _COMMENT_WORDS.isdisjoint(ahead[: ahead.index("and")]):
        return False
    if ahead[0] == "and":
        return True
    if source.tree.relation(source.tree.parent(comma) or comma) == "appos" and "," in ahead:
        return False
    if source.words[comma - 1].text[:1].isupper():
        return ahead[0][:1].isupper()
    return ahead[0] == source.tree.lower(first) and ahead[0] in ("the", "a")


def _trimmed(source: Source, words: list[int]) -> list[int]:
    """The words without markup, a possessive ending, or punctuation whose other half is gone."""
    texts = {word: source.words[word].text for word in words}
    words = [word for word in words if not source.is_markup(word) and texts[word] not in FILLERS]
    while words:
        opener, closer = texts[words[0]], texts[words[-1]]
        inner = [texts[word] for word in words[1:-1]]
        is_paired = any(closer == _PAIRS.get(text) for text in inner)
        is_loose = (closer in POSSESSIVES or _is_mark(closer)) and not is_paired
        if source.code_at(words[-1]) and (source.code_at(words[0]) or not _is_mark(opener)):
            break
        if is_loose or closer in PREPOSITIONS or closer in ("and", "the"):
            words.pop()
        elif _is_mark(opener) and _PAIRS.get(opener) not in [*inner, closer]:
            words.pop(0)
        else:
            break
    kept = [texts[word] for word in words]
    return [word for word in words if texts[word] not in ("“", "(") or _PAIRS[texts[word]] in kept]


def _is_mark(text: str) -> bool:
    return not any(character.isalnum() or character in "$£€%+" for character in text)


def _conjuncts(source: Source, words: list[int], head: int) -> tuple[int, ...]:
    """The first words of the second and later conjuncts. *The mayor of Bath and Wells* has none."""
    starts, in_modifier = [], False
    after = words[words.index(head) + 1 :]
    coordinated = any(child in after for child in source.tree.children(head, "conj"))
    for word, following in pairwise(after):
        text = source.tree.lower(word)
        in_modifier = in_modifier or (text in PREPOSITIONS and not coordinated)
        if text in ("and", "or", "nor", ",") and not in_modifier and source.tree.lower(following) != "and":
            starts.append(following)
    return tuple(starts)


def _is_proper(source: Source, found: Occurrence, words: list[int], head: int, plural: bool) -> bool:
    """Whether a phrase is a name. Taggers take unknown names for nouns, and nouns in headings for names."""
    word = source.words[head]
    if source.tree.lower(words[0]) in _QUANTIFIERS and not _is_capitalised(source, words[0]):
        return False
    if word.text.istitle() and found.mention.text.lower() in source.texts_of(found.chain):
        is_modifier = source.tree.relation(head) == "compound"
        if is_modifier or source.opens_sentence(words[0]):
            return False
    if word.upos == "PROPN" or source.code_at(head) or _is_lone_person(source, found, words):
        return True
    if parse_name([source.words[number].text for number in words]) is None or source.is_shouted(head):
        return False
    if _is_capitalised(source, head) or word.text in source.spellings:
        return word.text[:1].isupper()
    return (
        word.upos is None and word.text.lower() not in source.spellings and not (plural and len(words) == 1)
    )


def _is_lone_person(source: Source, found: Occurrence, words: list[int]) -> bool:
    """One capitalised word that *he* or *she* refers to is a name, whatever its tag."""
    text = source.words[words[0]].text
    is_new_word = (
        text[0].isupper() and text.lower() not in source.spellings and text.lower() not in _SAYS_NOTHING
    )
    is_he_or_she = not source.genders_of(found.chain).isdisjoint(("feminine", "masculine", "nonbinary"))
    return len(words) == 1 and is_new_word and is_he_or_she


def _without_long_modifiers(source: Source, words: list[int], head: int) -> list[int]:
    """A long description without the prepositional phrases of its head, the last first."""
    tree = source.tree
    if source.words[head].deprel is None:
        starts = [word for word in words if word > head and tree.lower(word) in PREPOSITIONS]
    else:
        starts = [tree.phrase(child)[0] for child in tree.children(head) if child > head]
    for start in sorted(starts, reverse=True):
        if len(words) > _SHORT and start > head:
            words = [word for word in words if word < start]
    return _trimmed(source, words) or [head]


def _identifies(source: Source, found: Occurrence, words: list[int], head: int, coordinated: bool) -> bool:
    """Whether a description picks out its entity when repeated. *Every student* and *one of them* do not."""
    tree = source.tree
    if not _QUANTIFIERS.isdisjoint((tree.lower(words[0]), tree.lower(head))) or tree.lower(words[0]) == "not":
        return False
    if words[1:] and tree.lower(words[1]) in ("all", "every", "no"):  # nearly all senators
        return False
    if coordinated:
        return True
    if is_predicate(source, found) or tree.relation(head) == "vocative" or source.pronoun_of_word(head):
        return False
    has_article = tree.lower(words[0]) in ("the", "these", "those") and len(words) > 1
    if tree.lower(head) in _SAYS_NOTHING:
        is_quantity = (
            tree.lower(head) in ("lot", "lots") and tree.lower(head + 1) == "of" and head + 2 in words
        )
        return is_quantity or (has_article and tree.lower(head) in ("one", "ones", "other", "others"))
    return has_article or source.words[head].upos in ("NOUN", "PROPN", "PRON", "X", None)


def ends_in_plural(source: Source, phrase: Phrase) -> bool:
    """Whether the last word is a plural, which decides between *the troops'* and *Ana and Tavius's*."""
    last = phrase.words[-1]
    if last == phrase.head:
        return phrase.plural
    tag, text = source.tag(last), source.words[last].text
    is_lone_name = text[0].isupper() and last in phrase.conjuncts
    return not is_lone_name and (
        tag in ("NNS", "NNPS") or (not tag and text.islower() and _looks_plural(text))
    )


def _looks_plural(form: str) -> bool:
    return form.endswith("s") and not form.endswith(("ss", "us", "is"))


def _is_plural(source: Source, found: Occurrence, words: list[int], head: int) -> bool:
    form, tag, after = source.tree.lower(head), source.tag(head), source.tree.lower(head + 1)
    if _is_lone_person(source, found, words) or (len(words) == 1 and after in ("is", "was", "has")):
        return False
    is_subject = source.tree.relation(head) in ("nsubj", "") and source.tree.lower(words[0] - 1) != "and"
    if is_subject and after in ("are", "were"):
        return True  # "The staff were told."
    if form in _PLURALS or tag in ("NNS", "NNPS", "JJ", "JJS"):
        return True
    if form in ("lot", "lots", "couple", "number") and after == "of":
        return True
    if tag == "CD":
        return form != "one" and not form.isdigit()
    return not tag and _looks_plural(form)
