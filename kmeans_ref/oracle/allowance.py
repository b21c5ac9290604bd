"""Which properties of a fixed point an answer breaks, once rounding is allowed for.

A right program's answer is a little off, because it rounds. We allow each number its printing and
its last few bits. Beyond that we allow the worst that rounding can do to a right program. That
bound grows with the table and with its distance from the origin, so alone it would let large errors
pass. We therefore cap it at a thousandth of a length near the error. Then a far cluster, or a
column of large numbers, excuses nothing elsewhere.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from math import dist, hypot, inf, sqrt
from operator import add, le, mul
from sys import float_info
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..exact import root
from ..fast.scan import TINY
from ..lloyd import Centers, Row
from ..rules.arithmetic import Rounded
from .precision import Precision

if TYPE_CHECKING:
    from .measures import Measures

Size = TypeVar("Size", float, Fraction)

CAP = 1000  # rounding may explain one part in so many, which is too little to show in a picture
BITS = 4  # roundings that any number may go through: it is read, shifted, divided and shifted back
WITNESSES = 3  # faults of one kind, which are enough for a report


class Fault(NamedTuple):
    """A property that fails: shape, mean, nearest, inertia, empty, path or iterations."""

    kind: str
    where: int = 0  # the cluster of a mean, or the row of a label
    other: int = 0  # the column of a mean, or the nearer cluster of a label
    centers: Centers = ()  # those that a label was held against


@dataclass(frozen=True)
class Allowance:
    """What rounding may have done to one answer."""

    measures: Measures
    precision: Precision
    capped: bool = True

    def faults(self) -> tuple[Fault, ...]:
        """Those of the centers, the labels and the inertia, each kind with its worst first."""
        m, stated = self.measures, self.measures.answer.centers
        off = [self.center_fault(j, stated[j], m.means[j]) for j in m.filled if stated]
        faults = sorted(filter(None, off), key=lambda fault: -m.shifts[fault.where])
        are_means = not faults
        faults += islice(self.label_faults(are_means), WITNESSES)
        if not self.inertia_holds(are_means):
            faults.append(Fault("inertia"))
        return tuple(faults)

    def center_fault(self, j: int, stated: Row, true: Row) -> Fault | None:
        """The first column in which center j differs from the true one by more than it may."""
        if not stated:
            return Fault("mean", j)
        for t, (x, y) in enumerate(zip(stated, true)):
            if x != y:
                error = abs(Fraction(x) - Fraction(y))
                if error > self.blurs[j][t] + self.precision.printing(x):
                    return Fault("mean", j, t)
        return None

    def label_faults(self, are_means: bool) -> Iterator[Fault]:
        """If the centers are the means, labels are held against the true means, so that printing
        excuses no label. If not, they are held against the centers as they were printed."""
        m = self.measures
        strays, centers = (m.from_means, m.means) if are_means else (m.from_centers, m.centers)
        for i in strays.worst_first:
            row, other = strays.rows[i], strays.nearer[i]
            if not self._is_near_tie(row, other, strays.beyond[i], are_means):
                yield Fault("nearest", row, other, centers)

    def _is_near_tie(self, row: int, other: int, beyond: float, are_means: bool) -> bool:
        """Whether rounding can put this row `beyond` its border with the other cluster."""
        m = self.measures
        point, pair = tuple(map(float, m.problem.table.row(row))), (m.labels[row], other)
        a, b = (tuple(map(float, (m.means if are_means else m.centers)[j])) for j in pair)
        gap, apart = dist(point, a) or TINY, dist(a, b) or TINY
        # An empty cluster has no mean, so its center is always known only as it was printed.
        printing = [
            [0.0] * len(a) if are_means and m.weights[j] else self.printing[j] for j in pair
        ]

        # The border between two centers that all but coincide can lie anywhere. So that random
        # labels do not pass for that reason, the cap holds for the way past the border too.
        across = sum(abs(x) * (abs(p - q) / apart) for x, p, q in zip(point, a, b))
        if beyond > self._capped(inf, gap) + BITS * self.unit * across + sum(map(length, printing)):
            return False

        # Moving a center c by e in one column changes the squared distance by (2·|x - c| + e)·e at
        # most. Squares could overflow, so they are taken in units of the point's own.
        moving = sum(
            (2 * abs(x - c) + e) / gap * (e / gap)
            for j, center, printed in zip(pair, (a, b), printing)
            for x, c, e in zip(point, center, map(add, self.blurs[j], printed))
        )
        size = max(length(point), length(self._shared_sizes)) / gap
        margin = 2 * (beyond / gap) * (apart / gap)
        return margin < moving + self._capped(self._squaring * (size * size + 1), 1.0)

    def inertia_holds(self, are_means: bool) -> bool:
        """If the centers are the means, the inertia may be taken about them or the true means."""
        m, stated = self.measures, self.measures.answer.inertia
        if stated is None:
            return True
        low, high = sorted([m.inertia, m.least if are_means else m.inertia])
        if stated == inf:
            return high + self._inertia_error(high, are_means) > float_info.max
        error = max(low - Fraction(stated), Fraction(stated) - high)
        error -= Fraction(BITS * self.unit) * high + Fraction(self.precision.printing(stated))
        return error <= 0 or error <= self._inertia_error(high, are_means)

    def _inertia_error(self, inertia: Fraction, are_means: bool) -> Fraction:
        m = self.measures
        weight, terms = sum(m.weights), len(m.labels) * m.problem.table.dimensions

        def moving(errors: Sequence[Sequence[float]]) -> Fraction:
            """The most that the inertia changes, if each center moves by its row of errors."""
            error = self._over_points(errors)
            return weight * (2 * Fraction(root(inertia / weight)) + error) * error

        squaring = Fraction(self._squaring) * weight * self._over_points(self._sizes) ** 2
        worst = moving(self.blurs) + squaring + terms * Fraction(self.unit) * inertia
        # Where every point sits on its center, the inertia is nothing but rounding.
        is_noise = all(map(le, chain(*m.spreads), chain(*self.blurs)))
        rounding = max(self._capped(worst, inertia), moving(self.blurs) if is_noise else Fraction())
        printing = 0 if are_means else moving(self.printing)
        return rounding + printing + terms * Fraction(self._underflow)

    def reach(self, point: Row, gap: float) -> float:
        """How far from the point a center may be, and still be taken for one that is `gap` away.

        This is the same allowance, as a distance, for centers whose clusters are not known.
        """
        problem = self.measures.problem
        size = max(length(point), problem.magnitude) + gap
        worst = 2 * self._summing(problem.table.count) * size
        worst += hypot(gap, sqrt(self._squaring) * size) - gap
        return gap + 2 * BITS * self.unit * (length(point) + gap) + self._capped(worst, gap) + TINY

    @cached_property
    def blurs(self) -> list[list[float]]:
        """For each center and column, how far a right program may be from the true mean.

        The cap is set by the cluster's spread in that column or, if it has none, by the gap to the
        next center.
        """
        m, tiny = self.measures, self._underflow
        blurs = []
        for j, (sizes, spreads) in enumerate(zip(self._sizes, m.spreads)):
            gap = inf if all(spreads) else self._gap(j)
            summing = self._summing(m.counts[j])
            worst = [summing * size for size in map(max, sizes, self._shared_sizes)]
            capped = map(self._capped, worst, [spread or gap for spread in spreads])
            blurs.append([BITS * self.unit * size + c + tiny for size, c in zip(sizes, capped)])
        return blurs

    @cached_property
    def printing(self) -> list[list[float]]:
        """For each center and column, the most that printing has moved it."""
        return [list(map(self.precision.printing, center)) for center in self.measures.centers]

    @cached_property
    def unit(self) -> float:
        """The most that one rounding moves 1.0. Rules in fractions or integers never round."""
        return self.precision.unit if self.measures.problem.arithmetic == Rounded() else 0.0

    @property
    def _underflow(self) -> float:
        """Next to 0, doubles round by a fixed amount, and no longer in proportion."""
        return TINY if self.unit else 0.0

    def _capped(self, worst: Size, nearby: Size) -> Size:
        return min(worst, nearby / CAP) if self.capped else worst

    def _summing(self, count: int) -> float:
        """The worst error of a mean of so many numbers of size 1, added in any order. Each number
        is rounded when it is weighted and when it is added, and both sums have their last bits."""
        return 2 * (count + BITS) * self.unit

    @cached_property
    def _squaring(self) -> float:
        """The worst error between two squared distances, for a point of length 1. Fast programs
        work out |x|² - 2·x·c + |c|², whose terms add up to 4 and are rounded d + 3 times."""
        return 2 * 4 * (self.measures.problem.table.dimensions + 3) * self.unit

    @cached_property
    def _sizes(self) -> list[list[float]]:
        """For each cluster and column, the size of its numbers, or of its center if it is empty."""
        return [
            moments.sizes() if moments.weight or not center else [abs(float(x)) for x in center]
            for moments, center in zip(self.measures.moments, self.measures.centers)
        ]

    @cached_property
    def _shared_sizes(self) -> list[float]:
        """The mean size in each column. A program may subtract the data's mean first, and then
        every cluster is rounded at this size."""
        shares = self.measures.shares
        return [min(sum(map(mul, shares, sizes)), float_info.max) for sizes in zip(*self._sizes)]

    def _gap(self, j: int) -> float:
        own, means = self.measures.means[j], self.measures.means
        return min((dist(own, mean) for mean in means if own and mean and mean != own), default=inf)

    def _over_points(self, rows: Sequence[Sequence[float]]) -> Fraction:
        """Given a row for each cluster, the root mean square of its length over all points."""
        shares = self.measures.shares
        return Fraction(length(sqrt(share) * length(row) for share, row in zip(shares, rows)))


def length(values: Iterable[float | Fraction]) -> float:
    """The length of a vector, or the largest double if it is longer than that."""
    return min(hypot(*values), float_info.max)
