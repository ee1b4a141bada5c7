"""Resolve a conversation turn by turn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from anaphora.decoding import Model, Scores, Wishes
from anaphora.discourse import repoint
from anaphora.document import Document, check_size
from anaphora.text import check_language, find_words, from_messages, segment

if TYPE_CHECKING:
    from anaphora.rewriting import Rewritten


class Conversation:
    """A transcript that grows, from `Resolver.conversation`. Use each from one thread at a time.

    The model reads every turn once, with the end of the earlier ones as context.
    """

    def __init__(
        self,
        model: Model,
        scheme: str,
        finish: Callable[[Scores], Document],
        resolve: Callable[[Document], Document],
    ) -> None:
        self._resolve = resolve
        self._turns: list[tuple[str, str]] = []
        self._reading = model.reading(scheme, Wishes())
        self._model, self._finish = model, finish
        self._whole = Document("", meta={"turns": []})
        self._id_at: dict[tuple[int | None, int], int] = {}
        self._unused_ids = count()

    def add(self, speaker: str, text: str) -> None:
        """Read the next turn."""
        whole, turn = self._whole, from_messages([(speaker, text)])
        place = turn.meta["turns"][0]
        gap = "\n" if whole.text else ""
        characters, words = len(whole.text) + len(gap), len(whole.words)
        check_size(characters + len(turn.text))
        check_language(turn.text, self._model.language)
        if self._model.find_words is not find_words:
            turn = segment(turn, self._model.find_words)
        self._reading.read(turn)
        self._turns.append((speaker, text))
        whole.text += gap + turn.text
        for word in turn.words:
            word.start += characters
            word.end += characters
        whole.words += turn.words
        for old in turn.sentences:
            name = old.label_name and (old.label_name[0] + words, old.label_name[1] + words)
            whole.sentences.append(
                replace(
                    old, first_word=old.first_word + words, end_word=old.end_word + words, label_name=name
                )
            )
        whole.meta["turns"].append(place | {edge: place[edge] + characters for edge in ("start", "end")})

    def standalone(self) -> Rewritten:
        """The last turn, without its label, and with what it points back to written out."""
        from anaphora import followup  # and with it rewriting, which plain resolving does not load

        return followup.standalone(self._turns, self._resolve)

    def document(self) -> Document:
        """The transcript so far with its chains, as a new document.

        A chain keeps its id from call to call, and no id passes to another entity. Where two chains turn
        out to be one, it has the id of the one mentioned first.
        """
        doc = self._whole.unlabelled()
        doc.meta["turns"] = [dict(turn) for turn in doc.meta["turns"]]
        doc = self._finish(self._reading.scores(doc))
        stable: dict[int | None, int] = {}
        taken = set()
        for chain in doc.chains:
            places = [(mention.head, mention.end) for mention in chain.mentions]
            known = (self._id_at[place] for place in places if place in self._id_at)
            number = next((number for number in known if number not in taken), None)
            stable[chain.id] = number = next(self._unused_ids) if number is None else number
            taken.add(number)
            self._id_at.update(dict.fromkeys(places, number))
        for chain in doc.chains:
            chain.id, chain.members = stable[chain.id], [stable[member] for member in chain.members]
        repoint(doc, stable)
        return doc
