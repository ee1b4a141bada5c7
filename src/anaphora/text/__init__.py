"""From raw text to blocks, words, sentences, speakers and quotations, without a model."""

from anaphora.text._align import align
from anaphora.text._any_language import AnyLanguage, written_end
from anaphora.text._definitions import Definition, definitions
from anaphora.text._inline import LineBreaks, merged
from anaphora.text._language import ANY_LANGUAGE, check_language, is_english, is_foreign
from anaphora.text._layout import BULLET, FINISHED, chapter_level, row_cells
from anaphora.text._messages import from_messages
from anaphora.text._prose import Prose, touch
from anaphora.text._quotes import quotations
from anaphora.text._segment import add_words, segment
from anaphora.text._structure import complete, find_blocks, front_matter
from anaphora.text._words import WordFinder, find_words
