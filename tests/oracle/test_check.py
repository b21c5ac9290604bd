from fractions import Fraction
from functools import reduce
from math import inf, nan, sqrt
from operator import add
from random import Random

import pytest

from kmeans_ref import KMeansError, Point, check, kmeans

from .. import model
from ..support import need_module

TEN = [2, 4, 10, 12, 3, 20, 30, 11, 25, 23]
SIX = [(2, 3), (5, 3.4), (1.3, 1), (3, 4), (2, 3.5), (7, 5)]
PAIRS = [0, 1, 10, 11]
THIRDS = [0, 0, 1, 20, 21, 21]
CREEPING = [i * 20 + i * i % 7 for i in range(40)]


def outcome(points, **answer):
    report = check(points, **answer)
    return report.verdict, *report.causes


def test_the_integer_pages_five_iterations_are_ties_to_last():
    page = {"labels": [1, 1, 1, 1, 1, 2, 2, 1, 2, 2], "centers": [7, 24], "initial": [2, 16]}
    assert outcome(TEN, **page, iterations=5, rules="integer-tutorial") == ("wrong", "ties-to-last")
    assert outcome(TEN, **page, iterations=4, rules="integer-tutorial") == ("pass",)
    assert outcome(TEN, **page, iterations=9, rules="integer-tutorial") == ("wrong",)


@pytest.mark.parametrize("rules", [None, "plane-tutorial"])
def test_the_plane_pages_centers_come_from_another_start(rules):
    page = {"centers": [(2.66, 2.98), (7, 5)], "digits": 2, "rules": rules}
    assert outcome(SIX, **page, initial=[SIX[0], SIX[3]]) == ("wrong", "other-start")
    assert outcome(SIX, **page, initial=[SIX[3], SIX[5]]) == ("pass",)
    assert outcome(SIX, **page) == ("pass",)


def test_a_report_is_true_only_on_a_pass_and_names_the_point_both_centers_and_both_distances():
    assert check(PAIRS, labels=[0, 0, 1, 1]).findings == ()
    report = check([0, 2, 10, 11], labels=[1, 1, 1, 2])
    assert not report and not report.ok
    assert report.findings[0] in str(report)
    assert report.findings == (
        "row 3, the point 10, is in cluster 1, whose center 4 is 6 away, "
        "but belongs in cluster 2, whose center 11 is 1 away",
    )


def test_iterations_never_decide_without_rules():
    assert check(PAIRS, labels=[0, 0, 1, 1], initial=[0, 1], iterations=99)


def test_either_side_of_a_tie_passes_but_only_one_under_rules():
    first, last = ({"labels": [0, j, 1], "initial": [0, 4]} for j in (0, 1))
    assert check([0, 2, 4], **first) and check([0, 2, 4], **last)
    assert check([0, 2, 4], **first, rules="default")
    assert "ties-to-last" in check([0, 2, 4], **last, rules="default").causes


def test_a_tie_that_plain_doubles_miss_is_blamed_on_no_mistake():
    """Both distances of the first point round to 1, but the second center is nearer."""
    points, start = [(0, 0), (1, 1e-9), (-1, 0)], [(1, 1e-9), (-1, 0)]
    assert check(points, labels=[0, 0, 1], initial=start)
    report = check(points, labels=[0, 0, 1], initial=start, rules="default")
    assert report.verdict != "pass" and set(report.causes) <= {"other-start"}


def test_rules_fix_the_numbering_but_not_whether_it_starts_at_one():
    assert check(PAIRS, labels=[1, 1, 2, 2], initial=[0, 10], rules="r")
    assert outcome(PAIRS, labels=[1, 1, 0, 0], initial=[0, 10], rules="r") == ("wrong",)


@pytest.mark.parametrize(
    "labels, centers",
    [
        ([0, 0, 1, 1], [0.5, 10.5, 99]),
        ([0, 0, 1, 1], [0.5, 10.5, nan]),
        ([1, 1, 2, 2], [0.5, 10.5, None]),
        ([1, 1, 2, 2], [nan, 0.5, 10.5]),
        ([0, 0, 1, 1], [0.5, 10.5]),
        ([0, 2, 1, 1], [0, 10.5, 1]),
    ],
)
def test_every_empty_cluster_rule_passes_where_the_start_leads_to_one(labels, centers):
    assert check(PAIRS, labels=labels, centers=centers, initial=[0, 10, 99])
    assert check(PAIRS, centers=centers, initial=[0, 10, 99])


