"""Draw a scene as SVG."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from .scene import WHITE, Box, Lines, Marks, Scene, Shape, Spot, Text

FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
ROUND = 'stroke-linecap="round" stroke-linejoin="round"'


def to_svg(scene: Scene) -> str:
    width, height = scene.width, scene.height
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONTS}" {ROUND} role="img">',
            f"<desc>{escape(scene.description)}</desc>",
            *map(_element, [Box(0, 0, width, height, WHITE), *scene.shapes]),
            "</svg>\n",
        ]
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        return (
            f'<rect x="{shape.left:g}" y="{shape.top:g}" width="{shape.width:g}" '
            f'height="{shape.height:g}" fill="{shape.color}"/>'
        )
    if isinstance(shape, Lines):
        path = "".join(f"M{pairs(path)}" for path in shape.paths)
        return f'<path d="{path}" fill="none" stroke="{shape.color}" stroke-width="{shape.width}"/>'
    return _marks(shape) if isinstance(shape, Marks) else _text(shape)


def _marks(marks: Marks) -> str:
    """One path for all of them. A disc is a line of no length with round ends, which is short."""
    radius, corners = marks.radius, marks.outline
    stamp, paint = "h0", f'stroke="{marks.color}" stroke-width="{2 * radius:g}"'
    if corners:
        moves = [
            ((x - u) * radius, (y - v) * radius)
            for (u, v), (x, y) in zip([(0.0, 0.0), *corners], corners)
        ]
        stamp, paint = f"m{pairs(moves)}z", f'fill="{marks.color}"'
    path = "".join(f"M{pairs([spot])}{stamp}" for spot in marks.spots)
    return f'<path d="{path}" {paint}/>'


def _text(text: Text) -> str:
    turn = " rotate(-90)" if text.upward else ""
    place = f'transform="translate({pairs([(text.x, text.y)])}){turn}"'
    looks = f'font-size="{text.size}" fill="{text.color}" text-anchor="{text.anchor}"'
    if text.bold:
        looks += ' font-weight="600"'
    if text.halo:
        looks += f' stroke="{WHITE}" stroke-width="3" paint-order="stroke"'
    return f"<text {place} {looks}>{escape(text.text)}</text>"


def pairs(spots: Iterable[Spot]) -> str:
    """Coordinates as SVG lists them, to a tenth of a pixel."""
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in spots)
