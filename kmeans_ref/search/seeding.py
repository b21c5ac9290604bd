"""Starting centers."""

from __future__ import annotations

from random import Random

from ..dataset import Dataset
from ..inputs import Centers, KMeansError


def random_start(data: Dataset, k: int, seed: int) -> Centers:
    """k distinct points of positive weight."""
    weights = data.weights or [1] * len(data)
    pool = sorted({point for point, weight in zip(data.points, weights) if weight})
    if len(pool) < k:
        raise KMeansError(f"k is {k}, but there are only {len(pool)} distinct points")
    draw = Random(seed).random
    return tuple(sorted(pool.pop(int(draw() * len(pool))) for _ in range(k)))
