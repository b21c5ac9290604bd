from fractions import Fraction
from itertools import product

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.protocol import encode

from .. import model

CASES = {case.name: case for case in Plan().cases}


def passes(name):
    return model.lloyd(CASES[name].points, CASES[name].initial)


def test_there_are_200_cases_besides_the_random_ones_and_none_is_extreme():
    families = [name.split("/")[0] for name in CASES]
    assert len(families) - families.count("random") >= 200 and "extreme" not in families
    assert len(Plan(only="extreme/*").cases) > 20


def test_the_seed_changes_the_random_cases_and_no_other():
    changed = {case.name for case in Plan(seed=1).cases if case != CASES[case.name]}
    assert changed == {name for name in CASES if name.startswith("random/")}


def test_a_case_is_the_same_when_it_is_run_alone():
    assert Plan(only="ties/midpoint-3").cases == [CASES["ties/midpoint-3"]]
    assert Plan(only="ties").cases == Plan(only="ties/*").cases


def test_cases_are_what_their_names_say():
    midpoint = CASES["ties/midpoint"]
    squares = [sorted(model.squared(p, c) for c in midpoint.initial) for p in midpoint.points]
    assert any(first == second for first, second, *_ in squares)
    assert len(set(passes("empty/far-start")[0].labels)) < len(CASES["empty/far-start"].initial)
    first, second, *_ = passes("empty/later")
    assert len(set(second.labels)) < len(set(first.labels)) == len(first.means)
    resting = [set(step.centers) & set(step.means) for step in passes("stop/one-center-rests")]
    assert any(resting[:-2])
    assert 30 < len(passes("stop/very-many-passes")) < 100
    assert min(CASES["offset/1e9"].values) >= 1e9


@pytest.mark.slow
@pytest.mark.parametrize("n, d, k", [(10, 1, 2), (6, 2, 2), (3, 4, 3), (1, 1, 1), (40, 2, 6)])
def test_limits_shape_every_case(n, d, k):
    cases = Plan(points=n, dimensions=d, clusters=k, integers=True, no_empty=True).cases
    assert len(cases) > 100 and {case.shape for case in cases} == {(n, d, k)}
    for case in cases[::5]:
        assert all(abs(int(word)) < 2**31 for word in encode(case).split())
        assert all(len(set(step.labels)) == k for step in model.lloyd(case.points, case.initial))


@pytest.mark.slow
def test_a_limit_may_be_a_range():
    shapes = {case.shape for case in Plan(points=range(1, 21), dimensions=range(2, 4)).cases}
    assert max(n for n, _, _ in shapes) == 20 and {d for _, d, _ in shapes} == {2, 3}


def test_only_takes_several_families():
    assert {case.family for case in Plan(only=["ties", "mean"]).cases} == {"ties", "mean"}


def test_ordinary_cases_have_no_tie_and_no_empty_cluster_and_move_far_and_briefly():
    ordinary = [case for case in CASES.values() if case.ordinary]
    assert len(ordinary) > 150
    for case in [case for case in ordinary if case.family != "size"][::4]:
        run = model.lloyd(case.points, case.initial)
        assert len(run) <= 8 and all(len(set(step.labels)) == case.shape[2] for step in run)
        assert all(max(map(model.squared, step.centers, step.means)) > 1 for step in run[:-1])
        for step, point in product(run, case.points):
            first, second, *_ = sorted(model.squared(point, center) for center in step.centers)
            assert first < second


def test_ordinary_cases_reach_the_sizes_at_which_vector_code_breaks():
    n, d, k = map(max, zip(*(case.shape for case in CASES.values() if case.ordinary)))
    assert n > 1024 and d > 64 and k > 256 and n % 2 == d % 2 == k % 2 == 1


def test_numbers_reach_a_program_unchanged():
    for case in [*CASES.values(), *Plan(only="extreme/*").cases]:
        words = encode(case).split()[3:]
        assert [float(Fraction(word)) for word in words] == case.values


@pytest.mark.parametrize(
    "limits",
    [
        {"only": "nothing/*"},
        {"points": 2, "clusters": 3},
        {"points": 10**6},
        {"seed": -1},
        {"only": 3},
    ],
)
def test_impossible_limits_are_an_error(limits):
    with pytest.raises(KMeansError):
        len(Plan(**limits).cases)
