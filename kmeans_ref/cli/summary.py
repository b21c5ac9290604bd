"""A fit, for a person to read at a glance."""

from __future__ import annotations

from collections.abc import Sequence

from ..clustering import Clustering
from ..dataset import Dataset
from ..figures import DIGITS, counted, figure
from ..files.describe import WIDTH, column_lines, counts_by, profiles
from ..files.table import Table
from ..lloyd import Number, Row
from ..text import aligned, width_of

Column = Sequence[str]  # a heading, and the cells under it
STOPS = {
    "converged": "converged",
    "tolerance": "stopped within the tolerance",
    "max-iterations": "cut short (max-iterations)",
    "cycle": "cut short (cycle)",
}


def summary(table: Table, result: Clustering[Number], searched: bool) -> str:
    """A search makes many runs, so no one count of passes fits it."""

    def scaled(rows: list[Row]) -> list[Row]:
        return result.scaling.apply(Dataset.of(rows)).points if result.scaling else rows

    rows = profiles(table, result.labels, result.centers, scaled)
    names = ["cluster", *map(str, range(len(result.centers))), "all"]
    measures = [
        ["size", *(str(row.size) for row in rows)],
        ["share", *(f"{row.share:.1%}" for row in rows)],
        ["spread", *("-" if row.spread is None else figure(row.spread, 4) for row in rows)],
    ]
    typical = ["most typical", *(_short(row.typical) for row in rows)]
    centers = [
        [_short(name), *_told_apart(values)]
        for name, values in zip(table.columns, zip(*(row.center for row in rows)))
    ]
    if len(_blocks(names, [*measures, *centers[:WIDTH]])) == 1:
        blocks = _blocks(names, [*measures, *centers, typical])
    else:  # the centers get a table of their own, with the longer side downward
        first, *others = [["center of", *names[1:]], *centers]
        if len(centers) > len(rows):
            first, *others = map(list, zip(first, *others))
        blocks = _blocks(names, [*measures, typical]) + _blocks(first, others)
    if table.by:
        blocks.append(cross_table(table, result))

    passes = counted(result.iterations, "iteration")
    when = "to a fixed point" if searched and result.converged else f"after {passes}"
    ending = [f"Inertia {figure(result.inertia)}; {STOPS[result.stop]} {when}."]
    if table.weights:
        ending.append("Size counts rows; share, spread and inertia are weighted.")
    if result.scaling:
        ending.append("Centers are in the file's units; spread and inertia are standardized.")
    return "\n\n".join(["\n".join(column_lines(table)), *blocks, "\n".join(ending)])


def cross_table(table: Table, result: Clustering[Number]) -> str:
    """How many rows of each value of the --by column each cluster has."""
    name, cells = table.by or ("", [])
    kinds, counts = zip(*counts_by(cells, result.labels, len(result.centers)))
    columns = [[f"#{j}", *map(str, column)] for j, column in enumerate(zip(*counts))]
    return "\n\n".join(_blocks(list(map(_short, [name, *kinds])), columns))


def _blocks(first: Column, columns: Sequence[Column]) -> list[str]:
    """The columns as tables that fit a terminal, each of which starts with `first`."""

    def width(column: Column) -> int:
        return max(map(width_of, column))

    blocks, room = [[first]], WIDTH - width(first)
    for column in columns:
        if room < 2 + width(column) and len(blocks[-1]) > 1:
            blocks.append([first])
            room = WIDTH - width(first)
        blocks[-1].append(column)
        room -= 2 + width(column)
    return ["\n".join(aligned(list(zip(*block)))) for block in blocks]


def _told_apart(values: Sequence[Number]) -> list[str]:
    """One column of the centers, with enough digits to show how they differ."""
    low, high, digits = min(values), max(values), DIGITS
    while digits < 15 and 0 < (high - low) * 10 ** (digits - 3) < max(high, -low):
        digits += 1
    return [figure(value, digits) for value in values]


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 44 else f"{text[:26]}...{text[-15:]}"
