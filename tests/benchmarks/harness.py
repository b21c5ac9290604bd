"""Clocks, inputs and tables for the benchmarks. Each `bench_*.py` has a `main(seed)`."""

import os
import subprocess
import sys
import time
from random import Random

from ..support import ROOT


def seconds(function, budget=1.0):
    """The least processor time of one call, calling again while `budget` seconds last."""
    times = []
    while sum(times) < budget and len(times) < 200:
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def process_seconds(*args, runs=3, stdin=b""):
    """The least wall time of a whole `python ARGS` process, with bytecode cached as usual."""
    env = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}
    command, times = [sys.executable, *map(str, args)], []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(command, env=env, cwd=ROOT, input=stdin, capture_output=True)
        times.append(time.perf_counter() - start)
        if done.returncode > 1 or b"Traceback" in done.stderr:
            raise RuntimeError(done.stderr.decode())
    return min(times)


def command_seconds(*args, **options):
    """The least wall time of a whole `python -m kmeans_ref ARGS` process."""
    return process_seconds("-m", "kmeans_ref", *args, **options)


def blobs(n, d, k, seed, spread=1.0):
    """n points from k Gaussian blobs, whose centers are uniform in a cube of side 10."""
    random = Random(seed)
    middles = [[random.uniform(0, 10) for _ in range(d)] for _ in range(k)]
    return [tuple(random.gauss(x, spread) for x in random.choice(middles)) for _ in range(n)]


def write_csv(path, points):
    header = ",".join(f"x{i + 1}" for i in range(len(points[0])))
    rows = (",".join(f"{x:.6f}" for x in point) for point in points)
    path.write_text("\n".join([header, *rows, ""]))
    return path


def table(title, *columns):
    """Start a Markdown table."""
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    """Print one row, with floats to three significant digits."""
    texts = (
        f"{float(f'{cell:.3g}'):,g}" if isinstance(cell, float) else str(cell) for cell in cells
    )
    print("| " + " | ".join(texts) + " |", flush=True)
