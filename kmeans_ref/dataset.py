"""`Dataset` holds points that have been checked already, and `Sums` adds them up exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, repeat
from operator import itemgetter, mul, truediv
from typing import TypeVar

from .exact import Moments, Totals, as_integers, as_rows, inertia
from .lloyd import Number, Row

T = TypeVar("T")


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
    if len(members) > 1:  # With fewer indices, itemgetter would not return a sequence.
        return itemgetter(*members)
    return itemgetter(slice(members[0], members[0] + 1) if members else slice(0))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Coordinates, row after row, with optional weights. Other views are built on first use."""

    values: list[Number]
    dimensions: int
    weights: list[Number] | None = None
    names: Sequence[str] = ()  # the columns' names, if the points came in a data frame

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
        self.has_weights = bool(data.weights)
        self.weights, self.weight_scale = (
            as_integers(data.weights) if data.weights else ([1] * len(data), 1)
        )

    @cached_property
    def weighted(self) -> list[list[int]]:
        """The columns, with each value multiplied by its row's weight."""
        if not self.has_weights:
            return self.columns
        return [list(map(mul, self.weights, column)) for column in self.columns]

    def totals(self, members: Sequence[int]) -> Totals:
        """Add up the rows with these indices."""
        return tuple(map(sum, map(taker(members), (self.weights, *self.weighted))))

    def moments(self, members: Sequence[int] | None = None) -> Moments:
        """The moments of the rows with these indices, or of all the rows."""
        take = itemgetter(slice(None)) if members is None else taker(members)
        weights = take(self.weights) if self.has_weights else None
        return Moments.of(list(map(take, self.columns)), weights, self.scale, self.weight_scale)

    def mean(self, totals: Totals, divide: Callable[[int, int], Number] = truediv) -> Row | None:
        """The mean for these totals, or None if they have no weight.

        Python rounds int / int just once, so by default this is the double nearest the true mean.
        """
        weight, *sums = totals
        return tuple(map(divide, sums, repeat(weight * self.scale))) if weight else None

    @cached_property
    def squares(self) -> int:
        """The sum of w·x² over the whole table."""
        return sum(sum(map(mul, wx, x)) for wx, x in zip(self.weighted, self.columns))

    def inertia(self, totals: Sequence[Totals], centers: Sequence[Row]) -> Fraction:
        """The true inertia of clusters with these totals, which together hold every row."""
        return inertia(totals, self.squares, centers, self.scale, self.weight_scale)
