"""Standardize: give each column mean 0 and standard deviation 1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from math import isfinite
from operator import sub, truediv
from sys import float_info

from ..dataset import Dataset
from ..lloyd import KMeansError, Number, Row


@dataclass(frozen=True)
class Scaling:
    """A value x of column j becomes (x - means[j]) / scales[j], in doubles."""

    means: Row
    scales: Row

    @classmethod
    def of(cls, data: Dataset) -> Scaling:
        """From exact sums, so the bits do not depend on row order. A constant column has scale 1.

        >>> Scaling.of(Dataset.of([(1.0, 7.0), (5.0, 7.0)]))
        Scaling(means=(3.0, 7.0), scales=(2.0, 1.0))
        """
        moments = data.sums.moments()
        return cls(moments.mean(), tuple(spread or 1.0 for spread in moments.spreads()))

    def apply(self, data: Dataset) -> Dataset:
        values = list(map(truediv, map(sub, data.values, cycle(self.means)), cycle(self.scales)))
        if not all(map(isfinite, values)):
            raise KMeansError("a value is too large to standardize; use smaller units")
        return replace(data, values=values)

    def undo(self, point: Sequence[Number]) -> Row:
        values = (z * scale + mean for z, mean, scale in zip(point, self.means, self.scales))
        return tuple(max(-float_info.max, min(x, float_info.max)) for x in values)  # never inf
