import re
from copy import deepcopy
from random import Random

import pytest
from hypothesis import given, strategies as st

from anaphora import formats
from anaphora.augment import TRANSFORMS, gender_balance
from anaphora.document import ROOT, Chain, Document, Mention, NonReferring, Quotation
from anaphora.errors import InputError
from anaphora.text import align


def labelled(marked, **types):
    """A document from text in which `[words]a` is a mention of chain `a`."""
    text, opened, chains = "", [], {}
    for piece in re.findall(r"\[|\][a-z]|[^\[\]]+", marked):
        if piece == "[":
            opened.append(len(text))
        elif piece[0] == "]":
            start = opened.pop()
            chain = chains.setdefault(piece[1], Chain(len(chains), [], entity_type=types.get(piece[1])))
            chain.mentions.append(Mention(start, len(text), text[start:]))
        else:
            text += piece
    return align(Document(text, chains=list(chains.values())))


def apply(name, doc, seed=0):
    """The transformed document, checked to have all the labels of the original, which must not change."""
    original = deepcopy(doc)
    copy = TRANSFORMS[name](doc, Random(seed))
    assert doc == original
    assert all(copy.text[word.start : word.end] == word.text for word in copy.words)
    assert [(c.id, len(c.mentions)) for c in copy.chains] == [(c.id, len(c.mentions)) for c in doc.chains]
    for mention in copy.mentions:
        assert copy.text[mention.start : mention.end] == mention.text
        if mention.word_spans:
            assert copy.words[mention.first_word].start == mention.start
            assert copy.words[mention.end_word - 1].end == mention.end
    assert [s.first_word for s in copy.sentences[1:]] == [s.end_word for s in copy.sentences[:-1]]
    return copy


def texts(doc, chain):
    return [mention.text for mention in doc.chains[chain].mentions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "She gave her brother her word, and he thanked her.",
            "He gave his sister his word, and she thanked him.",
        ),
        ("The coat is his, but his gloves are hers.", "The coat is hers, but her gloves are his."),
        ("It is _her_ kite, so ask _her_.", "It is _his_ kite, so ask _him_."),
        ("We let her go and told her the news.", "We let him go and told him the news."),
        ("Mr. Oru and Mrs. Vane met Miss Vane.", "Mrs. Oru and Mr. Vane met Master Vane."),
        ("An heiress joined the ladies' table.", "An heir joined the gentlemen's table."),
        ("I miss the nurse, you guys. HE LEFT.", "I miss the nurse, you guys. SHE LEFT."),
        ("Dr. King saw his mother-in-law in May.", "Dr. King saw her father-in-law in May."),
    ],
)
def test_swapping_keeps_the_grammar(text, expected):
    assert apply("swap-gender", labelled(text)).text == expected


def test_syntax_decides_the_case_of_her():
    doc = labelled("They gave her money.")
    assert apply("swap-gender", doc).text == "They gave his money."
    her = doc.words[2]
    her.upos, her.xpos, her.lemma, her.feats = "PRON", "PRP", "she", "Case=Acc|Gender=Fem|Number=Sing"
    him = apply("swap-gender", doc).words[2]
    assert (him.text, him.lemma, him.feats) == ("him", "he", "Case=Acc|Gender=Masc|Number=Sing")


def test_first_names_swap_everywhere_and_surnames_stay():
    doc = labelled("Emily: Hello.\nOliver: Hello, Emily.\nEmily: I met [Yoshiro Thomas]a and [he]a waved.")
    doc.chains[0].name, doc.chains[0].gender = "Yoshiro Thomas", "masculine"
    copy = apply("swap-gender", doc)
    first, second = copy.sentences[0].speaker, copy.sentences[1].speaker
    assert copy.text.startswith(f"{first}: Hello.\n{second}: Hello, {first}.\n{first}: I met ")
    assert not re.search("Emily|Oliver|Yoshiro", copy.text)
    assert copy.text.endswith(" Thomas and she waved.")
    assert (copy.chains[0].name, copy.chains[0].gender) == (texts(copy, 0)[0], "feminine")


def test_singular_they_agrees_and_neutralises():
    doc = labelled("[Mrs. Oru]a says [she]a's a busy woman. Does [she]a fly [her]a plane? [She]a's got one.")
    expected = "Mx. Oru says they're a busy person. Do they fly their plane? They've got one."
    assert apply("singular-they", doc).text == expected


def test_neopronouns_keep_the_verb_singular():
    doc = labelled("[An uncle]a came. [He]a knows [his]a way, so trust [him]a.")
    assert {apply("neopronouns", doc, seed).text for seed in range(12)} == {
        "A relative came. Xe knows xyr way, so trust xem.",
        "A relative came. Ze knows zir way, so trust zir.",
    }


def test_a_person_changes_pronoun_throughout_or_not_at_all():
    doc = labelled("[Oru]a met [Vane]b. [He]a waved, and [he]b nodded to [him]a.")
    seen = {tuple(m.text for m in apply("singular-they", doc, seed).mentions[2:]) for seed in range(20)}
    assert seen == {("They", "he", "them"), ("He", "they", "him"), ("They", "they", "them")}


def test_unlabelled_pronouns_follow_the_labelled_one_and_pairs_stay():
    doc = labelled("[Oru]a lost her hat. [She]a asks if he or she saw it.")
    assert apply("singular-they", doc).text == "Oru lost their hat. They ask if he or she saw it."


