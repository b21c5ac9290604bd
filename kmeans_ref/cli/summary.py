"""The summary that `fit` prints: the columns used, a table of the clusters, and the inertia."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import repeat
from math import atan2, dist, fsum
from operator import mul, sub

from ..clustering import Clustering
from ..clustering.scaling import Globe, Normalize
from ..dataset import Dataset, group
from ..figures import DIGITS, counted, figure
from ..files.describe import Profile, column_lines, near_one, profiles, root_mean_square
from ..files.table import Table
from ..lloyd import Number, Row
from .layout import Column, blocks, cluster_names, grid, short, wrapped

MOST_COLUMNS = 12  # Nobody reads a table of centers that is wider, so it is left out.
MOST_TRAITS = 3  # This many columns fit on the line that says what sets a cluster apart.
LEAST_TRAIT = 0.1  # A column that is fewer standard deviations from the mean sets nothing apart.
MOST_NAME_LINES = 6  # A longer list of the columns is cut, so that it does not fill the screen.
SPREAD_DIGITS = 4  # A spread is only a rough size, so it gets fewer digits than a center.
RANGE_DIGITS = 3  # A column of means is printed so that about this many digits show its range.
SURE_DIGITS = 15  # Beyond this many digits, a double shows only its rounding.
KM_PLACES = 6  # Spreads are rounded to a millimetre, since anything less comes from rounding.
EARTH_RADIUS = 6371.0  # the mean radius, in kilometres

STOPS = {
    "converged": "converged",
    "tolerance": "stopped within the tolerance",
    "max-iterations": "cut short (max-iterations)",
    "cycle": "cut short (cycle)",
}
UNITS = {
    "standardize": "Centers are in the file's units; spread and inertia are standardized.",
    "normalize": "Each row was scaled to length 1, and all measures are of the scaled rows.",
    "globe": "Centers are in degrees, and spreads in kilometres along the ground.\n"
    "Inertia is measured straight through a sphere of radius 1.",
}


def summary(
    table: Table, result: Clustering[Number], searched: bool, by: Sequence[str] = ()
) -> str:
    """Return the summary. `searched` means that no start was given; `by` has the tables of --by."""
    data = Dataset.of(table.points, table.weights)
    scaled = result.scaling.apply(data) if result.scaling else data
    centers = result.scaled_centers or result.centers
    scaled_table = replace(table, points=scaled.points, values=scaled.columns())
    rows = profiles(scaled_table, result.labels, centers)

    if isinstance(result.scaling, Globe):
        rows, traits = _on_earth(rows, scaled, result.labels), []
    else:
        # Standardized centers are shown in the file's units, but a direction has no such units.
        shown = scaled if isinstance(result.scaling, Normalize) else data
        if result.scaling:
            all_centers = [*result.centers, shown.sums.moments().mean()]
            rows = [replace(row, center=center) for row, center in zip(rows, all_centers)]
        traits = [_what_sets_apart(table.columns, rows[:-1], shown)] if centers[1:] else []
    parts = [_columns(table), *_tables(table.columns, rows), *traits, *by]
    return "\n\n".join([*parts, _ending(result, searched, bool(table.weights))])


def _columns(table: Table) -> str:
    """Which columns were used, and which were skipped."""

    def cut(lines: list[str], count: int) -> list[str]:
        if len(lines) <= MOST_NAME_LINES:
            return lines
        return [*lines[: MOST_NAME_LINES - 1], f"  and more, {count:,} in all"]

    used = column_lines(replace(table, skipped={}))
    skipped = column_lines(table)[len(used) :]
    return "\n".join(cut(used, len(table.columns)) + cut(skipped, len(table.skipped)))


def _tables(columns: Sequence[str], rows: Sequence[Profile]) -> list[str]:
    """The measures and the centers of the clusters: in one table if they fit, or else in two."""
    names = cluster_names("cluster", len(rows) - 1)
    spreads = ("-" if row.spread is None else figure(row.spread, SPREAD_DIGITS) for row in rows)
    measures = [
        ["size", *(str(row.size) for row in rows)],
        ["share", *(f"{row.share:.1%}" for row in rows)],
        ["spread", *spreads],
    ]
    typical = ["most typical", *(short(row.typical) for row in rows)]
    centers: list[Column] = []
    if len(columns) <= MOST_COLUMNS:
        values = zip(*(row.center for row in rows))
        centers = [[short(name), *told_apart(column)] for name, column in zip(columns, values)]
    together = blocks(names, [*measures, *centers, typical])
    if len(together) == 1 or not centers:
        return together
    return [*blocks(names, [*measures, typical]), grid(["center of", *names[1:]], centers)]


def told_apart(values: Sequence[Number]) -> list[str]:
    """One column of means, with enough digits to show how they differ."""
    low, high, digits = min(values), max(values), DIGITS
    size = max(high, -low)
    while digits < SURE_DIGITS and 0 < (high - low) * 10 ** (digits - RANGE_DIGITS) < size:
        digits += 1
    return [figure(value, digits) for value in values]


def _what_sets_apart(names: Sequence[str], clusters: Sequence[Profile], data: Dataset) -> str:
    """For each cluster, the columns in which its center is farthest from the overall mean."""
    weights = near_one(data.weights)[0] if data.weights else None
    scorers = [_scorer(column, weights) for column in data.columns()]

    def traits(center: Row) -> list[str]:
        scores = [(name, score(x)) for name, score, x in zip(names, scorers, center)]
        farthest = nlargest(MOST_TRAITS, scores, key=lambda pair: abs(pair[1]))
        return [f"{short(name)} {z:+.1f}" for name, z in farthest if abs(z) >= LEAST_TRAIT]

    lines = ["What sets each cluster apart, in standard deviations from the overall mean:"]
    for j, cluster in enumerate(clusters):
        items = ["(empty)"] if cluster.spread is None else traits(cluster.center)
        lines.append(wrapped(f"{j:7} ", items or ["(near the mean in every column)"]))
    return "\n".join(lines)


def _scorer(column: Sequence[Number], weights: Sequence[float] | None) -> Callable[[Number], float]:
    """A function that says how many standard deviations a value lies above the column's mean."""
    values, unit = near_one(column)
    total = fsum(weights) if weights else len(values)
    mean = fsum(map(mul, values, weights) if weights else values) / total
    deviation = root_mean_square(list(map(sub, values, repeat(mean))), weights)
    return lambda value: (float(value / unit) - mean) / deviation if deviation else 0.0


