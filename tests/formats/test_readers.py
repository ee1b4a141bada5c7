"""What each reader finds in a well-formed file."""

import json
import shutil

import pytest

from anaphora import AnaphoraWarning, InputError, formats
from anaphora.document import ROOT


def test_conllu_text_words_and_sentences(data):
    (doc,) = formats.read(data / "cafe.conllu")
    assert doc.text == "Zoë's café opened.\n\nA man came in who limped, and she locked the door. Sat down."
    assert (doc.id, doc.meta) == ("cafe", {"genre": "fiction"})
    assert all(doc.text[word.start : word.end] == word.text for word in doc.words)
    assert [(word.head, word.deprel) for word in doc.words[2:4]] == [(3, "nsubj"), (ROOT, "root")]
    assert [(s.speaker, s.starts_paragraph) for s in doc.sentences] == [
        ("Narrator", True),
        (None, True),
        (None, False),
    ]


def test_conllu_discontinuous_zero_bridge_and_split_antecedent(data):
    (doc,) = formats.read(data / "cafe.conllu")
    cafe, zoe, man, door, both = doc.chains
    assert (zoe.name, zoe.entity_type, [m.text for m in zoe.mentions]) == ("Zoë", "person", ["Zoë", "she"])
    assert (man.mentions[0].word_spans, man.mentions[0].head) == (((5, 7), (9, 11)), 6)
    assert (door.mentions[0].anchor, door.mentions[0].attributes) == (cafe.id, {"bridge": "part"})
    zero = both.mentions[0]
    assert (zero.text, zero.empty_nodes, zero.empty_head, both.members) == ("", (0,), 0, [zoe.id, man.id])
    assert doc.source["conllu"]["heads"] == "field"


def test_gum_fields_with_heads_from_the_tree(read_bytes):
    (doc,), _ = read_bytes(
        "a.conllu",
        "# global.Entity = GRP-etype-infstat-salience-centering-minspan-link-identity\n"
        "1\tthe\t_\tDET\t_\t_\t2\tdet\t_\tEntity=(1-place-acc:com-nnnnn-cf1-2-sgl-Moon_%28band%29\n"
        "2\tMoon\t_\tPROPN\t_\t_\t0\troot\t_\tEntity=1)\n",
    )
    (mention,) = doc.mentions
    assert (mention.head, mention.status, doc.scheme) == (1, "unused", "gum")
    assert (mention.attributes["identity"], mention.attributes["link"]) == ("Moon_%28band%29", "sgl")
    assert doc.source["conllu"]["heads"] == "tree"


def test_words_that_are_not_pieces_of_their_token_share_its_span(read_bytes):
    rows = [("1-2", "del", "_"), ("1", "de", "_"), ("2", "el", "Entity=(e1"), ("3", "mar", "Entity=e1)")]
    (doc,), _ = read_bytes("a.conllu", "".join("\t".join([a, b, *"_______", c]) + "\n" for a, b, c in rows))
    assert [(word.start, word.end, word.text) for word in doc.words] == [
        (0, 3, "de"),
        (0, 3, "el"),
        (4, 7, "mar"),
    ]
    assert (doc.mentions[0].text, doc.mentions[0].head) == ("del mar", None)


def test_ontonotes_parts_speakers_and_escapes(data, chains):
    first, second = formats.read(data / "talk.conll")
    assert (first.id, second.id) == ("bc/talk/00/talk_0001", "bc/talk/00/talk_0001_1")
    assert (first.text, second.text) == ("José sold his van . That wreck ?", "Yes )")
    assert chains(first) == [["José", "his"], ["his van", "That wreck"]]
    assert [sentence.speaker for sentence in first.sentences] == ["Ann_Lee", "Bo"]
    assert (first.words[2].xpos, first.meta, first.scheme) == ("PRP$", {"genre": "bc"}, "ontonotes")


