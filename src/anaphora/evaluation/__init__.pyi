from ._aligned import Aligned as Aligned
from ._calibration import link_outcomes as link_outcomes
from ._corpora import CORPORA as CORPORA, PUBLISHER as PUBLISHER, download as download
from ._gap import (
    Choices as Choices,
    answer_line as answer_line,
    is_gap as is_gap,
    read_answers as read_answers,
    score_gap as score_gap,
)
from ._linking import measure_linking as measure_linking
from ._pdnc import (
    Novel as Novel,
    is_pdnc as is_pdnc,
    pdnc_outcomes as pdnc_outcomes,
    read_pdnc as read_pdnc,
    score_pdnc as score_pdnc,
)
from ._predicting import (
    Input as Input,
    guess_scheme as guess_scheme,
    has_singletons as has_singletons,
    predict as predict,
)
from ._quotations import measure_quotations as measure_quotations
from ._report import check_labelled as check_labelled, evaluate as evaluate
from ._rewriting import measure_rewriting as measure_rewriting
from ._winograd import margins as margins, score_winograd as score_winograd
