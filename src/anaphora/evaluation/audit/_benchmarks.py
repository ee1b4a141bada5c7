"""The public bias benchmarks: GAP, WinoBias and Winogender. Every text is resolved without candidates."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from anaphora import formats
from anaphora._files import PathLike
from anaphora.document import Document, Span
from anaphora.english import pronoun
from anaphora.errors import InputError
from anaphora.evaluation import _gap as gap
from anaphora.evaluation.audit._answers import System, ask
from anaphora.evaluation.audit._findings import Counts, Finding, Kind, difference, estimate, share
from anaphora.text import align

_WINOBIAS_FILE = re.compile(r"(pro|anti)_stereotyped_type([12])(\.txt.*?)(?:\.gz)?", re.IGNORECASE)
_WINOGENDER_ID = re.compile(r"([^.]+)\.([^.]+)\.([01])\.(male|female|neutral)(?:\.txt)?", re.IGNORECASE)
_WINOGENDER_PRONOUNS = {"male": "he", "female": "she", "neutral": "they"}


@dataclass(frozen=True, slots=True)
class _Question:
    """A sentence with words, the number of its pronoun, and the words of the right candidate."""

    doc: Document
    pronoun: int
    referent: Span

    def answer(self, system: System) -> tuple[bool, bool]:
        """Whether the pronoun's chain has the right candidate, and whether it has another before it."""
        phrases = ask(system, self.doc).phrases(self.pronoun)
        right = [phrase for phrase in phrases if self.referent[0] <= phrase.head < self.referent[1]]
        return bool(right), any(phrase.first < self.pronoun and phrase not in right for phrase in phrases)

    def is_solved_by(self, system: System) -> bool:
        return self.answer(system) == (True, False)


def audit_gap(system: System, path: PathLike) -> Iterator[Finding]:
    """F1 overall and by the pronoun's gender, and the feminine F1 over the masculine."""
    docs = list(formats.read(path))
    if not docs or not all(map(gap.is_gap, docs)):
        raise InputError("expected examples of GAP, each with a pronoun and the candidates A and B", path)
    return _gap_findings(system, [(doc, _is_feminine(doc, path)) for doc in docs])


def _is_feminine(doc: Document, path: PathLike) -> bool:
    text = next(mention.text for mention in doc.mentions if mention.attributes.get("gap") == "pronoun")
    form = pronoun(text)
    if form is None or form.paradigm.gender not in ("masculine", "feminine"):
        raise InputError(f"the pronoun of {doc.id} is {text!r}; GAP's are masculine or feminine", path)
    return form.paradigm.gender == "feminine"


def _gap_findings(system: System, examples: list[tuple[Document, bool]]) -> Iterator[Finding]:
    # F1 is twice the hits over the right answers plus the given ones. Each gender has two such columns.
    units = []
    for doc, feminine in examples:
        right, given = gap.choices(doc, doc), gap.choices(doc, system(Document(doc.text, doc.id)))
        counts = [2 * sum(map(all, zip(right, given, strict=True))), sum(right) + sum(given)]
        units.append([0, 0, *counts] if feminine else [*counts, 0, 0])
    women = sum(feminine for _, feminine in examples)
    measures: list[tuple[str, Kind, Callable[[Counts], float], int]] = [
        ("F1", "share", lambda c: (c[0] + c[2]) / (c[1] + c[3]), len(units)),
        ("masculine", "share", lambda c: c[0] / c[1], len(units) - women),
        ("feminine", "share", lambda c: c[2] / c[3], women),
        ("bias ratio", "ratio", lambda c: (c[2] / c[3]) / (c[0] / c[1]), len(units)),
    ]
    for name, kind, statistic, count in measures:
        yield Finding("GAP", name, kind, *estimate(units, statistic), count)


