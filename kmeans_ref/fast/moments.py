"""Add up each cluster's values and their squares, with a shortcut for tables of float32.

Why it is right. The square of a float32 fits exactly in a double, and `_exact_sum` adds doubles
without any loss. So the shortcut gives the same moments as adding integers does.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import fsum
from typing import cast

from ..dataset import Dataset, Sums, group
from ..exact import Moments
from ..lloyd import Number

SINGLE = 2**149  # Any float32 times this is a whole number.


def cluster_moments(data: Dataset, labels: Sequence[int], k: int) -> list[Moments]:
    doubles = type(data.values[0]) is float and not data.weights
    if doubles and array("f", cast("list[float]", data.values)).tolist() == data.values:
        return [_of_singles(data, members) for members in group(labels, k)]
    return list(map(Sums(data).moments, group(labels, k)))


def _of_singles(data: Dataset, members: Sequence[int]) -> Moments:
    columns = list(zip(*map(data.points.__getitem__, members))) or [()] * data.dimensions
    sums = [_exact_sum(list(xs), SINGLE) for xs in columns]
    squares = [_exact_sum([x * x for x in xs], SINGLE**2) for xs in columns]
    return Moments(len(members), sums, squares, SINGLE)


def _exact_sum(doubles: list[Number], scale: int) -> int:
    """Return the exact sum of the doubles, times `scale`. The list is changed.

    `fsum` gives the double nearest to the true sum. We subtract that and sum again to find what
    the rounding lost, until nothing is left.
    """
    total = 0
    while part := fsum(doubles):
        doubles.append(-part)
        total += int(part * scale)
    return total