@pytest.mark.parametrize(("cell", "word"), [("كِتاب#kitAb#ktAb#kitAb", "كِتاب"), ("他们", "他们"), ("#", "#")])
def test_arabic_and_chinese_ontonotes(read_bytes, cell, word):
    row = f"nw/x   0   0   {cell}   NN   (TOP*)   -   -   -   -   *   (1)"
    (doc,), _ = read_bytes("x.v4_gold_conll", f"#begin document (nw/x); part 000\n{row}\n\n#end document\n")
    assert doc.mentions[0].text == word


@pytest.mark.parametrize(("name", "id"), [("novel.conll", "novel_brat"), ("nameless.conll", None)])
def test_litbank_and_ontogum_variants(data, chains, name, id):
    (doc,) = formats.read(data / name)
    assert (doc.id, doc.text, chains(doc)) == (id, "Renée fed her cat .", [["Renée", "her"], ["her cat"]])


def test_email_columns(data, chains):
    (doc,) = formats.read(data / "mail.conll")
    assert (doc.text, chains(doc), doc.sentences[1].speaker) == ("From : Ann I am # 1", [["Ann", "I"]], "Ann")


def test_repeated_spans_are_kept_for_the_scorer(read_bytes, chains):
    (doc,), _ = read_bytes("a", "#begin document (a);\na\t(1(1(3\nb\t3)1)1)\t\n#end document")
    assert chains(doc) == [["a b", "a b"], ["a b"]]


def test_e2e(data, chains, read_bytes):
    (doc,) = formats.read(data / "pets.jsonlines")
    assert (doc.id, chains(doc)) == ("nw/pets", [["Renée", "her"], ["her cat", "It"]])
    assert [sentence.speaker for sentence in doc.sentences] == [None, "Bo"]
    record = json.loads((data / "pets.jsonlines").read_bytes()) | {"predicted_clusters": [[[0, 0], [5, 5]]]}
    (predicted,), _ = read_bytes("out.jsonl", json.dumps(record))
    assert chains(predicted) == [["Renée", "It"]]


def test_json_records_keep_their_other_fields(data):
    docs = list(formats.read(data / "texts.jsonl"))
    assert [(doc.id, doc.meta) for doc in docs] == [("a", {"year": 1999}), ("7", {}), ("texts-3", {})]


@pytest.mark.parametrize("indent", [None, 2])
def test_json_list(read_bytes, indent):
    docs, errors = read_bytes(
        "a.json", json.dumps([{"Body": "x"}, {"Body": "y"}], indent=indent), text_column="body"
    )
    assert ([doc.text for doc in docs], errors) == (["x", "y"], [])


def test_messages_are_a_transcript(read_bytes):
    messages = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]
    for name, content in [("a.json", messages), ("a.jsonl", {"id": "a", "messages": messages})]:
        (doc,), _ = read_bytes(name, json.dumps(content))
        assert (doc.id, doc.text, doc.sentences[1].speaker) == (
            "a",
            "user: Hi.\nassistant: Hello.",
            "assistant",
        )


def test_csv(data):
    docs = list(formats.read(data / "texts.csv"))
    assert [doc.text for doc in docs] == [
        "Renée fed her cat, twice.",
        'She said "no".\nIt purred.',
        "Plain words.",
    ]
    assert (docs[0].id, docs[0].meta) == ("a", {"author": "Bo"})
    assert next(formats.read(data / "texts.csv", text_column="Author", id_column="author")).text == "Bo"


def test_csv_cell_longer_than_the_csv_module_allows(read_bytes):
    (doc,), _ = read_bytes("a.csv", 'text\n"' + "word, " * 30_000 + '"\n')
    assert len(doc.text) == 180_000


def test_gap(data, chains):
    first, second = formats.read(data / "gap.tsv")
    assert (chains(first), first.words) == ([["Zoë"], ["Ann", "she"]], [])
    assert [mention.attributes["gap"] for mention in first.mentions] == ["A", "B", "pronoun"]
    assert chains(second) == [["Al"], ["Bo"], ["he"]]


