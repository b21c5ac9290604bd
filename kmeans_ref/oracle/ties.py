"""Centers alone do not say whose a point is that lies about as near to two of them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from math import dist, prod

from ..lloyd import Row
from .allowance import Allowance, length

LARGEST = 2_000_000  # n·k·d, up to which looking for near-ties takes about a second
WORK = 200_000  # n·k·d over all the ways that are tried, which takes about as long
WAYS = 64  # at most, which is every way to break six ties


class Ties:
    """The near-tied points of an answer, if breaking their ties otherwise could mend it."""

    def __init__(self, allowance: Allowance) -> None:
        self.measures = m = allowance.measures
        self.options: dict[Row, list[int]] = {}  # equal points go the same way
        self.tried = min(WAYS, WORK // m.problem.size)
        if m.problem.size > LARGEST:
            return
        data, placed = m.problem.table.whole, [j for j, center in enumerate(m.centers) if center]
        printing = list(map(length, allowance.printing))
        pull = 0.0  # the most that the tied points add to any cluster's sum of w·(x - center)
        for i, point in enumerate(data.doubles):
            gaps = {j: dist(point, m.centers[j]) for j in placed}
            reach = allowance.reach(point, min(gap + printing[j] for j, gap in gaps.items()))
            close = [j for j, gap in gaps.items() if gap <= reach + printing[j]]
            if len(close) > 1:
                self.options[point] = close
                pull += reach * (data.weights[i] if data.weights else 1)
        for j in m.filled:
            error = m.shifts[j] - printing[j] - length(allowance.blurs[j])
            if error > 0 and m.weights[j] > 2 * pull / error:  # twice, to be on the safe side
                self.options = {}

    def labellings(self) -> Iterator[list[int]]:
        """Every tie to the last center, and then the other ways, as far as they are tried."""
        if self.options:
            m, options = self.measures, self.options.values()
            for way in [tuple(map(max, options)), *islice(product(*options), self.tried)]:
                chosen = dict(zip(self.options, way))
                yield list(map(chosen.get, m.problem.table.whole.doubles, m.labels))

    @property
    def are_too_many(self) -> bool:
        """Whether some ways are left untried."""
        return bool(self.options) and prod(map(len, self.options.values())) > self.tried
