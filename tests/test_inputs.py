"""Bad input raises one KMeansError that says what and where; good input is never changed."""

import re
from copy import deepcopy
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import pytest

from kmeans_ref import KMeansError, Point, kmeans, steps

from .support import need_module

ROWS = [(0, 0), (1, 0), (8, 8)]


@pytest.mark.parametrize("rules", ["default", "exact", "integer-tutorial", "r"])
@pytest.mark.parametrize(
    "points, message",
    [
        ([], "no rows"),
        (None, "points is None"),
        (7, "points is 7"),
        ("123", "points is '123'"),
        ({"x": [1, 2]}, "points is {"),
        ([1, "2"], "row 2 .* is '2'"),
        (["12", "34"], "row 1 .* is '12'"),
        ([(1, 2), "34"], "row 2 .* is '34'"),
        ([(1, 2), b"34"], "row 2 .* is b'34'"),
        ([(1, 2), {3, 4}], "row 2 .* is a set"),
        ([(1, 2), {0: 3, 1: 4}], "row 2"),
        ([(1, 2), 3], "row 2 .* is 3"),
        ([1, (2, 3)], r"row 2 .* is \(2, 3\)"),
        ([(1, 2), (3,)], "row 2 .* has length 1, but row 1 has length 2"),
        ([(), ()], "row 1 .* is empty"),
        ([(1, 2), (3, None)], r"row 2, column 2 \(points\[1\]\[1\]\) is None"),
        ([(1, nan), (3, 4)], "row 1, column 2 .* is nan"),
        ([(1, 2), (-inf, 4)], "row 2, column 1 .* is -inf"),
        ([(1, 2j)], "row 1, column 2 .* is 2j"),
        ([[[1, 2]]], "row 1, column 1"),
        ([Decimal("NaN")], "row 1"),
        ([Decimal("1e999999999")], "exponent"),
    ],
)
def test_bad_points_are_named(points, message, rules):
    with pytest.raises(KMeansError, match=message):
        kmeans(points, initial=[(0, 0)], rules=rules)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"weights": [1, 1]}, "2 weights for 3 points"),
        ({"weights": [1, -1, 1]}, "row 2 .* is negative"),
        ({"weights": [0, 0, 0]}, "all weights are zero"),
        ({"weights": [1, 1, nan]}, "weight of row 3 .* is nan"),
        ({"weights": [1, "1", 1]}, "weight of row 2"),
        ({"weights": {1, 7, 5}}, "weights is a set"),
        ({"weights": 1}, "weights is 1"),
        ({"initial": []}, "initial has no rows"),
        ({"initial": [0, 8]}, "initial has 1 dimension"),
        ({"initial": [(0, nan)]}, r"initial\[0\]\[1\]"),
        ({"initial": [(0, 10**5000)]}, "too large for a double"),
        ({"initial": [(0, 0.5)], "rules": "integer-tutorial"}, "is 0.5; .* whole numbers"),
        ({"initial": None}, "give k"),
        ({"k": 3}, "k is 3, but initial has 2"),
        ({"k": 0}, "k is 0"),
        ({"k": 2.5}, "k is 2.5"),
        ({"k": 10**5000}, r"k is about 1.00e\+5000; give at most"),
        ({"seed": -(10**5000)}, r"seed is about -1.00e\+5000"),
        ({"seed": Fraction(10**5000, 3)}, r"seed is about 1.00e\+5000/3"),
        ({"restarts": 10**20}, "restarts is 100000000000000000000; give at most 1000000"),
        ({"refine": [10**5000]}, r"refine is \[about"),
        ({"executor": 10**5000}, "executor is about"),
        ({"progress": 10**5000}, "progress is about"),
        ({"k": True}, "k is True"),
        ({"max_iterations": 0}, "max_iterations is 0"),
        ({"rules": "fast"}, "no rules are named 'fast'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(KMeansError, match=message):
        kmeans(ROWS, **{"initial": [(0, 0), (8, 8)], **options})


Shop = make_dataclass("Shop", ["name", "x", "y"])


@pytest.mark.parametrize(
    "points",
    [
        [{"name": "A", "x": x, "y": y} for x, y in ROWS],
        [{"x": str(x), "y": str(y)} for x, y in ROWS],
        [Shop("A", x, y) for x, y in ROWS],
        {"x": [0, 1, 8], "y": [0, 0, 8]},
    ],
)
def test_the_advice_on_records_works_as_written(points):
    with pytest.raises(KMeansError) as refusal:
        kmeans(points, 2)
    advice = re.search(r"\[\[.* in points\]|list\(zip\S*", str(refusal.value))[0]
    assert kmeans(eval(advice, {"points": points}), 2) == kmeans(ROWS, 2)


def test_a_set_of_points_cannot_be_matched_with_weights():
    with pytest.raises(KMeansError, match="points is a set"):
        kmeans(set(ROWS), 2, weights=[1, 2, 3])


def test_a_frame_with_other_columns_than_the_data_is_refused():
    frame = need_module("pandas").DataFrame({"a": [0, 0, 9], "b": [9, 9, 0]})
    result, swapped = kmeans(frame, 2), frame[["b", "a"]]
    assert result.predict(frame) == result.predict(frame.to_numpy()) == (0, 0, 1)
    with pytest.raises(KMeansError, match="points has the columns"):
        result.predict(swapped)
    with pytest.raises(KMeansError, match="initial has the columns"):
        kmeans(frame, initial=swapped)


def test_steps_checks_its_input_before_the_first_step():
    with pytest.raises(KMeansError, match="row 2"):
        steps([1, None], [1])


def test_predict_checks_its_input():
    with pytest.raises(KMeansError, match=r"points has 3 dimension.* has 2"):
        kmeans(ROWS, initial=ROWS).predict([(1, 2, 3)])


@pytest.mark.parametrize(
    "form",
    [list, Point, iter, lambda row: map(Fraction, row), lambda row: map(Decimal, row)],
)
def test_any_iterable_of_rows_gives_the_same_result(form):
    assert kmeans(map(form, ROWS), initial=map(form, ROWS[1:])) == kmeans(ROWS, initial=ROWS[1:])


def test_exact_reads_a_decimal_as_written_and_a_float_at_its_binary_value():
    result = kmeans([Decimal("3.4"), 0.1], initial=[3, 0], rules="exact")
    assert result.centers == ((Fraction(17, 5),), (Fraction(3602879701896397, 2**55),))


def test_the_callers_data_is_neither_changed_nor_kept():
    given = {"points": [[9.0], [1.0], [2.0]], "initial": [[0], [5]], "weights": [1, 2, 3]}
    before = deepcopy(given)
    result = kmeans(**given)
    assert given == before
    given["points"][0][0] = given["weights"][1] = 99
    assert result.clusters == kmeans(**before).clusters
