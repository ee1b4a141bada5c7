"""The end-to-end model: from words to syntax, mentions and the scores of their links, in one pass.

`layout` cuts a document into windows. For each, `model` runs the encoder and our networks, `spans` and
`trees` find mentions and syntax, and `links` scores the `features` of pairs against a bounded `memory`.
`reading` drives these.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
