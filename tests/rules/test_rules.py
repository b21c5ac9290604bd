import tracemalloc
from dataclasses import replace
from fractions import Fraction
from math import nan

import pytest

from kmeans_ref import KMeansError, Rules, kmeans


@pytest.mark.parametrize(
    "change",
    [
        {"ties": "random"},
        {"empty": "drop"},
        {"stop": "and"},
        {"stop": "none"},
        {"returns": "best"},
        {"tolerance": -1},
        {"tolerance": nan},
        {"max_iterations": 1.5},
        {"arithmetic": "exact"},
    ],
    ids=str,
)
def test_a_bad_choice_is_named(change):
    with pytest.raises(KMeansError, match=next(iter(change))):
        replace(Rules(), **change)


def test_the_plane_tutorial_returns_the_centers_from_before_the_last_update():
    result = kmeans([0, 1, 10], initial=[0.50005, 10], rules="plane-tutorial")
    assert (result.centers, result.iterations) == (((0.50005,), (10,)), 1)
    assert (result.stop, result.converged) == ("tolerance", True)


def test_the_plane_tutorial_goes_on_at_a_shift_of_exactly_its_tolerance():
    assert kmeans([0], initial=[1e-4], rules="plane-tutorial").iterations == 2


def test_plain_doubles_sum_left_to_right_in_every_python():
    assert kmeans([0.1] * 10, initial=[0], rules="r").centers == ((0.9999999999999999 / 10,),)


def test_square_roots_tie_where_squares_do_not():
    start = [(1, 2**-26), (-1, 0)]  # from the origin, the squares are 1 + 2**-52 and 1
    assert kmeans(start, initial=start, rules="plane-tutorial").predict([(0, 0)]) == (0,)
    assert kmeans(start, initial=start, rules="r").predict([(0, 0)]) == (1,)


@pytest.mark.parametrize("rules", ["plane-tutorial", "r", "scipy", "sklearn"])
@pytest.mark.parametrize("points", [[-1e200, 1e200], [1.7e308, 1.7e308]])
def test_overflow_in_plain_doubles_is_an_error(rules, points):
    with pytest.raises(KMeansError, match="overflow"):
        kmeans(points, initial=points[:1], rules=rules)


def test_a_tolerance_ends_a_default_run_with_true_labels():
    result = kmeans([0, 2, 3, 9], initial=[0, 2], rules=Rules(tolerance=3))
    assert (result.stop, result.iterations, result.labels) == ("tolerance", 1, (0, 0, 1, 1))


def test_stale_labels_come_with_the_centers_that_gave_them():
    result = kmeans([0, 2, 3, 9], initial=[0, 2], rules="r", max_iterations=1)
    assert (result.labels, result.assigned_to) == ((0, 1, 1, 1), ((0,), (2,)))
    assert result.centers == ((0,), (14 / 3,))


def test_exact_is_not_misled_by_the_nearest_doubles():
    """As doubles, the point lies on the first center. In truth it is next to the second."""
    first, point, second = (10**15 + Fraction(n, 100) for n in (-6, 6, 7))
    assert float(first) == float(point) != float(second)
    assert kmeans([point], initial=[first, second], rules="exact").labels == (1,)


def test_scipys_ten_passes_have_converged_if_the_centers_rest():
    result = kmeans([0, 2, 10, 12], initial=[0, 12], rules="scipy")
    assert (result.stop, result.iterations) == ("converged", 10)
    assert kmeans(range(999), initial=[0, 1, 2], rules="scipy").stop == "max-iterations"


def test_scikit_learns_rule_stops_at_a_shift_of_zero_with_no_tolerance():
    rules = replace(Rules.named("sklearn"), tolerance=0)
    result = kmeans([0, 2, 10, 12], initial=[1, 11], rules=rules)
    assert (result.stop, result.iterations) == ("converged", 1)


def test_a_run_that_cannot_cycle_keeps_no_history():
    def peak(passes):
        tracemalloc.start()
        result = kmeans(range(3000), initial=range(100), max_iterations=passes)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert result.iterations == passes
        return most

    assert peak(200) < 1.2 * peak(5)