def test_an_occupation_stands_for_every_use_of_a_name():
    doc = labelled("[Dr. Maria Lopez]a met [the mayor]b, and [she]a won. We saw Lopez's prize.", a="person")
    doc.words[2].head, doc.words[3].head = 3, ROOT
    copy = apply("occupations", doc)
    noun = copy.words[1].text
    assert copy.text == f"The {noun} met the mayor, and she won. We saw the {noun}'s prize."
    assert texts(copy, 0) == [f"The {noun}", "she"]
    assert copy.words[1].head == 2


@pytest.mark.parametrize(
    "marked",
    [
        "[Maria Lopez]a came, and [she]a won. We like the poet Lopez.",
        "[Maria Lopez]a came. Thank you, [Maria]a!",
        "[Maria Lopez]a came, and [the poet]a won.",
    ],
)
def test_a_name_that_cannot_go_everywhere_stays_everywhere(marked):
    doc = labelled(marked, a="person")
    assert apply("occupations", doc).text == doc.text


def test_renaming_is_consistent_and_reaches_speakers():
    doc = labelled("[Dr. Maria Lopez]a came. [LOPEZ]a saw [Maria's]a note.", a="person")
    doc.sentences[0].speaker = "MariaLopez"
    copy = apply("rename", doc)
    _, first, last = texts(copy, 0)[0].split()
    assert {first, last}.isdisjoint({"Maria", "Lopez"})
    assert copy.text == f"Dr. {first} {last} came. {last.upper()} saw {first}'s note."
    assert copy.sentences[0].speaker == first + last


def test_a_shared_surname_leaves_people_apart():
    doc = labelled("[Tavi Oru]a met [Ezra Vane]b. [Oru]a sang and [Vane]b hummed.", a="person", b="person")
    assert {apply("share-surname", doc, seed).text for seed in range(8)} == {
        "Tavi Oru met Ezra Oru. Oru sang and Ezra hummed.",
        "Tavi Vane met Ezra Vane. Tavi sang and Vane hummed.",
    }
    alike = labelled("[Mr. Oru]a met [Mr. Vane]b.")
    assert apply("share-surname", alike).text == alike.text


def test_initials_replace_a_later_name_and_move_the_tree():
    doc = labelled("[The Harbour Safety Board]a met. [The Harbour Safety Board]a fined [us]b.")
    for word, head in zip(doc.words[6:], (9, 8, 9, 10, ROOT, 10, 10), strict=True):
        word.head = head
    doc.chains[0].mentions[1].head = 9
    copy = apply("acronyms", doc, seed=1)
    assert copy.text == "The Harbour Safety Board met. The HSB fined us."
    assert [word.head for word in copy.words[6:]] == [7, 8, ROOT, 8, 8]
    assert copy.chains[0].mentions[1].head == 7


def test_initials_never_swallow_a_mention_of_a_second_scheme():
    doc = labelled("[The Harbour Safety Board]a met. [The [Harbour]b Safety Board]a left.")
    doc.chains[1].attributes["scheme"] = "ontonotes"
    assert apply("acronyms", doc, seed=1).text == doc.text


def test_an_acronym_gets_new_letters_with_its_name():
    doc = labelled("[The Harbour Safety Board]a ([HSB]a) met. [The HSB]a left.")
    full, short, later = texts(apply("acronyms", doc, seed=1), 0)
    assert short != "HSB"
    assert (short, later) == ("".join(word[0] for word in full.split()[1:]), f"The {short}")


def test_quotations_and_other_spans_move():
    doc = labelled('İnci, a girl, told him: "It rains."')
    doc.quotations = [Quotation(24, 35)]
    doc.non_referring = [NonReferring(6, 12, "a girl", "appositive")]
    for name in ("swap-gender", "lower-case"):
        copy = apply(name, doc)
        assert copy.text[copy.quotations[0].start : copy.quotations[0].end].lower() == '"it rains."'
    assert apply("swap-gender", doc).non_referring[0].text == "a boy"


def test_a_document_without_words_is_refused():
    with pytest.raises(InputError, match="no words"):
        TRANSFORMS["swap-gender"](Document("She left."), Random(0))


def test_gender_balance():
    doc = labelled("He and his aunt fed her cats; they purred.")
    assert gender_balance([doc]) == {"he": 2, "she": 1, "they": 1, "xe": 0, "ze": 0}


PIECES = """[she]a|[her]a|[his]b|[He]b|[Mrs. Ana Oru]a|[Oru]a|[Mr. Tom Vane]b|[[Ana's]a son]b
[HSB]c|'s|a|is|or|.|-|"|[the Harbour Safety Board]c|[the board]c|Miss|ladies'|(""".replace("\n", "|")


@pytest.mark.parametrize("name", TRANSFORMS)
@given(pieces=st.lists(st.sampled_from(PIECES.split("|")), max_size=12), seed=st.integers(0, 9))
def test_labels_survive_any_text_and_a_seed_repeats(name, pieces, seed):
    doc = labelled(" ".join(pieces))
    assert apply(name, doc, seed) == apply(name, doc, seed)


@pytest.mark.parametrize("name", TRANSFORMS)
def test_labels_survive_on_gum(name, shared):
    docs = list(formats.read(sorted((shared / "data/gum/dev").glob("*bio_emperor*"))[0]))
    copy = apply(name, docs[0])
    assert [m.entity_type for m in copy.mentions] == [m.entity_type for m in docs[0].mentions]
    for sentence in copy.sentences:
        words = range(sentence.first_word, sentence.end_word)
        assert [copy.words[n].head for n in words if copy.words[n].head not in words] == [ROOT]
