from dataclasses import replace

from kmeans_ref import Rules, kmeans
from kmeans_ref.plot.charts import TUTORIAL, Style
from kmeans_ref.plot.explain import explain
from kmeans_ref.plot.walkthrough import Walkthrough

from .. import model
from ..support import iris
from .support import SIX, TEN, walk


def told(*args, **options):
    """The lines, with single spaces."""
    return [" ".join(line.split()) for line in explain(walk(*args, **options))]


def test_distances_and_sums_are_worked_out():
    lines = told([(0, 0), (3, 4), (6, 8)], [(0, 0), (7, 8)])
    assert "(3, 4) 5 5.65685 #0" in lines
    assert "center #0 = ((0, 0) + (3, 4)) / 2 = (3, 4) / 2 = (1.5, 2)" in lines


def test_the_start_of_a_search_follows_the_weights():
    found = kmeans([0, 1, 2, 3, 50, 90], 2, weights=[1e6, 1, 1, 1e6, 1, 1])
    assert {Walkthrough.of_search(found, seed, Style()).start for seed in range(9)} == {
        ((0,), (3,))
    }


def test_a_tie_is_named_with_its_winner():
    rules = Rules.named("integer-tutorial")
    first = told(TEN, [2, 16], rules, style=TUTORIAL)
    assert "12 8 8 #1 (tie of #1, #2: the first wins; was in #2)" in first
    assert sum("tie of" in line for line in first) == 1
    last = told(TEN, [2, 16], replace(rules, ties="last"), style=TUTORIAL)
    assert "12 8 8 #2 (tie of #1, #2: the last wins)" in last


def test_only_the_centers_that_tie_are_named():
    lines = told([(0, 0)], [(9, 9), (3, 4), (5, 0), (0, -5)])
    assert "(0, 0) 12.7279 5 5 5 #1 (tie of #1, #2, #3: the first wins)" in lines


def test_a_near_tie_is_no_tie_unless_the_rules_round_it_to_one():
    points, initial = [(0, 0), (1, 1e-12), (-1, 0)], [(1, 1e-12), (-1, 0)]
    assert "(0, 0) 1 1 #1 (no tie: nearer by a hair)" in told(points, initial)
    assert "(0, 0) 1 1 #0 (tie, once rounded, of #0, #1: the first wins)" in told(
        points, initial, "r"
    )


def test_close_values_get_the_digits_that_tell_them_apart():
    lines = told([52.520001, 52.520002], [52.520001])
    assert "center #0 = (52.520001 + 52.520002) / 2 = 105.040003 / 2 = 52.5200015" in lines


def test_each_arithmetic_shows_its_own_division():
    working = "center #0 = (-1 + -2 + -4) / 3 = -7 / 3 = -2.33333"
    assert working in told([-1, -2, -4], [0])
    assert f"{working}, cut to -2" in told([-1, -2, -4], [0], "integer-tutorial")
    assert f"{working}, exactly -7/3" in told([-1, -2, -4], [0], "exact")


def test_weights_enter_the_sums():
    lines = told([1, 4, 9], [0, 9], weights=[0.5, 2, 0])
    assert "center #0 = (0.5 * 1 + 2 * 4) / 2.5 = 8.5 / 2.5 = 3.4" in lines
    assert "center #1 has no mean, and stays at 9" in lines


def test_a_center_that_is_not_its_mean_is_not_passed_off_as_one():
    lines = told([0, 1, 5, 5], [0, 9, 10], "sklearn")
    assert "center #0 = (0 + 1) / 2 = 1 / 2 = 0.5; it gives up a far point, and goes to 1" in lines
    assert "center #2 has no mean, and is moved to 0" in lines


def test_a_large_input_gets_a_line_a_pass():
    passes = model.lloyd(iris(), iris()[:3])
    rows = [line.split() for line in told(iris(), iris()[:3]) if line[:1].isdigit()]
    assert len(rows) == len(passes) > 5
    for (_, points, centers, inertia), before, after in zip(rows[1:], passes, passes[1:]):
        assert int(points) == sum(a != b for a, b in zip(before.labels, after.labels))
        assert int(centers) == sum(a != b for a, b in zip(after.centers, after.means))
        assert float(inertia) == float(f"{float(after.inertia):.9g}")


def test_the_text_is_ascii_and_long_sums_are_wrapped():
    lines = list(explain(walk(SIX * 5, SIX[:2], weights=[1.25] * 30)))
    assert all(line.isascii() and len(line) <= 100 for line in lines)


def test_a_standardized_center_is_also_given_in_the_callers_units():
    lines = told([0, 3, 5, 7, 8, 19, 25, 28], [0, 28], standardize=True)
    centers = [line.partition(", or ")[2] for line in lines if "units" in line]
    assert centers == [f"{x} in the table's units" for x in (0, 28, 4.6, 24)]
