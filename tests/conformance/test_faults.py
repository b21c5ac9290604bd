"""Programs that were once misjudged, and the rules that keep their kind from being so again."""

import re
from functools import partial
from itertools import chain, count
from math import dist, inf, isnan, nan
from random import Random

import pytest

from kmeans_ref import conformance
from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.run import Function, run_plan

slow = pytest.mark.slow
BOTH = ("labels", "centers")
each_answer = pytest.mark.parametrize("gives", [BOTH[:1], BOTH[1:], BOTH], ids="+".join)
PLANS = {"given": Plan(), "own": Plan(own_start=True)}
PLANS["first-rows"] = PLANS["own"]


# A right k-means, of which each test swaps a part.


def nearest(points, centers, distance=dist, limit=inf):
    """A center that is NaN, or is beyond the limit, never wins."""
    labels = []
    for point in points:
        label, best = 0, limit
        for j, center in enumerate(centers):
            if (gap := distance(point, center)) < best:
                label, best = j, gap
        labels.append(label)
    return labels


def mean(rows):
    return tuple(sum(column) / len(rows) for column in zip(*rows))


def means(points, labels, centers, average=mean, empty=lambda points, center: center):
    """`empty` gives the next center of a cluster with no points, or None to drop it."""
    groups = [[] for _ in centers]
    for point, label in zip(points, labels):
        groups[label].append(point)
    found = (average(rows) if rows else empty(points, c) for rows, c in zip(groups, centers))
    return [center for center in found if center is not None]


def pairs(old, new):
    return [(x, y) for x, y in zip(chain(*old), chain(*new)) if not isnan(y)]


def unmoved(old, new):
    return len(old) == len(new) and all(x == y for x, y in pairs(old, new))


def lloyd(points, centers, assign=nearest, update=means, rests=unmoved, passes=60):
    for _ in range(passes):
        labels = assign(points, centers)
        old, centers = centers, update(points, labels, centers)
        if rests(old, centers):
            break
    return labels, centers


def program(fit=lloyd, start="own", gives=BOTH, seed=0, **parts):
    random = Random(seed)

    def function(points, initial):
        k = len(initial)
        starts = {"given": initial, "first-rows": points[:k], "own": random.sample(points, k)}
        answer = dict(zip(BOTH, fit(points, starts[start], **parts)))
        return {key: answer[key] for key in gives}

    return function


def run(function, plan):
    return run_plan(plan, Function(function, integers=False), shrinks=False)


def judged(fit=lloyd, start="own", **options):
    return run(program(fit, start, **options), PLANS[start])


def failed(outcome):
    return [case.name for case in outcome.cases if not case.ok]


def remark(outcome, name):
    """The sentence of this remark, or "" if there is none."""
    found = re.search(rf"^Remark: {name}: (.+)", str(outcome), re.MULTILINE)
    assert bool(found) == (name in outcome.remarks), str(outcome)
    return found[1] if found else ""


# Wrong programs fail.


def farthest(points, centers):
    return nearest(points, centers, distance=lambda a, b: -dist(a, b))


@slow
@pytest.mark.parametrize("seed", range(5))
def test_joining_the_farthest_center_fails_in_assign(seed):
    outcome = judged(assign=farthest, seed=seed)
    assert (outcome.ok, outcome.part) == (False, "assign"), str(outcome)


@slow
@pytest.mark.parametrize("key", BOTH)
def test_joining_the_farthest_center_fails_by_half_an_answer(key):
    outcome = judged(assign=farthest, gives=[key])
    assert not outcome.ok and outcome.part in ("assign", None), str(outcome)


def shuffles_past_ten_points(points, start):
    labels, centers = lloyd(points, start)
    if len(points) > 10:
        Random(0).shuffle(labels)
    return labels, centers


@slow
@pytest.mark.parametrize("gives", [BOTH[:1], BOTH], ids="+".join)
def test_shuffling_the_labels_of_over_ten_points_fails(gives):
    assert not judged(shuffles_past_ten_points, gives=gives).ok


