"""Each rule of a verdict, on either side of its limit."""

from math import nan, sqrt

import pytest

from kmeans_ref.oracle.precision import Precision
from kmeans_ref.oracle.problem import pose
from kmeans_ref.oracle.verdict import decide

PAIRS = [0, 1, 10, 11]
LINE = list(range(100))


def verdict(points, precision="float64", digits=None, **rest):
    question = {key: rest.pop(key, None) for key in ("k", "initial", "weights", "rules")}
    return decide(pose(points, **question), rest, Precision(precision, digits))


def split(*sizes):
    return [j for j, size in enumerate(sizes) for _ in range(size)]


@pytest.mark.parametrize(
    "broken, answer",
    [
        ("", {"labels": [0, 0, 1, 1], "centers": [0.5, 10.5], "inertia": 1}),
        ("shape", {"centers": [nan, nan]}),
        ("mean", {"centers": [0.5, 12]}),
        ("mean", {"labels": [0, 0, 1, 1], "centers": [0.5, 12]}),
        ("nearest", {"labels": [0, 0, 0, 1]}),
        ("nearest", {"labels": [0, 0, 0, 1], "centers": [11 / 3, 11]}),
        ("mean nearest", {"labels": [0, 0, 0, 1], "centers": [0.5, 10.5]}),
        ("inertia", {"labels": [0, 0, 1, 1], "inertia": 0.999}),
        ("inertia", {"labels": [0, 0, 1, 1], "centers": [0.5, 10.5], "inertia": 1.001}),
        ("empty", {"labels": [0, 0, 1, 1], "k": 3}),
        ("empty path", {"centers": [0.5, 10.5], "initial": [0, 1, 10]}),
        ("path", {"centers": [0.5, 10, 11], "initial": [0, 1, 10]}),
        ("path", {"centers": [10.5, 0.5], "initial": [0, 10], "rules": "default"}),
        ("path", {"labels": [1, 1, 0, 0], "initial": [0, 10], "rules": "default"}),
        ("inertia", {"centers": [0.5, 10.5], "initial": [0, 10], "rules": "r", "inertia": 2}),
        ("iterations", {"centers": [0.5, 10.5], "initial": [0, 10], "rules": "r", "iterations": 3}),
    ],
)
def test_just_the_properties_that_fail_are_broken(broken, answer):
    found = verdict(PAIRS, **answer)
    assert found.broken == set(broken.split()) and (found.name == "pass") == (not broken)


def test_an_empty_cluster_may_keep_its_center_but_not_go_to_the_origin():
    assert verdict([8, 9], centers=[8.5, 50], initial=[8, 50]).name == "pass"
    assert verdict([8, 9], centers=[8.5, 0], initial=[8, 50]).broken == {"empty"}


def test_a_state_on_the_path_is_early_only_near_rest():
    """From 0 and 1, the first cluster has 1, 25, 37, 43 and then 46 points, but never 45."""
    points = [x - x * x / 1e4 for x in LINE]  # which leaves no tie on the way
    states = [verdict(points, labels=split(n, 100 - n), initial=[0, 1]) for n in (1, 43, 45)]
    assert [(v.name, v.passes) for v in states] == [("wrong", 1), ("early", 4), ("wrong", None)]


def test_the_start_itself_is_no_early_stop():
    found = verdict(LINE, centers=[24, 74.25], initial=[24, 74.25])
    assert (found.name, found.passes) == ("wrong", 0)
    assert verdict(LINE, centers=[24, 74.25]).name == "early"


def test_each_measure_alone_can_keep_an_answer_from_being_near_rest():
    def judged(points, **answer):
        found = verdict(points, **answer)
        m = found.measures
        return found.name, m.moved >= 0.15, m.gain >= 0.15, m.drift >= 1

    assert judged(LINE, centers=[24, 74.25]) == ("early", False, False, False)
    assert judged(PAIRS, centers=[0.1, 10.9]) == ("wrong", False, True, False)
    many = [0, 1] * 100 + [20, 21]
    assert judged(many, centers=[0.5, 21.5]) == ("wrong", False, False, True)
    wide = [-10, -0.1, 0.1, 10]
    assert judged(wide, labels=[0, 1, 0, 1]) == ("wrong", True, False, False)


