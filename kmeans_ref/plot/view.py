"""Lay points flat: a strip for one dimension, a scatter for two, principal components for more."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from random import Random

from ..dataset import Dataset
from ..lloyd import Number, Row
from .axes import Axis, Panel, room_for
from .components import Components
from .look import Look, Units
from .scene import Spot

NUMBER_LINE = 60  # up to so many points in one dimension stand on a line; more are scattered


class View:
    """The `spots` of all points, in a panel that ends at `right` and is at most `height` high.

    The axes also make room for those `centers` that are not far from the points.
    """

    def __init__(
        self,
        data: Dataset,
        centers: Sequence[Row],
        look: Look,
        *,
        top: int,
        right: int,
        height: int,
        size: int = 12,
    ) -> None:
        d = data.dimensions
        columns: Sequence[Sequence[Number]] = data.columns()
        names = look.columns or ["x", "y"]
        units = look.units or [Units(), Units()]
        self.components = Components(columns) if d > 2 else None
        if self.components:
            columns, units = self.components.scores, [Units(0, self.components.unit)] * 2
            first, second = self.components.shares
            names = [
                f"principal component 1 ({first:.1%} of variance)",
                f"principal component 2 ({second:.1%})",
            ]
        axes = list(map(_axis, names, columns, zip(*map(self._flat, centers)), units))
        self.x, self.y = axes[0], axes[1] if d > 1 else None
        self.number_line = d == 1 and len(data) <= NUMBER_LINE
        if d == 1:
            height = 150 if self.number_line else 220

        left = room_for(self.y, height, size) + size  # widening may add a sign or a digit
        self.panel = Panel(left, top, right - left, height)
        if self.y and 1 / 3 <= self.stretch <= 2:  # one scale for both, so that near looks near
            unit = max(self.x.span / self.panel.width, self.y.span / height)
            height = max(ceil(self.y.span / unit), height * 2 // 3)
            self.x, self.y = self.x.widened(unit * (right - left)), self.y.widened(unit * height)
            self.panel = Panel(left, top, right - left, height)

        self.radius = radius_for(len(data))
        across = self.x.shares(columns[0])
        up = self.y.shares(columns[1]) if self.y else self._heights(across)
        self.spots = list(map(self.panel.spot, across, up))

    @property
    def stretch(self) -> Fraction:
        """How much more a pixel upward counts in a distance than a pixel across."""
        if not self.y:
            return Fraction(0)
        return (self.y.span / self.panel.height) / (self.x.span / self.panel.width)

    def spot(self, center: Row) -> Spot:
        """Where a center lies, which may be far outside the panel."""
        flat = self._flat(center)
        on_strip = 0.13 if self.number_line else 0.5  # under the points, or amid them
        up = self.y.share(flat[1]) if self.y else on_strip
        return self.panel.spot(self.x.share(flat[0]), up)

    def visible(self, sample: int, cell: int) -> list[int]:
        """The rows worth drawing: a fair sample, to show where points are dense, and one point
        from each `cell` by `cell` pixels, so that no outlier is lost."""
        rows, spots = list(range(len(self.spots))), self.spots
        Random(0).shuffle(rows)
        cells = {(spots[i][0] // cell, spots[i][1] // cell): i for i in reversed(rows)}
        return sorted({*rows[:sample], *cells.values()})

    def _flat(self, row: Row) -> Row:
        return self.components.of(row) if self.components else row

    def _heights(self, across: list[float]) -> list[float]:
        """Height means nothing in a strip. It only keeps points from hiding each other."""
        if not self.number_line:
            draw = Random(0).random
            return [0.06 + 0.88 * draw() for _ in across]
        gap, levels = 2 * self.radius + 1, list[int]()
        for x in across:
            taken = {up for u, up in zip(across, levels) if abs(u - x) * self.panel.width < gap}
            levels.append(min(set(range(len(taken) + 1)) - taken))
        step = min(gap / self.panel.height, 0.45 / (max(levels) or 1))
        return [0.38 + level * step for level in levels]


def radius_for(count: int) -> float:
    """Marks shrink as they grow many."""
    return round(2 * max(2, min(6, 11 / count**0.2))) / 2


def radii(weights: Sequence[Number] | None, rows: Sequence[int], radius: float) -> list[float]:
    """A mark's area follows its point's weight, down to a speck that can still be seen."""
    if not weights or min(weights) == max(weights):
        return [radius] * len(rows)
    heaviest = max(weights)
    return [max(1.5, round(4 * radius * (weights[i] / heaviest) ** 0.5) / 2) for i in rows]


def _axis(name: str, values: Sequence[Number], centers: Sequence[Number], units: Units) -> Axis:
    ends = [min(values), max(values)]
    axis = Axis.around(name, ends)
    return Axis.around(name, ends + [c for c in centers if -1 <= axis.share(c) <= 2], units)
