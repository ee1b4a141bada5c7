"""Fetch, build and run the base encoder: the first layers of a RoBERTa-style model, in int8."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
