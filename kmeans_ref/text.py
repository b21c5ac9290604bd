"""Text for a person: safe to print whatever a file put into it, and laid out in columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from unicodedata import combining, east_asian_width

# Persian and other scripts use these two invisible characters within words. They are harmless.
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def printable(text: str) -> str:
    r"""The text, with whatever a terminal would act on spelled out.

    >>> print(printable("Größe\x1b[2J"))
    Größe\x1b[2J
    """
    if text.isprintable():
        return text
    # After an ASCII character a joiner is a stray, which the reader may need to see.
    return "".join(
        c if c.isprintable() or (c in JOINERS and not before.isascii()) else _spelled(c)
        for before, c in zip(" " + text, text)
    )


def quoted(cell: str) -> str:
    """A cell or a name as a message shows it."""
    return f'"{cell[:60]}..."' if len(cell) > 63 else f'"{cell}"'


def is_undecoded(text: str) -> bool:
    """Whether this holds a byte that the encoding lacks."""
    return bool(re.search("[\udc80-\udcff]", text))


def _spelled(character: str) -> str:
    if is_undecoded(character):
        return f"\\x{ord(character) - 0xDC00:x}"
    return " " if character in "\xa0\u202f\u3000" else ascii(character)[1:-1]


def aligned(rows: Sequence[Sequence[str]], left: int = 0, gap: int = 2) -> list[str]:
    """A line for each row of cells. The first `left` columns are flush left, and the rest right.

    >>> aligned([["name", "n"], ["a", "100"]], left=1)
    ['name    n', 'a     100']
    """
    columns = []
    for j, column in enumerate(zip(*rows)):
        cells = list(map(printable, column))
        width = max(map(width_of, cells))
        spaces = [" " * (width - width_of(cell)) for cell in cells]
        columns.append([c + s if j < left else s + c for c, s in zip(cells, spaces)])
    return [(" " * gap).join(row).rstrip() for row in zip(*columns)]


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (c for c in text if not combining(c) and c not in JOINERS)
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in visible)
