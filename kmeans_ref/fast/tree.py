"""Cutting a table into groups of nearby points, by halving it again and again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import itemgetter

from ..lloyd import Number

SAMPLE = 32  # This many points are enough to see the shape of a group.


class Tree:
    """The halves of a table, their halves, and so on, as in a k-d tree.

    Each cut is made when it is first needed, and is then remembered. So the blocks of a scan and
    the cells of a coreset, which have different sizes, share the work.
    """

    def __init__(self, columns: Sequence[Sequence[Number]]) -> None:
        self._columns = columns
        # The whole table is group 1, and the halves of group g are groups 2g and 2g + 1.
        self._halves: dict[int, list[list[int]]] = {}

    def groups(self, size: int) -> Iterator[list[int]]:
        """All the row numbers, in groups of at most `size`.

        >>> list(Tree([[0, 9, 1, 8]]).groups(2))
        [[1, 3], [0, 2]]
        """
        pending = [(1, list(range(len(self._columns[0]))))]
        while pending:
            number, rows = pending.pop()
            if len(rows) <= size:
                yield rows
                continue
            if number not in self._halves:
                self._halves[number] = self._halved(rows)
            pending += enumerate(self._halves[number], 2 * number)

    def _halved(self, rows: list[int]) -> list[list[int]]:
        """Cut the widest column at its mean. The widths and the mean are taken from a sample."""
        samples = list(map(itemgetter(*rows[:: len(rows) // SAMPLE + 1]), self._columns))
        widths = [max(sample) - min(sample) for sample in samples]
        axis = widths.index(max(widths))
        column, sample, total = self._columns[axis], samples[axis], sum(samples[axis])
        # Take the least value that reaches the mean. Dividing could overflow on huge integers.
        middle = min([x for x in sample if x * len(sample) >= total], default=sample[0])
        halves = split(rows, column, middle)
        if min(map(len, halves)) > len(rows) // SAMPLE:
            return halves
        rows = sorted(rows, key=column.__getitem__)  # The cut was lopsided, so use the median.
        return [rows[: len(rows) // 2], rows[len(rows) // 2 :]]


def split(rows: list[int], column: Sequence[Number], middle: Number) -> list[list[int]]:
    """The row numbers whose value is below `middle`, and the others."""
    below, others = [], []
    for i in rows:
        if column[i] < middle:
            below.append(i)
        else:
            others.append(i)
    return [below, others]
