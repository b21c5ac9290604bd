"""A small stroke font, for PNG files, which cannot borrow one. Its letters are in `font.txt`."""

from __future__ import annotations

from functools import cache
from math import ceil, cos, radians, sin
from pkgutil import get_data
from typing import NamedTuple
from unicodedata import combining, normalize

from .scene import Spot

SIZE = 20  # of the font, in the units of its strokes
GAP = 3.6  # between letters
SPACE = 6.6
DIGIT = 11.6  # all digits are equally wide, so that numbers line up


class Glyph(NamedTuple):
    """The pen's strokes, with y upward, and how far the next letter starts."""

    strokes: list[list[Spot]]
    advance: float


def letters(text: str) -> list[str]:
    """Split text into letters, each with the accents that follow it.

    >>> [len(letter) for letter in letters("é²")]
    [2, 1]
    """
    found: list[str] = []
    for character in normalize("NFKD", text):
        if found and combining(character):
            found[-1] += character
        else:
            found.append(character)
    return found


@cache
def glyph(letter: str) -> Glyph:
    """A letter that the font lacks is an empty box, and an accent that it lacks is left off."""
    if letter[0] == " ":
        return Glyph([], SPACE)
    font = _font()
    base = "\N{LATIN SMALL LETTER DOTLESS I}" if letter[0] == "i" and letter[1:] else letter[0]
    strokes = font.get(base, font["\N{REPLACEMENT CHARACTER}"])
    width = max(x for stroke in strokes for x, _ in stroke)
    for accent in letter[1:]:
        lift = 4 if base.isupper() and accent != "\N{COMBINING CEDILLA}" else 0
        strokes = strokes + _moved(font.get(f"{ord(accent):04X}", []), width / 2, lift)
    advance = DIGIT if base.isdigit() else width + GAP
    return Glyph(_moved(strokes, (advance - width) / 2, 0), advance)


def _moved(strokes: list[list[Spot]], right: float, up: float) -> list[list[Spot]]:
    return [[(x + right, y + up) for x, y in stroke] for stroke in strokes]


@cache
def _font() -> dict[str, list[list[Spot]]]:
    lines = (get_data(__name__, "font.txt") or b"").decode().splitlines()
    entries = (line.split(" ", 1) for line in lines if not line.startswith("//"))
    return {name: list(map(_stroke, strokes.split(";"))) for name, strokes in entries}


def _stroke(text: str) -> list[Spot]:
    return [spot for part in text.split() for spot in _spots(part)]


def _spots(part: str) -> list[Spot]:
    """A corner, or an arc cut into short straight pieces."""
    x, y, *arc = map(float, part.split(","))
    if not arc:
        return [(x, y)]
    rx, ry, start, end = arc
    pieces = ceil(abs(end - start) / 20)
    angles = [radians(start + (end - start) * i / pieces) for i in range(pieces + 1)]
    return [(x + rx * cos(angle), y + ry * sin(angle)) for angle in angles]
