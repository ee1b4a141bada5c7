"""One pass of the model over one text, window by window."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anaphora.document import ROOT, Document, Word
from anaphora.english import PARADIGMS, Name, parse_name
from anaphora.neural import _features as features, _trees as trees
from anaphora.neural._arguments import subjects
from anaphora.neural._biases import OPPOSITE
from anaphora.neural._cataphora import Cataphors
from anaphora.neural._config import STATUSES
from anaphora.neural._entities import Cues, Entities, Entity, Found
from anaphora.neural._hints import Hints
from anaphora.neural._layout import NONE, Layout, Window, labels
from anaphora.neural._links import Linker
from anaphora.neural._memory import Rows
from anaphora.neural._mirror import Mirror, mirrored
from anaphora.neural._model import Model
from anaphora.neural._people import without_clause
from anaphora.neural._rivals import without_rivals
from anaphora.neural._spans import all_spans, likely_spans, logit

Progress = Callable[[int, int], None]
CERTAIN = 10.0
"""The mention score of a span that was given."""

_INFERABLE, _AGGREGATE = STATUSES.index("inferable"), STATUSES.index("aggregate")
_THEY = PARADIGMS["they"].forms


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights: np.ndarray = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


@dataclass
class _Spans:
    """A window's mentions in text order, as tokens. `words` are their first and end words."""

    firsts: np.ndarray
    lasts: np.ndarray
    scores: np.ndarray
    words: list[tuple[int, int]]


