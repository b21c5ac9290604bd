"""The plain scan: `lloyd.assign` and `lloyd.update`, with the inner loops in C.

Why it is right. Doubles measure every point against every center, and decide only where they
cannot be wrong; integers decide the rest. Totals are exact integers, and a mean is rounded once.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import dist, hypot

from ..dataset import Dataset, Sums, group
from ..exact import Totals, integer_rows, squared_gap
from ..lloyd import Centers, Row
from .lanes import DOUBT, Lanes, in_lanes, unpack
from .lanes import SLACK as SLACK

# Among subnormals, math.dist is off by a few times 2**-1074. So a distance above
# `best * SLACK + TINY` is truly longer than `best`, with a wide margin.
TINY = 2.0**-1070
FEW_POINTS = 50  # The plain scan labels this many points before a faster one could be set up.
MANY_CENTERS = 30  # With more centers than this, or than dimensions, packing pays in one pass.
CHUNK = 4096  # Lanes of this many points hide Python's overhead, and still fit in the cache.


class Scan:
    """Finds the labels, means and inertia that any centers give to one table of doubles.

    This class measures every point against every center, and its subclasses skip some of the work.
    Every method is a function of its arguments alone: what a Scan remembers only saves time.
    """

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._centers: Centers = ()
        self._labels: list[int] = []

    @cached_property
    def sums(self) -> Sums:
        return self.data.sums

    def labels(self, centers: Centers) -> Sequence[int]:
        """Each point's nearest center."""
        if centers != self._centers:
            self._centers, self._labels = centers, self._nearest(centers)
        return self._labels

    def totals(self, centers: Centers) -> Sequence[Totals]:
        """The exact totals of each center's points."""
        return list(map(self.sums.totals, group(self.labels(centers), len(centers))))

    def means(self, centers: Centers) -> list[Row | None]:
        """The mean of each center's points, or None where they weigh nothing."""
        return list(map(self.sums.mean, self.totals(centers)))

    def inertia(self, centers: Centers, about: Centers | None = None) -> Fraction:
        """The exact inertia of these centers' clusters, measured from `about` if that is given."""
        return self.sums.inertia(self.totals(centers), about or centers)

    def _nearest(self, centers: Centers) -> list[int]:
        return point_by_point(self.data, centers)


class Packed:
    """A table of doubles in lanes, to be labelled a few times. Lloyd's many passes use `Blocks`."""

    def __init__(self, data: Dataset) -> None:
        rows = range(len(data))
        self.data = data
        self.blocks = [
            lanes for i in rows[::CHUNK] for lanes in in_lanes(data.points, rows[i : i + CHUNK])
        ]

    def labels(self, centers: Sequence[Row]) -> list[int]:
        """`lloyd.nearest` for every point."""
        packed = [block.labels(centers, {}) for block in self.blocks]
        return labels_in(self.data, self.blocks, packed, centers)


def labels_in(
    data: Dataset, blocks: list[Lanes], packed: list[int], centers: Sequence[Row]
) -> list[int]:
    """Unpack the labels that these blocks gave, and settle those in doubt."""
    labels = [0] * len(data)
    for block, lanes in zip(blocks, packed):
        for i, label in zip(block.rows, unpack(lanes, len(block.rows), "I")):
            labels[i] = label
    if doubtful := [i for i, label in enumerate(labels) if label >= DOUBT]:
        for i, label in zip(doubtful, point_by_point(data.part(doubtful), centers)):
            labels[i] = label
    return labels


def nearest_of_doubles(data: Dataset, centers: Sequence[Row]) -> list[int]:
    """`lloyd.nearest` for every point, where points and centers are doubles."""
    d, k = data.dimensions, len(centers)
    if len(data) > FEW_POINTS + d and k > min(d, MANY_CENTERS):
        return Packed(data).labels(centers)
    return point_by_point(data, centers)


def point_by_point(data: Dataset, centers: Sequence[Row]) -> list[int]:
    """`lloyd.nearest` for every point, where points and centers are doubles, without lanes."""
    return _screened(data, centers, data.points, centers, [TINY] * len(centers))


def nearest_of_numbers(data: Dataset, centers: Sequence[Row]) -> list[int]:
    """`lloyd.nearest` for every point, where the numbers may be integers or fractions."""
    try:
        points, rough = data.doubles, [tuple(map(float, center)) for center in centers]
    except OverflowError:
        return [_closest(point, centers) for point in data.points]
    # Rounding to doubles moves a point or center by up to 2**-53 of its length. We allow 32 times
    # that, since the point and both of the centers that are compared may have moved.
    blur = [hypot(*center) * 2.0**-48 + TINY * len(center) for center in rough]
    return _screened(data, centers, points, rough, blur)


def _screened(
    data: Dataset,
    centers: Sequence[Row],
    rough_points: Sequence[Row],
    rough_centers: Sequence[Row],
    blur: Sequence[float],
) -> list[int]:
    """Label the points by their rough copies in doubles, and settle close calls in integers.

    `blur[j]` bounds the error in a distance near center j, beyond what SLACK covers.
    """
    if len(centers) == 1:
        return [0] * len(data)
    labels: list[int] = []
    for gaps in zip(*[map(dist, rough_points, repeat(center)) for center in rough_centers]):
        ranked = sorted(gaps)
        label = gaps.index(ranked[0])
        limit = ranked[0] * SLACK + blur[label]
        if ranked[1] <= limit:  # The two nearest centers are too close for doubles to rank.
            close = [j for j, gap in enumerate(gaps) if gap <= limit]
            label = close[_closest(data.points[len(labels)], [centers[j] for j in close])]
        labels.append(label)
    return labels


def _closest(point: Row, centers: Sequence[Row]) -> int:
    """`lloyd.nearest` in integers, which keeps a table full of ties from being slow."""
    (own, *others), _ = integer_rows([point, *centers])
    squares = [squared_gap(own, center) for center in others]
    return squares.index(min(squares))
