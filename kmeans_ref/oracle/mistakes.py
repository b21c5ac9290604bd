"""The table of mistakes. Most of them are Lloyd's algorithm with one part swapped.

A row gives the part that is broken, what to change, and the ways in which people make the mistake.
The ways compute in plain doubles, as the programs that make them do. A row with no ways is a
mistake that `signs.py` sees in the answer itself.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import repeat
from math import dist, fabs, floor, trunc
from operator import eq, sub
from statistics import median, median_high, median_low
from typing import NamedTuple

from ..lloyd import Centers, Number, Row


class Column(NamedTuple):
    """One coordinate of the points of a cluster, which is all that an update looks at."""

    values: Sequence[Number]
    total: Number
    weight: Number
    old: Number  # This is the center's coordinate before the update.
    earlier_total: Number = 0  # This and the next are sums over all the earlier passes.
    earlier_weight: Number = 0


class Move(NamedTuple):
    """One pass, as a test for stopping sees it."""

    number: int
    old: Centers
    new: Centers
    variance: float  # This is the variance of the data, averaged over its columns.


def nearest(point: Row, centers: Centers, distance: Callable[[Row, Row], Number] = dist) -> int:
    gaps = list(map(distance, repeat(point), centers))
    return gaps.index(min(gaps))


def mean(column: Column) -> Number:
    return column.total / column.weight


def cut_mean(column: Column) -> Number:
    return trunc(mean(column))


class Way(NamedTuple):
    """Lloyd's algorithm, with each part open to be swapped. `Way()` is the right one."""

    assign: Callable[[Row, Centers], int] = nearest
    update: Callable[[Column], Number] = mean
    stop: Callable[[Move], bool] | None = None  # It also stops when this test holds.
    cap: int | None = None  # It makes at most this many passes.
    # If true, the update depends on earlier passes, so the run may never rest.
    creeps: bool = False

    @property
    def is_replayed(self) -> bool:
        """Return whether it may end short of rest, so that only a whole run shows where."""
        return bool(self.stop or self.cap or self.creeps)


# These functions assign a point wrongly.


def _blocks(a: Row, b: Row) -> Number:
    """Return the Manhattan distance, which counts city blocks."""
    return sum(map(fabs, map(sub, a, b)))


def _by_blocks_to_the_last(point: Row, centers: Centers) -> int:
    return len(centers) - 1 - nearest(point, centers[::-1], _blocks)


def _on_axes(axes: slice, point: Row, centers: Centers) -> int:
    return nearest(point, centers, lambda a, b: dist(a[axes] or a, b[axes] or b))


def _on_whole_blocks(size: int, point: Row, centers: Centers) -> int:
    """Vector code takes the axes a block at a time, and may forget those that are left over."""
    return _on_axes(slice(len(point) - len(point) % size), point, centers)


def _without_the_last(point: Row, centers: Centers) -> int:
    return nearest(point, centers[:-1] or centers)


def _without_the_first(point: Row, centers: Centers) -> int:
    return nearest(point, centers[1:]) + 1 if centers[1:] else 0


def _last_to_beat_the_first(point: Row, centers: Centers) -> int:
    gaps = list(map(dist, repeat(point), centers))
    return max(j for j, gap in enumerate(gaps) if gap < gaps[0] or j == 0)


def _nearest_within(limit: float, point: Row, centers: Centers) -> int:
    j = nearest(point, centers)
    return j if dist(point, centers[j]) < limit else 0


# These functions update a center wrongly.


def _counting(extra: float, column: Column) -> Number:
    return column.total / (column.weight + extra or column.weight)


def _median(middle: Callable[[Sequence[float]], float], column: Column) -> Number:
    return middle(list(map(float, column.values)))


def _midway(a: Number, b: Number) -> Number:
    return (a + b) / 2


def _midway_from_the_center(column: Column) -> Number:
    return reduce(_midway, column.values, column.old)


def _never_cleared(column: Column) -> Number:
    return (column.earlier_total + column.total) / (column.earlier_weight + column.weight)


# These functions stop a run before it is at rest.


def one_center_rests(move: Move) -> bool:
    return any(map(eq, move.old, move.new))


def _moves_less_than(tolerance: float, move: Move) -> bool:
    return max(map(dist, move.old, move.new)) < tolerance


def _as_scikit_learn(move: Move) -> bool:
    return sum(gap * gap for gap in map(dist, move.old, move.new)) <= 1e-4 * move.variance


def _no_coordinate_rises(sign: int, move: Move) -> bool:
    return all(sign * (y - x) < 1e-3 for a, b in zip(move.old, move.new) for x, y in zip(a, b))


def _no_center_rises(sign: int, move: Move) -> bool:
    """A much-copied tutorial adds up each center's relative changes, with their signs."""
    pairs = zip(move.old, move.new)
    return all(sign * sum((y - x) / (x or 1e-9) for x, y in zip(a, b)) <= 1e-5 for a, b in pairs)


def _no_rise_in_all(sign: int, move: Move) -> bool:
    return sign * sum(sum(map(sub, b, a)) for a, b in zip(move.old, move.new)) <= 0


class Mistake(NamedTuple):
    part: str | None  # It is "assign", "update" or "stop", if the mistake lies in one of those.
    explanation: str
    ways: Sequence[Way] = ()
    odds: float = 1  # If this is below 1, naming the mistake takes more evidence.


# A wrong distance may use only these axes, and people take these numbers for infinity.
AXES = slice(-1), slice(1), slice(2), slice(3), slice(1, None)
INFINITIES = *(10**power for power in range(2, 11)), 2**15, 2**31
# If several of these fit, the first is named.
ROUNDINGS = "integer-means", "floor-means", "rounded-means"

