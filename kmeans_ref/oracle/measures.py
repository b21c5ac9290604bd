"""Measure how far an answer is from rest, without allowing for rounding and without judging it.

The points are read twice: once to add up each cluster, and once to assign them again. Both give
exact sums over chunks of rows, so the chunks may be shared out, and the result is the same.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import accumulate, chain
from operator import mul
from sys import float_info

from ..dataset import Dataset
from ..exact import Moments, as_integers, integer_rows, root
from ..fast.again import nearest_again
from ..fast.moments import cluster_moments
from ..lloyd import Centers, squared_distance
from ..rules.arithmetic import Arithmetic, Rounded
from .allowance import WITNESSES, length
from .answer import NOWHERE, Answer, compact
from .problem import Chunk, Problem


@dataclass
class Strays:
    """The points that are nearer to another center than to their own. A tied point is not one.

    For each such point, `rows` has its row, `nearer` the cluster that it should join, and `beyond`
    how far it lies past the border between the two clusters.
    """

    rows: array[int] = field(default_factory=lambda: array("q"))
    nearer: array[int] = field(default_factory=lambda: array("q"))
    beyond: array[float] = field(default_factory=lambda: array("d"))
    saving: Fraction = Fraction(0)  # The inertia would fall by this much if they all moved.

    def add(self, chunk: Strays, first_row: int) -> None:
        self.rows.extend(first_row + row for row in chunk.rows)
        self.nearer += chunk.nearer
        self.beyond += chunk.beyond
        self.saving += chunk.saving

    @cached_property
    def worst_first(self) -> list[int]:
        """Return indices into the three arrays, the farthest past its border first."""
        return sorted(range(len(self.rows)), key=self.beyond.__getitem__, reverse=True)


@dataclass(frozen=True)
class Measures:
    """An answer's labels and centers, and what one more pass would make of them."""

    problem: Problem
    answer: Answer
    labels: Sequence[int]  # If none were stated, each point gets its nearest center.
    centers: Centers  # If none were stated, these are the means.
    means: Centers  # They are rounded as the rules say. An empty cluster keeps its center.
    moments: Sequence[Moments]  # These are each cluster's exact sums, all with the same scales.
    from_centers: Strays
    from_means: Strays

    @cached_property
    def counts(self) -> Mapping[int, int]:
        return Counter(self.labels)

    @cached_property
    def weights(self) -> list[Fraction]:
        return [Fraction(m.weight, m.weight_scale) for m in self.moments]

    @cached_property
    def shares(self) -> list[float]:
        """Return each cluster's share of the whole weight."""
        whole = sum(m.weight for m in self.moments)
        return [m.weight / whole for m in self.moments]

    @cached_property
    def filled(self) -> list[int]:
        """Return the clusters that have points of some weight."""
        return [j for j, m in enumerate(self.moments) if m.weight]

    @cached_property
    def inertia(self) -> Fraction:
        return self._inertia_about(self.centers)

    @cached_property
    def least(self) -> Fraction:
        """Return the inertia of the same labels about their means."""
        return self.inertia if self.means == self.centers else self._inertia_about(self.means)

    def _inertia_about(self, centers: Centers) -> Fraction:
        return sum((self.moments[j].inertia(centers[j]) for j in self.filled), Fraction(0))

    @cached_property
    def spreads(self) -> list[list[float]]:
        """Return the standard deviation of each column within each cluster."""
        return [m.spreads() for m in self.moments]

    @cached_property
    def shifts(self) -> list[float]:
        """Return how far each center lies from its mean."""
        pairs = zip(self.centers, self.means)
        return [0.0 if a == b else root(squared_distance(a, b)) for a, b in pairs]

    @property
    def strays(self) -> list[int]:
        """Return the rows of the worst few misplaced points."""
        return [self.from_centers.rows[i] for i in self.from_centers.worst_first[:WITNESSES]]

    @property
    def moved(self) -> float:
        """Return the share of the labels that one more pass would change."""
        return len(self.from_means.rows) / len(self.labels)

    @cached_property
    def gain(self) -> float:
        """Return the share of the inertia that one more pass would remove."""
        removed = max(self.inertia - self.least + self.from_means.saving, Fraction(0))
        return float(removed / (self.inertia or 1))

    @cached_property
    def drift(self) -> float:
        """Return the worst error of a center or a label, divided by the spread of its cluster.

        A lone point has no spread, so no cluster counts as tighter than the typical one.
        """
        spreads = list(map(length, self.spreads))
        typical = _median(spreads, [m.weight for m in self.moments])
        errors = chain(
            enumerate(self.shifts), zip(self.from_centers.nearer, self.from_centers.beyond)
        )
        drifts = (error / (max(spreads[j], typical) or error) for j, error in errors if error)
        return min(max(drifts, default=0.0), float_info.max)


