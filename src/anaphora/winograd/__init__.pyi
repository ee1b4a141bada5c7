from ._candidates import find_candidates as find_candidates
from ._cloze import Cloze as Cloze, cloze as cloze
from ._config import (
    ADAPTERS as ADAPTERS,
    CONFIG as CONFIG,
    HEAD as HEAD,
    LANGUAGE_MODEL as LANGUAGE_MODEL,
    SolverConfig as SolverConfig,
)
from ._language_model import HEAD_WEIGHTS as HEAD_WEIGHTS, mask_id as mask_id, read_head as read_head
from ._question import question as question
from ._solver import Solution as Solution, Solver as Solver, pretrained as pretrained
from ._winogrande import Item as Item, read_items as read_items, twins as twins
