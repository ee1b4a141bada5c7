"""What leaves the chains under the default scheme, and what must stay."""

import pytest
from discourse.notation import described, find, listed, texts, written
from hypothesis import given, strategies as st

from anaphora.discourse import describe
from anaphora.document import Candidate, Chain, Document, NonReferring, Quotation

DEAN = (
    "[a Ines/NNP/nsubj>dean Varga/NNP/flat>Ines ] ,/P/punct>chemist [{} a/DT/det>chemist "
    "chemist/NN/appos>Ines ] ,/P/punct>Ines is/VBZ/cop>dean [{} the/DT/det>dean dean/NN ]"
)
BROTHER = (
    "[ben Ben/NNP/nsubj>rang ] rang/VBD [tom [ben his/PRP$/nmod:poss>brother ] brother/NN/obj>rang ] "
    ",/P/punct>Tom [{} Tom/NNP/appos>brother ]"
)


@pytest.mark.parametrize("labels", ["aa", "bc", "ab", "bb"])
def test_appositive_and_predicate_describe_their_entity_whether_or_not_they_were_linked(labels):
    doc = described(DEAN.format(*labels))
    assert texts(doc) == [["Ines Varga"]]
    assert doc.chains[0].descriptions == ["a chemist", "the dean"]
    assert listed(doc) == [("a chemist", "appositive", 0), ("the dean", "predicative", 0)]


@pytest.mark.parametrize("scheme", ["gum", "ontonotes", "litbank"])
def test_other_schemes_keep_their_chains(scheme):
    doc = described(DEAN.format("a", "b"), scheme=scheme)
    assert texts(doc) == [["Ines Varga", "a chemist"], ["the dean"]]
    assert not doc.non_referring


def test_given_mentions_all_come_back():
    doc = written(DEAN.format("a", "a"))
    doc.given_mentions = doc.mentions
    describe(doc)
    assert texts(doc) == [["Ines Varga", "a chemist", "the dean"]]


@pytest.mark.parametrize("label", ["tom", "other"])
def test_the_name_stays_the_mention_and_the_description_gives_its_gender(label):
    doc = described(BROTHER.format(label))
    assert texts(doc) == [["Ben", "his"], ["Tom"]]
    assert listed(doc) == [("his brother", "appositive", 1)]
    assert (doc.chains[1].gender, find(doc, "Tom").status, find(doc, "Tom").role) == (
        "masculine",
        "unused",
        "object",
    )


@pytest.mark.parametrize(
    "phrase",
    [
        "[a chemist/NN/nsubj>spoke Ines/NNP/appos>chemist Varga/NNP/flat>Ines ]",
        "[a chemist/NN/compound>Ines Ines/NNP/nsubj>spoke Varga/NNP/flat>Ines ]",
        "[a chemist/NN/nsubj>spoke ] [a Ines/NNP/appos>chemist Varga/NNP/flat>Ines ]",
        "[a chemist/NN/compound>Ines ] [a Ines/NNP/nsubj>spoke Varga/NNP/flat>Ines ]",
        "[a [b chemist/NN/compound>Ines ] Ines/NNP/nsubj>spoke Varga/NNP/flat>Ines ]",
        "[a chemist/NN/nsubj>spoke Ines/NNP/nsubj>spoke Varga/NNP/flat>Ines ]",
        "[a chemist/NN/nsubj>spoke [a Ines/NNP/appos>chemist Varga/NNP/flat>Ines ] ]",
    ],
)
def test_a_prenominal_is_found_however_it_was_bracketed(phrase):
    doc = described(f"Then/RB/advmod>spoke {phrase} spoke/VBD", "[a She/PRP/nsubj>left ] left/VBD")
    assert texts(doc) == [["Ines Varga", "She"]]
    assert listed(doc) == [("chemist", "prenominal", 0)]
    name = doc.chains[0].mentions[0]
    assert (name.form, name.role, doc.words[name.head].text) == ("name", "subject", "Ines")


def test_an_appositive_inside_one_span_is_cut_off():
    doc = described("Meet/VB [a Ines/NNP/obj>Meet ,/P/punct>chemist a/DT/det>chemist chemist/NN/appos>Ines ]")
    assert (texts(doc), listed(doc)) == ([["Ines"]], [("a chemist", "appositive", 0)])


