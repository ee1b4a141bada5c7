"""The kinds of sentence that rewriting has to get right, given the right chains."""

from pathlib import Path

import pytest
from marked_text import marked

from anaphora import rewrite


def _examples():
    lines = Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines()
    lines = [line.replace("\\n", "\n") for line in lines if line and not line.startswith("# ")]
    return list(zip(lines[::2], lines[1::2], strict=True))


@pytest.mark.parametrize(("source", "expected"), _examples(), ids=lambda text: text[:40])
def test_without_syntax(source, expected):
    doc = marked(source)
    assert rewrite(doc).text == (doc.text if expected == "=" else expected)
