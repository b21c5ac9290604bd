"""The partition of least inertia: proved, where a search only hopes."""

from __future__ import annotations

from fractions import Fraction
from math import ceil

from ..clusters import Clustering
from ..dataset import Sums
from ..door import read_data
from ..inputs import KMeansError, Points, Weights, read_whole
from ..rules import Rules
from .line import best_runs
from .pool import Pool

MAX_POINTS = 32  # distinct ones, in two or more dimensions
MAX_BRANCHES = 5_000_000


def optimum(points: Points, k: int, *, weights: Weights | None = None) -> Clustering:
    """The best of all clusterings, for any number of points on a line, or up to 32 otherwise.

    >>> optimum([0, 2, 3, 5, 9], 2).centers
    (Point((2.5,)), Point((9.0,)))
    """
    data, k = read_data(points, weights, Rules()), read_whole(k, "k")
    pool = Pool(data, Rules())
    pool.require(k)
    n = len(pool.data)
    if k in (1, n):
        centers = pool.rows(range(k))
    elif data.dimensions == 1:
        centers = pool.means(best_runs(pool.data.sums, k))
    elif n <= MAX_POINTS:
        centers = pool.means(_BranchAndBound(pool.data.sums, k).solve())
    else:
        raise KMeansError(
            f"optimum takes at most {MAX_POINTS} distinct points in two or more dimensions, "
            f"and the data has {n}; use kmeans, which searches without proof"
        )
    return pool.clustering(data, pool.descend(centers))


class _BranchAndBound:
    """Place the points one by one, and drop a branch as soon as it cannot win.

    Joining two sets never lowers their inertia. So a branch costs at least what its placed points
    do, plus the optimum of the others on their own, which is known: the shorter tails come first.
    A cluster's inertia is the sum over its pairs of w·w'·distance², divided by its weight.
    """

    def __init__(self, sums: Sums, k: int) -> None:
        points = list(zip(*sums.columns))
        squares = [[sum((x - y) ** 2 for x, y in zip(p, q)) for q in points] for p in points]
        self.order = [0]
        while rest := [i for i in range(len(points)) if i not in self.order]:  # far ones first
            self.order.append(max(rest, key=lambda i: min(squares[i][j] for j in self.order)))
        self.weights = w = sums.weights
        # In units so small that rounding a bound down costs it next to nothing.
        self.pairs = [
            [w[i] * w[j] * s << 32 for j, s in enumerate(row)] for i, row in enumerate(squares)
        ]
        self.k, self.branches = k, 0
        self.tails = [0] * (len(points) + 1)  # the optimum of order[depth:], rounded down
        self.clusters: list[tuple[tuple[int, ...], int, int]] = []  # members, pair sum, weight
        self.best, self.least, self.bar = self.clusters, Fraction(0), 0

    def solve(self) -> list[tuple[int, ...]]:
        for depth in reversed(range(len(self.order) - self.k)):
            self.bar = sum(map(sum, self.pairs))
            self.least = Fraction(self.bar)
            self.place(depth, 0)
            self.tails[depth] = int(self.least)
        return [members for members, _, _ in self.best]

    def place(self, depth: int, cost: int) -> None:
        clusters = self.clusters
        if depth == len(self.order):
            inertia = sum((Fraction(pairs, weight) for _, pairs, weight in clusters), Fraction(0))
            if inertia < self.least:
                self.best, self.least, self.bar = list(clusters), inertia, ceil(inertia)
            return
        self.branches += 1
        if self.branches > MAX_BRANCHES:
            raise KMeansError(
                f"optimum gave up after {MAX_BRANCHES:,} branches, as too many partitions are "
                "about equally good; give fewer points, or use kmeans, which searches without proof"
            )
        i, tail = self.order[depth], self.tails[depth + 1]
        link, own = self.pairs[i].__getitem__, self.weights[i]
        if len(clusters) < self.k:
            clusters.append(((i,), 0, own))
            self.place(depth + 1, cost)
            clusters.pop()
        if len(clusters) + len(self.order) - depth > self.k:  # else the rest must each stand alone
            for j, (members, pairs, weight) in enumerate(clusters):
                more = pairs + sum(map(link, members))
                joined = cost - pairs // weight + more // (weight + own)
                if joined + tail < self.bar:
                    clusters[j] = ((*members, i), more, weight + own)
                    self.place(depth + 1, joined)
                    clusters[j] = (members, pairs, weight)
