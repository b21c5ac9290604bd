"""The two questions of k-means, answered exactly: which center is nearest, and what is the mean?

The three arithmetics here differ only in how they read a number and how they round a quotient.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from math import dist, hypot, inf
from operator import sub

from .dataset import Dataset, Totals, as_integers, as_rows
from .inputs import Number, Row

# math.dist is off by a few parts in 2**53, and by a few times 2**-1074 among subnormals. So a
# distance above `best * SLACK + TINY` is truly longer than `best`, with a wide margin.
SLACK = 1 + 2.0**-40
TINY = 2.0**-1070


@dataclass(frozen=True)
class Arithmetic(ABC):
    """Decides exactly, and leaves it to `divide` to round a mean, once."""

    @staticmethod
    def read(value: Number, /) -> Number:
        """Take in a number, or raise a ValueError that says what to give instead."""
        return value

    @abstractmethod
    def divide(self, top: int, bottom: int) -> Number:
        """The quotient, as a number of this arithmetic."""

    def number(self, value: Number) -> Number:
        """Any exact value, as a number of this arithmetic."""
        return self.divide(*value.as_integer_ratio())

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        """Label each point with its truly nearest center. A tie goes to the first."""
        try:
            points, rough = data.doubles, [tuple(map(float, center)) for center in centers]
        except OverflowError:
            return [closest(point, centers) for point in data.points]
        # Rounding to doubles moves a point or center by up to 2**-53 of its length.
        blur = [hypot(*center) * 2.0**-48 + TINY * len(center) for center in rough]
        return screened(data, centers, points, rough, blur)

    def mean(self, data: Dataset, members: Sequence[int]) -> Row | None:
        """The weighted mean of the rows with these indices, or None if they weigh nothing."""
        return self.mean_of(data.sums.totals(members), data.sums.scale)

    def mean_of(self, totals: Totals, scale: int) -> Row | None:
        weight, *sums = totals
        return tuple(map(self.divide, sums, repeat(weight * scale))) if weight else None


class Rounded(Arithmetic):
    """Doubles in and out: a mean is the double nearest to the true mean."""

    read = staticmethod(float)

    def divide(self, top: int, bottom: int) -> float:
        try:
            return top / bottom  # Python rounds int / int correctly
        except OverflowError:
            return inf  # only an inertia gets here: a mean lies among its points

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        return screened(data, centers, data.points, centers, [TINY] * len(centers))


class Fractions(Arithmetic):
    """Nothing is ever rounded."""

    def divide(self, top: int, bottom: int) -> Fraction:
        return Fraction(top, bottom)


class Integers(Arithmetic):
    """Whole numbers, divided as C++ divides them."""

    @staticmethod
    def read(value: Number, /) -> int:
        if value != int(value):
            raise ValueError("these rules take whole numbers only")
        return int(value)

    def divide(self, top: int, bottom: int) -> int:
        return top // bottom if top >= 0 else -(-top // bottom)  # toward zero: -23 / 5 is -4


def closest(point: Row, centers: Sequence[Row]) -> int:
    """The index of the first nearest center, decided in integers. Slow, and always right."""
    integers, _ = as_integers([*point, *chain.from_iterable(centers)])
    p, *others = as_rows(integers, len(point))
    squares = [sum([gap * gap for gap in map(sub, p, center)]) for center in others]
    return squares.index(min(squares))


def screened(
    data: Dataset,
    centers: Sequence[Row],
    rough_points: Sequence[Row],
    rough_centers: Sequence[Row],
    blur: Sequence[float],
) -> list[int]:
    """`closest` for every point, but fast: doubles decide wherever they cannot be wrong."""
    if len(centers) == 1:
        return [0] * len(data)
    labels: list[int] = []
    for gaps in zip(*[map(dist, rough_points, repeat(center)) for center in rough_centers]):
        ranked = sorted(gaps)
        label = gaps.index(ranked[0])
        limit = ranked[0] * SLACK + blur[label]
        if ranked[1] <= limit:  # too close to call
            close = [j for j, gap in enumerate(gaps) if gap <= limit]
            label = close[closest(data.points[len(labels)], [centers[j] for j in close])]
        labels.append(label)
    return labels