def test_an_empty_cluster_is_at_best_early_where_no_start_leads_to_one():
    answer = {"labels": [0, 0, 1, 1], "centers": [0.5, 10.5, nan]}
    assert outcome(PAIRS, **answer) == ("early",)
    assert "give the starting centers" in str(check(PAIRS, **answer))
    assert check(PAIRS, **answer, initial=[0, 1, 10]).verdict == "wrong"
    assert outcome(PAIRS, labels=[0, 0, 1, 1], k=3) == ("early",)
    assert outcome(PAIRS, labels=[0, 0, 0, 0], k=3) == ("wrong",)


def test_an_empty_cluster_that_started_at_the_origin_may_stay_there():
    points, start = [(3, 3), (1, 2), (2, 1)], [(2, 0), (2, 2), (0, 0), (3, 3)]
    report = check(
        points, centers=[(1.5, 1.5), (3, 3), (0, 0), (2, 0)], labels=[1, 0, 0], initial=start
    )
    assert report.verdict != "wrong" and report.causes == ()


def test_a_huge_k_costs_nothing():
    report = check([0, 1, 9], labels=[0, 0, 1], k=10**30)
    assert report.verdict == "wrong" and "only 2 of" in str(report)


@pytest.mark.parametrize(
    "answer", [{"labels": [1, 0, 0], "centers": [15.5, 10]}, {"centers": [12, 17]}]
)
def test_an_empty_cluster_may_take_any_point_and_the_report_says_where_the_path_ends(answer):
    report = check([10, 14, 17], initial=[9, 1], **answer)
    assert report.ok and report.unchecked_from == 1
    assert "from pass 1" in str(report).splitlines()[0]


@pytest.mark.parametrize(
    "cause, verdict, points, answer",
    [
        ("and-instead-of-or", "wrong", [0, 1, 4], {"centers": [2.5, 0], "initial": [1, 0]}),
        ("integer-means", "early", [-9, -7, -1, 20, 21, 27], {"centers": [-5, 22]}),
        ("floor-means", "early", [-9, -7, -1, 20, 21, 27], {"centers": [-6, 22]}),
        ("medians", "wrong", [1, 2, 9, 30, 31, 38], {"centers": [2, 31]}),
        ("weights-ignored", "wrong", [0, 1, 5], {"centers": [2], "weights": [1, 1, 20]}),
        ("empty-to-origin", "wrong", [8, 9], {"centers": [8.5, 0], "initial": [8, 50]}),
        ("centers-never-move", "wrong", [0, 10], {"centers": [1, 9], "initial": [1, 9]}),
        ("inertia-not-squared", "wrong", [0, 4, 20], {"labels": [0, 0, 1], "inertia": 4}),
        ("inertia-not-squared", "wrong", [0, 4, 20], {"centers": [2, 20], "inertia": sqrt(8)}),
        ("inertia-averaged", "wrong", [0, 4, 20], {"labels": [0, 0, 1], "inertia": 8 / 3}),
        (
            "stale-labels",
            "wrong",
            [0, 2, 9],
            {"labels": [0, 1, 1], "centers": [1, 9], "initial": [0, 2]},
        ),
    ],
)
def test_a_known_mistake_is_named_and_no_other(cause, verdict, points, answer):
    assert outcome(points, **answer) == (verdict, cause)


def test_manhattan_distance_is_named_unless_one_label_of_an_early_stop_looks_the_same():
    """From (0, 0), the center (3, 3) is the nearer by 4.2 to 5, but by blocks it is 6 to 5."""
    points, labels = [(0, 0), (-10, 0), (3, 3)], [0, 0, 1]
    assert outcome(points, labels=labels) == ("wrong",)  # the first pass from (0, 0) and (3, 3)
    assert check(points, centers=[(-5, 0), (3, 3)]).causes == ()
    # An ignored axis would do the same, but not to its mirror image too.
    points, labels = points + [(y + 99, x + 99) for x, y in points], [*labels, 2, 2, 3]
    start = [(-5, 0), (3, 3), (99, 94), (102, 102)]
    assert outcome(points, labels=labels) == ("wrong", "manhattan")
    assert outcome(points, labels=labels, initial=start) == ("wrong", "manhattan")


