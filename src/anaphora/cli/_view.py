"""`anaphora view`: draw stored results, or a corpus, without resolving them."""

from __future__ import annotations

import argparse
import sys
import warnings
from collections.abc import Iterable, Iterator

from anaphora.cli import _io
from anaphora.cli._progress import say
from anaphora.document import Document
from anaphora.errors import AnaphoraWarning
from anaphora.view import printable, render, wants_colour
from anaphora.view.html import page

EXAMPLE = """anaphora view story.json -o story.html
  anaphora view corpora/gum/dev -o gum.html"""


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument(
        "--singletons", action="store_true", help="also mark entities that are mentioned once"
    )


def run(args: argparse.Namespace) -> int:
    batch = _io.Batch(args)
    docs = _noting_bare(batch.documents())
    with _io.open_output(args) as write:
        if args.output is None and sys.stdout.isatty():
            for number, doc in enumerate(docs, 1):
                write(f"== {' '.join(printable(doc.id or str(number)).split())} ==\n")
                write(render(doc, colour=wants_colour(sys.stdout), singletons=args.singletons) + "\n")
            say("anaphora: for the web page, in which you can correct this, add -o page.html")
        else:
            write(page(docs, singletons=args.singletons))
    return batch.status


def _noting_bare(docs: Iterable[Document]) -> Iterator[Document]:
    has_chains = False
    for doc in docs:
        has_chains |= bool(doc.chains)
        yield doc
    if not has_chains:
        message = "the input has no chains; to find them, use `anaphora resolve --to html`"
        warnings.warn(message, AnaphoraWarning, stacklevel=1)
