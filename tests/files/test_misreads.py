"""Files that could be misread in silence are read right, or refused with a way out."""

import bz2
import lzma
from random import Random

import pytest

from kmeans_ref import KMeansError, Rules
from kmeans_ref.files.answers import read_center_file, read_label_file
from kmeans_ref.files.labelled import labelled

from .test_lines import lines


@pytest.mark.parametrize(
    "header",
    [
        "sample,400.5,402.4,404.4,406.3",
        "gene,0,2,6,24",
        "sample,4000.1,3998.2,3996.2,3994.3,3992.4,3990.5",
        "400.5,402.4,404.4,406.3,408.2,410.1",
    ],
)
def test_a_first_row_of_numbers_in_order_may_be_names(read, header):
    names = [name for name in header.split(",") if not name.isalpha()]
    label = "a," if header[0].isalpha() else ""
    row = label + ",".join(f"0.1{j}" for j in range(len(names)))
    text = lines(f"{header} / {row} / {row}")
    with pytest.raises(KMeansError, match=r"line 1 .* --header or --no-header"):
        read(text)
    assert read(text, header=True).columns == names
    assert len(read(text, header=False).points) == 3


def test_a_few_falling_numbers_are_data(read):
    assert len(read(lines("5.1,3.5,1.4,0.2,setosa / 7.0,3.2,4.7,1.4,versicolor")).points) == 2


@pytest.mark.parametrize("count", [4, 3000])
def test_a_last_row_that_adds_up_needs_no_column_for_a_label(read, count):
    rows = [(i % 9 + 1, i % 7 + 10) for i in range(count)]
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in [*rows, map(sum, zip(*rows))])
    with pytest.raises(KMeansError, match=f"line {count + 2} has no label .* --totals drop"):
        read(text)
    assert read(text, totals="drop").points == rows
    assert len(read(text, totals="keep").points) == count + 1


def test_a_center_may_be_the_sum_of_the_others(tmp_path):
    (path := tmp_path / "c.csv").write_text(lines("x,y / 1,2 / 2,3 / 3,4 / 6,9"))
    assert read_center_file(str(path), ["x", "y"], Rules().arithmetic)[-1] == (6, 9)


@pytest.mark.parametrize("separator", " ,\t")
def test_row_names_from_r_need_not_count_from_one(read, separator):
    table = read(lines("a b / 6 5.4 3.9 / 11 5.4 3.7 / 15 5.8 4").replace(" ", separator))
    assert (table.columns, table.points) == (["a", "b"], [(5.4, 3.9), (5.4, 3.7), (5.8, 4)])
    assert "row names" in table.notes[0]


def test_a_title_is_not_a_header_that_is_one_name_short(read):
    assert read(lines("Sales report / 6 1 2 / 9 3 4")).points == [(6, 1, 2), (9, 3, 4)]
    with pytest.raises(KMeansError, match=r"has 3 cells.*--skip"):
        read(lines("Sales, north / 6,1,2 / 9,3,4"))


def test_libsvm_is_refused_even_if_it_looks_like_times_of_day(read):
    with pytest.raises(KMeansError, match="libsvm"):
        read(lines("0 1:10 / 1 1:10"))


@pytest.mark.parametrize(
    ("data", "points"), [("@data 1,2", [(1, 2), (3, 4)]), ("@DATA % 1,2", [(3, 4)])]
)
def test_an_arff_row_may_stand_on_the_data_line(read, data, points):
    text = lines(f"@relation r / @attribute x real / @attribute y real / {data} / 3,4")
    assert read(text).points == points


def test_an_ignored_column_is_not_clustered_when_it_also_weighs(read):
    table = read(lines("x,w / 1,2 / 3,4"), columns=["x", "w"], ignore=["w"], weights="w")
    assert (table.points, table.weights) == ([(1,), (3,)], [2, 4])


def test_a_column_with_several_texts_is_better_ignored(read):
    text = lines("ticket,x / A/5 211,1 / PC 175,5 / 113803,2 / 373450,7 / 330877,3")
    with pytest.raises(KMeansError, match="2 of its 5 cells are text, so pass --ignore ticket, or"):
        read(text)
    assert read(text, ignore=["ticket"]).columns == ["x"]


@pytest.mark.parametrize(
    "content",
    [
        bz2.compress(b"x,y\n1,2\n"),
        lzma.compress(b"x,y\n1,2\n"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"ARROW1\0\0\xff\xff\xff\xff",
        b"\n<HTML><table><tr><td>1</td></tr></table>",
        Random(0).randbytes(500),
    ],
    ids=["bzip2", "xz", "PNG", "Feather", "HTML", "any binary data"],
)
def test_a_file_that_is_no_text_table_is_called_so(read, content):
    with pytest.raises(KMeansError, match="is not a text table"):
        read(content)


def test_a_label_follows_a_tab_where_tabs_align_the_columns(read):
    sheet = read("x\ty\n1\t2\n3\t\t4\n5\t6\n").sheet
    assert labelled(sheet, [0, 1, 1])[0] == b"x\ty\tcluster\n1\t2\t0\n3\t\t4\t1\n5\t6\t1\n"


@pytest.mark.parametrize("first, kept", [("cluster", 2), ("0", 2), ("1", 3)])
def test_one_label_too_many_is_no_header(first, kept, tmp_path):
    (tmp_path / "labels").write_text(f"{first}\n0\n1\n")
    assert len(read_label_file(str(tmp_path / "labels"), count=2)) == kept
