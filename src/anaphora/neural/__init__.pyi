from ._config import (
    ADAPTERS as ADAPTERS,
    BUNDLED as BUNDLED,
    CONFIG as CONFIG,
    WEIGHTS as WEIGHTS,
    ModelConfig as ModelConfig,
    Shape as Shape,
)
from ._features import (
    MENTION_SIZES as MENTION_SIZES,
    PAIR_SIZES as PAIR_SIZES,
    ROUGH_SIZES as ROUGH_SIZES,
    TOKEN_SIZES as TOKEN_SIZES,
    attended as attended,
    best_columns as best_columns,
    is_third as is_third,
    mention_features as mention_features,
    mention_table as mention_table,
    multi_hot as multi_hot,
    nearest_columns as nearest_columns,
    pair_features as pair_features,
    rough_features as rough_features,
    token_features as token_features,
)
from ._layout import (
    TOKEN as TOKEN,
    Layout as Layout,
    Speller as Speller,
    Window as Window,
    WordKind as WordKind,
    labels as labels,
)
from ._links import PAIR_LIMIT as PAIR_LIMIT
from ._model import (
    NeuralModel as NeuralModel,
    encoder_folder as encoder_folder,
    graph_path as graph_path,
    open_model as open_model,
)
from ._spans import all_spans as all_spans