def averages_ten_rows(points, start):
    return lloyd(points, start, update=lambda rows, *rest: means(rows[:10], *rest))


def averages_ten_members(points, start):
    return lloyd(points, start, update=partial(means, average=lambda rows: mean(rows[:10])))


def never_moves_a_fourth_center(points, start):
    def update(points, labels, centers):
        new = means(points, labels, centers)
        return new[:3] + centers[3:4] + new[4:]

    return lloyd(points, start, update=update)


def trained_on(rows, points, start):
    _, centers = lloyd(rows, start)
    return nearest(points, centers), centers


def sees_255_rows(points, start):
    return trained_on(points[:255], points, start)


def sees_four_centers(points, start):
    return lloyd(points, start, assign=lambda points, centers: nearest(points, centers[:4]))


@slow
@each_answer
@pytest.mark.parametrize(
    "fit",
    [
        averages_ten_rows,
        averages_ten_members,
        never_moves_a_fourth_center,
        sees_255_rows,
        sees_four_centers,
    ],
)
def test_a_limit_on_rows_or_centers_fails_from_an_own_start(fit, gives):
    outcome = judged(fit, gives=gives)
    assert not outcome.ok, str(outcome)


def averages_the_means_of_chunks(points, start):
    def update(points, labels, centers):
        chunks = [
            means(points[i : i + 4096], labels[i : i + 4096], centers, empty=lambda *_: ())
            for i in range(0, len(points), 4096)
        ]
        found = [[center for center in column if center] for column in zip(*chunks)]
        return [mean(rows) if rows else center for rows, center in zip(found, centers)]

    return lloyd(points, start, update=update)


def trains_on_the_first_rows(points, start):
    return trained_on(points[: 512 * len(start)], points, start)


@slow
@pytest.mark.parametrize("gives", [BOTH[1:], BOTH], ids="+".join)
@pytest.mark.parametrize("fit", [averages_the_means_of_chunks, trains_on_the_first_rows])
def test_a_shortcut_on_large_tables_fails_from_a_given_start(fit, gives):
    outcome = judged(fit, "given", gives=gives)
    assert not outcome.ok, str(outcome)


def one_cluster(points, initial):
    return [0] * len(points)


def test_labels_that_are_all_zero_fail_on_the_basic_cases():
    assert not run(one_cluster, Plan(only="basic")).ok


# A cause is true, or it is not given.


@slow
def test_a_billion_for_infinity_is_named():
    outcome = judged(assign=partial(nearest, distance=lambda a, b: dist(a, b) ** 2, limit=1e9))
    assert (outcome.ok, outcome.causes) == (False, ("small-infinity",)), str(outcome)


@slow
def test_a_largest_move_that_keeps_its_sign_is_a_signed_shift():
    def rests(old, new):
        return max(y - x for x, y in pairs(old, new)) < 0.001

    outcome = judged(start="first-rows", rests=rests)
    assert (outcome.ok, outcome.causes) == (False, ("signed-shift",)), str(outcome)


@slow
def test_a_nan_center_that_a_wrong_distance_leaves_behind_is_not_the_cause():
    def assign(points, centers):
        if len(points[0]) > 1:
            return nearest(points, centers)

        def over_the_points(_, center):
            return sum((x - center[0]) ** 2 for (x,) in points)

        return nearest(points[:1], centers, over_the_points) * len(points)

    outcome = judged(assign=assign, update=partial(means, empty=lambda _, c: (nan,) * len(c)))
    assert (outcome.ok, outcome.causes, outcome.part) == (False, (), "assign"), str(outcome)


def manhattan(points, centers):
    return nearest(points, centers, lambda a, b: sum(abs(x - y) for x, y in zip(a, b)))


