"""The labelled file, and replacing a file whole."""

import os
import stat

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.files.labelled import labelled
from kmeans_ref.files.replace import write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"x,y\n1,2\n3,4", b"x,y,cluster\n1,2,0\n3,4,1"),
        (b"1,2\r\n3,4\r\n", b"1,2,0\r\n3,4,1\r\n"),
        (
            b'\xef\xbb\xbfx;t\n1,50;"007x"\n2; b\n',
            b'\xef\xbb\xbfx;t;cluster\n1,50;"007x";0\n2; b;1\n',
        ),
        (b"x\tt\n1\tB\xf6\n2\ta\0\n", b"x\tt\tcluster\n1\tB\xf6\t0\n2\ta\0\t1\n"),
        (b"A title\n\nx,t\n1,a\n\nNA,b\n2\n", b"A title\n\nx,t,cluster\n1,a,0\n\nNA,b,\n2,,1\n"),
        (b'x,t\n1,"a\r\nb"\n2,c\n', b'x,t,cluster\n1,"a\r\nb",0\n2,c,1\n'),
        (b"x,y\n1,2,\n3,4,\n", b"x,y,,cluster\n1,2,,0\n3,4,,1\n"),
        (b"x  y\n1  2\nNA 3\n4  5\n", b"x  y cluster\n1  2 0\nNA 3 NA\n4  5 1\n"),
        (b'"x" "y"\n"1" 5 2\n"2" 3 4\n', b'"x" "y" cluster\n"1" 5 2 0\n"2" 3 4 1\n'),
        (b"# x y\n5 2\n3 4\n", b"# x y cluster\n5 2 0\n3 4 1\n"),
        (b"x\n1.5\n2\n", b"x,cluster\n1.5,0\n2,1\n"),
        (b"x\n1,5\n2\n", b"x;cluster\n1,5;0\n2;1\n"),
        (b"x,cluster\n1,7\n2,8\n", b"x,cluster,cluster_2\n1,7,0\n2,8,1\n"),
    ],
)
def test_labelling_adds_a_column_and_changes_no_other_byte(read, before, after):
    table = read(before, drop_missing=True)
    assert labelled(table.sheet, table.for_all_rows([0, 1])) == after


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "shift_jis"])
def test_the_encoding_is_kept(read, encoding):
    sheet = read("x,§\n1,a\n".encode(encoding), encoding=encoding).sheet
    assert labelled(sheet, [0]) == "x,§,cluster\n1,a,0\n".encode(encoding)


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *[
            (cell, f"'{cell}")
            for cell in ("=1+1", "+A1", "-A1", "@SUM(A1)", "-1+1", " =A1", "\t=1")
        ],
        ('"=A(""1"",2)"', '"\'=A(""1"",2)"'),
        ('"\n=A1"', '"\'\n=A1"'),
        *[(cell, cell) for cell in ("-5", "+1.5e-3", "-$5.00", "-5%", "-", "a=b", '"a,=b"', "'=1")],
    ],
)
def test_only_text_that_would_run_as_a_formula_gets_an_apostrophe(read, cell, written):
    sheet = read(f"=title\nx,=t\n-1,{cell}\n-2,a\n-3,b\n", columns=["x"]).sheet
    expected = f"'=title\nx,'=t,cluster\n-1,{written},0\n-2,a,0\n-3,b,0\n"
    assert labelled(sheet, [0] * 3).decode() == expected


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, step, fault):
    def fail(*_):
        raise fault

    target = tmp_path / "out.csv"
    target.write_text("old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(KMeansError if isinstance(fault, OSError) else KeyboardInterrupt):
        write_whole(str(target), b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


@posix
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    target, link = tmp_path / "out.csv", tmp_path / "link.csv"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    write_whole(str(link), b"new")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o600)


@posix
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole(str(tmp_path / "pipe"), b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)
