"""Lay points flat: a strip for one dimension, a scatter for two, principal components for more."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import repeat
from math import ceil, dist, fsum, hypot
from operator import add, mul
from random import Random

from ..clustering.scaling import Globe, Normalize, Scaling, Standardize, places_among
from ..dataset import Dataset
from ..lloyd import Number, Row
from .axes import Axis, Panel
from .svg import XY

Vector = list[float]
NUMBER_LINE = 60  # up to so many points in one dimension stand on a line; more are scattered
LANES = 12  # in one dimension, centers are drawn at this many heights, to keep them apart
WORK = 4_000_000  # multiplications to spend on the covariance; past that, rows are sampled
WIDE = 100  # with more columns, the covariance matrix costs more than it saves


class View:
    """The `positions` of all points, in pixels, and the `panel` that holds them.

    Points and centers are given in the caller's units. Where it can, the view shows distances as
    the run measured them, after `scaling`.
    """

    def __init__(
        self,
        data: Dataset,
        scaling: Scaling | None,
        names: Sequence[str],
        centers: Sequence[Row],
        room: tuple[int, int],
        size: int = 12,
    ) -> None:
        if isinstance(scaling, Normalize):  # its centers lie among the scaled rows, so draw those
            data, names = scaling.apply(data), [f"{name} (normalized)" for name in names]
        self.data, self.scaling, (width, height) = data, scaling, room
        columns: Sequence[Sequence[Number]] = data.columns()
        factors = scaling.scales if isinstance(scaling, Standardize) else (1,) * len(columns)
        scales = [Fraction(x) for x in factors]
        self.components = Components(columns, scales) if len(columns) > 2 else None
        self.is_globe = isinstance(scaling, Globe)
        if self.is_globe:
            self._west = min((-180, 0), key=lambda west: _width(columns[1], west))
            columns = [columns[0], [_east_of(self._west, x) for x in columns[1]]]
            if self._west == 0:
                names = [names[0], f"{names[1]} (degrees east, 0 to 360)"]
        is_map = self.is_globe or places_among(names) == tuple(names)  # longitude goes across
        self._order = slice(None, None, -1 if is_map else 1)
        if self.components:
            columns, scales = self.components.scores, [Fraction(1)] * 2
            axes = self.components.axes(names, list(map(self._flat, centers)))
        else:
            columns, names, scales = columns[self._order], names[self._order], scales[self._order]
            axes = list(map(Axis.around, names, columns, zip(*map(self._flat, centers))))

        self.number_line = len(axes) == 1 and len(data) <= NUMBER_LINE
        # The distance that one pixel upward stands for, divided by that of one pixel across.
        self.stretch = Fraction(0)
        if len(axes) == 1:
            # The centers' lanes lie under a number line's points, or across a strip's.
            self._lanes = 2 * size * min(len(centers), LANES)  # their height, in pixels
            height = self._lanes + 90 if self.number_line else max(self._lanes, 220)
            self.panel = Panel(axes[0], None, width, height, size)
        else:
            x, y = axes
            across, up = x.span / scales[0] / width, y.span / scales[1] / height  # for each pixel
            self.stretch = up / across
            if 1 / 3 <= self.stretch <= 2:  # use one scale, so that distances look true
                pixel, self.stretch = max(across, up), Fraction(1)
                height = max(ceil(height * up / pixel), height * 2 // 3)
                x, y = x.widened(pixel * width * scales[0]), y.widened(pixel * height * scales[1])
            self.panel = Panel(x, y, width, height, size)

        self.radius = round(2 * max(2, min(6, 11 / len(data) ** 0.2))) / 2  # of a point's mark
        xs = self.panel.x.shares(columns[0])
        ys = self.panel.y.shares(columns[1]) if self.panel.y else self._heights(xs)
        self.positions = list(map(self.panel.position, xs, ys))

    def center_positions(self, centers: Sequence[Row]) -> list[XY]:
        """Where the centers lie, which may be far outside the panel."""
        panel, flat = self.panel, list(map(self._flat, centers))
        if panel.y:
            return [panel.position(panel.x.share(x), panel.y.share(y)) for x, y in flat]
        top = (panel.height - self._lanes) / (1 if self.number_line else 2)
        return [
            (panel.x.share(x) * panel.width, top + (2 * (j % LANES) + 1) * panel.size)
            for j, (x,) in enumerate(flat)
        ]

    def visible(self, sample: int, cell: int) -> list[int]:
        """The rows to draw. A random sample shows where points are dense, and one more point
        from each square of `cell` pixels makes sure that no outlier is lost."""
        rows, positions = list(range(len(self.positions))), self.positions
        Random(0).shuffle(rows)
        cells = {(positions[i][0] // cell, positions[i][1] // cell): i for i in reversed(rows)}
        return sorted({*rows[:sample], *cells.values()})

    def radii(self, rows: Sequence[int]) -> list[float]:
        """A mark's area is in proportion to its point's weight, but no mark is too small to see."""
        weights = self.data.weights
        if not weights or min(weights) == (most := max(weights)):
            return [self.radius] * len(rows)
        return [max(1.5, round(4 * self.radius * (weights[i] / most) ** 0.5) / 2) for i in rows]

    def _flat(self, row: Row) -> Row:
        if self.is_globe:
            row = row[0], _east_of(self._west, row[1])
        return self.components.of(row) if self.components else row[self._order]

    def _heights(self, xs: Vector) -> Vector:
        """Height means nothing in a strip. It only keeps points from hiding each other."""
        if not self.number_line:
            draw = Random(0).random
            return [0.06 + 0.88 * draw() for _ in xs]
        gap, levels = 2 * self.radius + 1, list[int]()
        for x in xs:
            taken = {level for u, level in zip(xs, levels) if abs(u - x) * self.panel.width < gap}
            levels.append(min(set(range(len(taken) + 1)) - taken))
        step = min(gap, 60 / (max(levels) or 1))  # in pixels
        return [(self._lanes + 18 + level * step) / self.panel.height for level in levels]


def _east_of(west: int, longitude: Number) -> Number:
    """The same longitude on a map whose left edge is at `west`."""
    return west + (longitude - west) % 360


def _width(longitudes: Sequence[Number], west: int) -> Number:
    """How wide that map is. Places around the Pacific fit better on one that starts at 0."""
    places = [_east_of(west, x) for x in longitudes]
    return round(float(max(places) - min(places)), 6)


class Components:
    """The first two principal components: the flat view that keeps the most of the variance.

    A point's two `scores` are its coordinates in that view. They are measured in a `unit` as
    large as the data's range, so that huge or tiny values do not overflow.
    """

    def __init__(self, columns: Sequence[Sequence[Number]], scales: Sequence[Fraction]) -> None:
        axes = [Axis.around("", column) for column in columns]
        varied = [a.span / scale for a, scale, c in zip(axes, scales, columns) if min(c) < max(c)]
        self.unit = max(varied, default=Fraction(1))
        self._axes = [axis.widened(self.unit * scale) for axis, scale in zip(axes, scales)]
        shares = [axis.shares(column) for axis, column in zip(self._axes, columns)]
        self._means = [fsum(column) / len(column) for column in shares]
        centered = [[x - mean for x in column] for column, mean in zip(shares, self._means)]
        self._directions = _directions(centered)
        self.scores = [_combine(centered, direction) for direction in self._directions]
        total = fsum(_dot(column, column) for column in centered)
        self.explained = [_dot(score, score) / (total or 1) for score in self.scores]

    def of(self, row: Row) -> Row:
        """The two scores of any other point, such as a center."""
        centered = [axis.share(x) - mean for axis, x, mean in zip(self._axes, row, self._means)]
        return tuple(_dot(centered, direction) for direction in self._directions)

    def axes(self, names: Sequence[str], centers: Sequence[Row]) -> list[Axis]:
        """The two axes. Each title names the columns that weigh most in that direction."""
        axes = []
        for i, direction in enumerate(self._directions):
            ranked = sorted(zip(direction, names), key=lambda term: -round(abs(term[0]), 2))
            terms = [f"{'-+'[w > 0]} {abs(w):.2f}·{name}" for w, name in ranked if abs(w) > 0.005]
            formula = " ".join([*terms[:3], "+ …"] if terms[3:] else terms).removeprefix("+ ")
            name = f"principal component {i + 1} ({self.explained[i]:.1%} of variance): {formula}"
            axis = Axis.around(name, self.scores[i], [center[i] for center in centers])
            axes.append(replace(axis, unit=self.unit))
        return axes


def _directions(columns: list[Vector]) -> list[Vector]:
    """The two directions of most variance, as unit vectors. Each column's mean must be 0.

    This is power iteration: multiplying by the covariance, again and again, turns any vector
    toward the direction of most variance. The second is held at right angles to the first.
    """
    n, d, random = len(columns[0]), len(columns), Random(0)
    size = max(200, WORK // d**2)
    if n > size:  # the farthest points are kept, since a few of them can hold all the variance
        lengths = list(map(hypot, *columns))
        ranked = sorted(range(n), key=lengths.__getitem__, reverse=True)
        far, rest = ranked[: size // 4], random.sample(ranked[size // 4 :], size - size // 4)
        boost = ((n - len(far)) / len(rest)) ** 0.5  # each sampled row stands for several
        columns = [[c[i] for i in far] + [c[i] * boost for i in rest] for c in columns]
    covariance = [[_dot(a, b) for b in columns] for a in columns] if d <= WIDE else None

    def times_covariance(vector: Vector) -> Vector:
        rows, other = (covariance, vector) if covariance else (columns, _combine(columns, vector))
        return [_dot(row, other) for row in rows]

    found: list[Vector] = []
    for _ in range(2):
        vector = _orthonormal([random.random() - 0.5 for _ in range(d)], found)
        for _ in range(300 if covariance else 20):
            vector, before = _orthonormal(times_covariance(vector), found) or vector, vector
            if dist(vector, before) < 1e-9:
                break
        found.append(vector if max(vector, key=abs) > 0 else [-x for x in vector])
    return found


def _orthonormal(vector: Vector, others: list[Vector]) -> Vector:
    """The vector's part at right angles to the others, at length 1; [] if only noise is left."""
    noise = hypot(*vector) * 1e-10
    for other in others * 2:  # the second round removes the first one's rounding errors
        vector = _combine([vector, other], [1, -_dot(vector, other)])
    length = hypot(*vector)
    return [x / length for x in vector] if length > noise else []


def _combine(vectors: Sequence[Vector], factors: Vector) -> Vector:
    total = [0.0] * len(vectors[0])
    for vector, factor in zip(vectors, factors):
        total = list(map(add, total, map(mul, vector, repeat(factor))))
    return total


def _dot(a: Vector, b: Vector) -> float:
    total: float = sum(map(mul, a, b))
    return total
