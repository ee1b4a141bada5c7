import bz2
import gzip
import json
from dataclasses import asdict

import pytest

from anaphora.errors import AnaphoraWarning, InputError
from anaphora.linking import Entity, _sources, read_entities


def item(id, label, instance_of=None, **parts):
    snak = {"datavalue": {"value": {"id": instance_of}}} if instance_of else {"snaktype": "somevalue"}
    labels = {"en": {"language": "en", "value": label}}
    return {"type": "item", "id": id, "labels": labels, "claims": {"P31": [{"mainsnak": snak}]}, **parts}


ITEMS = [
    item(
        "Q1",
        "Ines Varga",
        "Q5",
        aliases={"en": [{"value": "I. Varga"}], "hu": [{"value": "Varga Ines"}]},
        descriptions={"en": {"value": "chemist"}},
        sitelinks={"enwiki": {"title": "Ines Varga (chemist)"}, "huwiki": {"title": "Varga Ines"}},
    ),
    item(
        "Q2",
        "",
        labels={"mul": {"value": "Tarn"}},
        aliases=[],
        descriptions={"en": {"value": "river in France"}},
    ),
    item("Q3", "Varga", "Q4167410"),
    item("Q4", "", labels={"de": {"value": "Nur Deutsch"}}),
    {**item("P5", "a property"), "type": "property"},
]
DUMP = "[\n" + ",\n".join(map(json.dumps, ITEMS)) + "\n]\n"
URL = "https://en.wikipedia.org/wiki/Ines_Varga_(chemist)"
OWN = [Entity("007", "Varga, Inés", ("IV", "Varga"), "person", popularity=12), Entity("8", "Tarn")]
TABLE = 'id,name,aliases,type,popularity\n007,"Varga, Inés",IV|Varga,person,12\n8,Tarn,,,\n'


@pytest.fixture
def read(tmp_path):
    def run(data):
        (tmp_path / "source").write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_entities(tmp_path / "source"))

    return run


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_a_dump(read, pack):
    assert read(pack(DUMP.encode())) == [
        Entity("Q1", "Ines Varga", ("I. Varga",), "person", "chemist", URL, popularity=2),
        Entity("Q2", "Tarn", (), "place", "river in France"),
    ]


def test_the_start_of_a_dump_warns(read):
    with pytest.warns(AnaphoraWarning, match="only the start"):
        assert len(read(DUMP.removesuffix("]\n"))) == 2


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        json.dumps([asdict(entity) for entity in OWN], indent=2),
        json.dumps([asdict(entity) for entity in OWN]),
        "Staff list\n\nPopularity;ID;Name;Other names;Type;Room\n"
        '12;007;Varga, Inés;"IV; Varga";person;4\n;;;\n;8;Tarn\n',
        '{"id": "007", "name": "Varga, Inés", "aliases": ["IV", "Varga"], "type": "person", '
        '"popularity": 12}\n\n{"id": 8, "name": "Tarn", "url": null, "room": {}}',
    ],
)
def test_the_users_own_entities(read, data):
    assert read(data) == OWN


def test_another_base_is_a_source(base):
    assert list(read_entities(base.path)) == list(base)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n", "empty"),
        ("a,b\n1,2\n", "headings id and name"),
        ("id,name\n1,Tarn\n2,\n", "line 3: the entity has no name"),
        ("id,name\n1,Varga, Ines\n", "line 2: 3 cells under 2 headings"),
        ('id,name\n1,"Tarn\n2,Other\n', "line 2: not CSV"),
        ("id,name,url\n1,Tarn,javascript:x\n", "line 2: the url"),
        ("id,name,popularity\n1,Tarn,-1\n", "line 2: the popularity must"),
        ('id,name,popularity\n1,Tarn,"1,234"\n', "ambiguous"),
        ("id;name;popularity\n1;Tarn;1.234\n", "ambiguous"),
        ('{"id": 1, "name": "Tarn"}\n{"id": 2, "na', "line 2: not JSON"),
        ('{"id": 1, "name": ["Tarn"]}', "line 1: the name must be text"),
        ('{"id": "Q1", "labels": {"en": "Tarn"}}', "line 1: not the shape of a Wikidata item"),
        (gzip.compress(DUMP.encode())[:-30], "damaged"),
        (bz2.compress(DUMP.encode())[:-30], "damaged"),
        (b"BZh9 not bzip2", "damaged"),
        (b"PK\x03\x04 a spreadsheet", "binary"),
    ],
)
def test_bad_sources_name_the_place_and_the_cause(read, data, message):
    with pytest.raises(InputError, match=message) as error:
        read(data)
    assert error.value.source.endswith("source")


def test_an_endless_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(_sources, "LONGEST_LINE", 100)
    with pytest.raises(InputError, match="line 1: the line is over the limit"):
        read(json.dumps(ITEMS))
