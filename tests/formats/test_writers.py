"""What the writers produce, and what they leave on disk."""

import csv
import gzip
import io
import json
from dataclasses import replace

import pytest
import udapi

from anaphora import AnaphoraWarning, Chain, Document, InputError, Mention, formats

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold everything")


def written(docs, format):
    stream = io.StringIO()
    formats.write(docs, stream, format)
    return stream.getvalue()


def resolved(doc):
    """A document as a resolver returns it: the same words with guessed syntax, and new chains."""
    result = doc.unlabelled()
    for word in result.words:
        word.upos, word.xpos = word.upos or "X", word.xpos or "FW"
        word.head = -1 if word.head is None else word.head
    result.chains = [Chain(0, [result.mention_of_words(0, 1), result.mention_of_words(1, 2)])]
    result.scheme = "default"
    return result


def raw(text, *chains, id="a"):
    groups = [[Mention(start, end, text[start:end]) for start, end in spans] for spans in chains]
    return Document(text, id, [Chain(number, group) for number, group in enumerate(groups)])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "format"),
    [("cafe.conllu", "conllu"), ("talk.conll", "conll"), ("novel.conll", "conll"), ("pets.jsonlines", "e2e")],
)
def test_a_file_is_written_as_it_was_read(data, name, format):
    assert written(formats.read(data / name), format) == (data / name).read_text("utf-8")


@pytest.mark.parametrize("name", ["talk.conll", "novel.conll", "mail.conll"])
def test_resolving_conll_keeps_its_other_columns(data, name):
    output = written(map(resolved, formats.read(data / name)), "conll").splitlines()
    original = (data / name).read_text("utf-8").splitlines()
    assert [line.rsplit("\t", 1)[0] for line in output] == [line.rsplit("\t", 1)[0] for line in original]
    assert [line.split("\t")[-1] for line in output[1:3]] == ["(0)", "(0)"]


def test_resolving_conllu_keeps_its_other_columns_and_none_of_its_chains(data):
    output = written(map(resolved, formats.read(data / "cafe.conllu")), "conllu")
    original = (data / "cafe.conllu").read_text("utf-8").splitlines()
    assert [line.split("\t")[:9] for line in output.splitlines()] == [
        line.split("\t")[:9] for line in original
    ]
    assert output.count("Entity=") == 2 and "Gloss=coffee-house" in output and "Bridge" not in output


def test_resolving_e2e_adds_predicted_clusters(data):
    record = json.loads(written(map(resolved, formats.read(data / "pets.jsonlines")), "e2e"))
    assert record.pop("predicted_clusters") == [[[0, 0], [1, 1]]]
    assert record == json.loads((data / "pets.jsonlines").read_bytes())


@pytest.mark.parametrize(
    ("name", "format", "kept"), [("cafe.conllu", "conllu", "Gloss="), ("talk.conll", "conll", "(V*)")]
)
def test_changed_words_and_speakers_reach_the_kept_columns(data, name, format, kept):
    doc = next(formats.read(data / name))
    old = doc.words[0].text
    new = "Kim!"[: len(old)]
    doc.text, doc.words[0].text, doc.words[0].lemma = doc.text.replace(old, new), new, new
    doc.sentences[0].speaker = "Lee"
    output = written(doc, format)
    assert old not in output and kept in output
    again = next(formats.read(io.StringIO(output)))
    assert (again.text, again.sentences[0].speaker) == (doc.text, "Lee")


@pytest.mark.parametrize("format", ["conll", "conllu", "e2e"])
def test_raw_text_is_segmented_and_words_are_split_at_mentions(chains, format):
    doc = raw("The antiMarta camp hates her.", [(8, 13), (25, 28)])
    (again,) = formats.read(io.StringIO(written(doc, format)))
    assert [word.text for word in again.words[:3]] == ["The", "anti", "Marta"]
    assert chains(again) == [["Marta", "her"]]
    assert doc.words == [] and doc.mentions[0].word_spans == ()


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("conll", "zero mentions, gaps in discontinuous mentions"),
        ("e2e", "bridging, split antecedents"),
        ("csv", "syntax"),
    ],
)
def test_one_warning_says_what_is_dropped(data, format, lost):
    with pytest.warns(AnaphoraWarning, match=lost) as caught:
        written(list(formats.read(data / "cafe.conllu")) * 2, format)
    assert len(caught) == 1


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_mentions_of_one_chain_that_cross_are_not_misbracketed(chains, format):
    with pytest.warns(AnaphoraWarning, match="cross another"):
        output = written(raw("a b c d", [(0, 5), (2, 7)]), format)
    assert chains(next(formats.read(io.StringIO(output)))) == [["a b c"]]


def udapi_entities(text):
    document = udapi.Document()
    document.from_conllu_string(text)
    return document.coref_entities


