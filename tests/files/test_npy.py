import os
import pickle
from random import Random

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.npy import open_npy

from ..support import need_module

numpy = need_module("numpy")


@pytest.fixture
def saved(tmp_path):
    def save(values, version=None):
        with open(tmp_path / "x.npy", "wb") as file:
            numpy.lib.format.write_array(file, values, version)
        return str(tmp_path / "x.npy")

    return save


@pytest.mark.parametrize(
    "kind", ["b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]
)
def test_any_stretch_of_rows_reads_as_in_numpy(kind, saved):
    values = numpy.random.default_rng(0).uniform(-100 * (kind[0] in "if"), 100, (7, 3))
    for byte_order, order, version in zip("<><>", "CCFF", [(1, 0), (2, 0), (3, 0), (1, 0)]):
        stored = values.astype(byte_order + kind, order=order)
        file = pickle.loads(pickle.dumps(open_npy(saved(stored, version))))
        assert (len(file), file.columns) == (7, 3)
        for start, stop in (0, None), (2, 5), (6, 99):
            assert list(file.read(start, stop)) == stored[start:stop].ravel().tolist()


def test_a_flat_array_is_one_column(saved):
    file = open_npy(saved(numpy.array([2**62 + 1, -1])))
    assert (file.columns, list(file.read())) == (1, [2**62 + 1, -1])


@pytest.mark.parametrize(
    "values",
    [
        numpy.zeros((2, 2, 2)),
        numpy.zeros((0, 2)),
        numpy.array(1.0),
        numpy.zeros(2, complex),
        numpy.zeros(2, "f8,i4"),
        numpy.zeros(2, "datetime64[s]"),
        numpy.array(["a"]),
    ],
)
def test_what_is_no_table_of_numbers_is_refused(values, saved):
    with pytest.raises(KMeansError, match="save"):
        open_npy(saved(values))


def test_a_pickle_is_refused_and_not_run(saved, tmp_path):
    class Loud:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(KMeansError, match="pickled"):
        open_npy(saved(numpy.array([Loud()])))
    assert not (tmp_path / "ran").exists()


def test_a_file_of_any_other_length_is_refused(saved, tmp_path):
    path = saved(numpy.ones((3, 2)))
    whole = (tmp_path / "x.npy").read_bytes()
    for raw in [whole[:cut] for cut in range(len(whole))] + [whole * 2]:
        (tmp_path / "x.npy").write_bytes(raw)
        with pytest.raises(KMeansError):
            open_npy(path)


@pytest.mark.filterwarnings("ignore")
def test_a_damaged_header_is_refused_or_read_as_numpy_reads_it(saved, tmp_path):
    path, random = saved(numpy.arange(6.0).reshape(3, 2)), Random(0)
    whole, refused = (tmp_path / "x.npy").read_bytes(), 0
    for _ in range(500):
        raw = bytearray(whole)
        raw[random.randrange(70)] = random.choice(b"0128<>|(),'if \0\xff")
        (tmp_path / "x.npy").write_bytes(raw)
        try:
            values = list(open_npy(path).read())
        except KMeansError:
            refused += 1
        else:
            assert values == numpy.load(path).ravel().tolist()
    assert 0 < refused < 500
