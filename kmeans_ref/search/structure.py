"""Are there clusters at all? Compare with even noise of the same shape.

No fixed bar would do: noise scores a silhouette of 0.6 on a line and 0.1 in ten dimensions.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from operator import mul
from random import Random

from ..dataset import Dataset
from ..rules import Rules
from .find import search
from .pool import Pool
from .silhouette import silhouette
from .sketch import SIZE, Sketch, Spot, draw, evenly

POINTS = 250  # in a cloud of noise, at most, unless k calls for more
CLOUDS = 3
AXES = 12  # correlations that the noise copies; beyond these, its columns are independent
LUCK = 1.25  # over √points: the share of the way up to 1 that a silhouette seldom gains by chance


def has_structure(sketch: Sketch, scores: Mapping[int, float], seed: int) -> bool:
    """Whether the silhouette of any k is clearly above that of noise."""
    random = Random(seed)
    m = min(len(sketch.points), max(POINTS, 10 * max(scores, default=0)))
    noise = _noise(sketch.part(draw(sketch.weights, evenly(m, random.random()))), random)
    clouds = [Pool(Dataset.of(noise[i::CLOUDS]), Rules()) for i in range(CLOUDS)]

    def beats_noise(k: int, refine: bool) -> bool:
        usual = fsum([_score(cloud, k, refine) for cloud in clouds]) / CLOUDS
        return scores[k] > usual + (1 - usual) * min(LUCK / sqrt(m), 0.5)

    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    # A quick search of the noise rules out most k. A full one makes the comparison fair.
    return any(beats_noise(k, refine=False) and beats_noise(k, refine=True) for k in best_first)


def _score(cloud: Pool, k: int, refine: bool) -> float:
    if k > len(cloud.data):
        return 0.0
    return silhouette(cloud.sketch, search(cloud, k, 0, refine=refine).labels, SIZE, 0)


def _noise(sample: Sketch, random: Random) -> list[Spot]:
    """Uniform points with the sample's variances and correlations, by Gram-Schmidt."""
    m = len(sample.points)

    def like(column: Sequence[float]) -> list[float]:
        width = sqrt(12 * _dot(column, column) / m)
        return [random.random() * width for _ in range(CLOUDS * m)]

    columns = [_plus(column, -fsum(column) / m, [1.0] * m) for column in zip(*sample.points)]
    noise = [[0.0] * (CLOUDS * m)] * len(columns)
    for _ in range(min(AXES, len(columns))):
        axis = max(columns, key=lambda column: _dot(column, column))
        size, fresh = _dot(axis, axis) or 1, like(axis)
        for j, column in enumerate(columns):  # trade each column's share of the axis for noise
            share = _dot(column, axis) / size
            columns[j], noise[j] = _plus(column, -share, axis), _plus(noise[j], share, fresh)
    return list(zip(*[_plus(made, 1, like(rest)) for made, rest in zip(noise, columns)]))


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return fsum(map(mul, a, b))


def _plus(a: Sequence[float], times: float, b: Sequence[float]) -> list[float]:
    return [x + times * y for x, y in zip(a, b)]
