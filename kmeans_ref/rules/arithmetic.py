"""Three kinds of number for a run: doubles, fractions and integers.

All three compare distances exactly and add exactly. They differ only in how they read a number and
how they round a mean. `plain_doubles.py` has a fourth kind, which rounds at every step.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, trunc

from ..dataset import Dataset
from ..fast.scan import nearest_of_doubles, nearest_of_numbers
from ..lloyd import Number, Row


@dataclass(frozen=True)
class Arithmetic(ABC):
    """Reads numbers, finds the nearest center and takes a mean."""

    @staticmethod
    def read(value: Number, /) -> Number:
        """Take in a number, or raise a ValueError that says what to give instead."""
        return value

    @abstractmethod
    def number(self, value: Number) -> Number:
        """Round an exact value to this kind of number, as `rounding` does in `lloyd.mean`."""

    def divide(self, top: int, bottom: int) -> Number:
        return self.number(Fraction(top, bottom))

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        """Label each point with its nearest center. A tie goes to the first."""
        return nearest_of_numbers(data, centers)

    def mean(self, data: Dataset, members: Sequence[int]) -> Row | None:
        """The weighted mean of the rows with these indices, or None if they weigh nothing."""
        return data.sums.mean(data.sums.totals(members), self.divide)


class Rounded(Arithmetic):
    """Numbers are read as doubles, and a mean is the double nearest to the true mean."""

    read = staticmethod(float)

    def number(self, value: Number) -> float:
        try:
            return float(value)
        except OverflowError:
            return inf  # Only an inertia can overflow, since a mean lies among its points.

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        return nearest_of_doubles(data, centers)


class Fractions(Arithmetic):
    """Nothing is ever rounded."""

    def number(self, value: Number) -> Fraction:
        return Fraction(value)


class Integers(Arithmetic):
    """Whole numbers, divided as C++ divides them."""

    @staticmethod
    def read(value: Number, /) -> int:
        if value != int(value):
            raise ValueError("these rules take whole numbers only")
        return int(value)

    def number(self, value: Number) -> int:
        return trunc(value)  # This rounds toward zero, so -23 / 5 is -4.
