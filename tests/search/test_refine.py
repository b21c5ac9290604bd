"""Refinement finds what Lloyd misses."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import Rules, kmeans, optimum
from kmeans_ref.dataset import Dataset
from kmeans_ref.search import refine
from kmeans_ref.search.distinct import Distinct
from kmeans_ref.search.grid import Grid
from kmeans_ref.search.swaps import Patch

from ..strategies import problems
from ..support import iris, need_module
from .samples import IRIS_BEST, cloud, distinct, squares


@pytest.mark.parametrize("k", IRIS_BEST)
def test_iris_reaches_its_best_known_inertia(k):
    assert kmeans(iris(), k).inertia == pytest.approx(IRIS_BEST[k], abs=1e-6)


@given(problems(most=25), st.data())
def test_refining_never_does_worse(problem, data):
    points, _, weights = problem
    k = data.draw(st.integers(1, distinct(points, weights)))
    options = {"weights": weights, "seed": data.draw(st.integers(0, 99))}
    assert (
        kmeans(points, k, **options).inertia <= kmeans(points, k, refine=False, **options).inertia
    )


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in (1, 2, 3))])
def test_a_search_on_a_coreset_ends_at_a_fixed_point_of_all_the_data(seed):
    points = cloud(5000, 3, seed)
    result = kmeans(points, 9, seed=seed)
    again = kmeans(points, initial=result.centers, accelerate=False)
    assert (again.iterations, again.labels, again.inertia) == (1, result.labels, result.inertia)


def test_a_single_point_moves_where_lloyd_rests():
    assert kmeans([0, 4, 7], initial=[2, 7]).inertia == 8
    patch = Patch(Grid([(0,), (400,), (700,)], [1, 1, 1]), 2)
    assert next(patch.swaps([0, 0, 1], Random(0))) == (2 * 150**2, [0, 1, 1])


@pytest.mark.slow
def test_small_inputs_reach_the_optimum():
    random, misses = Random(0), 0
    for seed in range(100):
        points, k = cloud(random.randint(6, 14), random.randint(1, 4), seed), random.randint(2, 5)
        weights = random.choice([None, [random.random() * 1e-3 for _ in points]])
        misses += (
            kmeans(points, k, weights=weights).inertia > optimum(points, k, weights=weights).inertia
        )
    assert misses <= 1


@pytest.mark.parametrize("n", [500, 3000])
def test_a_line_too_long_to_solve_outright_still_reaches_the_optimum(n, monkeypatch):
    monkeypatch.setattr(refine, "LEEWAY", n // 2)
    points = cloud(n, 1, n)
    assert kmeans(points, 6).inertia == optimum(points, 6).inertia


@pytest.mark.slow
@pytest.mark.parametrize("start", ["k-means++", "random"])
def test_tiny_far_groups_among_many_points_get_their_own_clusters(start):
    points = squares(12_000, [(0, 0), (5, 0), (0, 5), (5, 5)], 0)
    points += squares(6, [(300, 0), (300, 400)], 1)
    for seed in range(3):
        result = kmeans(points, 6, initial=start, seed=seed)
        assert sorted(len(cluster.points) for cluster in result.clusters) == [3, 3] + [3000] * 4


@pytest.mark.slow
@pytest.mark.parametrize(("table", "k"), [("wine", 10), ("diabetes", 8), ("digits", 10)])
def test_real_tables_are_clustered_as_well_as_by_ten_starts_of_scikit_learn(table, k):
    points = getattr(need_module("sklearn.datasets"), f"load_{table}")().data
    theirs = need_module("sklearn.cluster").KMeans(k, n_init=10, random_state=0).fit(points)
    assert kmeans(points, k).inertia <= theirs.inertia_ * 1.003


@pytest.mark.parametrize("far", [(1e9, 1, 1, 1), (1e99,) * 4, (1, -1.7e308, 1, 1)])
def test_a_sentinel_takes_one_cluster_and_leaves_the_rest_at_their_best(far):
    assert kmeans([*iris(), far], 7).inertia == pytest.approx(IRIS_BEST[6], abs=1e-6)


@pytest.mark.parametrize("far", [1e6, 1e99, 1e308])
def test_a_sentinel_does_not_blind_the_seeding(far):
    points = [*squares(1000, [(30 * i, 30 * j) for i in range(3) for j in range(3)], 0), (far, 0)]
    labels = kmeans(points, 10, refine=False).labels
    assert sorted(Counter(labels).values()) == [1] + [111] * 8 + [112]


@pytest.mark.parametrize("pins", [{50: 1e12}, {50: 1e30, -70: 1e12, 90: 1e15}])
def test_huge_weights_take_their_own_clusters_and_leave_the_rest_at_their_best(pins):
    points, weights = iris(), [1, 1, 300] * 50
    best = kmeans(points, 5, weights=weights).inertia
    points = [*points, *((x, 0, 0, 0) for x in pins)]
    found = kmeans(points, 5 + len(pins), weights=[*weights, *pins.values()])
    assert found.inertia == pytest.approx(best)


def test_close_points_of_huge_weight_are_kept_apart():
    points = [(50, 0, 0, 0), (50.001, 0, 0, 0), *iris()]
    labels = kmeans(points, 5, weights=[1e20] * 2 + [1] * 150).labels
    assert labels[0] != labels[1]


def test_a_point_that_is_best_alone_gets_its_own_cluster():
    """Alone it saves about 12², and halving the long group saves 200 · (3 / 4)² = 112."""
    points = [(3 * x, y / 10) for x, y in cloud(200, 2, 0)] + [(1.5, 12.0)]
    for seed in range(10):
        assert kmeans(points, 2, initial="random", seed=seed).labels.count(0) in (1, 200)


@pytest.mark.parametrize("side", [5, pytest.param(9, marks=pytest.mark.slow)])
def test_centers_cross_the_table_to_groups_that_lack_one(side):
    k, middles = side * side, [(9 * i, 9 * j) for i in range(side) for j in range(side)]
    points = squares(4 * k, middles, 0)
    assert set(Counter(kmeans(points, k, initial="random", refine=False).labels).values()) != {4}
    assert set(Counter(kmeans(points, k, initial="random").labels).values()) == {4}


@pytest.mark.parametrize("seed", range(3))
def test_sentinels_that_start_in_one_cluster_leave_the_rest_at_their_best(seed):
    points = [*iris(), (1e99, 0, 0, 0), (1.1e99, 0, 0, 0)]
    found = kmeans(points, 8, initial="random", seed=seed)
    assert found.inertia == pytest.approx(IRIS_BEST[6], abs=1e-6)


@pytest.mark.parametrize("start", ["k-means++", "random"])
def test_close_points_of_huge_weight_leave_the_rest_at_their_best(start):
    points = [(50, 0, 0, 0), (50.1, 0, 0, 0), *iris()]
    found = kmeans(points, 8, weights=[1e20] * 2 + [1] * 150, initial=start)
    assert found.inertia == pytest.approx(IRIS_BEST[6], abs=1e-6)


def test_a_point_of_almost_no_weight_does_not_let_a_sentinel_blur_the_rest():
    points = [*iris(), (1e99, 0, 0, 0), (5, 3, 4, 1)]
    found = kmeans(points, 10, weights=[1] * 151 + [1e-300])
    assert found.inertia == pytest.approx(IRIS_BEST[9], abs=1e-6)


def test_lloyd_runs_on_all_of_a_large_table_once(monkeypatch):
    sizes, descend = [], Distinct.descend

    def counted(self, *args, **options):
        sizes.append(len(self))
        return descend(self, *args, **options)

    monkeypatch.setattr(Distinct, "descend", counted)
    kmeans(cloud(2000, 2, 0), 5)
    assert sizes[-1] == 2000 and set(sizes[:-1]) == {400}


def test_momentum_reaches_a_fixed_point_in_fewer_passes():
    table = Distinct(Dataset.of(cloud(3000, 2, 0)), Rules())
    start = table.points(range(6))
    plain, quick = table.descend(start), table.descend(start, momentum=True)
    assert quick.stop == "converged" and quick.iterations < plain.iterations


def test_momentum_does_not_carry_a_center_past_the_largest_double():
    table = Distinct(Dataset.of([(-1.7e308,), (-1.6e308,), (1.6e308,), (1.7e308,)]), Rules())
    found = table.descend(table.points([0, 1]), momentum=True)
    assert list(found.labels) == [0, 0, 1, 1]
    assert table.descend(table.points([0]), momentum=True).centers == ((0,),)


@pytest.mark.parametrize("cap", [1, 2, 5])
def test_the_cap_counts_the_passes_with_momentum(cap):
    result = kmeans(cloud(3000, 3, 1), 6, max_iterations=cap)
    assert (result.iterations, result.stop) == (cap, "max-iterations")


@pytest.mark.parametrize(("far", "weight"), [(1e99, 1), (50, 1e30)])
def test_a_sentinel_or_a_huge_weight_takes_one_cluster_of_a_large_table(far, weight):
    points = [*squares(1800, [(30 * i, 30 * j) for i in range(3) for j in range(3)], 0), (far, 99)]
    result = kmeans(points, 10, weights=[1] * 1800 + [weight], initial="random")
    assert sorted(Counter(result.labels).values()) == [1] + [200] * 9
