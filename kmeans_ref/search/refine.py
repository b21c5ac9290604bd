"""Refinement: get past the local minimum where Lloyd stops, and keep only what is better."""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction
from random import Random

from ..dataset import group
from ..exact import integer_rows, squared_gap
from ..inputs import Listener
from ..lloyd import Centers
from .distinct import Distinct, Found
from .grid import Grid
from .line import best_runs
from .patches import patience_for, try_swaps

LEEWAY = 50_000  # Up to this many points times k, solving one column is as quick as searching it.
LARGE_GAIN = Fraction(1, 20)  # Exact swaps stop once one saves no more of the inertia than this.


def refined(distinct: Distinct, found: Found, random: Random) -> Found:
    """Search on from a clustering that is already there, and keep the better of the two."""
    return _better(found, search_from(distinct, found.centers, random, None))


def search_from(
    distinct: Distinct, seeds: Centers, random: Random, progress: Listener | None
) -> Found:
    """Descend and swap on a small table. If that was a coreset, descend once on all the data."""
    k = len(seeds)
    if k in (1, len(distinct)):  # There is only one such clustering.
        return distinct.descend(seeds, progress)
    table, on_line = distinct.stand_in(k), distinct.data.dimensions == 1
    if on_line and len(distinct) * k <= LEEWAY:
        return distinct.descend(distinct.means(best_runs(distinct.data.sums, k)), progress)

    found = _after_exact_swaps(table, table.descend(seeds, progress), progress)
    patience = patience_for(len(table), k, on_coreset=table is not distinct)
    found = _after_grid_swaps(table, found, patience, random, progress)
    if table is not distinct:
        found = distinct.descend(found.centers, progress, momentum=True)

    if on_line:  # The line is too long to solve, but the best cuts near these are cheap to find.
        cuts = [bisect_left(found.labels, j) for j in range(1, k)]
        runs = best_runs(distinct.data.sums, k, cuts, LEEWAY // k)
        found = _better(found, distinct.descend(distinct.means(runs), progress))
    return found


def _after_exact_swaps(table: Distinct, found: Found, progress: Listener | None) -> Found:
    """Move the center that is cheapest to lose onto the point served worst, while that pays well.

    These swaps are slow, but they need no grid. So they give far outliers and huge weights their
    own centers, however extreme those are, and the grid can then be fine enough for the rest.
    """
    while True:
        spare = _cheapest_to_lose(table, found.centers)
        others = table.descend(found.centers[:spare] + found.centers[spare + 1 :], progress).centers
        # A copy of the first center gets no points, so it is moved to the point served worst.
        other = table.descend(others + others[:1], progress)
        if found.inertia - other.inertia <= found.inertia * LARGE_GAIN:
            return _better(found, other)
        found = other


def _cheapest_to_lose(table: Distinct, centers: Centers) -> int:
    """The cluster whose points could all go to the next center at the least cost."""
    rows, _ = integer_rows(centers)
    costs = [
        weight * min([squared_gap(row, other) for other in rows[:j] + rows[j + 1 :]])
        for j, (row, (weight, *_)) in enumerate(zip(rows, table.scan(len(rows)).totals(centers)))
    ]
    return costs.index(min(costs))


def _after_grid_swaps(
    table: Distinct, found: Found, patience: int, random: Random, progress: Listener | None
) -> Found:
    """Try many quick swaps on a grid, and let Lloyd settle the best of them on the table itself."""
    grid, groups = Grid.of(table.data.sums, found.inertia), group(found.labels, len(found.centers))
    try_swaps(grid, groups, patience, random, progress)
    return _better(found, table.descend(table.means(groups), progress))


def _better(found: Found, other: Found) -> Found:
    """The clustering with less inertia, or the first if they tie."""
    return other if other.inertia < found.inertia else found
