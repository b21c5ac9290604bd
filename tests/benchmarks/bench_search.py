"""The search: how good its clusters are, and what they cost. Needs scikit-learn, Pillow and R.

Iris, faithful, breast cancer and digits helped to set the search's constants. The other tables and
the photograph did not.
"""

import subprocess
from functools import partial
from random import Random
from statistics import geometric_mean
from time import process_time

from sklearn import cluster, datasets

from kmeans_ref import KMeans, choose, kmeans, optimum

from ..search.samples import IRIS_BEST, cloud, squares
from ..support import iris
from .harness import blobs, row, seconds, table


def r_table(name):
    """One of the tables that R ships in its `datasets` package."""
    code = f"write.table(data.matrix({name}), row.names=FALSE, col.names=FALSE)"
    text = subprocess.run(
        ["Rscript", "-e", code], capture_output=True, text=True, check=True
    ).stdout
    return [tuple(map(float, line.split())) for line in text.splitlines()]


def timed(function, *args, **options):
    start = process_time()
    return function(*args, **options), process_time() - start


def ten_starts(points, k, seed):
    return cluster.KMeans(k, n_init=10, random_state=seed).fit(points).inertia_


def small_tables(seed):
    table(
        "Small tables: fits that reach the best known inertia, k = 2 to 10",
        "table",
        "fits",
        "ours",
        "scikit-learn, 10 starts",
        "seconds a fit",
    )
    tables = {"Iris": iris()}
    for name in "USArrests", "faithful", "swiss", "scale(state.x77)":
        tables[f"R's {name}"] = r_table(name)
    for name, points in tables.items():
        seeds = range(seed, seed + (20 if name == "Iris" else 8))
        ours, theirs, spent = [], [], 0
        for k in IRIS_BEST:
            runs = [timed(kmeans, points, k, seed=s) for s in seeds]
            found, peers = (
                [run.inertia for run, _ in runs],
                [ten_starts(points, k, s) for s in seeds],
            )
            # Without a published value, the best known is the best of all these runs.
            bar = (IRIS_BEST[k] if name == "Iris" else min(found + peers)) * (1 + 1e-7)
            ours += [inertia <= bar for inertia in found]
            theirs += [inertia <= bar for inertia in peers]
            spent += sum(time for _, time in runs)
        fits = len(ours)
        row(name, fits, f"{sum(ours) / fits:.1%}", f"{sum(theirs) / fits:.1%}", spent / fits)


def against_optimum(seed):
    table("Fits that reach `optimum`", "inputs", "fits", "share")
    random = Random(seed)
    for name, fits, sizes, dimensions, ks in [
        ("6 to 18 points in 2 to 5 dimensions", 300, (6, 18), (2, 5), (2, 5)),
        ("20 to 2,000 values", 50, (20, 2000), (1, 1), (2, 12)),
        ("10,000 to 30,000 values", 5, (10_000, 30_000), (1, 1), (6, 12)),
    ]:
        hits = 0
        for i in range(fits):
            n, d, k, groups = (random.randint(*ends) for ends in (sizes, dimensions, ks, (1, 9)))
            points = blobs(n, d, groups, seed + i)
            hits += kmeans(points, k, seed=seed).inertia == optimum(points, k).inertia
        row(name, fits, f"{hits / fits:.1%}")


def against_scikit_learn(seed):
    table(
        "Inertia against scikit-learn with 10 starts",
        "data",
        "k",
        "ours / theirs",
        "our seconds",
        "their seconds",
    )
    flower = datasets.load_sample_image("flower.jpg").reshape(-1, 3).tolist()
    far = blobs(50_000, 3, 10, seed) + squares(10, [(500, 0, 0), (0, -400, 300)], seed)
    ratios = []
    for name, points, ks in [
        ("R's quakes, 1,000 x 5", r_table("scale(quakes)"), (8, 25, 100)),
        ("R's EuStockMarkets, 1,860 x 4", r_table("EuStockMarkets"), (12, 50)),
        ("breast cancer, 569 x 30", datasets.load_breast_cancer().data.tolist(), (10, 30)),
        ("digits, 1,797 x 64", datasets.load_digits().data.tolist(), (10, 20)),
        ("a photograph's pixels, 30,000 x 3", Random(seed).sample(flower, 30_000), (8, 32)),
        ("20 overlapping blobs, 10,000 x 4", blobs(10_000, 4, 20, seed, 1.5), (8, 20)),
        ("50 blobs, 10,000 x 8", blobs(10_000, 8, 50, seed), (50,)),
        ("10 blobs and 2 far groups of 5, 50,010 x 3", far, (12,)),
        ("8 overlapping blobs, 100,000 x 4", blobs(100_000, 4, 8, seed, 2), (8,)),
        ("100 blobs, 100,000 x 2", blobs(100_000, 2, 100, seed, 0.15), (100,)),
    ]:
        for k in ks:
            ours, our_time = timed(kmeans, points, k, seed=seed)
            theirs, their_time = timed(ten_starts, points, k, seed)
            ratios.append(ours.inertia / theirs)
            row(name, k, f"{ratios[-1]:.4f}", our_time, their_time)
    row("geometric mean", "", f"{geometric_mean(ratios):.4f}", "", "")
    row("worst", "", f"{max(ratios):.4f}", "", "")


def times(seed):
    table(
        "What refinement costs, k = 8",
        "points",
        "`refine=False`, seconds",
        "default, seconds",
        "ratio",
    )
    for n, spread in (150, 1), (10_000, 1), (10_000, 2), (100_000, 1), (100_000, 2):
        fit = partial(kmeans, blobs(n, 4, 8, seed, spread), 8, seed=seed)
        plain, full = seconds(partial(fit, refine=False)), seconds(fit)
        row(f"{n:,} x 4, blobs of spread {spread}", plain, full, full / plain)

    table("`optimum`, `choose` and `KMeans`", "work", "seconds")
    points = blobs(10_000, 4, 8, seed)
    for name, work in {
        "`optimum`, 20,000 values, k = 8": partial(optimum, cloud(20_000, 1, seed), 8),
        "`optimum`, 200,000 values, k = 8": partial(optimum, cloud(200_000, 1, seed), 8),
        "`optimum`, 20 x 2, k = 3": partial(optimum, cloud(20, 2, seed), 3),
        "`optimum`, 20 x 6, k = 3": partial(optimum, cloud(20, 6, seed), 3),
        "`choose`, Iris": partial(choose, iris()),
        "`choose`, 10,000 x 4": partial(choose, points),
        "`KMeans(8).fit_transform`, 10,000 x 4": partial(KMeans(8).fit_transform, points),
    }.items():
        row(name, seconds(work))


def main(seed):
    for part in small_tables, against_optimum, against_scikit_learn, times:
        part(seed)
