"""Which properties of a fixed point an answer breaks, once rounding is allowed for.

A bound excuses; only a small error passes. Every error is held against two limits:

- the worst case for a right program, in units u of one rounding. Past it, the property is broken;
- a thousandth of the spread, beyond a number's own last bits and its printing. An error within
  the worst case but past this is excused, and yet does not pass.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress, count, islice
from math import hypot, inf, isqrt, sqrt
from operator import add, mul, ne
from sys import float_info
from typing import NamedTuple

from ..dataset import as_integers, as_rows
from ..fast.moments import root
from ..fast.scan import TINY
from ..lloyd import Centers, Number, Row
from ..rules.arithmetic import Rounded
from .measures import WITNESSES, Measures, Strays, dot
from .precision import Precision

HALVES = frozenset({"mean", "nearest"})  # the two kinds of fault that a pass of Lloyd mends
CAP = 1e-3
BITS = 4  # roundings that a number may hold as its own


class Fault(NamedTuple):
    kind: str  # mean, nearest or inertia
    excused: bool
    where: int = 0  # the cluster, or the row
    other: int = 0  # the column, or the nearer cluster
    centers: Centers = ()  # those that it is held against


class Allowance:
    """What rounding may have done to one answer."""

    def __init__(self, measures: Measures, precision: Precision) -> None:
        m = self.measures = measures
        self.precision = precision
        self.unit = precision.unit if m.problem.arithmetic == Rounded() else 0.0
        total = sum(m.weights)
        shares = [root(weight / total) for weight in m.weights]
        self.sizes = [_length(map(mul, shares, column)) for column in zip(*m.sizes)]  # of columns
        self.size, self.spread = _length(self.sizes), _length(m.spreads)

    def magnitudes(self, j: int) -> list[float]:
        """The size at which each coordinate of a center is rounded.

        A program may subtract the data's mean first, or keep running sums that other points pass
        through. That rounds at the size of the whole column, and is granted while it leaves the
        cluster half of its digits: one far outlier must not excuse everything.
        """
        m = self.measures
        own = m.sizes[j] if m.weights[j] else [abs(float(x)) for x in m.centers[j]]
        limit = (_length(own) + self.spread) / sqrt(self.precision.unit) or inf
        return [max(size, min(shared, limit)) for size, shared in zip(own, self.sizes)]

    @cached_property
    def bits(self) -> list[list[float]]:
        """For each center and column, its own last few bits."""
        share, tiny = BITS * self.unit, TINY if self.unit else 0.0
        clusters = map(self.magnitudes, range(len(self.measures.centers)))
        return [[share * size + tiny for size in sizes] for sizes in clusters]

    @cached_property
    def bounds(self) -> list[list[float]]:
        """For each center and column, the worst case.

        Adding m numbers of size A in any order, and dividing, errs by under (m + 3)·u·A. Weights
        double the roundings, and up to 256 other points may have passed through a running sum.
        """
        m = self.measures
        steps = [2 * min(m.counts[j] + 256, len(m.labels)) + 6 for j in range(len(m.centers))]
        return [[bit / BITS * step for bit in bits] for bits, step in zip(self.bits, steps)]

    @cached_property
    def caps(self) -> list[float]:
        """For each column. One that has no spread takes that of the others, within its own size."""
        columns = zip(self.measures.spreads, self.sizes)
        return [CAP * (spread or min(self.spread or inf, size)) for spread, size in columns]

    def center_fault(self, j: int, stated: Row, true: Row) -> Fault | None:
        """The worst column in which these differ, with the allowance of cluster j."""
        if not stated:
            return Fault("mean", False, j)
        over_bound, over_cap = [], []
        for t, (x, y) in enumerate(zip(stated, true)):
            if x != y:
                error = _difference(x, y) - self.precision.printing(x)
                if error > self.bounds[j][t] or not (self.unit or self.precision.printing(x)):
                    over_bound.append((error, t))
                elif error > self.bits[j][t] + self.caps[t]:
                    over_cap.append((error, t))
        worst = max(over_bound or over_cap, default=None)
        return worst and Fault("mean", not over_bound, j, worst[1])

    def blur(self, j: int) -> list[float]:
        """How far the program's own center may lie from the one that it states."""
        return list(map(add, self.bits[j], map(self.precision.printing, self.measures.centers[j])))

    def reach(self, point: Row, best: float) -> float:
        """How far away a center may be, and still be taken for one at the distance `best`."""
        u, d, length = self.unit, len(point), hypot(*point) + best
        whole = max(length, self.size)
        sums = min(4 * (len(self.measures.labels) + d + 4) * u * whole, CAP * best)
        cancelled = sqrt(2 * (d + 3) * u) * 2 * whole if self.precision.cancels else 0
        return hypot(best + 2 * BITS * u * length + sums + TINY, cancelled)

    def faults(self) -> list[Fault]:
        """Those of the centers, the labels and the inertia, each kind with its worst first."""
        m, stated = self.measures, self.measures.answer.centers
        centers = [self.center_fault(j, stated[j], m.means[j]) for j in m.filled if stated]
        found = sorted(filter(None, centers), key=lambda f: (f.excused, -m.square_shifts[f.where]))
        are_means = all(fault.excused for fault in found)
        if stated:
            found += self._label_faults(m.from_centers, m.centers, are_means=False)
        if all(fault.excused for fault in found) and (m.answer.labels or not found):
            found += self._label_faults(m.from_means, m.means, are_means=True)
        return found + self._inertia_faults(are_means)

    def _label_faults(self, strays: Strays, centers: Centers, are_means: bool) -> list[Fault]:
        """Against stated centers, only their printing and last bits blur a border. Against true
        means, printing excuses no label, and the program's sums blur it as far as the cap."""
        m, worst = self.measures, [i for _, i in strays.worst]
        others = (i for i in compress(count(), map(ne, m.labels, strays.nearest)) if i not in worst)
        refused, excused, too_far = [], [], False
        for number, i in enumerate(islice(chain(worst, others), strays.number), 1):
            a, b = m.labels[i], strays.nearest[i]
            is_refused, beyond = self._stray(m.problem.table.row(i), a, b, centers, are_means)
            if is_refused:
                refused.append(Fault("nearest", False, i, b, centers))
            elif beyond is not None:
                excused.append(Fault("nearest", True, i, b, centers))
                too_far |= beyond > CAP * self.spread or len(excused) > CAP * len(m.labels)
            if number >= len(worst) and (refused or too_far):
                break
        return refused or (excused[:WITNESSES] if too_far and are_means else [])

    def _stray(
        self, point: Row, a: int, b: int, centers: Centers, are_means: bool
    ) -> tuple[bool, float | None]:
        """Whether no rounding can put this point with center a, though b is nearer; and how far
        beyond the border it lies, unless it is as good as tied.

        It works on the margin |x - a|² - |x - b|². Moving a by e changes that by at most
        Σ (2·|x - a| + e)·e, so an error counts only in the columns in which x and a differ.
        """
        m, u, d = self.measures, Fraction(self.unit), len(point)
        blurs = [self.bounds[j] if are_means and m.weights[j] else self.blur(j) for j in (a, b)]
        rows = point, centers[a], centers[b], *blurs, self.bits[a], self.bits[b], self.sizes
        integers, scale = as_integers(list(chain(*rows)))
        x, ca, cb, blur_a, blur_b, bits_a, bits_b, sizes = as_rows(integers, d)
        to_a, to_b, apart = _gaps(x, ca), _gaps(x, cb), _gaps(ca, cb)
        own = dot(to_a, to_a)
        margin = own - dot(to_b, to_b)

        def moving(by_a: Sequence[int], by_b: Sequence[int]) -> Fraction:
            """The centers by so much, and the point by its own rounding."""
            centers = sum((2 * g + e) * e for g, e in zip(to_a + to_b, (*by_a, *by_b)))
            return centers + 4 * u * dot(apart, _gaps(x, [0] * d))

        bound = moving(blur_a, blur_b) + 2 * (d + 3) * u * own  # a square takes d + 2 roundings
        if self.precision.cancels:  # each of two sums has terms that add up to (|x| + |c|)² at most
            reach = isqrt(max(dot(x, x), dot(sizes, sizes))) + isqrt(own) + 1
            bound += 2 * (d + 3) * u * (2 * reach) ** 2
        # However coarse the last bits are, no point is tied that is far beyond its border.
        width = 2 * isqrt(dot(apart, apart)) or 1
        tied = min(moving(bits_a, bits_b), Fraction(width * isqrt(own), 100)) + own // 10**6
        beyond = root(((margin - tied) / Fraction(width * scale)) ** 2) if margin > tied else None
        return margin > bound, beyond

    def _inertia_faults(self, are_means: bool) -> list[Fault]:
        """The program's own centers lie within a blur b of ours, and its points within their last
        bits. With B for Σ w·b², the root of its inertia is off by at most √B. Then n·d squares
        are added up, each of which took up to 4 roundings."""
        m, stated = self.measures, self.measures.answer.inertia
        if stated is None:
            return []
        u, d = Fraction(self.unit), len(self.sizes)
        low, high = sorted([m.inertia, m.least])
        if not are_means:
            printed = self._blurred(map(self.blur, m.filled))
            low, high = m.inertia - printed, m.inertia + printed
        squares = sum(m.weights) * Fraction(self.size) ** 2
        underflow = len(m.labels) * d * Fraction(TINY if u else 0)
        bound = self._blurred((self.bits if m.answer.centers else self.bounds)[j] for j in m.filled)
        bound += (len(m.labels) * d + 4) * u * high + underflow
        bound += 4 * (d + 3) * u * squares if self.precision.cancels else 0
        noise = (BITS * u) ** 2 * squares  # an inertia below this is made of last bits alone
        cap = (Fraction(CAP) * high if high > noise else noise) + underflow
        if stated == inf:
            return [] if high + bound > float_info.max else [Fault("inertia", False)]
        error = max(low - Fraction(stated), Fraction(stated) - high)
        error -= Fraction(self.precision.printing(stated))
        return [] if error <= min(bound, cap) else [Fault("inertia", error <= bound)]

    def _blurred(self, blurs: Iterable[Sequence[float]]) -> Fraction:
        m = self.measures
        square = sum(m.weights[j] * Fraction(_length(b)) ** 2 for j, b in zip(m.filled, blurs))
        top, bottom = (square * m.inertia).as_integer_ratio()
        return 2 * Fraction(isqrt(top * bottom) + bool(top), bottom) + square


def _length(values: Iterable[float]) -> float:
    return min(hypot(*values), float_info.max)


def _difference(x: Number, y: Number) -> float:
    if type(x) is type(y) is float:
        return abs(x - y)
    return root((Fraction(x) - Fraction(y)) ** 2)


def _gaps(a: Sequence[int], b: Sequence[int]) -> list[int]:
    return [abs(x - y) for x, y in zip(a, b)]
