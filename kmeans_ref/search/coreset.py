"""A coreset: a few cells of nearby points, whose weighted means stand for a large table.

A random sample would be simpler, but it adds noise, and it can miss a small group far away.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import accumulate
from typing import NamedTuple

from ..dataset import Dataset, Sums
from ..exact import Moments
from ..fast.tree import Tree, split
from ..lloyd import Number

CELLS = 40  # With this many cells for each cluster, the best clustering is seldom blurred away.
LEAST_SIZE = 400  # A smaller coreset would save little time.
QUICK = 4  # Groups of more than this many average cells are cut by a sample, which is quicker.
FINE = 2**20  # The mean and the error of a cell are kept to this fraction of the data's least step.


def coreset_size(n: int, k: int) -> int:
    """How many cells stand for n points. It is n, unless a coreset would halve the table."""
    size = max(CELLS * k, LEAST_SIZE)
    return size if n > 2 * size else n


class Coreset(NamedTuple):
    cells: list[list[int]]  # These are the row numbers in each cell.
    weights: list[int]
    sums: list[tuple[int, ...]]  # These are the weighted sums of each cell, times `scale`.
    scale: int

    @classmethod
    def of(cls, sums: Sums, tree: Tree, size: int) -> Coreset:
        n = len(sums.weights)
        if size >= n:
            return cls([[i] for i in range(n)], sums.weights, list(zip(*sums.weighted)), sums.scale)
        cells, moments = zip(*_cells(sums, tree, size))
        sums.squares = sum(sum(m.squares) for m in moments)  # The inertia will need this sum.
        return cls(list(cells), [m.weight for m in moments], [m.sums for m in moments], sums.scale)

    def means(self, divide: Callable[[int, int], Number]) -> Dataset:
        """A weighted point for each cell. One denominator for all keeps exact fractions short."""
        means = [
            tuple([divide(x * FINE // weight, self.scale * FINE) for x in sums])
            for weight, sums in zip(self.weights, self.sums)
        ]
        return Dataset.of(means, list(self.weights))


def _cells(sums: Sums, tree: Tree, size: int) -> list[tuple[list[int], Moments]]:
    """Cut the table into `size` cells, each with its moments (weight, sums and sums of squares).

    After the tree's quick cuts, the cell with the most error is cut at the mean of its widest
    column, again and again. Errors are exact, so the cuts go on until a far outlier is alone.
    """
    heap: list[tuple[int, list[int], Moments, int]] = []

    def push(members: list[int], moments: Moments) -> None:
        scatters = moments.scatters()
        error = sum(scatters) * FINE // moments.weight
        heappush(heap, (-error, members, moments, scatters.index(max(scatters))))

    for members in tree.groups(QUICK * len(sums.weights) // size):
        push(members, sums.moments(members))
    while len(heap) < size:
        _, members, whole, axis = heappop(heap)
        sides = split(members, sums.columns[axis], whole.sums[axis] // whole.weight + 1)
        few, many = sorted(sides, key=len)
        part = sums.moments(few)
        push(few, part)
        push(many, whole.minus(part))
    return sorted((members, moments) for _, members, moments, _ in heap)


def draw(odds: Iterable[int], tickets: Iterable[float]) -> list[int]:
    """Turn each ticket in [0, 1) into an index, in proportion to the odds.

    >>> draw([1, 0, 3], [0.1, 0.25, 0.9])
    [0, 2, 2]
    """
    running = list(accumulate(odds))
    return [bisect_right(running, running[-1] * int(ticket * 2**53) >> 53) for ticket in tickets]