def test_a_replay_must_give_every_center_and_with_its_own_points():
    assert outcome(PAIRS, labels=[0, 0, 1, 1], centers=[10.5, 0.5]) == ("wrong",)
    assert outcome([(0, 0), (0, 1), (9, 8), (9, 9)], centers=[(0, 0.5)], k=2) == ("wrong",)


def test_a_centers_error_counts_in_the_spread_of_its_own_column():
    """The columns' spreads are a million and 1, and float32 at its worst errs by over 0.005."""
    points = [(x, y) for x in (-1e6, 1e6) for y in (999, 1001)] * 100
    verdicts = [
        check(points, centers=[center], precision="float32").verdict
        for center in [(0.005, 1000), (0, 1000.0005), (0, 1000.005)]
    ]
    assert verdicts == ["pass", "pass", "imprecise"]


def test_an_early_answer_is_told_its_pass_but_some_cap_would_fit_any():
    step = model.lloyd([(x,) for x in CREEPING], [(x,) for x in CREEPING[:5]])[9]
    report = check(CREEPING, centers=step.means, initial=CREEPING[:5])
    assert (report.verdict, report.causes) == ("early", ())
    assert "after pass 10" in str(report)


def test_an_early_stop_is_not_hidden_by_undeclared_rounding():
    report = check([0, 1, 2, 8], centers=[0, 3.66667], initial=[0, 1])
    assert "--significant 6 declared, this is Lloyd's state after pass 1" in str(report)


def test_labels_alone_do_not_show_where_an_empty_cluster_went():
    assert outcome([10, 11, 20, 21], labels=[0, 0, 1, 1], k=3) == ("early",)


def test_centers_that_never_move_are_named_on_a_large_table():
    assert outcome(range(6000), centers=[1, 7], initial=[1, 7]) == ("wrong", "centers-never-move")


@pytest.mark.parametrize(
    "centers, inertia, verdict",
    [
        ([1 / 3, 62 / 3], 1.33, "imprecise"),
        ([0.33, 20.67], 4 / 3, "imprecise"),
        ([0.333333, 20.666667], 1.3, "imprecise"),
        ([0.33, 20.67], 1.3349, "early"),
        ([0.3349, 20.6667], 1.33, "early"),
    ],
)
def test_centers_and_inertia_are_each_held_to_their_own_digits(centers, inertia, verdict):
    assert check(THIRDS, centers=centers, inertia=inertia).verdict == verdict


def test_a_finding_shows_centers_to_the_digits_that_matter():
    report = check([0, 0, 10, 11], labels=[0, 0, 0, 1])
    assert "whose center 3.333 is 6.66667 away" in report.findings[0]


def test_a_documented_tolerance_is_on_the_path_and_passes_under_its_rules():
    answer = {"labels": [0, 0, 1, 2], "centers": [0, 3, 1000], "initial": [0, 1, 1000]}
    report = check([0, 1, 5, 1000], **answer, inertia=5)
    assert "after pass 1" in str(report) and report.causes == ()  # AND for OR would stop there too
    assert check([0, 1, 5, 1000], **answer, rules="sklearn")


@pytest.mark.parametrize(
    "centers, option, declared",
    [
        ([0.33, 20.67], "--digits 2", {"digits": 2}),
        ([0.333333, 20.6667], "--significant 6", {"significant": 6}),
        ([0.3333333432674408, 20.66666603088379], "--precision float32", {"precision": "float32"}),
    ],
)
def test_undeclared_rounding_is_imprecise_and_names_its_option(centers, option, declared):
    report = check(THIRDS, centers=centers)
    assert report.verdict == "imprecise" and option in str(report)
    assert check(THIRDS, centers=centers, **declared)


def test_short_numbers_do_not_point_to_float32():
    """Among so many points float32 could explain the error, but 1000.1 shows no sign of it."""
    assert check([999, 1001] * 2000, centers=[1000.1]).verdict == "wrong"


def test_declared_digits_excuse_half_a_place_and_no_wrong_label():
    assert not check(THIRDS, centers=[0.34, 20.67], digits=2)
    assert not check([0.01, 0.02, 0.08, 0.09], labels=[0, 1, 1, 1], centers=[0, 0], digits=0)


def test_cancellation_is_imprecise():
    answer = {"labels": [0, 0, 0, 0, 2], "centers": [4 / 3, 4, 1e10], "inertia": 106 / 9}
    report = check([0, 1, 3, 4, 1e10], **answer, initial=[0, 4, 1e10])
    assert report.verdict == "imprecise" and "cancels" in str(report)


