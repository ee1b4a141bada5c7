"""What no shipped weight is fitted on."""

NON_COMMERCIAL = tuple(f"GUM_{genre}_" for genre in "essay fiction letter podcast reddit whow".split())
"""The starts of the ids of those documents."""
