from fractions import Fraction
from math import ulp

from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref.clustering.scaling import Standardize
from kmeans_ref.dataset import Dataset

VALUES = st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8)


@given(VALUES)
def test_the_mean_is_rounded_once_and_the_scale_is_within_an_ulp(values):
    scaling = Standardize.of(Dataset(values, 1))
    mean = sum(map(Fraction, values)) / len(values)
    variance = sum((Fraction(x) - mean) ** 2 for x in values) / len(values)
    assert scaling.means == (float(mean),)
    scale, step = Fraction(scaling.scales[0]), Fraction(ulp(scaling.scales[0]))
    if variance <= Fraction(1, 2**1075) ** 2:
        assert scale == 1
    else:
        assert (scale - step) ** 2 <= variance <= (scale + step) ** 2


@given(VALUES, st.data())
def test_row_order_changes_no_bit_and_whole_weights_equal_repeats(values, data):
    weights = [data.draw(st.integers(1, 3)) for _ in values]
    repeated = data.draw(st.permutations([(x,) for x, w in zip(values, weights) for _ in range(w)]))
    assert Standardize.of(Dataset.of(repeated)) == Standardize.of(Dataset(values, 1, weights))
