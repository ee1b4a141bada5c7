"""Follow-up questions, rewritten so that they can be searched without the conversation."""

from anaphora.followup._standalone import standalone
from anaphora.followup._talk import turns_of

__all__ = ["standalone", "turns_of"]
