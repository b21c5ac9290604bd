import pickle
from dataclasses import FrozenInstanceError

import pytest

from kmeans_ref import KMeansError, Point, kmeans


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


def test_the_repr_is_short():
    assert repr(kmeans([0, 2] * 5000, initial=[1])) == (
        "Clustering(n=10000, k=1, inertia=10000.0, iterations=1, stop='converged')"
    )