@pytest.mark.parametrize(
    "sentence",
    [
        "[a Dr./NNP/nmod:desc>Varga Varga/NNP/nsubj>left ] left/VBD",
        "See/VB [a:place downtown/NN/compound>Millbrook Millbrook/NNP/obj>See ]",
        "Take/VB [a:substance vitamin/NN/obj>Take C/NNP/flat>vitamin ]",
        "[a the/DT/det>man man/NN [b Ana/NNP/nsubj>saw ] saw/VBD/acl:relcl>man ]",
        "[a Ana/NNP/nsubj>garden ] is/VBZ/cop>garden in/IN/case>garden [b the/DT/det>garden garden/NN ]",
        "[a:organization Tarn/NNP Rail/NNP/flat>Tarn ] (/P/punct>TR [a:organization TR/NNP/appos>Tarn ]",
        "Buy/VB [a:plant apples/NNS/obj>Buy ] ,/P/punct>pears [b:plant pears/NNS/appos>apples ]",
        "Ate/VBD at/IN/case>Rolo [a:organization Rolo/NNP/obl>Ate 's/POS/case>Rolo ]",
    ],
)
def test_what_only_looks_like_a_description_stays(sentence):
    doc = described(sentence)
    assert texts(doc) == texts(written(sentence))
    assert not doc.non_referring


@pytest.mark.parametrize(
    "middle, end",
    [
        ("is/VBZ/cop>dean not/RB/advmod>dean", ""),
        ("is/VBZ/cop>dean no/RB/advmod>longer longer/RB/advmod>dean", ""),
        ("might/MD/aux>dean be/VB/cop>dean", ""),
        ("is/VBZ/cop>dean", "?/P/punct>dean"),
    ],
)
@pytest.mark.parametrize("label", "ab")
def test_a_predicate_that_is_not_asserted_describes_nobody(middle, end, label):
    doc = described(f"[a Ines/NNP/nsubj>dean ] {middle} [{label} a/DT/det>dean dean/NN ] {end}")
    assert (texts(doc), listed(doc)) == ([["Ines"]], [("a dean", "predicative", None)])
    assert doc.chains[0].descriptions == []


def test_a_denied_predicate_that_was_mentioned_before_still_refers():
    doc = described(
        "[t The/DT/det>thief thief/NN/nsubj>ran ] ran/VBD",
        "[b Ben/NNP/nsubj>thief ] is/VBZ/cop>thief not/RB/advmod>thief [t the/DT/det>thief thief/NN ]",
    )
    assert texts(doc) == [["The thief", "the thief"], ["Ben"]]


def test_describing_moves_no_mention():
    doc = described(DEAN.format("a", "d"), "[d The/DT/det>dean dean/NN/nsubj>spoke ] spoke/VBD")
    assert texts(doc) == [["Ines Varga"], ["The dean"]]


def test_two_people_with_one_description_stay_two():
    sentence = "[{} {}/NNP/nsubj>dean ] was/VBD/cop>dean [d the/DT/det>dean dean/NN ]"
    doc = described(sentence.format("a", "Ana"), sentence.format("b", "Ben"))
    assert texts(doc) == [["Ana"], ["Ben"]]
    assert [chain.descriptions for chain in doc.chains] == [["the dean"], ["the dean"]]


def test_a_predicate_that_is_a_name_stays_a_mention():
    doc = described("[a The/DT/det>dean dean/NN/nsubj>Ines ] is/VBZ/cop>Ines [a Ines/NNP ]")
    assert (texts(doc), listed(doc)) == ([["The dean", "Ines"]], [])


def test_relative_clauses_and_verbs_of_becoming_describe():
    doc = described(
        "[a Ines/NNP/nsubj>became ] ,/P/punct>cook who/WP/nsubj>cook was/VBD/cop>cook [b a/DT/det>cook "
        "cook/NN/acl:relcl>Ines ] became/VBD [c mayor/NN/xcomp>became ]"
    )
    assert doc.chains[0].descriptions == ["a cook", "mayor"]


def test_a_relative_clause_inside_the_mention_describes_it():
    doc = described(
        "[a Ines/NNP ,/P/punct>cook who/WP/nsubj>cook is/VBZ/cop>cook "
        "[b a/DT/det>cook cook/NN/acl:relcl>Ines ] ]"
    )
    assert [chain.descriptions for chain in doc.chains] == [["a cook"]]


