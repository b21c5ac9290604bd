"""Faults fail, with their cause or place. The habits of right programs are only remarks."""

import pytest

from kmeans_ref import conformance
from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.run import Function, run_plan

from .student import STARTS, student

slow = pytest.mark.slow
HABITS = {  # the remark, and cases that draw it
    "allclose": ("tolerance", "offset/1e9*"),
    "tolerance": ("tolerance", "scale/1e-6*"),
    "ten-passes": ("cap", "stop/many-passes"),
    "expanded": ("cancellation", "offset/1e12*"),
    "four-decimals": ("rounding", "mean/negative-[2-4]"),
    "needs-room": ("edge-case", "basic/one-*"),
    "nan": ("empty-cluster", "empty/later*"),
    "refuses-empty": ("empty-cluster", "empty/later*"),
    "draws-again": ("empty-cluster", "empty/later*"),
}
MISTAKES = {  # the part, and cases that show it
    "and-instead-of-or": ("stop", "stop/[lo]*"),
    "signed-shift": ("stop", "stop/[df]*"),
    "floor-means": ("update", "mean/negative*"),
    "rounded-means": ("update", "mean/negative*"),
    "medians": ("update", "mean/skewed*"),
    "pairwise-average": ("update", "mean/skewed*"),
    "wrong-count": ("update", "mean/skewed*"),
    "sums-not-reset": ("update", "stop/four*"),
    "nan-center": ("update", "empty/later*"),
    "empty-to-origin": ("update", "empty/far-from*"),
    "manhattan": ("assign", "distance/diagonal*"),
    "axis-ignored": ("assign", "distance/last*"),
    "center-skipped": ("assign", "mean/skewed*"),
    "best-not-updated": ("assign", "random/whole-?"),
    "small-infinity": ("assign", "distance/thousands*"),
}


GIVEN, OWN = Plan(), Plan(own_start=True)


def judged(function, plan):
    """`conformance`, less its shrinking and with cases that are drawn once."""
    return run_plan(plan, Function(function, integers=False), shrinks=False)


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_is_a_remark(habit):
    remark, only = HABITS[habit]
    outcome = conformance(student(habit), only=[only, "mean/skewed"])
    assert outcome.ok and remark in outcome.remarks and f"Remark: {remark}: " in str(outcome)
    strictly = judged(student(habit), Plan(only=[only, "mean/skewed"], strict=True))
    assert strictly.ok == (remark in ("edge-case", "empty-cluster"))


@slow
def test_a_remark_gives_its_figure():
    said = str(
        conformance(
            student("ten-passes", "four-decimals"), only=["stop/many-passes", "mean/negative-[2-4]"]
        )
    )
    assert "after 10 passes" in said and "--digits 4" in said


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_on_the_cases_built_for_it(mistake):
    part, only = MISTAKES[mistake]
    outcome = judged(student(mistake), Plan(only=only))
    assert (outcome.ok, outcome.causes, outcome.part) == (False, (mistake,), part)


@slow
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_from_an_own_start_and_no_remark_hides_it(mistake):
    outcome = judged(student(mistake, "four-decimals", "needs-room", start="sample"), OWN)
    assert (outcome.ok, outcome.causes) == (False, (mistake,))
    assert str(outcome).splitlines()[1].startswith(f"Cause: {mistake}")


@slow
@pytest.mark.parametrize("start", ["given", "sample"])
@pytest.mark.parametrize(
    "mistake, part",
    [
        ("chebyshev", "assign"),
        ("blocks-of-8", "assign"),
        ("blocks-of-16", "assign"),
        ("midrange", "update"),
        ("divides-by-zero", "update"),
        ("three-passes", "stop"),
    ],
)
def test_a_mistake_with_no_name_has_a_place(mistake, part, start):
    outcome = judged(student(mistake, start=start), GIVEN if start == "given" else OWN)
    assert (outcome.ok, outcome.part) == (False, part) and "--own-start" not in str(outcome)


@slow
def test_labels_that_are_stored_in_a_byte_are_a_fault():
    outcome = conformance(student("byte-labels"), only="size")
    assert [case.name for case in outcome.cases if not case.ok] == ["size/clusters"]


@slow
@pytest.mark.parametrize("start", STARTS[1:])
@pytest.mark.parametrize("habits", ["", "allclose draws-again", "nan ten-passes", "refuses-empty"])
def test_a_right_program_passes_whatever_it_draws(habits, start):
    outcome = judged(student(*habits.split(), start=start), OWN)
    assert outcome.ok, str(outcome)


@slow
def test_a_program_that_ignores_the_start_it_is_handed_passes_with_a_remark():
    outcome = conformance(student("ten-passes", start="box"))
    assert outcome.ok and "other-path" in outcome.remarks


@slow
def test_an_empty_cluster_from_an_own_start_is_a_fault_where_it_is_the_rule():
    def one_cluster(points, initial):
        return student()(points, initial[:1])

    outcome = conformance(one_cluster, own_start=True)
    assert not outcome.ok and not any(case.ok for case in outcome.cases)


@slow
def test_shrinking_keeps_the_kind_of_failure_and_repeats():
    first, second = (conformance(student("wrong-count"), only="mean/skewed*") for _ in range(2))
    assert str(first) == str(second) and "empty" not in str(first)
    assert len(first.examples[0].case.points) == 3


@slow
def test_a_program_for_one_shape_is_told_how_to_say_so():
    def plane(points, initial):
        return student()([(x, y) for x, y in points], initial)

    assert "--dimensions 2;" in str(conformance(plane, only="mean"))
    assert conformance(plane, only="mean", dimensions=2).ok


@slow
def test_a_cap_is_not_taken_for_a_signed_shift_though_some_start_makes_that_fit():
    outcome = judged(student("one-pass", start="sample", gives=["centers"]), OWN)
    assert (outcome.causes, outcome.part) == (("fixed-iterations",), "stop")


@slow
def test_a_cluster_that_is_split_to_fill_an_empty_one_fits_no_mistake():
    def splits(points, initial):  # as faiss does, by a thousandth either way
        answer = student(start="first-rows")(points, initial)
        centers, labels = answer["centers"], answer["labels"]
        for j in set(range(len(centers))) - set(labels):
            pair = ([x * (1 + sign / 1024) for x in centers[labels[0]]] for sign in (1, -1))
            centers[j], centers[labels[0]] = pair
        return {"centers": centers}

    assert judged(splits, OWN).ok
