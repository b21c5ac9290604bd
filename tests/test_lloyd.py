"""lloyd.py equals an independent model, and `kmeans` and `steps` equal lloyd.py, bit for bit."""

import shutil
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import islice, product
from math import trunc
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, kmeans, steps
from kmeans_ref.lloyd import assign, lloyd, mean, plus_plus, squared_distance, update
from kmeans_ref.lloyd import kmeans as textbook

from . import model
from .strategies import ANY_WEIGHTS, NUMBERS, WHOLE_WEIGHTS, problems
from .support import ROOT, labels_of

ROUNDING = {"default": float, "exact": Fraction, "integer-tutorial": trunc}


def reference(points, initial, weights, rules):
    """Each pass of lloyd.py: its centers, its clusters and their means."""

    def one_pass(centers):
        return update(assign(points, centers, weights), weights, ROUNDING[rules])

    for centers, means in lloyd(one_pass, tuple(initial)):
        yield list(centers), assign(points, centers, weights), list(means)


def problem_under(rules):
    return problems(NUMBERS[rules], WHOLE_WEIGHTS if rules == "integer-tutorial" else ANY_WEIGHTS)


@pytest.mark.parametrize("rules", NUMBERS)
@given(data=st.data())
def test_the_reference_and_the_library_take_the_steps_of_the_model(rules, data):
    points, initial, weights = data.draw(problem_under(rules))
    options, rounded = {"rules": rules, "weights": weights}, model.ROUNDING[rules]
    try:
        passes = model.lloyd(points, initial, **options)
    except ZeroDivisionError:
        with pytest.raises(KMeansError, match="empty"):
            kmeans(points, initial=initial, **options)
        return
    last = passes[-1]
    rests = last.means == last.centers

    own = list(islice(reference(points, initial, weights, rules), len(passes) + rests))
    assert [(centers, labels_of(clusters), means) for centers, clusters, means in own] == [
        done[:3] for done in passes
    ]
    assert [
        (list(step.centers), list(step.labels), list(step.means), step.inertia)
        for step in steps(points, initial, **options)
    ] == [(*done[:3], rounded(done.inertia)) for done in passes]

    result = kmeans(points, initial=initial, **options)
    assert (list(result.labels), list(result.centers)) == (last.labels, last.means)
    assert (result.inertia, result.iterations) == (rounded(last.inertia), len(passes))
    assert result.stop == ("converged" if rests else "cycle")
    numbers = [result.inertia, *result.centers[0], *result.centers[-1]]
    assert {type(number) for number in numbers} == {type(rounded(0))}


@pytest.mark.parametrize("rules", ["default", "exact"])
@given(data=st.data())
def test_inertia_never_rises_and_the_loop_ends_at_a_fixed_point(rules, data):
    points, initial, weights = data.draw(problem_under(rules))
    inertias = []
    for centers, clusters, means in islice(reference(points, initial, weights, rules), 1000):
        labels = labels_of(clusters)
        assert sorted(i for c in clusters for i in c.indices) == list(range(len(points)))
        assert all(list(c.points) == [points[i] for i in c.indices] for c in clusters)
        inertias += [model.inertia(points, labels, about, weights) for about in (centers, means)]
        assert sum(cluster.inertia for cluster in clusters) == inertias[-2]
    assert inertias == sorted(inertias, reverse=True)
    assert means == centers


@pytest.mark.parametrize("rules", ["default", "exact"])
@given(data=st.data())
def test_row_order_changes_no_center_of_the_reference(rules, data):
    points, initial, weights = data.draw(problem_under(rules))
    order = data.draw(st.permutations(range(len(points))))
    shuffled = [points[i] for i in order], initial, weights and [weights[i] for i in order]
    assert [means for *_, means in reference(*shuffled, rules)] == [
        means for *_, means in reference(points, initial, weights, rules)
    ]


@given(problem_under("default"), st.integers(0, 99), st.data())
def test_the_two_loops_of_the_reference_end_alike(problem, seed, data):
    points, _, _ = problem
    k = data.draw(st.integers(1, len(set(points))))
    *_, (_, clusters, _) = reference(points, plus_plus(points, k, Random(seed)), None, "default")
    assert textbook(points, k, Random(seed)) == clusters


def test_the_first_loop_goes_on_while_one_center_rests():
    """From 0, 1 and 50, the last rests at once, while the others need two more passes."""
    points, draws = [(0,), (1,), (2,), (9,), (50,)], iter([0, 0, 0.99])
    clusters = textbook(points, 3, SimpleNamespace(random=draws.__next__))
    assert [cluster.center for cluster in clusters] == [(1,), (9,), (50,)]


def test_points_of_different_dimensions_are_an_error():
    for call in squared_distance, lambda *points: mean(points), lambda *points: textbook(points, 1):
        with pytest.raises(KMeansError, match="2 and 3 coordinates"):
            call((0, 0, 100), (0, 0))


def test_plus_plus_counts_a_weight_as_repeats():
    for seed in range(20):
        weighted = plus_plus([(0,), (1,), (5,), (9,)], 2, Random(seed), [3, 0, 1, 2])
        assert weighted == plus_plus([(0,)] * 3 + [(5,), (9,), (9,)], 2, Random(seed))


def test_plus_plus_draws_by_squared_distance():
    """Evenly spread tickets give the odds themselves: from 0, the others are 1 and 9 away."""
    counts = Counter()
    for first, second in product(range(3), range(130)):
        tickets = iter([(first + 0.5) / 3, (second + 0.5) / 130])
        (a,), (b,) = plus_plus([(0,), (1,), (3,)], 2, SimpleNamespace(random=tickets.__next__))
        counts[a, b] += 1
    assert counts == {(0, 1): 13, (0, 3): 117, (1, 0): 26, (1, 3): 104, (3, 0): 90, (3, 1): 40}


def test_plus_plus_never_draws_a_center_twice():
    assert sorted(plus_plus([(0,), (0,), (5,), (7,)], 3)) == [(0,), (5,), (7,)]
    with pytest.raises(KMeansError, match="only 3 points differ"):
        plus_plus([(0,), (0,), (5,), (7,)], 4)


def test_the_file_works_when_it_is_copied_alone(tmp_path):
    shutil.copy(ROOT / "kmeans_ref" / "lloyd.py", tmp_path)
    command = [sys.executable, "-I", "-S", "-m", "doctest", "-v", "lloyd.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "lloyd.plus_plus" in done.stdout, done.stdout