@pytest.mark.parametrize("far", [1e10, 1e17, 1e300])
def test_a_far_outlier_does_not_excuse_the_other_clusters(far):
    assert check([0, 1, 3, 4, far], centers=[0.5, 3.5, far])
    assert not check([0, 1, 3, 4, far], centers=[0.5, 3.501, far])
    assert not check([0, 1, 3, 4, far], labels=[0, 1, 0, 1, 2])


def test_a_large_offset_does_not_excuse_a_wrong_center():
    points = [1.8e9 + x for x in range(200)]
    right = [1.8e9 + 49.5, 1.8e9 + 149.5]
    answer = {"labels": [0] * 100 + [1] * 100, "initial": right}
    assert check(points, **answer, centers=right)
    assert check(points, **answer, centers=[right[0] + 0.125, right[1]]).verdict == "wrong"


@pytest.mark.slow
def test_a_billionth_is_caught_among_many_points():
    random = Random(0)
    points = [random.uniform(0, 10) for _ in range(100_000)]
    mean = float(sum(map(Fraction, points)) / len(points))
    assert check(points, centers=[sum(points) / len(points)])
    assert not check(points, centers=[mean + 1e-9])


def test_after_a_tie_any_fixed_point_passes_and_nothing_else():
    points, start = [(0, y) for y in range(40)], [(-1, 0), (1, 0)]  # every point is tied
    assert check(points, centers=[(0, 9.5), (0, 29.5)], initial=start)
    assert check(points, centers=[(0, 9), (0, 31.01)], initial=start).verdict == "early"
    assert check(points, labels=[0, 1] * 20, initial=start).verdict == "wrong"


def test_the_measures_are_those_of_one_more_pass():
    """The means are 4 and 11, their border is 7.5, and the inertia falls from 56 to 21."""
    report = check([0, 2, 10, 11], labels=[0, 0, 0, 1])
    assert (report.moved, report.gain) == (1 / 4, 35 / 56)
    assert report.drift == pytest.approx(2.5 / sqrt(56 / 3))  # the typical cluster is the first
    report = check(PAIRS, labels=[0, 0, 1, 1], centers=[0.5, 11])
    assert (report.moved, report.gain) == (0, 0.5 / 1.5)
    assert report.drift == 0.5 / 0.5
    report = check([3, 3], labels=[0, 1], k=2)
    assert (report.ok, report.moved, report.drift, report.gain) == (True, 0, 0, 0)


def test_an_early_answer_needs_no_start_and_is_ok_only_where_that_is_allowed():
    step = model.lloyd([(x,) for x in CREEPING], [(x,) for x in CREEPING[:5]])[9]
    for answer in {"labels": step.labels}, {"centers": step.means}:
        report = check(CREEPING, **answer)
        assert (report.verdict, report.ok, report.causes) == ("early", False, ())
        assert "One more pass would change" in str(report)
        assert check(CREEPING, **answer, allow_early=True)
    assert not check(CREEPING, labels=[0, 1] * 20, allow_early=True)
    assert not check([0, 5, 10], centers=[5.01], allow_early=True)


def test_a_timestamp_column_excuses_nothing_in_the_others():
    points = [(1.7e18, y) for y in (0, 1, 100, 101)]
    assert check(points, labels=[0, 0, 1, 1])
    assert not check(points, labels=[0, 1, 0, 1])
    assert not check(points, centers=[(1.7e18, 0.6), (1.7e18, 100.5)])


def test_a_constant_column_may_hold_the_rounding_of_its_sum():
    points = [(0.1, y % 2) for y in range(300)]
    assert check(points, centers=[(reduce(add, [0.1] * 300) / 300, 0.5)])


def test_values_next_to_the_largest_double_pass():
    points = [1.797e308, 1.796e308, 1.7969e308, -1.797e308, -1.79e308]
    ours = kmeans(points, 2)
    assert check(points, labels=ours.labels, centers=ours.centers, inertia=ours.inertia)


def test_hartigans_fixed_point_is_named_and_exact_means_are_no_integer_means():
    answer = {"labels": [1, 2, 2], "centers": [0, 4]}
    assert outcome([0, 3, 5], **answer, initial=[3, 5]) == ("wrong", "hartigan")


