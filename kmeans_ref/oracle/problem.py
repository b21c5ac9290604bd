"""What a program was asked, and how far its rounding may take it from the true answer.

Every allowance is a worst-case bound, in units u of one rounding. They are all in this file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import dist, fabs, hypot, inf, isqrt, sqrt
from sys import float_info
from typing import NamedTuple

from ..dataset import Dataset
from ..fast.scan import TINY
from ..lloyd import Centers, Number, Row
from ..rules import Rules
from ..rules.arithmetic import Integers
from .precision import Precision
from .ruler import Labels, Ruler

NOWHERE: Row = ()  # the center of an empty cluster, where a program has NaN
Slack = Sequence[Sequence[float]]  # for each center, how far each coordinate may be off


class State(NamedTuple):
    """Labels and centers after some passes."""

    labels: Labels
    centers: Centers
    passes: int = 0
    before: Centers = ()  # the centers that gave these labels, where they are known


class Nearest(NamedTuple):
    """Each point's nearest center, and for a row with a near-tie, every center it may join."""

    labels: Labels
    ties: dict[int, Labels]

    def refused(self, labels: Labels) -> list[int]:
        """The rows that these labels send to a center that cannot be their nearest."""
        pairs = enumerate(zip(labels, self.labels))
        return [i for i, (a, b) in pairs if a != b and a not in self.ties.get(i, ())]


