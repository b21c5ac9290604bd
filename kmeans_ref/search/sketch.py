"""A sketch of the data in doubles: rough, quick to measure, and the same on every machine.

The search proposes on the sketch, and Lloyd settles each proposal exactly on the data. So rounding
here can cost a little quality, but can never break a promise.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, repeat
from math import dist, fsum, sqrt
from operator import mul, sub
from typing import NamedTuple

from ..dataset import Dataset

Spot = tuple[float, ...]

SIZE = float(1 << 100)  # of the widest column and the heaviest weight: high in a single's range
BLUR = 1 / (1 << 46)  # far more than `math.dist` and `distance` can differ, as a share of either


class Sketch(NamedTuple):
    points: list[Spot]
    weights: list[float]

    @classmethod
    def of(cls, data: Dataset) -> Sketch:
        """Move and scale the data, so that neither its units nor its offset matter."""
        sums = data.sums
        ends = [(min(column), max(column)) for column in sums.columns]
        width = Fraction(max(high - low for low, high in ends), sums.scale)
        power = width.numerator.bit_length() - width.denominator.bit_length()
        top, bottom = (Fraction(2) ** -power / sums.scale).as_integer_ratio()
        origin = [min(max(low, 0), high) for low, high in ends]  # as near to zero as the data comes
        columns = [
            [(x - zero) * top / bottom * SIZE for x in column]
            for column, zero in zip(sums.columns, origin)
        ]
        heaviest = max(sums.weights)
        return cls(list(zip(*columns)), list(map(scaled, sums.weights, repeat(heaviest))))

    def part(self, members: Sequence[int]) -> Sketch:
        return Sketch([self.points[i] for i in members], [self.weights[i] for i in members])

    def mean(self) -> Spot:
        total = fsum(self.weights)
        shares = [weight / total for weight in self.weights]
        return tuple([fsum(map(mul, shares, column)) for column in zip(*self.points)])


def scaled(weight: int, heaviest: int) -> float:
    """A weight of the data, as one of the sketch. None gets lighter than 1."""
    return weight / heaviest * SIZE + 1


def distance(a: Spot, b: Spot) -> float:
    """Like `math.dist`, but slower, and from steps that every machine rounds alike."""
    sides = list(map(sub, a, b))
    longest: float = max(map(abs, sides))
    return longest and longest * sqrt(fsum([(x / longest) * (x / longest) for x in sides]))


def gaps(points: Sequence[Spot], *centers: Spot) -> Sequence[float]:
    """Each point's `distance` to the nearest center, rounded to single precision.

    The last bits of `math.dist` vary with the Python, but rounding nearly always drops them.
    """
    columns = [map(dist, points, repeat(center)) for center in centers]
    quick = list(map(min, *columns) if len(columns) > 1 else columns[0])
    down, up = 1 - BLUR, 1 + BLUR
    low, high = array("f", [gap * down for gap in quick]), array("f", [gap * up for gap in quick])
    if low != high:
        for i, point in enumerate(points):
            if low[i] != high[i]:
                low[i] = min(distance(point, center) for center in centers)
    return low


def errors(weights: Iterable[float], distances: Iterable[float]) -> list[float]:
    """What each point adds to the inertia."""
    return [weight * gap * gap for weight, gap in zip(weights, distances)]


def draw(odds: Iterable[float], tickets: Iterable[float]) -> list[int]:
    """Turn each ticket in [0, 1) into an index, in proportion to the odds.

    >>> draw([1, 0, 3], [0.1, 0.25, 0.9])
    [0, 2, 2]
    """
    running = list(accumulate(odds))
    last = bisect_left(running, running[-1])  # a ticket that rounds up must still land on some odds
    return [bisect_right(running, ticket * running[-1], 0, last) for ticket in tickets]


def evenly(count: int, ticket: float) -> list[float]:
    """Spread `count` tickets evenly from a random one, for a sample with little noise."""
    return [(i + ticket) / count for i in range(count)]
