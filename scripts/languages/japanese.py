"""KNP files, whose links and arcs join phrases without their modifiers, as whole noun phrases and trees."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from anaphora import Document
from anaphora.document import ROOT
from anaphora.text import WordFinder, align
from scripts.languages.shared import archived, root, with_chains

_TAGS = {"名詞": "NOUN", "動詞": "VERB", "形容詞": "ADJ", "助詞": "ADP", "判定詞": "AUX", "助動詞": "AUX"}
_TAGS |= {"特殊": "PUNCT", "副詞": "ADV", "指示詞": "DET", "連体詞": "DET", "接続詞": "CCONJ"}
_NAMED = re.compile("<NE:(?:PERSON|LOCATION|ORGANIZATION|ARTIFACT):")
_LINK = re.compile(r'<rel type="=構?" [^>]*sid="([^"]*)" id="(\d+)"')
_NOMINAL = ("NOUN", "PROPN", "PRON")
_FUNCTIONS = {"ADP": "case", "AUX": "aux", "PUNCT": "punct"}
_BY_PARTICLE = {"は": "nsubj", "が": "nsubj", "を": "obj", "の": "nmod"}


@dataclass
class _Morpheme:
    start: int
    end: int
    upos: str
    unit: tuple[str, str]  # what links point to


@dataclass
class _Phrase:
    """A bunsetsu: content words and their particles. One that is a `conjunct` is no part of its parent."""

    parent: int
    conjunct: bool
    morphemes: list[_Morpheme] = field(default_factory=list)

    @property
    def head(self) -> _Morpheme:
        return next((m for m in reversed(self.morphemes) if m.upos not in _FUNCTIONS), self.morphemes[-1])


def _upos(columns: list[str], line: str) -> str:
    kind, subkind = columns[3], columns[5]
    if _NAMED.search(line) and kind != "特殊":
        return "PROPN"
    if subkind == "名詞形態指示詞" or columns[0] in ("彼", "彼女"):
        return "PRON"
    if kind in ("接尾辞", "接頭辞"):
        return "NOUN" if subkind.startswith("名詞") else "AUX"
    return "ADP" if subkind in ("形式名詞", "副詞的名詞") else _TAGS.get(kind, "NOUN")


def _read(knp: str) -> tuple[str, list[_Phrase], dict[Hashable, Hashable]]:
    text, phrases, links = "", list[_Phrase](), dict[Hashable, Hashable]()
    sentence, unit, base = "", -1, 0
    for line in knp.splitlines():
        if line.startswith("# S-ID:"):
            sentence, unit, base = line.split()[1].removeprefix("S-ID:"), -1, len(phrases)
            text += "\n\n" if text and text[-1] != "。" else ""
        elif arc := re.match(r"([*+]) (-?\d+)([DPAI])", line):
            if arc[1] == "*":
                phrases.append(_Phrase(ROOT if arc[2] == "-1" else base + int(arc[2]), arc[3] != "D"))
            else:
                unit += 1
                links |= {(sentence, str(unit)): target for target in _LINK.findall(line)}
        elif len(columns := line.split(" ")) > 6:
            start, text = len(text), text + columns[0]
            phrases[-1].morphemes.append(
                _Morpheme(start, len(text), _upos(columns, line), (sentence, str(unit)))
            )
    return text, phrases, links


def _relation(text: str, phrase: _Phrase, parent: _Phrase) -> str:
    particles = text[phrase.head.end : phrase.morphemes[-1].end].rstrip("、，")
    if phrase.head.upos not in _NOMINAL:
        return "det" if phrase.head.upos == "DET" else "acl" if parent.head.upos in _NOMINAL else "advcl"
    return "nmod" if phrase.conjunct else _BY_PARTICLE.get(particles[-1:], "obl")


def _add_trees(doc: Document, phrases: list[_Phrase]) -> None:
    starts = [word.start for word in doc.words]

    def head_word(phrase: _Phrase) -> int:
        return bisect_right(starts, phrase.head.end - 1) - 1

    for phrase in phrases:
        head = head_word(phrase)
        for morpheme in phrase.morphemes:
            for number in range(
                bisect_right(starts, morpheme.start - 1), bisect_right(starts, morpheme.end - 1)
            ):
                word, is_copula = doc.words[number], morpheme.upos == "AUX" and phrase.head.upos in _NOMINAL
                word.upos, word.head = morpheme.upos, head
                word.deprel = "cop" if is_copula else _FUNCTIONS.get(morpheme.upos, "compound")
        word = doc.words[head]
        word.upos, word.head, word.deprel = phrase.head.upos, ROOT, "root"
        if phrase.parent != ROOT and (parent := head_word(phrases[phrase.parent])) != head:
            word.head, word.deprel = parent, _relation(doc.text, phrase, phrases[phrase.parent])


def wikipedia(folder: Path, find: WordFinder) -> Iterator[Document]:
    for name, knp in archived(folder, ".knp"):
        text, phrases, links = _read(knp)
        for phrase in phrases:
            # A noun before an ending of "to do" is a verb.
            if (
                phrase.head.upos == "VERB"
                and len(phrase.morphemes) > 1
                and phrase.morphemes[0].upos == "NOUN"
            ):
                phrase.morphemes[0].upos = "VERB"
        starts = [next((m for m in p.morphemes if m.upos != "PUNCT"), p.head).start for p in phrases]
        for number, phrase in enumerate(phrases):
            is_topic = text[phrase.head.end : phrase.morphemes[-1].end].rstrip("、，").endswith(("は", "で"))
            if phrase.parent > number and not phrase.conjunct and not is_topic:
                starts[phrase.parent] = min(starts[phrase.parent], starts[number])
        found = [
            (root(links, phrase.head.unit), start, phrase.head.end)
            for phrase, start in zip(phrases, starts, strict=True)
            if phrase.head.upos in _NOMINAL
        ]
        doc = align(with_chains(Document(text, Path(name).stem), found), find)
        _add_trees(doc, phrases)
        yield doc
