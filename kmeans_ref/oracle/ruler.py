"""Plain measurements of a dataset. Judging asks for the same ones again and again."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import repeat
from math import dist, fabs, inf
from typing import NamedTuple

from ..dataset import Dataset, Totals, group
from ..lloyd import Centers, Row, nearest

Labels = tuple[int, ...]


class Scan(NamedTuple):
    """For each point: its nearest center, the distance to it, and the distance to the next."""

    labels: Labels
    best: tuple[float, ...]
    second: tuple[float, ...]


class Ruler:
    """Measures, and remembers the last few results."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.scan = lru_cache(3)(self._scan)
        self.groups = lru_cache(3)(self._groups)
        self.totals = lru_cache(3)(self._totals)
        self.sizes = lru_cache(3)(self._sizes)

    @cached_property
    def half_ranges(self) -> list[float]:
        """Of each column. A whole range could overflow."""
        return [float(max(xs) / 2 - min(xs) / 2) for xs in zip(*self.data.doubles)]

    @cached_property
    def magnitudes(self) -> list[float]:
        """The largest in each column."""
        return [max(map(fabs, xs)) for xs in zip(*self.data.doubles)]

    def _scan(self, centers: Centers) -> Scan:
        points, found = self.data.doubles, []
        columns = [map(dist, points, repeat(c)) if c else repeat(inf) for c in centers]
        for row, gaps in zip(points, zip(*columns, repeat(inf))):
            ranked = sorted(gaps)
            label = gaps.index(ranked[0]) if ranked[0] < inf else _closest(row, centers)
            found.append((label, ranked[0], ranked[1]))
        return Scan(*zip(*found))

    def _groups(self, labels: Labels, k: int) -> list[list[int]]:
        groups, weights = group(labels, k), self.data.weights
        return [[i for i in rows if weights[i]] for rows in groups] if weights else groups

    def _totals(self, labels: Labels, k: int) -> list[Totals]:
        return [self.data.sums.totals(rows) for rows in self.groups(labels, k)]

    def _sizes(self, labels: Labels, k: int) -> list[list[float]]:
        """The largest magnitude in each cluster and column."""
        points = self.data.doubles
        clusters = ([points[i] for i in rows] for rows in self.groups(labels, k))
        return [[max(map(fabs, xs)) for xs in zip(*rows)] for rows in clusters]


def _closest(point: Row, centers: Centers) -> int:
    """For distances that overflow a double."""
    placed = list(filter(None, centers))
    return centers.index(placed[nearest(point, placed)])
