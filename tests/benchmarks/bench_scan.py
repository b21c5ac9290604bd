"""The plain scan against `tight`, and `exact` against the plain scan."""

from random import Random

from kmeans_ref import kmeans
from kmeans_ref.fast.scan import Scan
from kmeans_ref.inputs import read_data

from .baselines import tight
from .bench_lloyd import OUTLIER, workloads
from .harness import row, seconds, table


def compare(points, start):
    data = read_data(points)

    def one_pass():
        Scan(data).means(start)

    def run(rules):
        options = {"rules": rules, "accelerate": False, "max_iterations": 10}
        return seconds(lambda: kmeans(points, initial=start, **options))

    one_pass()  # builds the integer columns, which a run does once
    scan = seconds(one_pass) / seconds(lambda: tight(points, start, 1))
    return scan, run("exact") / run("default")


def main(seed):
    columns = "plain pass / `tight` pass", "`exact` / plain scan, to at most 10 passes"
    table("The plain scan (time taken)", "Data", "n x d", "k", *columns)
    for name, points, k, _ in workloads(seed):
        if name != OUTLIER:
            start = tuple(Random(seed).sample(points, k))
            row(name, f"{len(points):,} x {len(points[0])}", k, *compare(points, start))
