import pickle
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, strategies as st

from anaphora.errors import AnaphoraWarning, InputError
from anaphora.linking import Entity, SQLiteBase, build_base


def found(base, name, limit=20):
    return [entity.id for entity in base.search(name, limit)]


def test_search_ignores_case_accents_and_marks(base):
    assert found(base, "sao-paulo") == ["Q1754"]
    assert found(base, "the UNIVERSITY of Tarn") == ["u1"]


def test_search_gives_whole_names_first_and_then_the_best_known(base):
    assert found(base, "Paris") == ["Q90", "Q167646", "Q830149"]
    assert found(base, "Paris", 1) == ["Q90"]
    assert found(base, "Mercury") == ["Q52162", "Q308"]


@pytest.mark.parametrize(
    "name",
    [
        "Paris OR Varga",
        "Par*",
        "NEAR(Ines Varga) x",
        "words: Paris",
        "Paris NOT Texas x",
        "' OR 1=1 --",
        '"',
        "",
    ],
)
def test_a_name_is_never_a_query(base, name):
    assert found(base, name) == []


@given(st.text(st.characters()))
def test_any_text_can_be_searched(base, text):
    assert len(base.search(text, 2)) <= 2


def test_a_base_gives_back_what_it_was_given(tmp_path):
    entities = [
        Entity(str(n), f"Name {n}", ("a|b", "c"), "t", "d", "https://e.org", "k", n) for n in range(1500)
    ]
    path = tmp_path / "odd #name?.sqlite"
    assert build_base(iter(entities), path, credit="ours") == 1500
    with SQLiteBase(path) as base:
        assert list(base) == entities[::-1]
        assert (base.get("7"), base.get("x"), base.credit) == (entities[7], None, "ours")
        assert len(pickle.loads(pickle.dumps(base))) == 1500


def test_the_same_entities_give_the_same_bytes(base, tmp_path):
    for name in "ab":
        build_base(base, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_repeated_id_is_merged_with_a_warning(tmp_path):
    entities = [Entity("1", "Tarn"), Entity("2", "Other"), Entity("1", "UTM", type="org", popularity=2)]
    with pytest.warns(AnaphoraWarning, match="1 repeated id"):
        build_base(entities, tmp_path / "base")
    assert SQLiteBase(tmp_path / "base").get("1") == Entity("1", "Tarn", ("UTM",), "org", popularity=2)


@pytest.mark.parametrize("entities", [[], [Entity("1", "Tarn"), Entity("2", " ")]])
def test_a_failed_build_leaves_the_old_base(tmp_path, entities):
    path = tmp_path / "base"
    path.write_text("old")
    with pytest.raises(InputError):
        build_base(entities, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_files_that_are_no_usable_base(base, tmp_path):
    path = tmp_path / "base"
    with pytest.raises(InputError, match="no such knowledge base"):
        SQLiteBase(path)
    path.write_text("id,name\n")
    with pytest.raises(InputError, match="not a knowledge base"):
        SQLiteBase(path)
    path.write_bytes(base.path.read_bytes()[:5000])
    with pytest.raises(InputError, match="cannot read"):
        SQLiteBase(path)
    path.write_bytes(base.path.read_bytes())
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        SQLiteBase(path)


def test_addresses_come_back_whether_written_out_as_in_format_1_or_not(tmp_path):
    urls = ["https://en.wikipedia.org/wiki/S%C3%A3o_Paulo", "https://example.org/wiki", "", "0"]
    urls.append("https://www.wikidata.org/wiki/Special:GoToLinkedPage/enwiki/Q5")
    entities = [Entity(f"Q{number}", "São Paulo", url=url) for number, url in enumerate(urls, 1)]
    build_base(entities, path := tmp_path / "base.sqlite")
    with SQLiteBase(path) as base:
        assert list(base) == entities
    with closing(sqlite3.connect(path)) as database, database:
        database.executemany("UPDATE entities SET url = ? WHERE id = ?", [(e.url, e.id) for e in entities])
        database.execute("PRAGMA user_version = 1")
    with SQLiteBase(path) as base:
        assert list(base) == entities
