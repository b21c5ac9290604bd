"""What the commands show a person: notes and the progress bar."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import get_terminal_size
from time import monotonic

from ..inputs import Listener, Progress
from ..text import printable


def say(text: str) -> None:
    """A line on standard error, safe whatever a file put into it."""
    print(printable(text), file=sys.stderr)


def note(text: str) -> None:
    say(f"Note: {text}")


@contextmanager
def progress_bar() -> Iterator[Listener | None]:
    """A `progress=` function that draws on a terminal once the work has taken a second."""
    if not sys.stderr.isatty():
        yield None
        return
    start = monotonic()
    due, drawn = start + 1, 0

    def draw(progress: Progress) -> None:
        nonlocal due, drawn
        if (now := monotonic()) >= due:
            line = bar(progress, now - start)[: get_terminal_size().columns - 1]
            due, drawn = now + 0.1, max(drawn, len(line))
            print("\r" + line.ljust(drawn), end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if drawn:
            print("\r" + " " * drawn + "\r", end="", file=sys.stderr, flush=True)


def bar(progress: Progress, seconds: float) -> str:
    """Where the total is unknown, a block travels along the bar.

    >>> bar(Progress("search", 1, 4), 2.5)
    '[#####...............] search 1/4, 2 s'
    """
    stage, done, total = progress
    blocks = "#" * (20 * done // total) if total else "." * (int(seconds * 8) % 18) + "###"
    return f"[{blocks:.<20.20}] {stage} {done}{f'/{total}' if total else ''}, {int(seconds)} s"
