"""Run a model on a corpus and measure it."""
