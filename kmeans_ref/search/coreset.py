"""A few weighted points of small integers that stand for all the data, and their distances."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import accumulate
from math import isqrt
from operator import mul, sub
from typing import NamedTuple

from ..dataset import Sums, taker
from ..fast.blocks import cut, split
from ..fast.lanes import pack

# A squared distance times a weight must fit a lane of 64 bits, with ten to spare for `swaps.py`.
DIAMETER, WEIGHT = 2**17, 2**18  # of a whole grid
QUICK = 8  # cells' worth of points, down to which a cut may go by a sample
PIN = 4  # times the weight of all ordinary points: no cluster drags a center far from that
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
        cells, weights, totals = [[i] for i in range(min(n, size))], sums.weights, sums.weighted
        if size < n:
            cells, (weights, *totals) = _cells(sums, size)
        columns = [[x * FINE // w for x, w in zip(column, weights)] for column in totals]
        return cls(cells, columns, weights, sums.scale * FINE)

    def grid(self, inertia: Fraction | None = None) -> Grid:
        """The means, rounded so that neither units nor offsets matter.

        No clustering below this inertia has a cluster that spans a gap of √(2·inertia / weight).
        So wider gaps are closed to that, and an outlier leaves the grid fine enough for the rest.
        """
        columns, weights = self.columns, self._capped(inertia) if inertia else self.weights
        total = sum(weights)
        if inertia:
            lightest = max(min(weights), total // WEIGHT)
            widest = isqrt(2 * inertia * self.scale**2 // lightest) + 1
            columns = [_closed(column, widest) for column in columns]
        lows = list(map(min, columns))
        diameter = isqrt(sum([side**2 for side in map(sub, map(max, columns), lows)])) + 1
        columns = [[(x - low) * DIAMETER // diameter for x in c] for c, low in zip(columns, lows)]
        return Grid(list(zip(*columns)), [w * WEIGHT // total + 1 for w in weights])

    def _capped(self, inertia: Fraction) -> list[int]:
        """The weights, with huge ones cut down, or the grid would make all the others equal.

        What is left still pins a center, and two such means still cost too much to share one.
        """
        bar = len(self.weights) * sorted(self.weights)[len(self.weights) // 2]
        huge = [i for i, weight in enumerate(self.weights) if weight > bar]
        cap = PIN * sum([weight for weight in self.weights if weight <= bar])
        for column in self.columns:
            values = sorted({column[i] for i in huge})
            if gap := min(map(sub, values[1:], values), default=0):
                cap = max(cap, 2 * inertia * self.scale**2 // gap**2)
        return [min(weight, cap) for weight in self.weights]


def _cells(sums: Sums, size: int) -> tuple[list[list[int]], list[list[int]]]:
    """So many cells, and the columns of their totals.

    After a first quick cut, keep cutting the cell with the most error at the mean of its widest
    column. Errors are exact, so even one outlier draws the cuts until it is alone.
    """
    n, d = len(sums.weights), len(sums.columns)
    heap: list[tuple[int, list[int], list[int], int]] = []

    def add_up(members: list[int]) -> list[int]:
        """The weight, then Σ w·x for each column, then Σ w·x² for each."""
        take = taker(members)
        columns = list(map(take, sums.columns))
        weighted = columns if sums.weighted is sums.columns else list(map(take, sums.weighted))
        squares = [sum(map(mul, wx, x)) for wx, x in zip(weighted, columns)]
        return [sum(take(sums.weights)), *map(sum, weighted), *squares]

    def push(members: list[int], totals: list[int]) -> None:
        weight = totals[0]
        errors = [weight * xx - x * x for x, xx in zip(totals[1:], totals[1 + d :])]
        heappush(heap, (-sum(errors) * FINE // weight, members, totals, errors.index(max(errors))))

    for members in cut(sums.columns, QUICK * n // size):
        push(members, add_up(members))
    while len(heap) < size:
        _, members, totals, axis = heappop(heap)
        sides = split(members, sums.columns[axis], totals[1 + axis] // totals[0] + 1)
        few, many = sorted(sides, key=len)
        push(few, part := add_up(few))
        push(many, list(map(sub, totals, part)))
    cells, rows = zip(*sorted(cell[1:3] for cell in heap))
    sums.squares = sum(sum(row[1 + d :]) for row in rows)  # saves the first inertia a pass
    return list(cells), list(map(list, zip(*rows)))[: 1 + d]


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
