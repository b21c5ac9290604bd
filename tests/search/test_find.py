"""What `kmeans(points, k)` promises, whatever the input."""

import hashlib
import math
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, Rules, choose, kmeans
from kmeans_ref.dataset import Dataset
from kmeans_ref.fast import lanes, scan
from kmeans_ref.search import silhouette
from kmeans_ref.search.find import first_start

from .. import model
from ..strategies import NUMBERS, WHOLE_WEIGHTS, nudged, problems
from .samples import cloud, distinct, squares

RULES = pytest.mark.parametrize("rules", ["default", "exact"])
OPTIONS = st.fixed_dictionaries(
    {
        "initial": st.sampled_from([None, "k-means++", "random"]),
        "refine": st.booleans(),
        "seed": st.integers(0, 99),
        "restarts": st.integers(1, 2),
    }
)


def assert_k_sorted_clusters(result, points, k, weights=None, rules="default"):
    centers, weights = list(result.centers), weights or [1] * len(points)
    assert len(centers) == k and centers == sorted(centers)
    assert {label for label, weight in zip(result.labels, weights) if weight} == set(range(k))
    assert list(result.labels) == [model.nearest(point, centers) for point in points]
    true = model.inertia(points, result.labels, centers, weights)
    assert result.inertia == model.ROUNDING[rules](true)


@RULES
@given(data=st.data(), options=OPTIONS)
def test_k_alone_gives_k_sorted_clusters_at_a_fixed_point(rules, data, options):
    points, _, weights = data.draw(problems(NUMBERS[rules]))
    k = data.draw(st.integers(1, distinct(points, weights)))
    result = kmeans(points, k, weights=weights, rules=rules, **options)
    assert_k_sorted_clusters(result, points, k, weights, rules)
    assert result.stop == "converged"
    assert len(model.lloyd(points, result.centers, rules, weights)) == 1


@RULES
@given(data=st.data(), options=OPTIONS, cap=st.integers(1, 3))
def test_a_capped_search_keeps_its_promises_and_says_if_it_rests(rules, data, options, cap):
    points, _, weights = data.draw(problems(NUMBERS[rules], most=20))
    k = data.draw(st.integers(1, distinct(points, weights)))
    result = kmeans(points, k, weights=weights, rules=rules, max_iterations=cap, **options)
    assert_k_sorted_clusters(result, points, k, weights, rules)
    assert result.iterations <= cap
    assert result.converged == (len(model.lloyd(points, result.centers, rules, weights)) == 1)


def test_a_cap_cuts_a_long_search_short():
    result = kmeans(cloud(500, 2, 0), 9, refine=False, max_iterations=2)
    assert (result.iterations, result.stop) == (2, "max-iterations")


@pytest.mark.parametrize("cap", [None, 1, 2])
def test_clusters_that_lloyd_empties_are_filled(cap):
    points = [(-1.1,), (-1.0,), (0.0,), (2.1,), (2.3,), (2.4,), (2.5,), (4.4,)]
    points = [(x + 100 * i,) for i in range(3) for (x,) in points]
    for seed in range(150):
        result = kmeans(points, 9, initial="random", refine=False, seed=seed, max_iterations=cap)
        assert set(result.labels) == set(range(9))


@RULES
@given(data=st.data(), options=OPTIONS, random=st.randoms())
def test_row_order_and_repeats_in_place_of_weights_change_nothing(rules, data, options, random):
    points, _, weights = data.draw(problems(NUMBERS[rules], WHOLE_WEIGHTS))
    k = data.draw(st.integers(1, distinct(points, weights)))
    rows = [p for p, weight in zip(points, weights or [1] * len(points)) for _ in range(weight)]
    random.shuffle(rows)
    weighted = kmeans(points, k, weights=weights, rules=rules, **options)
    repeated = kmeans(rows, k, rules=rules, **options)
    assert repr(weighted.centers) == repr(repeated.centers)
    assert weighted.inertia == repeated.inertia


@pytest.mark.slow
@pytest.mark.parametrize(("n", "d"), [(200, 3), (1500, 2), (9000, 1)])
def test_order_repeats_weight_units_and_accelerators_change_nothing_on_larger_inputs(n, d):
    points, weights = cloud(n, d, 1), [1 + i % 3 for i in range(n)]
    rows = [point for point, weight in zip(points, weights) for _ in range(weight)]
    Random(0).shuffle(rows)
    result = kmeans(points, 7, weights=weights)
    assert kmeans(rows, 7).centers == result.centers
    assert kmeans(points, 7, weights=weights, accelerate=False) == result
    for unit in 2.0**-1000, 7 * 2.0**600:
        assert kmeans(points, 7, weights=[w * unit for w in weights]).centers == result.centers


@pytest.mark.slow
@pytest.mark.parametrize("n", [100, 1200])
def test_units_and_offsets_do_not_change_the_clusters(n):
    points = [(round(x * 2**20), round(y * 2**20)) for x, y in cloud(n, 2, 2)]
    labels = kmeans(points, 6).labels
    for unit, offset in (2.0**1000, 0), (2.0**-1074, 0), (1, 2**40):
        assert kmeans([(x * unit + offset, y * unit) for x, y in points], 6).labels == labels
    far = [(10**400 + Fraction(x, 7), Fraction(y, 7)) for x, y in points]
    assert kmeans(far, 6, rules="exact").labels == labels


