"""Fit the feature models, with LightGBM and scikit-learn.

`run` drives it: `detector` fits the mention stage and `linker` the links, both through `fitting`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
