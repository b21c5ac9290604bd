"""The two shapes that every picture is made of, and their SVG. Units are pixels; y runs down."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import ceil, floor
from typing import Literal, NamedTuple, Union
from unicodedata import bidirectional, category, combining

XY = tuple[float, float]

INK, MUTED, RULE, GRID, WHITE = "#1f2933", "#52606d", "#9aa5b1", "#e9edf1", "#ffffff"
ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
NARROW = frozenset("abcdefghijklnopqrstuvxyz0123456789 .,:;'!()[]/_-")
MARGIN = 12
LONGEST_TEXT = 400  # characters
ISOLATE, END_ISOLATE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")  # these can reorder the text after them


class Strokes(NamedTuple):
    """Paths of a round pen, drawn once at each of `positions`. A dot is a path of no length."""

    paths: Sequence[Sequence[XY]]
    color: str
    width: float
    positions: Sequence[XY] = ((0, 0),)


class Text(NamedTuple):
    """One line. `x` is where the `anchor` falls, and `y` is the line's middle."""

    x: float
    y: float
    text: str
    size: float = 12
    color: str = MUTED
    anchor: Literal["start", "middle", "end"] = "start"

    @property
    def box(self) -> tuple[float, float, float, float]:
        width, half = text_width(self.text, self.size), 0.65 * self.size
        left = self.x - ANCHORS[self.anchor] * width
        return left, self.y - half, left + width, self.y + half  # left, top, right, bottom


Shape = Union[Strokes, Text]


def text_width(text: str, size: float) -> float:
    """An estimate on the wide side, since the reader's browser picks the font."""
    return size * sum(0.66 if c in NARROW else 1.1 for c in text)


def one_line(text: str) -> str:
    """A user's text, cut to a bearable length, with "?" for each control character.

    Format characters stay, since Persian and other scripts need them to join letters rightly.
    """
    kept = text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
    return "".join(
        c if c.isprintable() or category(c) == "Cf" else " " if c.isspace() else "?"
        for c in REORDERING.sub("?", kept)
    )


def isolated(name: str) -> str:
    """Mark off a right-to-left name, or a browser would swap it with the names and numbers near."""
    right_to_left = any(bidirectional(c) in ("R", "AL", "AN") for c in name)
    return ISOLATE + name + END_ISOLATE if right_to_left else name


def wrapped(text: str, size: float, room: float) -> list[str]:
    """Lines no wider than `room`, broken after a space or an underscore where there is one.

    >>> wrapped("a rather long_name", size=10, room=100)
    ['a rather long_', 'name']
    """
    lines = [""]
    for word in re.findall("[^ _]+[ _]?|.", text):
        for piece in [word] if text_width(word, size) <= room else word:
            if text_width(lines[-1] + piece, size) > room and not combining(piece[0]):
                in_name = lines[-1].count(ISOLATE) > lines[-1].count(END_ISOLATE)
                lines.append(ISOLATE if in_name else "")
            lines[-1] += piece
    return [line.strip() for line in lines]


def extent(shapes: Iterable[Shape]) -> tuple[int, int, int, int]:
    """The left, top, width and height of a picture that cuts off none of these shapes."""
    xs, ys = zip(*_corners(shapes))
    left, top = floor(min(xs)) - MARGIN, floor(min(ys)) - MARGIN
    return left, top, ceil(max(xs)) + MARGIN - left, ceil(max(ys)) + MARGIN - top


def _corners(shapes: Iterable[Shape]) -> Iterator[XY]:
    for shape in shapes:
        if isinstance(shape, Text):
            yield from (shape.box[:2], shape.box[2:])
        else:
            yield from shape.positions


def to_svg(shapes: Sequence[Shape], background: str = WHITE) -> str:
    """Draw the shapes in order. The first text is also the description for screen readers."""
    left, top, width, height = extent(shapes)
    title = next((shape.text for shape in shapes if isinstance(shape, Text)), "")
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{left} {top} {width} {height}" font-family="{FONTS}" '
            'stroke-linecap="round" stroke-linejoin="round" fill="none" role="img">',
            f"<desc>{escape(title)}</desc>",
            f'<rect x="{left}" y="{top}" width="100%" height="100%" fill="{background}"/>',
            *(_text(shape) if isinstance(shape, Text) else _strokes(shape) for shape in shapes),
            "</svg>\n",
        ]
    )


def _strokes(strokes: Strokes) -> str:
    stamp, pen = "", (0.0, 0.0)
    for path in strokes.paths:  # each move is relative, so one text serves every position
        stamp += "m" + pairs((x - u, y - v) for (u, v), (x, y) in zip([pen, *path], path))
        pen = path[-1]
    moves = "".join(f"M{pairs([position])}{stamp}" for position in strokes.positions)
    return f'<path d="{moves}" stroke="{strokes.color}" stroke-width="{strokes.width:g}"/>'


def _text(text: Text) -> str:
    return (
        f'<text x="{text.x:.1f}" y="{text.y:.1f}" dy=".35em" font-size="{text.size}" '
        f'fill="{text.color}" text-anchor="{text.anchor}">{escape(text.text)}</text>'
    )


def pairs(positions: Iterable[XY]) -> str:
    """Coordinates as SVG lists them, to a tenth of a pixel."""
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in positions)
