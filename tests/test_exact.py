"""The shared exact arithmetic, against fractions."""

from fractions import Fraction
from math import inf, nextafter, sqrt
from sys import float_info

from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref.dataset import Dataset
from kmeans_ref.exact import root

from . import model

DOUBLES = st.floats(-1e6, 1e6)
ROWS = st.lists(st.tuples(DOUBLES, DOUBLES), min_size=1, max_size=5)


@given(st.integers(0, 10**60), st.integers(1, 10**60), st.integers(-2300, 1800))
def test_a_root_is_the_nearest_double(top, bottom, power):
    square = Fraction(top, bottom) * Fraction(2) ** power
    found = root(square)
    low, high = ((Fraction(found) + Fraction(nextafter(found, end))) / 2 for end in (0, inf))
    assert low**2 <= square <= high**2


@given(st.floats(0, float_info.max))
def test_the_root_of_a_double_is_that_of_the_processor(square):
    assert root(Fraction(square)) == sqrt(square)


def test_a_root_just_above_a_tie_is_rounded_up():
    tie = 2**53 + 1
    assert (root(tie**2), root(tie**2 + 1)) == (2**53, 2**53 + 2)


def test_a_root_beyond_all_doubles_is_the_largest():
    assert root(10**700) == float_info.max


@given(ROWS, ROWS, st.tuples(DOUBLES, DOUBLES))
def test_moments_of_two_tables_add_up_to_those_of_both(first, second, center):
    both = Dataset.of(first).sums.moments().plus(Dataset.of(second).sums.moments())
    points = first + second
    assert both.inertia(center) == model.inertia(points, [0] * len(points), [center])
