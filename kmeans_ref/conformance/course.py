"""What Lloyd meets on the way from a start. It sorts cases, and decides no verdict on an answer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, repeat
from math import dist, fsum, hypot, sqrt
from operator import truediv

from ..lloyd import Centers, Row, lloyd

Rows = list[tuple[float, ...]]
MARGIN = 1e-4  # distances as close as this are a tie: float32, or printing, could swap them
ORDINARY_PASSES = 8  # A program may have a cap of ten.
MOST_PASSES = 200  # No case takes half as many.
TOLERANCE = 0.02  # A program may take a move of this share of the standard deviation for none.


class Course:
    """A run in plain doubles, which is quick enough to try thousands of starts."""

    def __init__(self, points: Rows, start: Sequence[Row], most: int = MOST_PASSES) -> None:
        self.points, self.tie, self.empty = points, False, False
        self.labels: list[int] = []
        self._distances: list[float] = []  # the mean distance to a center, in each pass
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
        """Whether every right program ends here, whatever its ties, tolerance and cap."""
        moves = [max(map(dist, *step)) for step in self.steps[:-1]]
        # SciPy stops when the mean distance repeats, which on whole numbers it often does.
        gains = [abs(a / b - 1) for a, b in zip(self._distances[1:-1], self._distances) if b]
        plain = not self.tie and not self.empty and len(self.steps) <= ORDINARY_PASSES
        return plain and all(x > least_move for x in moves) and all(x > 1e-3 for x in gains)


def mean(points: Rows) -> tuple[float, ...]:
    """Each value is divided first, so that no sum overflows."""
    count = repeat(len(points))
    return tuple([fsum(map(truediv, column, count)) for column in zip(*points)])


def deviation(points: Rows) -> float:
    """The standard deviation: the root mean square distance from the mean."""
    return hypot(*map(dist, points, repeat(mean(points)))) / sqrt(len(points))


def largest_tolerance(points: Rows) -> float:
    """The longest move that a right program may take for none. OpenCV's tutorial uses 1."""
    return max(1, TOLERANCE * deviation(points))
