import pickle
import re
import subprocess
import sys
from dataclasses import FrozenInstanceError

import pytest

from kmeans_ref import KMeansError, Point, kmeans

from ..support import ROOT, need_module


def test_a_point_works_as_the_tuple_of_its_coordinates():
    point = Point([2, 3, 5])
    assert point == (2, 3, 5) == point.coords == tuple(point)
    assert point != (2, 3) and point != Point((2, 3, 6))
    assert (len(point), point[-1], point[:2], 3 in point) == (3, 5, (2, 3), True)
    assert {(2, 3, 5): "found"}[point] == "found"
    assert sorted([Point((3, 0)), (1, 9), Point((2, 1))]) == [(1, 9), (2, 1), (3, 0)]
    assert Point[int]((2, 3, 5)) == point


@pytest.mark.parametrize("coords", [(), 3, "23", (1, None)])
def test_a_point_needs_numbers(coords):
    with pytest.raises(KMeansError, match="Point"):
        Point(coords)


def test_results_are_frozen():
    result = kmeans([1, 2], initial=[1])
    fields = (result, "labels"), (result.centers[0], "coords"), (result.clusters[0], "center")
    for value, name in fields:
        with pytest.raises(FrozenInstanceError):
            setattr(value, name, ())


@pytest.mark.parametrize("rules", ["default", "exact", "integer-tutorial", "sklearn"])
def test_a_result_survives_pickling(rules):
    result = kmeans(range(100), initial=[0, 1], rules=rules)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, copy.clusters, copy.predict([0, 99])) == (result, result.clusters, (0, 1))


def test_the_repr_of_a_huge_exact_inertia_is_short():
    assert "inertia=5e+9999," in repr(kmeans([0, 10**5000], 1, rules="exact"))


@pytest.mark.parametrize("rules", ["default", "exact", "integer-tutorial", "r", "scipy", "sklearn"])
def test_predict_gives_the_fits_own_labels_after_one_pass(rules):
    result = kmeans([0, 2, 3, 9], initial=[0, 2], rules=rules, max_iterations=1)
    assert result.predict([0, 2, 3, 9]) == result.labels
    assert result.labels == (
        (0, 1, 1, 1) if rules in ("integer-tutorial", "r", "scipy") else (0, 0, 1, 1)
    )


@pytest.mark.parametrize("start", [{"k": 2, "restarts": 5}, {"initial": [(0, 200), (1, 200)]}])
def test_standardize_clusters_scaled_points_and_answers_in_the_callers_units(start):
    points = [(0, 0), (0, 200), (0, 400), (1, 0), (1, 200), (1, 400)]
    result = kmeans(points, standardize=True, **start)
    assert (result.labels, result.centers) == ((0, 0, 0, 1, 1, 1), ((0, 200), (1, 200)))
    assert result.inertia == pytest.approx(6)  # the second column's variance, six times over
    assert [c.points for c in result.clusters] == [tuple(points[:3]), tuple(points[3:])]
    assert [c.inertia for c in result.clusters] == pytest.approx([3, 3])
    assert result.predict([(0.4, 9000), (0.6, -9000)]) == (0, 1)
    assert kmeans(points, 2).labels != result.labels


def test_a_center_that_is_scaled_back_stays_finite():
    most = sys.float_info.max
    result = kmeans(
        [0, 0, most, 0, 5e307], initial=[1e300, most], standardize=True, max_iterations=1
    )
    assert result.centers[1] == (most,)


def test_standardize_is_for_the_default_rules():
    with pytest.raises(KMeansError, match="standardize rounds"):
        kmeans([1, 2], 2, rules="exact", standardize=True)


@pytest.mark.slow
def test_a_callers_strict_mypy_sees_floats_under_the_default_rules_only(tmp_path):
    need_module("mypy")
    (tmp_path / "caller.py").write_text(
        "from kmeans_ref import Cluster, Clustering, kmeans, load, optimum, steps\n"
        "result: Clustering = kmeans([(1, 2), (3, 4)], 2)\n"
        "cluster: Cluster = result.clusters[0]\n"
        "x: float = result.inertia + result.centers[0][0] + cluster.center.coords[1]\n"
        "x = next(steps([1, 2], [1])).inertia + optimum([1, 2], 1).inertia + load('a').inertia\n"
        "x = kmeans([1, 2], 2, rules='exact').inertia\n"
    )
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--cache-dir",
        tmp_path,
        tmp_path / "caller.py",
    ]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert re.findall(r"(\w+\.py:\d+): error", done.stdout) == ["caller.py:6"], done.stdout


def test_the_repr_is_short():
    assert repr(kmeans([0, 2] * 5000, initial=[1])) == (
        "Clustering(n=10000, k=1, inertia=10000.0, iterations=1, stop='converged')"
    )
