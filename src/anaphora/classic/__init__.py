"""The feature-based resolvers: `rules`, `mention-pair`, `mention-rank` and `entity`.

`passage` indexes a parsed document, and `spans` proposes its noun phrases. `detection` chooses among them,
by rules or with classifiers over `span_features`, and describes each as a `phrases.Phrase`. `linking` then
takes the phrases in order: `candidates` lists those that one may refer back to, `features` and `clusters`
describe each pair, and a scorer (`rules`, or a trained `forest`) weighs them. `model` loads and drives these.
"""

from anaphora.classic._coding import MAX_VALUES, Feature
from anaphora.classic._config import ClassicConfig, Options
from anaphora.classic._detection import Classifier, Described, Detector, detect, with_word_scores
from anaphora.classic._forest import LEAVES, Forest
from anaphora.classic._linear import Linear
from anaphora.classic._linking import Clusterer, History, features_of
from anaphora.classic._model import ClassicModel, open_classic
from anaphora.classic._parser import Parser, complete_syntax, has_syntax
from anaphora.classic._passage import Passage
from anaphora.classic._phrases import Phrase
from anaphora.classic._rules import priors
from anaphora.classic._span_features import FEATURES
from anaphora.classic._spans import Proposal, given_span, proposals
from anaphora.classic._weights import save_detector, save_links
