"""Plain-text tables of scores, shared by `score` and `evaluate`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from anaphora.view import printable

LABELS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "lea": "LEA",
    "blanc": "BLANC",
    "conll_f1": "CoNLL",
}


def cell(value: Any) -> str:
    """A value as it is shown. A float is a share, given in percent; control characters are escaped."""
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{100 * value:.2f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return printable(" ".join(str(value).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Columns under a header: the first to the left, the others to the right."""
    lines = [list(header), *([cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip()
        for line in lines
    )


def scores_table(scores: Mapping[str, Any]) -> str:
    """The metrics of `Scores.to_dict`, with the `intervals` beside them if it has them."""
    header = ["", "Recall", "Precision", "F1"]
    rows = [
        [label, "", "", scores[name]] if name == "conll_f1" else [label, *scores[name].values()]
        for name, label in LABELS.items()
    ]
    if intervals := scores.get("intervals"):
        header.append(f"{100 * intervals['level']:g}% interval")
        for row, name in zip(rows, LABELS, strict=True):
            row.append(between(intervals[name]))
    return table(header, rows)


def between(interval: Mapping[str, float]) -> str:
    return f"{cell(interval['low'])} to {cell(interval['high'])}"


def f1_table(title: str, scores: Iterable[tuple[str, Mapping[str, Any]]]) -> str:
    """One row of F1 scores for each named `Scores.to_dict`."""
    rows = (
        [label, *(row[name] if name == "conll_f1" else row[name]["f1"] for name in LABELS)]
        for label, row in scores
    )
    return table([title, *LABELS.values()], rows)


def documents_table(documents: Sequence[Mapping[str, Any]]) -> str:
    return f1_table(
        "Document", ((str(n if row["id"] is None else row["id"]), row) for n, row in enumerate(documents, 1))
    )


def print_json(data: Mapping[str, Any]) -> None:
    print(json.dumps(data, indent=2))


def print_text(sections: Iterable[str]) -> None:
    """Print with a blank line between sections, escaping what the output's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n\n".join(sections).encode(encoding, "backslashreplace").decode(encoding))
