"""Read a caller's arguments in the arithmetic of the rules."""

from __future__ import annotations

from .dataset import Dataset, as_rows
from .inputs import Centers, read_points, read_rows, read_weights
from .rules import Rules


def read_data(points: object, weights: object, rules: Rules) -> Dataset:
    """Check points, and weights unless they are None."""
    read = rules.arithmetic.read
    values, d = read_points(points, read)
    if weights is None:
        return Dataset(values, d)
    return Dataset(values, d, read_weights(weights, read, len(values) // d))


def read_centers(centers: object, data: Dataset, rules: Rules, name: str = "initial") -> Centers:
    """Check centers for this data."""
    values = read_rows(centers, rules.arithmetic.read, data.dimensions, name)
    return tuple(as_rows(map(rules.arithmetic.number, values), data.dimensions))
