"""Scores written by hand, for tests of the decoder."""

import re

import numpy as np
from marked_text import _add_syntax

from anaphora import Document
from anaphora.decoding import (
    FIRST_WEIGHTS,
    NONE,
    SCORED,
    Knowledge,
    Policy,
    Scores,
    Thresholds,
    decode,
    no_links,
    read_cast,
    read_corrections,
)
from anaphora.english import Tree
from anaphora.neural import WordKind
from anaphora.training._lexicon import lexicon

_LEXICON = lexicon("en")


def scored(source, syntax=None):
    """`[Ana] met [Bea] . [She 0:2 1:5]` gives *She* the score 2 for the first mention and 5 for the second.

    Every mention is a person. A `|` starts a new speaker, who is numbered by the digit after it and whose
    label is the next mention. `?-4` is a mention's own score, and `1:5:3` gives a pair score too.
    """
    words, rows, links, opened, speaker, is_label = [], [], [], [], NONE, False
    for item in re.findall(r"\[|\]|[^\s\[\]]+", source):
        if item == "[":
            opened.append(len(rows))
            rows.append({"first": len(words), "score": 5, "speaker": speaker, "label": is_label})
            links.append([])
            is_label = False
        elif item == "]":
            rows[opened.pop()]["end"] = len(words)
        elif item[0] == "|":
            speaker, is_label = int(item[1:]), True
        elif item[0] == "?":
            rows[opened[-1]]["score"] = float(item[1:])
        elif item[0].isdigit() and ":" in item:
            links[opened[-1]].append((*map(float, item.split(":")), 0)[:3])
        else:
            words.append(item)
    doc = Document.from_words([words])
    for word in doc.words:
        is_name = word.text.istitle() and not WordKind(*_LEXICON.get(word.text.lower(), ())).paradigm
        word.upos, word.xpos = (
            ("PROPN", "NNP") if is_name else ("NOUN", "NNS" if word.text[-1] == "s" else "NN")
        )
    if syntax:
        _add_syntax(doc, syntax)
    mentions, table = np.zeros(len(rows), SCORED), no_links(len(rows), 8)
    for number, (row, own) in enumerate(zip(rows, links, strict=True)):
        first, head = (
            WordKind(*_LEXICON.get(words[n].lower().rstrip("."), ())) for n in (row["first"], row["end"] - 1)
        )
        row |= {"head": row["end"] - 1, "pronoun": head.paradigm > 0, "addressee": NONE}
        row |= {
            "person": 1 if row["label"] else head.person,
            "gender": head.gender or first.gender * (not first.paradigm),
        }
        mentions[number] = tuple(row[name] for name in SCORED.names)
        table[number, : len(own)] = own or table[number, :0]
    return Scores(doc, ["person"], mentions, np.ones((len(rows), 1)), np.zeros((len(rows), 0)), table)


def decoded(source, syntax=None, *, cast=None, corrections=None, cues=FIRST_WEIGHTS):
    """The document with its chains. In `corrections`, a mention's number stands for its span."""
    scores = scored(source, syntax)
    doc = scores.doc

    def spans(value):
        if isinstance(value, int):
            mention = doc.mention_of_words(*scores.mentions[["first", "end"]][value].tolist())
            return [mention.start, mention.end]
        return [spans(each) for each in value] if isinstance(value, list) else value

    corrections = corrections and {key: spans(value) for key, value in corrections.items()}
    known = Knowledge(read_cast(cast), read_corrections(corrections, doc))
    decode(scores, Policy(Thresholds(pair_weight=0), cues, "en"), Tree(doc), known)
    return doc


def ids(source, syntax=None, **options):
    """The id of each mention's chain."""
    doc = decoded(source, syntax, **options)
    return [doc.chain_of(mention).id for mention in doc.mentions]
