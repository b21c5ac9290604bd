"""A k-means with one switch for each habit and each mistake that students' programs show."""

from itertools import chain
from math import dist, inf, isnan, nan
from random import Random
from statistics import median

CAPS = {"one-pass": 1, "three-passes": 3, "ten-passes": 10}
STARTS = ("given", "first-rows", "sample", "box")


def student(*traits, start="given", seed=0, gives=("labels", "centers")):
    """A function for `conformance`. The start "given" is the one that it is handed."""
    random = Random(seed)

    def in_box(points):
        return [random.uniform(min(column), max(column)) for column in zip(*points)]

    def distance(a, b):
        if "manhattan" in traits:
            return sum(abs(x - y) for x, y in zip(a, b))
        if "chebyshev" in traits:
            return max(abs(x - y) for x, y in zip(a, b))
        if "expanded" in traits:
            return sum(x * x - 2 * x * y + y * y for x, y in zip(a, b))
        kept = max(1, len(a) - 1) if "axis-ignored" in traits else len(a)
        for block in (8, 16):
            kept -= kept % block if f"blocks-of-{block}" in traits and kept > block else 0
        return sum((x - y) * (x - y) for x, y in zip(a[:kept], b))

    def nearest(point, centers):
        gaps = [distance(point, center) for center in centers]
        if "nan-center" in traits and any(map(isnan, gaps)):  # as NumPy's argmin
            return [*map(isnan, gaps)].index(True)
        label, best = 0, 99_999 if "small-infinity" in traits else inf
        for j, gap in enumerate(gaps[:-1] if "center-skipped" in traits else gaps):
            if gap < best:
                label, best = j, best if j and "best-not-updated" in traits else gap
        return label % 256 if "byte-labels" in traits else label

    def mean(column, old):
        if "pairwise-average" in traits:
            for x in column:
                old = (old + x) / 2
            return old
        if "medians" in traits:
            return median(column)
        if "midrange" in traits:
            return (min(column) + max(column)) / 2
        value = sum(column) / (len(column) + 0.1 * ("wrong-count" in traits))
        if "rounded-means" in traits:
            return round(value)
        return value // 1 if "floor-means" in traits else value

    def when_empty(points, old):
        if "divides-by-zero" in traits:
            raise ZeroDivisionError
        if "refuses-empty" in traits:
            raise ValueError("a cluster is empty")
        if "nan-center" in traits or "nan" in traits:
            return [nan] * len(old)
        if "empty-to-origin" in traits:
            return [0] * len(old)
        return in_box(points) if "draws-again" in traits else old

    def rests(old, new):
        pairs = [(x, y) for x, y in zip(chain(*old), chain(*new)) if not isnan(y)]
        if "allclose" in traits:
            return all(abs(x - y) <= 1e-8 + 1e-5 * abs(y) for x, y in pairs)
        if "tolerance" in traits:
            return max(map(dist, old, new)) < 0.01
        if "and-instead-of-or" in traits:
            return any(list(a) == list(b) for a, b in zip(old, new))
        if "signed-shift" in traits:
            changes = ([(y - x) / (x or 1e-9) for x, y in zip(a, b)] for a, b in zip(old, new))
            return all(sum(change) <= 1e-5 for change in changes)
        return (all(x == y for x, y in pairs) and "nan-center" not in traits) or old == new

    def function(points, initial):
        k = len(initial)
        if "needs-room" in traits and not 1 < k < len(points):
            return None, None
        starts = {"given": initial, "first-rows": points[:k], "sample": random.sample(points, k)}
        centers = [list(c) for c in starts.get(start) or [in_box(points) for _ in range(k)]]
        groups = [[] for _ in centers]
        for _ in range(next((CAPS[trait] for trait in traits if trait in CAPS), 100)):
            labels = [nearest(point, centers) for point in points]
            groups = groups if "sums-not-reset" in traits else [[] for _ in centers]
            for point, label in zip(points, labels):
                groups[label].append(point)
            old = centers
            centers = [
                list(map(mean, zip(*group), center)) if group else when_empty(points, center)
                for group, center in zip(groups, old)
            ]
            if rests(old, centers):
                break
        if "four-decimals" in traits:
            centers = [[round(x, 4) for x in center] for center in centers]
        return {key: {"labels": labels, "centers": centers}[key] for key in gives}

    return function