class Reading:
    """Reads a text, whole or in parts, under one scheme. `output.annotate` writes down what it found."""

    def __init__(self, model: Model, scheme: str) -> None:
        self.model, self.config = model, model.config
        self.decoding = self.config.schemes[scheme]
        self.entities = Entities(self.decoding)
        self.expletives: dict[int, float] = {}  # each word's odds against its being a mention
        self._scheme = np.array([self.config.scheme_number(scheme)])
        self._layout = Layout(model.speller, self.config.window)
        self._memory: Rows | None = None
        self._words: list[Word] = []
        self._hints = Hints(self._words)
        self._tags = [(*tag.split(" ", 1), None)[:2] for tag in self.config.tags]
        self._expletive = [n for n, name in enumerate(self.config.relations) if name == "expl"]
        self._conjunct = [n for n, name in enumerate(self.config.relations) if name == "conj"]
        self._person = (
            self.config.entity_types.index("person") if "person" in self.config.entity_types else NONE
        )

    def read(self, part: Document, progress: Progress | None = None) -> None:
        """Read on. Words that have no syntax get it, with heads numbered through the whole text."""
        offset = len(self._words)
        self._words += part.words
        given = None
        if part.given_mentions is not None:
            spans = {(m.first_word, m.end_word) for m in part.given_mentions if m.word_spans}
            given = np.array(sorted(spans), np.int64).reshape(-1, 2) + offset
        parse = all(word.head is None for word in part.words)
        for window in self._layout.windows(part):
            self._read_window(window, given, parse)
            if progress:
                progress(int(window.tokens["at"][-1]) + 1 - offset, len(part.words))
        if parse and self.config.relations:
            trees.complete(part, offset)

    def _read_window(self, window: Window, given: np.ndarray | None, parse: bool) -> None:
        tokens = window.tokens
        firsts, lasts = all_spans(window, self.config.longest_mention)
        states, x, arcs, scores = self._word_vectors(window, firsts, lasts)
        parents = trees.decode(arcs, window.borders) if self.config.relations else arcs.argmax(axis=1)
        tags, relations = self.model.syntax(x=x, parents=parents)
        best_tags = tags.argmax(axis=1)
        if parse and self.config.relations:
            self._write_syntax(window, parents, best_tags, relations)
        if given is None:
            scores = self._without_expletives(window, firsts, lasts, scores, relations)
            chosen = likely_spans(firsts, lasts, scores, logit(self.decoding.mention))
            if self._conjunct:
                tree = parents, relations.argmax(axis=1) == self._conjunct[0], tokens["minor"]
                chosen = without_rivals(chosen, firsts, lasts, scores, tree)
            spans = self._with_labels(window, firsts[chosen], lasts[chosen], scores[chosen])
        else:
            spans = self._given(window, given)
        if not spans.words:
            return
        number = len(self.entities.found)
        new, anaphor, heads, types, statuses = self._mention_vectors(
            window, states, x, parents, spans, number
        )
        memory = self._remembering(new)

        def reread() -> Linker:
            other = mirrored(window, self._words, self.model.speller)
            states, x, *_ = self._word_vectors(other, firsts[:1], lasts[:1])
            new, anaphor, *_ = self._mention_vectors(other, states, x, parents, spans, number)
            return Linker(self.model, anaphor, new, self._remembering(new), self._scheme)

        linker = Linker(self.model, anaphor, new, memory, self._scheme)
        mirror = Mirror(self.entities.found, self._person, reread)
        names = self._names(spans, new.table, best_tags[heads])
        self._place(spans, tokens["word"][heads], new.table, names, _softmax(types), linker, mirror)
        if self.config.has_status:
            self._relate(_softmax(statuses), linker)
        self._memory = memory.forgetting(self.entities.found)

    def _remembering(self, new: Rows) -> Rows:
        return new if self._memory is None else self._memory + new

    def _word_vectors(self, window: Window, firsts: np.ndarray, lasts: np.ndarray) -> list[np.ndarray]:
        """The tokens' states before and after the recurrent layers, the arcs' scores and the spans'."""
        outputs = self.model.words(
            states=self.model.states(window)[None],
            features=features.token_features(window)[None],
            segments=window.segment_of[None],
            firsts=firsts,
            lasts=lasts,
            schemes=self._scheme,
        )
        return [output[0] for output in outputs]

    def _mention_vectors(
        self,
        window: Window,
        states: np.ndarray,
        x: np.ndarray,
        parents: np.ndarray,
        spans: _Spans,
        number: int,
    ) -> tuple[Rows, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The mentions, numbered from `number`; their vectors as anaphors, heads, types and statuses."""
        table, heads = features.mention_table(window.tokens, parents, spans.firsts, spans.lasts)
        table["number"] += number
        anaphor, antecedent, lexical, types, statuses = self.model.mentions(
            states=states,
            x=x,
            firsts=spans.firsts,
            lasts=spans.lasts,
            heads=heads,
            governors=parents[heads],
            features=features.mention_features(table),
        )
        rows = Rows(table, antecedent, lexical, -np.logaddexp(np.float32(0), -spans.scores))
        return rows, anaphor, heads, types, statuses

    def _write_syntax(
        self, window: Window, parents: np.ndarray, tags: np.ndarray, relations: np.ndarray
    ) -> None:
        tokens, names = window.tokens, self.config.relations
        heads = np.where(parents == np.arange(len(parents)), ROOT, tokens["word"][parents])
        if "root" in names:
            relations = np.where(np.arange(len(names)) == names.index("root"), -np.inf, relations)
        own = np.flatnonzero(tokens["label"][window.context :] == 0) + window.context
        columns = tokens["word"], heads, tags, relations.argmax(axis=1)
        for number, head, tag, relation in zip(*(column[own].tolist() for column in columns), strict=True):
            word = self._words[number]
            word.head, word.deprel = head, "root" if head == ROOT else names[relation]
            if self._tags:
                word.upos, word.xpos = word.upos or self._tags[tag][0], word.xpos or self._tags[tag][1]

    def _without_expletives(
        self, window: Window, firsts: np.ndarray, lasts: np.ndarray, scores: np.ndarray, relations: np.ndarray
    ) -> np.ndarray:
        """Note the words that the parser and the mention scorer together take for expletives."""
        if not self._expletive:
            return scores
        alone = np.flatnonzero(firsts == lasts)
        parsed = _softmax(relations)[firsts[alone], self._expletive[0]]
        # Without singletons, a low mention score only says that nothing links to the word.
        refers = 1 / (1 + np.exp(-scores[alone].clip(-20))) if self.decoding.singletons else 1 - parsed
        odds = parsed / np.maximum(refers, 1e-6)
        is_empty = (parsed > 0.1) & (odds > self.config.expletive)
        empty = alone[is_empty]
        self.expletives.update(
            zip(window.tokens["word"][firsts[empty]].tolist(), odds[is_empty].tolist(), strict=True)
        )
        scores[empty] = -CERTAIN
        return scores

    def _given(self, window: Window, given: np.ndarray) -> _Spans:
        """The given mentions that start in the window. The model reads one up to the window's end."""
        tokens = window.tokens
        own = np.flatnonzero(tokens["word"][window.context :] != NONE) + window.context
        words = tokens["word"][own]
        mine = given[(given[:, 0] >= words[0]) & (given[:, 0] <= words[-1])] if len(own) else given[:0]
        firsts = own[np.searchsorted(words, mine[:, 0])]
        lasts = np.maximum(firsts, own[np.searchsorted(words, mine[:, 1]) - 1])
        return self._with_labels(window, firsts, lasts, np.full(len(mine), CERTAIN), mine)

    @staticmethod
    def _with_labels(
        window: Window,
        firsts: np.ndarray,
        lasts: np.ndarray,
        scores: np.ndarray,
        words: np.ndarray | None = None,
    ) -> _Spans:
        at, word = window.tokens["at"], window.tokens["word"]
        if words is None:
            words = np.stack([at[firsts], at[lasts] + 1], axis=1)
        taken = set(zip(firsts.tolist(), lasts.tolist(), strict=True))
        more = np.array([span for span in labels(window) if span not in taken], np.int64).reshape(-1, 2)
        firsts, lasts = np.concatenate([firsts, more[:, 0]]), np.concatenate([lasts, more[:, 1]])
        scores = np.concatenate([scores, np.full(len(more), CERTAIN)]).astype(np.float32)
        words = np.concatenate([words, word[more] + [0, 1]])
        order = np.lexsort((-lasts, firsts))
        return _Spans(firsts[order], lasts[order], scores[order], [(a, b) for a, b in words[order].tolist()])

    def _names(self, spans: _Spans, table: np.ndarray, head_tags: np.ndarray) -> list[Name | None]:
        """The proper name that each mention is, if the model's language is one whose names we can parse."""
        names: list[Name | None] = [None] * len(table)
        if self.config.language == "en" and self._tags:
            rows = zip(
                spans.words,
                head_tags.tolist(),
                table["label"].tolist(),
                table["capital"].tolist(),
                strict=True,
            )
            for row, ((first, end), tag, is_label, capital) in enumerate(rows):
                if first != NONE and (is_label or self._tags[tag][0] == "PROPN"):
                    names[row] = parse_name(without_clause(self._words, first, end), proper=not capital)
        return names

    def _place(
        self,
        spans: _Spans,
        heads: np.ndarray,
        table: np.ndarray,
        names: list[Name | None],
        types: np.ndarray,
        linker: Linker,
        mirror: Mirror,
    ) -> None:
        """Give each of the window's mentions its entity."""
        voices = np.where(table["turn"] == NONE, [table["speaker"], table["addressee"]], NONE)
        humans = (types.argmax(axis=1) == self._person) | (table["label"] == 1)
        pronouns = table["paradigm"] > 0
        third = heads[pronouns & (table["person"] == 0) & (table["length"] == 1)].tolist()
        subject_of = subjects(self._words, third) if self.config.language == "en" else {}
        columns = table["person"], table["gender"], *voices, table["label"] == 1, humans
        said = zip(*(column.tolist() for column in columns), strict=True)
        seen = zip(spans.words, heads.tolist(), spans.scores.tolist(), pronouns.tolist(), strict=True)
        headed: dict[int, Found] = {}
        cataphors = Cataphors(self._words, self.entities)
        for row, ((first, end), head, score, pronoun), own, name, kinds, links in zip(
            range(len(table)), seen, said, names, types, linker.antecedents(), strict=True
        ):
            person, gender, speaker, addressee, label, human = own
            mention = Found(first, end, head, first != NONE, score, pronoun)
            cues = Cues(person, gender, speaker, label, name, human, addressee)
            if self.config.language == "en":
                cues.favoured = self._hints.pointed_at(mention)
            if pronoun and head in subject_of and not cues.favoured:
                if self._words[head].text.lower().endswith(("self", "selves")):
                    cues.favoured = headed.get(subject_of[head])
                else:
                    cues.subject = headed.get(subject_of[head])
            cues.is_they = pronoun and self._words[head].text.lower() in _THEY
            cues.is_plural = first != NONE and self._words[head].xpos in ("NNS", "NNPS")
            if pronoun and gender in OPPOSITE:
                links = mirror.evened(row, links)
            self.entities.add(mention, cues, *links)
            cataphors.note(mention, cues, links)
            headed.setdefault(head, mention)
            if name and self.config.entity_types:
                self._hints.note(mention, name, self.config.entity_types[kinds.argmax()])
            entity = mention.entity
            if label and self._person != NONE:
                kinds = np.eye(len(kinds), dtype=kinds.dtype)[self._person]
            entity.types = kinds.copy() if entity.types is None else entity.types + kinds

    def _relate(self, statuses: np.ndarray, linker: Linker) -> None:
        """Give first mentions their status, the inferable their anchor and the aggregate their members."""
        found = self.entities.found
        mentions = found[-len(statuses) :]
        chosen = statuses[:, :_INFERABLE].argmax(axis=1)
        chosen[statuses[:, _INFERABLE] > self.config.inferable] = _INFERABLE
        chosen[statuses[:, _AGGREGATE] > self.config.aggregate] = _AGGREGATE
        for mention, status, chances in zip(mentions, chosen.tolist(), statuses.tolist(), strict=True):
            mention.status, mention.inferable, mention.aggregate = (
                status,
                chances[_INFERABLE],
                chances[_AGGREGATE],
            )
        rows = [row for row, m in enumerate(mentions) if m.status >= _INFERABLE and m.opens]
        for row, (numbers, anchors, members) in zip(rows, linker.relatives(rows), strict=True):
            mention = mentions[row]
            scores = anchors if mention.status == _INFERABLE else members
            best: dict[Entity, float] = {}
            for score, number in sorted(zip(scores, numbers, strict=True), reverse=True):
                best.setdefault(found[number].entity, score)
            best.pop(mention.entity, None)
            if mention.status == _INFERABLE:
                mention.anchor = next(iter(best), None)
            elif len(best) > 1:
                mention.entity.members = tuple(
                    e for rank, (e, score) in enumerate(best.items()) if rank < 2 or score > 0
                )
