"""Fit a shipped model's cues, thresholds and confidence again, as the last step of its recipe does.

    python scripts/retune.py fast corpora

The networks stay as they are. Run it after a change to the decoder or its cues.
"""

import argparse
import logging
from pathlib import Path

from anaphora._resolver import model_folder
from anaphora.training import Recipe
from anaphora.training._tuning import tune


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=["tiny", "fast", "accurate"])
    parser.add_argument("data", type=Path, help="the folder that `anaphora corpus download` filled")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    logging.info(tune(model_folder(args.model), Recipe.load(args.model), args.data, threads=1))


if __name__ == "__main__":
    main()
