"""Arithmetic that is never rounded: distances and moments in integers, and their square roots.

Every double is an integer divided by a power of two. So over one common denominator, the scale, a
table is a table of integers, and Python adds integers exactly, in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from math import floor, frexp, isqrt, lcm
from operator import add, mul, sub, truediv
from sys import float_info
from typing import NamedTuple, TypeVar, cast

from .lloyd import Number, Row

T = TypeVar("T")
Totals = tuple[int, ...]  # a cluster's weight, and then its weighted sum in each dimension
ROOT_BITS = 56  # A root is found to the 53 bits of a double, and 3 more to tell which way to round.


def as_integers(values: Sequence[Number]) -> tuple[list[int], int]:
    """Return integers and one denominator that give `values` exactly.

    >>> as_integers([Fraction(1, 3), 0.5, 2])
    ([2, 3, 12], 6)
    """
    if set(map(type, values)) == {float}:  # Doubles have a faster way than the general one below.
        doubles = cast("Sequence[float]", values)
        if all(map(float.is_integer, doubles)):
            return list(map(floor, doubles)), 1
        # A scale that makes the last bit of the smallest value whole makes every value whole.
        smallest = min(filter(None, map(abs, doubles)))
        scale = 1 << (float_info.mant_dig - frexp(smallest)[1])
        with suppress(OverflowError):
            factor = float(scale)
            return [floor(x * factor) for x in doubles], scale
    ratios = [value.as_integer_ratio() for value in values]
    scale = lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios], scale


def as_rows(values: Iterable[T], dimensions: int) -> list[tuple[T, ...]]:
    """Cut a flat run of coordinates into rows."""
    return list(zip(*[iter(values)] * dimensions))


def integer_rows(rows: Sequence[Row]) -> tuple[list[tuple[int, ...]], int]:
    """`as_integers`, for rows of one length."""
    integers, scale = as_integers([*chain.from_iterable(rows)])
    return as_rows(integers, len(rows[0])), scale


def squared_gap(a: Sequence[int], b: Sequence[int]) -> int:
    """`lloyd.squared_distance`, for rows of integers."""
    return sum([gap * gap for gap in map(sub, a, b)])


def root(square: Fraction | int, divisor: int = 1) -> float:
    """The double nearest to √(square / divisor), even if the square is too large for a double.

    >>> root(10**400, 4)
    5e+199
    """
    top, bottom = square.numerator, square.denominator * divisor
    shift = max(ROOT_BITS - (top.bit_length() - bottom.bit_length()) // 2, 0)
    whole, rest = divmod(top << 2 * shift, bottom)
    digits = isqrt(whole)
    if rest or digits * digits != whole:
        digits |= 1  # The true root is a little larger, so it must not be rounded as a tie.
    try:
        return digits / (1 << shift)
    except OverflowError:
        return float_info.max


class Moments(NamedTuple):
    """The sums from which a group's mean, spread and inertia follow, without its points.

    With w for a point's weight, `weight` is Σ w. For each column, `sums` has Σ w·x and `squares`
    has Σ w·x².

    Each x was multiplied by `scale`, and each w by `weight_scale`, to make it an integer.
    """

    weight: int
    sums: Sequence[int]
    squares: Sequence[int]
    scale: int = 1
    weight_scale: int = 1

    @classmethod
    def of(
        cls,
        columns: Sequence[Sequence[int]],
        weights: Sequence[int] | None = None,
        scale: int = 1,
        weight_scale: int = 1,
    ) -> Moments:
        """Add up columns of integers.

        >>> Moments.of([[1, 5], [7, 7]]).spreads()
        [2.0, 0.0]
        """
        weighted = [list(map(mul, weights, x)) for x in columns] if weights else columns
        squares = [sum(map(mul, wx, x)) for wx, x in zip(weighted, columns)]
        weight = sum(weights) if weights else len(columns[0])
        return cls(weight, list(map(sum, weighted)), squares, scale, weight_scale)

    def plus(self, other: Moments) -> Moments:
        """The moments of both groups together."""
        scales = lcm(self.scale, other.scale), lcm(self.weight_scale, other.weight_scale)
        a, b = self._over(*scales), other._over(*scales)
        sums, squares = map(add, a.sums, b.sums), map(add, a.squares, b.squares)
        return Moments(a.weight + b.weight, list(sums), list(squares), *scales)

    def minus(self, part: Moments) -> Moments:
        """The moments of what is left without this part, which has the same scales."""
        sums, squares = map(sub, self.sums, part.sums), map(sub, self.squares, part.squares)
        weight = self.weight - part.weight
        return Moments(weight, list(sums), list(squares), self.scale, self.weight_scale)

    def _over(self, scale: int, weight_scale: int) -> Moments:
        """The same moments with larger scales, which must be multiples of the present ones."""
        x, w = scale // self.scale, weight_scale // self.weight_scale
        sums, squares = [s * w * x for s in self.sums], [q * w * x * x for q in self.squares]
        return Moments(self.weight * w, sums, squares, scale, weight_scale)

    def mean(self, divide: Callable[[int, int], Number] = truediv) -> Row:
        """The mean of the points, or an empty row if they have no weight."""
        return tuple(divide(s, self.weight * self.scale) for s in self.sums if self.weight)

    def scatters(self) -> list[int]:
        """For each column, Σ w·(x - mean)² times Σ w, which makes it an integer."""
        return [self.weight * q - s * s for s, q in zip(self.sums, self.squares)]

    def spreads(self) -> list[float]:
        """The standard deviation of each column."""
        return [root(s, ((self.weight or 1) * self.scale) ** 2) for s in self.scatters()]

    def sizes(self) -> list[float]:
        """The root mean square of each column."""
        return [root(q, (self.weight or 1) * self.scale**2) for q in self.squares]

    def inertia(self, center: Row) -> Fraction:
        """Σ w·(x - c)², about this center."""
        totals = (self.weight, *self.sums)
        return inertia([totals], sum(self.squares), [center], self.scale, self.weight_scale)


def inertia(
    totals: Sequence[Totals], squares: int, centers: Sequence[Row], scale: int, weight_scale: int
) -> Fraction:
    """The inertia Σ w·(x - c)² of some clusters, from their totals and not from their points.

    Multiplied out, it is Σ w·x² - 2·c·Σ w·x + c²·Σ w. The caller gives Σ w·x² as `squares`.
    """
    coordinates, unit = as_integers([*chain.from_iterable(centers)])
    cross = sum(map(mul, coordinates, (wx for _, *sums in totals for wx in sums)))
    weights = (weight for weight, *sums in totals for _ in sums)
    own = sum(c * c * weight for c, weight in zip(coordinates, weights))
    top = squares * unit**2 - 2 * cross * unit * scale + own * scale**2
    return Fraction(top, weight_scale * (scale * unit) ** 2)
