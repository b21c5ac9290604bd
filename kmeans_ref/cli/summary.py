"""A fit, for a person to read at a glance."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import repeat
from math import dist, hypot, inf, sqrt
from operator import mul

from ..clustering import Clustering
from ..dataset import group
from ..lloyd import Centers, Number
from .console import aligned, shown
from .reading import column_lines
from .space import Space

STOPS = {
    "converged": "converged",
    "tolerance": "stopped within the tolerance",
    "max-iterations": "cut short (max-iterations)",
    "cycle": "cut short (cycle)",
}


def summary(space: Space, result: Clustering[Number], centers: Centers, searched: bool) -> str:
    """`centers` are in the file's units. A search makes many runs, so no one count fits it."""
    table, groups = space.table, group(result.labels, len(centers))
    weights = _relative(table.weights) if table.weights else [1.0] * len(table.points)
    total = sum(weights)
    rows = [["cluster", "size", "share", "spread"]]
    for j, members in enumerate(groups):
        own = [weights[i] for i in members]
        spread = _spread([space.points[i] for i in members], own, result.centers[j].coords)
        rows.append([str(j), str(len(members)), f"{sum(own) / total:.1%}", spread])
    coordinates = [table.columns, *zip(*map(_told_apart, zip(*centers)))]
    body = aligned([[*row, *center] for row, center in zip(rows, coordinates)])
    if body.index("\n") > 100 and len(centers) < len(table.columns):  # too wide: turn it round
        turned = [["center of", *map(str, range(len(centers)))], *zip(*coordinates)]
        body = f"{aligned(rows)}\n\n{aligned(turned)}"

    passes = "1 iteration" if result.iterations == 1 else f"{result.iterations} iterations"
    when = "to a fixed point" if searched and result.converged else f"after {passes}"
    ending = [f"Inertia {shown(result.inertia)}; {STOPS[result.stop]} {when}."]
    if table.weights:
        ending.append("Size counts rows; share, spread and inertia are weighted.")
    if space.scaling:
        ending.append("Centers are in the file's units; spread and inertia are standardized.")
    return "\n".join([*column_lines(table), "", body, "", *ending])


def _relative(weights: list[Number]) -> list[float]:
    """Weights between 0 and 1, whose sums cannot overflow."""
    heaviest = max(weights)
    return [float(weight / heaviest) for weight in weights]


def _spread(
    points: Sequence[Sequence[Number]], weights: list[float], center: Sequence[Number]
) -> str:
    """The root mean square distance to the center. It decides nothing, so doubles will do."""
    if not any(weights):
        return "-"
    try:
        gaps = map(mul, map(dist, points, repeat(center)), map(sqrt, weights))
        return shown(hypot(*gaps) / sqrt(sum(weights)), 4)
    except OverflowError:
        return shown(inf)


def _told_apart(values: Sequence[Number]) -> list[str]:
    """One column of the centers, with enough digits to show how they differ."""
    low, high = Fraction(min(values)), Fraction(max(values))
    digits = 6
    while digits < 15 and 0 < (high - low) * 10 ** (digits - 3) < max(high, -low):
        digits += 1
    return [shown(value, digits) for value in values]
