"""The clustering with the least inertia of all, for tables on which that can be proved."""

from __future__ import annotations

from fractions import Fraction
from math import ceil
from typing import SupportsIndex, cast

from ..clustering import Clustering
from ..dataset import Sums
from ..exact import squared_gap
from ..inputs import Points, Weights, read_data, read_whole
from ..lloyd import KMeansError
from ..rules import Rules
from .distinct import Distinct
from .line import best_runs

MAX_POINTS = 32  # distinct ones, in two or more dimensions
MAX_BRANCHES = 5_000_000

# A cluster's members, the sum over its pairs of w·w'·distance², and its weight.
# Its inertia is that sum divided by that weight.
Part = tuple[tuple[int, ...], int, int]


def optimum(points: Points, k: SupportsIndex, *, weights: Weights | None = None) -> Clustering:
    """The best of all clusterings, for any number of points on a line, or up to 32 otherwise.

    >>> optimum([0, 1, 2, 6, 9], 2).centers
    (Point((1.0,)), Point((7.5,)))
    """
    data, k = read_data(points, weights), read_whole(k, "k")
    distinct = Distinct(data, Rules())
    distinct.require(k)
    n = len(distinct)
    if k in (1, n):
        centers = distinct.means([i] for i in range(k))
    elif data.dimensions == 1:
        centers = distinct.means(best_runs(distinct.data.sums, k))
    elif n <= MAX_POINTS:
        centers = distinct.means(_BranchAndBound(distinct.data.sums, k).solve())
    else:
        raise KMeansError(
            f"optimum takes at most {MAX_POINTS} distinct points in two or more dimensions, "
            f"and the data has {n}; use kmeans, which searches without proof"
        )
    return cast("Clustering", distinct.clustering(distinct.descend(centers)))


class _BranchAndBound:
    """Place the points one by one, and drop a branch as soon as it cannot win.

    Joining two sets never lowers their inertia. So a branch costs at least what its placed points
    do, plus the optimum of the other points on their own. That optimum is already known, because
    `solve` starts with the last few points (a tail of `order`) and adds one point at a time.
    """

    def __init__(self, sums: Sums, k: int) -> None:
        points, w = list(zip(*sums.columns)), sums.weights
        squares = [[squared_gap(p, q) for q in points] for p in points]
        self.order = [0]
        while rest := [i for i in range(len(points)) if i not in self.order]:  # far ones first
            self.order.append(max(rest, key=lambda i: min(squares[i][j] for j in self.order)))
        # In units so small that rounding a bound down costs it next to nothing.
        self.pairs = [[a * b * s << 32 for b, s in zip(w, row)] for a, row in zip(w, squares)]
        self.k, self.weights, self.branches = k, w, 0
        self.tails = [0] * (len(points) + 1)  # the optimum of order[depth:], rounded down
        self.keep([((i,), 0, w[i]) for i in self.order[-k:]])

    def solve(self) -> list[tuple[int, ...]]:
        for depth in reversed(range(len(self.order) - self.k)):
            i, best = self.order[depth], self.best
            # The one to beat: the last optimum, with the new point where it costs least.
            joins = [[self.join(c, i) if c is host else c for c in best] for host in best]
            self.keep(min(joins, key=_inertia))
            self.place([], depth, 0)
            self.tails[depth] = int(self.least)
        return [members for members, _, _ in self.best]

    def keep(self, clusters: list[Part]) -> None:
        self.best, self.least = list(clusters), _inertia(clusters)
        self.bar = ceil(self.least)

    def join(self, cluster: Part, i: int) -> Part:
        members, pairs, weight = cluster
        more = sum(map(self.pairs[i].__getitem__, members))
        return (*members, i), pairs + more, weight + self.weights[i]

    def place(self, clusters: list[Part], depth: int, cost: int) -> None:
        """Try each home for the point at this depth. `cost` is the inertia so far, rounded down."""
        if depth == len(self.order):
            if _inertia(clusters) < self.least:
                self.keep(clusters)
            return
        self.branches += 1
        if self.branches > MAX_BRANCHES:
            raise KMeansError(
                f"optimum gave up after {MAX_BRANCHES:,} branches, as too many partitions are "
                "about equally good; give fewer points, or use kmeans, which searches without proof"
            )
        i, tail = self.order[depth], self.tails[depth + 1]
        if len(clusters) < self.k:
            self.place([*clusters, ((i,), 0, self.weights[i])], depth + 1, cost)
        if len(clusters) + len(self.order) - depth > self.k:  # else the rest must each stand alone
            for j, old in enumerate(clusters):
                new = self.join(old, i)
                joined = cost - old[1] // old[2] + new[1] // new[2]
                if joined + tail < self.bar:
                    clusters[j] = new
                    self.place(clusters, depth + 1, joined)
                    clusters[j] = old


def _inertia(clusters: list[Part]) -> Fraction:
    return sum((Fraction(pairs, weight) for _, pairs, weight in clusters), Fraction(0))
