"""From file to answer: `fit FILE -k 8` against a script that calls scikit-learn."""

import tempfile
from pathlib import Path

from .harness import blobs, command_seconds, process_seconds, row, table, write_csv

SCRIPT = """
import sys, numpy
from sklearn.cluster import KMeans
print(KMeans(8).fit(numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)).cluster_centers_)
"""


def main(seed):
    columns = "ours, s", "the script, s", "x sooner"
    table("From file to answer (4 columns, k = 8)", "Rows", "8 blobs that are", *columns)
    with tempfile.TemporaryDirectory() as folder:
        for n in (150, 10_000, 100_000):
            for kind, spread in ("distinct", 1), ("run together", 3):
                path = write_csv(Path(folder, "table.csv"), blobs(n, 4, 8, seed, spread))
                ours = command_seconds("fit", path, "-k", 8, runs=5)
                theirs = process_seconds("-c", SCRIPT, path, runs=5)
                row(f"{n:,}", kind, ours, theirs, theirs / ours)
