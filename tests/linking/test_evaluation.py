import json

import pytest

from anaphora.errors import InputError
from anaphora.evaluation._linking import measure_linking
from anaphora.linking import read_fb15k, read_nsi
from anaphora.linking._starter import read_namenet, starter_entities
from anaphora.text import align


def with_identities(doc, *identities):
    for chain, identity in zip(doc.chains, identities, strict=True):
        if identity:
            chain.mentions[0].attributes["identity"] = identity
    for mention in align(doc).mentions:
        mention.head = mention.end_word - 1
    return doc


def test_linking_is_scored_by_wikidata_id(base, resolved, tmp_path):
    table = tmp_path / "wiki_map.tab"
    table.write_text("#header\nParis\tParis\tQ90\nParis%2C_Texas\tParis,_Texas\tQ830149\nTarn\tTarn\tQ7\n")
    gold = [
        with_identities(resolved("[Paris|place] and [Tarn|place 2]", "a"), "Paris", "Tarn"),
        with_identities(resolved("[Paris|place] or [Tarn|place 2]", "b"), "Paris%2C_Texas", "Tarn"),
        with_identities(resolved("[Ines Varga|person] left", "c"), None),
    ]
    scores = measure_linking(gold, gold, str(base.path), table)
    assert (scores["precision"], scores["recall"], scores["coverage"]) == (1 / 3, 1 / 2, 1 / 2)
    assert scores["across_documents"] == {"precision": 1 / 2, "recall": 1, "f1": 2 / 3, "pairs": 1}
    with pytest.raises(InputError, match="wiki_map"):
        measure_linking(gold, gold)
    with pytest.raises(InputError, match="no Wikipedia identities"):
        measure_linking(gold[2:], gold[2:], wiki_map=table)


def test_the_same_span_is_the_same_mention_whatever_its_head(base, resolved, tmp_path):
    (tmp_path / "wiki_map.tab").write_text("Sao\tSao\tQ1754\n")
    gold, predicted = (with_identities(resolved("[São Paulo|place] grew"), "Sao") for _ in range(2))
    gold.mentions[0].head = 0
    assert measure_linking([gold], [predicted], str(base.path), tmp_path / "wiki_map.tab")["precision"] == 1


def test_the_starter_base_takes_no_restricted_text_and_no_unused_title(resolved, tmp_path):
    (tmp_path / "noun.location.yaml").write_text(
        "1-n:\n  definition: [a river]\n  members: [Tarn, No]\n  wikidata: Q7\n2-n:\n  members: [Nowhere]\n"
    )
    docs = [with_identities(resolved(f"[{name}|place]"), "Tarn_River") for name in ("Old Tarn", "Great Tarn")]
    docs[0].meta["genre"], docs[1].meta["genre"] = "fiction", "news"
    table = {"Tarn River": ("Tarn River", "Q7"), "Unused": ("Unused", "Q8")}
    (entity,) = starter_entities(read_namenet(tmp_path), docs, table)
    assert entity.names == ("Tarn River", "Tarn", "No", "Great Tarn")
    assert entity.url == "https://en.wikipedia.org/wiki/Tarn_River"


def test_the_starter_base_takes_names_from_fb15k_and_brands_from_nsi(tmp_path):
    def entry(id, label, *aliases):
        url = f"https://en.wikipedia.org/wiki/{label.replace(' ', '_')}"
        fields = {"wikidata_id": id, "label": label, "alternatives": aliases, "wikipedia": url}
        return fields | {"description": "a college"}

    listed = [entry("Q1", "Tarn College", "TCM", "The Pit", "Tarn College of Art"), entry("Q2", "carpentry")]
    (tmp_path / "fb.json").write_text(json.dumps(dict(enumerate(listed))))
    brands = [("Q3", "Oru Bank"), ("Q3", "Oru"), ("Q1", "Campus Shop"), ("Q4", "大学")]
    items = [
        {"locationSet": {"include": ["pe"]}, "tags": {"brand": n, "brand:wikidata": q}} for q, n in brands
    ]
    (tmp_path / "brands/shop").mkdir(parents=True)
    (tmp_path / "brands/shop/books.json").write_text(json.dumps({"items": items}))
    college, firm = starter_entities([], [], {}, read_fb15k(tmp_path / "fb.json"), read_nsi(tmp_path))
    assert (college.names, college.type) == (("Tarn College", "TCM", "Tarn College of Art"), "organization")
    assert (firm.names, firm.description) == (("Oru", "Oru Bank"), "books company")
    with pytest.raises(InputError, match=r"books\.json: not FB15k"):
        read_fb15k(tmp_path / "brands/shop/books.json")
