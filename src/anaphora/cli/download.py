"""`anaphora download`."""

from __future__ import annotations

import argparse
from pathlib import Path

EXAMPLE = "anaphora download --to offline    # elsewhere: ANAPHORA_CACHE=offline anaphora resolve notes.txt"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="fast", metavar="NAME|DIR", help="the model to prepare (default: fast)"
    )
    parser.add_argument(
        "--to", type=Path, metavar="DIR", help="a folder to copy to offline machines (default: the cache)"
    )
    parser.add_argument(
        "--encoder", type=Path, metavar="DIR", help="the base encoder's files, instead of the hub"
    )


def run(args: argparse.Namespace) -> int:
    from anaphora.encoder import prepare
    from anaphora.neural.config import ModelConfig
    from anaphora.resolver import model_folder

    print(prepare(ModelConfig.load(model_folder(args.model)).encoder, args.encoder, args.to))
    return 0
