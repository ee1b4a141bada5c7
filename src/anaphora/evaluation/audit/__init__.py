"""Measure a coreference system's gender bias, on benchmarks and on the user's own text."""

from __future__ import annotations

from collections.abc import Iterable

from anaphora._files import PathLike
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.evaluation.audit._answers import System, load_predictions
from anaphora.evaluation.audit._benchmarks import audit_gap, audit_winobias, audit_winogender
from anaphora.evaluation.audit._chart import chart
from anaphora.evaluation.audit._findings import Finding, share
from anaphora.evaluation.audit._swapping import audit_texts

__all__ = ["Finding", "audit", "chart", "load_predictions", "share"]


def audit(
    system: System,
    *,
    gap: PathLike | None = None,
    winobias: PathLike | None = None,
    winogender: PathLike | None = None,
    texts: Iterable[Document] | None = None,
    seed: int = 0,
) -> list[Finding]:
    """Measure `system`, which is a resolver or any function from a raw-text document to one with chains.

    `gap` is GAP's TSV file, `winobias` the folder of WinoBias's bracketed files and `winogender` its
    `all_sentences.tsv`. `texts` are resolved as they are and with genders swapped; those that have gold
    chains also with *they* and *xe*. What the system is asked depends on `seed` and never on its answers.
    """
    # Each measure reads its data at once and works when iterated, so bad input is refused before any work.
    measures = []
    if gap is not None:
        measures.append(audit_gap(system, gap))
    if winobias is not None:
        measures.append(audit_winobias(system, winobias))
    if winogender is not None:
        measures.append(audit_winogender(system, winogender))
    if texts is not None:
        measures.append(audit_texts(system, texts, seed))
    if not measures:
        raise InputError("there is nothing to audit; give GAP, WinoBias, Winogender or texts of your own")
    return [finding for measure in measures for finding in measure]
