"""Derive further corpora to train and measure on from those in a folder, and write them to its `derived/`.

    python scripts/derive_corpora.py corpora

docs/training.md lists them.
"""

from __future__ import annotations

import argparse
import gzip
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from anaphora import Chain, Document, Mention, formats
from anaphora.augment import first_names
from anaphora.document import Word
from anaphora.english import PARADIGMS, Case, lemma
from anaphora.text import align
from anaphora.winograd import Item, read_items

sys.path.insert(0, str(Path(__file__).parents[1]))
import labels

_OPENS_CLAUSE = r"(?i)(?:[,.;]|\b(?:because|so|but|since|as|and|(?:al)?though|while|that|when|if|until)) $"
_DETERMINER = r"(?:\b(?:[Tt]he|[Aa]n?|[Hh]is|[Hh]er|[Mm]y|[Oo]ur|[Tt]heir|[Ss]ome) (?:[\w-]+ ){0,2}?)?"
_LEFT_OUT = ("myfixit*", "openstax*", "qmsum*")
_PASSAGES = {"manuals": 700, "policies": 200, "contracts": 350, "mail": 300, "dialogues": 500, "tales": 250}


def bridged_gum(data: Path) -> Iterator[Document]:
    """GUM, with the anchors that its version 12 adds. Their status is then unknown: the versions differ."""
    for doc in formats.read(data / "gum/train"):
        path = data / f"gum12/train/{doc.id}.tsv.gz"
        lines = gzip.decompress(path.read_bytes()).decode().splitlines() if path.is_file() else []
        rows = [line.split("\t") for line in lines if re.match(r"\d+-\d+\t", line)]
        spans: dict[str, tuple[int, int]] = {}
        for number, row in enumerate(rows if len(rows) == len(doc.words) else []):
            for key in re.findall(r"\[(\d+)\]", row[3]):
                spans[key] = spans.get(key, (number, 0))[0], number + 1
        chains = {m.word_spans[0]: chain for chain in doc.chains for m in chain.mentions if m.word_spans}
        for row in rows:
            for kind, ends in zip(row[7].split("|"), re.findall(r"\[(\d+)_(\d+)\]", row[8]), strict=False):
                inferred, anchor = (chains.get(spans.get(key, (0, 0))) for key in ends)
                if kind.startswith("bridge:") and inferred and anchor and inferred is not anchor:
                    first = inferred.mentions[0]
                    if first.anchor is None and first.word_spans[:1] == (spans[ends[0]],):
                        first.anchor, first.status = anchor.id, None
        doc.source = {}
        yield doc


def _paradigm(item: Item) -> str | None:
    """The pronoun that fits both candidates, so that agreement gives nothing away."""
    genders = {first_names().gender.get(name.lower()) if name.istitle() else "" for name in item.candidates}
    if genders == {""} and item.around[0].lower().endswith("the "):
        nouns = [name.split()[-1].lower() for name in item.candidates]
        plural = {
            noun.endswith("s") and lemma(Word(0, 0, noun, upos="NOUN", xpos="NNS")) != noun for noun in nouns
        }
        return None if len(plural) > 1 else "they" if plural == {True} else "it"
    return {"feminine": "she", "masculine": "he"}.get(genders.pop() or "") if len(genders) == 1 else None


def with_pronoun(item: Item, name: str) -> Document | None:
    """A WinoGrande item with a pronoun for its blank, if the blank's case is plain to see."""
    paradigm, (before, after) = _paradigm(item), item.around
    before = before[:-4] if paradigm in ("it", "they") else before
    case: Case
    if owner := re.match(r" ?['’]s\b", after):
        case, after = "determiner", after[owner.end() :]
    elif re.search(_OPENS_CLAUSE, before) and re.match(r" \w", after):
        case = "subject"
    elif re.match(r" ?[.,]", after):
        case = "object"
    else:
        return None
    if paradigm is None:
        return None
    form = PARADIGMS[paradigm].form(case)
    form = form.title() if before.endswith(". ") else form
    text, chains = before + form + after, []
    for number, candidate in enumerate(item.candidates):
        article = _DETERMINER * (paradigm in ("it", "they"))
        found = re.finditer(rf"{article}\b(?i:{re.escape(candidate)})\b(?:['’]s\b)?", text)
        chains.append(Chain(number, [Mention(*each.span(), each[0]) for each in found]))
    one, other = ({at for m in chain.mentions for at in range(m.start, m.end)} for chain in chains)
    if one & other or not all(own and min(own) < len(before) for own in (one, other)):
        return None
    pronoun = Mention(len(before), len(before + form), form, attributes={"nearest": "blank"})
    chains[item.answer].mentions = sorted([*chains[item.answer].mentions, pronoun], key=lambda m: m.start)
    return align(Document(text, name, chains))


def winogrande(path: Path) -> Iterator[Document]:
    made = (with_pronoun(item, f"winogrande-{n}") for n, item in enumerate(read_items(path)))
    return filter(None, made)


def plain_text(data: Path) -> Iterator[Document]:
    """For a teacher to label: the unlabelled passages that may be trained on, GAP's, and users' text."""
    yield from (Document(doc.text, doc.id) for doc in formats.read(data / "gap/train"))
    for doc in formats.read(data / "unlabelled/train"):
        if not any(fnmatch(str(doc.id), pattern) for pattern in _LEFT_OUT):
            yield doc
    for genre, count in _PASSAGES.items():
        texts = labels.training_text(genre, data)[:count]
        yield from (Document(text, f"{genre}/{n}") for n, text in enumerate(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", help="only these")
    args = parser.parse_args()
    data = args.corpora
    corpora = {
        "gum": bridged_gum(data),
        "users": labels.documents("train", data),
        "kinds": labels.written_kinds("train"),
        "kinds-dev": labels.written_kinds("dev"),
        "winogrande": winogrande(data / "winogrande/train/requests.jsonl.gz"),
        "winogrande-dev": winogrande(data / "winogrande/dev/requests.jsonl.gz"),
        "text": plain_text(data),
    }
    (data / "derived").mkdir(exist_ok=True)
    for name in args.names or corpora:
        formats.write(corpora[name], data / "derived" / f"{name}.jsonl")


if __name__ == "__main__":
    main()
