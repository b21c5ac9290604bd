"""Inputs that are the same on every Python, and the optimum by brute force."""

from random import Random

from .. import model

# The best known inertia for k = 2 to 10, from the literature on exact clustering.
IRIS_BEST = {
    2: 152.347952,
    3: 78.851441,
    4: 57.228473,
    5: 46.446182,
    6: 39.039987,
    7: 34.298230,
    8: 29.988944,
    9: 27.786092,
    10: 25.834055,
}


def cloud(n, d, seed):
    """Uniform points: many local minima, all about equally good."""
    draw = Random(seed).random
    return [tuple(draw() for _ in range(d)) for _ in range(n)]


def squares(n, middles, seed):
    """n points in unit cubes, one at each of the middles in turn."""
    points = cloud(n, len(middles[0]), seed)
    return [tuple(map(sum, zip(p, middles[i % len(middles)]))) for i, p in enumerate(points)]


def distinct(points, weights=None):
    return len({point for point, weight in zip(points, weights or [1] * len(points)) if weight})


def cost(points, labels, weights=None):
    """The inertia of a partition about its true means."""
    weights = weights or [1] * len(points)
    means = {
        j: model.mean(points, [w if label == j else 0 for w, label in zip(weights, labels)])
        for j in set(labels)
    }
    return model.inertia(points, labels, means, weights)


def least_cost(points, k, weights=None):
    kept = [(p, w) for p, w in zip(points, weights or [1] * len(points)) if w]
    points, weights = map(list, zip(*kept))
    partitions = [[0]]
    for _ in points[1:]:
        partitions = [[*p, j] for p in partitions for j in range(min(max(p) + 2, k))]
    return min(cost(points, labels, weights) for labels in partitions if max(labels) == k - 1)
