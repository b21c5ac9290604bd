"""Find which properties of a fixed point an answer breaks, once rounding is allowed for.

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

CAP = 1000  # Rounding may explain one part in this many, which is too little to show in a picture.
BITS = 4  # Any number may be rounded this often: it is read, shifted, divided and shifted back.
WITNESSES = 3  # A report shows this many faults of each kind.


class Fault(NamedTuple):
    """A property that fails: shape, mean, nearest, inertia, empty, path or iterations."""

    kind: str
    where: int = 0  # This is the cluster of a wrong mean, or the row of a wrong label.
    other: int = 0  # This is the column of a wrong mean, or the cluster that the row should join.
    centers: Centers = ()  # A wrong label was judged against these centers.


@dataclass(frozen=True)
class Allowance:
    """What rounding may have done to one answer."""

    measures: Measures
    precision: Precision
    capped: bool = True

    def faults(self) -> tuple[Fault, ...]:
        """Return the faults of the centers, labels and inertia, the worst of each kind first."""
        m, stated = self.measures, self.measures.answer.centers
        off = [self.center_fault(j, stated[j], m.means[j]) for j in m.filled if stated]
        faults = sorted(filter(None, off), key=lambda fault: -m.shifts[fault.where])
        are_means = not faults
        faults += islice(self.label_faults(are_means), WITNESSES)
        if not self.inertia_holds(are_means):
            faults.append(Fault("inertia"))
        return tuple(faults)

    def center_fault(self, j: int, stated: Row, true: Row) -> Fault | None:
        """Return a fault for the first column in which center j is too far from the true one."""
        if not stated:
            return Fault("mean", j)
        for t, (x, y) in enumerate(zip(stated, true)):
            if x != y:
                error = abs(Fraction(x) - Fraction(y))
                if error > self.blurs[j][t] + self.precision.printing(x):
                    return Fault("mean", j, t)
        return None

    def label_faults(self, are_means: bool) -> Iterator[Fault]:
        """Yield a fault for each misplaced point that rounding cannot explain.

        If the stated centers are the means, labels are compared with the exact means, so that short
        printing excuses no label. Otherwise they are compared with the centers as printed.
        """
        m = self.measures
        strays, centers = (m.from_means, m.means) if are_means else (m.from_centers, m.centers)
        for i in strays.worst_first:
            row, other = strays.rows[i], strays.nearer[i]
            if not self._is_near_tie(row, other, strays.beyond[i], are_means):
                yield Fault("nearest", row, other, centers)

    def _is_near_tie(self, row: int, other: int, beyond: float, are_means: bool) -> bool:
        """Return whether rounding can put this row `beyond` its border with the other cluster."""
        m = self.measures
        point, pair = tuple(map(float, m.problem.table.row(row))), (m.labels[row], other)
        a, b = (tuple(map(float, (m.means if are_means else m.centers)[j])) for j in pair)
        gap, apart = dist(point, a) or TINY, dist(a, b) or TINY
        # An empty cluster has no mean, so its center is always known only as it was printed.
        printing = [
            [0.0] * len(a) if are_means and m.weights[j] else self.printing[j] for j in pair
        ]

        # The border between two centers that almost coincide can lie anywhere, which would let
        # random labels pass. So the cap also limits how far past the border a point may lie.
        across = sum(abs(x) * (abs(p - q) / apart) for x, p, q in zip(point, a, b))
        if beyond > self._capped(inf, gap) + BITS * self.unit * across + sum(map(length, printing)):
            return False

        # Moving a center c by e in one column changes the squared distance by at most (2·|x - c| +
        # e)·e. Squares could overflow, so every length is first divided by `gap`, the distance from
        # the point to its own center.
        moving = sum(
            (2 * abs(x - c) + e) / gap * (e / gap)
            for j, center, printed in zip(pair, (a, b), printing)
            for x, c, e in zip(point, center, map(add, self.blurs[j], printed))
        )
        size = max(length(point), length(self._shared_sizes)) / gap
        margin = 2 * (beyond / gap) * (apart / gap)
        return margin < moving + self._capped(self._squaring * (size * size + 1), 1.0)

    def inertia_holds(self, are_means: bool) -> bool:
        """Return whether the stated inertia is right, apart from rounding.

        If the stated centers are the means, the program may have measured it from the centers as
        printed or from the exact means, so any value between the two is accepted.
        """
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
            """Return the most that the inertia changes if each center moves by its errors."""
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
        """Return the largest distance from the point that rounding could confuse with `gap`.

        This is the same allowance, as a distance, for centers whose clusters are not known.
        """
        problem = self.measures.problem
        size = max(length(point), problem.magnitude) + gap
        worst = 2 * self._summing(problem.table.count) * size
        worst += hypot(gap, sqrt(self._squaring) * size) - gap
        return gap + 2 * BITS * self.unit * (length(point) + gap) + self._capped(worst, gap) + TINY

    @cached_property
    def blurs(self) -> list[list[float]]:
        """Return how far a right program may be from the true mean, for each center and column.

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
        """Return the most that printing can have moved each column of each center."""
        return [list(map(self.precision.printing, center)) for center in self.measures.centers]

    @cached_property
    def unit(self) -> float:
        """Return the relative error of one rounding. It is 0 for rules in fractions or integers."""
        return self.precision.unit if self.measures.problem.arithmetic == Rounded() else 0.0

    @property
    def _underflow(self) -> float:
        """Return the rounding error next to 0, where it is a fixed amount and not a proportion."""
        return TINY if self.unit else 0.0

    def _capped(self, worst: Size, nearby: Size) -> Size:
        return min(worst, nearby / CAP) if self.capped else worst

    def _summing(self, count: int) -> float:
        """Return the worst error of a mean of `count` numbers of size 1, added in any order.

        Each number is rounded when it is weighted and when it is added. The sum and the total
        weight may each be rounded `BITS` more times.
        """
        return 2 * (count + BITS) * self.unit

    @cached_property
    def _squaring(self) -> float:
        """Return the worst error between two squared distances, for a point of length 1.

        Fast programs work out |x|² - 2·x·c + |c|², whose terms add up to 4 and are rounded d + 3
        times.
        """
        return 2 * 4 * (self.measures.problem.table.dimensions + 3) * self.unit

    @cached_property
    def _sizes(self) -> list[list[float]]:
        """Return how large each cluster's numbers are in each column.

        An empty one uses its center.
        """
        return [
            moments.sizes() if moments.weight or not center else [abs(float(x)) for x in center]
            for moments, center in zip(self.measures.moments, self.measures.centers)
        ]

    @cached_property
    def _shared_sizes(self) -> list[float]:
        """Return the mean size in each column.

        A program may subtract the data's mean first, and then every cluster is rounded at this
        size.
        """
        shares = self.measures.shares
        return [min(sum(map(mul, shares, sizes)), float_info.max) for sizes in zip(*self._sizes)]

    def _gap(self, j: int) -> float:
        """Return the distance from mean j to the nearest mean that differs from it."""
        own, means = self.measures.means[j], self.measures.means
        return min((dist(own, mean) for mean in means if own and mean and mean != own), default=inf)

    def _over_points(self, rows: Sequence[Sequence[float]]) -> Fraction:
        """Give each point its cluster's row, and return the root mean square of their lengths."""
        shares = self.measures.shares
        return Fraction(length(sqrt(share) * length(row) for share, row in zip(shares, rows)))


def length(values: Iterable[float | Fraction]) -> float:
    """Return the length of a vector, or the largest double if it is longer than that."""
    return min(hypot(*values), float_info.max)