def test_udapi_finds_the_same_entities(data):
    (cafe,) = formats.read(data / "cafe.conllu")
    docs = [cafe, replace(cafe, id="anew", source={})]
    docs += [
        doc
        for name in ["talk.conll", "vet.conllua", "gene.xml", "gap.tsv"]
        for doc in formats.read(data / name)
    ]
    output = written(docs, "conllu")
    theirs = udapi_entities(output)
    ours = [
        sorted([doc.words[number].text for number in mention.words] for mention in chain.mentions)
        for doc in formats.read(io.StringIO(output))
        for chain in doc.chains
    ]
    found = [
        sorted([w.form for w in m.words if not w.is_empty()] for m in entity.mentions) for entity in theirs
    ]
    assert sorted(found) == sorted(ours) and len(ours) == sum(len(doc.chains) for doc in docs)
    mentions = [mention for entity in theirs for mention in entity.mentions]
    assert sum(bool(entity.split_ante) for entity in theirs) == 3
    assert sorted(link.relation for m in mentions for link in m.bridging) == ["part", "part", "poss"]
    assert [m.head.form for m in mentions if "," in m.span and m.words[0].form == "A"] == ["man", "man"]


def test_udapi_finds_the_same_entities_in_gum(shared):
    (doc,) = formats.read(shared / "conformance/samples/gum/GUM_academic_huh.conllu")
    for version in (doc, replace(doc, source={})):
        entities = udapi_entities(written(version, "conllu"))
        assert sorted(len(entity.mentions) for entity in entities) == sorted(
            len(c.mentions) for c in doc.chains
        )


def test_a_predicted_tree_with_a_cycle_is_written_as_a_tree():
    doc = Document.from_words([["a", "b", "c"], ["d"]])
    for word, head in zip(doc.words, [1, 2, 1, 0], strict=True):
        word.head = head
    output = written(doc, "conllu")
    assert [line.split("\t")[6] for line in output.splitlines() if "\t" in line] == ["2", "3", "0", "0"]


def test_formulas_in_the_table_of_mentions_stay_text():
    doc = raw('=SUM(A1) saw @bo, "it"', [(0, 8), (18, 22)], [(13, 16)], id="-1+2")
    rows = list(csv.DictReader(io.StringIO(written([doc, doc], "csv"), newline="")))
    assert [row["text"] for row in rows] == ["'=SUM(A1)", "'@bo", '"it"'] * 2
    assert (rows[0]["document"], rows[1]["chain"], rows[1]["start"]) == ("'-1+2", "1", "13")


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_json_is_one_object_or_a_list(count):
    value = json.loads(written([raw("x")] * count, "json"))
    record = {"format": 1, "id": "a", "text": "x", "chains": []}
    assert value == (record if count == 1 else [record] * count)


def test_a_json_line_is_one_line_for_every_reader():
    text = "a\u2028b\x85c\ud800"
    (line,) = written(raw(text), "jsonl").encode().decode().splitlines()
    assert json.loads(line)["text"] == text


def test_the_name_tells_the_format_and_the_compression(tmp_path):
    formats.write(raw("Hello."), tmp_path / "new" / "a.CONLLU.gz")
    assert gzip.decompress((tmp_path / "new" / "a.CONLLU.gz").read_bytes()).startswith(b"# newdoc id = a\n")
    with pytest.raises(InputError, match="does not tell"):
        formats.write([], tmp_path / "a.out")
    with pytest.raises(InputError, match="cannot write the format 'gap'"):
        formats.write([], tmp_path / "a.tsv", "gap")


@pytest.mark.parametrize(("name", "format"), [("old.jsonl", "jsonl"), ("folder", "brat"), (".", "brat")])
def test_a_failure_leaves_everything_as_it_was(tmp_path, name, format):
    def docs():
        yield raw("x")
        raise KeyboardInterrupt

    (tmp_path / "old.jsonl").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        formats.write(docs(), tmp_path / name, format)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.jsonl", "old")]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    real, link = tmp_path / "real.jsonl", tmp_path / "link.jsonl"
    real.touch(0o600)
    link.symlink_to(real)
    formats.write(raw("x"), link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600 and real.stat().st_size


def test_an_output_is_never_an_input(tmp_path):
    (tmp_path / "a.jsonl").write_text("old")
    (tmp_path / "link.jsonl").symlink_to(tmp_path / "a.jsonl")
    for inputs in ([tmp_path / "a.jsonl"], [tmp_path]):
        with (
            pytest.raises(InputError, match="replace an input"),
            formats.writer(tmp_path / "link.jsonl", inputs=inputs),
        ):
            pass
    assert (tmp_path / "a.jsonl").read_text() == "old"


def test_brat_goes_beside_its_own_text_but_never_over_another(tmp_path):
    text = tmp_path / "a.txt"
    text.write_text("Ann sat.")
    with formats.writer(tmp_path / "a.ann", inputs=[text]) as write:
        write(raw("Ann sat.", [(0, 3)]))
    assert (tmp_path / "a.ann").read_text() == "T1\tMention 0 3\tAnn\n"
    with (
        pytest.raises(InputError, match="replace an input"),
        formats.writer(tmp_path, "brat", inputs=[text]) as write,
    ):
        write(raw("Other words."))
    assert text.read_text() == "Ann sat."


def test_ids_become_distinct_file_names_inside_the_folder(tmp_path):
    formats.write([raw("x", id=id) for id in ["../up", "A", "a", None]], tmp_path / "out", "brat")
    assert len(list(formats.read(tmp_path / "out"))) == 4
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
