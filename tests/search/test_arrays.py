"""NumPy arrays and pandas frames, as points and as weights."""

import pytest

from kmeans_ref import KMeansError, choose, kmeans, optimum

from ..support import need_module

np, pd = need_module("numpy"), need_module("pandas")
ROWS = [[0, 1], [3, 2], [120, 127], [127, 126], [125, 100]]
KINDS = [*np.typecodes["AllInteger"], *np.typecodes["Float"], "O", ">i4"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rules", ["default", "exact"])
def test_arrays_of_any_number_type_equal_lists(kind, rules):
    array, weights = np.array(ROWS, dtype=kind), [100, 100, 1, 127, 3]
    expected = kmeans(ROWS, 2, weights=weights, rules=rules)
    for points in (
        array,
        list(array),
        np.asfortranarray(array),
        pd.DataFrame(array.astype(array.dtype.newbyteorder("="))),
    ):
        assert kmeans(points, 2, weights=np.array(weights, dtype=kind), rules=rules) == expected
    assert kmeans(array[:, 0], initial=array[:2, 0]) == kmeans(
        [0, 3, 120, 127, 125], initial=[0, 3]
    )
    assert array.tolist() == ROWS


def test_small_and_large_integers_do_not_wrap_around():
    assert kmeans(np.array([0, 2, 253, 255], dtype="uint8"), 2).centers == ((1,), (254,))
    large = np.array([2**64 - 1, 2**64 - 3], dtype="uint64")
    assert kmeans(large, 1, rules="exact").centers == ((2**64 - 2,),)


def test_numpy_integers_serve_as_counts():
    assert kmeans(ROWS, np.int64(2), seed=np.uint8(3), restarts=np.int8(2)) == kmeans(
        ROWS, 2, seed=3, restarts=2
    )
    assert choose(np.array(ROWS), np.arange(2, 4)) == choose(ROWS, [2, 3])
    assert optimum(np.array(ROWS), np.int32(2)) == optimum(ROWS, 2)


@pytest.mark.parametrize("names", [["x", "y"], [1000, 2000]])
def test_a_frames_column_names_and_index_are_not_data(names):
    frame = pd.DataFrame(ROWS, columns=names, index=[9, 7, 5, 3, 1])
    result = kmeans(frame, 2)
    assert result == kmeans(ROWS, 2) and result.predict(frame) == result.labels
    first, second = frame[names[0]], frame[names[1]]
    assert kmeans(first, 2, weights=second) == kmeans(list(first), 2, weights=[r[1] for r in ROWS])


def test_mixed_and_nullable_columns_are_numbers():
    frame = pd.DataFrame(
        {"a": pd.array([1, 3], dtype="Int64"), "b": [0.5, 1.5], "c": [True, False]}
    )
    assert kmeans(frame, 1).centers == ((2, 1, 0.5),)


@pytest.mark.parametrize(
    "points",
    [
        np.array([[1, 2], [3, np.nan]]),
        np.ma.array([[1, 2], [3, 4]], mask=[[0, 0], [0, 1]]),
        np.array([[1, 2], [3, 4j]], dtype=object),
        pd.DataFrame({"a": [1, 3], "b": pd.array([2, None], dtype="Int64")}),
        pd.DataFrame({"a": [1, 3], "b": [2, "four"]}),
    ],
)
def test_a_bad_cell_is_named(points):
    with pytest.raises(KMeansError, match="row 2, column 2"):
        kmeans(points, 1)


@pytest.mark.parametrize(
    "points",
    [
        np.array(3.0),
        np.zeros((0, 2)),
        np.zeros((2, 0)),
        np.zeros((2, 2, 2)),
        np.array([1j, 2j]),
        np.array(["1", "2"]),
        np.array([1, 2], dtype="datetime64[ns]"),
        pd.Series(pd.to_timedelta([1, 2])),
        pd.DataFrame(),
    ],
)
def test_what_is_no_table_of_numbers_is_refused(points):
    with pytest.raises(KMeansError):
        kmeans(points, 1)
