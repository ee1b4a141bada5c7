"""The measure of quotations and their speakers against LitBank's labels."""

import pytest
from marked_text import marked

from anaphora import Document, InputError
from anaphora.document import Quotation
from anaphora.evaluation import measure_quotations
from anaphora.text import align


def test_measure_ignores_the_marks_and_judges_the_speaker_by_its_mentions():
    source = '"Hi," said {%d Ana}. "Oh," said {%d Ben}.\n\nThe "end" came.'
    gold, predicted = align(marked(source % (1, 2))), align(marked(source % (8, 7)))
    gold.quotations = [Quotation(1, 4, 1), Quotation(16, 21, 1), Quotation(37, 42, 2)]
    predicted.quotations = [Quotation(0, 5, 8), Quotation(16, 21, 7)]
    scores = measure_quotations([gold], [predicted])
    assert [scores["quotations"][key] for key in ("gold", "predicted", "right")] == [3, 2, 2]
    assert [scores["speakers"][key] for key in ("gold", "predicted", "right")] == [3, 2, 1]


def test_a_corpus_without_labels_is_refused():
    with pytest.raises(InputError, match="no quotation labels"):
        measure_quotations([Document("a")], [Document("a")])
