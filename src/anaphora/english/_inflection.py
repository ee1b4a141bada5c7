"""The forms that words take: possessives, articles, contractions, and verbs that agree with a subject.

Functions that look at context take a document's words and a word number. They use tags and the tree where
those are present and fall back on word order, because predicted syntax is sometimes wrong and some corpora
have none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from anaphora.document import Number, Word

_REACH = 60
"""How many words from a subject its verbs are looked for."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TO_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "quiz": "quizzes"}
_TO_SINGULAR |= dict.fromkeys(("'re", "'ve", "'m"), "'s")
_TO_PLURAL = {"is": "are", "was": "were", "has": "have", "'s": "'re", "quizzes": "quiz"}
_TO_PLURAL |= {f"{verb}es": verb for verb in ("focus", "refocus", "bias", "bus", "gas", "canvas")}
_PLAIN_S = _words(
    "die lie tie vie untie belie underlie ache cache shoe canoe tiptoe hoe toe axe woo boo tattoo"
)
_IRREGULAR_PLURALS = dict(
    pair.split(":")
    for pair in """person:people hero:heroes potato:potatoes tomato:tomatoes foot:feet tooth:teeth mouse:mice
    goose:geese ox:oxen sheep:sheep deer:deer fish:fish human:humans monarch:monarchs patriarch:patriarchs
    matriarch:matriarchs stomach:stomachs""".split()
)
_PLURAL_ENDINGS = (
    ("man$", "men"),
    ("child$", "children"),
    ("(?<=[^aeiou])y$", "ies"),
    ("(?<=i)fe$|(?<=ea|.l)f$", "ves"),
    ("sis$", "ses"),
    ("(s|x|z|ch|sh)$", r"\1es"),
)
_CLITICS = {"'s": "is", "'re": "are", "'ve": "have", "'m": "am", "'ll": "will", "'d": "would"}
_MODALS = _words("can ca cannot could may might must shall sha should will wo would ought ai 'll 'd")
_AUXILIARIES = _MODALS | _words("am is are was were have has had do does did 's 're 've 'm")
_ADVERBS = _words(
    """not n't never always often also just still already even ever only now then sometimes seldom soon once
    too all both each again later long almost perhaps maybe rather quite so very thus therefore however
    first nevertheless indeed instead somehow since yet alone themselves themself himself herself itself
    myself yourself kinda sorta uh um"""
)
_VERBS_IN_LY = _words("apply reply rely supply fly comply imply multiply rally tally bully ally ply")
_VERBS_IN_ED = _words("need feed proceed succeed exceed bleed breed speed heed seed weed embed shred")
_PASTS_AND_PARTICIPLES = _words(
    """bent bought brought built burnt caught dealt dug fed felt fled fought found got had heard held hung
    kept knelt laid learnt led left lent lit lost made meant met paid said sat sent shot slept slid sold
    sought spent spun stood struck stuck swept swung taught thought told understood wept won"""
)
_PASTS = _PASTS_AND_PARTICIPLES | _words(
    """arose ate awoke became began bit blew bore broke came chose did drank drew drove fell flew forbade
    foresaw forgave forgot froze gave grew hid knew overcame overslept ran rang rode rose sang sank saw
    shook shone spoke sprang stole swam swore threw took tore undertook went withdrew woke wore wrote"""
)
_PARTICIPLES = _PASTS_AND_PARTICIPLES | _words(
    """arisen beaten been begun bitten blown born broken chosen done drawn driven drunk eaten fallen flown
    forbidden forgiven forgotten frozen given gone gotten grown hidden known ridden risen rung seen shaken
    shown spoken stolen sung sunk sworn swum taken thrown torn undertaken withdrawn woken worn written"""
)
_SAME_IN_THE_PAST = _words("beat bet burst cast cost cut hit hurt let put quit read set shut split spread")
_NEVER_PASSIVE = _words(
    """been got gotten gone had become come arrived happened fallen risen died lived existed remained seemed
    appeared stayed slept spoken talked wanted"""
)
_PASSIVE_WITH_NOUN = _words("called named considered titled entitled deemed dubbed labelled labeled termed")
_ALWAYS_SUBJECT = _words("i we he she they xe ze")
_OPENS_OBJECT = _words("a an the my your his her its our their me him us them it some several many")


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _in_style_of(model: str, form: str) -> str:
    """`form` with the capitals and the apostrophe of `model`."""
    if "’" in model:
        form = form.replace("'", "’")
    if model.isupper():
        return form.upper()
    return capitalised(form) if model[:1].isupper() else form


def in_case_of(model: str, word: str) -> str:
    """`word` in capitals, capitalised or in lower case, as `model` is."""
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word.lower()


def capitalised(phrase: str) -> str:
    """`phrase` as it starts a sentence. A name with inner capitals (*iPhone*) keeps its spelling."""
    first = re.match(r"\w*", phrase)
    return phrase[0].upper() + phrase[1:] if first and first[0].islower() else phrase


