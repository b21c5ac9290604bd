"""The mistakes that have a name. Each is a variation of Rules, replayed through the one loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import repeat
from operator import add, sub
from typing import NamedTuple, get_args

from ..dataset import Dataset
from ..lloyd import Number, Row
from ..rules.arithmetic import Arithmetic, Integers
from ..rules.presets import Returns, Rules
from .problem import Problem

EXPLANATIONS = {
    "and-instead-of-or": "the loop stops when ONE center rests; go on while one OR another moves",
    "integer-means": "means lose their fraction, as in integer division; divide in floating point",
    "floor-means": "means are rounded down, as by Python's //, so -4.6 becomes -5",
    "medians": "a center moves to the median of its points, not to their mean",
    "weights-ignored": "means give every point the same weight",
    "manhattan": "distance is taken as |dx| + |dy|; use dx*dx + dy*dy",
    "ties-to-last": "a point midway between two centers joins the last; compare with <, not <=",
    "ties-to-first": "a point midway between two centers joins the first, not the last",
    "empty-to-origin": "an empty cluster's center becomes 0; leave it where it was",
    "centers-never-move": "the answer is that of the starting centers; no update has reached it",
    "fixed-iterations": "the loop stops after a set number of passes, though centers still move",
    "tolerance": "the loop stops once the centers move little, though they still move",
    "stale-labels": "the labels are from an earlier pass than the centers; assign once more",
    "inertia-not-squared": "the inertia is made of distances; it is the sum of their squares",
    "inertia-averaged": "the inertia is the mean of the squared distances; it is their sum",
    "other-start": "a true fixed point, but not one that Lloyd reaches from these starting centers",
    "local-optimum": "a true fixed point, but another has less inertia",
}
TOLERANCES = [float(f"1e-{places}") for places in range(1, 13)]  # such as people choose


@dataclass(frozen=True)
class Variation(Arithmetic):
    """Another arithmetic, but for the one thing that a subclass does differently."""

    right: Arithmetic

    def number(self, value: Number) -> Number:
        return self.right.number(value)

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        return self.right.nearest(data, centers)

    def mean(self, data: Dataset, members: Sequence[int]) -> Row | None:
        mean = self.right.mean(data, members)
        if mean is None or not members:
            return mean
        return tuple(map(self.number, self.instead(data, members) or mean))

    def instead(self, data: Dataset, members: Sequence[int]) -> Row | None:
        """What takes the place of the mean, if anything does."""
        return None


class Truncated(Variation):
    def instead(self, data: Dataset, members: Sequence[int]) -> Row | None:
        return Integers().mean(data, members)


class Floored(Variation):
    def instead(self, data: Dataset, members: Sequence[int]) -> Row:
        weight, *sums = data.sums.totals(members)
        return tuple(total // (weight * data.sums.scale) for total in sums)


@dataclass(frozen=True)
class Medians(Variation):
    lean: Fraction  # from the lower of two middle values toward the upper

    def instead(self, data: Dataset, members: Sequence[int]) -> Row:
        columns = map(sorted, zip(*[data.points[i] for i in members]))
        middles = ((xs[(len(xs) - 1) // 2], xs[len(xs) // 2]) for xs in columns)
        return tuple(Fraction(a) * (1 - self.lean) + Fraction(b) * self.lean for a, b in middles)


class Unweighted(Variation):
    def instead(self, data: Dataset, members: Sequence[int]) -> Row | None:
        return self.right.mean(Dataset.of([data.points[i] for i in members]), range(len(members)))


class EmptyToOrigin(Variation):
    def mean(self, data: Dataset, members: Sequence[int]) -> Row:
        return self.right.mean(data, members) or (self.number(0),) * data.dimensions


class Manhattan(Variation):
    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        columns = data.columns()
        rows = zip(*[self._distances(columns, center) for center in centers])
        return [gaps.index(min(gaps)) for gaps in rows]

    def _distances(self, columns: Sequence[Sequence[Number]], center: Row) -> list[Number]:
        sums: list[Number] = [0] * len(columns[0])
        for column, x in zip(columns, center):
            sums = list(map(add, sums, map(abs, map(sub, column, repeat(x)))))
        return sums


class Suspect(NamedTuple):
    """Right rules, and the same with some mistakes made."""

    right: Rules
    rules: Rules
    names: tuple[str, ...] = ()

    def making(self, name: str, rules: Rules) -> Suspect:
        return Suspect(self.right, rules, (*self.names, name))


def computing(suspect: Suspect, problem: Problem) -> Iterator[Suspect]:
    """The suspect, with each mistake in the nearest or the mean added."""
    inner = suspect.rules.arithmetic
    variations = [
        ("integer-means", Truncated(inner)),
        ("floor-means", Floored(inner)),
        *(("medians", Medians(inner, Fraction(halves, 2))) for halves in (1, 0, 2)),
        ("empty-to-origin", EmptyToOrigin(inner)),
    ]
    if problem.data.dimensions > 1:
        variations.append(("manhattan", Manhattan(inner)))
    if problem.data.weights:
        variations.append(("weights-ignored", Unweighted(inner)))
    for name, arithmetic in variations:
        yield suspect.making(name, replace(suspect.rules, arithmetic=arithmetic))
    if problem.rules:  # without them, either way to break a tie is right
        rules = replace(suspect.rules, ties="last" if suspect.rules.ties == "first" else "first")
        yield suspect.making(f"ties-to-{rules.ties}", rules)


def takes_one_middle(suspect: Suspect) -> bool:
    """Whether it takes the lower or the upper median."""
    arithmetic = suspect.rules.arithmetic
    return isinstance(arithmetic, Medians) and arithmetic.lean in (0, 1)


def never_moving(suspect: Suspect) -> Suspect:
    rules = replace(suspect.rules, max_iterations=1, returns="previous")
    return suspect.making("centers-never-move", rules)


def stopping(suspect: Suspect, passes: int, shifts: Sequence[float]) -> Iterator[Suspect]:
    """The suspect, with each way to end too soon, after this many passes or these last shifts."""
    rules = suspect.rules
    tolerances = {min(t for t in TOLERANCES if t > s) for s in shifts if 0 < s < max(TOLERANCES)}
    endings: tuple[Returns, ...] = get_args(Returns)
    for returns in endings:
        ending = replace(rules, returns=returns)
        yield suspect.making("and-instead-of-or", replace(ending, stop="one-rests"))
        for tolerance in sorted(tolerances):
            yield suspect.making("tolerance", replace(ending, stop="all-rest", tolerance=tolerance))
    if passes:
        as_sklearn = replace(rules, stop="labels-or-variance", tolerance=1e-4, returns="relabelled")
        yield suspect.making("tolerance", as_sklearn)
        for returns in endings[:2]:  # the "previous" centers are those of a smaller cap
            capped = replace(rules, max_iterations=passes, returns=returns)
            yield suspect.making("fixed-iterations", capped)
