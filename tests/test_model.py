"""The package equals the slow Fraction model, bit for bit."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_ref import KMeansError, kmeans, steps

from . import model
from .strategies import ANY_WEIGHTS, NUMBERS, WHOLE_WEIGHTS, problems


@pytest.mark.parametrize("rules", NUMBERS)
@settings(max_examples=400)
@given(data=st.data())
def test_every_step_and_the_result_equal_the_model(rules, data):
    allowed = WHOLE_WEIGHTS if rules == "integer-tutorial" else ANY_WEIGHTS
    points, initial, weights = data.draw(problems(NUMBERS[rules], allowed))
    options, rounded = {"rules": rules, "weights": weights}, model.ROUNDING[rules]
    try:
        passes = model.lloyd(points, initial, **options)
    except ZeroDivisionError:
        with pytest.raises(KMeansError, match="empty"):
            kmeans(points, initial=initial, **options)
        return

    assert [
        (list(step.centers), list(step.labels), list(step.means), step.inertia)
        for step in steps(points, initial, **options)
    ] == [(*done[:3], rounded(done.inertia)) for done in passes]

    result, last = kmeans(points, initial=initial, **options), passes[-1]
    assert (list(result.labels), list(result.centers)) == (last.labels, last.means)
    assert (result.inertia, result.iterations) == (rounded(last.inertia), len(passes))
    assert result.stop == ("converged" if last.means == last.centers else "cycle")
    numbers = [result.inertia, *result.centers[0], *result.centers[-1]]
    assert {type(number) for number in numbers} == {type(rounded(0))}
