"""Which clusters to try swaps among (such a set is a patch), and for how long."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from math import isqrt
from random import Random

from ..dataset import group
from ..exact import Moments
from ..fast.lanes import unpack
from ..inputs import Listener, Progress
from .coreset import draw
from .grid import Distances, Grid
from .swaps import Patch

PATCH = 14  # A swap seldom disturbs more clusters than this, and it takes longer among more.
EFFORT = 20_000_000  # This much work for each center takes some 40 ms. More gains little.
FULL_EFFORT = 20  # Up to this many centers, each gets all of that.
LEAST_PATIENCE = 30  # This gives each kind of swap in `swaps.TURNS` at least three tries.


def patience_for(n: int, k: int, on_coreset: bool) -> int:
    """How many swaps in a row may fail before the search for k clusters of n points ends.

    The more clusters there are, the more local minima lie close to the best one. On real points,
    k³ / 2 swaps are enough to tell them apart: on Iris, they find the best known clusterings. But
    a table of few points has few swaps to offer, so it gets about five for each point.

    The cells of a coreset blur such small differences, so only swaps that gain much are worth
    finding there. Eight tries for each center find those.
    """
    tries = 8 * k if on_coreset else min(k**3 // 2, 5 * n)
    return max(tries, LEAST_PATIENCE)


def _effort(k: int) -> int:
    """The most work to spend on swaps, as `Patch.work` counts it.

    We count work because a time limit would give different results from run to run. With many
    centers the limit grows only as √k, since one more good swap then matters little.
    """
    return EFFORT * min(k, isqrt(FULL_EFFORT * k))


def try_swaps(
    grid: Grid, groups: list[list[int]], patience: int, random: Random, progress: Listener | None
) -> None:
    """Improve `groups` in place, one patch after another, until patience or effort runs out."""
    k, d = len(groups), len(grid.points[0])
    effort, work, failures = _effort(k), 0, 0
    for clusters in _patches(grid, groups, random):
        members = [i for j in clusters for i in groups[j]]
        patch = Patch(grid.part(members), len(clusters))
        swaps = patch.swaps([label for label, j in enumerate(clusters) for _ in groups[j]], random)
        if not work:  # On a very wide table, the first set-up alone could use up the effort.
            effort += patch.work
        least, best = next(swaps)
        # Trying a few swaps in many patches finds more than trying many in a few. So we swap in a
        # patch for about as long as it took to set up, which grows with the dimensions.
        for inertia, labels in islice(swaps, PATCH + d if len(clusters) < k else None):
            failures += 1
            if inertia < least:
                least, best, failures = inertia, labels, 0
            if failures >= patience or work + patch.work >= effort:
                break
            if progress:
                progress(Progress("refining", work + patch.work, effort))
        for j, part in zip(clusters, group(best, len(clusters))):
            groups[j] = [members[i] for i in part]
        work += patch.work
        if failures >= patience or work >= effort:
            return


def _patches(grid: Grid, groups: list[list[int]], random: Random) -> Iterator[list[int]]:
    """The sets of clusters among which to swap, one after another, as `groups` changes.

    A few clusters are taken all together. Among many, two kinds of patch take turns. One joins the
    surroundings of two clusters that need another center with those of two that can spare theirs,
    so that a center can cross the table. The other is the surroundings of one cluster, drawn by
    its error, and mends the borders there.
    """
    k = len(groups)
    while k <= PATCH:
        yield list(range(k))
    while True:
        errors, losses, neighbors = _survey(grid, groups)
        needy = sorted(range(k), key=errors.__getitem__, reverse=True)
        spare = sorted(range(k), key=losses.__getitem__)
        for _ in range(k // PATCH):  # After about one visit to each cluster, the survey is stale.
            hubs = [_one_of_the_first(ranking, random) for ranking in (needy, spare, needy, spare)]
            nearest_first = chain.from_iterable(zip(*[neighbors[j] for j in hubs]))
            yield list(dict.fromkeys(nearest_first))[:PATCH]
            yield neighbors[draw([error + 1 for error in errors], [random.random()])[0]]


def _survey(grid: Grid, groups: list[list[int]]) -> tuple[list[int], list[int], list[list[int]]]:
    """For each cluster: its error, the cost of losing its center, and the nearest clusters.

    The cost is that of sending all its points to the next center. Each is its own nearest.
    """
    parts = [grid.part(members) for members in groups]
    moments = [Moments.of(list(zip(*part.points)), part.weights) for part in parts]
    centers = [tuple([x // m.weight for x in m.sums]) for m in moments]
    distances, k = Distances(centers), len(groups)
    losses, neighbors = [], []
    for center, m in zip(centers, moments):
        gaps = unpack(distances.to(center), k, "Q")
        nearest = sorted(range(k), key=gaps.__getitem__)[:PATCH]
        neighbors.append(nearest)
        losses.append(m.weight * gaps[nearest[1]])
    return [sum(m.scatters()) // m.weight for m in moments], losses, neighbors


def _one_of_the_first(ranking: list[int], random: Random) -> int:
    """Draw any entry, but half of the time one from the first eighth."""
    ticket = random.random()
    return ranking[int(len(ranking) * ticket * ticket * ticket)]
