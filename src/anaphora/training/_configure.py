"""Describe a new model: its schemes and labels follow from the corpora."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from anaphora.decoding import Thresholds
from anaphora.document import Document
from anaphora.encoder import Encoder, EncoderSpec, pin, prepare
from anaphora.errors import InputError
from anaphora.neural import ModelConfig, encoder_folder
from anaphora.text import ANY_LANGUAGE, AnyLanguage, WordFinder, find_words
from anaphora.training import _corpora as corpora
from anaphora.training._examples import tag_of
from anaphora.training._lexicon import lexicon
from anaphora.training._recipe import Corpus, Recipe

_RAREST_LABEL = 3


def _common(labels: Iterable[str | None]) -> list[str]:
    return sorted(label for label, count in Counter(labels).items() if label and count >= _RAREST_LABEL)


def _with_heads(spec: EncoderSpec, heads: list[list[int]]) -> EncoderSpec:
    """The states stay as they are, however many layers are added to reach the `heads`."""
    if not heads:
        return spec
    if spec.bundled:
        raise InputError("a distilled encoder gives no attention; leave heads out")
    layers = max(spec.layers, *(layer for layer, _ in heads))
    outputs = spec.outputs or [spec.layers] * (layers > spec.layers)
    return replace(spec, layers=layers, outputs=outputs, heads=heads)


def finder_of(recipe: Recipe, start: Path | None = None, source: Path | None = None) -> WordFinder:
    """How the new model will find the words of raw text, and so how those of a raw corpus are found."""
    old = ModelConfig.load(start) if start else None
    if (old or recipe).language != ANY_LANGUAGE:
        return find_words
    if start and old:
        built = encoder_folder(start, old, source)
    else:
        assert recipe.encoder is not None
        built = prepare(pin(recipe.encoder, source), source)
    return AnyLanguage(Encoder(built, threads=1).pieces)


def configure(
    recipe: Recipe,
    main: list[Corpus],
    documents: list[list[Document]],
    start: Path | None,
    source: Path | None,
) -> ModelConfig:
    """The new model's description, with the labels that its corpora have. `start` is that of `start_from`."""
    sizes: dict[str, Counter[bool]] = {corpus.scheme: Counter() for corpus in recipe.corpus}
    for corpus, docs in zip(main, documents, strict=True):
        for chain in (chain for doc in docs for chain in doc.chains if not corpus.partial):
            sizes[chain.attributes.get(corpora.SCHEME, corpus.scheme)][len(chain.mentions) == 1] += 1
    schemes = {}
    for scheme, counts in sizes.items():
        if not counts and not start:
            raise InputError(f"the recipe has no fully labelled corpus for the scheme {scheme!r}")
        # A stray singleton in a corpus that does not mark them is a slip.
        marked = counts[True] >= counts.total() / 10
        schemes[scheme] = Thresholds() if marked else Thresholds(singletons=False, mention=0.2)
    auxiliary = [corpus.scheme for corpus in recipe.corpus if corpus.auxiliary and not corpus.partial]
    if start:
        # Schemes that are not trained on drift, so they are kept for their weights and no longer offered.
        old = ModelConfig.load(start)
        retired = [scheme for scheme in old.schemes if scheme not in schemes]
        schemes |= {scheme: old.schemes[scheme] for scheme in retired}
        encoder = _with_heads(old.encoder, recipe.heads)
        return replace(
            old, encoder=encoder, schemes=schemes, auxiliary=auxiliary + retired, window=recipe.window
        )
    assert recipe.encoder is not None
    every = [doc for docs in documents for doc in docs]
    words = [word for doc in every for word in doc.words if word.head is not None and word.deprel]
    mentions = [mention for doc in documents[0] for chain in doc.chains for mention in chain.mentions]
    return ModelConfig(
        encoder=pin(recipe.encoder, source),
        language=recipe.language,
        schemes=schemes,
        auxiliary=auxiliary,
        shape=recipe.shape,
        window=recipe.window,
        tags=_common(tag_of(word.upos, word.xpos) for word in words if word.upos),
        relations=_common(word.deprel for word in words),
        entity_types=_common(mention.entity_type for mention in mentions),
        has_status=any(mention.status for mention in mentions),
        lexicon=lexicon(recipe.language),
    )
