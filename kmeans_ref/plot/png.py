"""Draw shapes as PNG. Python has no fonts, so letters are drawn as strokes, from `font.txt`.

Strokes become a mask, which says how much of each pixel they cover. That share follows from the
pixel's distance to the pen's path, and it is what makes edges smooth.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, product
from math import ceil, cos, floor, hypot, radians, sin
from pkgutil import get_data
from unicodedata import combining, decomposition, normalize

from .svg import ANCHORS, XY, Shape, Strokes, Text, extent

ZOOM = 2  # image pixels for each pixel of a shape: sharp on dense screens and in print
SHADES = 16  # the steps between a pixel that is not covered and one that is fully covered
FONT_SIZE, LETTER_GAP, SPACE_WIDTH, DIGIT_WIDTH = 20, 3.6, 6.6, 11.6  # in the units of font.txt
RAISED_OR_LOWERED = {"<super>": "^", "<sub>": "_"}  # Unicode's tags, and how we write them
Path = tuple[XY, ...]


def to_png(shapes: Sequence[Shape]) -> bytes:
    shapes = [s._replace(text=_drawable(s.text)) if isinstance(s, Text) else s for s in shapes]
    left, top, width, height = (ZOOM * length for length in extent(shapes))
    rows = [bytearray(b"\xff" * 3 * width) for _ in range(height)]  # red, green and blue
    for shape in shapes:
        for paths, color, pen, positions in _letters(shape) if isinstance(shape, Text) else [shape]:
            corners = [(round(x * ZOOM) - left, round(y * ZOOM) - top) for x, y in positions]
            _paint(rows, _mask(tuple(map(tuple, paths)), pen), corners, color)
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
    body = zlib.compress(b"".join(b"\0" + row for row in rows))  # 0: the row is unfiltered
    chunks = _chunk(b"IHDR", header) + _chunk(b"IDAT", body) + _chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _paint(
    rows: list[bytearray],
    mask: dict[tuple[int, int], int],
    corners: Iterable[tuple[int, int]],
    color: str,
) -> None:
    """Blend a color in through the mask, once at each corner."""
    red, green, blue = map(_blends, bytes.fromhex(color[1:]))
    pixels = [(x, y, red[shade], green[shade], blue[shade]) for (x, y), shade in mask.items()]
    for left, top in corners:
        for x, y, reds, greens, blues in pixels:
            row, i = rows[top + y], 3 * (left + x)
            row[i] = reds[row[i]]
            row[i + 1] = greens[row[i + 1]]
            row[i + 2] = blues[row[i + 2]]


@cache
def _blends(paint: int) -> list[bytes]:
    """For each shade, a table of what every old value of a channel becomes under this paint."""
    return [
        bytes(old + (paint - old) * shade // SHADES for old in range(256))
        for shade in range(SHADES + 1)
    ]


@lru_cache(maxsize=512)
def _mask(paths: tuple[Path, ...], pen: float) -> dict[tuple[int, int], int]:
    mask: dict[tuple[int, int], int] = {}
    radius = pen * ZOOM / 2
    for x, y, dx, dy in _pieces(paths):
        square = dx * dx + dy * dy or 1.0
        for column, row in product(_around(x, x + dx, radius), _around(y, y + dy, radius)):
            px, py = column + 0.5 - x, row + 0.5 - y
            along = min(1.0, max(0.0, (px * dx + py * dy) / square))
            shade = round(SHADES * (radius + 0.5 - hypot(px - along * dx, py - along * dy)))
            if shade > mask.get((column, row), 0):
                mask[column, row] = min(SHADES, shade)
    return mask


def _pieces(paths: Iterable[Path]) -> Iterator[tuple[float, float, float, float]]:
    """Cut the paths into short pieces (x, y, dx, dy), so that each has few pixels to look at."""
    for path in paths:
        for (x, y), (u, v) in zip(path, path[1:]):
            count = int(hypot(u - x, v - y) / 6) + 1
            dx, dy = ZOOM * (u - x) / count, ZOOM * (v - y) / count
            yield from ((ZOOM * x + i * dx, ZOOM * y + i * dy, dx, dy) for i in range(count))


def _around(a: float, b: float, reach: float) -> range:
    return range(floor(min(a, b) - reach), ceil(max(a, b) + reach))


def in_font(text: str) -> bool:
    """Whether a PNG can show this text.

    >>> in_font("Łódź, m² ± 1"), in_font("体重")
    (True, False)
    """
    return _drawable(text).count("?") == text.count("?")


def _drawable(text: str) -> str:
    """The text in the font's letters, so that 10³ ㎏ is 10^3 kg. What the font lacks is "?"."""
    spelled = ""
    for tag, run in groupby(text, lambda c: decomposition(c).partition(" ")[0]):
        sign = RAISED_OR_LOWERED.get(tag, "")
        spelled += sign
        for c in run:
            plain = normalize("NFKD", c)
            known = all(part == " " or part in _font() for part in plain)
            # Spelled out, the digits of a sign such as ½ would run into the number before it.
            misleads = plain != c and not sign and any(map(str.isdigit, plain))
            spelled += plain if known and not misleads else "?"
    return spelled


def _letters(text: Text) -> Iterator[Strokes]:
    letters: list[str] = []  # each with the accents that follow it
    for c in text.text:
        letters.append(letters.pop() + c if letters and combining(c) else c)
    unit = text.size / FONT_SIZE
    glyphs = [_glyph(letter, unit) for letter in letters]
    x = text.x - ANCHORS[text.anchor] * sum(advance for _, advance in glyphs)
    for paths, advance in glyphs:
        yield Strokes(paths, text.color, 1.8 * unit, [(x + advance / 2, text.y + 6.5 * unit)])
        x += advance


def _glyph(letter: str, unit: float) -> tuple[list[Path], float]:
    """A letter's strokes, measured from the middle of its baseline, and the letter's width."""
    if letter[0] == " ":
        return [], SPACE_WIDTH * unit
    base = "\N{LATIN SMALL LETTER DOTLESS I}" if letter[0] == "i" and letter[1:] else letter[0]
    width = max(x for path in _font()[base] for x, _ in path)
    paths = [[(x - width / 2, y) for x, y in path] for path in _font()[base]]
    lift = 4 if base.isupper() or base in "bdfhklt" else 0
    for accent in letter[1:]:
        paths += [[(x, y + lift * (y > 0)) for x, y in path] for path in _font()[accent]]
    advance = DIGIT_WIDTH if base.isdigit() else width + LETTER_GAP
    return [tuple((x * unit, -y * unit) for x, y in path) for path in paths], advance * unit


@cache
def _font() -> dict[str, list[list[XY]]]:
    lines = (get_data(__name__, "font.txt") or b"").decode().splitlines()
    entries = (line.split(" ", 1) for line in lines if not line.startswith("//"))
    return {name[-1]: [list(_corners(s)) for s in strokes.split(";")] for name, strokes in entries}


def _corners(stroke: str) -> Iterator[XY]:
    for part in stroke.split():
        x, y, *arc = map(float, part.split(","))
        rx, ry, start, end = arc or (0, 0, 0, 0)
        count = ceil(abs(end - start) / 20)
        for i in range(count + 1):
            angle = radians(start + (end - start) * i / (count or 1))
            yield x + rx * cos(angle), y + ry * sin(angle)
