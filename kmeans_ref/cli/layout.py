"""Tables and lists of text, cut to the width of a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from ..files.describe import WIDTH
from ..text import aligned, printable, width_of

Column = Sequence[str]  # a heading, and the cells under it
LONGEST = 44  # A longer name loses its middle, so that numbers still fit beside it.
NAME_END = 15  # This much of its end is kept, since long names often differ only there.
GAP = 2  # `aligned` puts this many spaces between columns.


def cluster_names(heading: str, k: int) -> Column:
    return [heading, *map(str, range(k)), "all"]


def blocks(first: Column, columns: Sequence[Column]) -> list[str]:
    """The columns as tables that fit a terminal, each of which starts with `first`."""

    def width(column: Column) -> int:
        return max(width_of(printable(cell)) for cell in column)

    tables, room = [[first]], WIDTH - width(first)
    for column in columns:
        if room < GAP + width(column) and len(tables[-1]) > 1:
            tables.append([first])
            room = WIDTH - width(first)
        tables[-1].append(column)
        room -= GAP + width(column)
    return ["\n".join(aligned(list(zip(*table)))) for table in tables]


def grid(first: Column, columns: Sequence[Column]) -> str:
    """Lay out a table. If it is too wide, swap rows and columns when that takes fewer lines."""
    upright = blocks(first, columns)
    if len(upright) == 1:
        return upright[0]
    headings, *rows = zip(first, *columns)
    turned = blocks(headings, rows)
    return min("\n\n".join(upright), "\n\n".join(turned), key=lambda text: text.count("\n"))


def wrapped(start: str, items: Sequence[str]) -> str:
    """The items after `start`, with commas between them. No item is split between two lines."""
    lines = [start]
    for item in map(printable, items):
        if lines != [start] and width_of(f"{lines[-1]} {item},") > WIDTH:
            lines.append(" " * len(start))
        lines[-1] += f" {item},"
    return "\n".join(lines).removesuffix(",")


def short(text: str) -> str:
    """Put a name on one line, and cut out its middle if it is too long."""
    text = " ".join(text.split())
    if len(text) <= LONGEST:
        return text
    end = f"...{text[-NAME_END:]}"
    return text[: LONGEST - len(end)] + end
