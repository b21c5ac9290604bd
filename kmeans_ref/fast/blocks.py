"""A scan for two dimensions or more, which labels blocks of nearby points a block at a time.

Few centers are near any one block, so most need not be measured. After the first pass, only the
points that changed cluster are used to update the clusters' totals.

Why it is right. `lanes.py` labels any block correctly, so the way the table is cut affects only the
speed. Totals are exact integers, so adding and taking away the points that moved gives the same
totals as adding up all the points again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import add, sub
from struct import unpack_from

from ..dataset import Dataset, group
from ..exact import Totals
from ..lloyd import Centers
from .lanes import DOUBT, Lanes, Products, in_lanes
from .scan import Scan, labels_in, point_by_point
from .tree import Tree


class Blocks(Scan):
    def __init__(self, data: Dataset, size: int, tree: Tree | None = None) -> None:
        super().__init__(data)
        groups = (tree or Tree(data.columns())).groups(size)
        self.blocks = [lanes for rows in groups for lanes in in_lanes(data.points, rows)]
        self._packed: list[int] = []  # the labels of each block, as its lanes last gave them
        self._totals: list[Totals] = []
        self._known: list[Products] = []  # what each block remembers from earlier passes

    def labels(self, centers: Centers) -> Sequence[int]:
        self._move_to(centers)
        return self._labels[:]

    def totals(self, centers: Centers) -> Sequence[Totals]:
        self._move_to(centers)
        return self._totals[:]

    def _move_to(self, centers: Centers) -> None:
        """Bring the labels and the totals up to date with these centers."""
        if centers == self._centers:
            return
        self._centers, before = centers, self._packed
        self._known = self._known or [{} for _ in self.blocks]
        self._packed = list(map(Lanes.labels, self.blocks, repeat(centers), self._known))
        if len(centers) != len(self._totals):
            # This is the first pass, or k has changed, so there are no totals to update.
            self._labels = labels_in(self.data, self.blocks, self._packed, centers)
            self._totals = list(map(self.sums.totals, group(self._labels, len(centers))))
            return

        news: dict[int, int] = {}
        for block, old, new in zip(self.blocks, before, self._packed):
            news.update(_news(block, old, new))
        if doubtful := [i for i, label in news.items() if label >= DOUBT]:
            news.update(zip(doubtful, point_by_point(self.data.part(doubtful), centers)))
        joined: list[list[int]] = [[] for _ in centers]
        left: list[list[int]] = [[] for _ in centers]
        labels, totals = self._labels, self._totals
        for i, label in news.items():
            if label != labels[i]:
                left[labels[i]].append(i)
                joined[label].append(i)
                labels[i] = label
        for change, groups in (add, joined), (sub, left):
            for j, members in enumerate(groups):
                if members:
                    totals[j] = tuple(map(change, totals[j], self.sums.totals(members)))


def _news(block: Lanes, old: int, new: int) -> Iterator[tuple[int, int]]:
    """The row number and the label of each point whose label has changed, or is in doubt."""
    # A lane of `changed` is not zero if its point is wanted. To subtract 1 from such a lane leaves
    # its top bit set, so `marks` has the byte 0x80 at the top of exactly those lanes.
    if changed := old ^ new | new & block.doubts:
        size = 4 * len(block.rows)
        marks = ((changed | block.tops) - block.ones & block.tops).to_bytes(size, "little")
        labels, at = new.to_bytes(size, "little"), 0
        while at := marks.find(0x80, at) + 1:  # just past the top byte of a marked lane
            yield block.rows[at // 4 - 1], unpack_from("<I", labels, at - 4)[0]
