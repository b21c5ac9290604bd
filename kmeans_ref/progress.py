"""What a `progress=` function is told."""

from __future__ import annotations

from typing import Callable, NamedTuple


class Progress(NamedTuple):
    """In this `stage`, `done` units of `total` are finished. Lloyd cannot know its total."""

    stage: str
    done: int
    total: int | None


Listener = Callable[[Progress], object]
