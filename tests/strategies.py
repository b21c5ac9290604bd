"""Inputs that are hard for k-means: ties, near-ties, duplicates, offsets and extreme ranges."""

from math import inf, nextafter
from typing import NamedTuple

from hypothesis import strategies as st


class Problem(NamedTuple):
    points: list
    initial: list
    weights: list


def nudged(value, ulps):
    for _ in range(abs(ulps)):
        value = nextafter(value, ulps * inf)
    return value


SMALL = st.integers(-4, 4)
WHOLE = [SMALL, st.integers(-40, 40), SMALL.map(lambda x: x + 2**52)]
ORDINARY = [
    *WHOLE,
    SMALL.map(lambda x: x / 10),
    SMALL.map(lambda x: 1e9 + x / 10),
    st.builds(nudged, st.integers(1, 4).map(float), st.integers(-2, 2)),
    st.floats(1e-3, 10),
]
DOUBLES = [
    *ORDINARY,
    SMALL.map(lambda x: x * 4.4e307),
    SMALL.map(lambda x: x * 5e-324),
    st.floats(-1e-310, 1e-310),
    st.sampled_from([0.0, -0.0, 1.0, 1e-170, -1e-170, 1e160, -1e160, 5e-324]),
    st.floats(allow_nan=False, allow_infinity=False),
]
BIG_INTEGERS = [*WHOLE, SMALL.map(lambda x: x + 10**30), SMALL.map(lambda x: x * 10**400)]
RATIONALS = [
    *DOUBLES,
    *BIG_INTEGERS,
    st.fractions(-2, 2, max_denominator=7),
    st.fractions(-2, 2, max_denominator=7).map(lambda x: x + 10**15),
    st.fractions(-2, 2, max_denominator=7).map(lambda x: x / 2**1074),
]
NUMBERS = {"default": DOUBLES, "exact": RATIONALS, "integer-tutorial": BIG_INTEGERS}
WHOLE_WEIGHTS = st.integers(0, 3)
ANY_WEIGHTS = WHOLE_WEIGHTS | st.sampled_from([0.1, 1 / 3, 5e-324, 1e300])


@st.composite
def problems(draw, kinds=DOUBLES, weights=ANY_WEIGHTS, dimensions=(1, 3), most=12):
    """All coordinates are of one kind, so that they tie; starting centers are often points."""
    row = st.tuples(*[draw(st.sampled_from(kinds))] * draw(st.integers(*dimensions)))
    n = draw(st.integers(1, most))
    points = draw(st.lists(row, min_size=n, max_size=n))
    initial = draw(st.lists(st.sampled_from(points) | row, min_size=1, max_size=5))
    weighting = st.lists(weights, min_size=n, max_size=n).filter(any)
    return Problem(points, initial, draw(st.none() | weighting))
