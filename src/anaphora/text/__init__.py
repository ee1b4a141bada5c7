"""From raw text to words, sentences, speakers and quotations, without a model."""

from anaphora.text._quotes import quotations
from anaphora.text._segment import segment

__all__ = ["quotations", "segment"]
