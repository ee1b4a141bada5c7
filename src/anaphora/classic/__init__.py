"""The feature-based resolvers: `rules`, `mention-pair`, `mention-rank` and `entity`.

`passage` indexes a parsed document, and `spans` proposes its noun phrases. `detection` chooses among them,
by rules or with classifiers over `span_features`, and describes each as a `phrases.Phrase`. `linking` then
takes the phrases in order: `candidates` lists those that one may refer back to, `features` and `clusters`
describe each pair, and a scorer (`rules`, or a trained `forest`) weighs them. `model` loads and drives these.
"""
