"""The `anaphora` command.

Each subcommand is the module `_NAME`, with `EXAMPLE`, `configure(parser)` and `run(args) -> int`.
Only the one that is asked for is imported.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from anaphora.cli._console import Terminated, complain, console, has_reader_gone
from anaphora.errors import AnaphoraError
from anaphora.view import printable

COMMANDS = {
    "resolve": "find the coreference chains in texts",
    "rewrite": "replace pronouns by the names of what they refer to",
    "chunk": "cut texts into passages that stand alone",
    "view": "draw a stored result or a corpus as a web page",
    "serve": "answer requests over HTTP",
    "explain": "show the candidates and the evidence for a mention's link",
    "graph": "export entities and their relations as JSON or GraphML",
    "characters": "list a book's people, what they say and do, and whom they meet",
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


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _Parser(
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


def _run(arguments: list[str]) -> int:
    parser = _parser(arguments[0] if arguments else None)
    args = parser.parse_args(arguments)
    if args.version:
        from importlib.metadata import version

        print(f"anaphora {version('anaphora')}")
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    status: int = args.run(args)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    with console():
        try:
            status = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
            return status
        except AnaphoraError as error:
            complain("error", error)
        except OSError as error:
            if has_reader_gone(error):
                return 141
            place = f"{error.filename}: " if error.filename else ""
            complain("error", f"{place}{error.strerror or error}")
        except Terminated as signal:
            return 128 + int(signal.args[0])
        except KeyboardInterrupt:
            return 130
    return 1
