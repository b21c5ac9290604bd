"""A picture, as a list of four kinds of shape. Units are pixels, from the top left corner."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, Union
from unicodedata import east_asian_width

Spot = tuple[float, float]
Outline = tuple[Spot, ...]  # a convex polygon about (0, 0), clockwise; none at all means a disc

INK, MUTED, RULE, GRID = "#1f2933", "#52606d", "#9aa5b1", "#e9edf1"
BLACK, WHITE = "#000000", "#ffffff"


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    color: str


class Lines(NamedTuple):
    """Each path joins its spots in turn."""

    paths: Sequence[Sequence[Spot]]
    color: str
    width: float


class Marks(NamedTuple):
    """The same small shape at many spots."""

    spots: Sequence[Spot]
    color: str
    radius: float
    outline: Outline = ()


class Text(NamedTuple):
    """`x` is where the `anchor` falls, and `y` is the baseline."""

    x: float
    y: float
    text: str
    size: float = 12
    color: str = MUTED
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    upward: bool = False
    halo: bool = False  # a white rim, for text that lies on marks


Shape = Union[Box, Lines, Marks, Text]


class Scene(NamedTuple):
    """Shapes on a white ground, the last on top. The `description` is for screen readers."""

    width: int
    height: int
    description: str
    shapes: list[Shape]


def text_width(text: str, size: float) -> float:
    """A generous guess, since the reader's browser picks the font."""
    return size * sum(1.0 if east_asian_width(c) in "WF" else 0.62 for c in text)


def fitted(text: str, size: float, room: float) -> str:
    """The text on one line, with its middle cut out if it is wider than `room`.

    >>> fitted("a rather long name", size=10, room=60)
    'a ra…name'
    """
    text = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
    short, keep = text, int(room / size)
    while text_width(short, size) > room and keep > 1:
        keep -= 1
        short = f"{text[:keep]}…{text[-keep:]}"
    return short