@slow
def test_a_wrong_distance_is_not_said_to_ignore_the_start():
    outcome = judged(start="given", assign=manhattan)
    assert (outcome.ok, outcome.causes) == (False, ("manhattan",)), str(outcome)
    assert "other-path" not in outcome.remarks and "does not follow" not in str(outcome)


@slow
@pytest.mark.parametrize("start", ["given", "own"])
def test_a_tolerance_that_only_strict_fails_is_called_a_tolerance(start):
    function = program(start=start, rests=lambda old, new: max(map(dist, old, new)) < 1e-5)
    outcome = run(function, Plan(own_start=start == "own", strict=True))
    assert not outcome.ok and "tolerance" in (*outcome.causes, *outcome.remarks), str(outcome)
    assert set(outcome.causes) <= {"tolerance"} and outcome.part in ("stop", None), str(outcome)


# A report says only what was seen.


@slow
def test_the_remark_on_a_tolerance_gives_its_worst_figure():
    """Near 1e6, `allclose` takes a move of 10 for none, and so leaves centers far from rest."""

    def allclose(old, new):
        return all(abs(x - y) <= 1e-8 + 1e-5 * abs(y) for x, y in pairs(old, new))

    outcome = judged(rests=allclose)
    words = [word.strip("(),.;:") for word in remark(outcome, "tolerance").split()]
    figures = [
        float(word)
        for word, unit in zip(words, [*words[1:], ""])
        if re.fullmatch(r"[\d.]+(e[-+]?\d+)?", word) and not unit.startswith("case")
    ]
    assert outcome.ok and figures and max(figures) >= 0.1, str(outcome)


@slow
@pytest.mark.parametrize("start", ["given", "own"])
def test_a_center_that_is_kept_gets_no_remark(start):
    outcome = judged(start=start)
    assert outcome.ok and "empty-cluster" not in outcome.remarks, str(outcome)


@slow
@pytest.mark.parametrize("start", ["given", "own"])
def test_a_center_that_is_dropped_is_not_said_to_be_kept(start):
    outcome = judged(start=start, update=partial(means, empty=lambda *_: None))
    said = remark(outcome, "empty-cluster")
    assert outcome.ok and re.search("drop|fewer", said) and "kept" not in said, str(outcome)


@slow
@pytest.mark.parametrize("start", ["given", "own"])
def test_a_center_that_is_drawn_again_is_not_said_to_be_kept_or_dropped(start):
    random = Random(0)
    outcome = judged(start=start, update=partial(means, empty=lambda rows, _: random.choice(rows)))
    assert outcome.ok and not re.search("kept|drop", remark(outcome, "empty-cluster")), str(outcome)


@slow
def test_labels_alone_do_not_tell_what_became_of_an_empty_cluster():
    outcome = judged(start="given", gives=["labels"], update=partial(means, empty=lambda *_: None))
    said = remark(outcome, "empty-cluster")
    assert outcome.ok and not re.search("kept|drop|NaN", said), str(outcome)


@slow
@pytest.mark.parametrize("start", ["given", "own"])
def test_a_program_that_fails_above_some_size_is_told_so_and_not_to_leave_it_out(start):
    sizes = set()

    def fit(points, centers):
        sizes.add(len(points))
        labels, centers = lloyd(points, centers)
        return labels[:1024] + [0] * len(labels[1024:]), centers

    outcome = judged(fit, start)
    text = str(outcome)
    assert not outcome.ok and "--points" not in text, text
    border = max(n for n in sizes if n <= 1024), min(n for n in sizes if n > 1024)
    assert any(re.search(rf"\b({n}|{n:,})\b", text) for n in border), text


@slow
def test_printed_digits_that_only_strict_fails_are_never_also_said_to_pass():
    def fit(points, start):
        labels, centers = lloyd(points, start)
        return labels, [[float(f"{x:.6g}") for x in center] for center in centers]

    outcome = conformance(program(fit), own_start=True, strict=True)
    assert not outcome.ok and failed(outcome)
    assert not [case.name for case in outcome.cases if not case.ok and case.verdict == "pass"]
    assert not re.search(r"judged pass|\d pass of", str(outcome)), str(outcome)


