"""Refinement: look beyond the local minimum where Lloyd stopped, and keep only what is better.

How hard to look follows from n, d and k alone. The numbers here were found by trial.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from random import Random

from ..dataset import group
from ..inputs import Listener
from .line import best_runs
from .moves import Group, polish
from .pool import Found, Pool
from .sketch import Sketch, Spot
from .summary import summaries
from .swaps import afresh, around, improve

SMALL = 1000  # distinct points, up to which swaps need no summary
CELLS = {25: 0, 50: 500_000, 100: 1_500_000}  # cells for each center, from this n·k·d on
LEEWAY = 50_000  # on a line, each cut may move past this many points, divided by k


def refined(pool: Pool, found: Found, random: Random, progress: Listener) -> Found:
    """A clustering at least as good as `found`."""
    n, d, k, sketch = len(pool.data), pool.data.dimensions, len(found.centers), pool.sketch
    hardness = max(k**4 * min(max(d, 4), 16) / 16384, 1)  # local minima multiply with k and d

    def present() -> list[Group]:
        return [Group.of(sketch, members) for members in group(found.labels, k)]

    def best_with(clusters: Iterable[Sequence[int]]) -> Found:
        """Let Lloyd settle a proposal on the real data, and judge it by the true inertia."""
        other = pool.descend(pool.means(clusters), progress)
        return other if other.inertia < found.inertia else found

    if k in (1, n):
        return found
    if d == 1 and n * k <= LEEWAY:
        return best_with(best_runs(pool.data.sums, k))

    if n <= max(SMALL, 50 * k):
        tries = int(min(14 * hardness, 50, n))
        groups = improve(sketch, polish(sketch, present()), tries, random, progress)
        found = best_with(g.members for g in groups)
    else:  # a coarse summary shows the lie of the land, and finer ones tell close minima apart
        tries = int(min(8 * hardness * max(n / 10_000, 1), 12))
        sizes = [cells * k for cells, least in CELLS.items() if n * k * max(d, 4) >= least]
        for summary, cells in summaries(sketch, [size for size in sizes if size < n / 2]):
            centers = [sketch.part(members).mean() for members in group(found.labels, k)]
            groups = _improve_summary(summary, centers, tries, random, progress)
            if groups:
                found = best_with([i for j in g.members for i in cells[j]] for g in groups)
        if n <= 500 * k:  # in larger clusters, one point hardly shifts the mean
            found = best_with(g.members for g in polish(sketch, present()))

    if d == 1:
        cuts = [bisect_left(found.labels, j) for j in range(1, k)]
        found = best_with(best_runs(pool.data.sums, k, cuts, LEEWAY // k))
    return found


def _improve_summary(
    summary: Sketch, centers: list[Spot], tries: int, random: Random, progress: Listener
) -> list[Group]:
    """Groups of cells that beat those around the present centers, or none."""
    present = around(summary, centers)  # None, if some center is nearest to no cell
    if len(summary.points) < len(centers):
        return []
    if not (start := present or afresh(summary, len(centers), random)):
        return []
    start = polish(summary, start)
    best = improve(summary, start, tries, random, progress)
    return [] if present and best is start else best
