"""Fit the model of speakers, or show what each of its parts is worth.

    python benchmarks/speakers.py DATA --fit
    python benchmarks/speakers.py DATA

DATA has `litbank/train/quotations`, whole novels in `novels`, passages of LitBank's training books in
`unlabelled/train/text.jsonl.gz` and, for the ablation, `pdnc/dev`. No text of PDNC's novels is fitted on.
`fast` scores each text once, into the folder `--cache`. Each row of the ablation that leaves out a group of
cues is fitted anew, from one seed.
"""

import argparse
import gzip
import json
import re
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from _speaker_training import Example, averaged, fit, hidden_examples, labelled_example

import anaphora
from anaphora import formats, speakers, text
from anaphora.decoding import Model, Scores, Wishes, decode
from anaphora.document import Chain, Document
from anaphora.english import Tree
from anaphora.evaluation import read_pdnc, score_pdnc
from anaphora.speakers._model import SHIPPED, SpeakerModel, load_model
from anaphora.speakers._page import Page
from anaphora.speakers._people import People
from anaphora.speakers._turns import Turn, find_turns

IN_PDNC = ("11_", "208_", "1342_", "2641_", "5230_")
"""The Project Gutenberg numbers of the novels that are measured on."""
LEAST_SPEECH = 8
LABELLED_COPIES = 3
SEEDS = 3
GROUPS = {
    "Links of I, you, he and she": ("links",),
    "The tags of other turns": ("tagged", "pronoun tagged"),
    "Who is in the narration": ("acts", "pronoun acts", "appears", "subject"),
    "Who is spoken of": ("spoken of",),
    "The kind of person": ("traits",),
    "The pause before the turn": ("pause",),
    "The turn's form and its verb": ("manner", "verb", "words"),
}
COLUMNS = ("speakers", "addressees", "pronouns", "sure_pronouns")


def bare_chains(model: Model, doc: Document, cache: Path) -> Document:
    """The document as the decoder shows it to `speakers.attribute`."""
    path = cache / f"{doc.id}.npz"
    if not path.is_file():
        doc, reading = text.align(doc.unlabelled()), model.reading("default", Wishes())
        reading.read(doc)
        reading.scores(doc).save(path)
    scores, policy = Scores.load(path), model.policies["default"]
    decode(scores, replace(policy, rules=policy.rules - {"speech"}), Tree(scores.doc))
    return scores.doc


def fiction(data: Path) -> list[Document]:
    """The whole novels, and for each other book its passages of dialogue as chapters."""
    whole = {path.stem: path.read_text("utf-8-sig") for path in sorted(data.glob("novels/*.txt"))}
    passages = defaultdict(list)
    with gzip.open(data / "unlabelled/train/text.jsonl.gz", "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            speech = re.findall(r"(?m)^[\"“‘']", record["text"])
            if record["id"].startswith("litbank/") and len(speech) >= LEAST_SPEECH:
                passages[record["id"].split("/")[1]].append(record["text"])
    books = {
        name: "".join(f"Chapter {number}\n\n{each}\n\n" for number, each in enumerate(own, 1))
        for name, own in passages.items()
    }
    return [Document(book, name) for name, book in (books | whole).items() if not name.startswith(IN_PDNC)]


def examples(model: Model, data: Path, cache: Path) -> list[Example]:
    def read(doc: Document) -> tuple[People, list[Turn]]:
        doc = bare_chains(model, doc, cache)
        page = Page(doc, Tree(doc), text.quotations(doc))
        turns = find_turns(page, {})
        return People(page, turns), turns

    found, random = [], np.random.default_rng(0)
    for people, turns in map(read, fiction(data)):
        found += hidden_examples(people, turns, random) if turns else []
    for gold in formats.read(data / "litbank/train/quotations", "litbank"):
        if len(gold.quotations) >= LEAST_SPEECH and not gold.id.startswith(IN_PDNC):
            people, turns = read(gold)
            found += [labelled_example(people, turns, gold)] * LABELLED_COPIES if turns else []
    return found


def voiced(doc: Document) -> Document:
    """A copy with its quotations, and each mention in the chain of its first voice."""
    quotations, voices = speakers.attribute(doc, Tree(doc))
    first = {id(voice.mention): voice for voice in reversed(voices)}
    chains = [Chain(chain.id, []) for chain in doc.chains]
    for chain in doc.chains:
        for mention in chain.mentions:
            _, target, confidence = first.get(id(mention), (mention, chain.id, mention.confidence))
            chains[target].mentions.append(replace(mention, confidence=confidence))
    return Document(doc.text, chains=chains, quotations=quotations)


def ablate(model: Model, data: Path, cache: Path, training: list[Example]) -> None:
    novels = read_pdnc(data / "pdnc/dev")
    docs = [bare_chains(model, Document(novel.text, f"pdnc-{novel.id}"), cache) for novel in novels]

    def row(name: str, weights: SpeakerModel) -> None:
        with patch.object(speakers, "load_model", lambda: weights):
            scores = score_pdnc(novels, list(map(voiced, docs)))["all"]
        print(f"| {name} |", " | ".join(f"{100 * scores[column]:.1f}" for column in COLUMNS), "|", flush=True)

    start = time.process_time()
    for doc in docs:
        speakers.attribute(doc, Tree(doc))
    print(
        f"{time.process_time() - start:.1f} CPU-seconds for {sum(len(d.text.split()) for d in docs):,} words"
    )
    print("| Without |", " | ".join(COLUMNS), "|")
    shipped = load_model()
    row("Nothing", shipped)
    row("The bonus for alternation", replace(shipped, alternation=0))
    row("The likeness of words", replace(shipped, style=0))
    with patch("anaphora.speakers._dialogue.find_aliases", lambda *_: {}):
        row("Other names", shipped)
    with patch.object(speakers, "third_parties", lambda _: ()):
        row("Weighing he and she again", shipped)
    row("Averaging seeds", fit(training, 0))
    row(
        "LitBank's labels",
        fit([each for each in training if not each.scene.turns["pause: no paragraphs"][0]], 0),
    )
    for name, groups in GROUPS.items():
        row(name, fit(training, 0, groups))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("scores"), help="empty it when `fast` changes")
    parser.add_argument("--fit", action="store_true", help="write the shipped weights")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    model = anaphora.load("fast", threads=1)._model
    training = examples(model, args.data, args.cache)
    if args.fit:
        averaged([fit(training, seed) for seed in range(SEEDS)]).save(SHIPPED, "benchmarks/speakers.py --fit")
    else:
        ablate(model, args.data, args.cache, training)


if __name__ == "__main__":
    main()
