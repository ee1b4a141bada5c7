from ._checks import check_corpus as check_corpus
from ._configure import finder_of as finder_of
from ._corpora import excerpt as excerpt, read_corpus as read_corpus
from ._origin import origin as origin
from ._recipe import RECIPES as RECIPES, Corpus as Corpus, Recipe as Recipe
from ._run import train as train
from ._winograd import train_solver as train_solver
