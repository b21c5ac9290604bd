"""Starting centers: k different points."""

from __future__ import annotations

from random import Random

from ..fast.lanes import lowest, pack, unpack
from ..inputs import Listener, Progress
from .coreset import Distances, coreset_size, draw
from .distinct import Distinct

COARSE = 2**14  # once the inertia has fallen by this factor, distances are a few steps of the grid


def plus_plus(distinct: Distinct, k: int, random: Random, progress: Listener | None) -> list[int]:
    """Greedy k-means++ on the coreset: draw a few cells where the error is, and keep the best."""
    coreset = distinct.coreset(coreset_size(len(distinct), k))
    cells, n = coreset.cells, len(coreset.cells)
    chosen, tops = draw(coreset.weights, [random.random()]), pack([1 << 63] * n, "Q")
    grid = coreset.grid()
    while len(chosen) < k:
        distances, points = Distances(*grid), grid.points
        errors = lowest([distances.to(points[i]) for i in chosen], tops)
        first = inertia = _total(errors, n)
        if not first:  # weights or scales so far apart that no grid shows the other cells
            chosen = _fill(coreset.weights, chosen, k, random)
        while len(chosen) < k and inertia * COARSE > first:
            if progress:
                progress(Progress("seeding", len(chosen), k))
            tickets = [random.random() for _ in range(2 + k.bit_length() * 2 // 3)]  # 2 + ln k
            drawn = draw(unpack(errors, n, "Q"), tickets)
            after = [lowest([errors, distances.to(points[i])], tops) for i in drawn]
            inertia, best, errors = min(zip([_total(lanes, n) for lanes in after], drawn, after))
            chosen.append(best)
        if len(chosen) < k:
            grid = coreset.grid(distinct.scan(k).inertia(distinct.means(cells[i] for i in chosen)))
    return [cells[i][len(cells[i]) // 2] for i in chosen]


def at_random(distinct: Distinct, k: int, random: Random, progress: Listener | None) -> list[int]:
    """Draw each center by weight alone."""
    return _fill(distinct.data.sums.weights, [], k, random)


def _fill(weights: list[int], chosen: list[int], k: int, random: Random) -> list[int]:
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
