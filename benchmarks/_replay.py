"""Score each text once, and decode it again under other settings."""

import hashlib
from pathlib import Path

import anaphora
from anaphora._resolver import with_words
from anaphora.decoding import Scores, Wishes
from anaphora.document import Document, Word


class Scorer:
    """A neural model's scores, kept in `folder` from run to run. Empty it when the weights change."""

    def __init__(self, model: str, folder: Path) -> None:
        self.model = anaphora.load(model, threads=1)._model
        self._folder = folder / Path(model).name
        self._folder.mkdir(parents=True, exist_ok=True)
        self._held: dict[tuple[str, bool, str], Scores] = {}

    def __call__(self, given: Document, scheme: str) -> Scores:
        """Those of a document's text, and of its words and speakers if it has any."""
        key = given.text, bool(given.words), scheme
        if key not in self._held:
            path = self._folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}.npz"
            if not path.is_file():
                doc, reading = with_words(given), self.model.reading(scheme, Wishes())
                doc.words = [Word(word.start, word.end, word.text) for word in doc.words]
                reading.read(doc)
                reading.scores(doc).save(path)
            self._held[key] = Scores.load(path)
        self._held[key].doc.id = given.id
        return self._held[key]
