"""Cut a dataset into compact blocks. Any cut gives the same clusters; a good one, sooner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from math import dist

from ..dataset import Dataset
from ..lloyd import Number, Row

SAMPLE = 32  # points enough to see a block's shape


def cut(data: Dataset, size: int) -> Iterator[list[int]]:
    """Groups of at most `size` row numbers, each of points that lie close together."""
    columns = data.columns()
    pending = [list(range(len(data)))]
    while pending:
        rows = pending.pop()
        if len(rows) > size:
            pending += _halves(data.points, columns, rows)
        elif parts := _core_and_outliers(data.points, rows):
            pending += parts
        else:
            yield rows


def _halves(points: list[Row], columns: Sequence[list[Number]], rows: list[int]) -> list[list[int]]:
    """Split across the widest dimension."""
    sample = list(zip(*[points[i] for i in rows[:: len(rows) // SAMPLE + 1]]))
    widths = [max(values) - min(values) for values in sample]
    axis = widths.index(max(widths))
    column, middle = columns[axis], sum(sample[axis]) / len(sample[axis])
    halves = [[i for i in rows if column[i] < middle], [i for i in rows if column[i] >= middle]]
    if min(map(len, halves)) > len(rows) // SAMPLE:
        return halves
    rows.sort(key=column.__getitem__)  # slower, but it always halves
    return [rows[: len(rows) // 2], rows[len(rows) // 2 :]]


def _core_and_outliers(points: list[Row], rows: list[int]) -> list[list[int]]:
    """Split off far points, if there are any: they would make the block's grid too coarse."""
    if len(rows) <= SAMPLE:
        return []
    gaps = list(map(dist, [points[i] for i in rows], repeat(points[rows[len(rows) // 2]])))
    sample = sorted(filter(None, gaps[:: len(rows) // SAMPLE]))
    if not sample or max(gaps) <= (limit := 100 * sample[len(sample) // 4]):
        return []
    return [[i for i, gap in zip(rows, gaps) if (gap > limit) == far] for far in (False, True)]
