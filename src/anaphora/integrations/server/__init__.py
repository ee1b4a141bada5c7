"""The HTTP service behind `anaphora serve`."""

from anaphora.errors import MissingExtraError

try:
    import fastapi
    import uvicorn
except ImportError as error:
    raise MissingExtraError.of("serve", "The HTTP service") from error

from anaphora.integrations.server._app import create_app
from anaphora.integrations.server._running import Server

__all__ = ["create_app"]
