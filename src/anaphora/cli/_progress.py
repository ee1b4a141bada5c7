"""Progress bars on standard error. They show only on a terminal, and only once the work proves long."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from anaphora.view import printable

_DELAY = 1.0


@contextmanager
def progress_bar(unit: str, label: str = "", start: int = 0) -> Iterator[Callable[[int, int | None], None]]:
    """Give a function that takes the work done so far and its total, if that is known."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from tqdm import tqdm

    with tqdm(
        desc=printable(label),
        unit=f" {unit}",
        initial=start,
        miniters=0,
        delay=_DELAY,
        leave=False,
        dynamic_ncols=True,
    ) as bar:

        def advance(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance


def say(line: str) -> None:
    """Print a line on standard error, above any bar. Nothing in it can steer a terminal."""
    line = printable(line)
    if sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.write(line, file=sys.stderr)
    else:
        print(line, file=sys.stderr)
