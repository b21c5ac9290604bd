"""How likely is one answer, if the program runs Lloyd's algorithm in a given way?

Where the start is known, we run that way from it and compare. Where it is not, a swapped assign or
update must leave the answer at rest, and a swapped stop is run from every choice of k points.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, repeat
from math import comb, dist, fabs, sqrt
from operator import mul
from statistics import fmean

from ..dataset import Dataset, group
from ..lloyd import Centers, Number, Row
from ..rules.arithmetic import Integers
from ..rules.plain_doubles import mean_variance
from .measures import Measures
from .mistakes import Column, Move, Way, cut_mean, mean
from .precision import Precision
from .problem import Problem

WHOLE = 50_000  # Up to this many values, the table itself is used. A larger one is sampled.
ROWS = 200  # Such a sample has about this many rows.
REPLAYED = 3_000  # Up to this n·k·d, whole runs are quick enough to replay in every way.
STARTS = 120  # Up to this many choices of k points, each is tried as the unknown start.
PASSES = 100  # A replay ends after this many passes. Few programs make more.
AT_REST = 1 / 3  # About this share of starts leads to any one answer that is at rest.


class Clue:
    """One answer in plain doubles, with whichever of its labels and centers the program gave."""

    def __init__(self, problem: Problem, m: Measures, precision: Precision) -> None:
        self.problem, self.is_small = problem, problem.size <= REPLAYED
        placed = [j for j, center in enumerate(m.answer.centers) if center]
        self.centers: Centers = tuple(tuple(map(float, m.answer.centers[j])) for j in placed)
        self.means: Centers = tuple(tuple(map(float, m.means[j])) for j in m.filled)
        self.data, labels = _table(problem, m)
        index = {j: i for i, j in enumerate(placed or sorted(set(labels)))}
        known = m.answer.labels or not self.is_small  # On a large table, nearest is assumed.
        self.labels = [index.get(j, 0) for j in labels] if known else []
        largest = max(map(fabs, self.data.values))
        usual = max((16 + sqrt(problem.table.count)) * precision.unit, 1e-11) * largest
        self.slack = sqrt(self.data.dimensions) * (precision.printing(largest) + usual)
        self._trails: dict[object, list[Centers]] = {}

    @cached_property
    def starts(self) -> Sequence[Centers]:
        """Return every start that the program may have taken, or none if there are too many."""
        if self.problem.initial:
            return [self.problem.initial]
        if comb(self.problem.table.count, min(self.problem.k, STARTS)) > STARTS:
            return []
        return list(combinations(self.data.doubles, min(self.problem.k, STARTS)))

    def chance(self, way: Way) -> float:
        """Return how often a program that works in this way gives this answer."""
        rules = self.problem.rules
        if rules and rules.arithmetic == Integers() and way.update is mean:
            way = way._replace(update=cut_mean)
        with suppress(OverflowError, ValueError):  # Plain doubles cannot follow huge numbers.
            if way.is_replayed or (self.problem.initial and self.is_small):
                return fmean([self._ends_here(way, start) for start in self.starts] or [0])
            return AT_REST if self._is_at_rest(way) else 0
        return 0

    def is_on_the_way(self) -> bool:
        """Return whether right Lloyd passes through this answer, from any of the starts."""
        trails = (self.trail(Way(), start) for start in self.starts)
        return any(self._shows(Way(), *step) for t in trails for step in zip([t[0], *t], t))

    def trail(self, way: Way, start: Centers) -> list[Centers]:
        """Return the start, and the centers after each pass, if nothing but rest stops the run."""
        key = way.assign, way.update, start
        if self.problem.initial and key[:2] == Way()[:2] and not self.is_small:
            return self.problem.path.trail
        if key not in self._trails:
            self._trails[key] = _replay(way, self.data, start) if self.is_small else [start]
        return self._trails[key]

    def is_at(self, centers: Centers) -> bool:
        """Return whether each stated center is one of these, in any order."""
        return all(min(map(dist, repeat(own), centers)) <= self.slack for own in self.centers)

    def numbering(self, way: Way, centers: Centers) -> dict[int, int] | None:
        """Map each label to one of these centers, if they group the points as the labels do."""
        found = (way.assign(point, centers) for point in self.data.doubles)
        pairs = set(zip(self.labels, found))
        return dict(pairs) if len(pairs) == len(dict(pairs)) == len({i for _, i in pairs}) else None

    def _is_at_rest(self, way: Way) -> bool:
        points, centers = self.data.doubles, self.centers
        labels = self.labels or [way.assign(point, centers) for point in points]
        clusters = self._clusters if self.labels else columns_of(self.data, labels, centers)
        means = (tuple(map(way.update, columns)) for columns in clusters)
        if not centers:
            centers = tuple(means)
        elif any(new and dist(new, old) > self.slack for new, old in zip(means, centers)):
            return False
        return all(way.assign(point, centers) == j for point, j in zip(points, labels))

    @cached_property
    def _clusters(self) -> list[list[Column]]:
        unknown = [(0,) * self.data.dimensions] * (max(self.labels) + 1)
        return columns_of(self.data, self.labels, self.centers or unknown)

    def _ends_here(self, way: Way, start: Centers) -> bool:
        """Return whether a run in this way, from this start, ends with this answer."""
        trail = self.trail(way, start)
        steps = list(zip(trail, trail[1:]))
        if way.creeps and not way.stop:  # Any cap or tolerance may have ended such a run.
            return any(self._shows(way, *step) for step in steps[1 if self.centers else -1 :])
        for number, (old, new) in enumerate(steps, 1):
            if way.stop and way.stop(Move(number, old, new, self._variance)):
                # Many programs break out of the loop before they store the new centers.
                return self._shows(way, old, new) or self._shows(way, old, old)
            if number in (way.cap, len(steps)):
                return self._shows(way, old, new)
        return False

    def _shows(self, way: Way, old: Centers, new: Centers) -> bool:
        """Return whether the pass from `old` to `new` gives this answer.

        The labels may fit either set of centers, since some programs assign the points once more at
        the end.
        """
        if not self.is_at(new) or len(self.centers) not in (0, len(new)):
            return False
        for centers in old, new:
            if (numbers := self.numbering(way, centers)) is not None:
                pairs = ((self.centers[j], new[i]) for j, i in numbers.items() if self.centers)
                if all(dist(*pair) <= self.slack for pair in pairs):
                    return True
        return False

    @cached_property
    def _variance(self) -> float:
        return mean_variance(self.data)


def fits_in_memory(problem: Problem) -> bool:
    """Return whether the table is small enough to search whole for a cause."""
    return problem.table.count * problem.table.dimensions <= WHOLE


def _table(problem: Problem, m: Measures) -> tuple[Dataset, Sequence[int]]:
    """Return the points and labels on which ways are tried.

    A large table is replaced by a small one. Each cluster's mean, with the cluster's weight, shows
    how centers are updated. A sample of rows, with no weight, shows how points are assigned.
    """
    table = problem.table
    if fits_in_memory(problem):
        return table.whole, m.labels
    rows = [*m.strays, *range(0, table.count, table.count // ROWS + 1)]
    points = [*table.part(rows).points, *(m.means[j] for j in m.filled)]
    weights: list[Number] = [*[0.0] * len(rows), *(float(m.weights[j]) for j in m.filled)]
    return Dataset.of(points, weights), [*(m.labels[i] for i in rows), *m.filled]


def columns_of(data: Dataset, labels: Sequence[int], centers: Sequence[Row]) -> list[list[Column]]:
    """Return the columns of each cluster. An empty cluster has none."""
    points, weights, clusters = data.doubles, data.weights or [1] * len(data), []
    for members, center in zip(group(labels, len(centers)), centers):
        ws = [weights[i] for i in members if weights[i]]
        columns = zip(zip(*[points[i] for i in members if weights[i]]), center)
        clusters.append([Column(xs, sum(map(mul, xs, ws)), sum(ws), old) for xs, old in columns])
    return clusters


def _replay(way: Way, data: Dataset, start: Centers) -> list[Centers]:
    earlier: dict[tuple[int, int], tuple[Number, Number]] = {}

    def with_earlier_passes(j: int, columns: list[Column]) -> Iterator[Column]:
        for t, column in enumerate(columns):
            total, weight = earlier.get((j, t), (0, 0))
            earlier[j, t] = total + column.total, weight + column.weight
            yield column._replace(earlier_total=total, earlier_weight=weight)

    trail = [start]
    while len(trail) <= PASSES and (len(trail) < 2 or trail[-1] != trail[-2]):
        centers = trail[-1]
        clusters = columns_of(data, [way.assign(point, centers) for point in data.doubles], centers)
        if way.creeps:
            clusters = [list(with_earlier_passes(*cluster)) for cluster in enumerate(clusters)]
        trail.append(
            tuple(tuple(map(way.update, new)) or old for new, old in zip(clusters, centers))
        )
    return trail
