"""Words, sentences and quotations outside English."""

import pytest
from hypothesis import given, strategies as st

from anaphora import AnaphoraWarning
from anaphora.text import AnyLanguage, check_language, is_english, quotations, segment, written_end

FIND = AnyLanguage(lambda run: [run[at : at + 2] for at in range(0, len(run), 2)])


def words(text):
    return " ".join(word.text for word in segment(text, FIND).words)


def sentences(text):
    doc = segment(text, FIND)
    return [text[doc.words[s.first_word].start : doc.words[s.end_word - 1].end] for s in doc.sentences]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("L'homme qu’elle aime, aujourd'hui", "L' homme qu’ elle aime , aujourd'hui"),
        ("dell'acqua e un'amica", "dell' acqua e un' amica"),
        ("la ville dont il parle", "la ville dont il parle"),
        ("Sie wohnt im Haus", "Sie wohnt im Haus"),
        ("O'Neil doesn't know Ada's ma'am", "O'Neil does n't know Ada 's ma'am"),
        ("Ani menjual sepedanya", "Ani menjual sepeda nya"),
        ("그녀는 학교에서 민수를 봤다", "그녀 는 학교 에서 민수 를 봤다"),
        ("他们喜欢她的朋友。", "他们 喜欢 她 的 朋友 。"),
        ("彼女はそれをAnnaに", "彼女 は それ を Anna に"),
    ],
)
def test_words(text, wanted):
    assert words(text) == wanted


def test_a_vowel_sign_stays_with_its_letter():
    assert words("กขีก") == "กขีก"


@pytest.mark.parametrize(
    "parts",
    [
        ["Sie kam am 3. Oktober mit Hr. Roth, z. B. per Bahn.", "Er blieb."],
        ["„Komm her.“", "Sie ging."],
        ["»Komm her.«", "Sie ging."],
        ["« Viens ici. »", "Elle est partie."],
        ["La Sra. Ruiz llegó.", "¿Quién la vio?"],
        ["Он родился в 1990 г. в Твери.", "Она тоже."],
        ["她来了。", "“你好！”", "他笑了。"],
        ["「来て。」と彼は言った。", "彼女は笑った。"],
        ["वह आई।", "वह गया।"],
    ],
)
def test_sentences(parts):
    assert sentences(("" if parts[0].endswith("。") else " ").join(parts)) == parts


@pytest.mark.parametrize("marks", ["„“", "„”", "»«", "«»", "””", "»»", "‚‘", "「」", "『』", "“”", "‹›"])
def test_each_languages_quotation_marks_pair_up(marks):
    first, second = (f"{marks[0]}{said}{marks[1]}" for said in ("Ja, gern", "Nein!"))
    doc = segment(f"Anna: sie sagte {first} und er {second} dazu.", FIND)
    assert [doc.text[doc.words[a].start : doc.words[b - 1].end] for a, b in quotations(doc)] == [
        first,
        second,
    ]


@given(st.text("他们的她はそれカ가는를ก้ีl'a. 3z，。」́ｶ㈱", max_size=40))
def test_words_cover_all_but_white_space(text):
    found = FIND(text, 0, len(text))
    assert "".join(word.text for word in found) == "".join(text.split())
    assert all(text[word.start : word.end] == word.text != "" for word in found)


def test_a_written_word_runs_on_only_where_there_are_spaces():
    assert [written_end(text, end) for text, end in [("l'a vu", 2), ("그녀는 왔다", 2), ("她来了", 1)]] == [
        3,
        3,
        1,
    ]


@pytest.mark.parametrize(
    "text", ["Marta sold her bicycle.", "What is tempeh?", "She thanked José de la Cruz."]
)
def test_english_shows_itself(text):
    assert is_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Anna kam. Sie lachte.",
        "Ana ama a Pedro.",
        "Het was koud in de trein.",
        "她读了 The Times。他也读了很多。",
        "",
    ],
)
def test_other_text_is_not_taken_for_english(text):
    assert not is_english(text)


def test_one_chinese_sentence_is_warned_of_with_the_model_that_reads_it():
    with pytest.warns(AnaphoraWarning, match="CJK script.*'multilingual'"):
        check_language("李明卖了他的自行车。", "en")