def test_coordinated_predicates_are_each_a_description():
    doc = described(
        "[a Ines/NNP/nsubj>cook ] is/VBZ/cop>cook [a a/DT/det>cook cook/NN ] and/CC/cc>dean "
        "[b the/DT/det>dean dean/NN/conj>cook ]"
    )
    assert (texts(doc), doc.chains[0].descriptions) == ([["Ines"]], ["a cook", "the dean"])


def test_an_expletive_leaves_with_the_clause_it_stands_for():
    doc = described(
        "[a:event It/PRP/expl>wise ] is/VBZ/cop>wise wise/JJ [a:event to/TO/mark>wait wait/VB/csubj>wise ]",
        "There/EX/expl>is is/VBZ [b:time time/NN/nsubj>is ]",
    )
    assert texts(doc) == [["time"]]
    assert listed(doc) == [("It", "expletive", None), ("There", "expletive", None)]


def test_an_expletive_that_the_model_listed_is_in_no_chain():
    doc = written("[a:object Tea/NN/nsubj>came ] came/VBD", "[a:object It/PRP/nsubj>rained ] rained/VBD")
    it = find(doc, "It")
    doc.non_referring.append(NonReferring(it.start, it.end, it.text, "expletive"))
    describe(doc)
    assert (texts(doc), listed(doc)) == ([["Tea"]], [("It", "expletive", None)])


def test_generic_you_leaves_and_an_addressed_one_stays():
    doc = described("[y You/PRP/nsubj>tell ] can/MD/aux>tell never/RB/advmod>tell tell/VB ./P/punct>tell")
    assert (texts(doc), listed(doc)) == ([], [("You", "generic", None)])
    doc = described(
        "[y Ana/NNP/vocative>tell ] ,/P/punct>Ana [y you/PRP/nsubj>tell ] can/MD/aux>tell "
        "never/RB/advmod>tell tell/VB"
    )
    assert texts(doc) == [["Ana", "you"]]


def test_a_possessive_ending_is_cut_and_candidates_follow():
    doc = written(
        "[c:animal [a Ana/NNP/nmod:poss>cat 's/POS/case>Ana ] cat/NN/nsubj>bit ] bit/VBD [a her/PRP/obj>bit ]"
    )
    find(doc, "her").candidates = (Candidate(0, 6, 0.9), Candidate(0, 10, 0.1))
    describe(doc)
    assert texts(doc) == [["Ana 's cat"], ["Ana", "her"]]
    assert find(doc, "her").candidates == (Candidate(0, 3, 0.9), Candidate(0, 10, 0.1))


def test_references_to_chains_are_renumbered():
    doc = written(
        DEAN.format("b", "c"),
        "[o Omar/NNP/nsubj>took ] took/VBD [d:object the/DT/det>desk desk/NN/obj>took ]",
        "[t They/PRP/nsubj>left ] left/VBD",
        '"/P/punct>Go Go/VB/ccomp>said ,/P/punct>Go "/P/punct>Go said/VBD [o Omar/NNP/nsubj>said ]',
    )
    dean, desk = find(doc, "the dean"), find(doc, "the desk")
    desk.status, desk.anchor, desk.candidates = "inferable", 2, (Candidate(dean.start, dean.end, 0.2),)
    doc.chains[5].members, doc.quotations = [1, 3], [Quotation(0, 1, 3, 1)]
    describe(doc)
    assert texts(doc) == [["Ines Varga"], ["Omar", "Omar"], ["the desk"], ["They"]]
    assert (desk.anchor, doc.chains[3].members, doc.quotations[0].speaker) == (0, [0, 1], 1)
    assert desk.candidates == (Candidate(0, 10, 0.2),)


_WORDS = st.tuples(
    st.sampled_from(
        ["Ana", "Ben", "cook", "the", "a", ",", "'s", "it", "you", "is", "not", "and", "CEO", '"']
    ),
    st.sampled_from(["PROPN", "NOUN", "PRON", "VERB", "PUNCT", None]),
    st.sampled_from(["appos", "cop", "nsubj", "conj", "expl", "compound", "nmod:poss", "xcomp", "cc", None]),
    st.integers(-1, 11),
)
_SPANS = st.dictionaries(st.tuples(st.integers(0, 11), st.integers(1, 4)), st.integers(0, 3), max_size=12)


