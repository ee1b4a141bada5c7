"""Parsed documents written by hand, on which the feature models need no encoder."""

from anaphora import Chain, Document
from anaphora.document import ROOT

_UPOS = {"NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "WDT": "PRON", "VB": "VERB", "JJ": "ADJ", "DT": "DET"}
_UPOS |= {"CD": "NUM", "IN": "ADP", "CC": "CCONJ", "POS": "PART", "RP": "ADP", "RB": "ADV", "P": "PUNCT"}


def parsed(*sentences, speakers=None, chains=()):
    """A sentence is a string of `word/TAG/head/relation`, with heads counted from 1 and a root as `word/TAG`.

    `chains` are lists of word spans.
    """
    rows = [[item.split("/") for item in sentence.split()] for sentence in sentences]
    doc = Document.from_words([[fields[0] for fields in row] for row in rows], speakers=speakers)
    for row, sentence in zip(rows, doc.sentences, strict=True):
        for word, (_, tag, *link) in zip(doc.words[sentence.first_word :], row, strict=False):
            word.xpos, word.upos = tag, next((u for x, u in _UPOS.items() if tag.startswith(x)), "X")
            word.head, word.deprel = (
                (sentence.first_word + int(link[0]) - 1, link[1]) if link else (ROOT, "root")
            )
    doc.chains = [Chain(n, [doc.mention_of_words(*span) for span in spans]) for n, spans in enumerate(chains)]
    return doc


def groups(doc):
    return [[mention.text for mention in chain.mentions] for chain in doc.chains if len(chain.mentions) > 1]
