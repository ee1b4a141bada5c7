"""Build the Winograd solver's lexicon from Open English WordNet and plain text.

python scripts/build_winograd_lexicon.py corpora/lexicons/oewn TEXT.jsonl.gz

TEXT has a `text` and a `licence` a line. Text under a non-commercial licence is left out.
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import yaml

from anaphora.winograd._knowledge import FORMAT, LEXICON, Lexicon
from anaphora.winograd._words import DETERMINERS, is_content, predicate, split, stem

# A word is more often meant in a sense of which it is the first name.
LATER_NAME = 0.3
TOPS = {"person": "person", "animal": "animal", "plant": "plant", "food": "food", "group": "group"}
PEOPLE = {"subjects": {"i", "he", "she", "we"}, "objects": {"me", "him", "us"}}
# Counts are pulled towards chance by this many made-up ones, and rarer words are left out.
PRIOR, LEAST = 20, 10

is_content, stem = cache(is_content), cache(stem)


def read_wordnet(folder: Path) -> dict[str, dict[str, float]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted(folder.glob("noun.*.gz")):
        with gzip.open(path) as file:
            synsets = yaml.load(file, yaml.CBaseLoader)
        for synset in synsets.values():
            kind = path.name.split(".")[1]
            kind = TOPS.get(synset["members"][0], "object") if kind == "Tops" else kind
            for number, noun in enumerate(synset["members"]):
                if noun.isalpha() and noun.islower() and len(noun) > 1:
                    counts[noun][kind] += LATER_NAME if number else 1
    return {
        noun: {kind: round(count / kinds.total(), 2) for kind, count in kinds.items()}
        for noun, kinds in counts.items()
    }


def uses(words: list[str], nouns: Lexicon) -> Iterator[tuple[str, str | None, dict[str, float]]]:
    """The places, words and classes in *the wall is thick*, *a thick wall* and *paint the wall*."""
    for number in range(1, len(words) - 3):
        before, word, after = words[number - 1 : number + 2]
        if word in PEOPLE["subjects"]:
            yield "subjects", predicate(words[number + 1 : number + 6]), {"person": 1}
        elif word in PEOPLE["objects"] and is_content(before):
            yield "objects", before, {"person": 1}
        elif word in DETERMINERS and is_content(after):
            head = number + 1 + (is_content(words[number + 2]) and words[number + 2] in nouns.senses)
            if classes := nouns.senses.get(nouns.lemma(words[head])):
                if head > number + 1:
                    yield "subjects", after, classes
                if is_content(before):
                    yield "objects", before, classes
                else:
                    yield "subjects", predicate(words[head + 1 : head + 6]), classes


def lifts(counts: dict[str, Counter[str]]) -> dict[str, dict[str, float]]:
    overall: Counter[str] = Counter()
    for kinds in counts.values():
        overall.update(kinds)
    chance = {kind: count / overall.total() for kind, count in overall.items()}
    return {
        word: {
            k: round((kinds[k] / p + PRIOR) / (kinds.total() + PRIOR), 2) or 0.01 for k, p in chance.items()
        }
        for word, kinds in counts.items()
        if kinds.total() >= LEAST
    }


def main(wordnet: Path, text: Path) -> None:
    senses = read_wordnet(wordnet)
    nouns = Lexicon(senses, {}, {})
    counts: dict[str, dict[str, Counter[str]]] = {place: defaultdict(Counter) for place in PEOPLE}
    with gzip.open(text, "rt", encoding="utf-8") as file:
        for record in map(json.loads, file):
            if "NC" not in record["licence"]:
                for place, word, classes in uses(split(record["text"].lower()), nouns):
                    if word:
                        counts[place][stem(word)].update(classes)
    fields = {"format": FORMAT, "senses": senses}
    fields |= {place: lifts(found) for place, found in counts.items()}
    LEXICON.write_bytes(gzip.compress(json.dumps(fields, separators=",:", sort_keys=True).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
