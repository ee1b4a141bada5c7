"""`anaphora evaluate`: run a model on a corpus and score it."""

from __future__ import annotations

import argparse
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import anaphora
from anaphora import evaluation, formats
from anaphora._files import atomic_write, check_not_input
from anaphora.cli import _io
from anaphora.cli._evaluation_text import sections
from anaphora.cli._progress import progress_bar, say
from anaphora.cli._score import add_scoring_options, conventions, read_documents
from anaphora.cli._tables import print_json, print_text
from anaphora.document import Document
from anaphora.errors import AnaphoraWarning, InputError
from anaphora.evaluation import (
    Choices,
    Input,
    Novel,
    answer_line,
    check_labelled,
    evaluate,
    guess_scheme,
    is_gap,
    is_pdnc,
    predict,
    read_answers,
    read_pdnc,
    score_gap,
    score_pdnc,
)
from anaphora.metrics import pair_documents
from anaphora.view.html import comparison

EXAMPLE = "anaphora evaluate corpora/gum/dev --model fast --input text"

MEASURES = ("rewriting", "linking", "quotations")
"""Modules of `anaphora.evaluation` with `measure(gold, predicted)`, which returns a section of the report."""

_INPUTS = {"text": "raw text", "words": "given words", "mentions": "given mentions"}
_MODEL_OPTIONS = ("model", "scheme", "threads", "encoder", "input", "gold_syntax", "gold_cast", "save")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a labelled file, or a folder of them")
    parser.add_argument(
        "--from", dest="format", metavar="FORMAT", help="the corpus's format (default: detected)"
    )
    _io.add_encoding_option(parser)
    add_scoring_options(parser)
    parser.add_argument(
        "--examples", type=_count, default=5, metavar="N", help="of each mistake (default: 5)"
    )
    parser.add_argument("--html", metavar="FILE", help="write a page with gold and predicted side by side")
    parser.add_argument(
        "--also",
        type=_measures,
        action="extend",
        default=[],
        metavar="NAME,...",
        help=f"further measures: {', '.join(MEASURES)}",
    )
    parser.add_argument(
        "--kb", metavar="FILE", help="the knowledge base for linking (default: the starter base)"
    )
    model = parser.add_argument_group("model")
    model.add_argument("--model", metavar="NAME|DIR", help="a model's name or folder (default: fast)")
    model.add_argument("--scheme", help="what counts as a mention (default: guessed from the corpus)")
    model.add_argument(
        "--input",
        choices=list(_INPUTS),
        help="what the model is given (default: words, with sentences and speakers, if the corpus has them)",
    )
    model.add_argument("--gold-syntax", action="store_true", help="also give the corpus's tags and trees")
    model.add_argument("--gold-cast", action="store_true", help="for PDNC: also give each novel's characters")
    model.add_argument("--threads", type=_io.positive, metavar="N", help="the most CPU threads to use")
    model.add_argument("--encoder", metavar="DIR", help="a folder with the base encoder")
    model.add_argument("--save", metavar="FILE", help="keep the predictions; a .jsonl file loses nothing")
    model.add_argument("--predictions", metavar="FILE", help="score saved predictions and run no model")


def _count(value: str) -> int:
    return 0 if value == "0" else _io.positive(value)


def _measures(value: str) -> list[str]:
    names = [name.strip() for name in value.split(",")]
    for name in names:
        if name not in MEASURES:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of: {', '.join(MEASURES)}")
    return names


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    report = _novels(args) if args.format is None and is_pdnc(args.corpus) else _corpus(args)
    if args.json:
        print_json(report)
    else:
        print_text([_heading(report), *sections(report)])
    return 0


