"""Other packages' arrays and frames, as points and as weights."""

import pytest

from kmeans_ref import KMeansError, check, choose, kmeans, optimum

from .support import need_module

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
        np.array([(1, 2)], dtype=[("x", "f8"), ("when", "M8[ns]")]),
        [np.datetime64(1, "ns")],
        pd.DataFrame({"a": [1, 2]}).groupby("a"),
    ],
)
def test_what_is_no_table_of_numbers_is_refused(points):
    with pytest.raises(KMeansError):
        kmeans(points, 1)


COLUMNS = {"a": [1, 2, 3, 50, 51, 52], "b": [10, 11, 12, 70, 72, 74]}
FRAMES = {
    "pandas": pd.DataFrame,
    "polars": lambda columns: need_module("polars").DataFrame(columns),
    "pyarrow": lambda columns: need_module("pyarrow").table(columns),
    "pyarrow batch": lambda columns: need_module("pyarrow").record_batch(columns),
    "records": lambda columns: pd.DataFrame(columns).to_records(index=False),
}
NAMED = {**FRAMES, "xarray": lambda columns: need_module("xarray").DataArray(pd.DataFrame(columns))}


@pytest.mark.parametrize("frame", NAMED.values(), ids=NAMED)
def test_a_frame_is_read_by_rows_and_its_columns_must_keep_their_order(frame):
    result = kmeans(frame(COLUMNS), 2)
    assert result.centers == ((2, 11), (51, 72))
    assert result.predict(frame(COLUMNS)) == (0, 0, 0, 1, 1, 1)
    with pytest.raises(KMeansError, match=r"columns \['b', 'a'\], but the data has \['a', 'b'\]"):
        result.predict(frame({"b": [10], "a": [1]}))


@pytest.mark.parametrize("frame", NAMED.values(), ids=NAMED)
def test_an_answer_in_frames_can_be_checked(frame):
    centers, labels = frame({"a": [2, 51], "b": [11, 72]}), [0, 0, 0, 1, 1, 1]
    assert check(frame(COLUMNS), labels=np.array(labels), centers=centers).verdict == "pass"
    assert check(frame(COLUMNS), labels=np.array(labels[::-1]), centers=centers).verdict == "wrong"


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_each_column_keeps_its_own_number_type(frame):
    table = frame({"large": [2**60 + 1, 2**60 + 5], "half": [0.5, 1.5]})
    assert kmeans(table, 1, rules="exact").centers == ((2**60 + 3, 1),)


@pytest.mark.parametrize("frame", NAMED.values(), ids=NAMED)
def test_a_missing_cell_of_a_frame_is_named(frame):
    with pytest.raises(KMeansError, match=r"row 2, column 2 .* leave the row out"):
        kmeans(frame({"a": [1, 3], "b": [2, None]}), 1)


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_column_of_a_frame_serves_as_points_and_as_weights(frame):
    table = frame({"x": [0, 4], "w": [1, 3]})
    assert kmeans(table["x"], 1, weights=table["w"]).centers == ((3,),)


@pytest.mark.parametrize("name", ["pandas", "polars", "pyarrow"])
def test_a_column_of_vectors_is_a_table(name):
    assert kmeans(FRAMES[name]({"v": ROWS})["v"], 2) == kmeans(ROWS, 2)


@pytest.mark.parametrize(
    "name", ["csr_matrix", "csc_array", "coo_array", "dok_matrix", "lil_array"]
)
def test_a_sparse_matrix_is_made_dense(name):
    assert kmeans(getattr(need_module("scipy.sparse"), name)(np.array(ROWS)), 2) == kmeans(ROWS, 2)


def test_a_sparse_matrix_past_the_limit_is_refused_before_it_is_made_dense():
    with pytest.raises(KMeansError, match="over 20,000,000 cells"):
        kmeans(need_module("scipy.sparse").coo_array((10**6, 10**6)), 2)


def test_whatever_has_an_array_is_read_through_it():
    class Wrapped:
        def __array__(self):
            return np.array(ROWS)

    assert kmeans(Wrapped(), 2) == kmeans(ROWS, 2)
    assert kmeans(need_module("dask.array").from_array(np.array(ROWS)), 2) == kmeans(ROWS, 2)


def test_what_is_not_yet_an_array_is_refused_with_a_way_out():
    with pytest.raises(KMeansError, match="give a list, an array or a frame"):
        kmeans(need_module("polars").LazyFrame(COLUMNS), 2)
    with pytest.raises(KMeansError, match=r"cannot read points: .*DataArray"):
        kmeans(need_module("xarray").Dataset.from_dataframe(pd.DataFrame(COLUMNS)), 2)


def test_an_image_is_told_how_to_become_rows():
    image = np.arange(360).reshape(12, 10, 3)
    with pytest.raises(KMeansError, match=r"\(12, 10, 3\); use reshape\(-1, 3\)"):
        kmeans(image, 2)
    with pytest.raises(KMeansError, match="each cell is one number"):
        kmeans(image.tolist(), 2)
    assert len(kmeans(image.reshape(-1, 3), 2).labels) == 120
