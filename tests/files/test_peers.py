"""What R, pandas and NumPy really write."""

import subprocess

import pytest

from ..support import need_module, need_program

POINTS = [(1.5, 100000), (-0.125, 2), (1e-10, 30)]
R_FRAME = 'd <- data.frame(x=c(1.5,-0.125,1e-10), t=c("a b","c,d","e;f"), y=c(1e5,2,30)); '


@pytest.mark.parametrize(
    ("call", "d"),
    [
        ("write.csv(d)", 2),
        ("write.csv2(d)", 2),
        ("write.csv(d, row.names=FALSE)", 2),
        ("write.csv2(d['x'], row.names=FALSE)", 1),
        ("write.csv2(d['x'])", 1),
        ("write.table(d)", 2),
        ("write.table(d, dec=',')", 2),
        ("write.table(d['x'])", 1),
        ("write.table(d, sep=',')", 2),
        ("write.table(d, sep='\\t', quote=FALSE)", 2),
    ],
)
def test_what_r_writes_is_read(read, call, d):
    command = [need_program("Rscript"), "-e", R_FRAME + call]
    table = read(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (table.columns, table.points) == (["x", "y"][:d], [p[:d] for p in POINTS])


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}, {"sep": " "}])
def test_what_pandas_writes_is_read(read, index, style):
    frame = need_module("pandas").DataFrame(POINTS, columns=["x", "y"]).assign(t="a, b")
    table = read(frame.to_csv(index=index, **style))
    assert (table.columns, table.points) == (["x", "y"], POINTS)


def test_unnamed_columns_and_lone_gaps_from_pandas_are_read(read):
    pandas = need_module("pandas")
    assert read(pandas.DataFrame(POINTS).to_csv()).points == POINTS
    series = pandas.Series([1.5, None, 2], name="x")
    assert read(series.to_csv(index=False), drop_missing=True).kept == [0, 2]
    assert read(series.dropna().rename(None).to_csv()).points == [(1.5,), (2,)]


@pytest.mark.parametrize("separator", " ,\t")
@pytest.mark.parametrize("names", [["x", "y"], []])
def test_what_numpy_writes_is_read(read, tmp_path, separator, names):
    path = tmp_path / "saved.txt"
    need_module("numpy").savetxt(path, POINTS, delimiter=separator, header=separator.join(names))
    table = read(path.read_bytes())
    assert (table.columns, table.points) == (names or ["1", "2"], POINTS)