def _novels(args: argparse.Namespace) -> dict[str, Any]:
    if args.html or args.also or args.gold_syntax or args.input not in (None, "text"):
        raise InputError(
            "PDNC has no words or chains, which --html, --also, --gold-syntax and --input need", args.corpus
        )
    novels = read_pdnc(args.corpus)
    texts = [Document(novel.text, novel.id) for novel in novels]
    setting: dict[str, Any] = {"corpus": args.corpus, "document_count": len(novels)}
    if args.predictions:
        setting["predictions"] = args.predictions
    args.scheme = args.scheme or "default"
    predicted = _saved(args, texts) if args.predictions else _run_model(args, texts, setting, novels)
    with _blaming(args.predictions or args.corpus):
        return setting | {"gold_cast": args.gold_cast, "pdnc": score_pdnc(novels, predicted)}


def _corpus(args: argparse.Namespace) -> dict[str, Any]:
    if args.gold_cast:
        raise InputError("--gold-cast is for PDNC, and this is no folder of its novels", args.corpus)
    gold = read_documents(args.corpus, args.format, args.encoding)
    with _blaming(args.corpus):
        check_labelled(gold)
        _check_distinct(gold)
    setting: dict[str, Any] = {"corpus": args.corpus, "document_count": len(gold)}
    if args.predictions:
        setting["predictions"] = args.predictions
    if _is_gap_table(args.predictions, gold):
        report = setting | {"gap": score_gap(gold, _gap_answers(args, gold))}
    else:
        with _page(args) as draw:
            predicted = _saved(args, gold) if args.predictions else _run_model(args, gold, setting)
            with _blaming(args.predictions or args.corpus):
                scored = evaluate(gold, predicted, args.match, args.singletons, examples=args.examples)
                draw(gold, predicted)
        report = setting | scored
        with _blaming(args.corpus):
            report |= {name: _measure(name, gold, predicted, args) for name in args.also}
    if not args.per_document:
        report.pop("documents", None)
    return report


def _check_options(args: argparse.Namespace) -> None:
    for name in _MODEL_OPTIONS if args.predictions else ():
        if getattr(args, name):
            raise InputError(
                f"--{name.replace('_', '-')} is for running a model, and --predictions runs none"
            )
    if args.kb and "linking" not in args.also:
        raise InputError("--kb is for --also linking")
    if args.html and args.save and Path(args.html).resolve() == Path(args.save).resolve():
        raise InputError("--html and --save name the same file", args.html)


def _check_distinct(gold: list[Document]) -> None:
    """Refuse a folder that holds one corpus in several formats, as LitBank's and OntoGUM's do."""
    openings = Counter((doc.id, "".join(doc.text[:200].split())[:20]) for doc in gold)
    for (id, _), count in openings.items():
        if id is not None and count > 1:
            raise InputError(
                f"{count} documents are called {id!r}; if the corpus is there in several formats, "
                "name the folder of one"
            )


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    """Name the file in errors that name none."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, error.source or path, error.line) from None


def _is_gap_table(path: str | None, gold: list[Document]) -> bool:
    """Whether a file of predictions is, by its name, in the form that GAP's own scorer takes."""
    return Path(path or "").suffix.lower() in (".tsv", ".csv") and all(map(is_gap, gold))


def _gap_answers(args: argparse.Namespace, gold: list[Document]) -> dict[str, Choices]:
    if args.html or args.also:
        raise InputError("this table has no chains, which --html and --also need", args.predictions)
    answers = read_answers(args.predictions)
    missing = [doc.id for doc in gold if doc.id not in answers]
    if len(missing) == len(gold):
        raise InputError(f"no answer has the id of an example, such as {missing[0]!r}", args.predictions)
    if missing:
        message = f"{len(missing):,} example(s) have no answer and count as missed, such as {missing[0]!r}"
        warnings.warn(message, AnaphoraWarning, stacklevel=1)
    return answers


@contextmanager
def _page(args: argparse.Namespace) -> Iterator[Callable[[list[Document], list[Document]], object]]:
    """Opens `--html` before the model runs, so that a bad name costs no time."""
    if args.html is None:
        yield lambda gold, predicted: None
        return
    for path in map(Path, filter(None, [args.corpus, args.predictions, args.kb])):
        check_not_input(args.html, path.rglob("*") if path.is_dir() else [path])
    with atomic_write(args.html) as stream:
        yield lambda gold, predicted: stream.write(
            comparison(gold, predicted, match=args.match, singletons=args.singletons)
        )


