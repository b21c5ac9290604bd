from fractions import Fraction

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.oracle.cases import Plan
from kmeans_ref.oracle.protocol import encode

from .. import model

CASES = {case.name: case for case in Plan().cases()}


def passes(name):
    return model.lloyd(CASES[name].points, CASES[name].initial)


def test_there_are_200_cases_besides_the_random_ones_and_none_is_extreme():
    families = [name.split("/")[0] for name in CASES]
    assert len(families) - families.count("random") >= 200 and "extreme" not in families
    assert len(Plan(only="extreme/*").cases()) > 20


def test_the_seed_changes_the_random_cases_and_no_other():
    changed = {case.name for case in Plan(seed=1).cases() if case != CASES[case.name]}
    assert changed == {name for name in CASES if name.startswith("random/")}


def test_a_case_is_the_same_when_it_is_run_alone():
    assert Plan(only="ties/midpoint-3").cases() == [CASES["ties/midpoint-3"]]
    assert Plan(only="ties").cases() == Plan(only="ties/*").cases()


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


@pytest.mark.parametrize("n, d, k", [(10, 1, 2), (6, 2, 2), (3, 4, 3), (1, 1, 1), (40, 2, 6)])
def test_limits_shape_every_case(n, d, k):
    cases = Plan(points=n, dimensions=d, clusters=k, integers=True, no_empty=True).cases()
    assert len(cases) > 100 and {case.shape for case in cases} == {(n, d, k)}
    for case in cases[::5]:
        assert all(abs(int(word)) < 2**31 for word in encode(case).split())
        assert all(len(set(step.labels)) == k for step in model.lloyd(case.points, case.initial))


def test_numbers_reach_a_program_unchanged():
    for case in [*CASES.values(), *Plan(only="extreme/*").cases()]:
        words = encode(case).split()[3:]
        assert [float(Fraction(word)) for word in words] == case.values


@pytest.mark.parametrize(
    "limits", [{"only": "nothing/*"}, {"points": 2, "clusters": 3}, {"points": 10**6}, {"seed": -1}]
)
def test_impossible_limits_are_an_error(limits):
    with pytest.raises(KMeansError):
        Plan(**limits).cases()
