"""Follow Lloyd's algorithm from the given start, and find where right programs may leave it."""

from __future__ import annotations

from contextlib import suppress
from itertools import repeat
from math import dist, inf
from operator import eq
from typing import TYPE_CHECKING

from ..clustering import Clustering
from ..clustering.result import conclude
from ..lloyd import Centers, KMeansError, Number, Row, squared_distance
from ..rules import Rules, passes, scan_for
from .allowance import Allowance

if TYPE_CHECKING:
    from .problem import Problem


class Path:
    """A run under the problem's rules, or else under the default ones."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        # This holds the start, and then the centers after each pass.
        self.trail: list[Centers] = [problem.initial or ()]
        # This maps a cluster to the first pass that leaves it empty.
        self.emptied: dict[int, int] = {}
        self.end: Clustering[Number] | None = None  # It stays None if the rules end in an error.
        self._forks: dict[tuple[float, bool], int | None] = {}

        rules = problem.rules or Rules()
        scan = scan_for(problem.table.whole, problem.k, rules, accelerate=True)
        with suppress(KMeansError):  # Some rules raise this on an empty cluster or an overflow.
            for number, (centers, means, stop) in enumerate(passes(scan, self.trail[0], rules), 1):
                problem.tell("lloyd", number, None)
                self.trail.append(means)
                # An empty cluster keeps its center unless the rules move it, so we look only in
                # those two cases.
                if rules.empty == "farthest" or any(map(eq, centers, means)):
                    for j in [j for j, mean in enumerate(scan.means(centers)) if mean is None]:
                        self.emptied.setdefault(j, number)
                if stop:
                    self.end = conclude(scan, rules, number, centers, means, stop)

    def position(self, centers: Centers, allowance: Allowance, first: int) -> int | None:
        """Return after how many passes, `first` or more, the run has these centers in any order."""
        numbers = range(first, len(self.trail))
        return next((i for i in numbers if _are_among(centers, self.trail[i], allowance)), None)

    def fork(self, allowance: Allowance) -> int | None:
        """Return the first pass that has a near-tie or an empty cluster.

        From that pass on, right programs may differ.
        """
        key, rules = (allowance.unit, allowance.capped), self.problem.rules
        if key not in self._forks:
            # Rules settle what an empty cluster does, unless it takes the farthest point, for which
            # several points may tie.
            is_open = not rules or rules.empty == "farthest"
            empty = min(self.emptied.values(), default=None) if is_open else None
            states = self.trail[: (empty or len(self.trail)) - 1]
            tie = self._first_tie(states, allowance) if allowance.unit else None
            self._forks[key] = tie or empty
        return self._forks[key]

    def _first_tie(self, states: list[Centers], allowance: Allowance) -> int | None:
        """Return the first pass in which some point is nearly tied between two centers.

        A point's lead is how much nearer its best center is than the next, beyond rounding. To save
        time, a point is measured again only when the centers have moved enough to use up its lead.
        """
        points = self.problem.table.whole.points
        leads = [0.0] * len(points)
        for number, (centers, means) in enumerate(zip(states, self.trail[1:]), 1):
            self.problem.tell("ties", number, len(states))
            for i in [i for i, lead in enumerate(leads) if not lead > 0]:
                gaps = list(map(dist, repeat(points[i]), centers))
                best, second, *_ = sorted([*gaps, inf])
                reach = allowance.reach(points[i], best)
                leads[i] = second - reach
                if not leads[i] > 0:
                    close = [center for center, gap in zip(centers, gaps) if not gap > reach]
                    if len(close) > 1 and not self._rules_decide(points[i], close):
                        return number
            # The nearest center may move away and the next one closer, and the allowance may grow.
            closing = 3 * max(map(dist, centers, means))
            leads = [lead - closing for lead in leads]
        return None

    def _rules_decide(self, point: Row, close: list[Row]) -> bool:
        """Return whether the tie is exact and the rules settle it.

        Those of scikit-learn do not, because it shifts the data first, and that rounds the points.
        """
        rules = self.problem.rules
        is_exact = len({squared_distance(point, center) for center in close}) == 1
        return rules is not None and rules.name != "sklearn" and is_exact


def _are_among(centers: Centers, state: Centers, allowance: Allowance) -> bool:
    """Return whether each cluster with points matches a different center of this state."""
    free = list(state)
    for j in allowance.measures.filled:
        gaps = list(map(dist, repeat(centers[j]), free))
        partner = centers[j] if centers[j] in free else free[gaps.index(min(gaps))]
        if allowance.center_fault(j, centers[j], partner):
            return False
        free.remove(partner)
    return True