@given(st.lists(_WORDS, min_size=12, max_size=12), _SPANS)
def test_any_tree_and_chains_give_a_consistent_document(words, spans):
    doc = Document.from_words([[word[0] for word in words]])
    doc.scheme = "default"
    for word, (_, word.upos, word.deprel, word.head) in zip(doc.words, words, strict=True):
        word.xpos = "NN" if word.upos == "NOUN" else None
    groups = {}
    for (first, length), chain in sorted(spans.items(), key=lambda item: (item[0][0], -item[0][1])):
        if first + length <= 12:
            groups.setdefault(chain, []).append(doc.mention_of_words(first, first + length))
    doc.chains = [Chain(number, mentions) for number, mentions in enumerate(groups.values())]
    for earlier, later in zip(doc.mentions, doc.mentions[1:], strict=False):
        later.candidates = (Candidate(earlier.start, earlier.end, 0.5),)
    describe(doc)
    offsets = [(m.start, m.end) for m in doc.mentions]
    assert len(set(offsets)) == len(offsets)
    assert not {(phrase.start, phrase.end) for phrase in doc.non_referring} & set(offsets)
    assert [chain.id for chain in doc.chains] == list(range(len(doc.chains)))
    assert all(phrase.chain is None or phrase.chain < len(doc.chains) for phrase in doc.non_referring)
    assert [c.mentions[0].start for c in doc.chains] == sorted(c.mentions[0].start for c in doc.chains)
    for chain in doc.chains:
        assert all(mention.status == "old" for mention in chain.mentions[1:])
        assert chain.mentions[0].status != "old" or chain.mentions[0].form == "pronoun"
        for mention in chain.mentions:
            assert doc.text[mention.start : mention.end] == mention.text
            assert all((c.start, c.end) in offsets for c in mention.candidates)


def test_an_acronym_and_its_expansion_both_refer_and_the_expansion_is_the_name():
    doc = described(
        "[a:abstract body/NN/compound>index mass/NN/compound>index index/NN/nsubj>rose ] (/P/punct>BMI "
        "[a:abstract BMI/NNP/appos>index ] )/P/punct>BMI rose/VBD"
    )
    assert (texts(doc), listed(doc)) == ([["body mass index", "BMI"]], [])
    assert doc.chains[0].name == "body mass index"


def test_what_a_question_asks_about_refers():
    doc = described(
        "What/WP/nsubj>tempeh is/VBZ/cop>tempeh [a:substance tempeh/NN ] ?/P/punct>tempeh",
        "Is/VBZ/cop>tasty [a:substance it/PRP/nsubj>tasty ] tasty/JJ ?/P/punct>tasty",
    )
    assert (texts(doc), listed(doc)) == ([["tempeh", "it"]], [])


def test_an_it_with_an_adjective_and_no_clause_is_no_expletive():
    assert not listed(described("Is/VBZ/cop>contagious [a:abstract it/PRP/expl>contagious ] contagious/JJ"))
    assert listed(described("[a:abstract It/PRP/expl>cold ] is/VBZ/cop>cold cold/JJ"))


@pytest.mark.parametrize("label", "ab")
def test_a_title_in_apposition_describes(label):
    doc = described(
        f"[a Ines/NNP/nsubj>left Varga/NNP/flat>Ines ] ,/P/punct>Professor [{label} "
        "Assistant/NNP/compound>Professor Professor/NNP/appos>Ines of/IN/case>Physics "
        "Physics/NNP/nmod>Professor ] ,/P/punct>Ines left/VBD"
    )
    assert texts(doc) == [["Ines Varga"]]
    assert doc.chains[0].descriptions == ["Assistant Professor of Physics"]


def test_a_surname_that_is_also_a_title_is_a_name():
    doc = described(
        "[a The/DT/det>cook cook/NN/nsubj>left ] ,/P/punct>Baker "
        "[a Mr./NNP/nmod:desc>Baker Baker/NNP/appos>cook ] ,/P/punct>cook left/VBD"
    )
    assert texts(doc) == [["Mr. Baker"]]
