"""What is known of some clusters from one reading of their points: exact sums that merge.

Every double is an integer over a power of two, so the sums are integers over one denominator. Those
of two chunks of rows add up to those of both, in any order, and nothing ever cancels.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import fsum, isqrt, lcm
from operator import add, mul
from sys import float_info
from typing import NamedTuple, cast

from ..dataset import Dataset, group
from ..exact import as_integers, as_rows
from ..lloyd import Centers, Number

SINGLE = 2**149  # times any float32, it gives a whole number


class Moments(NamedTuple):
    """For each cluster Σ w, and for each of its columns Σ w·x and Σ w·x²."""

    totals: list[int]
    sums: list[list[int]]
    squares: list[list[int]]
    scale: int  # of x
    weight_scale: int

    @classmethod
    def of(cls, data: Dataset, labels: Sequence[int], k: int) -> Moments:
        doubles = type(data.values[0]) is float and not data.weights
        if doubles and array("f", cast("list[float]", data.values)).tolist() == data.values:
            return cls._of_singles(data, labels, k)
        integers, scale = as_integers(data.values)
        weights, weight_scale = as_integers(data.weights) if data.weights else ([1] * len(data), 1)
        points, found = as_rows(integers, data.dimensions), cls([], [], [], scale, weight_scale)
        for members in group(labels, k):
            ws = [weights[i] for i in members]
            columns = list(zip(*[points[i] for i in members])) or [()] * data.dimensions
            weighted = [tuple(map(mul, ws, xs)) for xs in columns] if data.weights else columns
            found.totals.append(sum(ws))
            found.sums.append(list(map(sum, weighted)))
            found.squares.append([sum(map(mul, wx, x)) for wx, x in zip(weighted, columns)])
        return found

    @classmethod
    def _of_singles(cls, data: Dataset, labels: Sequence[int], k: int) -> Moments:
        """Sooner, where each value is a float32: its square is a double, so nothing rounds."""
        found, points = cls([], [], [], SINGLE, 1), data.points
        for members in group(labels, k):
            columns = list(zip(*[points[i] for i in members])) or [()] * data.dimensions
            found.totals.append(len(members))
            found.sums.append([_exact_sum(list(xs), SINGLE) for xs in columns])
            found.squares.append([_exact_sum([x * x for x in xs], SINGLE**2) for xs in columns])
        return found

    def plus(self, other: Moments) -> Moments:
        scales = lcm(self.scale, other.scale), lcm(self.weight_scale, other.weight_scale)
        a, b = self._over(*scales), other._over(*scales)
        sums = [list(map(add, *rows)) for rows in zip(a.sums, b.sums)]
        squares = [list(map(add, *rows)) for rows in zip(a.squares, b.squares)]
        return Moments(list(map(add, a.totals, b.totals)), sums, squares, *scales)

    def _over(self, scale: int, weight_scale: int) -> Moments:
        x, w = scale // self.scale, weight_scale // self.weight_scale
        sums = [[s * w * x for s in row] for row in self.sums]
        squares = [[q * w * x * x for q in row] for row in self.squares]
        return Moments([total * w for total in self.totals], sums, squares, scale, weight_scale)

    def weights(self) -> list[Fraction]:
        return [Fraction(total, self.weight_scale) for total in self.totals]

    def shares(self) -> list[float]:
        """Each cluster's share of the whole weight."""
        whole = sum(self.totals)
        return [total / whole for total in self.totals]

    def means(self, divide: Callable[[int, int], Number]) -> Centers:
        """A cluster of no weight has an empty row."""
        pairs = zip(self.totals, self.sums)
        return tuple(tuple(divide(s, w * self.scale) for s in sums if w) for w, sums in pairs)

    def inertia(self, centers: Centers) -> Fraction:
        """Σ w·(x - c)², as Σ w·x² - 2·c·Σ w·x + c²·Σ w."""
        d, top = len(self.sums[0]), 0
        coordinates, unit = as_integers([x for center in centers for x in center or [0] * d])
        for w, sums, squares, c in zip(
            self.totals, self.sums, self.squares, as_rows(coordinates, d)
        ):
            top += sum(squares) * unit**2 - 2 * sum(map(mul, c, sums)) * unit * self.scale
            top += w * sum(map(mul, c, c)) * self.scale**2
        return Fraction(top, self.weight_scale * (self.scale * unit) ** 2)

    def sizes(self) -> list[list[float]]:
        """Of each cluster, the root mean square of each column."""
        pairs = zip(self.totals, self.squares)
        return [[root(q, (w or 1) * self.scale**2) for q in squares] for w, squares in pairs]

    def spreads(self) -> list[list[float]]:
        """Of each cluster, the standard deviation of each column."""
        return [
            [root(w * q - s * s, ((w or 1) * self.scale) ** 2) for s, q in zip(sums, squares)]
            for w, sums, squares in zip(self.totals, self.sums, self.squares)
        ]


def _exact_sum(doubles: list[Number], scale: int) -> int:
    """`fsum` rounds only once, so take its result away until nothing is left."""
    total = 0
    while part := fsum(doubles):
        doubles.append(-part)
        total += int(part * scale)
    return total


def root(square: Fraction | int, divisor: int = 1) -> float:
    """√(square / divisor), in integers: a square can overflow a double where its root does not."""
    top, bottom = square.numerator, square.denominator * divisor
    try:
        return isqrt(top * bottom << 128) / (bottom << 64)
    except OverflowError:
        return float_info.max
