"""How time and memory grow with the rows. Each size runs in a process of its own."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from kmeans_ref import kmeans

from .harness import blobs, row, table


def measure(n, seed):
    points = blobs(n, 2, 16, seed)
    start = time.process_time()
    passes = kmeans(points, initial=points[:16]).iterations
    took = time.process_time() - start
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return passes, took, took / passes * 1000, resource.getrusage(0).ru_maxrss // unit


def main(seed):
    columns = "passes", "s", "ms a pass, set-up included", "peak MB, the input included"
    table("Growth (2 dimensions, k = 16)", "Rows", *columns)
    for n in (100_000, 1_000_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            row(f"{n:,}", *pool.submit(measure, n, seed).result())
