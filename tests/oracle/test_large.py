"""Chunks, workers and accelerators change nothing in a report."""

import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from random import Random

import pytest

from kmeans_ref import check, kmeans
from kmeans_ref.dataset import Dataset
from kmeans_ref.fast import blocks, moments, scan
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
def test_chunks_and_fast_sums_give_the_report_of_the_reference(weighted, monkeypatch):
    points, start = table(600)
    points = [(x, y * 1e-3 if i < 256 else y) for i, (x, y) in enumerate(points)]
    weights = [(i % 4) / 3 for i in range(600)] if weighted else None
    answer = {"labels": [i % 3 for i in range(600)], "centers": start, "weights": weights}
    monkeypatch.setattr(problem, "SMALL", 10**6)
    reference = check(points, **answer)
    monkeypatch.setattr(problem, "SMALL", 0)
    monkeypatch.setattr(problem, "CHUNK", 1)
    assert check(points, **answer) == reference


def test_sums_of_float32_values_are_exact():
    points = [(2.0**100, 0.375), (2.0**-149, -3.0), (-(2.0**100), 2.0**20 + 1), (1.0, 0.0)]
    found = moments.Moments.of(Dataset.of(points), [0, 0, 0, 2], 3)
    centers = ((0.1, 0.2), (), (3.0, 4.0))
    assert found.inertia(centers) == model.inertia(points, [0, 0, 0, 2], centers)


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


def mislabel(monkeypatch):
    """Every fast way to label points gives the first row to the wrong center."""

    def spoiled(function):
        def labels(*args):
            found = list(function(*args))
            return [0 if found[0] else 1, *found[1:]]

        return labels

    monkeypatch.setattr(blocks, "labels_in", spoiled(blocks.labels_in))
    monkeypatch.setattr(scan, "_screened", spoiled(scan._screened))
    monkeypatch.setattr(scan.Packed, "labels", spoiled(scan.Packed.labels))


def miscount(monkeypatch):
    """Every fast sum is that of the first row twice, and of the second not at all."""
    true, totals = moments.Moments.of, scan.Sums.totals

    def of(data, labels, k):
        return true(Dataset.of([data.points[0], data.points[0], *data.points[2:]]), labels, k)

    monkeypatch.setattr(measures.Moments, "of", of)
    monkeypatch.setattr(
        scan.Sums, "totals", lambda sums, rows: totals(sums, [i * (i != 1) for i in rows])
    )


@pytest.mark.parametrize("plant", [mislabel, miscount])
def test_a_fault_in_the_fast_path_changes_no_verdict_on_a_small_input(plant, monkeypatch):
    points, start = table(55)
    cases = [{**answer, "initial": start} for answer in answers(points, start)]
    before = [check(points, **case).verdict for case in cases]
    plant(monkeypatch)
    assert [check(points, **case).verdict for case in cases] == before
    assert set(before) == {"pass", "early"}


@pytest.mark.slow
@pytest.mark.parametrize("plant", [mislabel, miscount])
def test_a_fault_in_the_fast_path_accuses_nobody_on_a_large_input(plant, monkeypatch):
    points, start = table(1800, 3, 4)
    right = list(answers(points, start))[:3]
    plant(monkeypatch)
    questions = {}, {"initial": start}, {"initial": start, "rules": "default"}
    verdicts = {check(points, **a, **question).verdict for a in right for question in questions}
    assert "undecided" in verdicts and verdicts <= {"pass", "undecided"}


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
