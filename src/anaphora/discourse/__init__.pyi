from ._explanation import Explainer as Explainer, Explanation as Explanation, explain as explain
from ._expletives import find_expletives as find_expletives
from ._graph import EntityGraph as EntityGraph, entity_graph as entity_graph
from ._renumbering import repoint as repoint
from ._stage import describe as describe
