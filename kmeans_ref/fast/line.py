"""A scan for one dimension. The points are sorted once, and each pass takes k binary searches.

Why it is right. On a line, the points nearest to a center lie between the midpoints to its two
neighbors, so a cluster is a run of the sorted points, and its sum is a difference of two prefix
sums. Midpoints and sums are taken in integers, so nothing rounds. A point on a midpoint goes to
the center with the lower index, which need not be the left one; of equal centers, the first takes
everything.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, repeat

from ..dataset import Dataset
from ..exact import Totals, as_integers
from ..lloyd import Centers
from .scan import Scan


class Line(Scan):
    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        if data.weights is None:
            self.sorted = Dataset(sorted(data.values), 1)
        else:
            order = sorted(range(len(data)), key=data.values.__getitem__)
            self.sorted = Dataset(
                [data.values[i] for i in order], 1, [data.weights[i] for i in order]
            )
        self.sums = sums = self.sorted.sums
        self.weight_before = list(accumulate(sums.weights, initial=0))
        self.sum_before = list(accumulate(sums.weighted[0], initial=0))

    def _runs(self, centers: Centers) -> list[tuple[int, int, int]]:
        """The label, start and end of each cluster that has points, from left to right."""
        sums = self.sums
        places, unit = as_integers([x for (x,) in centers])
        # Each different place, from left to right, comes with the first center that lies there.
        first_at = sorted({x: j for j, x in reversed(list(enumerate(places)))}.items())
        cuts = [0]
        for (left, i), (right, j) in zip(first_at, first_at[1:]):
            # `last` is the greatest integer that belongs to the left center. The midpoint itself
            # belongs to the right center if that has the lower index.
            last = ((left + right) * sums.scale - (j < i)) // (2 * unit)
            cuts.append(bisect_right(sums.columns[0], last))
        cuts.append(len(self.data))
        return [(j, a, b) for (_, j), a, b in zip(first_at, cuts, cuts[1:]) if a < b]

    def totals(self, centers: Centers) -> Sequence[Totals]:
        weights, sums = self.weight_before, self.sum_before
        totals: list[Totals] = [(0, 0)] * len(centers)
        for label, start, end in self._runs(centers):
            totals[label] = (weights[end] - weights[start], sums[end] - sums[start])
        return totals

    def _nearest(self, centers: Centers) -> list[int]:
        runs = self._runs(centers)
        owners = [label for label, _, _ in runs]
        starts = [self.sorted.values[start] for _, start, _ in runs[1:]]
        return [owners[run] for run in map(bisect_right, repeat(starts), self.data.values)]
