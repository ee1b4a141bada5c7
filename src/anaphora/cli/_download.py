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
    parser.add_argument(
        "--device", choices=["cpu", "cuda"], default="cpu", help="the device to build for (default: cpu)"
    )


def run(args: argparse.Namespace) -> int:
    from anaphora._resolver import NEURAL, architecture_of, model_folder, split_options
    from anaphora.classic import ClassicConfig
    from anaphora.neural import ModelConfig, encoder_folder

    folder = model_folder(split_options(args.model)[0])
    if architecture_of(folder) != NEURAL:
        folder = model_folder(ClassicConfig.load(folder).parser)
    print(encoder_folder(folder, ModelConfig.load(folder), args.encoder, args.to, args.device))
    return 0
