from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, Rules, kmeans, lloyd
from kmeans_ref.plot.charts import Style
from kmeans_ref.plot.explain import explain
from kmeans_ref.plot.page import to_page
from kmeans_ref.plot.walkthrough import Walkthrough
from kmeans_ref.rules import PRESETS

from .. import model
from ..support import iris
from .support import DOUBLES, SMALL, runs, walk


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
    _, *frames, _ = walk(points, initial, rules, weights).frames()
    assert [(f.kind, list(f.centers), list(f.labels), f.inertia) for f in frames] == expected


@given(st.sampled_from(list(PRESETS)), runs(SMALL) | runs(DOUBLES), st.sampled_from([None, 1, 2]))
def test_under_every_preset_the_walk_ends_in_the_result_and_can_be_told(name, run, cap):
    points, initial = run
    rules = replace(PRESETS[name], max_iterations=cap or PRESETS[name].max_iterations)
    if name == "integer-tutorial":
        points, initial = ([tuple(map(int, row)) for row in rows] for rows in run)
    told = walk(points, initial, rules)
    *_, last = told.frames()
    text = "\n".join(explain(told))
    assert "NaN" not in to_page(told)
    try:
        result = kmeans(points, initial=initial, rules=rules)
    except KMeansError as error:
        assert last.sentences == [f"The run fails: {error}."]
    else:
        assert (last.centers, last.labels) == (result.centers, result.labels)
        assert text.count(", assign\n") == result.iterations


@pytest.mark.parametrize("rules", ["default", "exact", "integer-tutorial"])
def test_a_small_exact_run_is_made_by_the_functions_of_lloyd(rules, monkeypatch):
    monkeypatch.setattr(lloyd, "squared_distance", lambda a, b: -abs(a[0] - b[0]))
    monkeypatch.setattr(lloyd, "mean", lambda points, weights, rounding: (77,))
    _, assigned, updated, *_ = walk([0, 9], [1, 8], rules).frames()
    assert (assigned.labels, updated.centers) == ((1, 0), ((77,), (77,)))


CYCLE = [
    *[(1, 2, 2, 1), (1, 2, 1, 1), (1, 1, 0, 2), (1, 2, 2, 0), (1, 2, 2, 1), (2, 1, 2, 1)],
    *[(1, 2, 0, 2), (2, 1, 1, 2), (0, 2, 2, 1), (1, 1, 0, 2), (2, 2, 0, 2), (0, 0, 1, 2)],
    (1, 2, 1, 0),
]


@pytest.mark.parametrize(
    ("points", "initial", "rules", "said"),
    [
        ([0, 2, 3, 9], [0, 2], "default", "after 4 passes: it has converged"),
        ([0, 2, 3, 9], [0, 2], "scipy", "after 10 passes: it has converged"),
        ([0, 2, 3, 9], [0, 2], Rules(max_iterations=2), "the cap stopped it, and it has not conv"),
        ([0, 2, 3, 9], [0, 2], Rules(max_iterations=1), "One last assignment moves 1 point."),
        ([0, 2, 3, 9], [0, 2], Rules(stop="one-rests"), "after 1 pass: one center did not move"),
        ([0, 1e-5], [0], "plane-tutorial", "by less than 0.0001. These rules return the centers"),
        ([0, 1, 5, 1000], [0, 1, 1000], "sklearn", "0.0001 of the columns' mean variance"),
        ([0, 1, 5, 5], [0, 9, 10], "sklearn", "no point changed cluster"),
        (CYCLE, [CYCLE[i] for i in (2, 5, 1)], "integer-tutorial", "would never converge"),
    ],
)
def test_the_last_frame_says_why_the_run_stopped(points, initial, rules, said):
    *_, last = walk(points, initial, rules).frames()
    assert said in " ".join(last.sentences)


def test_a_rise_of_inertia_is_called_a_rise():
    points = [24, 27, 19, 14, 15, 10, 5, 17, 14, 21]
    frames = walk(points, [27, 15], "integer-tutorial").frames()
    assert any(s.startswith("Inertia rises") and s.endswith("136.") for f in frames for s in f[-1])


@pytest.mark.parametrize(
    ("rules", "number", "said"),
    [
        ("default", 1, "One center moved, so we go on."),
        ("default", 2, "2 centers moved, so we go on."),
        ("default", 4, "No center moved, so we stop."),
        ("scipy", 4, "No center moved, but these rules go on to their cap."),
        ("plane-tutorial", 1, "One center moved, beyond the tolerance, so we go on."),
        (Rules(max_iterations=1), 1, "One center moved, but this is the last pass."),
    ],
)
def test_every_update_says_why_the_loop_goes_on_or_not(rules, number, said):
    updates = [f for f in walk([0, 2, 3, 9], [0, 2], rules).frames() if f.kind == "update"]
    assert updates[number - 1].sentences[-1] == said


def test_with_k_alone_plain_lloyd_runs_from_plus_plus_and_the_search_gets_one_sentence():
    points = [(x,) for x in (0, 2, 10, 12, 20, 22, 100)]
    found = kmeans(points, 4)
    start, *_, stop, result = Walkthrough.of_search(found, 7, Style()).frames()
    assert sorted(lloyd.plus_plus(points, 4, Random(7))) == sorted(start.centers)
    assert stop.inertia == model.lloyd(points, start.centers)[-1].inertia
    assert (result.centers, result.labels) == (found.centers, found.labels)
    assert result.sentences == [
        "The result comes from a separate search, which converged: "
        f"its inertia is 6, against {stop.inertia} for this run."
    ]


@pytest.mark.parametrize("seed", range(5))
def test_clusters_keep_their_numbers_in_the_frame_of_the_result(seed):
    random = Random(seed)  # the groups share their range of x, so sorting cannot match them
    points = [(random.random(), 1000 * (i % 5) + random.random()) for i in range(50)]
    *_, stop, result = Walkthrough.of_search(kmeans(points, 5), seed, Style()).frames()
    assert stop.labels == result.labels


@pytest.mark.parametrize("first", [0, 1])
def test_an_empty_cluster_has_one_number_in_the_frames_and_in_the_error(first):
    _, assigned, error = walk([1, 2, 9], [1, 9, 99], "r", style=Style(first=first)).frames()
    assert f"Cluster #{2 + first} is empty." in assigned.sentences
    assert f"cluster {2 + first} is empty" in error.sentences[0]


@pytest.mark.parametrize(("weights", "mean"), [(None, "mean"), ([1, 3], "weighted mean")])
def test_a_weighted_mean_is_called_one(weights, mean):
    _, _, updated, *_ = walk([0, 4], [0], weights=weights).frames()
    assert updated.sentences[0] == f"Each center goes to the {mean} of its points."


def test_a_large_table_starts_from_its_own_points_too():
    start = Walkthrough.of_search(kmeans(iris(), 30, refine=False), 0, Style()).start
    assert len(set(start)) == 30 and set(start) <= set(iris())


def test_a_point_without_weight_is_no_start():
    found = kmeans([0, 1, 1000], 2, weights=[1, 1, 0])
    assert Walkthrough.of_search(found, 0, Style()).start == ((0,), (1,))
