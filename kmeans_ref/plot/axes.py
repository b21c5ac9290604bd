"""Axes: from values to pixels, with round ticks.

Their ends are Fractions, so that a range may be wider than the largest double, or one ulp narrow.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction
from math import ceil, floor

from ..lloyd import Number
from .figures import MOST_DIGITS, as_decimal, figure
from .look import Units
from .scene import GRID, INK, RULE, Box, Shape, Spot, Text, fitted, text_width

FAR = Fraction(10**12)  # in axis lengths: anything farther is as good as infinitely far
LONGEST_TICK = 9  # characters


@dataclass(frozen=True)
class Axis:
    name: str
    low: Fraction
    high: Fraction
    units: Units
    whole: bool = False  # ticks on whole numbers only

    @staticmethod
    def around(name: str, values: Sequence[Number], units: Units | None = None) -> Axis:
        """An axis that holds all these values, with a margin."""
        low, high = Fraction(min(values)), Fraction(max(values))
        margin = (high - low) / 14 or abs(low) / 2 or 1
        return Axis(name, low - margin, high + margin, units or Units())

    @property
    def span(self) -> Fraction:
        return self.high - self.low

    def widened(self, span: Fraction) -> Axis:
        margin = (span - self.span) / 2
        return replace(self, low=self.low - margin, high=self.high + margin)

    def share(self, value: Number) -> float:
        """Where a value lies: 0 at the low end, and 1 at the high end."""
        return float(max(-FAR, min(FAR, (Fraction(value) - self.low) / self.span)))

    def shares(self, values: Sequence[Number]) -> list[float]:
        """The same for many values between the ends, in doubles where those cannot overflow."""
        first = values[0]
        if not (isinstance(first, float) and 1e-300 < self.span < 1e300):
            return list(map(self.share, values))
        base, span = self.share(first), float(self.span)
        return [base + (value - first) / span for value in values]

    def ticks(self, most: int) -> tuple[str, list[tuple[float, str]]]:
        """The axis's title, and the share and text of each tick, in the user's units."""
        offset, scale = Fraction(self.units.offset), Fraction(self.units.scale)
        low, high = offset + scale * self.low, offset + scale * self.high
        step = _round_step(max((high - low) / most, Fraction(self.whole)))
        values = [i * step for i in range(ceil(low / step), floor(high / step) + 1)]
        title, base = self.name, values[0]
        if min(abs(low), abs(high)) > 1000 * step and not _short(_texts(values)):
            title += f" {'-' if base > 0 else '+'} {figure(abs(base), 2 * MOST_DIGITS)}"
            texts = _texts([value - base for value in values])  # the shared digits are said once
        else:
            texts = _texts(values)
        return title, [(float((v - low) / (high - low)), text) for v, text in zip(values, texts)]


def _round_step(least: Fraction) -> Fraction:
    power = Fraction(10) ** as_decimal(least).adjusted()
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _texts(values: list[Fraction]) -> list[str]:
    """Plain figures if all are short, and powers of ten otherwise."""
    decimals = [as_decimal(value).normalize(Context(prec=2 * MOST_DIGITS)) for value in values]
    plain = [format(value, ",f") for value in decimals]
    return plain if _short(plain) else [f"{x:e}".replace("+", "") if x else "0" for x in decimals]


def _short(texts: list[str]) -> bool:
    """Whether the texts fit, and still differ."""
    return max(map(len, texts)) <= LONGEST_TICK and len(set(texts)) == len(texts)


@dataclass(frozen=True)
class Panel:
    """The rectangle that a pair of axes spans."""

    left: int
    top: int
    width: int
    height: int

    def spot(self, across: float, up: float) -> Spot:
        return self.left + across * self.width, self.top + (1 - up) * self.height

    def pinned(self, spot: Spot) -> Spot:
        """The nearest spot within the panel."""
        x, y = spot
        return (
            max(self.left, min(self.left + self.width, x)),
            max(self.top, min(self.top + self.height, y)),
        )

    def axes(self, x: Axis, y: Axis | None, size: int = 12) -> Iterator[Shape]:
        """The grid, the ticks and the titles. A strip has no `y`."""
        bottom = self.top + self.height
        title, ticks = x.ticks(self.width // (2 * size if x.whole else 4 * size))
        if max(text_width(text, size) for _, text in ticks) + 8 > self.width / len(ticks):
            title, ticks = x.ticks(self.width // (7 * size))
        for share, text in ticks:
            across = round(self.spot(share, 0)[0])
            yield Box(across, self.top, 1, self.height, GRID)
            yield Box(across, bottom, 1, 5, RULE)
            yield Text(across, bottom + size + 7, text, size, anchor="middle")
        title = fitted(title, size + 1, self.width)
        yield Text(
            self.left + self.width / 2, bottom + 3 * size + 6, title, size + 1, INK, "middle"
        )
        if y:
            title, ticks = y.ticks(self.height // (4 * size))
            for share, text in ticks:
                up = round(self.spot(0, share)[1])
                yield Box(self.left, up, self.width, 1, GRID)
                yield Box(self.left - 5, up, 5, 1, RULE)
                yield Text(self.left - 8, up + size * 0.38, text, size, anchor="end")
            beside = self.left - 20 - max(text_width(text, size) for _, text in ticks)
            title, middle = fitted(title, size + 1, self.height + 80), self.top + self.height / 2
            yield Text(beside, middle, title, size + 1, INK, "middle", upward=True)
            yield Box(self.left, self.top, 1, self.height, RULE)
        yield Box(self.left, bottom, self.width, 1, RULE)


def room_for(y: Axis | None, height: int, size: int = 12) -> int:
    """The margin that an upright axis needs to its left."""
    if not y:
        return 3 * size
    _, ticks = y.ticks(height // (4 * size))
    return round(30 + size + max(text_width(text, size) for _, text in ticks))
