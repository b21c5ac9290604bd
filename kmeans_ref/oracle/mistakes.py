"""The mistakes that have a name. Most are another pass, which is handed to `lloyd` and replayed.

They compute in plain doubles, as the programs that make them do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice, repeat
from math import dist, floor, isfinite, trunc
from operator import mul, sub
from typing import NamedTuple

from ..dataset import Dataset, group
from ..lloyd import Centers, Number, Row, lloyd


class Mistake(NamedTuple):
    part: str | None  # assign, update or stop
    explanation: str


_EXPLANATIONS: dict[str | None, dict[str, str]] = {
    "assign": {
        "manhattan": "distance is taken as |dx| + |dy|; use dx*dx + dy*dy",
        "axis-ignored": "the distance leaves out some coordinates; add up all of them",
        "center-skipped": "the search for the nearest center misses the first or the last one",
        "best-not-updated": "a nearer center is taken, but the best distance so far is not lowered",
        "small-infinity": "the best distance starts at a number that is too small; use infinity",
        "ties-to-last": "a point midway between two centers joins the last; compare with <, not <=",
        "ties-to-first": "a point midway between two centers joins the first, not the last",
    },
    "update": {
        "integer-means": "means lose their fraction, as in integer division; divide as floats",
        "floor-means": "means are rounded down, as by Python's //, so -4.6 becomes -5",
        "rounded-means": "means are rounded to whole numbers; keep their fraction",
        "medians": "a center moves to the median of its points, not to their mean",
        "weights-ignored": "means give every point the same weight",
        "wrong-count": "a sum is divided by something other than the number of its points",
        "pairwise-average": "(center + point) / 2 favors late points; add up all, and divide once",
        "sums-not-reset": "a cluster's sum or list is not cleared before each pass",
        "empty-to-origin": "an empty cluster's center becomes 0; leave it where it was",
        "nan-center": "an empty cluster's center is 0 / 0, and that NaN spoils the others",
        "centers-never-move": "the answer is that of the starting centers; no update reached it",
    },
    "stop": {
        "and-instead-of-or": (
            "the loop stops when ONE center rests; go on while one OR another moves"
        ),
        "signed-shift": "the stop test takes a move down for no move; use abs()",
        "tolerance": "the loop stops once the centers move little, though they still move",
        "fixed-iterations": "the loop stops after a set number of passes, while centers move",
        "stale-labels": "the labels are from an earlier pass than the centers; assign once more",
    },
    None: {
        "inertia-not-squared": "the inertia is made of distances; it is the sum of their squares",
        "inertia-averaged": "the inertia is the mean of the squared distances; it is their sum",
        "hartigan": "off Lloyd's path, but no single move improves it: Hartigan-Wong, R's default",
        "other-start": (
            "a true fixed point, but not one that Lloyd reaches from these starting centers"
        ),
        "local-optimum": "a true fixed point, but another has less inertia",
    },
}
MISTAKES = {
    name: Mistake(part, text)
    for part, texts in _EXPLANATIONS.items()
    for name, text in texts.items()
}


class Column(NamedTuple):
    """One coordinate of a cluster that is not empty."""

    values: Sequence[Number]
    total: Number
    weight: Number
    old: Number  # of its center


def _nearest(point: Row, centers: Centers) -> int:
    return _first_least(list(map(dist, repeat(point), centers)))


def _first_least(gaps: Sequence[Number]) -> int:
    return gaps.index(min(gaps))


def _mean(column: Column) -> Number:
    return column.total / column.weight


class Variant(NamedTuple):
    """One way to make a mistake. With no name, it is the right pass."""

    name: str = ""
    pick: Callable[[Row, Centers], int] = _nearest
    move: Callable[[Column], Number] = _mean
    carries: int = 0  # from pass to pass: 1 for the sums, 2 for the sums and the counts
    rare: bool = False  # so that it is named only on good evidence


def assigning(d: int) -> Iterator[Variant]:
    yield Variant("center-skipped", lambda p, cs: _nearest(p, cs[:-1] or cs))
    yield Variant("center-skipped", lambda p, cs: _nearest(p, cs[1:]) + 1 if cs[1:] else 0)
    yield Variant("best-not-updated", _last_to_beat_the_first)
    for infinity in (1e2, 1e3, 1e4, 32767, 1e5, 1e6, 1e7, 1e8, 1e9, 2**31, 1e10):
        for limit in infinity, infinity**0.5:
            yield Variant("small-infinity", partial(_nearest_within, limit), rare=True)
    if d > 1:
        yield Variant("manhattan", _by_blocks)
        yield Variant("manhattan", lambda p, cs: len(cs) - 1 - _by_blocks(p, cs[::-1]))
        yield Variant("axis-ignored", partial(_nearest_in, slice(1, d)), rare=True)
    for kept in sorted({1, 2, 3, d - 1, *(d - d % block for block in (4, 8, 16, 32, 64))}):
        if 0 < kept < d:
            yield Variant("axis-ignored", partial(_nearest_in, slice(kept)))


def _by_blocks(point: Row, centers: Centers) -> int:
    return _first_least([sum(map(abs, map(sub, point, center))) for center in centers])


def _nearest_in(axes: slice, point: Row, centers: Centers) -> int:
    return _first_least([dist(point[axes], center[axes]) for center in centers])


def _nearest_within(limit: float, point: Row, centers: Centers) -> int:
    j = _nearest(point, centers)
    return j if dist(point, centers[j]) < limit else 0


def _last_to_beat_the_first(point: Row, centers: Centers) -> int:
    gaps = list(map(dist, repeat(point), centers))
    return max(j for j, gap in enumerate(gaps) if gap < gaps[0] or j == 0)


def updating(n: int, k: int) -> Iterator[Variant]:
    yield Variant("integer-means", move=lambda c: trunc(_mean(c)))
    yield Variant("floor-means", move=lambda c: floor(_mean(c)))
    yield Variant("rounded-means", move=lambda c: round(_mean(c)))
    yield Variant("rounded-means", move=lambda c: trunc(_mean(c) + (0.5 if c.total > 0 else -0.5)))
    yield Variant("rounded-means", move=lambda c: floor(_mean(c) + 0.5))
    for lean in 0.5, 0, 1:
        yield Variant("medians", move=partial(_median, lean))
    yield Variant("weights-ignored", move=lambda c: sum(c.values) / len(c.values))
    for extra in (1, -1, *(10.0**-places for places in range(1, 11))):
        yield Variant("wrong-count", move=partial(_counting, extra), rare=abs(extra) < 0.1)
    yield Variant("wrong-count", move=lambda c: c.total / n)
    yield Variant("wrong-count", move=lambda c: c.total / k, rare=True)
    yield Variant("wrong-count", move=lambda c: (c.old + c.total) / (c.weight + 1), rare=True)
    yield Variant("pairwise-average", move=lambda c: reduce(_midway, c.values, c.old))
    yield Variant("pairwise-average", move=lambda c: reduce(_midway, c.values))
    yield Variant("sums-not-reset", move=lambda c: (c.old + c.total) / c.weight)
    yield Variant("sums-not-reset", carries=1)
    yield Variant("sums-not-reset", carries=2)
    yield Variant("empty-to-origin")


def _median(lean: float, column: Column) -> Number:
    """`lean` goes from the lower of two middle values toward the upper."""
    xs = sorted(column.values)
    return xs[(len(xs) - 1) // 2] * (1 - lean) + xs[len(xs) // 2] * lean


def _counting(extra: float, column: Column) -> Number:
    return column.total / (column.weight + extra or column.weight)


def _midway(a: Number, b: Number) -> Number:
    return (a + b) / 2


def columns(data: Dataset, members: Sequence[int], center: Row) -> list[Column]:
    weights = [data.weights[i] if data.weights else 1 for i in members]
    weight, pairs = sum(weights), zip(zip(*[data.doubles[i] for i in members]), center)
    return [Column(xs, sum(map(mul, xs, weights)), weight, old) for xs, old in pairs if weight]


def replay(variant: Variant, data: Dataset, start: Centers, most: int) -> list[Centers]:
    """The start, and the centers after each pass of a program with this mistake."""
    carried: dict[tuple[int, int], Column] = {}

    def moved(j: int, t: int, column: Column) -> Number:
        if variant.carries and (before := carried.get((j, t))):
            weight = column.weight + before.weight * (variant.carries - 1)
            column = column._replace(total=column.total + before.total, weight=weight)
        carried[j, t] = column
        return variant.move(column) if isfinite(column.total) else column.old

    def one_pass(centers: Centers) -> Centers:
        groups = group([variant.pick(point, centers) for point in data.doubles], len(centers))
        means = []
        for j, (members, center) in enumerate(zip(groups, centers)):
            mean = [moved(j, t, column) for t, column in enumerate(columns(data, members, center))]
            empty = (0,) * len(center) if variant.name == "empty-to-origin" else center
            means.append(tuple(mean) or empty)
        return tuple(means)

    return [start, *(means for _, means in islice(lloyd(one_pass, start), most))]


class Stop(NamedTuple):
    """One way to end a run too soon: a test of the centers before and after a pass."""

    name: str
    holds: Callable[[Centers, Centers], bool]
    rare: bool = False


def stopping(variance: float) -> Iterator[Stop]:
    yield Stop("and-instead-of-or", lambda old, new: any(a == b for a, b in zip(old, new)))
    yield Stop("tolerance", lambda old, new: sum(_squares(old, new)) <= 1e-4 * variance)  # sklearn
    for places in range(1, 13):
        yield Stop("tolerance", partial(_within, 10.0**-places))
    for sign in 1, -1:
        for test in _no_coordinate_rises, _no_center_rises, _no_rise_in_all:
            yield Stop(
                "signed-shift", partial(test, sign), rare=sign < 0 or test is _no_rise_in_all
            )


def _squares(old: Centers, new: Centers) -> list[float]:
    return [shift * shift for shift in map(dist, old, new)]


def _within(tolerance: float, old: Centers, new: Centers) -> bool:
    return max(map(dist, old, new)) < tolerance


def _no_coordinate_rises(sign: int, old: Centers, new: Centers) -> bool:
    return all(sign * (y - x) <= 0 for a, b in zip(old, new) for x, y in zip(a, b))


def _no_center_rises(sign: int, old: Centers, new: Centers) -> bool:
    """By the sum of its relative changes."""
    changes = ([(y - x) / (x or 1e-300) for x, y in zip(a, b)] for a, b in zip(old, new))
    return all(sign * sum(change) <= 1e-5 for change in changes)


def _no_rise_in_all(sign: int, old: Centers, new: Centers) -> bool:
    return sign * sum(sum(map(sub, b, a)) for a, b in zip(old, new)) <= 0
