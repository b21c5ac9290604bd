"""What Lloyd meets on the way from a start. It sorts cases, and decides no verdict on an answer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, repeat
from math import dist, fsum, hypot

from ..lloyd import Centers, lloyd

Rows = list[tuple[float, ...]]
MARGIN = 1e-4  # distances as close as this are a tie: float32, or printing, could swap them
ORDINARY_PASSES = 8


class Course:
    """A run in plain doubles, which is quick enough to try thousands of starts."""

    def __init__(self, points: Rows, start: Sequence[tuple[float, ...]]) -> None:
        self.points, self.tie, self.empty = points, False, False
        self.labels: list[int] = []
        self._distances: list[float] = []  # the mean distance to a center, in each pass
        self.steps = list(islice(lloyd(self._one_pass, tuple(start)), 200))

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
        return tuple(_mean(group) or center for group, center in zip(groups, centers))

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


def _mean(points: Rows) -> tuple[float, ...]:
    """About the first point, so that no sum overflows."""
    return tuple(xs[0] + fsum(x - xs[0] for x in xs) / len(xs) for xs in zip(*points))


def largest_tolerance(points: Rows) -> float:
    """A program may take a move for none up to 1, or up to 2% of the standard deviation."""
    middle = _mean(points)
    return max(1, 0.02 * hypot(*map(dist, points, repeat(middle))) / len(points) ** 0.5)
