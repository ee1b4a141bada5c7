"""anaphora inside other systems. Each module needs an extra."""