def test_no_run_stops_with_both_halves_broken_or_a_lost_center():
    assert verdict(LINE, labels=split(48, 52), centers=[24.5, 74.5]).name == "wrong"
    assert verdict(PAIRS, labels=[0, 0, 1, 1], centers=[0.5, nan]).name == "wrong"


def test_only_the_inertia_of_a_half_that_was_left_out_may_be_a_little_high():
    names = [verdict(PAIRS, labels=[0, 0, 1, 1], inertia=x).name for x in (0.9, 1.1, 1.2)]
    assert names == ["wrong", "early", "wrong"]
    assert verdict(PAIRS, labels=[0, 0, 1, 1], centers=[0.5, 10.5], inertia=1.1).name == "wrong"


def test_drift_counts_in_the_spread_of_the_cluster_or_of_the_typical_one():
    points = [-1, 1] * 3 + [100, 500, 700]
    assert verdict(points, centers=[0, 100, 650]).measures.drift == 50 / 100
    assert verdict(points, centers=[0, 103, 600]).measures.drift == 3 / 1
    m = verdict([0, 2, 4, 10, 12, 14], labels=[0, 0, 1, 1, 1, 1], centers=[1, 10]).measures
    assert (max(m.shifts), list(m.from_centers.beyond), m.strays) == (0, [1.5], [2])
    assert m.drift == pytest.approx(1.5 / sqrt(14))


def test_the_worst_case_passes_only_up_to_a_thousandth_of_the_spread():
    """Of 400 numbers near 1000, float32 can get the mean wrong by 0.048."""
    points = [999, 1001] * 200
    names = [verdict(points, "float32", centers=[1000 + e]).name for e in (9e-4, 2e-3, 0.04, 0.06)]
    assert names == ["pass", "imprecise", "imprecise", "wrong"]


def test_the_inertia_too_is_held_to_a_thousandth():
    answer = {"labels": [0] * 400, "centers": [1000]}
    found = [verdict([999, 1001] * 200, "float32", **answer, inertia=x) for x in (400.3, 401)]
    assert [v.name for v in found] == ["pass", "imprecise"]
    assert verdict([*PAIRS, 1e30], labels=[0, 0, 1, 1, 2], inertia=0).name != "pass"


def test_a_label_passes_only_where_rounding_can_tie_it():
    def name(x, precision):
        return verdict([-2, x, 1], precision, labels=[0, 0, 1]).name

    assert [name(1e-7, "float32"), name(1e-7, "float64")] == ["pass", "wrong"]
    assert name(1e-4, "float32") == "wrong"


def test_a_tied_label_stays_on_either_side():
    for labels in [0, 0, 1], [1, 1, 0]:
        found = verdict([0, 2, 3], labels=labels)
        assert (found.name, found.measures.moved) == ("pass", 0)


def test_labels_do_not_pass_because_their_means_all_but_coincide():
    points = [1e6 + x / 16 for x in range(32)]
    labels = [0, 1, 1, 0] * 7 + [0, 1, 0, 1]
    assert verdict(points, "float32", labels=labels).name != "pass"


def test_centers_alone_may_break_each_tie_their_own_way():
    """The points 2 and 12 are tied. One has joined the first center, and one the last."""
    assert verdict([0, 2, 3, 11, 12, 14], centers=[1, 3, 11, 13]).name == "pass"
    assert verdict([0, 2, 3, 11, 12, 14], centers=[1, 3, 11, 13.5]).name != "pass"


def test_too_few_digits_leave_centers_alone_undecided():
    points = [i / 100 for i in range(100)]
    assert verdict(points, digits=0, centers=[0, 0, 1]).name == "undecided"


def test_the_start_is_unchecked_only_from_a_near_tie_on():
    """The point 4 lies between the first two centers; the answer takes it for the second's."""

    def found(first, precision="float64"):
        answer = {"labels": [0, 1, 1], "initial": [first, 7]}
        judged = verdict([1, 4, 8], precision, **answer)
        return judged.name, judged.fork

    assert found(1) == found(1 + 1e-7, "float32") == ("pass", 1)
    assert found(1.1) == ("wrong", None)
    assert found(1 + 1e-9)[0] != "pass"


def test_a_tie_is_found_in_a_later_pass_too():
    """After one pass the centers are 0 and 6, and the point 3 is tied."""
    found = verdict([0, 2, 3, 5, 14], labels=[0, 0, 1, 1, 1], initial=[0, 2])
    assert (found.name, found.fork, found.broken) == ("wrong", 2, {"nearest"})
