"""Lanes: label a whole block of points with a few operations on big integers.

Each column of the block is rounded to a grid and packed into one integer, with a 32-bit lane for
each point. A multiplication or an addition, in C, then serves every point.

Why it is right. Take a block with middle m and radius r, and any origin o. A point x is nearest to
the center c with the least score. That is |x - c|², less some terms that are the same for all c:

    score(x) = |m - c|² + 2 (x - m)·(o - c)

1. The block's home is the center nearest to m. A center that scores worse than the home all over
   the block's ball, or all over its box, gets no point. Only the others, the rivals, are scored.
2. A score on the grid is off by a known bound. Every rival within that bound of a point's least
   score gives the point a vote. The truly nearest one always does, so a single vote is the true
   label. The few points with more votes are in doubt, and go to the plain scan.
3. Products of integers are exact, so to add the product of a change equals multiplying afresh.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterator, Sequence
from itertools import repeat
from math import ceil, dist, floor, frexp, sqrt
from operator import itemgetter, mul, sub

from ..lloyd import Number, Row
from .tree import SAMPLE

Products = dict[int, tuple[list[int], int]]  # for some centers: the slopes, and their product

GRID = 2**14  # steps to a radius, and to the farthest rival: a score is from -2**28 to 3·2**28
ZERO = 2**29  # added to every score, so that no lane is negative
DOUBT = 1 << 30  # set in a label that the grid cannot decide
HUGE = 1e120  # between 1 / HUGE and HUGE, products of two lengths neither overflow nor vanish
SLACK = 1 + 2.0**-40  # ample: `math.dist` is off by a few parts in 2**53
FAR = 100  # times the usual distance: a point nearer than this leaves the grid fine enough
BOX_DIMENSIONS = 8  # in more than these, a box rules out hardly a center that the ball does not


def pack(values: Sequence[int], code: str) -> int:
    """One integer with a lane for each value, of 32 bits (code "I") or 64 ("Q").

    >>> hex(pack([1, 2], "I")), unpack(pack([1, 2], "I") * 3, 2, "I")
    ('0x200000001', (3, 6))
    """
    return int.from_bytes(struct.pack(f"<{len(values)}{code}", *values), "little")


def unpack(lanes: int, count: int, code: str) -> tuple[int, ...]:
    layout = f"<{count}{code}"
    return struct.unpack(layout, lanes.to_bytes(struct.calcsize(layout), "little"))


def lowest(values: Sequence[int], tops: int) -> int:
    """The least value in each lane. `tops` has each lane's top bit, which no value may use."""
    least, top = values[0] | tops, (tops & -tops).bit_length() - 1
    for value in values[1:]:
        if lower := (least - value) & tops:  # a top bit survives where nothing is borrowed
            least ^= (least ^ value) & (lower - (lower >> top))
    return least ^ tops


