"""Draw a scene as PNG.

Every shape becomes a mask, which says how much of each pixel it covers. That share follows from
the pixel's distance to the shape's edge, and it is what makes edges smooth.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import product
from math import ceil, dist, floor, hypot

from . import font
from .scene import WHITE, Box, Lines, Marks, Outline, Scene, Spot, Text

ZOOM = 2  # pixels for each unit of the scene: sharp on dense screens and in print
SHADES = 16  # of cover, between none and full
Mask = dict[tuple[int, int], float]


def to_png(scene: Scene) -> bytes:
    canvas = Canvas(scene.width * ZOOM, scene.height * ZOOM)
    for shape in scene.shapes:
        if isinstance(shape, Box):
            canvas.fill(shape)
        elif isinstance(shape, Lines):
            mask = _strokes(map(_zoomed, shape.paths), shape.width * ZOOM / 2)
            canvas.stamp(mask, [(0, 0)], shape.color)
        elif isinstance(shape, Marks):
            mask = _mark(shape.outline, shape.radius * ZOOM)
            canvas.stamp(mask, _zoomed(shape.spots), shape.color)
        else:
            _write(canvas, shape)
    return canvas.encoded()


class Canvas:
    """Rows of pixels, each three bytes: red, green and blue."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [bytearray(b"\xff" * 3 * width) for _ in range(height)]

    def fill(self, box: Box) -> None:
        left, top, width, height = (round(length * ZOOM) for length in box[:4])
        for row in self.rows[top : top + height]:
            row[3 * left : 3 * (left + width)] = bytes.fromhex(box.color[1:]) * width

    def stamp(self, mask: Mask, spots: Iterable[Spot], color: str) -> None:
        """Blend a color in through the mask, once at each spot."""
        red, green, blue = map(_blends, bytes.fromhex(color[1:]))
        shades = [(x, y, round(cover * SHADES)) for (x, y), cover in mask.items()]
        pixels = [(x, y, red[shade], green[shade], blue[shade]) for x, y, shade in shades]
        rows, width, height = self.rows, self.width, self.height
        for left, top in ((round(x), round(y)) for x, y in spots):
            for x, y, reds, greens, blues in pixels:
                if 0 <= left + x < width and 0 <= top + y < height:
                    row, i = rows[top + y], 3 * (left + x)
                    row[i] = reds[row[i]]
                    row[i + 1] = greens[row[i + 1]]
                    row[i + 2] = blues[row[i + 2]]

    def encoded(self) -> bytes:
        header = struct.pack(">2I5B", self.width, self.height, 8, 2, 0, 0, 0)  # 8-bit RGB
        body = zlib.compress(b"".join(b"\0" + row for row in self.rows))  # 0: the row is unfiltered
        chunks = _chunk(b"IHDR", header) + _chunk(b"IDAT", body) + _chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


@cache
def _blends(paint: int) -> list[bytes]:
    """For each cover, a table of what every old value of a channel becomes under this paint."""
    return [
        bytes(old + (paint - old) * cover // SHADES for old in range(256))
        for cover in range(SHADES + 1)
    ]


def _zoomed(spots: Sequence[Spot]) -> list[Spot]:
    return [(x * ZOOM, y * ZOOM) for x, y in spots]


def _strokes(paths: Iterable[Sequence[Spot]], radius: float) -> Mask:
    """What a round pen covers. Long lines go in pieces, so that few pixels need measuring."""
    mask: Mask = {}
    for path in paths:
        for (x, y), (u, v) in zip(path, path[1:]):
            pieces = int(hypot(u - x, v - y) / 8) + 1
            dx, dy = (u - x) / pieces, (v - y) / pieces
            for i in range(pieces):
                _piece(mask, x + i * dx, y + i * dy, dx, dy, radius)
    return mask


def _piece(mask: Mask, x: float, y: float, dx: float, dy: float, radius: float) -> None:
    square = dx * dx + dy * dy or 1.0
    for column, row in product(_around(x, x + dx, radius), _around(y, y + dy, radius)):
        px, py = column + 0.5 - x, row + 0.5 - y
        along = min(1.0, max(0.0, (px * dx + py * dy) / square))
        cover = radius + 0.5 - hypot(px - along * dx, py - along * dy)
        if cover > mask.get((column, row), 0):
            mask[column, row] = min(1.0, cover)


def _around(a: float, b: float, reach: float) -> range:
    return range(floor(min(a, b) - reach), ceil(max(a, b) + reach))


def _mark(outline: Outline, radius: float) -> Mask:
    if not outline:
        return _strokes([[(0, 0), (0, 0)]], radius)
    corners = [(x * radius, y * radius) for x, y in outline]
    edges = list(zip(corners, corners[1:] + corners[:1]))
    mask: Mask = {}
    for column, row in product(_around(0, 0, 1.5 * radius), repeat=2):
        depth = min(
            ((u - x) * (row + 0.5 - y) - (v - y) * (column + 0.5 - x)) / dist((x, y), (u, v))
            for (x, y), (u, v) in edges
        )
        if depth > -0.5:
            mask[column, row] = min(1.0, depth + 0.5)
    return mask


def _write(canvas: Canvas, text: Text) -> None:
    letters, unit = font.letters(text.text), text.size * ZOOM / font.SIZE
    advances = [font.glyph(letter).advance * unit for letter in letters]
    start = -sum(advances) * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    x, y, pen = text.x * ZOOM, text.y * ZOOM, unit * (1.15 if text.bold else 0.85)
    halo, ink = (WHITE, pen + 1.5 * ZOOM), (text.color, pen)
    for color, radius in [halo, ink] if text.halo else [ink]:
        along = start
        for letter, advance in zip(letters, advances):
            spot = (x, y - along) if text.upward else (x + along, y)
            canvas.stamp(_letter(letter, unit, radius, text.upward), [spot], color)
            along += advance


@lru_cache(maxsize=512)
def _letter(letter: str, unit: float, radius: float, upward: bool) -> Mask:
    # The pen has a width, so its middle runs a little above the baseline.
    paths = [[(x * unit, -y * unit - 1) for x, y in path] for path in font.glyph(letter).strokes]
    return _strokes([[(y, -x) for x, y in path] for path in paths] if upward else paths, radius)
