"""Documents with questions, and where in each the answers lie: FairytaleQA, QMSum and COVID-QA."""

import csv
import gzip
import io
import json
import re
import tarfile
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from anaphora.document import Span


class Question(NamedTuple):
    text: str
    answers: list[Span]


class Source(NamedTuple):
    title: str | None
    text: str
    questions: list[Question]


def members(folder: Path, ending: str, within: str = "") -> dict[str, str]:
    """The texts of the files with this ending in the folder's archives, by the rest of their names."""
    texts = {}
    for path in folder.glob("*.tar.gz"):
        with tarfile.open(path) as archive:
            for each in archive:
                if each.isfile() and each.name.endswith(ending) and within in each.name:
                    texts[PurePosixPath(each.name).name] = (
                        archive.extractfile(each).read().decode("utf-8-sig", "replace")
                    )
    return {name.removesuffix(ending): texts[name] for name in sorted(texts)}


def _joined(parts: list[str], gap: str) -> tuple[str, list[Span]]:
    starts = accumulate((len(part) + len(gap) for part in parts), initial=0)
    return gap.join(parts), [(start, start + len(part)) for start, part in zip(starts, parts, strict=False)]


def fairytaleqa(folder: Path) -> Iterator[Source]:
    """An answer is a section of the tale."""
    asked = members(folder, "-questions.csv")
    for name, table in members(folder, "-story.csv").items():
        rows = list(csv.DictReader(io.StringIO(table)))
        text, spans = _joined([row["text"].strip() for row in rows], "\n\n")
        sections = {row["section"]: span for row, span in zip(rows, spans, strict=True)}
        questions = [
            Question(row["question"], [sections[n] for n in numbers if n in sections])
            for row in csv.DictReader(io.StringIO(asked.get(name, "")))
            if (numbers := re.findall(r"\d+", row["cor_section"]))
        ]
        yield Source(name.replace("-", " ").capitalize(), text, questions)


def qmsum(folder: Path) -> Iterator[Source]:
    """An answer is a run of turns. A meeting has no title, and its marks such as `{pause}` are taken out."""
    for record in members(folder, ".json").values():
        meeting = json.loads(record)
        turns = [
            f"{turn['speaker']}: {' '.join(re.sub(r'[{][a-z]+[}]', '', turn['content']).split())}"
            for turn in meeting["meeting_transcripts"]
        ]
        text, spans = _joined(turns, "\n")
        questions = [
            Question(
                query["query"],
                [(spans[int(a)][0], spans[: int(b) + 1][-1][1]) for a, b in query["relevant_text_span"]],
            )
            for query in meeting["specific_query_list"]
        ]
        yield Source(None, text, questions)


def covidqa(folder: Path) -> Iterator[Source]:
    """An answer is a few words of a paper, whose first line is its title."""
    with gzip.open(next(folder.glob("*.json.gz"))) as file:
        papers = [paper["paragraphs"][0] for paper in json.load(file)["data"]]
    for paper in papers:
        questions = [
            Question(
                asked["question"],
                [(a["answer_start"], a["answer_start"] + len(a["text"])) for a in asked["answers"]],
            )
            for asked in paper["qas"]
        ]
        yield Source(paper["context"].strip().partition("\n")[0], paper["context"], questions)


READERS = {reader.__name__: reader for reader in (fairytaleqa, qmsum, covidqa)}
