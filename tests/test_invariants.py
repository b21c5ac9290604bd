"""What Lloyd's algorithm promises. No test here has an epsilon."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, Rules, kmeans, steps

from . import model
from .strategies import NUMBERS, ORDINARY, RATIONALS, SMALL, WHOLE, WHOLE_WEIGHTS, problems

exactly = pytest.mark.parametrize("rules", ["default", "exact"])


def fit(problem, rules="default", **options):
    points, initial, weights = problem
    return kmeans(points, initial=initial, weights=weights, rules=rules, **options)


def walk(problem, rules):
    return steps(problem.points, problem.initial, weights=problem.weights, rules=rules)


def moved(problem, change):
    return problem._replace(
        points=[*map(change, problem.points)], initial=[*map(change, problem.initial)]
    )


@exactly
@given(data=st.data())
def test_inertia_never_rises(rules, data):
    problem = data.draw(problems(NUMBERS[rules]))
    true = [
        model.inertia(problem.points, step.labels, centers, problem.weights)
        for step in walk(problem, rules)
        for centers in (step.centers, step.means)
    ]
    assert true == sorted(true, reverse=True)


@exactly
@given(data=st.data())
def test_the_loop_ends_with_no_cap(rules, data):
    *earlier, last = islice(walk(data.draw(problems(NUMBERS[rules])), rules), 1000)
    assert last.means == last.centers
    assert all(step.means != step.centers for step in earlier)


@exactly
@given(data=st.data(), cap=st.sampled_from([None, 1, 2]))
def test_labels_are_the_first_nearest_also_when_cut_short(rules, data, cap):
    problem = data.draw(problems(NUMBERS[rules]))
    result = fit(problem, rules, max_iterations=cap)
    assert list(result.labels) == [model.nearest(p, result.centers) for p in problem.points]
    assert result.labels == result.predict(problem.points)
    true = model.inertia(problem.points, result.labels, result.centers, problem.weights)
    assert result.inertia == model.ROUNDING[rules](true)


@exactly
@given(data=st.data())
def test_clusters_partition_the_points_and_their_centers_are_their_means(rules, data):
    problem = data.draw(problems(NUMBERS[rules]))
    result, rounded = fit(problem, rules), model.ROUNDING[rules]
    indices = [i for cluster in result.clusters for i in cluster.indices]
    assert sorted(indices) == list(range(len(problem.points)))
    for j, cluster in enumerate(result.clusters):
        points = [problem.points[i] for i in cluster.indices]
        weights = [problem.weights[i] if problem.weights else 1 for i in cluster.indices]
        assert list(cluster.points) == points
        assert all(result.labels[i] == j for i in cluster.indices)
        true = model.inertia(points, [j] * len(points), result.centers, weights)
        assert cluster.inertia == rounded(true)
        if any(weights):
            assert cluster.center == tuple(map(rounded, model.mean(points, weights)))


@exactly
@given(data=st.data())
def test_a_result_is_a_fixed_point(rules, data):
    problem = data.draw(problems(NUMBERS[rules]))
    result = fit(problem, rules)
    again = fit(problem._replace(initial=result.centers), rules)
    assert again == replace(result, iterations=1)


@exactly
@given(data=st.data())
def test_row_order_changes_nothing(rules, data):
    points, _, weights = problem = data.draw(problems(NUMBERS[rules]))
    order = data.draw(st.permutations(range(len(points))))
    shuffled = problem._replace(
        points=[points[i] for i in order], weights=weights and [weights[i] for i in order]
    )
    result = fit(problem, rules)
    assert fit(shuffled, rules) == replace(result, labels=tuple(result.labels[i] for i in order))


@exactly
@given(data=st.data())
def test_whole_weights_equal_repeats(rules, data):
    problem = data.draw(problems(NUMBERS[rules], WHOLE_WEIGHTS).filter(lambda p: p.weights))
    rows = [i for i, weight in enumerate(problem.weights) for _ in range(weight)]
    repeated = problem._replace(points=[problem.points[i] for i in rows], weights=None)
    result = fit(problem, rules)
    assert fit(repeated, rules) == replace(result, labels=tuple(result.labels[i] for i in rows))


@exactly
@given(problem=problems(), constant=st.sampled_from([0.1, -3, 1e300, 5e-324]))
def test_a_constant_column_changes_no_label(rules, problem, constant):
    assert fit(moved(problem, lambda p: (*p, constant)), rules).labels == fit(problem, rules).labels


@given(problems(ORDINARY), st.integers(-700, 900))
def test_scaling_by_a_power_of_two_changes_no_label(problem, power):
    assume(not problem.weights or all(w == 0 or 0.1 <= w <= 3 for w in problem.weights))
    scaled = moved(problem, lambda p: tuple(x * 2.0**power for x in p))
    assert fit(scaled).labels == fit(problem).labels


@given(problems(RATIONALS), st.sampled_from([Fraction(1, 3), Fraction(10**20), Fraction(-0.1)]))
def test_translation_changes_no_label_under_exact(problem, shift):
    shifted = moved(problem, lambda p: tuple(Fraction(x) + shift for x in p))
    assert fit(shifted, "exact").labels == fit(problem, "exact").labels


@given(problems(WHOLE, WHOLE_WEIGHTS))
def test_integer_means_raise_inertia_by_less_than_weight_times_dimensions(problem):
    rules = replace(Rules.named("integer-tutorial"), empty="keep")
    bound = sum(problem.weights or [1] * len(problem.points)) * len(problem.points[0])
    for step in walk(problem, rules):
        before = model.inertia(problem.points, step.labels, step.centers, problem.weights)
        assert step.inertia - before < bound


def test_integer_means_can_raise_inertia():
    run = steps([24, 27, 19, 14, 15, 10, 5, 17, 14, 21], [27, 15], rules="integer-tutorial")
    assert [step.inertia for step in run] == [149, 134, 136, 136]


def test_a_cycle_is_not_convergence():
    rows = "1221 1211 1102 1220 1221 2121 1202 2112 0221 1102 2202 0012 1210"
    points = [tuple(map(int, row)) for row in rows.split()]
    start = [points[2], points[5], points[1]]
    run = list(steps(points, start, rules="integer-tutorial"))
    assert run[-1].means == run[-3].centers != run[-1].centers
    assert not kmeans(points, initial=start, rules="integer-tutorial").converged


def test_the_loop_goes_on_while_any_center_moves():
    points, start = [22, 29, 20, 12, 3, 23, 4, 7, 19, 12], [29, 19]
    right = Rules.named("integer-tutorial")
    assert kmeans(points, initial=start, rules=right).centers == ((22,), (7,))
    wrong = replace(right, stop="one-rests")
    assert kmeans(points, initial=start, rules=wrong).centers == ((29,), (13,))


@given(problems([SMALL]))
def test_ties_to_last_mirror_ties_to_first(problem):
    last = fit(problem, replace(Rules(), ties="last"))
    assert last.centers[::-1] == fit(problem._replace(initial=problem.initial[::-1])).centers


def test_a_cap_is_reported_and_a_confirming_pass_under_it_is_convergence():
    def stop(cap):
        result = kmeans([0, 2, 3, 9], initial=[0, 2], max_iterations=cap)
        return result.stop, result.converged, result.iterations

    assert stop(3) == ("max-iterations", False, 3)
    assert stop(4) == stop(5) == ("converged", True, 4)


def test_an_empty_cluster_error_names_the_cluster_and_the_iteration():
    with pytest.raises(KMeansError, match="cluster 1 is empty in iteration 2"):
        kmeans([2, 3, 7, 8], initial=[0, 5, 10], rules="integer-tutorial")


def test_progress_hears_of_every_pass():
    heard = []
    kmeans([0, 2, 3, 9], initial=[0, 2], progress=heard.append)
    assert heard == [("lloyd", done, None) for done in (1, 2, 3, 4)]
