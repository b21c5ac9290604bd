"""Two dimensions or more: settle whole blocks of nearby points by their margins.

Why it is right. Take a block with middle m and radius r, and its home h, the center nearest to m.
A point x is nearer to h than to another center c by this margin, which is linear in x:

    margin(x) = |x - c|² - |x - h|² = (|m - c|² - |m - h|²) + 2 (x - m)·(h - c)

1. If the margin is positive all over the block's ball, or all over its box, then c gets no point
   of the block. Only the other centers, the rivals, are looked at.
2. The margins of the rivals are worked out for all points at once, on a coarse grid. Each column of
   the block is one big integer with a 32-bit lane for each point, so a multiplication or an
   addition, in C, serves every lane. The grid's error has a known bound.
3. Every center within that bound of a point's least margin gives the point a vote. The truly
   nearest one always does, so a single vote is the true label. The few points with more votes go
   to the plain scan.

Totals are exact integers, so adding and taking away the points that moved equals summing afresh.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from itertools import repeat
from math import ceil, dist, floor, fsum, sqrt
from operator import add, mul, sub

from ..dataset import Dataset, Totals
from ..lloyd import Centers
from .cutting import cut
from .scan import SLACK, Scan, nearest_of_doubles

GRID = 2**14  # steps to a radius: a margin is then within 2 * GRID**2 = 2**29 steps of zero
VOTE = 2**15  # a vote for center j is VOTE + j, so one vote is below 2 * VOTE, and two are not
MAX_K = VOTE - 1  # up to here, the votes of all centers fit one lane
HUGE = 1e100  # between 1 / HUGE and HUGE, products of two lengths neither overflow nor vanish


class Block:
    """Nearby points, with each column packed into one integer."""

    def __init__(self, data: Dataset, rows: list[int]) -> None:
        points = [data.points[i] for i in rows]
        columns = list(zip(*points))
        ends = [(min(column), max(column)) for column in columns]
        self.rows = rows
        self.middle = tuple([(low + high) / 2 for low, high in ends])
        self.sides = [2 * max(b - m, m - a) * SLACK for (a, b), m in zip(ends, self.middle)]
        self.radius = max(max(map(dist, points, repeat(self.middle))) * SLACK, 1 / HUGE)

        self.ones = _pack([1] * len(rows))
        self.tops = self.ones << 31
        self.zero = self.ones << 29  # added to every margin, so that no lane is negative
        zoom, lift, lifts = GRID / self.radius, GRID + 0.5, GRID * self.ones
        self.columns = [
            _pack([floor((x - m) * zoom + lift) for x in column]) - lifts
            for column, m in zip(columns, self.middle)
        ]
        # x - m and h - c are at most GRID steps long, and rounding moves each by at most √d / 2.
        # So a margin is off by at most GRID·√d + d / 4, and 100 for doubles. We compare two.
        self.error = ceil(2 * (GRID * sqrt(len(ends)) + len(ends) / 4 + 100)) * self.ones
        self.opening_bar = self.tops + self.zero + self.error

    def votes(self, centers: Centers) -> int:
        """In each point's lane, the sum of its votes; no votes where doubles cannot be trusted."""
        gaps = list(map(dist, repeat(self.middle), centers))
        least = min(gaps)
        if least > HUGE:
            return 0
        home = gaps.index(least)
        rivals, span = self._rivals(centers, gaps, home)
        if not rivals:
            return (VOTE + home) * self.ones
        zoom = GRID / max(span, 1 / HUGE)
        unit = zoom * GRID / (2 * self.radius)
        if gaps[rivals[-1]] ** 2 * unit > 2**54:  # below this, its rounding is within 100 steps
            return 0

        # Each lane of `bar` holds 2**31 + error + the least margin so far. Take a margin from
        # it, and the lane's top bit stays set just where that margin is within the error.
        bar, tops, ones = self.opening_bar, self.tops, self.ones
        voters = [(home, self.zero)]
        for j in rivals:
            lead = floor((gaps[j] * gaps[j] - least * least) * unit) + 2**29
            slopes = [round((h - c) * zoom) for h, c in zip(centers[home], centers[j])]
            margin = sum(map(mul, self.columns, slopes), lead * ones)
            excess = bar - margin
            if excess & tops:
                voters.append((j, margin))
                excess -= self.error
                lower = excess & tops
                bar -= excess & (lower - (lower >> 31))  # the lane-wise minimum
        return sum([((bar - margin) & tops) * (VOTE + j) for j, margin in voters]) >> 31

    def _rivals(self, centers: Centers, gaps: list[float], home: int) -> tuple[list[int], float]:
        """The centers that might win a point, nearest first, and how far any is from home."""
        least, width, h = gaps[home], 2 * self.radius, centers[home]
        # SLACK, here and in the block's sizes, covers all rounding; 1e-290 covers underflow.
        reach, home_square = (least + width) * SLACK, least * least * SLACK + 1e-290
        rivals, span = [], 0.0
        for j, gap in enumerate(gaps):
            if gap <= reach and j != home:
                lead, apart = gap * gap - home_square, dist(h, centers[j])
                if lead <= width * apart and (
                    lead <= fsum(map(mul, self.sides, map(abs, map(sub, h, centers[j]))))
                ):
                    rivals.append(j)
                    span = max(span, apart)
        rivals.sort(key=gaps.__getitem__)
        return rivals, span


