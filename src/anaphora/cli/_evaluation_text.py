"""The report of `anaphora evaluate` as text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from anaphora.cli._tables import cell, documents_table, f1_table, scores_table, table

_TITLES = {
    "syntax": "Tagging and parsing",
    "entity_types": "Entity types, on found mentions",
    "information_status": "Information status, on found mentions",
    "anchors": "Anchors of inferables, on found mentions",
    "split_antecedents": "Split antecedents, on found entities",
    "expletives": "Expletives",
    "calibration": "Calibration of confidence",
    "rewriting": "Rewriting",
    "linking": "Entity linking",
    "quotations": "Quotations",
    "pdnc": "Speakers, and pronouns in speech, of the characters who are not minor",
}
_LONGEST_PHRASE = 60


def sections(report: Mapping[str, Any]) -> Iterator[str]:
    """The report's sections, each a block of lines."""
    if "gap" in report:
        scores = dict(report["gap"])
        bias = scores.pop("bias")
        ratio = "-" if bias is None else f"{bias:.3f}"
        yield _titled("GAP", f"{_measures(scores)}\nbias (feminine F1 / masculine F1): {ratio}")
    if "conll_f1" in report:
        yield scores_table(report)
    if "genres" in report:
        yield f1_table(
            "Genre", ((f"{name} ({row['documents']})", row) for name, row in report["genres"].items())
        )
    if "documents" in report:
        yield documents_table(report["documents"])
    if "forms" in report:
        for measure, title in (("mentions", "Mentions found, by form"), ("links", "Links, by form")):
            yield _titled(title, _measures({form: row[measure] for form, row in report["forms"].items()}))
    for name, title in _TITLES.items():
        if name in report:
            yield _titled(title, _measures(report[name]))
    for name, kind in report.get("mistakes", {}).items():
        examples = (f"{cell(example['document'])}: {_example(example)}" for example in kind["examples"])
        yield _titled(f"{_words(name).capitalize()}: {kind['count']:,}", "\n".join(examples))


def _words(name: str) -> str:
    return name.replace("_", " ")


def _titled(title: str, body: str) -> str:
    return f"{title}\n{textwrap.indent(body, '  ')}".rstrip()


def _measures(data: Mapping[str, Any]) -> str:
    """Any measure's data: single values on a line, then rows with the same fields as one table."""
    values, blocks = [], []
    tables: dict[tuple[str, ...], list[Sequence[Any]]] = {}
    for name, value in data.items():
        if isinstance(value, list):
            if value:
                blocks.append(table(list(map(_words, value[0])), (list(row.values()) for row in value)))
        elif not isinstance(value, Mapping):
            values.append(f"{_words(name)}: {cell(value)}")
        elif any(isinstance(inner, Mapping | list) for inner in value.values()):
            blocks.append(_titled(_words(name), _measures(value)))
        else:
            tables.setdefault(tuple(value), []).append([_words(name), *value.values()])
    rows = [table(["", *map(_words, fields)], each) for fields, each in tables.items()]
    return "\n".join(filter(None, [", ".join(values), *rows, *blocks]))


def _example(example: Mapping[str, Any]) -> str:
    if "parts" not in example:
        return cell(f"{example['before']}[{_short(example['text'])}]{example['after']}")
    parts = [f"{{{' | '.join(map(_short, part['texts']))}}} x{part['mentions']}" for part in example["parts"]]
    more = example["part_count"] - len(parts)
    return cell(" + ".join(parts + [f"{more} more"] * bool(more)))


def _short(text: str) -> str:
    half = _LONGEST_PHRASE // 2
    return text if len(text) <= _LONGEST_PHRASE else f"{text[:half]}...{text[-half:]}"
