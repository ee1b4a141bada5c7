"""Solve Winograd schemas: choose a pronoun's referent where that takes knowledge of the world."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
