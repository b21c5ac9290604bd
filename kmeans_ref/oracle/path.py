"""Lloyd's path from the given start, and how far every right program must share it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain, islice, product, repeat
from math import dist, fsum, hypot, inf, prod
from operator import eq, mul
from sys import float_info
from typing import NamedTuple

from ..clustering import Clustering
from ..clustering.result import conclude
from ..dataset import Dataset, group
from ..fast.scan import Scan
from ..lloyd import Centers, KMeansError, Number, Row, nearest, squared_distance
from ..rules import Rules, passes, scan_for
from ..rules.arithmetic import Arithmetic, Rounded
from .faults import Allowance, Fault
from .measures import Measures, true_means
from .precision import Precision
from .problem import SMALL, Problem


class Reference(Scan):
    """A scan that is `lloyd.py` itself."""

    def __init__(self, data: Dataset, arithmetic: Arithmetic) -> None:
        super().__init__(data)
        self.arithmetic = arithmetic

    def labels(self, centers: Centers) -> Sequence[int]:
        if centers != self._centers:
            self._centers, self._labels = centers, [nearest(x, centers) for x in self.data.points]
        return self._labels

    def means(self, centers: Centers) -> list[Row | None]:
        means = true_means(self.data, self.labels(centers), len(centers), self.arithmetic)
        return [mean or None for mean in means]


class Run(NamedTuple):
    trail: list[Centers]  # the start, and the centers after each pass
    emptied: dict[int, int]  # the first pass in which a cluster is empty, for each that ever is
    end: Clustering[Number] | None  # what the rules return, unless they end in an error


class Path:
    """A run under the problem's rules, or else the default ones. It is made on first use."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.rules = problem, problem.rules or Rules()
        self._forks: dict[tuple[str, bool], int | None] = {}

    @cached_property
    def scan(self) -> Scan:
        data, rules = self.problem.table.whole, self.rules
        exact = (rules.arithmetic, rules.ties) == (self.problem.arithmetic, "first")
        if exact and self.problem.small:
            return Reference(data, rules.arithmetic)
        return scan_for(data, self.problem.k, rules, accelerate=self.problem.size > 10 * SMALL)

    @cached_property
    def run(self) -> Run:
        scan, rules, run = self.scan, self.rules, Run([self.problem.initial or ()], {}, None)
        with suppress(KMeansError):  # in which some rules end, on an empty cluster or an overflow
            for number, (centers, means, stop) in enumerate(passes(scan, run.trail[0], rules), 1):
                self.problem.tell("lloyd", number, None)
                run.trail.append(means)
                if not self.problem.rules and any(map(eq, centers, means)):
                    for j in [j for j, mean in enumerate(scan.means(centers)) if mean is None]:
                        run.emptied.setdefault(j, number)
                if stop:
                    return run._replace(end=conclude(scan, rules, number, centers, means, stop))
        return run

    def fork(self, allowance: Allowance) -> int | None:
        """The first pass at which right programs may part ways, if there is one."""
        if self.run.emptied and not self.problem.small:
            return min(self.run.emptied.values())  # which spares the search for an earlier tie
        precision = allowance.precision
        key = precision.name, precision.cancels
        if key not in self._forks:
            widest = Allowance(allowance.measures, replace(precision, cancels=True))
            may_fork = allowance.unit and (precision.cancels or self.fork(widest))
            self._forks[key] = self._first_fork(allowance) if may_fork else None
        return self._forks[key]

    def _first_fork(self, allowance: Allowance) -> int | None:
        """Follow the path again, with no accelerator. A point is measured again only once the
        centers have moved by as much as it had room. Where `fast/` went another way, that counts
        as a fork too, so nobody is accused on its word alone."""
        data, (trail, _, end) = self.problem.table.whole, self.run
        labels, rooms = list(end.labels) if end else [0] * len(data), [0.0] * len(data)
        for number, (centers, means) in enumerate(zip(trail, trail[1:]), 1):
            self.problem.tell("ties", number, len(trail) - 1)
            apart = cache(partial(_to_the_next, centers))
            for i in [i for i, room in enumerate(rooms) if room <= 0]:
                point = data.points[i]
                own = dist(point, centers[labels[i]])
                other = apart(labels[i]) - own  # no other center is nearer than this
                if other > own and (room := other - allowance.reach(point, own)) > 0:
                    rooms[i] = room
                    continue
                gaps = list(map(dist, repeat(point), centers))
                best, second, *_ = sorted([*gaps, inf])
                labels[i], reach = gaps.index(best), allowance.reach(point, best)
                rooms[i] = second - reach if len(gaps) > 1 else inf
                if not rooms[i] > 0:
                    close = [j for j, gap in enumerate(gaps) if not gap > reach]
                    if not self._rules_decide(point, [centers[j] for j in close]):
                        return number
                    labels[i] = close[0 if self.rules.ties == "first" else -1]
            if not self._is_confirmed(labels, means, allowance):
                return number
            shifts = [1.01 * shift for shift in map(dist, centers, means)]
            longest = max(shifts)
            rooms = [room - shifts[j] - longest for room, j in zip(rooms, labels)]
        return None

    def _rules_decide(self, point: Row, close: Sequence[Row]) -> bool:
        """Given rules decide an exact tie; but scikit-learn shifts the data, which rounds it."""
        decide = self.problem.rules and self.rules.name != "sklearn"
        return bool(decide) and len({squared_distance(point, center) for center in close}) == 1

    def _is_confirmed(self, labels: Sequence[int], means: Centers, allowance: Allowance) -> bool:
        """Whether these labels leave no cluster empty, and give these means."""
        data = self.problem.table.whole
        for members, mean in zip(group(labels, len(means)), means):
            weights = [data.weights[i] if data.weights else 1 for i in members]
            if not any(weights):
                return bool(self.problem.rules) and self.rules.empty == "keep"
            if not self.problem.small and self.rules.arithmetic == Rounded():
                total = sum(weights)
                shares = [weight / total for weight in weights]
                columns = zip(*[data.points[i] for i in members])
                plain = [fsum(map(mul, column, shares)) for column in columns]
                if dist(plain, mean) > 1e-12 * hypot(*mean) + 1e-9 * allowance.spread:
                    return False
        return True


