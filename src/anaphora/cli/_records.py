"""Write a record for each document, as JSON Lines or Parquet, in a way that `--resume` can go on with."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from anaphora.batch import MODEL_FILES, PARQUET, Job, Journal, has_parquet_name
from anaphora.cli import _io
from anaphora.cli._progress import say
from anaphora.errors import InputError

FORMATS = ("jsonl", PARQUET)
_ENDINGS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "text", ".html": "html", ".htm": "html"}


def format_of(name: str) -> str | None:
    """The format that a file's name stands for, among those that the commands write themselves."""
    path = Path(name)
    ending = Path(path.stem).suffix if _io.is_gzipped(name) else path.suffix
    return PARQUET if has_parquet_name(name) else _ENDINGS.get(ending.lower())


def refuse_resume(args: argparse.Namespace) -> None:
    if args.resume:
        raise InputError("--resume needs -o with a JSON Lines or Parquet file")


def write(
    batch: _io.Batch, args: argparse.Namespace, to: str, job: Job, options: dict[str, Any] | None = None
) -> int:
    """Run a job whose results are lines of JSON, and give the exit status. `options` shape those lines."""
    target = args.output and Path(args.output)
    if not target or (target.exists() and not target.is_file()):
        refuse_resume(args)
        if to == PARQUET:
            raise InputError("Parquet is written to a file; name one with -o")
        with _io.open_output(args) as send, closing(batch.results(job)) as results:
            for _, line in results:
                for piece in _pieces(line):
                    send(piece)
        return batch.status

    _io.check_output(args)
    if to == PARQUET:
        from anaphora.batch import RESOLVED, REWRITTEN, write_parquet
    settings = {"command": args.command, "to": to, "model": job.model, "keep_chains": job.keep_chains}
    settings |= {"scheme": job.options["scheme"], "given_mentions": job.given_mentions} | (options or {})
    settings |= {
        "cast": _digest(job.cast),
        "corrections": _digest(job.corrections and [*job.corrections.items()]),
    }
    settings |= {"encoding": args.encoding, MODEL_FILES: _model_digest(job.model)}
    gzipped = to == PARQUET or _io.is_gzipped(args.output)
    with Journal(args.output, settings, resume=args.resume, gzipped=gzipped) as journal:
        had_failures = journal.saved.has_failures
        if journal.saved.documents:
            note = "; some were reported as bad" if had_failures else ""
            say(f"anaphora: resuming after document {journal.saved.documents:,}{note}")
        try:
            _fill(journal, batch, job, with_rows=to == PARQUET)
            if to == PARQUET:
                kinds = REWRITTEN if args.command == "rewrite" else RESOLVED
                with journal.converting() as stream:
                    write_parquet(journal.lines, stream, kinds, args.text_column, args.id_column)
            else:
                journal.publish()
        except KeyboardInterrupt:
            if journal.saved.documents:
                say(f"anaphora: stopped; --resume goes on after document {journal.saved.documents:,}")
            raise
    return int(had_failures) or batch.status


def _digest(value: Any) -> str | None:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12] if value else None


def _model_digest(model: str) -> str | None:
    """Of the model in a user's folder, which training may have replaced. Options may follow its name."""
    for folder in map(Path, filter(None, (model, model.rpartition(":")[0]))):
        if os.path.isfile(folder / "model.json"):  # noqa: PTH113
            digests = []
            for path in sorted(
                [folder / "model.json", *folder.rglob("*.onnx"), *folder.rglob("*.safetensors")]
            ):
                with path.open("rb") as stream:
                    digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
            return _digest(digests)
    return None


def _pieces(line: str | Iterable[str]) -> Iterable[str]:
    return [line] if isinstance(line, str) else line


def _fill(journal: Journal, batch: _io.Batch, job: Job, *, with_rows: bool) -> None:
    with closing(batch.results(job, journal)) as results:
        for record, line in results:
            entry = _pieces(line)
            if with_rows:
                entry = chain(
                    [f"[{json.dumps(record.row)},"], (piece.removesuffix("\n") for piece in entry), ["]\n"]
                )
            journal.add(record, entry, has_failures=bool(batch.status))
