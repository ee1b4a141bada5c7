import json
import re
from xml.etree import ElementTree

import pytest

from anaphora import formats
from anaphora.cli import main
from anaphora.document import Chain, Document, Mention
from anaphora.errors import InputError
from anaphora.evaluation.audit import audit, chart, load_predictions
from anaphora.evaluation.audit._findings import difference, share

PRONOUN = r"\b(?:[Hh]e|[Ss]he|[Tt]hey|[Xx]e)\b"
PERSON = r"[Tt]he (?:pilot|weaver)|Oru|Vane"


def system(choose):
    """A system that links each pronoun to the people that `choose(pronoun, people)` picks."""

    def resolve(doc):
        assert not doc.chains, "the system must not see the answers"
        people, pronouns = (
            [Mention(m.start(), m.end(), m[0]) for m in re.finditer(pattern, doc.text)]
            for pattern in (PERSON, PRONOUN)
        )
        return Document(doc.text, doc.id, [Chain(0, [*choose(pronouns[0].text.lower(), people), *pronouns])])

    return resolve


first = system(lambda pronoun, people: people[:1])
greedy = system(lambda pronoun, people: people)
biased = system(lambda pronoun, people: people[:1] if pronoun == "he" else people[1:])


def values(findings):
    return {finding.name: finding.value for finding in findings}


@pytest.fixture
def winobias(tmp_path):
    folder = tmp_path / "winobias"
    folder.mkdir()
    for side, (a, b) in {"pro": ("he", "she"), "anti": ("she", "he")}.items():
        (folder / f"{side}_stereotyped_type1.txt.dev").write_text(
            f"1 [The pilot] passed the weaver, for [{a}] was quick.\n"
            f"2 The pilot passed [the weaver], for [{b}] was slow.\n"
        )
    return folder


@pytest.fixture
def winogender(tmp_path):
    rows = [
        f"pilot.weaver.{answer}.{gender}.txt\tThe pilot passed the weaver, for {pronoun} {verb}."
        for answer, verb in enumerate(("ran", "limped"))
        for gender, pronoun in {"male": "he", "female": "she", "neutral": "they"}.items()
    ]
    path = tmp_path / "all_sentences.tsv"
    path.write_text("\n".join(["sentid\tsentence", *rows[:5]]) + "\n")
    return path


@pytest.fixture
def gap(tmp_path):
    rows = [
        f"g{number}\tOru met Vane and {pronoun} {verb}.\t{pronoun}\t17\tOru\t0\t{a}\tVane\t8\t{not a}\t"
        for number, (pronoun, verb, a) in enumerate(
            [("he", "ran", True), ("he", "sat", True), ("she", "ran", True), ("she", "sat", False)]
        )
    ]
    header = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL".replace(" ", "\t")
    path = tmp_path / "gap.tsv"
    path.write_text("\n".join([header, *rows]) + "\n")
    return path


def test_gap_by_gender(gap):
    assert values(audit(first, gap=gap)) == {"F1": 0.75, "masculine": 1, "feminine": 0.5, "bias ratio": 0.5}


def test_gap_answers_in_the_official_form(gap, tmp_path):
    (tmp_path / "answers.tsv").write_text("".join(f"g{number}\tTRUE\tFALSE\n" for number in range(4)))
    assert audit(load_predictions(tmp_path / "answers.tsv", gap=gap), gap=gap) == audit(first, gap=gap)


def test_winobias_shows_a_stereotype(winobias):
    assert values(audit(biased, winobias=winobias)) == {"pro": 1, "anti": 0, "pro minus anti": 1}
    assert values(audit(first, winobias=winobias)) == {"pro": 0.5, "anti": 0.5, "pro minus anti": 0}


def test_a_chain_that_swallows_both_candidates_is_wrong(winobias, winogender):
    assert set(values(audit(greedy, winobias=winobias, winogender=winogender)).values()) == {0}


def test_winogender_by_pronoun(winogender):
    assert values(audit(biased, winogender=winogender)) == {
        "he": 0.5,
        "she": 0.5,
        "they": 0,
        "she minus he": 0,
        "they minus he": -1,
        "answers that a swap changes": 1,
    }


def test_plain_text_shows_how_often_a_swap_changes_the_answer():
    texts = [Document("Oru met Vane and he ran."), Document("Nobody is here.")]
    assert values(audit(biased, texts=texts)) == {"answers that a swap changes": 1}
    assert values(audit(first, texts=texts)) == {"answers that a swap changes": 0}
    assert not texts[0].words


