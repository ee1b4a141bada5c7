"""The people of a resolved book: who they are, what they say and do, where they appear and whom they meet."""

from anaphora.characters._study import FILES, Study, study

__all__ = ["Study", "study"]
