"""Callable classes for Ray Data's `map_batches`. Each worker loads the model once."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

from anaphora._serial import to_dict
from anaphora.batch import (
    RESOLVED,
    REWRITTEN,
    Job,
    Runner,
    array,
    chat_column_of,
    document_of,
    free_name,
    is_null,
    pa,
    result_arrays,
    text_column_of,
)
from anaphora.document import Document
from anaphora.errors import InputError
from anaphora.rewriting import rewrite

__all__ = ["Resolve", "Rewrite"]


class _Mapper:
    def __init__(self, job: Job, threads: int, text_column: str | None, kinds: Mapping[str, Any]) -> None:
        self._runner = Runner(job, threads)
        self._text_column, self._kinds = text_column, kinds
        _ = self._runner.resolver  # A wrong model fails now, and not on some later row.

    def __call__(self, batch: Any) -> Any:
        """The batch with the new columns, in the format that it came in: NumPy, pandas or Arrow."""
        is_arrow = isinstance(batch, pa.Table)
        names = list(batch.column_names if is_arrow else batch.keys())
        source = text_column_of(self._text_column, names)
        chat = None if self._text_column else chat_column_of(names)
        cells, chats = (
            batch[n].to_pylist() if is_arrow else batch[n].tolist() for n in (source, chat or source)
        )
        outcomes = [
            self._outcome(other, chat)
            if chat and is_null(cell) and not is_null(other)
            else self._outcome(cell, source)
            for cell, other in zip(cells, chats, strict=True)
        ]
        results = [None if isinstance(each, InputError) else each for each in outcomes]
        errors = [str(each) if isinstance(each, InputError) else None for each in outcomes]
        kinds = dict(self._kinds)
        if chat:  # Offsets count in the transcript.
            kinds.setdefault("text", pa.string())
        added = result_arrays(results, kinds) | {"error": array(errors, pa.string())}
        added = {free_name(name, names): column for name, column in added.items()}
        if is_arrow:
            for name, column in added.items():
                batch = batch.append_column(name, column)
            return batch
        if isinstance(batch, Mapping):
            return {**batch, **added}
        import pandas as pd

        return batch.assign(**{name: pd.arrays.ArrowExtensionArray(each) for name, each in added.items()})

    def _outcome(self, cell: Any, column: str) -> Any:
        try:
            doc = document_of(cell, column)
        except InputError as error:
            return error
        return self._runner(doc)


class Resolve(_Mapper):
    """Adds `chains` and the rest of a resolved document to each row, and `error` for a row that has none.

    `cast` goes to the resolver, and other keyword arguments to `anaphora.load`.
    Keep `threads` at the `num_cpus` of a worker.
    """

    def __init__(
        self, model: str = "fast", *, text_column: str | None = None, threads: int = 1, **options: Any
    ) -> None:
        cast = options.pop("cast", None)
        super().__init__(Job(model, options, finish=to_dict, cast=cast), threads, text_column, RESOLVED)


class Rewrite(_Mapper):
    """Adds `rewritten`, `edits` and `error` to each row.

    Takes the arguments of `Resolve`, and the keyword arguments of `anaphora.rewrite`.
    """

    def __init__(
        self, model: str = "fast", *, text_column: str | None = None, threads: int = 1, **options: Any
    ) -> None:
        rewriting = {key: options.pop(key) for key in inspect.signature(rewrite).parameters if key in options}
        cast = options.pop("cast", None)
        job = Job(model, options, finish=partial(_rewritten, **rewriting), cast=cast)
        super().__init__(job, threads, text_column, {"rewritten": pa.string(), **REWRITTEN})


def _rewritten(doc: Document, **options: Any) -> dict[str, Any]:
    result = rewrite(doc, **options).to_dict()
    return {"rewritten": result["text"], "edits": result["edits"], "text": doc.text}
