"""The discourse model: what kind of mention, how new, what it says of its entity, and why it is linked."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
