"""The end-to-end model: words to syntax, mentions and chains in one pass over the text.

`layout` cuts a document into windows. For each, `model` runs the encoder and our networks, `spans` and
`trees` decode mentions and syntax, `features` describes pairs of mentions, and `entities` adds each mention
to the bounded memory of entities. `reading` drives these, and `output` writes the result.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