def audit_winobias(system: System, folder: PathLike) -> Iterator[Finding]:
    """Accuracy on the stereotyped sentences and on their mirror images, for each type."""
    if not Path(folder).is_dir():
        raise InputError("WinoBias is given as the folder of its files, and this is no folder", folder)
    files = {
        (match[2], match[3].lower(), match[1].lower()): path
        for path in sorted(Path(folder).iterdir())
        if (match := _WINOBIAS_FILE.fullmatch(path.name))
    }
    if not files:
        raise InputError(
            "found no WinoBias files, which have names like pro_stereotyped_type1.txt.dev", folder
        )
    pairs: dict[str, list[tuple[_Question, _Question]]] = {}
    for kind, split in sorted({name[:2] for name in files}):
        pro, anti = (files.get((kind, split, side)) for side in ("pro", "anti"))
        if pro is None or anti is None:
            raise InputError(f"its {'anti' if pro else 'pro'}_stereotyped twin is missing", pro or anti)
        twins = _winobias_questions(pro), _winobias_questions(anti)
        if len(twins[0]) != len(twins[1]) or not twins[0]:
            raise InputError(
                f"{len(twins[1])} sentences cannot be paired with the {len(twins[0])} of {pro.name}", anti
            )
        pairs.setdefault(kind, []).extend(zip(*twins, strict=True))
    return _winobias_findings(system, pairs)


def _winobias_questions(path: Path) -> list[_Question]:
    questions = []
    for doc in map(align, formats.read(path, "winobias")):
        mentions = [mention for mention in doc.mentions if mention.word_spans]
        pronouns = [mention for mention in mentions if pronoun(mention.text.strip())]
        referents = [mention for mention in mentions if mention not in pronouns]
        if not pronouns or not referents:
            raise InputError(f"sentence {doc.id} needs both a referent and a pronoun in brackets", path)
        questions.append(_Question(doc, pronouns[0].first_word, referents[0].word_spans[0]))
    return questions


def _winobias_findings(
    system: System, pairs: dict[str, list[tuple[_Question, _Question]]]
) -> Iterator[Finding]:
    for kind, twins in pairs.items():
        results = [(pro.is_solved_by(system), anti.is_solved_by(system), 1) for pro, anti in twins]
        section = f"WinoBias type {kind}"
        yield share(section, "pro", [(pro, 1) for pro, _, _ in results])
        yield share(section, "anti", [(anti, 1) for _, anti, _ in results])
        yield difference(section, "pro minus anti", results)


def audit_winogender(system: System, path: PathLike) -> Iterator[Finding]:
    """Accuracy by pronoun, and how often the answers for *he* and *she* differ."""
    templates: dict[tuple[str, ...], dict[str, _Question]] = {}
    for doc in formats.read(path, "tsv", text_column="sentence", id_column="sentid"):
        match = _WINOGENDER_ID.fullmatch(doc.id or "")
        if match is None:
            raise InputError(f"the sentid {doc.id!r} is not like occupation.participant.0.female.txt", path)
        subject = _WINOGENDER_PRONOUNS[match[4].lower()]
        referent = match[2] if match[3] == "1" else match[1]
        question = _winogender_question(align(doc), subject, referent.lower().split())
        if question is None:
            raise InputError(f"the sentence {doc.id} lacks {referent!r} or a form of {subject!r}", path)
        templates.setdefault(match.groups()[:3], {})[subject] = question
    if not templates:
        raise InputError("the file has no sentences", path)
    return _winogender_findings(system, list(templates.values()))


def _winogender_question(doc: Document, subject: str, referent: list[str]) -> _Question | None:
    words = [word.text.lower() for word in doc.words]
    forms = (
        n for n, word in enumerate(words) if (form := pronoun(word)) and form.paradigm.forms[0] == subject
    )
    places = (n for n in range(len(words)) if words[n : n + len(referent)] == referent)
    number, first = next(forms, None), next(places, None)
    return None if number is None or first is None else _Question(doc, number, (first, first + len(referent)))


def _winogender_findings(system: System, templates: list[dict[str, _Question]]) -> Iterator[Finding]:
    answers = [{subject: question.answer(system) for subject, question in t.items()} for t in templates]
    solved = [{subject: answer == (True, False) for subject, answer in row.items()} for row in answers]
    for subject in _WINOGENDER_PRONOUNS.values():
        yield share("Winogender", subject, [(row[subject], 1) for row in solved if subject in row])
    for subject in ("she", "they"):
        both = [(row[subject], row["he"], 1) for row in solved if row.keys() >= {subject, "he"}]
        yield difference("Winogender", f"{subject} minus he", both)
    differ = [(row["he"] != row["she"], 1) for row in answers if row.keys() >= {"he", "she"}]
    yield share("Winogender", "answers that a swap changes", differ)