class Blocks(Scan):
    def __init__(self, data: Dataset, k: int, size: int) -> None:
        super().__init__(data)
        self.blocks = [Block(data, rows) for rows in cut(data, size)]
        self._labels = [k] * len(data)  # k stands for "no cluster yet"
        self._votes = [(VOTE + k) * block.ones for block in self.blocks]  # the labels, in lanes
        self._totals: list[Totals] = [(0,) * (data.dimensions + 1)] * k

    def labels(self, centers: Centers) -> Sequence[int]:
        self._move_to(centers)
        return self._labels[:]

    def totals(self, centers: Centers) -> Sequence[Totals]:
        self._move_to(centers)
        return self._totals[:]

    def _move_to(self, centers: Centers) -> None:
        if centers == self._centers:
            return
        self._centers = centers
        labels, sums = self._labels, self.sums
        joined: list[list[int]] = [[] for _ in centers]
        left: list[list[int]] = [[] for _ in range(len(centers) + 1)]
        for i, label in self._changes():
            left[labels[i]].append(i)
            joined[label].append(i)
            labels[i] = label
        for change, groups in (add, joined), (sub, left[:-1]):
            for j, members in enumerate(groups):
                if members:
                    self._totals[j] = tuple(map(change, self._totals[j], sums.totals(members)))

    def _changes(self) -> Iterator[tuple[int, int]]:
        """The row number and the new label of each point that moves."""
        labels, unsure = self._labels, []
        for b, block in enumerate(self.blocks):
            votes = block.votes(self._centers)
            changed, self._votes[b] = votes ^ self._votes[b], votes
            while changed:  # from the highest lane down
                shift = (changed.bit_length() - 1) & -32
                bits, i = changed >> shift, block.rows[shift >> 5]
                changed ^= bits << shift
                vote = (VOTE + labels[i]) ^ bits
                if VOTE <= vote < 2 * VOTE:
                    yield i, vote - VOTE
                else:
                    unsure.append((i, b, shift, vote))
        if unsure:
            points = Dataset.of([self.data.points[i] for i, *_ in unsure])
            for (i, b, shift, vote), label in zip(
                unsure, nearest_of_doubles(points, self._centers)
            ):
                self._votes[b] += (VOTE + label - vote) << shift
                if label != labels[i]:
                    yield i, label


def _pack(lanes: list[int]) -> int:
    return int.from_bytes(struct.pack(f"<{len(lanes)}I", *lanes), "little")
