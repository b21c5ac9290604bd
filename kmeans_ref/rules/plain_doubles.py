"""Arithmetic that rounds at every step, and other habits of the programs that presets mirror."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import repeat
from math import inf, isfinite, sqrt
from operator import add, mul, sub

from ..dataset import Dataset
from ..lloyd import Centers, KMeansError, Number, Row
from .arithmetic import Arithmetic, Rounded

OVERFLOW = 'plain doubles overflow on these points; use rules="default", which cannot'


@dataclass(frozen=True)
class PlainDoubles(Rounded):
    """Doubles as a C loop uses them: sums run left to right, and every step rounds."""

    root: bool = False  # Compare distances, not their squares. Two squares can share one root.

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        columns = data.columns()
        labels = []
        for gaps in zip(*[self._distances(columns, center) for center in centers]):
            best = min(gaps)
            if best == inf:
                raise KMeansError(OVERFLOW)
            labels.append(gaps.index(best))
        return labels

    def _distances(self, columns: Sequence[Sequence[Number]], center: Row) -> Iterable[float]:
        squares: Iterable[float] = repeat(0.0)
        for column, c in zip(columns, center):
            gaps = list(map(sub, column, repeat(c)))
            squares = list(map(add, squares, map(mul, gaps, gaps)))
        return map(sqrt, squares) if self.root else squares

    def mean(self, data: Dataset, members: Sequence[int]) -> Row | None:
        points = data.points
        columns: Iterable[Iterable[Number]] = zip(*[points[i] for i in members])
        weight: float = len(members)
        if data.weights is not None:
            weights = [data.weights[i] for i in members]
            columns, weight = (map(mul, weights, column) for column in columns), total(weights)
        if not weight:
            return None
        mean = tuple(total(column) / weight for column in columns)
        if not all(map(isfinite, (weight, *mean))):
            raise KMeansError(OVERFLOW)
        return mean


def total(values: Iterable[Number]) -> float:
    """Add left to right. The built-in `sum` stopped doing so in Python 3.12."""
    return reduce(add, values, 0.0)


def plain_square(a: Row, b: Row) -> float:
    """The squared distance, rounded at every step."""
    return total(gap * gap for gap in map(sub, a, b))


def mean_variance(data: Dataset) -> float:
    """The mean of the columns' variances, without weights: scikit-learn's unit of tolerance."""
    middle = _middle(data)
    return total(plain_square(point, middle) for point in data.points) / len(data.values)


def relocated_means(
    arithmetic: Arithmetic, data: Dataset, centers: Centers, labels: Sequence[int]
) -> list[Row | None]:
    """The means after each empty cluster has taken a far point, as scikit-learn does it."""
    weights = data.weights or [1] * len(data)
    groups: list[list[int]] = [[] for _ in centers]
    for i, label in enumerate(labels):
        if weights[i]:
            groups[label].append(i)
    gaps = [plain_square(p, centers[label]) for p, label in zip(data.points, labels)]
    farthest = sorted(range(len(data)), key=gaps.__getitem__, reverse=True)
    if max(gaps) > 0:
        for group, i in zip([group for group in groups if not group], farthest):
            if weights[i]:
                groups[labels[i]].remove(i)
                group.append(i)
    means = [arithmetic.mean(data, group) for group in groups]

    # A cluster that is still empty copies the center of the heaviest cluster. scikit-learn copies
    # in the same loop that divides sums by weights. So a cluster that comes before the heaviest
    # gets its sum, not its mean. That sum is of points from which the data's mean was subtracted.
    masses = [total(weights[i] for i in group) for group in groups]
    big = masses.index(max(masses))
    heaviest = means[big] or centers[big]
    undivided = tuple(m + (x - m) * masses[big] for x, m in zip(heaviest, _middle(data)))
    if not all(map(isfinite, undivided)):
        raise KMeansError(OVERFLOW)
    stray = tuple(map(arithmetic.number, undivided))
    return [mean or (stray if j < big else heaviest) for j, mean in enumerate(means)]


def _middle(data: Dataset) -> Row:
    return tuple(total(column) / len(data) for column in data.columns())
