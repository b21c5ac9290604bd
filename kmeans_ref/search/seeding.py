"""Starting centers: k different points."""

from __future__ import annotations

from random import Random

from ..fast.lanes import lowest, pack, unpack
from ..inputs import Listener, Progress
from ..lloyd import Centers
from .coreset import draw
from .distinct import Distinct
from .grid import Distances, Grid

# Once the inertia has fallen by this factor, the distances that are left are only a few steps of
# the grid, so it is time to make a finer one.
COARSE = 2**14


def plus_plus(distinct: Distinct, k: int, random: Random, progress: Listener | None) -> Centers:
    """Greedy k-means++: for each center, draw a few points by their error, and keep the best.

    On a large table, the points are those of its coreset.
    """
    table = distinct.stand_in(k)
    sums, n = table.data.sums, len(table)
    chosen, tops = draw(sums.weights, [random.random()]), pack([1 << 63] * n, "Q")
    grid = Grid.of(sums)
    while len(chosen) < k:
        distances, points = Distances(*grid), grid.points
        errors = lowest([distances.to(points[i]) for i in chosen], tops)
        first = inertia = _total(errors, n)
        if not first:  # The scales are so far apart that no grid shows the other points.
            chosen = _fill(sums.weights, chosen, k, random)
        while len(chosen) < k and inertia * COARSE > first:
            if progress:
                progress(Progress("seeding", len(chosen), k))
            drawn = draw(unpack(errors, n, "Q"), [random.random() for _ in range(_candidates(k))])
            after = [lowest([errors, distances.to(points[i])], tops) for i in drawn]
            inertia, best, errors = min(zip([_total(lanes, n) for lanes in after], drawn, after))
            chosen.append(best)
        if len(chosen) < k:  # The far points have their centers, and the rest need a finer grid.
            grid = Grid.of(sums, table.scan(k).inertia(table.points(chosen)))
    return table.points(chosen)


def at_random(distinct: Distinct, k: int, random: Random, progress: Listener | None) -> Centers:
    """Draw each center by weight alone."""
    return distinct.points(_fill(distinct.data.sums.weights, [], k, random))


def _candidates(k: int) -> int:
    """About 2 + ln k, the usual number, but in integers so that every machine agrees."""
    return 2 + k.bit_length() * 2 // 3


def _fill(weights: list[int], chosen: list[int], k: int, random: Random) -> list[int]:
    """Draw further points by weight, until k different ones are chosen."""
    while len(chosen) < k:
        odds = list(weights)
        for i in chosen:
            odds[i] = 0
        chosen += dict.fromkeys(draw(odds, [random.random() for _ in range(k - len(chosen))]))
    return chosen


def _total(lanes: int, count: int) -> int:
    """Add up the lanes, by folding the upper half onto the lower."""
    while count > 1:
        count = (count + 1) // 2
        lanes = (lanes >> 64 * count) + (lanes & (1 << 64 * count) - 1)
    return lanes


STARTS = {"k-means++": plus_plus, "random": at_random}
