"""Small documents of the kinds that went wrong, through the shipped model.

`cases.jsonl` is model-labelled, and laid out like the one above. The ending of `file` chooses the reader,
and with `may_stay` it is right too to leave the text unchanged.
"""

import json
from pathlib import Path

import pytest
from test_cases import corefer

import anaphora
from anaphora import formats

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(resolver, case, tmp_path):
    path = tmp_path / case.get("file", "case.txt")
    path.write_bytes(case["text"].encode())
    doc = resolver(next(formats.read(path)))
    assert [pair for pair in case["same"] if not corefer(doc, pair)] == [], doc.chains
    assert [pair for pair in case["different"] if corefer(doc, pair)] == [], doc.chains
    if "rewritten" in case:
        right = [case["rewritten"], case["text"]] if case.get("may_stay") else [case["rewritten"]]
        assert anaphora.rewrite(doc).text in right
