"""Axes: from values to pixels, with round ticks.

Their ends are Fractions, so that a range may be wider than the largest double, or one ulp narrow.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

from ..figures import as_decimal, figure
from ..lloyd import Number
from .svg import GRID, RULE, XY, Shape, Strokes, Text, text_width

FAR = Fraction(10**12)  # in axis lengths; farther values are drawn here, so floats cannot overflow
LONGEST_TICK = 8  # characters


@dataclass(frozen=True)
class Axis:
    name: str
    low: Fraction
    high: Fraction
    unit: Fraction = Fraction(1)  # a value x is written as x * unit
    least_step: int = 0  # the smallest gap between ticks

    @staticmethod
    def around(name: str, values: Sequence[Number], extras: Sequence[Number] = ()) -> Axis:
        """An axis that holds all the values, and those extras that are not far from them."""
        low, high = Fraction(min(values)), Fraction(max(values))
        margin = (high - low) / 14 or abs(low) / 2 or 1
        axis = Axis(name, low - margin, high + margin)
        near = [x for x in extras if -1 <= axis.share(x) <= 2]
        return Axis.around(name, [low, high, *near]) if near else axis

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

    def ticks(self, most: int) -> tuple[str, dict[str, float]]:
        """The title, and each tick's text and place. What long ticks share moves to the title."""
        low, high = self.low * self.unit, self.high * self.unit
        least = max((high - low) / most, Fraction(self.least_step))
        exponent = as_decimal(least).adjusted()
        power = Fraction(10) ** exponent
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        values = [i * step for i in range(ceil(low / step), floor(high / step) + 1)]
        shares, title = [self.share(value / self.unit) for value in values], self.name
        if _too_long(values) and abs(base := values[0]) > 1000 * step:
            title += f" {'-' if base > 0 else '+'} {_text(abs(base))}"
            values = [value - base for value in values]
        if _too_long(values):
            title += f", in units of 1e{exponent}"
            values = [value / power for value in values]
        return title, dict(zip(map(_text, values), shares))


def _text(value: Fraction) -> str:
    """The value with all its digits, written with a power of ten where that is shorter."""
    exact = as_decimal(value)
    return figure(exact, len("".join(map(str, exact.as_tuple().digits)).rstrip("0")) or 1)


def _too_long(values: list[Fraction]) -> bool:
    texts = set(map(_text, values))
    return len(texts) < len(values) or max(map(len, texts)) > LONGEST_TICK


@dataclass(frozen=True)
class Panel:
    """The rectangle that two axes span, with its top at 0. A strip has no `y`."""

    x: Axis
    y: Axis | None
    width: int
    height: int
    size: int = 12  # of its text
    left: int = 0

    def position(self, across: float, up: float) -> XY:
        return self.left + across * self.width, (1 - up) * self.height

    def pinned(self, position: XY) -> XY:
        """The nearest position within the panel."""
        x, y = position
        return max(self.left, min(self.left + self.width, x)), max(0, min(self.height, y))

    def ticks(self) -> list[tuple[str, dict[str, float]]]:
        """The titles and ticks of both axes. Long texts across get fewer ticks, to stay apart."""
        for gap in (3, 5, 7):
            title, ticks = self.x.ticks(self.width // (gap * self.size))
            if max(text_width(text, self.size) for text in ticks) < (gap - 1) * self.size:
                break
        upward = self.y.ticks(max(7, self.height // (4 * self.size))) if self.y else ("", {})
        return [(title, ticks), upward]

    def grid(self) -> Iterator[Shape]:
        (_, across), (_, up) = self.ticks()
        width, height, size, left = self.width, self.height, self.size, self.left
        xs = [round(left + share * width) for share in across.values()]
        ys = [round((1 - share) * height) for share in up.values()]
        yield Strokes([[(0, 0), (0, height)]], GRID, 1, [(x, 0) for x in xs])
        yield Strokes([[(0, 0), (width, 0)]], GRID, 1, [(left, y) for y in ys])
        yield Strokes([[(0, 0), (-width, 0)]], RULE, 1, [(left + width, height)])
        yield Strokes([[(0, 0), (0, height if up else 0)]], RULE, 1, [(left, 0)])
        below = height + ceil(size * 4 / 3)  # clear of a tick at the foot of the other axis
        yield from (Text(x, below, t, size, anchor="middle") for x, t in zip(xs, across))
        yield from (Text(left - 8, y, t, size, anchor="end") for y, t in zip(ys, up))
