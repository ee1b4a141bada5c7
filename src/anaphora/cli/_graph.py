"""`anaphora graph`: the entities of texts and their relations, as one graph."""

from __future__ import annotations

import argparse

from anaphora.cli import _io
from anaphora.discourse import describe, entity_graph
from anaphora.document import Document

EXAMPLE = "anaphora graph story.txt --min-salience 0.2 -o story.graphml"


def configure(parser: argparse.ArgumentParser) -> None:
    _io.add_input_options(parser)
    _io.add_output_option(parser)
    parser.add_argument(
        "--to",
        choices=("json", "graphml"),
        help="default: graphml if OUT ends in .graphml or .xml, else json",
    )
    parser.add_argument(
        "--min-salience",
        type=_io.share,
        default=0.0,
        metavar="S",
        help="leave out entities of lower salience",
    )
    _io.add_model_options(parser)


def _described(doc: Document) -> Document:
    """A corpus's chains come without aliases and salience."""
    if all(chain.salience is None for chain in doc.chains):
        describe(doc)
    return doc


def run(args: argparse.Namespace) -> int:
    batch = _io.Batch(args)
    named_graphml = (args.output or "").lower().endswith((".graphml", ".xml"))
    with _io.open_output(args) as write:
        graph = entity_graph(
            map(_described, batch.resolved(keep_chains=True)), min_salience=args.min_salience
        )
        write(
            graph.to_graphml() if args.to == "graphml" or (named_graphml and not args.to) else graph.to_json()
        )
    return batch.status
