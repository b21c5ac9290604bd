"""The silhouette: how much nearer points are to their own cluster than to the next, in [-1, 1]."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import repeat
from math import dist, frexp, fsum, ldexp, sqrt
from operator import mul, sub, truediv
from random import Random

from ..dataset import group, taker
from ..lloyd import Number, Row
from .coreset import coreset_size, draw
from .distinct import Distinct

EXACT_UP_TO = 2000  # distinct points: every pair is measured
BLUR = 2.0**-48  # the most that the last bits of `math.dist`, which vary by Python, move a score


def silhouettes(
    distinct: Distinct, labelings: Sequence[Sequence[int]], one: Number, seed: int, most: int
) -> list[float]:
    """The mean score under each labelling, to 12 decimals. A weight of `one` is one point.

    A table of more than `most` points is cut into at most that many cells. Two points are drawn
    from each: one is scored, and the other stands for the cell when distances are measured. If
    one point did both, its distance to its own cell would be 0, and the scores would be too high.
    """
    n, weights, random = len(distinct), distinct.data.sums.weights, Random(seed)
    size = n if n <= most else coreset_size(n, max(map(max, labelings)) + 1)
    coreset = distinct.coreset(min(size, most))
    total = sum(coreset.weights)
    shares = [weight / total for weight in coreset.weights]
    drawn = [
        [cell[i] for i in draw([weights[i] for i in cell], [random.random(), random.random()])]
        for cell in coreset.cells
    ]
    points = scaled([distinct.data.points[i] for pair in drawn for i in pair])

    def scores(some: Sequence[Sequence[int]], measure: Callable[[Row, Row], float]) -> list[float]:
        scorers = [_scorer([labels[i] for _, i in drawn], shares, one / total) for labels in some]
        terms, others = [], points[1::2]
        for (i, _), point, share in zip(drawn, points[::2], shares):
            gaps = list(map(mul, shares, map(measure, others, repeat(point))))
            terms.append([share * score(gaps, labels[i]) for score, labels in zip(scorers, some)])
        return list(map(fsum, zip(*terms)))

    means = []
    for labels, mean in zip(labelings, scores(labelings, dist)):
        if round(mean - BLUR, 12) != round(mean + BLUR, 12):
            (mean,) = scores([labels], distance)
        means.append(round(mean, 12) + 0.0)
    return means


def _scorer(
    labels: list[int], shares: list[float], one: Number
) -> Callable[[list[float], int], float]:
    """A function that scores a point, from its label and its weighted distances to all points."""
    groups = group(labels, max(labels) + 1)
    totals = {j: total for j, g in enumerate(groups) if (total := fsum([shares[i] for i in g]))}
    takers = {j: taker(groups[j]) for j in totals}

    def score(gaps: list[float], label: int) -> float:
        if totals.get(label, 0) <= one or len(totals) == 1:  # alone in its cluster
            return 0.0
        sums = {j: fsum(take(gaps)) for j, take in takers.items()}
        inside = sums.pop(label) / (totals[label] - one)
        outside = min([total / totals[j] for j, total in sums.items()])
        return (outside - inside) / (max(inside, outside) or 1)

    return score


def scaled(points: Sequence[Row]) -> list[Row]:
    """The points times a power of two, so that sums of squares neither overflow nor vanish."""
    power = 400 - frexp(max([max(max(point), -min(point)) for point in points]))[1]
    return [tuple(map(ldexp, point, repeat(power))) for point in points]


def distance(a: Row, b: Row) -> float:
    """Like `math.dist`, but slower, and from steps that every machine rounds alike."""
    sides = list(map(sub, a, b))
    longest: float = max(map(abs, sides)) or 1.0
    sides = list(map(truediv, sides, repeat(longest)))
    return longest * sqrt(fsum(map(mul, sides, sides)))
