"""The first two principal components: the flat view that keeps the most of the points' spread."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import repeat
from math import dist, fsum, hypot
from operator import add, mul
from random import Random

from ..lloyd import Number, Row
from .axes import Axis

Vector = list[float]
WORK = 4_000_000  # multiplications to spend on the covariance; past that, rows are sampled
WIDE = 100  # with more columns, the covariance matrix costs more than it saves


class Components:
    """The points' two `scores`, in multiples of `unit`, and the `shares` of variance they hold."""

    def __init__(self, columns: Sequence[Sequence[Number]]) -> None:
        # One common unit keeps the columns' proportions, and brings every value near 1.
        axes = [Axis.around("", column) for column in columns]
        varied = [axis.span for axis, column in zip(axes, columns) if min(column) < max(column)]
        self.unit = max(varied, default=Fraction(1))
        self._axes = [axis.widened(self.unit) for axis in axes]
        shares = [axis.shares(column) for axis, column in zip(self._axes, columns)]
        self._means = [fsum(column) / len(column) for column in shares]
        centered = [[x - mean for x in column] for column, mean in zip(shares, self._means)]
        self._directions = _directions(centered)
        self.scores = [_combine(centered, direction) for direction in self._directions]
        total = fsum(_dot(column, column) for column in centered)
        self.shares = [_dot(score, score) / (total or 1) for score in self.scores]

    def of(self, row: Row) -> Row:
        """The two scores of any other point, such as a center."""
        centered = [axis.share(x) - mean for axis, x, mean in zip(self._axes, row, self._means)]
        return tuple(_dot(centered, direction) for direction in self._directions)


def _directions(columns: list[Vector]) -> list[Vector]:
    """Power iteration: multiplying by the covariance, again and again, turns any vector toward
    the direction of most variance. The second direction is held at right angles to the first."""
    n, d, random = len(columns[0]), len(columns), Random(0)
    size = max(200, WORK // d**2)
    if n > size:  # the farthest points are kept, since a few of them can hold all the variance
        lengths = list(map(hypot, *columns))
        ranked = sorted(range(n), key=lengths.__getitem__, reverse=True)
        far, rest = ranked[: size // 4], random.sample(ranked[size // 4 :], size - size // 4)
        boost = ((n - len(far)) / len(rest)) ** 0.5  # each sampled row stands for several
        columns = [[c[i] for i in far] + [c[i] * boost for i in rest] for c in columns]
    covariance = [[_dot(a, b) for b in columns] for a in columns] if d <= WIDE else None

    def spread(vector: Vector) -> Vector:
        rows, other = (covariance, vector) if covariance else (columns, _combine(columns, vector))
        return [_dot(row, other) for row in rows]

    found: list[Vector] = []
    for _ in range(2):
        vector = _across([random.random() - 0.5 for _ in range(d)], found)
        for _ in range(300 if covariance else 20):
            vector, before = _across(spread(vector), found) or vector, vector
            if dist(vector, before) < 1e-9:
                break
        found.append(vector if max(vector, key=abs) > 0 else [-x for x in vector])
    return found


def _across(vector: Vector, others: list[Vector]) -> Vector:
    """The vector's part at right angles to the others, at length 1; [] if only noise is left."""
    noise = hypot(*vector) * 1e-10
    for other in others * 2:  # the second round removes the first one's rounding errors
        vector = _combine([vector, other], [1, -_dot(vector, other)])
    length = hypot(*vector)
    return [x / length for x in vector] if length > noise else []


def _combine(vectors: Sequence[Vector], factors: Vector) -> Vector:
    total = [0.0] * len(vectors[0])
    for vector, factor in zip(vectors, factors):
        total = list(map(add, total, map(mul, vector, repeat(factor))))
    return total


def _dot(a: Vector, b: Vector) -> float:
    total: float = sum(map(mul, a, b))
    return total
