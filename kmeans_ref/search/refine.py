"""Refinement: look beyond the local minimum where Lloyd stopped, and keep only what is better.

Effort is counted in lanes handled. By the clock, it would differ from run to run.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import isqrt
from operator import mul
from random import Random

from ..dataset import group
from ..fast.lanes import unpack
from ..inputs import Listener, Progress
from .coreset import WEIGHT, Distances, Grid, coreset_size, draw
from .distinct import Distinct, Found
from .line import best_runs
from .seeding import COARSE
from .swaps import Patch

PATCH = 14  # clusters: a swap seldom disturbs more, and its time grows with the patch
EFFORT = 20_000_000  # for each center: some 40 ms, after which a small table gains little
LEEWAY = 50_000  # on a line, points times k that are solved as quickly as they are searched


def refined(
    distinct: Distinct, found: Found, random: Random, progress: Listener | None = None
) -> Found:
    """A clustering at least as good as `found`."""
    n, d, k = len(distinct), distinct.data.dimensions, len(found.centers)

    def best_with(clusters: Iterable[Sequence[int]]) -> Found:
        """Let Lloyd settle a proposal on the real data, and judge it by the true inertia."""
        other = distinct.descend(distinct.means(clusters), progress)
        return other if other.inertia < found.inertia else found

    if k in (1, n):
        return found
    if d == 1 and n * k <= LEEWAY:
        return best_with(best_runs(distinct.data.sums, k))

    coreset, before = distinct.coreset(coreset_size(n, k)), found.inertia
    cells, exact = coreset.cells, len(coreset.cells) == n
    groups = group([found.labels[cell[len(cell) // 2]] for cell in cells], k)
    for members in groups:
        if not members:
            members.append(max(groups, key=len).pop())
    # Past 20 centers, effort grows as √k. A large table gets about what its first run took.
    effort = max(EFFORT * min(k, isqrt(20 * k)), n * d * (1000 + 10 * k))
    # Close minima multiply with k. Single points can tell them apart, but cells cannot. And few
    # points, or clusters of very few, leave few swaps to try.
    patience = max(30, min(30 + k**4 // 20 if exact else k * k, 5 * n, n * (n - k) // k))
    if _improve(coreset.grid(before), groups, effort, patience, random, progress) or exact:
        found = best_with([i for cell in members for i in cells[cell]] for members in groups)
    # Under weights this uneven, a grid overrates the light points by far. So the lightest cluster
    # gives up its center, which comes back as an empty twin, and goes to the point served worst.
    while min(coreset.weights) * WEIGHT * COARSE < sum(coreset.weights):
        ranked = sorted(zip(distinct.scan(k).totals(found.centers), found.centers))
        fewer = distinct.descend(tuple(center for _, center in ranked[1:]), progress).centers
        if (other := distinct.descend(fewer + fewer[:1], progress)).inertia >= found.inertia:
            break
        found = other
    if found.inertia * COARSE < before:
        return refined(distinct, found, random, progress)

    if d == 1:
        cuts = [bisect_left(found.labels, j) for j in range(1, k)]
        found = best_with(best_runs(distinct.data.sums, k, cuts, LEEWAY // k))
    return found


def _improve(
    grid: Grid,
    groups: list[list[int]],
    effort: int,
    patience: int,
    random: Random,
    progress: Listener | None,
) -> bool:
    """Change `groups` by swaps, until so many in a row have failed. Whether any swap paid."""
    k, d = len(groups), len(grid.points[0])
    work, failures, paid = 0, 0, False
    patches = _patches(grid, groups, random) if 2 * k > 3 * PATCH else [list(range(k))]
    for clusters in patches:
        members = [i for j in clusters for i in groups[j]]
        patch = Patch(grid.part(members), len(clusters))
        swaps = patch.swaps([label for label, j in enumerate(clusters) for _ in groups[j]], random)
        effort += 0 if work else patch.work  # however wide the table, some is left for swaps
        least, best = next(swaps)
        # Many short stays beat a few long ones. This one takes about as long as its set-up.
        for inertia, labels in islice(swaps, PATCH + d if len(clusters) < k else None):
            failures += 1
            if inertia < least:
                least, best, failures, paid = inertia, labels, 0, True
            if failures >= patience or work + patch.work >= effort:
                break
            if progress:
                progress(Progress("refining", work + patch.work, effort))
        for j, part in zip(clusters, group(best, len(clusters))):
            groups[j] = [members[i] for i in part]
        work += patch.work
        if failures >= patience or work >= effort:
            break
    return paid


def _patches(grid: Grid, groups: list[list[int]], random: Random) -> Iterator[list[int]]:
    """Two kinds in turn: one lets a center cross the table, and the other mends one place."""
    k = len(groups)
    while True:
        centers, errors, weights = zip(*[_summary(grid.part(members)) for members in groups])
        distances = Distances(centers)
        nearest, losses = [], []
        for center, weight in zip(centers, weights):
            gaps = unpack(distances.to(center), k, "Q")
            nearest.append(sorted(range(k), key=gaps.__getitem__)[:PATCH])
            losses.append(weight * gaps[nearest[-1][1]])
        needy = sorted(range(k), key=errors.__getitem__, reverse=True)
        spare = sorted(range(k), key=losses.__getitem__)
        for _ in range(k // PATCH):
            # One to three of each, with their neighbors. A cubed ticket favors the first ranks.
            ranks = [needy, spare] * (1 + int(3 * random.random()))
            hubs = [nearest[rank[int(k * (u := random.random()) * u * u)]] for rank in ranks]
            yield list(dict.fromkeys(chain.from_iterable(zip(*hubs))))[:PATCH]
            yield nearest[draw([error + 1 for error in errors], [random.random()])[0]]


def _summary(cluster: Grid) -> tuple[tuple[int, ...], int, int]:
    """The center, error and weight."""
    weight = sum(cluster.weights)
    weighted = [(list(map(mul, cluster.weights, x)), x) for x in zip(*cluster.points)]
    error = sum(sum(map(mul, wx, x)) - sum(wx) ** 2 // weight for wx, x in weighted)
    return tuple(sum(wx) // weight for wx, _ in weighted), error, weight