def _on_earth(rows: Sequence[Profile], places: Dataset, labels: Sequence[int]) -> list[Profile]:
    """Profiles on the unit sphere, with their centers in degrees and their spreads in km."""
    weights, _ = near_one(places.weights or [1.0] * len(places))
    globe, result = Globe(), []
    for row, members in zip(rows, [*group(labels, len(rows) - 1), range(len(labels))]):
        center, spread = globe.undo(row.center), None
        if row.spread is not None:
            above = globe.apply(Dataset.of([center])).points[0]
            angles = [_angle(places.points[i], above) for i in members]
            radians = root_mean_square(angles, [weights[i] for i in members])
            spread = round(EARTH_RADIUS * radians, KM_PLACES)
        result.append(replace(row, center=center, spread=spread))
    return result


def _angle(a: Row, b: Row) -> float:
    """The angle between two points of the unit sphere, in radians."""
    return 2 * atan2(dist(a, b), dist(a, [-x for x in b]))


def _ending(result: Clustering[Number], searched: bool, weighted: bool) -> str:
    """Say how the run ended. A search makes many runs, so its passes are not counted."""
    passes = counted(result.iterations, "iteration")
    when = "to a fixed point" if searched and result.converged else f"after {passes}"
    lines = [f"Inertia {figure(result.inertia)}; {STOPS[result.stop]} {when}."]
    if weighted:
        lines.append("Size counts rows; all else is weighted.")
    if result.scaling:
        lines.append(UNITS[result.scaling.option])
    return "\n".join(lines)