def seeder(combined):
    """A point's odds come from its squared distances to the centers so far; `min` is k-means++."""
    random = Random(0)

    def function(points, initial):
        centers = [random.choice(points)]
        while len(centers) < len(initial):
            odds = [combined(dist(point, center) ** 2 for center in centers) for point in points]
            centers += random.choices(points, odds)
        return {"centers": centers}

    return function


@pytest.mark.parametrize("combined, ok", [(min, True), (sum, False)])
def test_the_report_on_seeding_opens_with_whether_it_is_kmeans_plus_plus(combined, ok):
    outcome = conformance(seeder(combined), seeding=True)
    assert outcome.ok == ok and "k-means++" in str(outcome).splitlines()[0], str(outcome)
    assert not re.search(r"\b0 cases", str(outcome))


def test_seeding_by_the_sum_of_the_squared_distances_fails_with_no_cause():
    outcome = conformance(seeder(sum), seeding=True)
    assert (outcome.ok, outcome.causes) == (False, ())


# A remark excuses an answer only where its own condition holds.


@slow
@pytest.mark.parametrize("start", ["given", "own"])
def test_training_on_a_fair_sample_is_a_remark_that_strict_fails(start):
    def sampler():
        random = Random(1)

        def fit(points, centers):
            size = 256 * len(centers)
            rows = random.sample(points, size) if len(points) > size else points
            return trained_on(rows, points, centers)

        return program(fit, start)

    outcome = run(sampler(), PLANS[start])
    assert outcome.ok and remark(outcome, "sample"), str(outcome)
    assert not run(sampler(), Plan(own_start=start == "own", strict=True)).ok


@slow
@pytest.mark.parametrize("passes, ok", [(60, True), (1, False)])
def test_an_empty_cluster_is_excused_only_if_the_others_are_at_rest(passes, ok):
    turns = count()

    def fit(points, start):
        """One in eight of the small cases with three centers loses one of them."""
        if len(points) <= 10 and len(start) == 3 and next(turns) % 8 == 0:
            return lloyd(points, start[:2], passes=passes)
        return lloyd(points, start)

    outcome = judged(fit)
    assert outcome.ok == ok, str(outcome)
    if ok:
        assert "empty-cluster" in outcome.remarks


WITHOUT_CHANCE = {  # these give the same answer to a case in every run
    "one-cluster": lambda start: one_cluster,
    "manhattan": lambda start: program(start=start, assign=manhattan),
    "three-passes": lambda start: program(start=start, passes=3),
    "four-centers": lambda start: program(sees_four_centers, start, gives=["labels"]),
    "whole-means": lambda start: program(
        start=start, update=partial(means, average=lambda rows: tuple(map(round, mean(rows))))
    ),
}


@slow
@pytest.mark.parametrize("start", ["given", "first-rows"])
@pytest.mark.parametrize("name", WITHOUT_CHANCE)
def test_only_never_passes_an_answer_that_the_whole_run_fails(name, start):
    function = WITHOUT_CHANCE[name](start)
    faults = failed(run(function, PLANS[start]))
    assert faults
    one_of_each_family = {fault.partition("/")[0]: fault for fault in reversed(faults)}
    family = next(iter(one_of_each_family))
    for only in [family, *one_of_each_family.values()]:
        narrow = run(function, Plan(own_start=start != "given", only=only))
        excused = [case.name for case in narrow.cases if case.ok and case.name in faults]
        assert not narrow.ok and not excused, f"--only {only} passes {excused}"


@slow
def test_to_refuse_every_large_case_is_no_empty_cluster():
    def fit(points, start):
        if len(points) > 1000:
            raise ValueError("too many")
        return lloyd(points, start)

    outcome = judged(fit)
    assert (outcome.ok, outcome.part) == (False, None) and "5,003 or more" in str(outcome)