def _median(values: Sequence[float], weights: Sequence[int]) -> float:
    ranked, total = sorted(zip(values, weights)), sum(weights)
    running = accumulate(weight for _, weight in ranked)
    return next(value for (value, _), so_far in zip(ranked, running) if 2 * so_far >= total)


def measure(problem: Problem, answer: Answer, labels: Sequence[int] = ()) -> Measures:
    """Measure the answer. If `labels` are given, they replace the answer's own."""
    k, arithmetic = len(answer.names), problem.arithmetic
    given, stated = labels or answer.labels, answer.centers or (NOWHERE,) * k

    labels, total = compact((), k), None
    for _, (some, sums) in problem.over_chunks(
        "means", partial(_add_up, stated, arithmetic), given
    ):
        labels += compact(some, k)
        total = list(map(Moments.plus, total, sums)) if total else sums
    assert total
    means = tuple(m.mean(arithmetic.divide) or center for m, center in zip(total, stated))
    centers = tuple(center or mean for center, mean in zip(stated, means))

    rounds = [means, centers] if given and centers != means else [means]
    strays = [Strays() for _ in rounds]
    for first, parts in problem.over_chunks("labels", partial(_assign, rounds, arithmetic), labels):
        for whole, part in zip(strays, parts):
            whole.add(part, first)
    from_centers = strays[-1] if given else Strays()
    return Measures(problem, answer, labels, centers, means, total, from_centers, strays[0])


def _add_up(
    centers: Centers, arithmetic: Arithmetic, chunk: Chunk, labels: Sequence[int]
) -> tuple[Sequence[int], list[Moments]]:
    data = chunk()
    labels = labels or _nearest(data, centers, arithmetic)
    return labels, cluster_moments(data, labels, len(centers))


def _nearest(data: Dataset, centers: Centers, arithmetic: Arithmetic) -> list[int]:
    placed = [j for j, center in enumerate(centers) if center]
    return [placed[j] for j in arithmetic.nearest(data, [centers[j] for j in placed])]


def _assign(
    rounds: list[Centers], arithmetic: Arithmetic, chunk: Chunk, labels: Sequence[int]
) -> list[Strays]:
    """Return the strays in one chunk, for each set of centers in `rounds`."""
    data = chunk()
    if arithmetic == Rounded():
        found = nearest_again(data, labels, rounds)
    else:
        found = [_nearest(data, centers, arithmetic) for centers in rounds]
    return [_strays(data, labels, nearest, centers) for nearest, centers in zip(found, rounds)]


def _strays(data: Dataset, labels: Sequence[int], found: Sequence[int], centers: Centers) -> Strays:
    """Find the strays among these points, computing exactly in integers.

    Let a be the center of a point x, and b the nearest center. The point is a stray if its margin
    |x - a|² - |x - b|² is above 0. It then lies margin / (2·|a - b|) beyond their border.
    """
    strays, k, d = Strays(), len(centers), data.dimensions
    rows = [i for i, (a, b) in enumerate(zip(labels, found)) if a != b and centers[a]]
    if not rows:
        return strays
    part = data.part(rows)
    exact, scale = integer_rows([*(c or (0.0,) * d for c in centers), *part.points])
    weights, weight_scale = as_integers(part.weights or [1] * len(rows))
    saving = 0

    @cache
    def dot(a: int, b: int) -> int:
        return sum(map(mul, exact[a], exact[b]))

    for i, x, weight in zip(rows, exact[k:], weights):
        a, b = labels[i], found[i]
        toward_b = sum(map(mul, x, exact[b])) - sum(map(mul, x, exact[a]))
        margin = 2 * toward_b + dot(a, a) - dot(b, b)
        if margin > 0:
            apart = dot(a, a) - 2 * dot(a, b) + dot(b, b)
            strays.rows.append(i)
            strays.nearer.append(b)
            strays.beyond.append(root(margin**2, 4 * apart * scale**2))
            saving += weight * margin
    strays.saving = Fraction(saving, weight_scale * scale**2)
    return strays