def test_winobias(data, chains):
    first, second = formats.read(data / "pro_stereotyped_type1.txt.dev")
    assert first.text == "The pilot thanked the florist because he got his roses."
    assert (chains(first), chains(second)) == ([["The pilot", "he", "his"]], [["the florist", "she"]])
    assert (second.id, second.meta) == ("pro_stereotyped_type1-2", {"stereotype": "pro", "type": 1})


def test_brat_relations(data, chains):
    (doc,) = formats.read(data / "story.ann")
    assert chains(doc) == [["Zoë", "She"], ["a café"], ["the door"], ["the window"]]
    assert (doc.chains[0].entity_type, doc.chains[2].mentions[0].anchor) == ("Person", 1)
    assert list(formats.read(data / "story.txt", "brat")) == [doc]


def test_brat_chain_labels_and_relations_that_are_not_coreference(data, read_bytes, tmp_path, chains):
    shutil.copy(data / "story.txt", tmp_path)
    spans = [
        "PROP_PER 0 3\tZoë",
        "Zoe-1 0 3\tZoë",
        "PRON_PER 19 22\tShe",
        "Zoe-1 19 22\tShe",
        "X 11 17\ta café",
    ]
    content = "".join(f"T{n}\t{span}\n" for n, span in enumerate(spans)) + "R1\tOwns Arg1:T0 Arg2:T4\n"
    with pytest.warns(AnaphoraWarning, match="Owns"):
        (doc,), _ = read_bytes("story.ann", content)
    assert (chains(doc), doc.chains[0].entity_type) == ([["Zoë", "She"], ["a café"]], "PER")


def test_litbank_quotations_take_their_chains_from_the_folder_beside(data, chains):
    (doc,) = formats.read(data / "litbank" / "quotations")
    assert chains(doc) == [["Renée", "her", "she"], ["a cook"]]
    assert [(doc.text[q.start : q.end], q.speaker) for q in doc.quotations] == [("“ Eat , ”", 0)]


@pytest.mark.parametrize("name", ["vet.conllua", "mmax", "mmax/Basedata/vet_words.xml"])
def test_arrau_in_both_layouts(data, name):
    (doc,) = formats.read(data / name)
    zoe, vet, them, van = doc.chains
    assert (doc.id, len(doc.sentences)) == ("vet", 2)
    assert (vet.mentions[0].word_spans, vet.mentions[0].head) == (((2, 4), (5, 7)), 3)
    assert (them.members, them.mentions[0].status) == ([zoe.id, vet.id], "old")
    assert van.mentions[0].attributes["bridge"] == "poss"
    assert van.mentions[0].anchor == (vet.id if name == "vet.conllua" else zoe.id)
    assert [(phrase.text, phrase.reason) for phrase in doc.non_referring] == [("It", "expletive")]


def isnotes_level(folder, shift):
    old = 'information_status="old" old_type="coreference"'
    markables = [
        f'id="m1" span="word_{1 + shift}" information_status="new"',
        f'id="m2" span="word_{6 + shift}..word_{7 + shift}" {old}',
        'id="m3" span="word_2" mention="no"',
        'id="m4" span="word_9" information_status="mediated" bridged_from="m3" bridge_type="event"',
    ]
    path = folder / "talk_0001_entity_level.xml"
    path.write_text("<markables>" + "".join(f"<markable {each}/>" for each in markables) + "</markables>")
    return path


def test_isnotes_over_ontonotes(data, tmp_path, chains):
    (tmp_path / "ontonotes" / "bc").mkdir(parents=True)
    shutil.copy(data / "talk.conll", tmp_path / "ontonotes" / "bc" / "talk_0001.v4_gold_conll")
    (doc,) = formats.read(isnotes_level(tmp_path, 0), ontonotes=tmp_path / "ontonotes")
    assert chains(doc) == [["José", "his"], ["sold"], ["his van", "That wreck"], ["Yes"]]
    assert (doc.mentions[-1].status, doc.mentions[-1].anchor) == ("inferable", 1)
    with pytest.raises(InputError, match="words are not the same"):
        list(formats.read(isnotes_level(tmp_path, 1), ontonotes=tmp_path / "ontonotes"))
    with pytest.raises(InputError, match="--ontonotes"):
        list(formats.read(isnotes_level(tmp_path, 0)))


