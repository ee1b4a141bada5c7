"""Putting names in the place of pronouns, in a whole text or in chunks for retrieval. Needs no model."""

from anaphora.rewriting._chunk import SIZE, Chunk, ChunkEntity, chunk
from anaphora.rewriting._edits import Edit, Rewritten, apply
from anaphora.rewriting._names import POLICIES, Names, Policy
from anaphora.rewriting._rewrite import THRESHOLD, rewrite

__all__ = [
    "POLICIES",
    "SIZE",
    "THRESHOLD",
    "Chunk",
    "ChunkEntity",
    "Edit",
    "Names",
    "Policy",
    "Rewritten",
    "apply",
    "chunk",
    "rewrite",
]
