"""Fit the feature models, with LightGBM and scikit-learn.

`run` drives it: `detector` fits the mention stage and `linker` the links, both through `fitting`.
"""