def test_craft(data, chains):
    (doc,) = formats.read(data / "gene.xml")
    assert chains(doc) == [["Abc1", "the gene"], ["a gene"], ["red or blue cells"]]
    assert [doc.words[number].text for number in doc.chains[2].mentions[0].words] == ["red", "cells"]
    assert (doc.chains[1].mentions[0].attributes, doc.non_referring[0].text) == ({"appos": "attribute"}, "It")


def test_tne_layouts_agree(data, chains):
    released, page = formats.read(data / "tne.jsonl")
    assert released.text == page.text == "Mill shuts\n\nThe owner sold it."
    assert chains(released) == chains(page) == [["Mill", "it"], ["The owner"]]
    assert released.source == page.source == {"tne": {"links": [[[12, 21], [0, 4], "of"]]}}


@pytest.mark.parametrize(
    "text",
    [
        "# Title\n\nSome words.",
        "{not json} at all",
        "[1] A note.\n[2] More.",
        "<b>Bold</b> words",
        "1 [a] b [c]",
    ],
)
def test_prose_is_not_mistaken_for_a_format(read_bytes, text):
    (doc,), errors = read_bytes("notes", text)
    assert (doc.text, doc.chains, errors) == (text, [], [])


@pytest.mark.parametrize("name", ["cafe.conllu", "talk.conll", "pets.jsonlines", "gap.tsv", "vet.conllua"])
def test_content_wins_over_the_name(data, read_bytes, name):
    assert read_bytes("key.txt", (data / name).read_bytes()) == (list(formats.read(data / name)), [])


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("gum/GUM_academic_huh.conllu", (1097, 285, 170)),
        ("gum/GUM_academic_huh.gum.conll", (1097, 285, 170)),
        ("gum/GUM_academic_huh.ontogum.conll", (1097, 102, 36)),
        ("litbank/158_emma_brat.conll", (2063, 319, 61)),
        ("litbank/158_emma_brat.ann", (0, 319, 61)),
        ("conll-ua/TC-NCMB.key", (71, 5, 2)),
    ],
)
def test_published_samples(shared, name, counts):
    (doc,) = formats.read(shared / "conformance" / "samples" / name)
    assert (len(doc.words), len(doc.mentions), len(doc.chains)) == counts


def test_published_gum_sample_in_full(shared):
    (doc,) = formats.read(shared / "conformance/samples/gum/GUM_academic_huh.conllu")
    bridges = sum(
        1 + len(m.attributes.get("other_anchors", "").split()) for m in doc.mentions if m.anchor is not None
    )
    assert (len(doc.sentences), len(doc.empty_nodes), bridges) == (39, 2, 8)
    assert sum(bool(chain.members) for chain in doc.chains) == 3


@pytest.mark.parametrize(
    ("name", "markables", "bridges"), [("1100", 15, 1), ("1153", 31, 3), ("1298", 45, 9)]
)
def test_published_isnotes_levels_over_placeholder_words(shared, tmp_path, name, markables, bridges):
    """One of the 46 markables of wsj_1298 is no mention and anchors no bridge."""
    shutil.copy(shared / f"conformance/samples/isnotes/wsj_{name}_entity_level.xml", tmp_path)
    words = "".join(f'<word id="word_{number}">w</word>' for number in range(1, 400))
    (tmp_path / f"wsj_{name}_words.xml").write_text(f"<words>{words}</words>")
    (doc,) = formats.read(tmp_path)
    assert (len(doc.mentions), sum(m.anchor is not None for m in doc.mentions)) == (markables, bridges)
