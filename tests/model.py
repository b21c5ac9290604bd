"""A slow, obvious k-means in Fractions. It imports nothing from the package, so it can judge it."""

from fractions import Fraction
from math import inf, trunc
from typing import NamedTuple


class Pass(NamedTuple):
    centers: list
    labels: list
    means: list
    inertia: Fraction


def to_double(value):
    try:
        return float(value)
    except OverflowError:
        return inf


ROUNDING = {"default": to_double, "exact": Fraction, "integer-tutorial": trunc}


def squared(a, b):
    return sum((Fraction(x) - Fraction(y)) ** 2 for x, y in zip(a, b))


def nearest(point, centers):
    squares = [squared(point, center) for center in centers]
    return squares.index(min(squares))


def mean(points, weights):
    """The true weighted mean, or None where there is no weight."""
    weights = [Fraction(weight) for weight in weights]
    if not sum(weights):
        return None
    columns = zip(*points)
    return tuple(sum(Fraction(x) * w for x, w in zip(xs, weights)) / sum(weights) for xs in columns)


def inertia(points, labels, centers, weights=None):
    weights = weights or [1] * len(points)
    return sum(Fraction(w) * squared(p, centers[j]) for p, j, w in zip(points, labels, weights))


def lloyd(points, initial, rules="default", weights=None):
    """Every pass, until the centers rest or return to an earlier state.

    An empty cluster keeps its center, but divides by zero under the integer tutorial's rules.
    """
    weights = weights or [1] * len(points)
    centers, passes = [tuple(center) for center in initial], []
    while centers not in [earlier.centers for earlier in passes]:
        labels = [nearest(point, centers) for point in points]
        means = []
        for j, center in enumerate(centers):
            true = mean(points, [w if label == j else 0 for w, label in zip(weights, labels)])
            if true is None and rules == "integer-tutorial":
                raise ZeroDivisionError
            means.append(tuple(map(ROUNDING[rules], true or center)))
        passes.append(Pass(centers, labels, means, inertia(points, labels, means, weights)))
        centers = means
    return passes
