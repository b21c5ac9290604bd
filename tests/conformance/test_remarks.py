"""Each remark excuses a reply where its condition holds, and not just beside that."""

import pytest

from kmeans_ref.conformance.cases import Case, Plan
from kmeans_ref.conformance.habits import with_habits
from kmeans_ref.conformance.replies import Reply
from kmeans_ref.conformance.trial import Trial

PAIRS = [0, 10, 100, 110]  # Its means are 5 and 105.
TINY = [x / 1000 for x in PAIRS]
LARGE = [0, 100] * 300 + [1000, 1100] * 300  # Its means are 50 and 1,050.


def trial(xs, start, stated=None, *, name="basic/a", own=False, trouble="", strict=False):
    plan, case = Plan(strict=strict), Case(name, [(x,) for x in xs], [(x,) for x in start], own)
    stated = (
        {**stated, "centers": [[x] for x in stated["centers"]]}
        if "centers" in (stated or ())
        else stated
    )
    return Trial(plan, case, Reply(stated or {}, trouble), plan.precision)


@pytest.mark.parametrize(
    "standing, tried",
    [
        ("pass", trial(PAIRS, [0, 100], {"centers": [5, 105]})),
        ("fault", trial(PAIRS, [0, 100], {"centers": [5, 105.5]})),
        ("tolerance", trial(TINY, [0, 0.1], {"centers": [0, 0.1]})),
        ("fault", trial(TINY, [0, 0.1], {"centers": [0, 0.1], "labels": [0, 1, 0, 1]})),
        ("fault", trial(PAIRS, [0, 100], {"centers": [0, 100]}, own=True)),
        ("early-stop", trial(PAIRS * 3, [0, 100], {"centers": [0, 100]}, own=True)),
        ("fault", trial(PAIRS * 3, [0, 100], {"centers": [0, 100]}, own=True, name="clumps/a")),
        ("other-path", trial([0, 30, 50], [30, 50], {"centers": [0, 40]})),
        ("sample", trial(LARGE, [0, 1000], {"centers": [53, 1048]})),
        ("fault", trial(LARGE, [0, 1000], {"centers": [75, 1050]})),
        ("empty-cluster", trial(PAIRS, [0, 10, 100], {"labels": [0, 0, 1, 1]}, own=True)),
        ("fault", trial(PAIRS, [0, 10, 100], {"labels": [0, 0, 0, 1]}, own=True)),
        ("fault", trial([50, 60, 100, 110], [50, 60, 100], {"centers": [55, 105, 0]}, own=True)),
        ("empty-cluster", trial(PAIRS, [0, 999], trouble="refused")),
        ("fault", trial(PAIRS, [0, 999], trouble="crash")),
        ("fault", trial(PAIRS, [0, 100], trouble="refused")),
        ("edge-case", trial(PAIRS, [0], trouble="crash")),
        ("slow", trial(LARGE, [0, 1000], trouble="timeout")),
        ("fault", trial(PAIRS, [0, 100], trouble="timeout")),
        ("cancellation", trial(PAIRS, [0, 100], {"labels": [0, 1, 0, 1]}, name="offset/a")),
    ],
)
def test_a_reply_has_its_standing(standing, tried):
    assert tried.standing == standing and tried.ok == (standing != "fault")


def test_strict_fails_a_remark():
    assert not trial(TINY, [0, 0.1], {"centers": [0, 0.1]}, strict=True).ok


def test_an_empty_cluster_is_a_fault_if_that_cluster_never_gets_a_point():
    empty = trial(PAIRS, [0, 10, 100], {"labels": [0, 0, 1, 1]}, own=True)
    full = trial(PAIRS, [0, 10, 100], {"labels": [0, 1, 2, 2]}, own=True)
    assert [t.ok for t in with_habits([empty, full])] == [True, True]
    assert [t.ok for t in with_habits([empty, empty])] == [False, False]