def test_the_largest_doubles_break_no_promise():
    points = [*cloud(1200, 2, 3), (1e308, -1e308)]
    assert_k_sorted_clusters(kmeans(points, 5), points, 5)


def fingerprint():
    """Of every path through the search."""
    inputs = [cloud(60, 3, 4), cloud(1300, 4, 5), cloud(9000, 1, 6)]
    inputs.append([(i % 7, i // 7) for i in range(49)])
    inputs.append([*cloud(40, 2, 7), (1e99, 0)])
    results = [
        kmeans(points, 7, initial=start, refine=refine).centers
        for points in inputs
        for start, refine in [("random", False), ("k-means++", False), ("k-means++", True)]
    ]
    results += [kmeans(inputs[0], 5, rules="exact").centers, choose(inputs[0], range(1, 6))]
    results += [kmeans(cloud(50, 2, 8), 23).centers, choose(cloud(2100, 2, 9), [2])]
    return hashlib.sha256(repr(results).encode()).hexdigest()[:16]


def test_every_python_and_machine_finds_the_same_centers():
    """A deliberate change to the search changes this value; a change of Python must not."""
    assert fingerprint() == "ca4cf2abf3fd7e3d"


@pytest.mark.slow
def test_the_last_bits_of_math_dist_decide_nothing(monkeypatch):
    expected, random = fingerprint(), Random(0)

    def shaky(a, b):
        gap = math.dist(a, b)
        return gap and nudged(gap, int(random.random() * 7) - 3)

    for module in lanes, scan, silhouette:
        monkeypatch.setattr(module, "dist", shaky)
    assert fingerprint() == expected


def test_more_restarts_never_do_worse_and_sometimes_better():
    points = cloud(200, 2, 7)
    found = [kmeans(points, 12, restarts=r, refine=False).inertia for r in (1, 2, 4, 16)]
    assert found == sorted(found, reverse=True) and found[-1] < found[0]


def test_seeds_differ():
    points = cloud(200, 2, 7)
    assert len({kmeans(points, 12, seed=seed, refine=False).centers for seed in range(5)}) == 5


def test_plus_plus_finds_separate_groups_that_random_starts_miss():
    points = squares(200, [(30 * i, 30 * j) for i in range(5) for j in range(2)], 8)

    def hits(start):
        runs = (kmeans(points, 10, initial=start, refine=False, seed=s) for s in range(20))
        return sum(run.inertia < 200 for run in runs)

    assert hits("k-means++") == 20 and hits("random") < 10


def test_first_start_is_where_the_first_search_begins():
    points = cloud(100, 2, 9)
    for seed in range(5):
        start = first_start(Dataset.of(points), 6, seed, Rules())
        assert set(start) <= set(points)
        plain = kmeans(points, initial=start)
        assert tuple(sorted(plain.centers)) == kmeans(points, 6, seed=seed, refine=False).centers


def test_progress_tells_of_each_stage_and_changes_nothing():
    points, told = cloud(100, 2, 9), []
    assert kmeans(points, 4, progress=told.append) == kmeans(points, 4)
    assert {report.stage for report in told} == {"seeding", "lloyd", "refining"}
    assert all(report.done <= (report.total or math.inf) for report in told)
    told.clear()
    kmeans(points, 4, restarts=2, progress=told.append)
    assert told == [("restarts", 0, 2), ("restarts", 1, 2), ("restarts", 2, 2)]


def test_one_cluster_for_each_point_needs_no_seeding():
    points, told = cloud(100, 2, 9), []
    assert list(kmeans(points, 100, progress=told.append).centers) == sorted(points)
    assert {report.stage for report in told} == {"lloyd"}


def test_clusters_hold_the_callers_rows():
    result = kmeans([9, 0, 9, 50, 1], 2, weights=[1, 1, 0.5, 0, 1])
    assert [cluster.indices for cluster in result.clusters] == [(1, 4), (0, 2, 3)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": None}, "give k"),
        ({"k": 0}, "k is 0"),
        ({"k": 4}, "k is 4, but the data has only 3 distinct"),
        ({"k": 3, "weights": [1, 1, 1, 0]}, "only 2 distinct"),
        ({"seed": -1}, "seed is -1"),
        ({"seed": None}, "seed is None"),
        ({"seed": 1.5}, "seed is 1.5"),
        ({"restarts": 0}, "restarts is 0"),
        ({"refine": "no"}, "refine is 'no'"),
        ({"accelerate": None}, "accelerate is None"),
        ({"max_iterations": 0}, "max_iterations is 0"),
        ({"initial": "kmeans++"}, "initial is 'kmeans"),
        ({"executor": 4}, "executor is 4"),
        ({"progress": True}, "progress is True"),
        ({"rules": "r"}, "give initial"),
        ({"rules": Rules(ties="last")}, "give initial"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(KMeansError, match=message):
        kmeans([0.0, -0.0, 1, 2], **{"k": 2, **options})
