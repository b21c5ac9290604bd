"""Checked points, and sums over them that are never rounded.

Every double is an integer divided by a power of two. So over one common denominator a table is a
table of integers, and Python adds integers exactly, in any order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, repeat
from math import floor, frexp, lcm
from operator import itemgetter, mul, truediv
from typing import TypeVar, cast

from .lloyd import Number, Row

T = TypeVar("T")
Totals = tuple[int, ...]  # of a cluster: its weight, then its weighted sum in each dimension


def as_integers(values: Sequence[Number]) -> tuple[list[int], int]:
    """Return integers and one denominator that give `values` exactly.

    >>> as_integers([Fraction(1, 3), 0.5, 2])
    ([2, 3, 12], 6)
    """
    if set(map(type, values)) == {float}:  # the same thing at the speed of C
        doubles = cast("Sequence[float]", values)
        if all(map(float.is_integer, doubles)):
            return list(map(floor, doubles)), 1
        scale = 1 << 53 - frexp(min(filter(None, map(abs, doubles))))[1]  # a double has 53 bits
        with suppress(OverflowError):
            factor = float(scale)
            return [floor(x * factor) for x in doubles], scale
    ratios = [value.as_integer_ratio() for value in values]
    scale = lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios], scale


def as_rows(values: Iterable[T], dimensions: int) -> list[tuple[T, ...]]:
    """Cut a flat run of coordinates into rows."""
    return list(zip(*[iter(values)] * dimensions))


def group(labels: Iterable[int], k: int) -> list[list[int]]:
    """The row numbers in each cluster.

    >>> group([0, 2, 0], 3)
    [[0, 2], [], [1]]
    """
    groups: list[list[int]] = [[] for _ in range(k)]
    for i, label in enumerate(labels):
        groups[label].append(i)
    return groups


def taker(members: Sequence[int]) -> Callable[[Sequence[T]], Sequence[T]]:
    """A function that takes these entries from a list, at the speed of C."""
    if len(members) > 1:  # of fewer, itemgetter makes no tuple
        return itemgetter(*members)
    return itemgetter(slice(members[0], members[0] + 1) if members else slice(0))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Coordinates, row after row, with optional weights. Other views are built on first use."""

    values: list[Number]
    dimensions: int
    weights: list[Number] | None = None
    names: Sequence[str] = ()  # of the columns, if they came in a frame

    @classmethod
    def of(cls, points: Sequence[Row], weights: list[Number] | None = None) -> Dataset:
        """Wrap rows that need no checking."""
        return cls(list(chain.from_iterable(points)), len(points[0]), weights)

    def __len__(self) -> int:
        return len(self.values) // self.dimensions

    def part(self, members: Sequence[int]) -> Dataset:
        """The rows with these indices, of which there is at least one."""
        weights = self.weights and [self.weights[i] for i in members]
        return Dataset.of([self.points[i] for i in members], weights)

    def columns(self) -> list[list[Number]]:
        return [self.values[i :: self.dimensions] for i in range(self.dimensions)]

    @cached_property
    def points(self) -> list[Row]:
        return as_rows(self.values, self.dimensions)

    @cached_property
    def doubles(self) -> list[Row]:
        """The points, rounded to doubles."""
        return as_rows(map(float, self.values), self.dimensions)

    @cached_property
    def sums(self) -> Sums:
        return Sums(self)


class Sums:
    """A dataset as integers: coordinates times `scale`, and weights times `weight_scale`."""

    def __init__(self, data: Dataset) -> None:
        integers, self.scale = as_integers(data.values)
        self.columns = [integers[i :: data.dimensions] for i in range(data.dimensions)]
        self.weights, self.weight_scale = [1] * len(data), 1
        self.weighted = self.columns
        if data.weights is not None:
            self.weights, self.weight_scale = as_integers(data.weights)
            self.weighted = [list(map(mul, self.weights, column)) for column in self.columns]

    def totals(self, members: Sequence[int]) -> Totals:
        """Add up the rows with these indices."""
        return tuple(map(sum, map(taker(members), (self.weights, *self.weighted))))

    def mean(self, totals: Totals, divide: Callable[[int, int], Number] = truediv) -> Row | None:
        """None, if there is no weight. Python rounds int / int once, to the nearest double."""
        weight, *sums = totals
        return tuple(map(divide, sums, repeat(weight * self.scale))) if weight else None

    @cached_property
    def squares(self) -> int:
        """The sum of w·x² over the whole table."""
        return sum(sum(map(mul, wx, x)) for wx, x in zip(self.weighted, self.columns))

    def inertia(self, totals: Sequence[Totals], centers: Sequence[Row]) -> Fraction:
        """The true Σ w·(x - c)², as Σ w·x² - 2·c·Σ w·x + c²·Σ w: no cancellation, in integers."""
        coordinates, unit = as_integers([*chain.from_iterable(centers)])
        cross = sum(map(mul, coordinates, (wx for _, *sums in totals for wx in sums)))
        weights = (weight for weight, *sums in totals for _ in sums)
        own = sum(c * c * weight for c, weight in zip(coordinates, weights))
        top = self.squares * unit**2 - 2 * cross * unit * self.scale + own * self.scale**2
        return Fraction(top, self.weight_scale * (self.scale * unit) ** 2)