@dataclass(frozen=True)
class Problem:
    ruler: Ruler  # holds the data
    k: int
    initial: Centers | None = None
    rules: Rules | None = None  # None admits every convention
    precision: Precision = field(default_factory=Precision)
    row_numbers: Sequence[int] | None = None  # for messages, where a table's rows were dropped
    forks: dict[str, bool] = field(default_factory=dict)  # what `may_fork` found, by precision

    @property
    def data(self) -> Dataset:
        return self.ruler.data

    @property
    def unit(self) -> float:
        whole = self.rules and isinstance(self.rules.arithmetic, Integers)
        return 0.0 if whole else self.precision.unit

    def cancelling(self) -> Problem:
        """The same, for a program that takes a squared distance as x² - 2·x·c + c²."""
        return replace(self, precision=replace(self.precision, cancels=True))

    def groups(self, labels: Labels) -> list[list[int]]:
        """The rows that weigh on each center. A cluster without any is empty."""
        return self.ruler.groups(labels, self.k)

    def means(self, labels: Labels, otherwise: Centers = ()) -> Centers:
        """The true means, rounded once. An empty cluster's center is taken from `otherwise`."""
        means = [self.data.sums.mean(totals) for totals in self.ruler.totals(labels, self.k)]
        return tuple(mean or c for mean, c in zip(means, otherwise or repeat(NOWHERE)))

    def slack(self, state: State) -> Slack:
        """How far a program's own centers may lie from these true ones.

        Summing m numbers up to size A, in any order, and dividing, errs by under (m + 3)·u·A.
        Weights double the roundings. A program may also subtract the data's mean first, or keep
        running sums that points pass through (we allow for 256), which errs in the same way at the
        size of the column's range. That much is granted only while it leaves half the digits of
        the gap between two centers: one far outlier must not excuse everything.
        """
        n, u = len(self.data), self.unit * (2 if self.data.weights else 1)
        placed, slack = set(filter(None, state.centers)), []
        groups, sizes = self.groups(state.labels), self.ruler.sizes(state.labels, self.k)
        for center, rows, size in zip(state.centers, groups, sizes):
            m = len(rows) or n  # an empty cluster's center may once have been any mean
            own, shared = (m + 3) * u, (min(n, m + 256) + 3) * u
            gap = min([dist(center, other) for other in placed - {center} if center], default=inf)
            limit = gap / sqrt(self.precision.unit)
            columns = zip(size or map(fabs, center), self.ruler.half_ranges)
            slack.append([own * a + 2 * shared * min(half, limit) + TINY for a, half in columns])
        return slack

    def widest_slack(self, center: Row) -> list[float]:
        """The most that `slack` can give this center, whatever the labels. It is quick to find."""
        share = (len(self.data) + 4) * 2 * self.precision.unit
        columns = zip(center, self.ruler.magnitudes, self.ruler.half_ranges)
        return [share * max(fabs(x), a) + 2 * share * half + TINY for x, a, half in columns]

    def printed(self, centers: Centers, slack: Slack) -> Slack:
        """That slack, widened for centers that were read from a printout."""
        printing = self.precision.printing
        return [[s + printing(x) for x, s in zip(*pair)] for pair in zip(centers, slack)]

    @cached_property
    def cancellation(self) -> float:
        """The root of the error in comparing two values of x² - 2·x·c + c², if that is in use.

        No vector is longer than L, also after the mean is subtracted, so the terms of each value
        add up to at most (2·L)², through d + 3 roundings.
        """
        if not self.precision.cancels:
            return 0.0
        d = self.data.dimensions
        half = max(max(self.ruler.magnitudes) / 2, *self.ruler.half_ranges)
        return 4 * sqrt(2 * d * (d + 3) * self.unit) * half

    @property
    def stretch(self) -> float:
        """The ratio within which two distances may compare either way.

        Each takes d + 2 roundings, halved by the root, and up to 3 more when we measure it.
        """
        return 1 + (self.data.dimensions + 8) * self.precision.unit

    def nearest(self, centers: Centers, slack: Slack = ()) -> Nearest:
        """The plain scan, keeping every center that rounding could make the nearest."""
        labels, bests, seconds = self.ruler.scan(centers)
        stretch, cancellation = self.stretch, self.cancellation
        blur = [hypot(*sides) for sides in slack] or [0.0] * self.k
        margin = 2 * max(blur) + cancellation
        ties = {}
        for i in [i for i, best in enumerate(bests) if seconds[i] <= best * stretch + margin < inf]:
            row = self.data.doubles[i]
            limit = hypot(bests[i] * stretch + blur[labels[i]], cancellation)
            close = [j for j, c in enumerate(centers) if c and dist(row, c) <= limit + blur[j]]
            if len(close) > 1:
                ties[i] = tuple(close)
        return Nearest(labels, ties)

    def inertia(self, state: State) -> Fraction:
        origin, totals = (0,) * self.data.dimensions, self.ruler.totals(state.labels, self.k)
        return self.data.sums.inertia(totals, [center or origin for center in state.centers])

    def inertia_slack(self, inertia: Fraction, labels: Labels, slack: Slack) -> Fraction:
        """How far a program's inertia may lie from this true one.

        If centers are off by b, and B is Σ w·b², the root of the inertia is off by at most √B.
        Then n·d squares are added up, each of which took up to 4 roundings.
        """
        sums, count = self.data.sums, len(self.data.values) + 4
        weights = [weight for weight, *_ in self.ruler.totals(labels, self.k)]
        squares = (w * Fraction(hypot(*sides)) ** 2 for w, sides in zip(weights, slack))
        moved = Fraction(sum(squares), sums.weight_scale)
        cancelled = Fraction(self.cancellation) ** 2 * sum(weights) / sums.weight_scale
        top, bottom = (inertia * moved).as_integer_ratio()
        root = Fraction(isqrt(top * bottom) + bool(top), bottom)
        return (
            2 * root + moved + cancelled + count * (inertia * Fraction(self.unit) + Fraction(TINY))
        )

    def is_inertia(self, stated: Number | None, state: State, slack: Slack) -> bool:
        """Whether the inertia, if one is stated, is that of this state."""
        if stated is None:
            return True
        true = self.inertia(state)
        allowed = self.inertia_slack(true, state.labels, slack)
        if stated == inf:
            return true + allowed > float_info.max
        return abs(Fraction(stated) - true) <= allowed + Fraction(self.precision.printing(stated))

    def is_near(self, stated: Row, true: Row, slack: Sequence[float]) -> bool:
        """Whether a stated center is this true one."""
        printing = self.precision.printing
        gaps = (fabs(x - t) <= s + printing(x) for x, t, s in zip(stated, true, slack))
        return len(stated) == len(true) and all(gaps)
