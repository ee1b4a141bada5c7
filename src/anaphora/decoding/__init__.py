"""The one place where a mention is given its entity.

A `Model` gives `Scores`. `decode` first makes bonds of what is known: corrections, the cast, speakers and
names. It then takes the mentions in order, adding the weights of the `CUES` to the model's scores.
"""

from anaphora.decoding._cast import Person, read_cast
from anaphora.decoding._corrections import Corrections, read_corrections
from anaphora.decoding._cues import CUES, FIRST_WEIGHTS
from anaphora.decoding._decode import decode
from anaphora.decoding._decoder import Option
from anaphora.decoding._known import Knowledge
from anaphora.decoding._mentions import Found
from anaphora.decoding._output import link_evidence, name_evidence
from anaphora.decoding._policy import RULES, Policy, Thresholds, logit
from anaphora.decoding._protocol import DEFAULT, Model, Progress, Reading, Wishes
from anaphora.decoding._scores import (
    EXPLETIVE,
    FIRST_PLURAL,
    FIRST_SINGULAR,
    GENDER_CODES,
    LINK,
    NONE,
    RELATIVE,
    SCORED,
    SECOND,
    STATUSES,
    Scores,
    no_links,
)
