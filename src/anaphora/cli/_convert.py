"""`anaphora convert`: write coreference files in another format."""

from __future__ import annotations

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from anaphora import formats
from anaphora.cli._console import complain
from anaphora.cli._io import add_encoding_option, add_inputs, input_paths, standard_output
from anaphora.errors import InputError

EXAMPLE = "anaphora convert corpora/litbank/dev/conll -o litbank-dev.conllu"


class _NothingRead(Exception):
    """Abandons the output, so that an earlier file is not replaced by an empty one."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_inputs(parser)
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="the file to write, or for brat the folder (default: standard output)",
    )
    add(
        "--from",
        dest="input_format",
        metavar="FORMAT",
        help=f"one of {', '.join(formats.READABLE)} (default: told from the content)",
    )
    add(
        "--to",
        dest="output_format",
        metavar="FORMAT",
        help=f"one of {', '.join(formats.WRITABLE)} (default: told from OUT's name, else jsonl)",
    )
    add_encoding_option(parser)
    add("--text-column", metavar="NAME", help="the column or JSON field with the text (default: text)")
    add("--id-column", metavar="NAME", help="the column or JSON field with the id (default: id)")
    add("--ontonotes", metavar="DIR", help="your OntoNotes as CoNLL-2012 files, for the words of ISNotes")


def run(args: argparse.Namespace) -> int:
    errors = written = 0

    def report(error: InputError) -> None:
        nonlocal errors
        errors += 1
        complain("error", error)

    names = args.inputs or ["-"]
    target = standard_output() if args.output in (None, "-") else args.output
    with (
        suppress(_NothingRead),
        formats.writer(target, args.output_format, inputs=input_paths(args)) as write,
    ):
        for name in names:
            docs = formats.read(
                getattr(sys.stdin, "buffer", sys.stdin) if name == "-" else name,
                args.input_format,
                on_error=report,
                text_column=args.text_column,
                id_column=args.id_column,
                ontonotes=args.ontonotes,
                encoding=args.encoding,
            )
            for doc in docs:
                if doc.id is None and len(names) > 1:
                    doc.id = f"{Path(name).stem}-{written + 1}"
                write(doc)
                written += 1
        if errors and not written:
            raise _NothingRead
    return 1 if errors else 0
