"""Build the classic models' list of noun classes from Open English WordNet and Namenet.

python scripts/build_nouns.py corpora/lexicons src/anaphora/classic/nouns.txt.gz
"""

import gzip
import math
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from anaphora.augment._lexicon import first_names

HEADER = """\
# format 1. A line has a word's likeliest class, after "+" what else it can be, and then the words.
# Written by scripts/build_nouns.py. Derived from Open English WordNet and Open English Namenet (CC BY 4.0),
# and from Global Name Data by Open Gender Tracking (CC BY 3.0; UK birth records under the Open Government
# Licence).
"""
# A synset with all these members, and everything below it, is of the kind.
KINDS = {
    "vehicle": {"conveyance", "transport"},
    "building": {"structure", "construction"},
    "clothing": {"clothing", "article of clothing"},
    "drink": {"beverage", "drink"},
    "text": {"writing", "written material"},
    "book": {"publication"},
    "organization": {"social group"},
    "road": {"road", "route"},
}
MERGED = {"book": "text", "road": "building"}
CLASSES_AS_KINDS = ("person", "animal", "food")
# Senses in these classes are often jocular or obscure: a dog is also a person, and a date a fruit.
DISCOUNTS = {"person": 0.8, "animal": 0.7, "plant": 0.5, "food": 0.8, "Tops": 0}


def synsets(folder: Path) -> dict[str, tuple[str, list[str], list[str]]]:
    """Each synset's class, members and hypernyms."""
    found = {}
    for path in sorted(folder.glob("noun.*.yaml.gz")):
        text = gzip.decompress(path.read_bytes()).decode()
        for key, body in re.findall(r"^(\S+):\n((?: .*\n)+)", text, re.MULTILINE):
            lists = dict(re.findall(r"^  (members|hypernym):\n((?:  - .*\n)+)", body, re.MULTILINE))
            members, above = (re.findall(r"- (.*)", lists.get(name, "")) for name in ("members", "hypernym"))
            found[key] = path.name.split(".")[1], members, above
    return found


def common_nouns(senses: dict[str, tuple[str, list[str], list[str]]]) -> dict[str, str]:
    """WordNet's files have no frequencies, so a sense counts for more the more senses lie below it."""

    @cache
    def ancestors(key: str) -> frozenset[str]:
        return frozenset({key}).union(*(ancestors(above) for above in senses[key][2] if above in senses))

    sizes = Counter(above for key in senses for above in ancestors(key))
    tops = {
        key: MERGED.get(kind, kind)
        for key, (name, members, _) in senses.items()
        for kind, needed in KINDS.items()
        if needed <= set(members) and name != "Tops" and sizes[key] > 30
    }
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    can_be: dict[str, set[str]] = defaultdict(set)
    for key, (name, members, _) in senses.items():
        kinds = {tops[above] for above in ancestors(key) if above in tops}
        own = next((kind for kind in ("organization", "vehicle", "building") if kind in kinds), name)
        for place, word in enumerate(members):
            if word.isalpha() and word.islower() and len(word) > 1:
                votes[word][own] += DISCOUNTS.get(name, 1) * (1 + math.log(sizes[key])) / (1 + place)
                can_be[word] |= kinds | {name}.intersection(CLASSES_AS_KINDS)
    best = {word: counts.most_common(1)[0][0] for word, counts in votes.items()}
    best |= dict.fromkeys(("person", "people", "individual", "human"), "person")
    best |= dict.fromkeys(("animal", "creature", "beast"), "animal") | {"food": "food", "time": "time"}
    return {w: "+".join([c, *sorted(can_be[w] - {c})]) for w, c in best.items() if c != "Tops"}


def main(lexicons: Path, output: Path) -> None:
    senses = synsets(lexicons / "oewn")
    labels = common_nouns(senses)
    for name, members, _ in [*senses.values(), *synsets(lexicons / "namenet").values()]:
        if name in ("location", "time"):
            labels |= {word: name for word in members if word.isalpha() and word.istitle()}
    for name, gender in first_names().gender.items():
        labels.setdefault(name.title(), f"{gender}-name")
    words = defaultdict(list)
    for word, label in sorted(labels.items()):
        words[label].append(word)
    text = HEADER + "".join(f"{label} {' '.join(words[label])}\n" for label in sorted(words))
    output.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
