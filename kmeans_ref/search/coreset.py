"""A few weighted points of small integers that stand for all the data, and their distances."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import accumulate
from math import isqrt
from operator import itemgetter, mul, sub
from typing import NamedTuple

from ..dataset import Sums
from ..fast.lanes import pack

# A squared distance times a weight must fit a lane of 64 bits, with ten to spare for `swaps.py`.
DIAMETER, WEIGHT = 2**17, 2**18  # of a whole grid
FINE = 2**20  # the mean of a cell is kept to this fraction of the data's least step


def coreset_size(n: int, k: int) -> int:
    """With 40 cells to a cluster, their ragged borders seldom hide which clustering is better."""
    size = 40 * max(k, 10)
    return size if n > 2 * size else n  # cells must save enough to be worth their blur


class Grid(NamedTuple):
    points: Sequence[tuple[int, ...]]
    weights: Sequence[int]

    def part(self, members: Sequence[int]) -> Grid:
        return Grid([self.points[i] for i in members], [self.weights[i] for i in members])


class Coreset(NamedTuple):
    """Cells of nearby points. Unlike a sample, their means add no noise and miss no far group."""

    cells: list[list[int]]
    columns: list[list[int]]  # of their means, times `scale`
    weights: list[int]
    scale: int

    @classmethod
    def of(cls, sums: Sums, size: int) -> Coreset:
        n = len(sums.weights)
        cells = _cells(sums, size) if size < n else [[i] for i in range(n)]
        weights, *totals = map(list, zip(*map(sums.totals, cells)))
        columns = [[x * FINE // w for x, w in zip(column, weights)] for column in totals]
        return cls(cells, columns, weights, sums.scale * FINE)

    def grid(self, inertia: Fraction | None = None) -> Grid:
        """The means, rounded so that neither units nor offsets matter.

        No clustering below this inertia has a cluster that spans a gap of √(2·inertia / weight).
        So wider gaps are closed to that, and an outlier leaves the grid fine enough for the rest.
        """
        columns, total = self.columns, sum(self.weights)
        if inertia:
            lightest = max(min(self.weights), total // WEIGHT)
            widest = isqrt(2 * inertia * self.scale**2 // lightest) + 1
            columns = [_closed(column, widest) for column in columns]
        lows = list(map(min, columns))
        diameter = isqrt(sum([side**2 for side in map(sub, map(max, columns), lows)])) + 1
        columns = [[(x - low) * DIAMETER // diameter for x in c] for c, low in zip(columns, lows)]
        return Grid(list(zip(*columns)), [w * WEIGHT // total + 1 for w in self.weights])


def _cells(sums: Sums, size: int) -> list[list[int]]:
    """Keep cutting the cell with the most error, at the mean of its widest column."""
    d = len(sums.columns)
    squares = [list(map(mul, wx, x)) for wx, x in zip(sums.weighted, sums.columns)]
    table = [sums.weights, *sums.weighted, *squares]
    heap: list[tuple[int, list[int], list[int], int]] = []

    def push(members: list[int], totals: list[int]) -> None:
        weight = totals[0]
        errors = [weight * xx - x * x for x, xx in zip(totals[1:], totals[1 + d :])]
        heappush(heap, (-sum(errors) * FINE // weight, members, totals, errors.index(max(errors))))

    push(list(range(len(sums.weights))), list(map(sum, table)))
    while len(heap) < size:
        _, members, totals, axis = heappop(heap)
        column, mean = sums.columns[axis], totals[1 + axis] // totals[0]
        sides = [i for i in members if column[i] <= mean], [i for i in members if column[i] > mean]
        few, many = sorted(sides, key=len)
        taken = map(itemgetter(*few), table)
        part = list(map(sum, taken) if few[1:] else taken)
        push(few, part)
        push(many, list(map(sub, totals, part)))
    return sorted(members for _, members, _, _ in heap)


def _closed(column: list[int], widest: int) -> list[int]:
    if max(column) - min(column) <= widest:
        return column
    values = sorted(column)
    gaps = (min(gap, widest) for gap in map(sub, values[1:], values))
    place = dict(zip(values, accumulate(gaps, initial=0)))
    return [place[x] for x in column]


class Distances:
    """Squared distances from any place to all these points, in lanes, each times its weight."""

    def __init__(self, points: Sequence[tuple[int, ...]], weights: Sequence[int] = ()) -> None:
        weights = weights or [1] * len(points)
        norms = [sum(map(mul, point, point)) for point in points]
        self.weights = pack(weights, "Q")
        self.norms, *self.columns = [
            pack(list(map(mul, weights, column)), "Q") for column in (norms, *zip(*points))
        ]

    def to(self, place: Sequence[int]) -> int:
        dots: int = sum(map(mul, self.columns, [-2 * x for x in place]), self.norms)
        norm: int = sum(map(mul, place, place))
        return dots + norm * self.weights


def draw(odds: Iterable[int], tickets: Iterable[float]) -> list[int]:
    """Turn each ticket in [0, 1) into an index, in proportion to the odds.

    >>> draw([1, 0, 3], [0.1, 0.25, 0.9])
    [0, 2, 2]
    """
    running = list(accumulate(odds))
    return [bisect_right(running, running[-1] * int(ticket * 2**53) >> 53) for ticket in tickets]
