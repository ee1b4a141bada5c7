"""Fetch, build and run the base encoder: the first layers of a RoBERTa-style model, in int8."""

from anaphora.encoder.runtime import Encoder, open_session
from anaphora.encoder.spec import EncoderSpec
from anaphora.encoder.store import prepare

__all__ = ["Encoder", "EncoderSpec", "open_session", "prepare"]