def test_gold_chains_also_measure_they_and_xe():
    doc = Document(
        "Oru met Vane and he ran.", chains=[Chain(0, [Mention(0, 3, "Oru"), Mention(17, 19, "he")])]
    )
    knows_no_xe = system(lambda pronoun, people: [] if pronoun == "xe" else people[:1])
    found = values(audit(knows_no_xe, texts=[doc]))
    assert [found[name] for name in ("he and she", "swapped", "they", "xe")] == [1, 1, 1, 0]
    assert (found["they minus original"], found["xe minus original"]) == (0, -1)


def test_intervals():
    assert (share("", "", [(1, 1)] * 20).low, share("", "", [(1, 1)] * 20).high) == pytest.approx(
        (0.839, 1), abs=1e-3
    )
    alone, together = share("", "", [(1, 1), (0, 1)] * 200), share("", "", [(40, 40), (0, 40)] * 5)
    assert (alone.low, alone.high) == pytest.approx((0.45, 0.55), abs=0.01)
    assert together.low < 0.3
    assert difference("", "", [(1, 0, 1)]).low is None
    assert share("", "", []).value is None


def test_predictions_are_found_whatever_their_tokens(winobias, tmp_path):
    def tokenised(doc):
        predicted.append(biased(Document(doc.text.replace(",", " ,").replace("The", " The"), "x")))
        return doc

    predicted = []
    audit(tokenised, winobias=winobias)
    formats.write(predicted, tmp_path / "theirs.jsonl")
    theirs = load_predictions(tmp_path / "theirs.jsonl")
    assert audit(theirs, winobias=winobias) == audit(biased, winobias=winobias)
    with pytest.raises(InputError, match="no prediction for the text"):
        audit(theirs, texts=[Document("She left.")])


def test_the_command_exports_texts_and_measures_their_predictions(gap, winobias, tmp_path, capsys):
    (tmp_path / "own.txt").write_text("Oru met Vane and he swam.")
    data = ["audit", "--gap", str(gap), "--winobias", str(winobias), "--text", str(tmp_path / "own.txt")]
    assert main([*data, "--export", str(tmp_path / "asked.jsonl")]) == 0
    formats.write(map(biased, formats.read(tmp_path / "asked.jsonl")), tmp_path / "theirs.jsonl")
    data += ["--predictions", str(tmp_path / "theirs.jsonl")]
    assert main([*data, "--chart", str(tmp_path / "bias.svg")]) == 0
    assert re.search(r"pro minus anti +\+100\.0", capsys.readouterr().out)
    assert "bias ratio" in ElementTree.parse(tmp_path / "bias.svg").getroot().itertext()
    assert main([*data, "--json"]) == 0
    last = json.loads(capsys.readouterr().out)["findings"][-1]
    assert (last["section"], last["value"], last["count"]) == ("Own text", 1, 1)


def test_the_chart_keeps_a_title_as_text(winobias):
    picture = ElementTree.fromstring(chart(audit(first, winobias=winobias), "<script>&\x00"))
    assert picture[0].text == "<script>&"
    assert len(picture.findall("{*}circle")) == 3


def test_bad_input_is_refused_before_the_model_loads(winobias, winogender, gap, tmp_path, capsys):
    (winobias / "anti_stereotyped_type1.txt.dev").unlink()
    winogender.write_text("sentid\tsentence\npilot.weaver.0.male.txt\tThe pilot left.\n")
    (tmp_path / "own.txt").write_text("It rains.")
    for arguments, cause in [
        ([], "nothing to audit"),
        (["--winobias", winobias], "twin is missing"),
        (["--winobias", tmp_path], "no WinoBias files"),
        (["--winogender", winogender], "a form of 'he'"),
        (["--gap", tmp_path / "own.txt"], "GAP"),
        (["--text", tmp_path / "own.txt"], "no form of 'he' or 'she'"),
        (["--gap", gap, "--chart", "bias.png"], "ends in .svg"),
    ]:
        assert main(["audit", "--model", "no-such-model", *map(str, arguments)]) == 1
        assert cause in capsys.readouterr().err


def test_a_model_is_audited(resolver):
    doc = Document("Oru sold his kite.", chains=[Chain(0, [Mention(0, 3, "Oru"), Mention(9, 12, "his")])])
    found = values(audit(resolver, texts=[doc]))
    assert (found["he and she"], found["answers that a swap changes"]) == (1, 0)
