"""Build the augmenter's list of occupations from Open English WordNet.

python scripts/build_occupations.py corpora/lexicons/oewn TOKENIZER.json src/anaphora/augment/occupations.txt

The tokenizer is roberta-base's. A word that has a token of its own there is taken to be common.
"""

import gzip
import json
import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

import yaml
from build_first_names import members

from anaphora.english._gender import counterpart

HEADER = """\
# Common nouns for people by their work, which state no gender. Written by scripts/build_occupations.py.
# Derived from Open English WordNet (CC BY 4.0).
"""
KINDS = set(
    """worker professional creator scientist businessperson administrator entertainer communicator engineer
    adviser lawman athlete politician""".split()
)
# Nouns for those who do something; the others are often adjectives too.
AGENT = re.compile(r".{2,}([eo]r|ist|ian|ant|ent|ive|eon|ect|ic|ete|ee)")
# WordNet's nouns do not show that these are mostly adjectives, things or slights.
MISLEADING = set(
    """blaster closer cooper domestic drawer familiar fuller geek groom loader minimalist orderly passer
    private provincial slave spoiler tracker""".split()
)


def main(wordnet: Path, tokenizer: Path, output: Path) -> None:
    with gzip.open(wordnet / "noun.person.yaml.gz") as file:
        people = yaml.load(file, yaml.CSafeLoader)
    senses = Counter(word for path in wordnet.glob("*.gz") for word in members(path))
    personal = Counter(members(wordnet / "noun.person.yaml.gz"))
    common = json.loads(tokenizer.read_text("utf-8"))["model"]["vocab"]

    def works(id: str) -> bool:
        synset = people.get(id)
        return bool(synset) and (synset["members"][0] in KINDS or any(map(works, synset.get("hypernym", ()))))

    words = {
        word
        for id, synset in people.items()
        if (word := str(synset["members"][0])).islower() and f"Ġ{word}" in common and works(id)
        if personal[word] == senses[word] or (personal[word] > senses[word] / 2 and AGENT.fullmatch(word))
        if not counterpart(word) and not word.endswith(("man", "ess", "boy", "girl"))
    }
    output.write_text(
        HEADER + textwrap.fill(" ".join(sorted(words - MISLEADING)), 108) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
