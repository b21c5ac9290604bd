"""Lanes: label a whole block of points with a few operations on big integers.

Each column of the block is rounded to a grid and packed into one integer, in which each point has
32 bits of its own, called its lane. One multiplication or addition of such integers, which Python
does in C, then serves every point.

Why it is right. Take a block with middle m, and any origin o. A point x is nearest to the center c
with the least score, which is |x - c|² without some terms that are the same for all c:
    score(x) = |m - c|² + 2 (x - m)·(o - c)

The score is linear in x, and we call the coordinates of o - c the center's slopes.

1. The block's home is the center nearest to m. A center that scores worse than the home all over
   a ball or a box around the block gets no point. Only the others, the rivals, are scored.
2. A score on the grid is off by a known bound. Every rival within that bound of a point's least
   score gives the point a vote. The truly nearest one always does, so a single vote is the true
   label. The few points with more votes are in doubt, and go to the plain scan.
3. Products of integers are exact. So when a center moves, we can update the old product of slopes
   and columns by the change in the slopes, and get what multiplying again would give.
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

Products = dict[int, tuple[list[int], int]]  # for some centers, the slopes and their `_product`

# The block's radius and the distance to the farthest rival are each cut into at most this many
# steps. A score then lies between -2**28 and 3·2**28, so it fits in a lane.
GRID = 2**14
ZERO = 2**29  # This is added to every score, so that no lane is negative.
DOUBT = 1 << 30  # This bit is set in a label that the grid cannot decide.
HUGE = 1e120  # Between 1 / HUGE and HUGE, products of two lengths neither overflow nor vanish.
UNDERFLOW = 1e-290  # This is more than a square can lose by being too small for a double.
SLACK = 1 + 2.0**-40  # This factor amply covers the error of `math.dist`, a few parts in 2**53.
MOST_STEPS = 2**54  # A score is computed in doubles only from terms of at most this many steps.
ROUNDING_STEPS = 100  # The rounding of those doubles then moves it by fewer steps than this.
FAR = 100  # A point this many times the usual distance from its block is packed separately.
BOX_DIMENSIONS = 8  # In more dimensions, a box rules out hardly any center that the ball does not.
KNOWN_PER_COLUMN = 16  # More products than this for each column take more memory than the points.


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
    """Pack these rows. Outliers are packed separately, or they would make the grid too coarse."""
    while rows:
        block = [points[i] for i in rows]
        gaps = list(map(dist, block, repeat(block[len(block) // 2])))
        sample = sorted(filter(None, gaps[:: len(rows) // SAMPLE + 1])) or [0.0]
        limit = FAR * sample[len(sample) // 4]  # The lower quartile stands for the usual distance.
        if len(rows) <= SAMPLE or not 0 < limit < max(gaps):
            yield Lanes(block, rows)
            return
        near = [i for i, gap in zip(rows, gaps) if gap <= limit]
        yield Lanes([points[i] for i in near], near)
        rows = [i for i, gap in zip(rows, gaps) if gap > limit]


class Lanes:
    """A block of points, with each column packed into one integer.

    `middle` and `radius` describe a ball that holds the points, and `sides` a box, if there are
    few dimensions. `ones`, `tops`, `doubts`, `zeros` and `error` have one value in every lane.
    """

    def __init__(self, points: list[Row], rows: Sequence[int]) -> None:
        self.rows = rows
        columns = list(zip(*points))
        self.few_columns = few = len(columns) <= BOX_DIMENSIONS
        seen = columns if few else zip(*points[:: len(points) // SAMPLE + 1])
        ends = [(min(column), max(column)) for column in seen]
        self.middle = tuple([low / 2 + high / 2 for low, high in ends])
        self.sides = [2 * max(b - m, m - a) * SLACK for (a, b), m in zip(ends, self.middle) if few]
        self.radius = max(max(map(dist, points, repeat(self.middle))) * SLACK, 1 / HUGE)
        self.step = _power_above(min(self.radius, HUGE)) / GRID

        self.ones = int.from_bytes(b"\1\0\0\0" * len(points), "little")
        self.tops, self.doubts, self.zeros = self.ones << 31, self.ones * DOUBT, self.ones * ZERO
        self.columns = list(map(self._pack, columns, self.middle)) if self.radius < HUGE else []
        # Both factors of a score are at most GRID steps long, and rounding to the grid moves each
        # by at most √d / 2. So a score is off by at most GRID·√d + d / 4, plus the rounding of
        # doubles. We compare two scores, so we allow twice that.
        d = len(columns)
        self.error = ceil(2 * (GRID * sqrt(d) + d / 4 + ROUNDING_STEPS)) * self.ones

    def _pack(self, column: Sequence[Number], middle: float) -> int:
        """Round each value's distance from `middle` to whole steps, and put it in its lane."""
        # A double just above 2**52 steps can hold only whole steps, and its low 32 bits count them.
        # So one addition does the rounding. The extra 2 * GRID keeps the count positive.
        lift = (2**52 + 2 * GRID) * self.step
        doubles = struct.pack(f"<{len(column)}d", *[x - middle + lift for x in column])
        low_halves = array("I", doubles)[::2].tobytes()
        return int.from_bytes(low_halves, "little") - 2 * GRID * self.ones

    def labels(self, centers: Sequence[Row], known: Products) -> int:
        """Return lanes with each point's nearest center, or with DOUBT set where that is unclear.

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
        # In few dimensions the origin is the home, whose own score is then zero at no cost. In
        # many it is the middle, which never moves, so the products in `known` stay of use.
        origin = centers[home] if self.few_columns else self.middle
        span = max(1 / HUGE, *map(dist, repeat(origin), itemgetter(*rivals)(centers)))
        zoom = GRID / (span if self.few_columns else _power_above(span))
        unit = zoom / (2 * self.step)
        if (least + span) ** 2 * unit > MOST_STEPS:
            return self.doubts
        scores = [self.zeros] if self.few_columns else []  # The home is the first rival.
        for j in rivals[len(scores) :]:
            score = (floor((gaps[j] * gaps[j] - least * least) * unit) + ZERO) * self.ones
            if self.few_columns:
                for column, o, c in zip(self.columns, origin, centers[j]):
                    score += column * floor((o - c) * zoom + 0.5)
            else:
                slopes = [floor((o - c) * zoom + 0.5) for o, c in zip(origin, centers[j])]
                known[j] = slopes, self._product(slopes, *known.get(j, ([0] * len(slopes), 0)))
                score += known[j][1]
            scores.append(score)
        if len(known) > KNOWN_PER_COLUMN * len(self.columns):
            known.clear()
        return self._vote(rivals, scores)

    def _product(self, slopes: list[int], old_slopes: list[int], old_product: int) -> int:
        """Return the sum of each column times its slope, by updating the sum for the old slopes.

        Columns whose slopes changed by the same amount are added up, and multiplied only once.
        """
        shared: dict[int, int] = {}
        for column, change in zip(self.columns, map(sub, slopes, old_slopes)):
            if change:
                shared[change] = shared[change] + column if change in shared else column
        product: int = sum(map(mul, shared, shared.values()), old_product)
        return product

    def _rivals(self, centers: Sequence[Row], gaps: list[float], home: int) -> list[int]:
        """The centers that might win a point, from the home outward."""
        least, width, h = gaps[home], 2 * self.radius, centers[home]
        # SLACK, here and in the block's radius and sides, covers all rounding.
        reach, home_square = (least + width) * SLACK, least * least * SLACK + UNDERFLOW
        rivals = []
        for j in [j for j, gap in enumerate(gaps) if gap <= reach]:
            # `lead` is how much better the home scores at the middle. The center is a rival only
            # if it can make that up somewhere in the ball, and also somewhere in the box.
            lead, c = gaps[j] * gaps[j] - home_square, centers[j]
            if lead <= width * dist(h, c):
                for side, a, b in zip(self.sides, h, c):
                    lead -= side * abs(a - b)
                if lead <= 0 or not self.few_columns:
                    rivals.append(j)
        return sorted(rivals, key=gaps.__getitem__)

    def _vote(self, rivals: list[int], scores: list[int]) -> int:
        """Label each point with the rival that votes for it, and set DOUBT if several do."""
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
    """Return the next power of two, which scales a double exactly and seldom changes in a run."""
    return 2.0 ** frexp(length)[1]
