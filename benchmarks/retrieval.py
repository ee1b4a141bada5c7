"""How often a search finds the passage with the answer: ours against LangChain's recursive splitter.

    pip install bm25s langchain-text-splitters
    python benchmarks/retrieval.py DATA --cache FOLDER

DATA has the folders `fairytaleqa`, `qmsum` and `covidqa`. A question is searched among the passages of its
own document, and then among those of the whole set. A passage is a hit if it overlaps the answer. Intervals
are 95%, from resampling documents. FOLDER keeps resolved documents and embeddings: empty it for a new model.
"""

import argparse
import json
import shelve
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import bm25s
import numpy as np
import onnxruntime
from _questions import READERS, Source
from huggingface_hub import hf_hub_download
from langchain_text_splitters import RecursiveCharacterTextSplitter
from tokenizers import Tokenizer

import anaphora
from anaphora import formats
from anaphora.document import Document, Span

DENSE = "Xenova/all-MiniLM-L6-v2"
LONGEST = 256
BASELINE = "LangChain"


class Passage(NamedTuple):
    start: int
    end: int
    text: str


Scorer = Callable[[list[str], list[str]], np.ndarray]
"""The scores of some passages for some questions, a row for each question."""


def bm25(questions: list[str], passages: list[str]) -> np.ndarray:
    index = bm25s.BM25()
    index.index(bm25s.tokenize(passages, show_progress=False), show_progress=False)
    asked = bm25s.tokenize(questions, return_ids=False, show_progress=False)
    return np.array([index.get_scores(words or [""]) for words in asked])


class Dense:
    """MiniLM in 8 bits, one text at a time, as quantised results depend on the rest of a batch."""

    def __init__(self, store: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(
            hf_hub_download(DENSE, "onnx/model_quantized.onnx"), options
        )
        settings = json.loads(Path(hf_hub_download(DENSE, "tokenizer.json")).read_bytes())
        tokenizer = Tokenizer.from_str(json.dumps(settings | {"padding": None, "truncation": None}))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._store = shelve.open(store)  # noqa: SIM115

    def _embed(self, text: str) -> np.ndarray:
        if text not in self._store:
            *pieces, last = self._tokenizer.encode(text).ids
            ids = np.array([[*pieces[: LONGEST - 1], last]])
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            mean = self._model.run(None, given)[0][0].mean(axis=0)
            self._store[text] = mean / np.linalg.norm(mean)
        return self._store[text]

    def __call__(self, questions: list[str], passages: list[str]) -> np.ndarray:
        return np.array([*map(self._embed, questions)]) @ np.array([*map(self._embed, passages)]).T


def resolved(sources: list[Source], path: Path) -> list[Document]:
    if not path.exists():
        resolver = anaphora.load(threads=1)
        formats.write((resolver(Document(each.text, title=each.title)) for each in sources), path)
    return list(formats.read(path))


def recursive(text: str, size: int) -> list[Span]:
    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=0, add_start_index=True)
    found = splitter.create_documents([text])
    return [(start := each.metadata["start_index"], start + len(each.page_content)) for each in found]


def systems(docs: list[Document], size: int, ablate: bool) -> Iterator[tuple[str, list[list[Passage]]]]:
    def each(cut: Callable[[Document], list[Passage]]) -> list[list[Passage]]:
        return [cut(doc) for doc in docs]

    def plain(doc: Document, size: int = size) -> list[Passage]:
        return [Passage(start, end, doc.text[start:end]) for start, end in recursive(doc.text, size)]

    def headed(doc: Document) -> list[Passage]:
        cut = anaphora.chunk(
            doc, boundaries=recursive(doc.text, size), pronouns=False, nominals=False, keywords=False
        )
        heads = (" > ".join(filter(None, (c.title, *c.headings))) for c in cut)
        return [
            Passage(c.start, c.end, f"{head}\n\n{c.text}".lstrip())
            for c, head in zip(cut, heads, strict=True)
        ]

    def ours(field: str = "contextualized", **options: bool) -> list[list[Passage]]:
        return each(
            lambda doc: [
                Passage(c.start, c.end, getattr(c, field)) for c in anaphora.chunk(doc, size, **options)
            ]
        )

    yield BASELINE, each(plain)
    yield "LangChain with headings", each(headed)
    yield "`contextualized`", ours()
    if ablate:
        yield "Our cuts alone", ours("text", pronouns=False, nominals=False)
        yield "`text`", ours("text")
        yield "`keywords=False`", ours(keywords=False)
        yield "`count_context=True`", ours(count_context=True)


def hits(sources: list[Source], passages: list[list[Passage]], score: Scorer) -> np.ndarray:
    """For each document, its questions with a hit at 1 and at 5, within it and then within the whole set."""
    everything = [passage for own in passages for passage in own]
    pooled = score([q.text for source in sources for q in source.questions], [p.text for p in everything])
    counts, row, column = np.zeros((len(sources), 4)), 0, 0
    for number, (source, own) in enumerate(zip(sources, passages, strict=True)):
        alone = score([question.text for question in source.questions], [passage.text for passage in own])
        for question, scores in zip(source.questions, alone, strict=True):
            right = [
                n for n, p in enumerate(own) if any(p.start < b and a < p.end for a, b in question.answers)
            ]
            tops = (
                np.argsort(-scores, kind="stable")[:5],
                np.argsort(-pooled[row], kind="stable")[:5] - column,
            )
            counts[number] += [np.isin(top[:k], right).any() for top in tops for k in (1, 5)]
            row += 1
        column += len(own)
    return counts


def cells(counts: np.ndarray, baseline: np.ndarray, asked: np.ndarray) -> Iterator[str]:
    """The baseline's recall with its interval; for the others, with their gain over it and that one's."""
    samples = np.random.default_rng(0).integers(len(asked), size=(2000, len(asked)))
    measured = counts if counts is baseline else counts - baseline
    low, high = np.percentile(100 * measured[samples].sum(1) / asked[samples].sum(1)[:, None], (2.5, 97.5), 0)
    for recall, gain, spread in zip(
        *(100 * each.sum(0) / asked.sum() for each in (counts, measured)), (high - low) / 2, strict=True
    ):
        yield (
            f"{recall:.1f} ±{spread:.1f}"
            if counts is baseline
            else f"{recall:.1f} ({gain:+.1f} ±{spread:.1f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=READERS, default=list(READERS))
    parser.add_argument("--split", default="dev", help="choose defaults on train, where a set has it")
    parser.add_argument("--every", type=int, default=1, help="take only every so many documents")
    parser.add_argument("--size", type=int, default=800)
    parser.add_argument("--ablate", action="store_true", help="also measure our parts, with BM25 alone")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    scorers: dict[str, Scorer] = {"BM25": bm25, "MiniLM": Dense(args.cache / "embeddings")}
    print("| Set | Search | Passages | Characters | At 1 | At 5 | Whole set, at 1 | Whole set, at 5 |")
    for name in args.sets:
        sources = list(READERS[name](args.data / name / args.split))[:: args.every]
        docs = resolved(sources, args.cache / f"{name}-{args.split}-{args.every}.jsonl")
        asked, baselines = np.array([len(source.questions) for source in sources]), {}
        for number, (system, passages) in enumerate(systems(docs, args.size, args.ablate)):
            span = np.mean([passage.end - passage.start for own in passages for passage in own])
            for search in list(scorers)[: 2 if number < 3 else 1]:
                counts = hits(sources, passages, scorers[search])
                figures = cells(counts, baselines.setdefault(search, counts), asked)
                print(f"| {name} | {search} | {system} | {span:.0f} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
