"""Build the list of what each category noun covers, from Open English WordNet.

python scripts/build_kinds.py corpora/lexicons/oewn src/anaphora/discourse/kinds.txt corpora/{gum,tne}/train

A category noun is one that the corpora use, as *the* and nothing more, to refer back to another noun.
One with very many kinds keeps those that occur in the corpora. GUM's non-commercial genres are left out.
"""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from anaphora import Document, formats

HEADER = """\
# format 1. A category noun, and the nouns for its kinds. Written by scripts/build_kinds.py.
# Derived from Open English WordNet (CC BY 4.0).
"""
NON_COMMERCIAL = tuple(f"GUM_{genre}_" for genre in "essay fiction letter podcast reddit whow".split())
FEWEST, MOST = 10, 800  # A noun with more kinds, such as *thing*, says too little.


def categories(doc: Document) -> Iterator[str]:
    for chain in doc.chains:
        said: set[str] = set()
        for mention in chain.mentions:
            words = mention.text.lower().split()
            if len(words) == 2 and words[0] == "the" and said and words[1] not in said:
                yield words[1]
            said.update(words)


def main(wordnet: Path, output: Path, *corpora: Path) -> None:
    nouns: set[str] = set()
    attested: set[str] = set()
    for doc in (doc for corpus in corpora for doc in formats.read(corpus)):
        if not str(doc.id).startswith(NON_COMMERCIAL):
            nouns.update(categories(doc))
            attested.update(word.strip(".,") for word in doc.text.split())
    members, senses, below = {}, defaultdict(list), defaultdict(list)
    for path in sorted(wordnet.glob("noun.*.gz")):
        with gzip.open(path) as file:
            for id, synset in yaml.load(file, yaml.CSafeLoader).items():
                members[id] = list(map(str, synset["members"]))
                for word in members[id]:
                    senses[word].append(id)
                for above in synset.get("hypernym", ()):
                    below[above].append(id)

    def kinds(id: str) -> set[str]:
        return {word for kind in below[id] for word in (*members[kind], *kinds(kind))}

    lines = []
    for noun in sorted(nouns):
        words = {word for id in senses[noun] for word in kinds(id) if word.isalpha() and word.islower()}
        if len(words) > MOST:
            words &= attested
        if FEWEST <= len(words) <= MOST:
            lines.append(" ".join([noun, *sorted(words - {noun})]))
    output.write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
