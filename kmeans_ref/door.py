"""Read a caller's arguments in the arithmetic of the rules."""

from __future__ import annotations

from collections.abc import Set

from .dataset import Dataset, as_rows
from .inputs import Centers, KMeansError, read_names, read_points, read_rows, read_weights
from .rules import Rules


def read_data(points: object, weights: object, rules: Rules) -> Dataset:
    """Check points, and weights unless they are None."""
    read = rules.arithmetic.read
    values, d = read_points(points, read)
    if weights is not None and isinstance(points, Set):
        raise KMeansError("points is a set, which has no order to match the weights; give a list")
    checked = None if weights is None else read_weights(weights, read, len(values) // d)
    return Dataset(values, d, checked, read_names(points))


def read_centers(
    centers: object, data: Dataset, rules: Rules, name: str = "initial", k: int | None = None
) -> Centers:
    """Check centers for this data, and that there are k of them if k is given."""
    read_names(centers, data.names, name)
    values = read_rows(centers, rules.arithmetic.read, data.dimensions, name)
    rows = tuple(as_rows(map(rules.arithmetic.number, values), data.dimensions))
    if k not in (None, len(rows)):
        raise KMeansError(f"k is {k}, but {name} has {len(rows)} centers; leave k out")
    return rows
