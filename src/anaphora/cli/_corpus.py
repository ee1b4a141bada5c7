"""`anaphora corpus`: list and download public corpora."""

from __future__ import annotations

import argparse
import textwrap

from anaphora.cli._progress import progress_bar
from anaphora.evaluation import CORPORA, PUBLISHER, download

EXAMPLE = "anaphora corpus download gum litbank --to corpora"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help="show the corpora and their licences")
    fetch = actions.add_parser(
        "download",
        help="fetch the train and dev splits from the publisher",
        epilog=f"example: {EXAMPLE}",
    )
    fetch.add_argument(
        "names", nargs="+", metavar="NAME", type=str.lower, choices=CORPORA, help=", ".join(CORPORA)
    )
    fetch.add_argument(
        "--to", default="corpora", metavar="DIR", help="the folder for the corpora (default: corpora)"
    )
    fetch.add_argument(
        "--mirror",
        default=PUBLISHER,
        metavar="URL",
        help="a server with the same OWNER/REPOSITORY/COMMIT/PATH layout as GitHub's raw files",
    )


def _describe(name: str) -> None:
    corpus = CORPORA[name]
    print(f"{name}: {corpus.summary}")
    for line in (f"Licence: {corpus.licence}", f"Credit: {corpus.credit}"):
        print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    "), flush=True)


def run(args: argparse.Namespace) -> int:
    for name in CORPORA if args.action == "list" else dict.fromkeys(args.names):
        _describe(name)
        if args.action == "download":
            with progress_bar("files", name) as advance:
                folder = download(name, args.to, mirror=args.mirror, progress=advance)
            print(f"  Ready in {folder}")
    return 0
