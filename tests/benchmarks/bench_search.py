"""The search: how good its clusters are, and what they cost. Needs scikit-learn, Pillow and R.

The tables of `searches`, and Iris, faithful and state.x77, helped to set the search's
constants. Its blobs and pixels are drawn afresh from each seed.
"""

import subprocess
from functools import partial
from random import Random
from statistics import geometric_mean
from time import process_time

from sklearn import cluster, datasets

from kmeans_ref import choose, kmeans, optimum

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
        seeds = range(seed, seed + (20 if name == "Iris" else 3))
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
        ("6 to 18 points in 2 to 5 dimensions", 200, (6, 18), (2, 5), (2, 5)),
        ("20 to 2,000 values", 20, (20, 2000), (1, 1), (2, 12)),
        ("10,000 to 30,000 values", 2, (10_000, 30_000), (1, 1), (6, 12)),
    ]:
        hits = 0
        for i in range(fits):
            n, d, k, groups = (random.randint(*ends) for ends in (sizes, dimensions, ks, (1, 9)))
            points = blobs(n, d, groups, seed + i)
            hits += kmeans(points, k, seed=seed).inertia == optimum(points, k).inertia
        row(name, fits, f"{hits / fits:.1%}")


def compare(title, tables, seed):
    columns = "seconds", "scikit-learn's seconds", "inertia over scikit-learn's"
    table(f"{title} beside scikit-learn with 10 starts", "data", "k", *columns)
    ratios = []
    for name, points, ks in tables:
        for k in ks:
            ours, took = timed(kmeans, points, k, seed=seed)
            theirs, they_took = timed(ten_starts, points, k, seed)
            ratios.append(ours.inertia / theirs)
            row(name, k, took, they_took, f"{ratios[-1]:.4f}")
    row("geometric mean", "", "", "", f"{geometric_mean(ratios):.4f}")
    row("worst", "", "", "", f"{max(ratios):.4f}")


def pixels(image, n, seed):
    return Random(seed).sample(datasets.load_sample_image(image).reshape(-1, 3).tolist(), n)


def searches(seed):
    far = blobs(50_000, 3, 10, seed) + squares(10, [(500, 0, 0), (0, -400, 300)], seed)
    tables = [
        ("R's quakes, 1,000 x 5", r_table("scale(quakes)"), (8, 25, 100)),
        ("R's EuStockMarkets, 1,860 x 4", r_table("EuStockMarkets"), (12, 50)),
        ("breast cancer, 569 x 30", datasets.load_breast_cancer().data.tolist(), (10, 30)),
        ("digits, 1,797 x 64", datasets.load_digits().data.tolist(), (10, 20)),
        ("a photograph's pixels, 30,000 x 3", pixels("flower.jpg", 30_000, seed), (8, 32)),
        ("20 overlapping blobs, 10,000 x 4", blobs(10_000, 4, 20, seed, 1.5), (8, 20)),
        ("50 blobs, 10,000 x 8", blobs(10_000, 8, 50, seed), (50,)),
        ("10 blobs and 2 far groups of 5, 50,010 x 3", far, (12,)),
        ("8 overlapping blobs, 100,000 x 4", blobs(100_000, 4, 8, seed, 2), (8,)),
        ("100 blobs, 100,000 x 2", blobs(100_000, 2, 100, seed, 0.15), (100,)),
    ]
    compare("Searches", tables, seed)


def large_fits(seed):
    tables = [
        ("8 distinct blobs, 20,000 x 4", blobs(20_000, 4, 8, seed), (8,)),
        ("8 blobs that run together, 20,000 x 4", blobs(20_000, 4, 8, seed, 3), (8,)),
        ("12 blobs, 20,000 x 16", blobs(20_000, 16, 12, seed, 3), (12,)),
        ("uniform noise, 30,000 x 2", cloud(30_000, 2, seed), (5, 20)),
        ("20 overlapping blobs, 50,000 x 3", blobs(50_000, 3, 20, seed), (20,)),
        ("another photograph's pixels, 60,000 x 3", pixels("china.jpg", 60_000, seed), (16,)),
        ("8 distinct blobs, 100,000 x 4", blobs(100_000, 4, 8, seed), (8,)),
        ("8 blobs that run together, 100,000 x 4", blobs(100_000, 4, 8, seed, 3), (8,)),
    ]
    compare("Large fits", tables, seed)


def times(seed):
    columns = "`refine=False`, seconds", "default, seconds", "ratio"
    table("What refinement costs", "data", "k", *columns)
    some = blobs(900, 3, 12, seed)
    for name, points, k in [
        ("blobs, 150 x 4", blobs(150, 4, 8, seed), 8),
        ("blobs, 900 x 3", some, 12),
        ("the same, and one row at 1e99", [*some, (1e99, 0, 0)], 13),
        ("R's quakes, 1,000 x 5", r_table("scale(quakes)"), 100),
        ("digits, 1,797 x 64", datasets.load_digits().data.tolist(), 50),
        ("blobs, 100 x 1,000", blobs(100, 1000, 8, seed), 8),
        ("blobs, 5,000 x 384", blobs(5000, 384, 20, seed), 20),
        ("blobs that run together, 30,000 x 4", blobs(30_000, 4, 8, seed, 3), 8),
    ]:
        fit = partial(kmeans, points, k, seed=seed)
        plain, full = seconds(partial(fit, refine=False), 0.1), seconds(fit, 0.1)
        row(name, k, plain, full, full / plain)

    table("`choose` and `optimum`", "work", "seconds")
    some = blobs(10_000, 4, 8, seed)
    for name, call in {
        "`choose`, Iris": (choose, iris()),
        "`choose`, blobs, 10,000 x 4": (choose, some),
        "the same, searched in full for k = 2 to 10": (choose, some, range(2, 11)),
        "`optimum`, 20,000 values, k = 8": (optimum, cloud(20_000, 1, seed), 8),
        "`optimum`, 20 x 6, k = 3": (optimum, cloud(20, 6, seed), 3),
    }.items():
        row(name, timed(*call)[1])


def main(seed):
    for part in small_tables, against_optimum, searches, large_fits, times:
        part(seed)
