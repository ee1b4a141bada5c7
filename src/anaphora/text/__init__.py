"""From raw text to words, sentences, speakers and quotations, without a model."""

from anaphora.text._align import align
from anaphora.text._language import check_language
from anaphora.text._messages import from_messages
from anaphora.text._prose import Prose
from anaphora.text._quotes import quotations
from anaphora.text._segment import segment
from anaphora.text._verbatim import address_spans, code_spans

__all__ = [
    "Prose",
    "address_spans",
    "align",
    "check_language",
    "code_spans",
    "from_messages",
    "quotations",
    "segment",
]
