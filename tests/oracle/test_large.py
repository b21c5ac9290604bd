"""Chunks, workers and accelerators change nothing in a report."""

import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from random import Random

import pytest

from kmeans_ref import check, kmeans
from kmeans_ref.dataset import Dataset
from kmeans_ref.fast import moments
from kmeans_ref.fast.again import nearest_again
from kmeans_ref.oracle import measures, problem

from .. import model
from ..support import cli, need_module


def table(n, d=2, k=3):
    random = Random(n)
    points = [tuple(random.random() for _ in range(d)) for _ in range(n)]
    return points, points[:k]


def answers(points, start):
    """A right answer and an early one, whole and in halves."""
    for cap in None, 2:
        result = kmeans(points, initial=start, max_iterations=cap)
        yield {"labels": result.labels, "centers": result.centers, "inertia": result.inertia}
        yield {"labels": result.labels}
        yield {"centers": result.centers}


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(problem, "CHUNK", 1)


@pytest.mark.parametrize("weighted", [False, True])
def test_chunks_change_no_report_and_its_measures_are_those_of_the_model(weighted, monkeypatch):
    points, start = table(600)
    points = [(x, y * 1e-3 if i < 256 else y) for i, (x, y) in enumerate(points)]
    weights = [(i % 4) / 3 for i in range(600)] if weighted else [1] * 600
    labels = [i % 3 for i in range(600)]
    answer = {"labels": labels, "centers": start, "weights": weights if weighted else None}
    whole = check(points, **answer)
    monkeypatch.setattr(problem, "CHUNK", 1)
    assert check(points, **answer) == whole

    means = [model.mean(points, [w * (i == j) for w, i in zip(weights, labels)]) for j in range(3)]
    after = [model.nearest(point, means) for point in points]
    before, left = (
        sum(Fraction(w) * model.squared(x, centers[j]) for w, x, j in zip(weights, points, among))
        for centers, among in [(start, labels), (means, after)]
    )
    assert whole.moved == sum(a != b for a, b in zip(labels, after)) / 600
    assert whole.gain == float(1 - left / before)


def test_sums_of_float32_values_are_exact():
    points = [(2.0**100, 0.375), (2.0**-149, -3.0), (-(2.0**100), 2.0**20 + 1), (1.0, 0.0)]
    found = moments.cluster_moments(Dataset.of(points), [0, 0, 0, 2], 3)
    centers = ((0.1, 0.2), (), (3.0, 4.0))
    assert sum(found[j].inertia(centers[j]) for j in (0, 2)) == model.inertia(
        points, [0, 0, 0, 2], centers
    )


def test_labelling_again_finds_the_nearest_whatever_the_labels_were():
    random = Random(0)
    centers = tuple((float(10 * (j // 2) + j % 2), 0.0) for j in range(12))
    labels = [j for j in range(12) for _ in range(12)]
    points = [(centers[j][0] + random.randint(-2, 2) / 2, random.random()) for j in labels]
    rounds = [centers, tuple((x + 0.25, y) for x, y in centers)]
    expected = [[model.nearest(point, among) for point in points] for among in rounds]
    for given in labels, labels[::-1]:
        assert nearest_again(Dataset.of(points), given, rounds) == expected


def test_progress_counts_the_chunks(small_chunks):
    points, start = table(600)
    seen = []
    check(points, centers=start, progress=seen.append)
    assert seen[:6] == [(stage, done, 3) for stage in ("means", "labels") for done in (1, 2, 3)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["processes", "dask"])
def test_an_executor_gives_the_same_report(kind, small_chunks):
    points, start = table(1500)
    if kind == "dask":
        distributed = need_module("distributed")
        cluster = distributed.LocalCluster(n_workers=2, dashboard_address=None, host="127.0.0.1")
        workers = distributed.Client(cluster)
    else:
        cluster = workers = ProcessPoolExecutor(2)
    with cluster, workers:
        for answer in answers(points, start):
            assert check(points, **answer, executor=workers) == check(points, **answer)


def misplace(monkeypatch):
    """The fast search for misplaced points accuses the first row."""
    true = measures._strays

    def strays(data, labels, found, centers):
        found = true(data, labels, found, centers)
        found.rows.append(0), found.nearer.append(0 if labels[0] else 1), found.beyond.append(1.0)
        return found

    monkeypatch.setattr(measures, "_strays", strays)


def miscount(monkeypatch):
    """Every fast sum leaves out the second half of the rows."""
    true = moments.cluster_moments
    monkeypatch.setattr(measures, "cluster_moments", lambda data, ls, k: true(data, ls[:150], k))


@pytest.mark.parametrize("plant", [misplace, miscount])
def test_a_fault_in_the_fast_path_accuses_no_center_and_no_label(plant, monkeypatch):
    points, start = table(300)
    right = list(answers(points, start))[:2]
    plant(monkeypatch)
    for answer in right:
        for question in {}, {"initial": start}:
            report = check(points, **answer, **question)
            assert report.verdict == "undecided" and "the bug is kmeans_ref's" in str(report)


@pytest.mark.slow
def test_memory_stays_flat_on_an_array_and_jobs_change_nothing(tmp_path, monkeypatch):
    numpy, peaks = need_module("numpy"), []
    for n in 4_000, 40_000:
        labels = numpy.arange(n) % 5
        points = numpy.random.default_rng(0).normal(20.0 * labels[:, None], 1, (n, 16))
        numpy.save(tmp_path / "x", points), numpy.save(tmp_path / "y", labels)
        with monkeypatch.context() as patch:
            patch.setattr(problem, "CHUNK", 2**14)
            tracemalloc.start()
            assert check(points, labels=labels)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
    words = ["check", "x.npy", "--labels", "y.npy", "--json"]
    alone, shared = (cli(*words, "--jobs", jobs, cwd=tmp_path) for jobs in (1, 2))
    assert (alone.returncode, alone.stdout) == (0, shared.stdout)
