"""The lines of a document in CoNLL-U, without its coreference: those that were read, or new ones."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from anaphora.document import ROOT, Document, Sentence, Word
from anaphora.formats._conllu import META_KEYS, ROW_ID, SPACE_ESCAPES, comment
from anaphora.formats._output import kept

_ESCAPED_SPACES = {character: escape for escape, character in SPACE_ESCAPES.items()}


def _escape_spaces(text: str) -> str:
    return "".join(_ESCAPED_SPACES.get(c) or (f"\\u{ord(c):04X}" if c.isspace() else c) for c in text)


def _cell(text: str | None) -> str:
    return " ".join((text or "").split()) or "_"


def row_kind(line: str) -> str | None:
    """`word`, `-` for a multiword token, `.` for an empty node, or None for a comment."""
    row = ROW_ID.fullmatch(line.partition("\t")[0])
    return row[2] or "word" if row else None


def original_lines(doc: Document) -> list[list[str]] | None:
    """The lines that the reader kept, if they still fit, with any words and speakers changed since."""
    data = kept(doc, "conllu", sentences=list, fields=str)
    if data is None or len(data["sentences"]) != len(doc.sentences):
        return None
    if not {"eid", "GRP"} & set(data["fields"].split("-")):
        return None
    result, empty_nodes = [], 0
    for lines, sentence in zip(data["sentences"], doc.sentences, strict=True):
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            return None
        rows = [(row_kind(line), line.split("\t")) for line in lines if not line.startswith("#")]
        if not all(kind and len(cells) == 10 for kind, cells in rows):
            return None
        forms = [cells[1] for kind, cells in rows if kind == "word"]
        words = doc.words[sentence.first_word : sentence.end_word]
        if len(forms) != len(words):
            return None
        if forms != [word.text for word in words]:
            lines = [_reworded(line, doc, words) for line in lines]
        if sentence.speaker:
            speaker = f"# speaker = {_cell(sentence.speaker)}"
            lines = [speaker if line[:1] == "#" and comment(line)[0] == "speaker" else line for line in lines]
        result.append(lines)
        empty_nodes += sum(kind == "." for kind, _ in rows)
    return result if empty_nodes == len(doc.empty_nodes) else None


def _reworded(line: str, doc: Document, words: list[Word]) -> str:
    """A kept line of a sentence whose words have been changed. Columns that were empty stay so."""
    cells = line.split("\t")
    row = ROW_ID.fullmatch(cells[0])
    if row is None:
        is_text = comment(line)[0] == "text"
        return f"# text = {_cell(doc.text[words[0].start : words[-1].end])}" if is_text else line
    own = words[int(row[1]) - 1 : int(row[3] or row[1])]
    if row[2] == "-" and own:
        cells[1] = _cell(doc.text[own[0].start : own[-1].end])
    elif row[2] is None and own:
        word = own[0]
        cells[1] = _cell(word.text)
        for column, value in enumerate((word.lemma, word.upos, word.xpos, word.feats), 2):
            cells[column] = "_" if cells[column] == "_" else _cell(value)
    return "\t".join(cells)


def _heads(words: list[Word], first: int) -> list[str]:
    """A sentence's HEAD column. A link that leaves the sentence or closes a cycle goes to the root."""
    heads = [
        word.head - first + 1 if word.head is not None and 0 <= word.head - first < len(words) else 0
        for word in words
    ]
    walk = [0] * len(words)
    for start in range(1, len(words) + 1):
        number = start
        while number and not walk[number - 1]:
            walk[number - 1] = start
            if heads[number - 1] and walk[heads[number - 1] - 1] == start:
                heads[number - 1] = 0
            number = heads[number - 1]
    return ["_" if word.head is None else str(head) for word, head in zip(words, heads, strict=True)]


def _spacing(doc: Document, sentence: Sentence, first: int, end: int, next_paragraph: bool) -> str:
    """The MISC cell that lets a reader rebuild the space around the token with these words."""
    is_last = end == len(doc.words)
    gap = doc.text[doc.words[end - 1].end : None if is_last else doc.words[end].start]
    usual = "" if is_last else "\n\n" if next_paragraph and end == sentence.end_word else " "
    items = []
    if gap != usual:
        items.append(f"SpacesAfter={_escape_spaces(gap)}" if gap else "SpaceAfter=No")
    if first == 0 and doc.words[0].start:
        items.append(f"SpacesBefore={_escape_spaces(doc.text[: doc.words[0].start])}")
    return "|".join(items) or "_"


def new_lines(doc: Document, name: str) -> Iterator[list[str]]:
    """The lines of each sentence, without coreference, for a document that came from another format."""
    empty: dict[tuple[int, int], list[str]] = {}
    for node in doc.empty_nodes:
        sentence = doc.sentences[node.sentence]
        after = min(int(node.id.partition(".")[0]), sentence.end_word - sentence.first_word)
        rows = empty.setdefault((node.sentence, after), [])
        rows.append("\t".join([f"{after}.{len(rows) + 1}", *"_______", _cell(node.deps), "_"]))
    for index, sentence in enumerate(doc.sentences):
        words = doc.words[sentence.first_word : sentence.end_word]
        lines = [f"# meta::{k} = {_cell(str(doc.meta[k]))}" for k in META_KEYS if k in doc.meta and not index]
        lines += ["# newpar"] * sentence.starts_paragraph
        lines.append(f"# sent_id = {'_'.join(name.replace('/', ' ').split())}-{index + 1}")
        lines += [f"# speaker = {_cell(sentence.speaker)}"] * bool(sentence.speaker)
        lines += [f"# text = {_cell(doc.text[words[0].start : words[-1].end])}", *empty.get((index, 0), ())]
        heads = _heads(words, sentence.first_word)
        next_paragraph = any(each.starts_paragraph for each in doc.sentences[index + 1 : index + 2])
        done = 0
        for (start, end), group in groupby(words, lambda word: (word.start, word.end)):
            token, first = list(group), sentence.first_word + done
            misc = _spacing(doc, sentence, first, first + len(token), next_paragraph)
            if len(token) > 1:
                lines.append(
                    "\t".join(
                        [f"{done + 1}-{done + len(token)}", _cell(doc.text[start:end]), *"_______", misc]
                    )
                )
                misc = "_"
            for word in token:
                done += 1
                relation = "root" if word.head == ROOT and not word.deprel else word.deprel
                values = [word.text, word.lemma, word.upos, word.xpos, word.feats, heads[done - 1], relation]
                lines += [
                    "\t".join([str(done), *map(_cell, values), "_", misc]),
                    *empty.get((index, done), ()),
                ]
        yield lines
