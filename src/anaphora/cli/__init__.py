"""The `anaphora` command.

Each subcommand is the module `_NAME`, with `EXAMPLE`, `configure(parser)` and `run(args) -> int`.
Only the one that is asked for is imported.
"""

from __future__ import annotations

import argparse
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from anaphora.errors import AnaphoraError

COMMANDS = {
    "resolve": "find the coreference chains in texts",
    "rewrite": "replace pronouns by the names of what they refer to",
    "chunk": "cut texts into passages that stand alone",
    "serve": "answer requests over HTTP",
    "explain": "show the candidates and the evidence for a mention's link",
    "graph": "export entities and their relations as JSON or GraphML",
    "winograd": "choose a pronoun's referent where that takes common sense",
    "link": "link chains to a knowledge base and across documents",
    "kb": "build a knowledge base for entity linking",
    "score": "score a response against a key",
    "evaluate": "run a model on a corpus and score it",
    "convert": "convert between coreference file formats",
    "corpus": "download a public corpus",
    "augment": "write a copy of a corpus with genders or names swapped",
    "audit": "measure the gender bias of a model or of its predictions",
    "train": "train a model from a recipe",
    "download": "fetch and build the base encoder ahead of use",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="anaphora",
        description="Coreference resolution on a CPU.",
        epilog='example: echo "Marta sold her bicycle." | anaphora resolve',
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name == chosen:
            module = import_module(f"anaphora.cli._{name}")
            command.epilog = f"example:\n  {module.EXAMPLE}"
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"anaphora: warning: {message}", file=sys.stderr)


def _run(args: argparse.Namespace) -> int:
    """Run a subcommand with the library's notices and warnings on standard error."""
    logger = logging.getLogger("anaphora")
    handler, level = logging.StreamHandler(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status: int = args.run(args)
        sys.stdout.flush()
        return status
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        parser = _parser(arguments[0] if arguments else None)
        args = parser.parse_args(arguments)
        if args.version:
            from importlib.metadata import version

            print(f"anaphora {version('anaphora')}")
            return 0
        if args.command is None:
            parser.print_help(sys.stderr)
            return 2
        return _run(args)
    except BrokenPipeError:
        # The reader has gone (`| head`). Python flushes again at exit, so give it somewhere to write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except AnaphoraError as error:
        print(f"anaphora: error: {error}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"anaphora: error: {place}{error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
