"""Describe a table and its clusters. The figures are only shown, so doubles are exact enough."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, repeat
from math import dist, fsum, hypot, inf, sqrt
from operator import mul, truediv

from ..dataset import Dataset, group
from ..lloyd import Number, Row
from ..text import printable
from .columns import SAMPLE, distinct_names, why_skip
from .header import NAME
from .rows import tidy
from .table import Table

WIDTH = 80  # Text for a terminal is at most this wide.
IDENTIFIERS = ("an identifier", "an index", "row names")


@dataclass(frozen=True)
class Profile:
    """The figures that sum up one cluster."""

    size: int
    share: float  # This is its share of the total weight.
    spread: float | None  # This is the root mean square distance to the center.
    center: Row
    typical: str  # This names the row that is nearest to the center.


def column_lines(table: Table) -> list[str]:
    """Return lines that say which columns were used, and which were skipped and why."""
    places = {name: j for j, name in enumerate(distinct_names(table.sheet.names))}
    used = _listed("Columns used:", dict.fromkeys(table.columns, ""), places)
    return used + (_listed("Skipped:", table.skipped, places) if table.skipped else [])


def _listed(title: str, reasons: dict[str, str], places: dict[str, int]) -> list[str]:
    """List names in lines that fit a terminal. A long run such as x1 to x99 becomes x1..x99."""

    def run_of(item: tuple[int, str]) -> tuple[int, str, str]:
        return places[item[1]] - item[0], re.sub(r"\d+", "", item[1]), reasons[item[1]]

    lines = [title]
    for (*_, why), run in groupby(enumerate(reasons), run_of):
        names = [name for _, name in run]
        for name in names if len(names) <= 20 else [f"{names[0]}..{names[-1]}"]:
            item = printable(f" {name} ({why})," if why else f" {name},")
            if len(lines[-1] + item) > WIDTH and lines != [title]:
                lines.append(" ")
            lines[-1] += item
    return [*lines[:-1], lines[-1].removesuffix(",")]


def profiles(table: Table, labels: Sequence[int], centers: Sequence[Row]) -> list[Profile]:
    """Return a profile for each cluster, and a last one for all the rows together."""
    weights = near_one(table.weights)[0] if table.weights else []
    total, points, name = sum(weights or [len(labels)]), table.points, _row_namer(table)
    centers = [*centers, _mean(table)]
    groups = [*group(labels, len(centers) - 1), range(len(labels))]
    result = []
    for members, center in zip(groups, centers):
        counted = [i for i in members if weights[i]] if weights else members
        own = [weights[i] for i in counted] if weights else None
        weight, spread, typical = sum(own or [len(counted)]), None, ""
        if counted:
            gaps = [inf] * len(counted)
            with suppress(OverflowError):
                gaps = list(map(dist, map(points.__getitem__, counted), repeat(tuple(center))))
            spread = root_mean_square(gaps, own)
            typical = name(counted[gaps.index(min(gaps))])
        result.append(Profile(len(members), weight / total, spread, center, typical))
    return result


def near_one(values: Sequence[Number]) -> tuple[list[float], Number]:
    """The values in units of the largest, and that unit. Their sums then cannot overflow."""
    unit = max(max(values), -min(values)) or 1
    return list(map(float, map(truediv, values, repeat(unit)))), unit


def root_mean_square(values: Sequence[float], weights: Sequence[float] | None) -> float:
    """The square root of the weighted mean of the squares. No square can overflow in `hypot`."""
    if not weights:
        return hypot(*values) / sqrt(len(values))
    return hypot(*map(mul, values, map(sqrt, weights))) / sqrt(fsum(weights))


def _row_namer(table: Table) -> Callable[[int], str]:
    """Return a function that names a point by a column of names or of ids, or else by its line."""
    sheet, candidates = table.sheet, []
    for j, (title, cells) in enumerate(zip(distinct_names(sheet.names), sheet.columns)):
        if title in table.skipped:
            sample = list(map(str.strip, cells[:SAMPLE]))
            distinct, is_name = set(filter(None, sample)), bool(NAME.search(title))
            if len(distinct) > (0.5 if is_name else 0.95) * len(sample):
                are_words = 2 * sum(cell[0].isalpha() for cell in distinct) > len(distinct)
                if are_words or is_name or why_skip(j, sheet.names[j], cells) in IDENTIFIERS:
                    candidates.append((not are_words, not is_name, j))

    def name(point: int) -> str:
        row = sheet.rows[table.kept[point]]
        if candidates:
            is_number, _, j = min(candidates)
            if cell := tidy(sheet.columns[j][bisect_left(sheet.data, row)]):
                return f"{sheet.names[j] or 'row'} {cell}" if is_number else cell
        return sheet.place(row)

    return name


def _mean(table: Table) -> Row:
    first: Number = table.points[0][0]
    if isinstance(first, float) and not table.weights:
        with suppress(OverflowError):
            return tuple(fsum(values) / len(values) for values in table.values)
    sums = Dataset.of(table.points, table.weights).sums
    mean = sums.mean(sums.totals(range(len(table.points))), Fraction) or ()
    return tuple(map(float, mean)) if isinstance(first, float) else mean