MISTAKES = {
    "manhattan": Mistake(
        "assign",
        "distance is taken as |dx| + |dy|; use dx*dx + dy*dy",
        [Way(partial(nearest, distance=_blocks)), Way(_by_blocks_to_the_last)],
    ),
    "axis-ignored": Mistake(
        "assign",
        "the distance leaves out some coordinates; add up all of them",
        [Way(partial(_on_axes, axes)) for axes in AXES]
        + [Way(partial(_on_whole_blocks, size)) for size in (4, 8, 16, 32, 64)],
    ),
    "center-skipped": Mistake(
        "assign",
        "the search for the nearest center misses the first or the last one",
        [Way(_without_the_last), Way(_without_the_first)],
    ),
    "best-not-updated": Mistake(
        "assign",
        "a nearer center is taken, but the best distance so far is not lowered",
        [Way(_last_to_beat_the_first)],
    ),
    "small-infinity": Mistake(
        "assign",
        "the best distance starts at a number that is too small; use infinity",
        [Way(partial(_nearest_within, x**power)) for x in INFINITIES for power in (1, 0.5)],
        odds=0.02,  # Among so many limits, one often fits an answer by chance.
    ),
    "ties-to-last": Mistake(
        "assign", "a point midway between two centers joins the last; compare with <, not <="
    ),
    "ties-to-first": Mistake(
        "assign", "a point midway between two centers joins the first, not the last"
    ),
    "integer-means": Mistake(
        "update",
        "means lose their fraction, as in integer division; divide as floats",
        [Way(update=cut_mean)],
    ),
    "floor-means": Mistake(
        "update",
        "means are rounded down, as by Python's //, so -4.6 becomes -5",
        [Way(update=lambda c: floor(mean(c)))],
    ),
    "rounded-means": Mistake(
        "update",
        "means are rounded to whole numbers; keep their fraction",
        [
            Way(update=lambda c: round(mean(c))),
            Way(update=lambda c: floor(mean(c) + 0.5)),
            Way(update=lambda c: trunc(mean(c) + (0.5 if c.total > 0 else -0.5))),
        ],
    ),
    "medians": Mistake(
        "update",
        "a center moves to the median of its points, not to their mean",
        [Way(update=partial(_median, middle)) for middle in (median, median_low, median_high)],
        odds=0.05,  # Medians of whole numbers often equal their rounded means by chance.
    ),
    "weights-ignored": Mistake(
        "update",
        "means give every point the same weight",
        [Way(update=lambda c: sum(c.values) / len(c.values))],
    ),
    "wrong-count": Mistake(
        "update",
        "a sum is divided by something other than the number of its points",
        [Way(update=partial(_counting, x)) for x in (1, -1, *(0.1**n for n in range(1, 7)))],
    ),
    "pairwise-average": Mistake(
        "update",
        "(center + point) / 2 favors late points; add up all, and divide once",
        [
            Way(update=lambda c: reduce(_midway, c.values)),
            Way(update=_midway_from_the_center),
            Way(update=_midway_from_the_center, creeps=True),
        ],
    ),
    "sums-not-reset": Mistake(
        "update",
        "a cluster's sum or list is not cleared before each pass",
        [
            Way(update=_never_cleared, creeps=True),
            Way(update=lambda c: (c.earlier_total + c.total) / c.weight, creeps=True),
            Way(update=lambda c: (c.old + c.total) / c.weight, creeps=True),
        ],
    ),
    "empty-to-origin": Mistake(
        "update", "an empty cluster's center becomes 0; leave it where it was"
    ),
    "nan-center": Mistake(
        "update", "an empty cluster's center is 0 / 0, and that NaN spoils the others"
    ),
    "centers-never-move": Mistake(
        "update", "the answer is that of the starting centers; no update reached it"
    ),
    "and-instead-of-or": Mistake(
        "stop",
        "the loop stops when ONE center rests; go on while one OR another moves",
        [Way(stop=one_center_rests)],
    ),
    "signed-shift": Mistake(
        "stop",
        "the stop test takes a move in one direction for no move; use abs()",
        [
            Way(stop=partial(test, sign))
            for test in (_no_coordinate_rises, _no_center_rises, _no_rise_in_all)
            for sign in (1, -1)
        ],
        odds=0.005,  # In few dimensions, one move often goes all one way by chance.
    ),
    "tolerance": Mistake(
        "stop",
        "the loop stops once the centers move little, though they still move",
        [Way(stop=_as_scikit_learn)]
        + [Way(stop=partial(_moves_less_than, 0.1**n)) for n in range(1, 13)],
    ),
    "fixed-iterations": Mistake(
        "stop",
        "the loop stops after a set number of passes, while centers move",
        [Way(cap=cap) for cap in (*range(1, 11), 15, 20, 25, 30, 50)],
        odds=0.005,  # Some cap fits any one early answer, so it takes two answers to name it.
    ),
    "stale-labels": Mistake(
        "stop", "the labels are from an earlier pass than the centers; assign once more"
    ),
    "inertia-not-squared": Mistake(
        None, "the inertia is made of distances; it is the sum of their squares"
    ),
    "inertia-averaged": Mistake(
        None, "the inertia is the mean of the squared distances; it is their sum"
    ),
    "hartigan": Mistake(
        None, "off Lloyd's path, but no single move improves it: Hartigan-Wong, R's default"
    ),
    "other-start": Mistake(
        None, "a true fixed point, but not one that Lloyd reaches from these starting centers"
    ),
    "local-optimum": Mistake(None, "a true fixed point, but another has less inertia"),
}
