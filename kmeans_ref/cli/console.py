"""What the commands show a person: notes and the progress bar."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import get_terminal_size
from time import monotonic

from ..inputs import Listener, Progress
from ..text import printable

QUIET_SECONDS = 1  # Work that ends sooner than this needs no progress bar.
REDRAW_SECONDS = 0.1  # Drawing more often than this would only slow the work.
BAR_WIDTH = 20  # This leaves room on the line for the stage, the count and the time.
MARKER = "###"  # This travels along the bar when the total is unknown.
MARKER_SPEED = 8  # It moves this many characters a second, which is about one for each redraw.


def say(text: str) -> None:
    """Print a line on standard error, with any control characters in it spelled out."""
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
    due, drawn = start + QUIET_SECONDS, 0

    def draw(progress: Progress) -> None:
        nonlocal due, drawn
        if (now := monotonic()) >= due:
            line = bar(progress, now - start)[: get_terminal_size().columns - 1]
            due, drawn = now + REDRAW_SECONDS, max(drawn, len(line))
            print("\r" + line.ljust(drawn), end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if drawn:
            print("\r" + " " * drawn + "\r", end="", file=sys.stderr, flush=True)


def bar(progress: Progress, seconds: float) -> str:
    """Return the text of the progress bar.

    >>> bar(Progress("search", 1, 4), 2.5)
    '[#####...............] search 1/4, 2 s'
    """
    stage, done, total = progress
    if total:
        filled, count = "#" * (BAR_WIDTH * done // total), f"{done}/{total}"
    else:
        place = int(seconds * MARKER_SPEED) % (BAR_WIDTH - len(MARKER) + 1)
        filled, count = "." * place + MARKER, str(done)
    return f"[{filled[:BAR_WIDTH].ljust(BAR_WIDTH, '.')}] {stage} {count}, {int(seconds)} s"
