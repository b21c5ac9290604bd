"""Lloyd from k random data points to the fixed point, against the baselines and scikit-learn."""

from functools import partial
from random import Random
from statistics import geometric_mean

from sklearn import datasets
from sklearn.cluster import KMeans

from kmeans_ref import kmeans

from ..support import iris
from .baselines import textbook, tight
from .harness import blobs, row, seconds, table

OUTLIER = "blobs with one far outlier"


def workloads(seed):
    """The name, points and k of each, and how many starts to add up."""
    photo = datasets.load_sample_image("china.jpg").reshape(-1, 3).astype(float).tolist()
    yield "blobs", blobs(20_000, 2, 16, seed), 16, 2
    yield OUTLIER, [*blobs(19_999, 2, 16, seed), (1e9, -1e9)], 16, 2
    yield "blobs", blobs(20_000, 3, 64, seed), 64, 1
    yield "a photograph's pixels", list(map(tuple, Random(seed).sample(photo, 30_000))), 16, 2
    yield "blobs", blobs(10_000, 16, 32, seed, spread=3), 32, 2
    yield "digits", list(map(tuple, datasets.load_digits().data.tolist())), 10, 5
    yield "blobs", blobs(200_000, 1, 8, seed), 8, 1
    yield "Iris", iris(), 3, 20


def compare(points, start):
    """Seconds for us, then for each rival over as many passes. Their passes all cost the same."""
    passes, few = kmeans(points, initial=start).iterations, 1 if len(points) > 1000 else 8
    peer = KMeans(len(start), init=start, n_init=1, tol=0, max_iter=10**6)
    budget = 0.1 if len(points) > 1000 else 0.02

    def scaled(run):
        return seconds(run, budget) * passes / few

    return (
        passes,
        seconds(lambda: kmeans(points, initial=start), budget),
        scaled(lambda: tight(points, start, few)),
        scaled(lambda: textbook(points, start, few)),
        seconds(lambda: peer.fit(points), budget),
    )


def main(seed):
    random, ratios = Random(seed), []
    columns = "passes", "ms", "x `tight`", "x `textbook`", "x scikit-learn"
    table("Lloyd to the fixed point", "Data", "n x d", "k", *columns)
    for name, points, k, starts in workloads(seed):
        runs = [compare(points, random.sample(points, k)) for _ in range(starts)]
        passes, ours, *rivals = (sum(column) / starts for column in zip(*runs))
        shape = f"{len(points):,} x {len(points[0])}"
        row(name, shape, k, round(passes), ours * 1000, *(rival / ours for rival in rivals))
        if name != OUTLIER:
            ratios.append([rival / ours for rival in rivals])
    row("geometric mean, without the outlier", "", "", "", "", *map(geometric_mean, zip(*ratios)))

    table("`predict`", "n x d", "k", "ms", "x `tight`")
    for n, d, k in (100_000, 4, 8), (20_000, 32, 100):
        points = blobs(n, d, k, seed)
        result = kmeans(points[:k], initial=points[:k])
        ours = seconds(partial(result.predict, points))
        row(f"{n:,} x {d}", k, ours * 1000, seconds(partial(tight, points, points[:k], 1)) / ours)

    table("Ten passes without accelerators (10,000 x 4, k = 16)", "Run", "time over `tight`")
    points = blobs(10_000, 4, 16, seed)
    fit = partial(kmeans, points, initial=points[:16], max_iterations=10)
    baseline = seconds(partial(tight, points, points[:16], fit().iterations), 0.3)
    row("`accelerate=False`", seconds(partial(fit, accelerate=False), 0.3) / baseline)
    row('`rules="exact"`', seconds(partial(fit, rules="exact"), 0.3) / baseline)
