"""check() on large answers, against one `tight` pass and against our own run."""

import struct
import tempfile
from array import array
from functools import partial
from itertools import chain
from pathlib import Path

from kmeans_ref import check, kmeans
from kmeans_ref.npy import open_npy

from .baselines import tight
from .harness import blobs, row, seconds, table


def saved(path, points):
    """The points as a .npy file of float32."""
    header = repr({"descr": "<f4", "fortran_order": False, "shape": (len(points), len(points[0]))})
    values = array("f", chain.from_iterable(points))
    raw = struct.pack(f"<H{len(header)}s{len(values)}f", len(header), header.encode(), *values)
    path.write_bytes(b"\x93NUMPY\1\0" + raw)
    return open_npy(str(path))


def judged(unit, points, **answer):
    """The verdict, and the time that it took in these units."""
    reports = []
    took = seconds(lambda: reports.append(check(points, **answer)), budget=1e-9)
    return reports[0].verdict, took / unit


def main(seed):
    points = [tuple(array("f", point)) for point in blobs(20_000, 32, 100, seed)]
    start, other_start = (
        kmeans(points[i : i + 2000], 100, refine=False).centers for i in (0, 2000)
    )
    one_pass = seconds(partial(tight, points, start, 1))
    own_run = seconds(partial(kmeans, points, initial=start))
    rest, early = kmeans(points, initial=start), kmeans(points, initial=start, max_iterations=2)
    answers = {
        "labels and centers": {"labels": rest.labels, "centers": rest.centers},
        "labels alone": {"labels": rest.labels},
        "centers alone": {"centers": rest.centers},
        "after 2 passes": {"labels": early.labels, "centers": early.centers},
        "labels out of step": {"labels": rest.labels[1:] + rest.labels[:1]},
    }
    table("check() on 20,000 x 32 in a .npy file, k = 100", "Answer", "Verdict", "Tight passes")
    with tempfile.TemporaryDirectory() as folder:
        file = saved(Path(folder) / "points.npy", points)
        for name, answer in answers.items():
            row(name, *judged(one_pass, file, **answer))

    other = kmeans(points, initial=other_start)
    answers["from another start"] = {"labels": other.labels, "centers": other.centers}
    table("The same in lists, with initial", "Answer", "Verdict", "Our own runs")
    for name in "labels and centers", "after 2 passes", "from another start":
        row(name, *judged(own_run, points, initial=start, **answers[name]))