def _saved(args: argparse.Namespace, gold: list[Document]) -> list[Document]:
    with _blaming(args.predictions):
        return [response for _, response in pair_documents(gold, read_documents(args.predictions))]


def _run_model(
    args: argparse.Namespace, gold: list[Document], setting: dict[str, Any], novels: Sequence[Novel] = ()
) -> list[Document]:
    """Predict, saving on the way if asked, and note in `setting` how it was done."""
    input: Input = args.input or ("words" if all(doc.words for doc in gold) else "text")
    predicted: list[Document] = []
    with _saver(args, gold) as save, progress_bar("documents") as advance, _offering_syntax(gold):
        resolver = anaphora.load(args.model or "fast", threads=args.threads, encoder=args.encoder)
        scheme = args.scheme
        if scheme is None:
            scheme, reason = guess_scheme(gold, resolver.schemes)
            say(f"anaphora: using the scheme {scheme}, as {reason}; --scheme sets another")
        results = predict(resolver, gold, input, scheme=scheme, gold_syntax=args.gold_syntax)
        if args.gold_cast:
            results = (resolver(Document(n.text, n.id), scheme, cast=n.cast) for n in novels)
        for key, response in zip(gold, results, strict=True):
            save(key, response)
            predicted.append(response)
            advance(len(predicted), len(gold))
    setting.update(model=args.model or "fast", scheme=scheme, input=input, gold_syntax=args.gold_syntax)
    return predicted


@contextmanager
def _offering_syntax(gold: list[Document]) -> Iterator[None]:
    """A model that cannot parse asks for input with trees. If the corpus has them, say how to give them."""
    try:
        yield
    except InputError as error:
        lack, asks, _ = error.cause.partition(", so it needs input with tags")
        if asks and all(doc.words and all(w.upos and w.deprel for w in doc.words) for doc in gold):
            raise InputError(f"{lack}; add --gold-syntax to give it the corpus's tags and trees") from None
        raise


@contextmanager
def _saver(
    args: argparse.Namespace, gold: list[Document]
) -> Iterator[Callable[[Document, Document], object]]:
    """Opens `--save` before the model runs, so that a bad name costs no time."""
    if args.save is None:
        yield lambda key, response: None
    elif _is_gap_table(args.save, gold):
        check_not_input(args.save, formats.files(args.corpus, args.format))
        with atomic_write(args.save) as stream:
            yield lambda key, response: stream.write(answer_line(key, response))
    else:
        with formats.writer(args.save, inputs=[args.corpus]) as write:
            yield lambda key, response: write(response)


def _measure(name: str, gold: list[Document], predicted: list[Document], args: argparse.Namespace) -> Any:
    options = {"kb": args.kb, "wiki_map": _wiki_map(Path(args.corpus))} if name == "linking" else {}
    return getattr(evaluation, f"measure_{name}")(gold, predicted, **options)


def _wiki_map(corpus: Path) -> Path | None:
    """GUM's table of Wikidata ids, in or near the corpus's folder."""
    folders = [corpus.resolve(), *corpus.resolve().parents[:3]]
    places = (folder / name for folder in folders for name in ("wiki_map.tab", "coref/wiki_map.tab"))
    return next((place for place in places if place.is_file()), None)


def _heading(report: dict[str, Any]) -> str:
    if "predictions" in report:
        system = report["predictions"]
    else:
        given = _INPUTS[report["input"]] + (" and gold syntax" if report["gold_syntax"] else "")
        given += " and the listed characters" if report.get("gold_cast") else ""
        system = f"{report['model']}, scheme {report['scheme']}, from {given}"
    count = report["document_count"]
    if "match" in report:
        counted = conventions(count, report["match"], report["singletons"])
    else:
        counted = f"{count:,} {'example' if 'gap' in report else 'novel'}{'s' * (count != 1)}"
    return f"Corpus: {report['corpus']} ({counted})\nSystem: {system}"
