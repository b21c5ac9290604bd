"""gzip, ARFF and .npy."""

import gzip
from fractions import Fraction
from pathlib import Path

import pytest

from kmeans_ref import KMeansError, disk

from ..cli.conftest import folder, run, run_json  # noqa: F401
from ..support import need_module

HEAD = """\
% a comment, with 'quotes
@RELATION shops

@attribute 'unit cost' REAL % another
@Attribute name string
@attribute day date "yyyy-MM-dd HH:mm"
@attribute size integer
@attribute class {1, 2}
@data
"""


def test_a_gz_file_is_read_as_what_it_unpacks_to():
    Path("t.csv.gz").write_bytes(gzip.compress(Path("t.csv").read_bytes()))
    assert run("fit", "t.csv.gz", "-k", 2) == run("fit", "t.csv", "-k", 2)


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[2:], lambda b: b[:12] + b[20:]])
def test_a_damaged_gz_file_is_refused(damage):
    Path("t.gz").write_bytes(damage(gzip.compress(Path("t.csv").read_bytes())))
    with pytest.raises(KMeansError, match=r"cannot read t\.gz"):
        run("fit", "t.gz", "-k", 2)


def test_the_limits_count_what_a_gz_file_unpacks_to(monkeypatch):
    monkeypatch.setattr(disk, "MAX_CHARACTERS", 10_000)
    Path("t.gz").write_bytes(gzip.compress(b"1,2\n" * 3000))
    with pytest.raises(KMeansError, match="over 10,000 characters"):
        run("fit", "t.gz", "-k", 1)


def test_arff_is_read_by_its_declarations(read):
    rows = [
        "1.5,'O\\'Hara, \"Al\"','2024-01-05 10:00',2,1 % why",
        "% 7,a,?,8,1",
        '3 , "b" , ? , 4 , 2',
        "5\tc\t?\t6\t2",
        "?,d,?,7,1",
        "{0 8, 1 'e f'}",
    ]
    table = read(HEAD + "\n".join(rows), drop_missing=True, labels="name")
    assert table.columns == ["unit cost", "size"]
    assert table.points == [(1.5, 2), (3, 4), (5, 6), (8, 0)]
    assert table.labels == ['O\'Hara, "Al"', "b", "c", "e f"]
    assert read(HEAD + "\n".join(rows), drop_missing=True, labels="class").labels == list("1221")
    assert "first on line 14" in table.notes[0]
    assert read(HEAD + rows[0]).skipped == {"name": "string", "day": "date", "class": "nominal"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD, "no data rows"),
        (HEAD + "1,a,?,2", "line 10 .* the 5 attributes"),
        (HEAD + "{7 1}", "line 10 .* the 5 attributes"),
        (HEAD + "1,a,?,2,1, {5}", "line 10 .* has a weight"),
        (HEAD + "1,a,?,2,1\n1x,a,?,2,1\n", 'line 11, column "unit cost"'),
        ("@relation r\n@attribute bag relational\n@data\n1", "line 2 "),
    ],
)
def test_a_broken_arff_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(KMeansError, match=message):
        read(content)


def test_an_arff_file_is_labelled_as_csv():
    Path("t.arff").write_text(HEAD + "1,'a,b',?,2,1\n9,=A1,?,9,2\n")
    run("fit", "t.arff", "-k", 2, "--output", "out.csv")
    assert Path("out.csv").read_text() == (
        'unit cost,name,day,size,class,cluster\n1,"a,b",?,2,1,0\n9,\'=A1,?,9,2,1\n'
    )
    with pytest.raises(KMeansError, match=r"end it in \.csv"):
        run("fit", "t.arff", "-k", 2, "--output", "t.arff")


def test_a_npy_file_works_for_every_command():
    numpy = need_module("numpy")
    numpy.save("t.npy", numpy.array([[1, 1], [1, 3], [9, 9], [9, 13], [9, 11]], "float32"))
    assert run_json("fit", "t.npy", "-k", 2)["centers"] == [[1, 2], [9, 11]]
    assert run("predict", "fit.json", "t.npy")[0].split() == list("00111")
    assert run_json("check", "t.npy", "fit.json")["verdict"] == "pass"
    assert run_json("choose", "t.npy", "--max-k", 3)["k"] == 2
    assert "row 5" in run("fit", "t.npy", "-k", 2, "--output", "out.csv")[0]
    assert Path("out.csv").read_text().startswith("1.0,1.0,0\n")


def test_a_npy_file_keeps_its_bits_and_nan_is_a_gap():
    numpy = need_module("numpy")
    numpy.save("t.npy", numpy.array([0.1, numpy.nan]))
    stored = run_json("fit", "t.npy", "-k", 1, "--rules", "exact", "--drop-missing")
    assert (Fraction(stored["centers"][0][0]), stored["labels"]) == (Fraction(0.1), [0, None])
    numpy.save("t.npy", numpy.array([0.1, numpy.inf]))
    with pytest.raises(KMeansError, match='row 2, column "1" is "inf"'):
        run("fit", "t.npy", "-k", 1)
