from ._config import (
    ADAPTERS as ADAPTERS,
    BUNDLED as BUNDLED,
    CONFIG as CONFIG,
    STATUSES as STATUSES,
    WEIGHTS as WEIGHTS,
    Decoding as Decoding,
    ModelConfig as ModelConfig,
    Shape as Shape,
)
from ._entities import PAIR_LIMIT as PAIR_LIMIT, Found as Found
from ._features import (
    MENTION_SIZES as MENTION_SIZES,
    PAIR_SIZES as PAIR_SIZES,
    ROUGH_SIZES as ROUGH_SIZES,
    TOKEN_SIZES as TOKEN_SIZES,
    best_columns as best_columns,
    mention_features as mention_features,
    mention_table as mention_table,
    multi_hot as multi_hot,
    nearest_columns as nearest_columns,
    pair_features as pair_features,
    rough_features as rough_features,
    token_features as token_features,
)
from ._layout import (
    FIRST_PLURAL as FIRST_PLURAL,
    FIRST_SINGULAR as FIRST_SINGULAR,
    GENDER_CODES as GENDER_CODES,
    NONE as NONE,
    SECOND as SECOND,
    TOKEN as TOKEN,
    Layout as Layout,
    Speller as Speller,
    Window as Window,
    WordKind as WordKind,
    labels as labels,
)
from ._model import (
    Model as Model,
    encoder_folder as encoder_folder,
    graph_path as graph_path,
    open_model as open_model,
)
from ._output import annotate as annotate, evidence as evidence
from ._reading import Progress as Progress, Reading as Reading
from ._spans import all_spans as all_spans, logit as logit
