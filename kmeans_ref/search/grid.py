"""A small table rounded to small integers, on which distances are cheap."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import isqrt
from operator import mul, sub
from typing import NamedTuple

from ..dataset import Sums
from ..fast.lanes import pack

# A squared distance times a weight must fit a lane of 64 bits, leaving ten bits for `swaps.py`.
DIAMETER, WEIGHT = 2**17, 2**18  # These are the diagonal and the total weight of a whole grid.
PIN = 4  # A point that outweighs all ordinary points this many times holds its center close by.


class Grid(NamedTuple):
    points: Sequence[tuple[int, ...]]
    weights: Sequence[int]

    @classmethod
    def of(cls, sums: Sums, inertia: Fraction | None = None) -> Grid:
        """Shift and scale a table to fill the grid, so that neither units nor offsets matter.

        One far outlier would squeeze all other points into one step, and one huge weight would
        round all other weights to 1. Given the inertia of some clustering, both are first cut
        down to a size that makes no difference to any better clustering.
        """
        columns, weights = sums.columns, sums.weights
        if inertia:
            weights = _without_huge_weights(sums, inertia)
            # No point on the grid weighs less than one part in WEIGHT of the total.
            lightest = max(min(weights), sum(weights) // WEIGHT)
            # Two points of weight w that share a cluster across a gap g cost at least w·g² / 2.
            widest = isqrt(2 * inertia * sums.scale**2 // lightest) + 1
            columns = [_without_wide_gaps(column, widest) for column in columns]
        lows, total = list(map(min, columns)), sum(weights)
        diameter = isqrt(sum([side**2 for side in map(sub, map(max, columns), lows)])) + 1
        columns = [[(x - low) * DIAMETER // diameter for x in c] for c, low in zip(columns, lows)]
        return cls(list(zip(*columns)), [w * WEIGHT // total + 1 for w in weights])

    def part(self, members: Sequence[int]) -> Grid:
        return Grid([self.points[i] for i in members], [self.weights[i] for i in members])


def _without_huge_weights(sums: Sums, inertia: Fraction) -> list[int]:
    """The weights, with a cap on those above the median weight times the number of points.

    Such a point does two things, and the cap leaves it heavy enough for both. It holds a center
    close to itself, and it makes a cluster that it shares with another such point too costly.
    """
    weights = sums.weights
    ordinary = len(weights) * sorted(weights)[len(weights) // 2]
    huge = [i for i, weight in enumerate(weights) if weight > ordinary]
    cap = PIN * sum([weight for weight in weights if weight <= ordinary])
    for column in sums.columns:
        values = sorted({column[i] for i in huge})
        if gap := min(map(sub, values[1:], values), default=0):
            cap = max(cap, 2 * inertia * sums.scale**2 // gap**2)
    return [min(weight, cap) for weight in weights]


def _without_wide_gaps(column: list[int], widest: int) -> list[int]:
    """The column, with every wider gap between neighboring values closed to `widest`.

    >>> _without_wide_gaps([0, 1000, 1, 1002], 5)
    [0, 6, 1, 8]
    """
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
