"""The silhouette: how much nearer points are to their own cluster than to the next, in [-1, 1]."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import dist, fsum
from operator import mul
from random import Random
from typing import Callable

from ..dataset import group
from .sketch import BLUR, Sketch, Spot, distance, draw, evenly

EXACT_UP_TO = 2000  # distinct points: every pair is measured
SAMPLE = 1000
FEWEST = 20  # that a sample takes from any cluster, however light


def silhouette(sketch: Sketch, labels: Sequence[int], one: float, seed: int) -> float:
    """The mean over all points, to 12 decimals. `one` is the weight that stands for one point."""
    clusters = [(sketch.part(members), one) for members in group(labels, max(labels) + 1)]
    if len(labels) > EXACT_UP_TO:
        total, ticket = fsum(sketch.weights), Random(seed).random()
        clusters = [_sample(part, one, total, ticket) for part, _ in clusters]
    quick = _mean_score(clusters, dist)
    if round(quick - BLUR, 12) == round(quick + BLUR, 12):  # any Python's `dist` would give this
        return round(quick, 12) + 0.0
    return round(_mean_score(clusters, distance), 12) + 0.0


def _sample(cluster: Sketch, one: float, total: float, ticket: float) -> tuple[Sketch, float]:
    weight = fsum(cluster.weights)
    count = max(FEWEST, round(SAMPLE * weight / total))
    if len(cluster.points) <= count:
        return cluster, one
    drawn = cluster.part(draw(cluster.weights, evenly(count, ticket)))
    return Sketch(drawn.points, [weight / count] * count), weight / count


def _mean_score(
    clusters: list[tuple[Sketch, float]], measure: Callable[[Spot, Spot], float]
) -> float:
    totals = [fsum(cluster.weights) for cluster, _ in clusters]
    scores = []
    for j, (own, one) in enumerate(clusters):
        if totals[j] <= one:  # a point alone in its cluster scores 0
            continue
        counts = [total - one if i == j else total for i, total in enumerate(totals)]
        for point, weight in zip(*own):
            means = [
                fsum(map(mul, other.weights, map(measure, other.points, repeat(point)))) / count
                for (other, _), count in zip(clusters, counts)
            ]
            inside, outside = means.pop(j), min(means)
            scores.append(weight * ((outside - inside) / (max(inside, outside) or 1)))
    return fsum(scores) / fsum(totals)
