"""`seeding=True` tells k-means++ from what only looks like it."""

import json
from math import dist
from random import Random

import pytest

from kmeans_ref import KMeansError, conformance
from kmeans_ref.lloyd import plus_plus

from ..support import cli, need_module


def seeder(power=2, candidates=1, last=False, farthest=False, first_row=False, seeds=None):
    shared = Random(0)

    def function(points, initial):
        random = Random(next(seeds)) if seeds else shared
        centers = [points[0] if first_row else random.choice(points)]
        while len(centers) < len(initial):
            near = centers[-1:] if last else centers
            odds = [min(dist(p, c) for c in near) ** power for p in points]
            drawn = random.choices(points, odds, k=candidates)
            left = [sum(min(dist(p, c) for c in [*centers, x]) ** 2 for p in points) for x in drawn]
            best = drawn[left.index(min(left))]
            centers.append(points[odds.index(max(odds))] if farthest else best)
        return {"centers": centers}

    return function


@pytest.mark.parametrize("candidates", [1, 2, 5])
def test_plain_and_greedy_forms_pass(candidates):
    outcome = conformance(seeder(candidates=candidates), seeding=True)
    assert outcome.ok and ("greedy" in str(outcome)) == (candidates > 1)


@pytest.mark.parametrize(
    "options, causes",
    [
        ({"power": 1}, ("seeding-not-squared",)),
        ({"power": 0}, ("seeding-uniform",)),
        ({"farthest": True}, ("seeding-farthest",)),
        ({"farthest": True, "first_row": True}, ("seeding-farthest",)),
        ({"last": True}, ("seeding-last-center",)),
        ({"first_row": True}, ()),
    ],
)
def test_another_draw_fails_with_its_cause(options, causes):
    outcome = conformance(seeder(**options), seeding=True)
    assert (outcome.ok, outcome.causes) == (False, causes)


@pytest.mark.parametrize("calls_a_seed", [10**6, 50])
def test_a_program_that_seeds_in_each_call_is_told_to_seed_once(calls_a_seed):
    outcome = conformance(seeder(seeds=(i // calls_a_seed for i in range(10**4))), seeding=True)
    assert (outcome.ok, outcome.causes) == (False, ()) and "once, outside" in str(outcome)


def test_centers_that_are_no_points_are_said_not_to_be():
    outcome = conformance(lambda points, initial: {"centers": [[0.5, 0.5]] * 3}, seeding=True)
    assert not outcome.ok and "not 3 of the points" in str(outcome)


def test_limits_that_the_one_case_breaks_are_an_error():
    with pytest.raises(KMeansError, match="--seeding"):
        conformance(seeder(), seeding=True, clusters=2)


def test_the_reference_passes():
    random = Random(0)
    assert conformance(lambda p, start: list(plus_plus(p, len(start), random)), seeding=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "module, code",
    [
        ("sklearn", "from sklearn.cluster import kmeans_plusplus as f; f(X, k, random_state=r)[0]"),
        ("scipy", "from scipy.cluster.vq import _kpp as f; f(X, k, r, numpy)"),
    ],
)
def test_the_peers_pass(module, code, tmp_path):
    need_module(module)
    (tmp_path / "dice.py").write_text("import numpy\nr = numpy.random.RandomState(0)")
    (tmp_path / "work.py").write_text("from dice import numpy, r")
    done = cli("test", "--seeding", "--json", "--call", code, "--", tmp_path / "work.py")
    assert json.loads(done.stdout)["ok"]
