"""check() on a large table, and `test` on programs that are quick or slow to start."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from kmeans_ref import check, kmeans

from ..oracle.variants import RIGHT, WRONG
from .harness import blobs, command_seconds, row, seconds, table


def main(seed):
    points = blobs(100_000, 4, 8, seed)
    result = kmeans(points, 8)
    labels, centers = result.labels, result.centers
    flipped = ((labels[0] + 1) % 8, *labels[1:])
    answers = {
        "labels, centers and inertia": {
            "labels": labels,
            "centers": centers,
            "inertia": result.inertia,
        },
        "labels alone": {"labels": labels},
        "centers alone": {"centers": centers},
        "labels and centers, one label changed": {"labels": flipped, "centers": centers},
        "labels alone, one changed": {"labels": flipped},
        "centers alone, to 2 places, undeclared": {
            "centers": [[round(x, 2) for x in c] for c in centers]
        },
    }
    table("check() on 100,000 x 4 points, k = 8, without initial", "Answer", "Verdict", "Seconds")
    for name, answer in answers.items():
        row(name, check(points, **answer).verdict, seconds(partial(check, points, **answer)))

    table("The test command, shrinking included", "Program", "Seconds")
    row("this copy", command_seconds("test"))
    if not shutil.which("g++"):
        return
    programs = {"right": RIGHT["plain"], "one case a process": RIGHT["one-case-a-process"]}
    programs |= {name: WRONG[name] for name in ("and-for-or", "integer-division", "twenty-passes")}
    with tempfile.TemporaryDirectory() as folder:
        for name, variant in programs.items():
            command = variant.build(Path(folder))
            row(f"C++, {name}", command_seconds("test", "--", *command, runs=1))
            if name in ("right", "and-for-or", "twenty-passes"):
                slow = ["sh", "-c", 'sleep 1; exec "$0"', *command]
                row(f"C++, {name}, 1 s to start", command_seconds("test", "--", *slow, runs=1))
