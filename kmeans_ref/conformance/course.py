"""Trace Lloyd's run from a start, noting its ties, empty clusters and moves.

"Course" here means the course of a run. It tells which cases are ordinary and which remarks apply.
Whether an answer is a fixed point is decided exactly, in `oracle/`.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, repeat
from math import dist, fsum, hypot, sqrt
from operator import truediv

from ..lloyd import Centers, Row, lloyd

Rows = list[tuple[float, ...]]
MARGIN = 1e-4  # Distances within this share of each other are a tie, as rounding could swap them.
ORDINARY_PASSES = 8  # An ordinary case rests within this many passes, as many programs stop at ten.
MOST_PASSES = 200  # A run is followed this far, which is over twice as far as any case needs.
TOLERANCE = 0.02  # A program may ignore a move of this share of the standard deviation.


class Course:
    """A run in plain doubles, which is quick enough to try thousands of starts."""

    def __init__(self, points: Rows, start: Sequence[Row], most: int = MOST_PASSES) -> None:
        self.points, self.tie, self.empty = points, False, False
        self.labels: list[int] = []
        self._distances: list[float] = []  # This has the mean distance to a center in each pass.
        self.steps = list(islice(lloyd(self._one_pass, tuple(start)), most))

    def _one_pass(self, centers: Centers) -> Centers:
        groups: list[Rows] = [[] for _ in centers]
        self.labels, distance = [], 0.0
        for point in self.points:
            gaps = list(map(dist, centers, repeat(point)))
            best, *others = sorted(gaps)
            self.tie |= bool(others) and others[0] <= best * (1 + MARGIN)
            self.labels.append(gaps.index(best))
            groups[self.labels[-1]].append(point)
            distance += best / len(self.points)
        self._distances.append(distance)
        self.empty |= not all(groups)
        return tuple(mean(group) or center for group, center in zip(groups, centers))

    @property
    def inertia(self) -> float:
        _, centers = self.steps[-1]
        gaps = [dist(point, centers[j]) for point, j in zip(self.points, self.labels)]
        return sum(gap * gap for gap in gaps)

    def is_ordinary(self, least_move: float) -> bool:
        """Return whether every right program ends here, whatever its ties, tolerance and cap."""
        moves = [max(map(dist, *step)) for step in self.steps[:-1]]
        # SciPy stops when the mean distance repeats, which on whole numbers it often does.
        gains = [abs(a / b - 1) for a, b in zip(self._distances[1:-1], self._distances) if b]
        plain = not self.tie and not self.empty and len(self.steps) <= ORDINARY_PASSES
        return plain and all(x > least_move for x in moves) and all(x > 1e-3 for x in gains)


def mean(points: Rows) -> tuple[float, ...]:
    """Return the mean of the points. Each value is divided first, so that no sum overflows."""
    count = repeat(len(points))
    return tuple([fsum(map(truediv, column, count)) for column in zip(*points)])


def deviation(points: Rows) -> float:
    """Return the standard deviation, which is the root mean square distance from the mean."""
    return hypot(*map(dist, points, repeat(mean(points)))) / sqrt(len(points))


def largest_tolerance(points: Rows) -> float:
    """Return the longest move that a right program may ignore.

    OpenCV's tutorial ignores up to 1.
    """
    return max(1, TOLERANCE * deviation(points))
