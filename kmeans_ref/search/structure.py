"""Are there clusters at all? Compare with uniform noise of the same shape.

No fixed threshold would do: noise scores a silhouette of 0.6 on a line and 0.1 in ten dimensions.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import fsum, sqrt
from operator import mul
from random import Random

from ..dataset import Dataset
from ..lloyd import Row
from ..rules import Rules
from .coreset import draw
from .distinct import Distinct
from .find import search
from .silhouette import EXACT_UP_TO, scaled, silhouettes

POINTS = 250  # A cloud of noise has at most this many points, unless k calls for more.
CLOUDS = 3  # The mean score of this many clouds varies less by chance than the data's score does.
AXES = 12  # The noise copies the data's correlations along this many axes, and no more.
# On a line, chance seldom lifts a silhouette by more than LUCK / √points of the way up to 1. In
# more dimensions the distances vary less, so we divide that margin by dimensions ** (1 / 4).
LUCK = 1.6


def has_structure(distinct: Distinct, scores: Mapping[int, float], seed: int) -> bool:
    """Whether the silhouette of any k is clearly above that of noise."""
    random = Random(seed)
    m, first = min(len(distinct), max(POINTS, 10 * max(scores, default=0))), random.random()
    sample = draw(distinct.data.sums.weights, [(i + first) / m for i in range(m)])
    noise = _noise(scaled([distinct.data.points[i] for i in sample]), random)
    clouds = [Distinct(Dataset.of(noise[i::CLOUDS]), Rules()) for i in range(CLOUDS)]
    luck = min(LUCK / sqrt(m), 0.5) / sqrt(sqrt(_dimensions(noise)))

    def beats_noise(ks: list[int]) -> bool:
        usual = dict.fromkeys(ks, 0.0)
        for cloud in clouds:  # A k that loses to one cloud need not be tried on the others.
            theirs = zip(usual, _scores(cloud, list(usual)))
            usual = {k: usual[k] + score / CLOUDS for k, score in theirs if scores[k] > score}
            if not usual:
                return False
        return any(scores[k] > score + (1 - score) * luck for k, score in usual.items())

    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    return any(map(beats_noise, filter(None, [best_first[:1], best_first[1:]])))


def _scores(cloud: Distinct, ks: list[int]) -> list[float]:
    labelings = [search(cloud, min(k, len(cloud)), 0, refine=False).labels for k in ks]
    return silhouettes(cloud, labelings, 1, 0, EXACT_UP_TO)


def _noise(sample: list[Row], random: Random) -> list[tuple[float, ...]]:
    """Uniform points around 0, with the sample's variances and correlations, by Gram-Schmidt."""
    m = len(sample)

    def like(column: Sequence[float]) -> list[float]:
        width = sqrt(12 * _dot(column, column) / m)
        return [(random.random() - 0.5) * width for _ in range(CLOUDS * m)]

    columns = [_plus(column, -fsum(column) / m, [1.0] * m) for column in zip(*sample)]
    noise = [[0.0] * (CLOUDS * m)] * len(columns)
    for _ in range(min(AXES, len(columns))):
        axis = max(columns, key=lambda column: _dot(column, column))
        size, fresh = _dot(axis, axis) or 1, like(axis)
        for j, column in enumerate(columns):  # trade each column's share of the axis for noise
            share = _dot(column, axis) / size
            columns[j], noise[j] = _plus(column, -share, axis), _plus(noise[j], share, fresh)
    return list(zip(*[_plus(made, 1, like(rest)) for made, rest in zip(noise, columns)]))


def _dimensions(noise: list[tuple[float, ...]]) -> float:
    """In how many dimensions the noise spreads. Columns that are tiny or repeat others add little.

    In d dimensions, the squared cosine between two random directions is 1 / d on average.
    """
    lengths = [sqrt(_dot(point, point)) or 1 for point in noise]
    pairs = zip(noise, noise[1:], map(mul, lengths, lengths[1:]))
    cosines = [_dot(a, b) / product for a, b, product in pairs]
    return len(cosines) / (_dot(cosines, cosines) or len(cosines))


def _dot(a: Sequence[float], b: Sequence[float]) -> float:
    return fsum(map(mul, a, b))


def _plus(a: Sequence[float], times: float, b: Sequence[float]) -> list[float]:
    return [x + times * y for x, y in zip(a, b)]
