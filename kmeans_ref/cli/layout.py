"""Tables and lists of text, cut to the width of a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from ..files.describe import WIDTH
from ..text import aligned, printable, width_of

Column = Sequence[str]  # a heading, and the cells under it
LONGEST = 44  # A longer name loses its middle, so that numbers still fit beside it.


def cluster_names(heading: str, k: int) -> Column:
    return [heading, *map(str, range(k)), "all"]


def blocks(first: Column, columns: Sequence[Column]) -> list[str]:
    """The columns as tables that fit a terminal, each of which starts with `first`."""

    def width(column: Column) -> int:
        return max(width_of(printable(cell)) for cell in column)

    tables, room = [[first]], WIDTH - width(first)
    for column in columns:
        if room < 2 + width(column) and len(tables[-1]) > 1:
            tables.append([first])
            room = WIDTH - width(first)
        tables[-1].append(column)
        room -= 2 + width(column)
    return ["\n".join(aligned(list(zip(*table)))) for table in tables]


def grid(first: Column, columns: Sequence[Column]) -> str:
    """One table if it fits. Otherwise rows and columns change places, if that takes fewer lines."""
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
    text = " ".join(text.split())
    return text if len(text) <= LONGEST else f"{text[:26]}...{text[-15:]}"