def _to_the_next(centers: Centers, j: int) -> float:
    """A little less than the distance from this center to the nearest other one."""
    gaps = map(dist, repeat(centers[j]), centers[:j] + centers[j + 1 :])
    return 0.99 * min([*gaps, float_info.max])


def went_to_origin(m: Measures, path: Path | None) -> bool:
    """Whether an empty cluster sits at 0, where no center has any reason to be."""
    weights = [w for center, w in zip(m.centers, m.weights) if center and not any(center)]
    visited = path and not all(map(any, chain(*path.run.trail)))
    return bool(weights) and not any(weights) and not visited


def position(trail: Sequence[Centers], allowance: Allowance, are_means: bool) -> int | None:
    """After how many passes a run shows the half of the answer that is right."""
    m = allowance.measures
    if are_means:  # of its labels, which no printing has blurred
        allowance = Allowance(m, Precision(allowance.precision.name))
    centers, states = m.means if are_means else m.centers, islice(enumerate(trail), are_means, None)
    return next((passes for passes, state in states if are_among(centers, state, allowance)), None)


def are_among(centers: Centers, state: Centers, allowance: Allowance) -> bool:
    """Whether the centers of the answer's filled clusters are those of a state, in any order."""
    free = list(state)
    for j in allowance.measures.filled:
        partner = min(free, key=partial(dist, centers[j]))
        if allowance.center_fault(j, centers[j], partner):
            return False
        free.remove(partner)
    return True


def other_labellings(
    allowance: Allowance, faults: Sequence[Fault], path: Path | None
) -> tuple[list[list[int]], bool]:
    """For centers alone: other ways to break their near-ties, if those could mend the faults; and
    whether printing leaves more ways than can be tried."""
    m = allowance.measures
    data, centers = m.problem.table.whole, m.centers
    blurs = [hypot(*map(allowance.precision.printing, center)) for center in centers]
    options, pull = [[own] for own in m.labels], 0.0  # that the near-ties have on any center
    for i in m.close_calls:
        point, own = data.doubles[i], m.labels[i]
        reach = allowance.reach(point, dist(point, centers[own]) + blurs[own])
        close = [j for j, c in enumerate(centers) if c and dist(point, c) <= reach + blurs[j]]
        options[i] += [j for j in close if j != own]
        pull += reach * (data.weights[i] if data.weights else 1) if len(close) > 1 else 0
    off = [fault.where for fault in faults if fault.kind == "mean"]
    errors = [(m.weights[j], dist(centers[j], m.means[j]) - blurs[j]) for j in off]
    if not pull or any(error > 0 and weight > 2 * pull / error for weight, error in errors):
        return [], False

    ways = list(map(list, islice(product(*options), 1, 1 + min(2 * SMALL // m.problem.size, 32))))
    untried = len(ways) + 1 < prod(map(len, options))
    ways.append(list(map(max, options)))
    placed = [j for j, center in enumerate(centers) if center]
    there = tuple(centers[j] for j in placed)
    for lloyd in path, Path(replace(m.problem, initial=there, k=len(there))):
        if lloyd and (end := lloyd.run.end):  # the likeliest labels are those at which it rests
            names = [placed[nearest(center, there)] for center in end.centers]
            ways.insert(0, [names[j] for j in end.labels])
    return ways, untried and any(blurs)
