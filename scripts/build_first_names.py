"""Build the augmenter's list of first names from Global Name Data and Open English WordNet.

python scripts/build_first_names.py corpora/lexicons src/anaphora/augment/first_names.txt
"""

import csv
import gzip
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from anaphora.english._names import TITLES, parse_name

HEADER = """\
# First names given to one sex in at least 95% of births, commonest first; "?" marks one that is also a
# word, a place or a date. Written by scripts/build_first_names.py. Derived from Global Name Data by Open
# Gender Tracking (CC BY 3.0; UK birth records under the Open Government Licence), and from Open English
# WordNet and Open English Namenet (CC BY 4.0).
"""
MONTHS = {"april", "may", "june", "august"}
PURITY = 0.95
COMMON = 400
# Recent births miss older names, so a name that someone famous bore needs fewer.
RARE = 6


def members(path: Path) -> Iterator[str]:
    """The words of a WordNet file's entries."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in re.findall(r"^  members:\n((?:  - .*\n)+)", file.read(), re.MULTILINE):
            yield from (line[4:] for line in block.splitlines())


def main(lexicons: Path, output: Path) -> None:
    famous = {name.split()[0] for name in members(lexicons / "namenet/noun.person.yaml.gz") if " " in name}
    ambiguous = {word for path in lexicons.glob("oewn/*.gz") for word in members(path) if word.islower()}
    for name in ("namenet/noun.location", "namenet/noun.object", "oewn/noun.time", "oewn/noun.person"):
        ambiguous.update(word.lower() for word in members(lexicons / f"{name}.yaml.gz"))
    rows = []
    with gzip.open(lexicons / "globalnamedata/ukprocessed.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            name, men, women = row["Name"], int(row["count.male"]), int(row["count.female"])
            known = name in famous and name.lower() not in ambiguous
            usable = (
                name.isalpha()
                and len(name) > 2
                and name.lower() not in TITLES | MONTHS
                and parse_name([name])
            )
            if usable and max(men, women) >= max(RARE if known else COMMON, PURITY * (men + women)):
                rows.append((-men - women, name.lower(), "M" if men > women else "F"))
    lines = []
    for label in "FM":
        names = [name + "?" * (name in ambiguous) for _, name, sex in sorted(rows) if sex == label]
        lines += [f"{label} {line}\n" for line in textwrap.wrap(" ".join(names), 106)]
    output.write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
