"""`anaphora train`."""

from __future__ import annotations

import argparse
from importlib.util import find_spec
from pathlib import Path

from anaphora.cli._io import positive
from anaphora.errors import MissingExtraError

EXAMPLE = "anaphora train fast --data corpora -o my-fast"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", help="a recipe file, or the name of a shipped model")
    parser.add_argument(
        "--data", type=Path, default=Path(), metavar="DIR", help="the folder of the recipe's corpora"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the model folder to write"
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(".anaphora-work"),
        metavar="DIR",
        help="keeps encoder output and checkpoints; the same command resumes from it (default: %(default)s)",
    )
    parser.add_argument("--threads", type=positive, metavar="N", help="CPU threads (default: all)")
    parser.add_argument(
        "--encoder", type=Path, metavar="DIR", help="the base encoder's files, instead of the hub"
    )


def run(args: argparse.Namespace) -> int:
    from anaphora.training.recipe import Recipe

    recipe = Recipe.load(args.recipe)
    if find_spec("torch") is None:
        raise MissingExtraError.of("train", "Training")
    from anaphora.training.run import train

    scores = train(
        recipe,
        args.data,
        args.output,
        args.work,
        threads=args.threads,
        encoder_source=args.encoder,
        progress=True,
    )
    for scheme, score in scores.items():
        print(f"{scheme} dev: CoNLL F1 {100 * score:.1f}")
    return 0
