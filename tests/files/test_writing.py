"""The labelled file, and replacing a file whole."""

import io
import os
import signal
import stat
import subprocess
import sys

import pytest

from kmeans_ref import KMeansError
from kmeans_ref.disk import write_all, write_whole
from kmeans_ref.files.labelled import labelled

from ..support import IRIS, ROOT, cli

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
    assert labelled(table.sheet, table.for_all_rows([0, 1]))[0] == after


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "shift_jis"])
def test_the_encoding_is_kept(read, encoding):
    sheet = read("x,§\n1,a\n".encode(encoding), encoding=encoding).sheet
    assert labelled(sheet, [0])[0] == "x,§,cluster\n1,a,0\n".encode(encoding)


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *[
            (cell, f"'{cell}")
            for cell in ("=1+1", "+A(1)", "-cmd|x", "@SUM(A1)", "-B!A1", " =A1", "\t=1")
        ],
        ('"=A(""1"",2)"', '"\'=A(""1"",2)"'),
        ('"\n=A1"', '"\'\n=A1"'),
        *[(cell, cell) for cell in ("+ve", "+44 20 7946", "@ann", "-nan", "(a)", "hi!")],
        *[(cell, cell) for cell in ("-5", "+1.5e-3", "-$5.00", "-5%", "-", "a=b", '"a,=b"', "'=1")],
    ],
)
def test_only_text_that_would_run_as_a_formula_gets_an_apostrophe(read, cell, written):
    sheet = read(f"=title\nx,=t\n-1,{cell}\n-2,a\n-3,b\n", columns=["x"]).sheet
    expected = f"'=title\nx,'=t,cluster\n-1,{written},0\n-2,a,0\n-3,b,0\n"
    assert labelled(sheet, [0] * 3) == (expected.encode(), 2 + (cell != written))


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


def test_a_file_with_defused_cells_reads_back_the_same(read):
    options = {"drop_missing": True, "missing": ["-nan(ind)"], "labels": "t"}
    first = read("=x,+ve,t\n1,2,=a\n3,-nan,b\n4,-nan(ind),c\n5,6,@b(1)\n", **options)
    content, changed = labelled(first.sheet, first.for_all_rows([0, 1]))
    again = read(content, **options)
    assert (again.columns, again.points, again.labels) == (
        first.columns,
        first.points,
        first.labels,
    )
    assert (first.columns, changed) == (["=x", "+ve"], 4)


def test_a_quoted_name_between_spaces_reads_back_the_same(read):
    first = read('t  x  "unit cost"\na  1  2\nb  3  4\n')
    assert read(labelled(first.sheet, [0, 1])[0]).columns == ["x", "unit cost"]


def test_a_stream_that_takes_a_part_is_given_the_rest():
    class Narrow(io.BytesIO):
        def write(self, content):
            return super().write(content[:3])

    write_all(stream := Narrow(), b"0123456789")
    assert stream.getvalue() == b"0123456789"


@posix
def test_a_short_write_to_standard_output_is_an_error(tmp_path):
    import resource

    with open(tmp_path / "out.csv", "w") as out:
        done = cli(
            *("fit", IRIS, "-k", 2, "--output", "-"),
            capture_output=False,
            stdout=out,
            stderr=subprocess.PIPE,
            env={"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert (done.returncode, "File too large" in done.stderr) == (2, True)


@posix
def test_a_log_that_standard_output_appends_to_is_kept(tmp_path):
    (log := tmp_path / "log.txt").write_text("earlier\n")
    with open(log, "a") as out:
        cli("fit", IRIS, "-k", 2, "--output", "/dev/stdout", capture_output=False, stdout=out)
    assert log.read_text().startswith("earlier\n")
    assert log.read_text().endswith("virginica,1\n")


@posix
def test_a_replaced_file_keeps_its_owner_and_group(tmp_path):
    (target := tmp_path / "out.csv").write_text("old")
    groups = set(os.getgroups()) - {os.getegid()}
    if os.geteuid() and not groups:
        pytest.skip("this user can give a file no other group")
    owners = (os.geteuid(), groups.pop()) if os.geteuid() else (12345, 12345)
    os.chown(target, *owners)
    write_whole(str(target), b"new")
    assert (target.stat().st_uid, target.stat().st_gid) == owners


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_while_writing_leaves_the_old_file_and_nothing_else(tmp_path, name):
    (target := tmp_path / "out.csv").write_text("old")
    script = (
        "import os, signal; from kmeans_ref.cli.main import main;"
        f"os.fsync = lambda _: signal.raise_signal(signal.{name}); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "fit", IRIS, "-k", "2", "--output", target],
        cwd=ROOT,
        capture_output=True,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    )
    assert done.returncode != 0
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]
