"""What is a kind of what, by WordNet."""

from functools import cache
from pathlib import Path


@cache
def _kinds() -> dict[str, str]:
    """Each category's kinds, between spaces."""
    lines = Path(__file__).with_name("kinds.txt").read_text("utf-8").splitlines()
    return {line[: line.index(" ")]: line + " " for line in lines if not line.startswith("#")}


def is_kind_of(noun: str, category: str) -> bool:
    """Whether WordNet has the lower-case noun under the category, in any sense of either."""
    return f" {noun} " in _kinds().get(category, "")
