"""How time and memory grow with the rows, on Linux. Each size has a process of its own."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from kmeans_ref import kmeans

from .harness import blobs, row, table


def measure(n, seed):
    points = blobs(n, 2, 16, seed)
    start = time.process_time()
    passes = kmeans(points, initial=points[:16]).iterations
    took = time.process_time() - start
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]
    return passes, took, took / passes * 1000, int(peak) // 1024


def main(seed):
    columns = "passes", "s", "ms a pass, set-up included", "peak MB, the input included"
    table("Growth (2 dimensions, k = 16)", "Rows", *columns)
    for n in (100_000, 1_000_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            row(f"{n:,}", *pool.submit(measure, n, seed).result())
