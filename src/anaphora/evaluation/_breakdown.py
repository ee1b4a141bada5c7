"""Scores by genre and by the form of mentions."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from anaphora.document import Document, Form, Mention
from anaphora.english import Tree, features
from anaphora.evaluation._aligned import Aligned, in_text_order
from anaphora.evaluation._calibration import outcomes
from anaphora.evaluation._labels import detection
from anaphora.metrics import Scores, combine

_GUM_ID = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_")


def by_genre(corpus: Sequence[Aligned], scores: Scores) -> dict[str, Any] | None:
    """The scores of each genre; None unless there are several."""
    genres = defaultdict(list)
    for aligned, document in zip(corpus, scores.documents, strict=True):
        genres[_genre(aligned.gold)].append(document)
    if len(genres) < 2:
        return None
    return {name: {"documents": len(docs)} | combine(docs).to_dict() for name, docs in sorted(genres.items())}


def _genre(doc: Document) -> str:
    in_id = _GUM_ID.match(str(doc.id))
    return str(doc.meta.get("genre") or (in_id[1] if in_id else "unknown"))


def by_form(corpus: Sequence[Aligned]) -> dict[str, Any]:
    """For each form, how well its mentions are found, and how well they are linked to earlier ones.

    A link is made by any mention but the first of a chain, and is judged as for calibration. A found
    mention has the form of its gold mention, so that recall is over the same mentions for every system.
    """
    counts = Counter(event for aligned in corpus for event in _events(aligned))
    return {
        form: {
            measure: detection(*(counts[form, measure, side] for side in ("gold", "predicted", "right")))
            for measure in ("mentions", "links")
        }
        for form in (*get_args(Form), "zero")
        if counts[form, "mentions", "gold"] or counts[form, "mentions", "predicted"]
    }


def _events(aligned: Aligned) -> Iterator[tuple[str, str, str]]:
    forms: dict[int, str] = {}
    tree = Tree(aligned.gold)
    for entity in aligned.alignment.key:
        for place, gold in enumerate(in_text_order(entity)):
            form = forms[id(gold)] = _form(aligned.gold, tree, gold)
            yield form, "mentions", "gold"
            if place:
                yield form, "links", "gold"
    right = {id(mention) for mention, is_right in outcomes(aligned) if is_right}
    tree = Tree(aligned.predicted)
    for entity in aligned.alignment.response:
        has_antecedent = False
        for place, mention in enumerate(in_text_order(entity)):
            match = aligned.gold_of(mention)
            form = forms[id(match)] if match else _form(aligned.predicted, tree, mention)
            yield form, "mentions", "predicted"
            if place:
                yield form, "links", "predicted"
            if match:
                yield form, "mentions", "right"
                if has_antecedent and id(mention) in right:
                    yield form, "links", "right"
                has_antecedent = True


def _form(doc: Document, tree: Tree, mention: Mention) -> str:
    return features(doc, tree, mention).form if mention.text else "zero"
