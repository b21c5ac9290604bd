"""From file to answer: `fit FILE -k 8` against a scikit-learn script with ten starts."""

import tempfile
from pathlib import Path
from statistics import mean

from .harness import blobs, command_seconds, process_seconds, row, table, write_csv

SCRIPT = """
import sys, numpy
from sklearn.cluster import KMeans
points = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(KMeans(8, n_init=10).fit(points).cluster_centers_)
"""


def main(seed):
    columns = "ours, s", "the script, s", "x sooner"
    table("From file to answer (4 columns, k = 8)", "Rows", "8 blobs that are", *columns)
    with tempfile.TemporaryDirectory() as folder:
        for n, runs in (150, 2), (20_000, 1), (100_000, 1):
            ratios = []
            for kind, spread in ("distinct", 1), ("run together", 3):
                path = write_csv(Path(folder, "table.csv"), blobs(n, 4, 8, seed, spread))
                ours = command_seconds("fit", path, "-k", 8, runs=runs + 1)
                theirs = process_seconds("-c", SCRIPT, path, runs=runs)
                ratios.append(theirs / ours)
                row(f"{n:,}", kind, ours, theirs, ratios[-1])
            row(f"{n:,}", "the mean of both", "", "", mean(ratios))
