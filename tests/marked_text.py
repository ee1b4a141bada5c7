"""Documents written as text with marked mentions, for tests of what is done with chains."""

import re

from anaphora import Chain, Document, Mention
from anaphora.english._naming import name_chains
from anaphora.text import align

_MARK = re.compile(r"\{(?P<chain>\d)(?:@(?P<confidence>[\d.]+))? |\}")
_UPOS = {
    "NNP": "PROPN",
    "NN": "NOUN",
    "VB": "VERB",
    "MD": "AUX",
    "PRP": "PRON",
    "WP": "PRON",
    "DT": "DET",
    "JJ": "ADJ",
    "RB": "ADV",
    "IN": "ADP",
    "CC": "CCONJ",
    "CD": "NUM",
}


def marked(source, syntax=None):
    """`{1 Marta} sold {1@0.9 her} bicycle` has chain 1, and a confidence for *her*.

    `syntax` gives each word as `TAG:head:relation`, with heads counted from 1 through the document.
    Without it the document has no words, like a corpus that holds only offsets.
    """
    text, position, opened, found = "", 0, [], []
    for mark in _MARK.finditer(source):
        text += source[position : mark.start()]
        position = mark.end()
        if mark["chain"]:
            opened.append((len(text), mark))
        else:
            start, opener = opened.pop()
            confidence = opener["confidence"] and float(opener["confidence"])
            mention = Mention(start, len(text), text[start:], confidence=confidence)
            found.append((int(opener["chain"]), mention))
    doc = Document(text + source[position:])
    for number in sorted({number for number, _ in found}):
        mentions = sorted((m for n, m in found if n == number), key=lambda m: (m.start, -m.end))
        doc.chains.append(Chain(number, mentions))
    if syntax:
        _add_syntax(align(doc), syntax)
    name_chains(doc)
    return doc


def _add_syntax(doc, syntax):
    for word, entry in zip(doc.words, syntax.split(), strict=True):
        word.xpos, head, word.deprel = entry.split(":", 2)
        word.head = int(head) - 1
        word.upos = next((upos for tag, upos in _UPOS.items() if word.xpos.startswith(tag)), "PUNCT")