def possessive(phrase: str, *, plural: bool, apostrophe: str = "'") -> str:
    """*Tavius's* and *the children's*, but *the bakers'*: only a plural in -s takes the bare apostrophe."""
    if _plain(phrase).endswith(("'s", "s'")):
        return phrase
    return phrase + apostrophe + ("" if plural and phrase.endswith(("s", "S")) else "s")


def definite(phrase: str) -> str:
    """`phrase` with *the* for its indefinite article: *a piano* is *the piano* when it comes up again."""
    article = re.match(r"(?i)an?(?=\s)", phrase)
    if article is None:
        return phrase
    return ("The" if phrase[0] == "A" else "the") + phrase[article.end() :]


def _without_negation(form: str) -> tuple[str, str]:
    return (form[:-3], "n't") if form.endswith("n't") and len(form) > 3 else (form, "")


def singular_verb(verb: str) -> str:
    """The form of a present-tense verb, or of *were*, that follows *she*. Modals do not change."""
    stem, negation = _without_negation(_plain(verb))
    if stem in _TO_SINGULAR:
        stem = _TO_SINGULAR[stem]
    elif stem in _AUXILIARIES or not stem[-1:].isalpha():
        return verb
    elif re.search(r"[^aeiou]y$", stem):
        stem = stem[:-1] + "ies"
    elif re.search(r"(s|sh|ch|x|z|[^o]o)$", stem):
        stem += "es"
    else:
        stem += "s"
    return _in_style_of(verb, stem + negation)


def plural_verb(verb: str) -> str:
    """The form of a verb in -s that follows *they*. Any other form does not change."""
    stem, negation = _without_negation(_plain(verb))
    if stem in _TO_PLURAL:
        stem = _TO_PLURAL[stem]
    elif not stem.endswith("s") or stem.endswith(("ss", "us")) or len(stem) < 3:
        return verb
    elif stem[:-1] in _PLAIN_S:
        stem = stem[:-1]
    elif stem.endswith("ies"):
        stem = stem[:-3] + "y"
    elif re.search(r"(ss|sh|ch|x|zz|tz|o)es$", stem):
        stem = stem[:-2]
    else:
        stem = stem[:-1]
    return _in_style_of(verb, stem + negation)


def plural_noun(noun: str) -> str:
    """The plural of a noun in lower case."""
    if noun in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[noun]
    for ending, plural in _PLURAL_ENDINGS:
        if re.search(ending, noun):
            return re.sub(ending, plural, noun)
    return noun + "s"


def is_clitic(text: str) -> bool:
    """Whether `text` is a contracted verb, such as *'ll*."""
    return _plain(text) in _CLITICS


def is_auxiliary(text: str) -> bool:
    """Whether `text` is a modal or a tensed form of *be*, *have* or *do*, with or without *n't*."""
    return _without_negation(_plain(text))[0] in _AUXILIARIES


def _is_adverb(word: Word) -> bool:
    form = _plain(word.text)
    if form in _ADVERBS:
        return True
    return word.upos == "ADV" if word.upos else form.endswith("ly") and form not in _VERBS_IN_LY


def _past_adverbs(words: Sequence[Word], number: int) -> int:
    """The number of the first word from `number` on that is no adverb, or `len(words)`."""
    while number < len(words) and _is_adverb(words[number]):
        number += 1
    return number


def _form_at(words: Sequence[Word], number: int) -> str:
    return _plain(words[number].text) if 0 <= number < len(words) else ""


def _ends_in_ed(form: str) -> bool:
    return form.endswith("ed") and len(form) > 3 and form not in _VERBS_IN_ED


def _is_perfect(words: Sequence[Word], clitic: int) -> bool:
    """Whether the *'s* or *'d* at `clitic` is a form of *have*."""
    following = _past_adverbs(words, clitic + 1)
    form = _form_at(words, following)
    is_past = _form_at(words, clitic) == "'d"
    if is_past and "better" in (form, _form_at(words, clitic + 1)):
        return True
    if not form:
        return False
    tag = words[following].xpos
    is_participle = form in _PARTICIPLES or _ends_in_ed(form)
    either = form in _SAME_IN_THE_PAST or form in ("come", "become", "run")
    if is_past:
        return is_participle or (either and tag in ("VBN", "VBD"))
    if not (is_participle or either or tag == "VBN"):
        return False
    after = _form_at(words, following + 1)
    if form in _NEVER_PASSIVE:
        return True
    if form in _PASSIVE_WITH_NOUN or after == "by":
        return False
    if after in _OPENS_OBJECT:
        return True
    if words[clitic].deprel:
        return words[clitic].deprel == "aux"
    # With no parse, an adverb such as "already" or "never" is the best sign of the perfect.
    return any(_form_at(words, n) in ("already", "never", "just") for n in range(clitic + 1, following))


def full_verb(words: Sequence[Word], clitic: int) -> str:
    """The verb that a contraction stands for, in lower case: *'s* is *is* or *has*, *'d* *would* or *had*."""
    form = _form_at(words, clitic)
    if form in ("'s", "'d") and _is_perfect(words, clitic):
        return "has" if form == "'s" else "had"
    return _CLITICS[form]


def _relation(word: Word) -> str:
    return (word.deprel or "").partition(":")[0]


