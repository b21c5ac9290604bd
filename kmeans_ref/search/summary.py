"""A few weighted points that stand for very many, so that a swap is cheap to try.

Each is the mean of a small cell. Unlike a random sample, cells add no noise and miss no far group:
the cell with the most error is always the next to be halved.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import compress
from math import fsum
from operator import itemgetter, not_

from .sketch import Sketch, gaps


def summaries(sketch: Sketch, sizes: Iterable[int]) -> Iterator[tuple[Sketch, list[list[int]]]]:
    """For each of these rising sizes, a summary and the members of its cells."""
    table = [sketch.weights, *zip(*sketch.points)]
    heap = [_cell(table, list(range(len(sketch.points))))]
    for size in sizes:
        while len(heap) < size and heap[0][0] < 0:
            _, members, left = heappop(heap)
            for side in left, map(not_, left):
                heappush(heap, _cell(table, list(compress(members, side))))
        cells = [members for _, members, _ in heap]
        parts = list(map(sketch.part, cells))
        yield Sketch([part.mean() for part in parts], [fsum(part.weights) for part in parts]), cells


def _cell(table: list[Sequence[float]], members: list[int]) -> tuple[float, list[int], list[bool]]:
    """The cell's error (negated, for the heap), and who lies left of its widest column's mean."""
    n = len(members)
    if n == 1:
        return 0.0, members, []
    weights, *columns = map(itemgetter(*members), table)
    # A column's distance from its mean, both taken as points in n dimensions, is its spread.
    step = n // 16 + 1  # 16 values give a mean that is good enough for that
    means = [fsum(column[::step]) / len(column[::step]) for column in columns]
    spreads = [gaps([column], (mean,) * n)[0] for column, mean in zip(columns, means)]
    widest = columns[spreads.index(max(spreads))]
    middle = fsum(widest) / n
    left = [x < middle for x in widest]
    error = fsum([spread * spread for spread in spreads]) * fsum(weights) / n
    return -error if any(left) and not all(left) else 0.0, members, left
