"""Try other ways to break near-ties, for an answer that has centers but no labels.

A point that is about equally near to two centers may have joined either, and the means depend on
which.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from math import dist, prod

from ..lloyd import Row
from .allowance import Allowance, length

LARGEST = 2_000_000  # Up to this n·k·d, looking for near-ties takes about a second.
WORK = 200_000  # All the ways that are tried may cost this much n·k·d, or about a second too.
WAYS = 64  # No more ways are tried than this, which covers six ties.


class Ties:
    """The near-tied points of an answer. It keeps none if they could not explain the error."""

    def __init__(self, allowance: Allowance) -> None:
        self.measures = m = allowance.measures
        # This maps each tied point to the clusters that it may join. Equal points go the same way.
        self.options: dict[Row, list[int]] = {}
        self.tried = min(WAYS, WORK // m.problem.size)
        if m.problem.size > LARGEST:
            return
        data, placed = m.problem.table.whole, [j for j, center in enumerate(m.centers) if center]
        printing = list(map(length, allowance.printing))
        pull = 0.0  # This bounds what the tied points add to any cluster's sum of w·(x - center).
        for i, point in enumerate(data.doubles):
            gaps = {j: dist(point, m.centers[j]) for j in placed}
            reach = allowance.reach(point, min(gap + printing[j] for j, gap in gaps.items()))
            close = [j for j, gap in gaps.items() if gap <= reach + printing[j]]
            if len(close) > 1:
                self.options[point] = close
                pull += reach * (data.weights[i] if data.weights else 1)
        for j in m.filled:
            error = m.shifts[j] - printing[j] - length(allowance.blurs[j])
            # If the tied points cannot move this mean by even half its error, no way can mend it.
            if error > 0 and m.weights[j] > 2 * pull / error:
                self.options = {}

    def labellings(self) -> Iterator[list[int]]:
        """Yield labels with every tie sent to the last center, then up to `tried` other ways."""
        if self.options:
            m, options = self.measures, self.options.values()
            for way in [tuple(map(max, options)), *islice(product(*options), self.tried)]:
                chosen = dict(zip(self.options, way))
                yield list(map(chosen.get, m.problem.table.whole.doubles, m.labels))

    @property
    def are_too_many(self) -> bool:
        """Return whether some ways are left untried."""
        return bool(self.options) and prod(map(len, self.options.values())) > self.tried
