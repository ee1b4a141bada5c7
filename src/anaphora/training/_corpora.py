"""Read a recipe's corpora, check them, and make the variants that training reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from random import Random

from anaphora import formats, text
from anaphora.augment import TRANSFORMS
from anaphora.document import Chain, Document, Sentence
from anaphora.english import pronoun
from anaphora.errors import InputError
from anaphora.training._recipe import Corpus

SCHEME = "scheme"
"""The chain attribute that marks the labels of a `same_text_as` corpus."""


def read_corpus(
    path: Path, exclude: list[str] | None = None, find: text.WordFinder = text.find_words
) -> list[Document]:
    """The documents at `path`, each with its own words, or else with those that `find` gives."""
    docs = [
        text.align(doc, find)
        for doc in formats.read(path)
        if not any(fnmatch(str(doc.id), pattern) for pattern in exclude or ())
    ]
    if not any(len(chain.mentions) > 1 for doc in docs for chain in doc.chains):
        raise InputError(f"no coreference chain in its {len(docs)} documents, so nothing to learn from", path)
    return [doc for doc in docs if doc.words]


def read_training(
    corpus: Corpus, others: list[Corpus], folder: Path, find: text.WordFinder
) -> list[Document]:
    """A corpus's training documents, with the chains of the corpora that label the same text."""
    variants = corpus.variants + corpus.adapting_variants
    for name in {name for variant in variants for name in variant.replace("+", " ").split()}:
        if name not in VARIANTS:
            raise InputError(f"unknown variant {name!r} in the recipe; known are {', '.join(VARIANTS)}")
    docs = read_corpus(folder / corpus.train, corpus.exclude, find)
    for doc in docs:
        _anchor_by_links(doc)
        doc.source = {}
    for other in others:
        if other.same_text_as == corpus.scheme and not corpus.partial:
            _lay_over(docs, other, folder / other.train, find)
    return docs


def _anchor_by_links(doc: Document) -> None:
    """Anchor a first mention in the nearest earlier phrase that TNE says it is *of*, if that is unsaid."""
    chain_at = {(m.start, m.end): chain.id for chain in doc.chains for m in chain.mentions}
    firsts = {(m.start, m.end): m for chain in doc.chains for m in chain.mentions[:1]}
    for span, owner, preposition in sorted(doc.source.get("tne", {}).get("links", ())):
        mention = firsts.get(tuple(span))
        if (
            mention
            and preposition == "of"
            and owner[1] <= span[0]
            and not doc.text.startswith(" of ", span[1])
        ):
            mention.anchor = chain_at.get(tuple(owner))


def _lay_over(docs: list[Document], corpus: Corpus, path: Path, find: text.WordFinder) -> None:
    twins = {doc.id: doc for doc in read_corpus(path, find=find)}
    for doc in docs:
        twin = twins.get(doc.id)
        if twin is None or len(twin.words) != len(doc.words):
            raise InputError(
                f"has no document {doc.id} with the words of the {corpus.same_text_as} corpus", path
            )
        for chain in twin.chains:
            mentions = [
                doc.mention_of_words(m.first_word, m.end_word) for m in chain.mentions if m.word_spans
            ]
            doc.chains.append(Chain(len(doc.chains), mentions, attributes={SCHEME: corpus.scheme}))


def _without_speakers(doc: Document, _: Random) -> Iterator[Document]:
    yield replace(doc, sentences=[replace(sentence, speaker=None) for sentence in doc.sentences])


def _excerpts(doc: Document, rng: Random) -> Iterator[Document]:
    """Passages of one to four sentences that stand alone, as users' short texts do."""
    start = 0
    while start < len(doc.sentences):
        sentences = doc.sentences[start : start + rng.randint(1, 4)]
        cut = excerpt(doc, sentences)
        linked = [chain for chain in cut.chains if len(chain.mentions) > 1]
        usable = bool(linked) and not any(map(_is_nameless, cut.chains))
        if usable:
            yield cut
        start += len(sentences) if usable else 1


def _hard_excerpts(doc: Document, rng: Random) -> Iterator[Document]:
    """Short passages with the links that whole documents seldom have to make unaided."""
    for start in range(len(doc.sentences)):
        cut = excerpt(doc, doc.sentences[start : start + rng.randint(1, 2)])
        if not any(map(_is_nameless, cut.chains)) and any(_is_hard(cut, c) for c in cut.chains):
            yield cut


def _is_hard(doc: Document, chain: Chain) -> bool:
    """A pronoun before its name (*In his speech, Vask*), or *Pell* and then *the town*."""
    first, *later = sorted(chain.mentions, key=lambda mention: mention.start)
    if form := pronoun(first.text):
        nouns = [m for m in later if not pronoun(m.text) and m.end_word <= doc.sentences[0].end_word]
        is_owner = "determiner" in form.cases
        return any(is_owner or (m.text.istitle() and first.text.lower() != "it") for m in nouns)
    words = later[0].text.split() if later else []
    return first.text.istitle() and len(words) == 2 and words[0].lower() == "the" and words[1].islower()


def _is_nameless(chain: Chain) -> bool:
    forms = [pronoun(mention.text) for mention in chain.mentions]
    return all(form is not None and form.paradigm.person == 3 for form in forms)


def excerpt(doc: Document, sentences: list[Sentence]) -> Document:
    """The sentences as a document that keeps the whole text, so that character offsets hold."""
    first, end = sentences[0].first_word, sentences[-1].end_word
    words = [
        replace(word, head=word.head - first) if word.head is not None and word.head >= 0 else word
        for word in doc.words[first:end]
    ]
    chains = []
    for chain in doc.chains:
        inside = [m for m in chain.mentions if m.word_spans and first <= m.first_word and m.end_word <= end]
        moved = [
            replace(m, word_spans=((m.first_word - first, m.end_word - first),), head=None) for m in inside
        ]
        if moved:
            chains.append(replace(chain, mentions=moved))
    sentences = [Sentence(s.first_word - first, s.end_word - first, s.speaker) for s in sentences]
    return Document(doc.text, doc.id, chains, words, sentences)


def _single(name: str) -> Callable[[Document, Random], Iterator[Document]]:
    return lambda doc, rng: iter([TRANSFORMS[name](doc, rng)])


VARIANTS = {name: _single(name) for name in TRANSFORMS} | {
    "no-speakers": _without_speakers,
    "excerpts": _excerpts,
    "hard-excerpts": _hard_excerpts,
}


def variant(doc: Document, names: str, rng: Random) -> list[Document]:
    """What the transforms in `names`, joined by `+`, make of a document. A space parts several such."""
    results = []
    for chained in names.split() or [""]:
        docs = [doc]
        for name in filter(None, chained.split("+")):
            docs = [made for each in docs for made in VARIANTS[name](each, rng)]
        results += docs
    return results