def test_no_cause_is_named_that_a_tie_explains_as_well():
    assert check([0, 2, 3], labels=[1, 0, 0], centers=[3, 1], initial=[3, 2]).causes == ()


def test_rules_that_stop_early_cannot_be_judged_without_a_start():
    answer = {"labels": [0, 0, 1, 2], "centers": [0, 3, 1000], "rules": "sklearn"}
    assert check([0, 1, 5, 1000], **answer).verdict == "undecided"
    assert check([0, 1, 5, 1000], **{**answer, "labels": [1, 0, 1, 2]}).verdict == "wrong"


def test_the_inertia_of_a_capped_run_is_not_called_wrong_for_want_of_its_other_half():
    rows = [(x,) for x in CREEPING]
    step = model.lloyd(rows, rows[:5])[9]
    inertia = sum((x - step.means[j][0]) ** 2 for x, j in zip(CREEPING, step.labels))
    assert check(CREEPING, centers=step.means, inertia=inertia, rules="r").verdict == "undecided"
    assert check(CREEPING, centers=step.means, inertia=1, rules="r").verdict == "wrong"
    answer = {"labels": [0, 0, 1, 2], "rules": "sklearn"}
    assert check([0, 1, 5, 1000], **answer, inertia=5).verdict == "undecided"
    assert check([0, 1, 5, 1000], **answer, inertia=0.25).verdict == "wrong"


def test_exact_and_integer_rules_keep_their_numbers():
    assert check(THIRDS, centers=[Fraction(1, 3), Fraction(62, 3)], rules="exact")
    assert outcome([10**20, 10**20 + 2], centers=[10**20 + 1000], initial=[0], rules="exact") == (
        "wrong",
    )
    big = [10**20, 10**20 + 3]
    assert check(big, centers=[10**20 + 1], rules="integer-tutorial")
    assert not check(big, centers=[10**20 + 2], rules="integer-tutorial")


@pytest.mark.parametrize(
    "answer",
    [
        {"labels": [0, 0, 1]},
        {"labels": [0, 0, 1, -1]},
        {"labels": [0, 0, 1, 1.5]},
        {"labels": [0, 0, 1, None]},
        {"labels": "0011"},
        {"labels": [0, 0, 2, 2], "k": 2},
        {"labels": [0, 0, 1, 1], "centers": [0.5, nan]},
        {"labels": [0, 0, 1, 1], "inertia": nan},
        {"labels": [0, 0, 1, 1], "inertia": inf},
        {"labels": [0, 0, 1, 1], "inertia": [1, 1]},
        {"labels": [0, 0, 1, 1], "inertia": "1"},
        {"centers": []},
        {"centers": 5},
        {"centers": [nan, nan]},
        {"centers": [0.5, inf]},
        {"centers": [0.5, 10**400]},
        {"centers": ["0.5", "10.5"]},
        {"centers": [(0.5, 0), (10.5, 0)]},
        {"centers": [0, 1, 10.5], "k": 2},
    ],
)
def test_a_malformed_answer_is_wrong_and_no_error(answer):
    report = check(PAIRS, **answer)
    assert report.verdict == "wrong" and report.findings


@pytest.mark.parametrize(
    "question",
    [
        {"labels": None},
        {"k": 0},
        {"k": 3, "initial": [0, 1]},
        {"initial": [(0, 1)]},
        {"weights": [1]},
        {"rules": "mine"},
        {"precision": "float8"},
        {"digits": -1},
        {"significant": 0},
        {"allow_early": "yes"},
        {"executor": 2},
    ],
)
def test_a_malformed_question_is_an_error(question):
    with pytest.raises(KMeansError):
        check(PAIRS, **{"labels": [0, 0, 1, 1], **question})


def test_answers_come_as_arrays_frames_points_or_generators():
    assert check(
        PAIRS, labels=iter([0.0, 0.0, 1.0, 1.0]), centers=(Point((x,)) for x in (0.5, 10.5))
    )
    numpy, pandas = need_module("numpy"), need_module("pandas")
    centers, labels = numpy.array([[0.5], [10.5]], "float32"), numpy.array([0, 0, 1, 1], "int32")
    assert check(PAIRS, labels=labels, centers=centers, inertia=numpy.float32(1))
    assert check(PAIRS, labels=pandas.Series(labels), centers=pandas.DataFrame(centers))
