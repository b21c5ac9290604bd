"""What real libraries return on everyday tables is never wrong, and gets no false cause."""

import json
import subprocess

import pytest

from kmeans_ref import check

from ..support import iris, need_module, need_program

numpy, cluster, datasets = map(need_module, ["numpy", "sklearn.cluster", "sklearn.datasets"])
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

TABLES = {
    "iris": lambda: numpy.array(iris()),
    "wine": lambda: datasets.load_wine().data,
    "digits": lambda: datasets.load_digits().data[:600],
    "blobs": lambda: datasets.make_blobs(5000, 2, centers=5, random_state=0)[0],
}


@pytest.fixture(params=TABLES)
def points(request):
    return TABLES[request.param]()


def assert_no_alarm(points, labels, centers, **rest):
    for parts in {"labels": labels}, {"centers": centers}, {"labels": labels, "centers": centers}:
        report = check(points, **parts, **rest, allow_early=True)
        assert report.ok and report.causes == (), (list(parts), str(report))


@pytest.mark.parametrize("kind", ["default", "elkan", "float32", "mini-batch"])
def test_scikit_learn(points, kind):
    precision = "float32" if kind == "float32" else "float64"
    points = points.astype(precision)
    model = cluster.KMeans(8, random_state=0, algorithm="elkan" if kind == "elkan" else "lloyd")
    model = cluster.MiniBatchKMeans(8, random_state=0) if kind == "mini-batch" else model
    model.fit(points)
    rest = {"inertia": model.inertia_, "precision": precision}
    assert_no_alarm(points, model.labels_, model.cluster_centers_, **rest)


def test_scipy(points):
    vq = need_module("scipy.cluster.vq")
    centers, labels = vq.kmeans2(points, 5, minit="++", seed=0)
    assert_no_alarm(points, labels, centers)


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_r(points, algorithm, tmp_path):
    numpy.savetxt(tmp_path / "x.txt", points)
    script = f"""set.seed(1)
        r <- kmeans(as.matrix(read.table("x.txt")), 5, algorithm="{algorithm}")
        all <- c(r$tot.withinss, r$cluster, t(r$centers))
        cat("[", paste(sprintf("%.17g", all), collapse=","), "]")"""
    command = [need_program("Rscript"), "-e", script]
    inertia, *rest = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)
    labels, centers = rest[: len(points)], numpy.reshape(rest[len(points) :], (5, -1))
    assert_no_alarm(points, labels, centers, inertia=inertia)


def test_a_near_tie_in_scikit_learn_is_no_fault_under_its_own_rules():
    points = numpy.array(iris())
    start = points[[138, 104, 59, 62, 124]]
    model = cluster.KMeans(5, init=start, n_init=1).fit(points)
    answer = {"labels": model.labels_, "centers": model.cluster_centers_, "initial": start}
    assert check(points, **answer, rules="sklearn").verdict in ("pass", "undecided")
    assert check(points, **answer)


def test_a_tolerance_stop_on_a_large_table_is_named_as_that():
    points = TABLES["blobs"]()
    model = cluster.KMeans(8, init=points[:8], n_init=1).fit(points)
    report = check(points, labels=model.labels_, centers=model.cluster_centers_, initial=points[:8])
    assert (report.verdict, report.causes[0]) == ("early", "tolerance")
    assert set(report.causes) <= {"tolerance", "fixed-iterations"}
