"""Refinement: look beyond the local minimum where Lloyd stopped, and keep only what is better.

How hard to look follows from n, d and k alone. The numbers here were found by trial.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from random import Random

from ..partition import group
from ..progress import Listener
from .line import best_runs
from .moves import Group, polish
from .pool import Found, Pool
from .summary import summaries
from .swaps import afresh, around, improve

SMALL = 1000  # distinct points, up to which swaps need no summary
CELLS = {25: 0, 50: 500_000, 100: 1_500_000}  # cells for each center, from this n·k·d on
LEEWAY = 50_000  # on a line, each cut may move past this many points, divided by k


def refined(pool: Pool, found: Found, random: Random, progress: Listener) -> Found:
    """A clustering at least as good as `found`."""
    n, k, sketch = len(pool.data), len(found.centers), pool.sketch
    d, on_line = max(pool.data.dimensions, 4), pool.data.dimensions == 1
    hardness = max(k * k * k * min(d, 16) / 2048, 1)  # local minima multiply with both k and d

    def present() -> list[Group]:
        return [Group.of(sketch, members) for members in group(found.labels, k)]

    def best_with(clusters: Iterable[Sequence[int]]) -> Found:
        other = pool.descend(pool.means(clusters), progress)
        return other if other.inertia < found.inertia else found

    if k in (1, n):
        return found
    if on_line and n * k <= LEEWAY:
        return best_with(best_runs(pool.data.sums, k))

    if n <= max(SMALL, 50 * k):
        tries = int(min(13 * hardness, 50, n))
        groups = improve(sketch, polish(sketch, present()), tries, random, progress)
        found = best_with(group.members for group in groups)
    else:
        tries = int(min(8 * hardness * max(n / 10_000, 1), 12))
        sizes = [
            cells * k for cells, least in CELLS.items() if n * k * d >= least and cells * k < n / 2
        ]
        for summary, cells in summaries(sketch, sizes):
            same = around(summary, [sketch.part(rows).mean() for rows in group(found.labels, k)])
            if len(cells) >= k and (start := same or afresh(summary, k, random)):
                start = polish(summary, start)
                groups = improve(summary, start, tries, random, progress)
                if groups is not start or not same:
                    found = best_with([i for j in g.members for i in cells[j]] for g in groups)
        if n <= 500 * k:  # in larger clusters, one point hardly shifts the mean
            found = best_with(group.members for group in polish(sketch, present()))

    if on_line:
        cuts = [bisect_left(found.labels, j) for j in range(1, k)]
        found = best_with(best_runs(pool.data.sums, k, cuts, LEEWAY // k))
    return found
