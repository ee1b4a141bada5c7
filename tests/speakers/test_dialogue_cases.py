"""Short dialogues through the shipped model. `cases.jsonl` is model-labelled, as `../cases.jsonl` is."""

import json
from pathlib import Path

import pytest
from test_cases import corefer

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(resolver, case):
    doc = resolver(case["text"])
    assert [pair for pair in case["same"] if not corefer(doc, pair)] == [], doc.chains
    assert [pair for pair in case["different"] if corefer(doc, pair)] == [], doc.chains
