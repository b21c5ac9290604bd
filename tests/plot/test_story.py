from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, Rules, kmeans
from kmeans_ref.plot.explain import explain
from kmeans_ref.plot.page import to_page
from kmeans_ref.rules import PRESETS

from .. import model
from .support import DOUBLES, SMALL, runs, story


@given(runs(SMALL) | runs(DOUBLES), st.sampled_from(["default", "exact"]), st.booleans())
def test_frames_are_the_models_assignments_and_updates_in_turn(run, rules, weighted):
    points, initial = run
    weights = [(i + 1) % 3 for i in range(len(points))] if weighted else None
    expected = []
    for centers, labels, means, inertia in model.lloyd(points, initial, rules, weights):
        expected.append(
            ("assign", centers, labels, model.inertia(points, labels, centers, weights))
        )
        expected.append(("update", means, labels, inertia))
    _, *frames, _ = story(points, initial, rules, weights).frames()
    assert [(f.kind, list(f.centers), list(f.labels), f.inertia) for f in frames] == expected


@pytest.mark.parametrize("name", PRESETS)
@given(runs(SMALL) | runs(DOUBLES), st.sampled_from([None, 1, 2]))
def test_under_every_preset_the_story_ends_in_the_result_and_can_be_told(name, run, cap):
    points, initial = run
    rules = replace(PRESETS[name], max_iterations=cap or PRESETS[name].max_iterations)
    result = None
    with suppress(KMeansError):
        result = kmeans(points, initial=initial, rules=rules)
    if result:
        told = story(points, initial, rules)
        *_, last = told.frames()
        assert (last.centers, last.labels) == (result.centers, result.labels)
        assert "\n".join(explain(told)).count(", assign\n") == result.iterations
        assert "NaN" not in to_page(told)


CYCLE = [
    *[(1, 2, 2, 1), (1, 2, 1, 1), (1, 1, 0, 2), (1, 2, 2, 0), (1, 2, 2, 1), (2, 1, 2, 1)],
    *[(1, 2, 0, 2), (2, 1, 1, 2), (0, 2, 2, 1), (1, 1, 0, 2), (2, 2, 0, 2), (0, 0, 1, 2)],
    (1, 2, 1, 0),
]


@pytest.mark.parametrize(
    ("points", "initial", "rules", "said"),
    [
        ([0, 2, 3, 9], [0, 2], "default", "after 4 passes: no center moved"),
        ([0, 2, 3, 9], [0, 2], "scipy", "after 10 passes: no center moved"),
        ([0, 2, 3, 9], [0, 2], Rules(max_iterations=1), "One last assignment moves 1 point."),
        ([0, 2, 3, 9], [0, 2], Rules(stop="one-rests"), "after 1 pass: one center did not move"),
        ([0, 1e-5], [0], "plane-tutorial", "by less than 0.0001. These rules return the centers"),
        ([0, 1, 5, 1000], [0, 1, 1000], "sklearn", "0.0001 times the columns' mean variance"),
        ([0, 1, 5, 5], [0, 9, 10], "sklearn", "no point changed cluster"),
        (CYCLE, [CYCLE[i] for i in (2, 5, 1)], "integer-tutorial", "go round for ever"),
    ],
)
def test_the_last_frame_says_why_the_run_stopped(points, initial, rules, said):
    *_, last = story(points, initial, rules).frames()
    assert said in " ".join(last.sentences)


def test_a_rise_of_inertia_is_called_a_rise():
    points = [24, 27, 19, 14, 15, 10, 5, 17, 14, 21]
    frames = story(points, [27, 15], "integer-tutorial").frames()
    assert any(s.startswith("Inertia rises") and s.endswith("136.") for f in frames for s in f[-1])


def test_refinement_is_shown_in_the_runs_numbering_and_then_renumbered():
    points = [0, 2, 10, 12, 20, 22, 100]  # Lloyd rests with 10 to 22 in one cluster
    found = kmeans(points, initial=[1, 11, 21, 100])
    *_, stop, refine, renumber = story(points, [100, 0, 2, 16], found=found).frames()
    assert (stop.inertia, refine.inertia, refine.moved) == (104, 6, 3)
    assert refine.sentences[-2:] == ["Inertia falls from 104 to 6.", "Refinement gains 94.2%."]
    assert sorted(zip(refine.centers, range(4)))[-1] == ((100,), 0)
    assert [refine.centers[j] for j in refine.labels] == [found.centers[j] for j in found.labels]
    assert (renumber.centers, renumber.labels) == (found.centers, found.labels)


@pytest.mark.parametrize(
    ("theirs", "said"), [([1, 11, 21], "gains nothing"), ([0, 2, 16], "plain Lloyd did better")]
)
def test_no_gain_is_claimed_where_there_was_none(theirs, said):
    points = [0, 2, 10, 12, 20, 22]
    frames = story(points, [1, 11, 21], found=kmeans(points, initial=theirs)).frames()
    assert said in next(frame for frame in frames if frame.kind == "refine").sentences[-1]