def _inverted_verb(words: Sequence[Word], subject: int) -> int | None:
    """The auxiliary that stands before its subject in a question: ***do**n't they*."""
    before = subject - 1 - (_form_at(words, subject - 1) in ("n't", "not"))
    return before if is_auxiliary(_form_at(words, before)) else None


def _verbs_in_tree(words: Sequence[Word], subject: int, predicate: int) -> Iterator[int]:
    """The first verb of the subject's predicate, and of each predicate that is coordinated with it."""
    children: dict[int | None, list[int]] = {}
    for number in range(max(0, subject - _REACH), min(len(words), subject + _REACH)):
        children.setdefault(words[number].head, []).append(number)

    def dependents(head: int, *relations: str) -> list[int]:
        return [n for n in children.get(head, ()) if _relation(words[n]) in relations]

    helpers = dependents(predicate, "aux", "cop")
    inverted = _inverted_verb(words, subject)
    first = inverted if inverted in helpers else next((n for n in helpers if n > subject), predicate)
    assert first is not None
    yield first
    conjuncts = dependents(predicate, "conj")
    for conjunct in conjuncts:
        if dependents(conjunct, "nsubj", "csubj", "expl"):
            break
        conjuncts.extend(n for n in dependents(conjunct, "conj") if n > conjunct)
        verb = min(dependents(conjunct, "aux", "cop"), default=conjunct)
        tag = words[verb].xpos
        if words[verb].upos not in ("VERB", "AUX", None):
            continue
        if tag == "VB" and not (first == predicate and words[first].xpos == "VBP"):
            continue  # "They can sing and dance": the auxiliary serves both.
        joiner = [_form_at(words, n) for n in dependents(conjunct, "cc")]
        if (
            verb == conjunct
            and first != predicate
            and words[predicate].xpos == "VB"
            and joiner in (["or"], ["nor"])
        ):
            continue
        yield verb


def _verbs_in_order(words: Sequence[Word], subject: int) -> Iterator[int]:
    """The subject's verbs as far as word order shows them."""
    verb = _past_adverbs(words, subject + 1)
    inverted = _inverted_verb(words, subject)
    ahead = range(subject, min(len(words), subject + _REACH))
    stop = next((n for n in ahead if words[n].text in (".", "?", "!", ";", ":")), ahead.stop)
    if inverted is not None and (_form_at(words, stop) == "?" or verb >= stop):
        yield inverted
        return
    if verb >= stop:
        return
    yield verb
    for number in range(verb + 1, stop):
        if _form_at(words, number) in ("and", "but", "or"):
            conjunct = _past_adverbs(words, number + 1)
            adjacent = number == verb + 1 and not is_auxiliary(words[verb].text)
            if conjunct < stop and (
                is_auxiliary(words[conjunct].text)
                or words[conjunct].xpos in ("VBP", "VBZ")
                or (adjacent and _form_at(words, conjunct + 1) in ("", ".", ",", *_OPENS_OBJECT))
            ):
                yield conjunct
        elif _form_at(words, number) in ("i", "you", "he", "she", "we", "they", "who", "which"):
            return


def _shows_number(word: Word) -> bool:
    """Whether a subject's first verb is in the present tense, or is *was* or *were*."""
    form = _plain(word.text)
    if is_auxiliary(form):
        return True
    if form in _PASTS or _ends_in_ed(form) or not form.replace("-", "").isalpha():
        return False
    if word.xpos:
        return word.xpos in ("VBP", "VBZ", "VB")
    return form not in _SAME_IN_THE_PAST and form not in _OPENS_OBJECT and form not in ("and", "or", "who")


def reinflect(words: Sequence[Word], subject: int, number: Number) -> dict[int, str]:
    """The verbs that change when the pronoun at `subject` gives way to a third-person subject of `number`.

    The result maps word numbers to new forms. It covers auxiliaries, questions and coordinated verbs, and
    is empty for a word that is no subject. Contractions stay contracted: *'s* becomes *'re* or *'ve*.
    """
    word = words[subject]
    if _relation(word) == "nsubj" and word.head is not None and word.head >= 0:
        verbs = list(_verbs_in_tree(words, subject, word.head))
        neighbour = _past_adverbs(words, subject + 1)
        if verbs[0] > neighbour and is_auxiliary(_form_at(words, neighbour)):
            verbs[0] = neighbour
    elif _relation(word) == "conj" or _form_at(words, subject + 1) == "and":
        return {}
    elif _plain(word.text) in _ALWAYS_SUBJECT or (_plain(word.text) in ("you", "it") and not word.deprel):
        verbs = list(_verbs_in_order(words, subject))
    else:
        return {}
    changes = {}
    for verb in verbs:
        text = words[verb].text
        if not _shows_number(words[verb]):
            continue
        if number == "singular":
            form = text if words[verb].xpos == "VBZ" and plural_verb(text) != text else singular_verb(text)
        elif _plain(text) == "'s" and _is_perfect(words, verb):
            form = _in_style_of(text, "'ve")
        else:
            form = plural_verb(text)
        if form != text:
            changes[verb] = form
    return changes