def in_lanes(points: Sequence[Row], rows: Sequence[int]) -> Iterator[Lanes]:
    """Pack these rows. Far ones go apart, or they would make the grid too coarse for the rest."""
    while rows:
        block = [points[i] for i in rows]
        gaps = list(map(dist, block, repeat(block[len(block) // 2])))
        sample = sorted(filter(None, gaps[:: len(rows) // SAMPLE + 1])) or [0.0]
        limit = FAR * sample[len(sample) // 4]
        if len(rows) <= SAMPLE or not 0 < limit < max(gaps):
            yield Lanes(block, rows)
            return
        near = [i for i, gap in zip(rows, gaps) if gap <= limit]
        yield Lanes([points[i] for i in near], near)
        rows = [i for i, gap in zip(rows, gaps) if gap > limit]


class Lanes:
    """Some rows of a table of doubles, packed."""

    def __init__(self, points: list[Row], rows: Sequence[int]) -> None:
        self.rows = rows
        columns = list(zip(*points))
        self.few = few = len(columns) <= BOX_DIMENSIONS
        seen = columns if few else zip(*points[:: len(points) // SAMPLE + 1])
        ends = [(min(column), max(column)) for column in seen]
        self.middle = tuple([low / 2 + high / 2 for low, high in ends])
        self.sides = [2 * max(b - m, m - a) * SLACK for (a, b), m in zip(ends, self.middle) if few]
        self.radius = max(max(map(dist, points, repeat(self.middle))) * SLACK, 1 / HUGE)
        self.step = _power_above(min(self.radius, HUGE)) / GRID

        self.ones = int.from_bytes(b"\1\0\0\0" * len(points), "little")
        self.tops, self.doubts, self.zeros = self.ones << 31, self.ones * DOUBT, self.ones * ZERO
        self.columns = list(map(self._pack, columns, self.middle)) if self.radius < HUGE else []
        # Both factors of a score are at most GRID steps long, and rounding moves each by at most
        # √d / 2. So it is off by at most GRID·√d + d / 4, and 100 for doubles. We compare two.
        self.error = ceil(2 * (GRID * sqrt(len(columns)) + len(columns) / 4 + 100)) * self.ones

    def _pack(self, column: Sequence[Number], middle: float) -> int:
        # Next to 2**52 steps, a double holds whole steps only, and its low 32 bits count them.
        lift = (2**52 + 2 * GRID) * self.step
        doubles = struct.pack(f"<{len(column)}d", *[x - middle + lift for x in column])
        low_halves = array("I", doubles)[::2].tobytes()
        return int.from_bytes(low_halves, "little") - 2 * GRID * self.ones

    def labels(self, centers: Sequence[Row], known: Products) -> int:
        """In each point's lane, the index of its nearest center, or some number with DOUBT set.

        `known` is brought up to date. It saves work on the centers that moved little or not at all.
        """
        gaps = list(map(dist, repeat(self.middle), centers))
        least = min(gaps)
        if max(least, self.radius) >= HUGE:
            return self.doubts
        home = gaps.index(least)
        rivals = self._rivals(centers, gaps, home)
        if len(rivals) == 1:
            return home * self.ones
        # In few dimensions it pays that the home's slopes are zero; in many, that slopes last.
        origin = centers[home] if self.few else self.middle
        span = max(1 / HUGE, *map(dist, repeat(origin), itemgetter(*rivals)(centers)))
        zoom = GRID / (span if self.few else _power_above(span))
        unit = zoom / (2 * self.step)
        if (least + span) ** 2 * unit > 2**54:  # below this, doubles round by under 100 steps
            return self.doubts
        scores = [self.zeros] if self.few else []  # the home's score comes first
        for j in rivals[len(scores) :]:
            score = (floor((gaps[j] * gaps[j] - least * least) * unit) + ZERO) * self.ones
            if self.few:
                for column, o, c in zip(self.columns, origin, centers[j]):
                    score += column * floor((o - c) * zoom + 0.5)
            else:
                slopes = [floor((o - c) * zoom + 0.5) for o, c in zip(origin, centers[j])]
                known[j] = slopes, self._product(slopes, *known.get(j, ([0] * len(slopes), 0)))
                score += known[j][1]
            scores.append(score)
        if len(known) > 16 * len(self.columns):  # more memory than the points themselves take
            known.clear()
        return self._vote(rivals, scores)

    def _product(self, slopes: list[int], old_slopes: list[int], old_product: int) -> int:
        """The sum of each column times its slope. Columns with the same change are added first."""
        shared: dict[int, int] = {}
        for column, change in zip(self.columns, map(sub, slopes, old_slopes)):
            if change:
                shared[change] = shared[change] + column if change in shared else column
        product: int = sum(map(mul, shared, shared.values()), old_product)
        return product

    def _rivals(self, centers: Sequence[Row], gaps: list[float], home: int) -> list[int]:
        """The centers that might win a point, from the home outward."""
        least, width, h = gaps[home], 2 * self.radius, centers[home]
        # SLACK, here and in the block's sizes, covers all rounding; 1e-290 covers underflow.
        reach, home_square = (least + width) * SLACK, least * least * SLACK + 1e-290
        rivals = []
        for j in [j for j, gap in enumerate(gaps) if gap <= reach]:
            lead, c = gaps[j] * gaps[j] - home_square, centers[j]
            if lead <= width * dist(h, c):
                for side, a, b in zip(self.sides, h, c):
                    lead -= side * abs(a - b)
                if lead <= 0 or not self.few:
                    rivals.append(j)
        return sorted(rivals, key=gaps.__getitem__)

    def _vote(self, rivals: list[int], scores: list[int]) -> int:
        tops = self.tops
        bar = lowest(scores, tops) + self.error | tops
        voted = doubts = labels = 0
        for j, score in zip(rivals, scores):
            if votes := (bar - score) & tops:
                doubts |= voted & votes
                voted |= votes
                labels |= votes * j
        return labels >> 31 | doubts >> 1


def _power_above(length: float) -> float:
    """A power of two: multiplying by it is exact, and it seldom changes from pass to pass."""
    return 2.0 ** frexp(length)[1]
