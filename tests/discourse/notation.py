"""A short way to write what the neural stage hands to the discourse stage.

A sentence is a string of `word/TAG/relation>head`, where `head` is the text of the first such word in the
sentence, and a root has only `word/TAG`. `[ana:person ... ]` is a mention in the chain `ana`; the type is
`person` unless given.
"""

from anaphora.discourse import describe
from anaphora.document import ROOT, Chain, Document

_UPOS = {"NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "EX": "PRON", "WP": "PRON", "VB": "VERB", "JJ": "ADJ"}
_UPOS |= {"DT": "DET", "CD": "NUM", "POS": "PART", "IN": "ADP", "RB": "ADV", "MD": "AUX", "P": "PUNCT"}


def written(*sentences, scheme="default"):
    """The document as the neural stage would leave it."""
    rows = [[item.split("/") for item in sentence.split() if item[0] not in "[]"] for sentence in sentences]
    doc = Document.from_words([[fields[0] for fields in row] for row in rows])
    doc.scheme = scheme
    for row, sentence in zip(rows, doc.sentences, strict=True):
        texts = [fields[0] for fields in row]
        for word, (_, tag, *link) in zip(doc.words[sentence.first_word :], row, strict=False):
            word.xpos, word.upos = tag, next((u for x, u in _UPOS.items() if tag.startswith(x)), "X")
            word.deprel, _, head = link[0].partition(">") if link else ("root", "", "")
            word.head = sentence.first_word + texts.index(head) if head else ROOT
    chains, opened, number = {}, [], 0
    for item in " ".join(sentences).split():
        if item.startswith("["):
            opened.append((number, *item[1:].partition(":")[::2]))
        elif item == "]":
            first, label, entity_type = opened.pop()
            mention = doc.mention_of_words(first, number)
            mention.entity_type = entity_type or "person"
            chains.setdefault(label, []).append(mention)
        else:
            number += 1
    for mentions in chains.values():
        mentions.sort(key=lambda m: (m.start, -m.end))
        for place, mention in enumerate(mentions):
            mention.status = "old" if place else "brand-new"
    ordered = sorted(chains.values(), key=lambda mentions: (mentions[0].start, -mentions[0].end))
    doc.chains = [Chain(number, mentions) for number, mentions in enumerate(ordered)]
    return doc


def described(*sentences, scheme="default"):
    doc = written(*sentences, scheme=scheme)
    describe(doc)
    return doc


def texts(doc):
    """The text of each chain's mentions."""
    return [[mention.text for mention in chain.mentions] for chain in doc.chains]


def listed(doc):
    """What does not refer, with its reason and chain."""
    return [(phrase.text, phrase.reason, phrase.chain) for phrase in doc.non_referring]


def find(doc, text):
    """The first mention with this text."""
    return next(mention for mention in doc.mentions if mention.text == text)
