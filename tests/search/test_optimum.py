"""`optimum` against brute force."""

import gc
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, kmeans, optimum
from kmeans_ref.dataset import Dataset
from kmeans_ref.search import optimum as module
from kmeans_ref.search.line import best_runs

from .. import model
from ..strategies import RATIONALS, SMALL, problems
from .samples import cloud, cost, distinct, least_cost


def labels_of(clusters):
    return [j for _, j in sorted((i, j) for j, members in enumerate(clusters) for i in members)]


@given(
    problems(
        [SMALL, st.integers(-40, 40), SMALL.map(lambda x: x + 1e12)], st.integers(0, 3), most=7
    ),
    st.data(),
)
def test_no_partition_is_better(problem, data):
    points, _, weights = problem
    k = data.draw(st.integers(1, distinct(points, weights)))
    result = optimum(points, k, weights=weights)
    assert cost(points, result.labels, weights) == least_cost(points, k, weights)
    assert list(result.centers) == sorted(set(result.centers)) and len(result.centers) == k
    assert len(model.lloyd(points, result.centers, weights=weights)) == 1


@given(problems(RATIONALS, st.sampled_from([1, 2, 0.1, 5e-324, 1e300]), most=6), st.data())
def test_both_solvers_are_exact_at_any_scale(problem, data):
    points = sorted(set(problem.points))
    weights = problem.weights and problem.weights[: len(points)]
    k, sums = data.draw(st.integers(1, len(points))), Dataset.of(points, weights).sums
    least = least_cost(points, k, weights)
    assert cost(points, labels_of(module._BranchAndBound(sums, k).solve()), weights) == least
    if len(points[0]) == 1:
        assert cost(points, labels_of(best_runs(sums, k)), weights) == least


@pytest.mark.parametrize("seed", range(12))
def test_longer_lines_match_trying_every_cut(seed):
    random = Random(seed)
    values = sorted(random.sample(range(random.choice([24, 40, 1000])), 22))
    k = random.randint(2, 5)

    def spread(run):
        return sum(x * x for x in run) - Fraction(sum(run) ** 2, len(run))

    least = min(
        sum(spread(values[a:b]) for a, b in zip((0, *cuts), (*cuts, 22)))
        for cuts in combinations(range(1, 22), k - 1)
    )
    assert cost([(x,) for x in values], optimum(values, k).labels) == least


def test_gains_closer_than_the_filter_can_see_are_compared_exactly():
    heavy = 10**30
    for weights, runs in [
        ([heavy, 1, heavy + 1], [range(2), range(2, 3)]),
        ([heavy + 1, 1, heavy], [range(1), range(1, 3)]),
    ]:
        assert best_runs(Dataset([0, 1, 2], 1, weights).sums, 2) == runs


def test_a_large_offset_moves_no_cut():
    assert optimum([1e8, 1e8 + 1, 1e8 + 3], 2).inertia == 0.5
    values = [round(x * 2**20) / 2**10 for (x,) in cloud(2000, 1, 0)]
    assert optimum([x + 1e12 for x in values], 8).labels == optimum(values, 8).labels


def test_a_line_leaves_nothing_for_the_cycle_collector():
    """The commands seldom run it, so such garbage would grow with k."""
    sums = Dataset(list(range(200)), 1).sums
    gc.collect()
    gc.disable()
    try:
        best_runs(sums, 9)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_evenly_spaced_values_split_evenly():
    assert [len(cluster.points) for cluster in optimum(range(1200), 12).clusters] == [100] * 12


@pytest.mark.slow
def test_twenty_points_are_solved_and_no_search_does_better():
    points = cloud(20, 3, 1)
    assert optimum(points, 3).inertia == kmeans(points, 3, restarts=5).inertia


def test_the_limit_counts_distinct_points():
    points = [(i, 100 * (i % 2)) for i in range(33)]
    assert optimum(points[:32] * 3, 2).centers == ((15, 0), (16, 100))
    with pytest.raises(KMeansError, match=r"at most 32 distinct points.* has 33"):
        optimum(points, 2)


def test_too_many_branches_is_an_error_and_never_a_guess(monkeypatch):
    monkeypatch.setattr(module, "MAX_BRANCHES", 1000)
    with pytest.raises(KMeansError, match="gave up after 1,000 branches"):
        optimum(cloud(20, 30, 0), 3)


@pytest.mark.parametrize("k", [0, 3, 1.5, None])
def test_an_impossible_k_is_an_error(k):
    with pytest.raises(KMeansError, match=f"k is {k}"):
        optimum([1, 1, 2], k)
