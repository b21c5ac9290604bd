"""One dimension: sort once, and a pass costs k binary searches.

Why it is right. On a line, the points nearest to a center lie between the midpoints to its two
neighbors, so a cluster is a run of the sorted points, and its sum is a difference of two prefix
sums. Midpoints and sums are taken in integers, so nothing rounds. A point on a midpoint goes to
the center with the lower index, which need not be the left one; of equal centers, the first takes
everything.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, repeat

from ..dataset import Dataset, Totals, as_integers
from ..inputs import Centers, Row
from ..partition import Partition
from ..rules import Rules


class Line(Partition):
    def __init__(self, data: Dataset, rules: Rules) -> None:
        super().__init__(data, rules)
        if data.weights is None:
            self.sorted = Dataset(sorted(data.values), 1)
        else:
            order = sorted(range(len(data)), key=data.values.__getitem__)
            self.sorted = Dataset(
                [data.values[i] for i in order], 1, [data.weights[i] for i in order]
            )
        sums = self.sorted.sums
        self.weight_before = list(accumulate(sums.weights, initial=0))
        self.sum_before = list(accumulate(sums.weighted[0], initial=0))
        self.runs: list[tuple[int, int, int]] = []  # label, start and end, from left to right

    def assign(self, centers: Centers) -> None:
        sums = self.sorted.sums
        places, unit = as_integers([x for (x,) in centers])
        first_at = sorted({x: j for j, x in reversed(list(enumerate(places)))}.items())
        cuts = [0]
        for (left, i), (right, j) in zip(first_at, first_at[1:]):
            # The greatest integer up to the midpoint, or below it if the right center wins ties.
            last = ((left + right) * sums.scale - (j < i)) // (2 * unit)
            cuts.append(bisect_right(sums.columns[0], last))
        cuts.append(len(self.data))
        self.runs = [(j, a, b) for (_, j), a, b in zip(first_at, cuts, cuts[1:]) if a < b]
        self.centers = centers

    def totals(self) -> list[Totals]:
        weights, sums = self.weight_before, self.sum_before
        totals: list[Totals] = [(0, 0)] * len(self.centers)
        for label, start, end in self.runs:
            totals[label] = (weights[end] - weights[start], sums[end] - sums[start])
        return totals

    def means(self) -> list[Row | None]:
        return [self.rules.arithmetic.mean_of(t, self.sorted.sums.scale) for t in self.totals()]

    def labels(self) -> Sequence[int]:
        owners = [label for label, _, _ in self.runs]
        starts = [self.sorted.values[start] for _, start, _ in self.runs[1:]]
        return [owners[run] for run in map(bisect_right, repeat(starts), self.data.values)]

    def inertia(self, centers: Centers) -> Fraction:
        return self.sorted.sums.inertia(self.totals(), centers)
