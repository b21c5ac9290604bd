"""How time and memory grow with the rows, the columns and k, on Linux."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from kmeans_ref import kmeans

from .harness import blobs, row, table


def peak():
    return int(re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]) / 1024


def measure(n, d, k, seed):
    points = blobs(n, d, k, seed)
    before, start = peak(), time.process_time()
    kmeans(points, k, seed=seed)
    return time.process_time() - start, peak() - before


def main(seed):
    columns = "s", "x the first", "peak MB beyond the input", "x the first"
    table("Growth of a default fit, on k blobs", "n x d", "k", *columns)
    first = None
    for n, d, k in (20_000, 4, 8), (200_000, 4, 8), (20_000, 40, 8), (20_000, 4, 80):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # a peak of its own
            took, memory = pool.submit(measure, n, d, k, seed).result()
        first = first or (took, memory)
        row(f"{n:,} x {d}", k, took, took / first[0], memory, memory / first[1])
