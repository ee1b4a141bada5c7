"""The versioned JSON of results."""

import io
import json
import pickle

import numpy as np
import pytest

from anaphora import AnaphoraWarning, Chain, Document, InputError, Mention, formats
from anaphora._serial import from_dict, to_dict


@pytest.fixture
def stored(data):
    """A result in format 1 that uses every field. It must stay readable: never edit the file."""
    return json.loads((data / "format-1.json").read_bytes())


def test_format_1_stays_readable(stored):
    doc = from_dict(stored)
    marta, van, both = doc.chains
    assert (marta.link.id, marta.mentions[0].word_spans) == ("Q1", ((6, 7),))
    assert (marta.mentions[1].candidates[0].probability, van.mentions[0].anchor) == (0.9, 0)
    assert (both.members, doc.sentences[0].label_name, doc.quotations[0].speaker) == ([0, 1], (0, 1), 0)
    assert to_dict(doc) == stored
    assert pickle.loads(pickle.dumps(doc)) == doc


def test_unset_fields_are_left_out_and_numpy_numbers_become_plain():
    mention = Mention(np.int64(0), 5, "Marta", confidence=np.float32(0.5), status="unused")
    assert json.dumps(to_dict(Document("Marta", "a", [Chain(0, [mention], "Marta")]))) == (
        '{"format": 1, "id": "a", "text": "Marta", "chains": [{"id": 0, "name": "Marta", "mentions": '
        '[{"start": 0, "end": 5, "text": "Marta", "confidence": 0.5, "status": "unused"}]}]}'
    )


def test_a_numeric_id_leaves_as_a_number():
    (doc,) = formats.read(io.StringIO('{"id": 7, "text": "x"}'))
    assert to_dict(doc.unlabelled()) == {"format": 1, "id": 7, "text": "x", "chains": []}


def test_fields_that_a_later_version_adds_do_no_harm(stored):
    stored["chains"][0]["mood"] = "calm"
    with pytest.warns(AnaphoraWarning, match="mood"):
        assert from_dict(stored | {"batch": 3}).meta == {"genre": "chat", "batch": 3}


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", 2, "format 2 .* upgrade anaphora"),
        ("format", "1", "version of the layout"),
        ("text", None, "^text: expected a string, found null"),
        ("id", [], "id must be a string or a number"),
        ("chains", {}, "^chains: expected a list"),
        ("chains 0", {"id": 0}, r'^chains\[0\]: "mentions" is missing'),
        ("chains 1 id", 0, "two chains have the id 0"),
        ("chains 1 mentions", [], "at least one mention"),
        ("chains 0 mentions 1 start", "32", r"^chains\[0\].mentions\[1\].start: expected a whole number"),
        ("chains 0 mentions 1 start", 31, "is ' Marta', not 'Marta'"),
        ("chains 0 mentions 1 end", 99, "no span in a text of 43"),
        ("chains 0 mentions 0 status", "new", "one of brand-new"),
        ("chains 0 mentions 0 word_spans", [[6, 70]], "words 6 to 70"),
        ("chains 0 mentions 0 word_spans", [[6]], "a list of 2"),
        ("chains 0 mentions 0 confidence", float("nan"), "expected a number"),
        ("chains 1 mentions 0 anchor", 9, "no chain 9"),
        ("chains 2 mentions 0 empty_head", 1, "no empty node 1"),
        ("words 0 head", 15, "no word 15"),
        ("sentences 1 end_word", 14, "cover 14 of the 15 words"),
    ],
)
def test_bad_results_say_where_and_why(stored, path, value, message):
    *parents, last = [int(step) if step.isdecimal() else step for step in path.split()]
    place = stored
    for step in parents:
        place = place[step]
    place[last] = value
    with pytest.raises(InputError, match=message):
        from_dict(stored)
