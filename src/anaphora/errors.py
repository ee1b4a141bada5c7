"""The errors and warnings that anaphora raises on purpose."""

from __future__ import annotations

from os import PathLike


class AnaphoraError(Exception):
    """A problem that the user can put right. The command prints it as one line."""


class InputError(AnaphoraError, ValueError):
    """Input that cannot be used. The message names the file and line where they are known."""

    def __init__(
        self, cause: str, source: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = None if source is None else str(source)
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class ModelError(AnaphoraError):
    """A model or its base encoder is missing, damaged or of an unknown format."""


class MissingExtraError(AnaphoraError, ImportError):
    """An optional dependency is not installed."""

    @classmethod
    def of(cls, extra: str, purpose: str) -> MissingExtraError:
        """Say which extra `purpose` needs, and how to install it."""
        return cls(
            f"{purpose} needs the '{extra}' extra. In a clone of anaphora, run: pip install \".[{extra}]\""
        )


class AnaphoraWarning(UserWarning):
    """The result is usable, but something about it should be known."""
