"""The distinct points that every search works on, and Lloyd's descent to k non-empty clusters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from ..clustering import Clustering
from ..dataset import Dataset, group
from ..inputs import Listener, Progress
from ..lloyd import Centers, KMeansError, Number, Row
from ..rules import Rules, Stop, passes, scan_for
from .sketch import Sketch, errors, gaps


class Found(NamedTuple):
    """A clustering of the pool. Tuples compare by their first field, so `min` finds the best."""

    inertia: Fraction
    centers: Centers
    labels: Sequence[int]
    iterations: int
    stop: Stop


class Pool:
    """The distinct points of positive weight, sorted, with their summed weights.

    Row order and repeats leave no trace here, so they cannot change what a search finds.
    """

    def __init__(self, data: Dataset, rules: Rules, accelerate: bool = True) -> None:
        self.rules, self.accelerate = rules, accelerate
        if data.weights is None:
            tally: Counter[Row] = Counter(data.points)
        else:
            tally = Counter()
            for point, weight in zip(data.points, data.sums.weights):
                tally[point] += weight
            tally = +tally  # without the points of weight 0
        points = sorted(tally)
        weights: list[Number] | None = None
        if set(tally.values()) != {1}:
            weights = [tally[point] for point in points]
        self.weight_scale = data.sums.weight_scale if data.weights else 1
        self.data = Dataset.of(points, weights)

    @cached_property
    def sketch(self) -> Sketch:
        return Sketch.of(self.data)

    def require(self, k: int) -> None:
        if k > len(self.data):
            raise KMeansError(
                f"k is {k}, but the data has only {len(self.data)} distinct point(s) of positive "
                "weight; ask for fewer clusters"
            )

    def rows(self, indices: Iterable[int]) -> Centers:
        """These points, as centers."""
        number = self.rules.arithmetic.number
        return tuple(tuple(map(number, self.data.points[i])) for i in indices)

    def means(self, groups: Iterable[Sequence[int]]) -> Centers:
        """The exact means of these groups of points, none of them empty."""
        return tuple(cast(Row, self.rules.arithmetic.mean(self.data, group)) for group in groups)

    def descend(self, centers: Centers, progress: Listener | None = None) -> Found:
        """Run Lloyd until the centers rest in sorted order, with no cluster empty.

        Sorting can flip a tie, and a filled cluster draws points, so either calls for another run.
        """
        cap, made, k = self.rules.max_iterations, 0, len(centers)
        scan, centers = scan_for(self.data, k, self.rules, self.accelerate), tuple(sorted(centers))
        while True:
            if made != cap:
                rules = replace(self.rules, max_iterations=cap and cap - made)
                for _, means, _ in passes(scan, centers, rules):
                    centers, made = means, made + 1
                    if progress:
                        progress(Progress("lloyd", made, cap))
            labels = scan.labels(centers)
            mended = tuple(sorted(self._refill(centers, labels)))
            if mended == centers:
                rests = tuple(scan.means(centers)) == centers
                inertia = scan.inertia(centers) / self.weight_scale
                return Found(
                    inertia, centers, labels, made, "converged" if rests else "max-iterations"
                )
            centers = mended

    def _refill(self, centers: Centers, labels: Sequence[int]) -> Centers:
        """Move the centers of empty clusters onto the points that are served worst."""
        kept = tuple(centers[j] for j in sorted(set(labels)))
        if len(kept) == len(centers):
            return kept
        costs = [0.0] * len(self.data)
        for members in filter(None, group(labels, len(centers))):
            part = self.sketch.part(members)
            for i, cost in zip(members, errors(part.weights, gaps(part.points, part.mean()))):
                costs[i] = cost
        taken = set(kept)
        free = [i for i, point in enumerate(self.data.points) if point not in taken]
        free.sort(key=costs.__getitem__, reverse=True)
        return kept + self.rows(free[: len(centers) - len(kept)])

    def clustering(self, data: Dataset, found: Found) -> Clustering[Number]:
        """Carry a result back to the rows that the pool was made from."""
        label_of = dict(zip(self.data.points, found.labels))
        if data.weights and (weightless := [p for p in data.points if p not in label_of]):
            label_of.update(
                zip(weightless, self.rules.nearest(Dataset.of(weightless), found.centers))
            )
        labels = [label_of[point] for point in data.points]
        inertia, centers, _, iterations, stop = found
        return Clustering.of(data, self.rules, labels, centers, inertia, iterations, stop)
