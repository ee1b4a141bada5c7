"""Time fastcoref for `speed.py`: a JSON string a line in, its CPU-seconds a line out.

Run it in an environment of its own:

    pip install torch==2.13.0 fastcoref==2.1.6 transformers==4.57.6 datasets==4.8.5

The model has the shape of the published one (six RoBERTa layers, the same head) and untrained weights,
which cost the same time.
"""

import json
import logging
import sys
import tempfile
import time
import warnings

import datasets
import spacy
import torch
import transformers
from fastcoref import FCoref
from fastcoref.coref_models.modeling_fcoref import FCorefModel

BASE = "FacebookAI/roberta-base"
HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}


def main() -> None:
    torch.set_num_threads(1)
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    datasets.disable_progress_bars()
    config = transformers.AutoConfig.from_pretrained(BASE, num_hidden_layers=6)
    config.coref_head = HEAD
    with tempfile.TemporaryDirectory() as folder:
        FCorefModel(config).save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(BASE, add_prefix_space=True).save_pretrained(folder)
        model = FCoref(folder, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
        for line in sys.stdin:
            start = time.process_time()
            model.predict([json.loads(line)])
            print(time.process_time() - start, flush=True)


if __name__ == "__main__":
    main()
