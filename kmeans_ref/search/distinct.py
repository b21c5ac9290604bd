"""The distinct points that every search works on, and Lloyd's descent to k non-empty clusters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from itertools import compress, count, repeat
from typing import NamedTuple, cast

from ..clustering import Clustering
from ..dataset import Dataset
from ..exact import as_integers, integer_rows, squared_gap
from ..fast.scan import Scan
from ..fast.tree import Tree
from ..inputs import Listener, Progress
from ..lloyd import Centers, KMeansError, Number, Row
from ..rules import Rules, Stop, passes, scan_for
from .coreset import Coreset, coreset_size
from .momentum import with_momentum


class Found(NamedTuple):
    """A clustering of the distinct points. `min` finds the best, as the inertia comes first."""

    inertia: Fraction
    centers: Centers
    labels: Sequence[int]
    iterations: int
    stop: Stop


class Distinct:
    """The distinct points of positive weight, sorted, with their summed weights.

    Row order and repeats leave no trace here, so they cannot change what a search finds.
    """

    def __init__(self, source: Dataset, rules: Rules, accelerate: bool = True) -> None:
        self.source, self.rules, self.accelerate = source, rules, accelerate
        weights, self.weight_scale = as_integers(source.weights or [])
        rows, d, tally = source.points, source.dimensions, [0] * len(source)
        seen: dict[Row, int] = {}
        self._twins = list(map(seen.setdefault, rows, count()))  # the first row that equals each
        for i, weight in zip(self._twins, weights or repeat(1)):
            tally[i] += weight
        # Sorting by the first column is quick, and leaves little for the full sort to do.
        self._kept = sorted(compress(count(), tally), key=source.values[::d].__getitem__)
        self._kept.sort(key=rows.__getitem__)
        # Adding 0 makes new numbers, which lie in order in memory and so are read twice as fast.
        values = [x + 0 for i in self._kept for x in rows[i]]
        self.data = Dataset(values, d, [tally[i] for i in self._kept] if max(tally) > 1 else None)
        self._coresets: dict[int, Coreset] = {}
        self._stand_ins: dict[int, Distinct] = {}
        self._scan: Scan | None = None

    def __len__(self) -> int:
        return len(self.data)

    def require(self, k: int) -> None:
        if k > len(self):
            raise KMeansError(
                f"k is {k}, but the data has only {len(self)} distinct point(s) of positive "
                "weight; ask for fewer clusters"
            )

    @cached_property
    def _tree(self) -> Tree:
        """The cuts that the coreset and the scan share. In integers, every Python cuts alike."""
        return Tree(self.data.sums.columns)

    def coreset(self, size: int) -> Coreset:
        if size not in self._coresets:
            self._coresets[size] = Coreset.of(self.data.sums, self._tree, size)
        return self._coresets[size]

    def stand_in(self, k: int) -> Distinct:
        """The table on which to search for k clusters: the coreset, or this one if it is small."""
        size = coreset_size(len(self), k)
        if size == len(self):
            return self
        if size not in self._stand_ins:
            means = self.coreset(size).means(self.rules.arithmetic.divide)
            self._stand_ins[size] = Distinct(means, self.rules, self.accelerate)
        return self._stand_ins[size]

    def scan(self, k: int) -> Scan:
        """A fresh copy of the scan, so that threads share its set-up but not its changing state."""
        if not self._scan:
            self._scan = scan_for(self.data, max(k, 2), self.rules, self.accelerate, self._tree)
        return copy(self._scan)

    def points(self, indices: Iterable[int]) -> Centers:
        """The points with these indices, as centers."""
        return self.means([i] for i in indices)

    def means(self, groups: Iterable[Sequence[int]]) -> Centers:
        """The exact means of these groups of points, none of them empty."""
        return tuple(cast(Row, self.rules.arithmetic.mean(self.data, group)) for group in groups)

    def descend(
        self, centers: Centers, progress: Listener | None = None, *, momentum: bool = False
    ) -> Found:
        """Run Lloyd until the centers rest in sorted order, with no cluster empty.

        Sorting the centers can change which one wins a tie, and refilling an empty cluster takes
        points from others. So after either, Lloyd runs again.
        With `momentum`, the first passes take longer steps, and plain ones finish the run.
        """
        cap, made = self.rules.max_iterations, 0
        scan, centers = self.scan(len(centers)), tuple(sorted(centers))

        def follow(steps: Iterable[Centers]) -> None:
            """Take these passes, as far as the cap allows."""
            nonlocal centers, made
            for _, means in zip(count() if cap is None else range(made, cap), steps):
                centers, made = means, made + 1
                if progress:
                    progress(Progress("lloyd", made, cap))

        if momentum:
            follow(with_momentum(scan, centers))
        while True:
            follow(means for _, means, _ in passes(scan, centers, self.rules))
            labels = scan.labels(centers)
            mended = tuple(sorted(self._refill(centers, labels)))
            if mended == centers:
                rests = tuple(scan.means(centers)) == centers
                stop: Stop = "converged" if rests else "max-iterations"
                return Found(scan.inertia(centers), centers, labels, made, stop)
            centers = mended

    def _refill(self, centers: Centers, labels: Sequence[int]) -> Centers:
        """Move the centers of empty clusters onto the points that are served worst."""
        kept = tuple(centers[j] for j in sorted(set(labels)))
        if len(kept) == len(centers):
            return kept
        rows, _ = integer_rows([*self.data.points, *centers])
        n = len(self)
        errors = [
            weight * squared_gap(point, rows[n + label])
            for weight, point, label in zip(self.data.sums.weights, rows, labels)
        ]
        worst = sorted(range(n), key=errors.__getitem__, reverse=True)
        return kept + self.points(worst[: len(centers) - len(kept)])

    def clustering(self, found: Found) -> Clustering[Number]:
        """Carry a result back to the rows that these points came from."""
        inertia, centers, labels, iterations, stop = found
        label_of = [-1] * len(self.source)
        for i, label in zip(self._kept, labels):
            label_of[i] = label
        if weightless := [i for i in self._twins if label_of[i] < 0]:
            nearest = self.rules.nearest(self.source.part(weightless), centers)
            for i, label in zip(weightless, nearest):
                label_of[i] = label
        labels, inertia = [label_of[i] for i in self._twins], inertia / self.weight_scale
        return Clustering.of(self.source, self.rules, labels, centers, inertia, iterations, stop)
