"""What only a real process shows: exit codes, pipes, limits, terminals and signals."""

import multiprocessing
import os
import re
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from kmeans_ref import KMeansError, __version__
from kmeans_ref.cli.main import COMMANDS
from kmeans_ref.cli.workers import Workers

from ..benchmarks.harness import blobs, write_csv
from ..support import IRIS, ROOT, cli

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and limits")
FIT = ("fit", "t.csv", "-k", 2)


def refused(done, message):
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert re.fullmatch(f"kmeans-ref: .*{message}.*", done.stderr.splitlines()[-1])


def limit(name, size):
    import resource

    return lambda: resource.setrlimit(getattr(resource, name), (size, size))


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_help_has_an_example(command):
    done = cli(*command, "--help")
    assert done.returncode == 0
    assert re.search(rf"(?is)example.*kmeans.ref {''.join(command)}", done.stdout)


def test_the_version_is_printed():
    assert cli("--version").stdout == f"kmeans-ref {__version__}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give a command"),
        ("fix", "invalid choice"),
        ("fit", "required: FILE"),
        ("fit t.csv -k two", "whole number"),
        ("fit t.csv --initial", "expected one argument"),
        ("fit t.csv -k 2 --colour", "fit --help"),
        ("fit absent.csv -k 2", "cannot read absent.csv"),
        ("fit . -k 2", "cannot read"),
        ("fit t.csv -k 2 --output absent/out.csv", "no folder absent"),
        ("fit t.csv -k 2 --output .", "not of a folder"),
        ("fit t.csv -k 2 --output - --json", "standard output"),
        ("predict - -", "standard input"),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(words, message):
    done = cli(*words.split())
    refused(done, message)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_a_table_can_pass_from_standard_input_to_standard_output():
    done = cli("fit", "-", "-k", 2, "--output", "-", input=b"x;y\r\n1,5;2\r\n7;8\r\n", text=False)
    assert (done.returncode, done.stdout) == (0, b"x;y;cluster\r\n1,5;2;0\r\n7;8;1\r\n")


@pytest.mark.parametrize("cell", ["4", "\x1b[2J"])
def test_control_characters_do_not_reach_the_terminal(cell):
    text = f'a\x1b[31m\x07,"b\r\x9b\u202e",c\x1b\n1,2,t\n300,{cell},t\n'
    Path("t.csv").write_bytes(text.encode())
    done = cli(*FIT, text=False, env={"PYTHONUTF8": "1"})
    printed = (done.stdout + done.stderr).decode()
    assert "\\x1b" in printed
    assert printed.replace(os.linesep, "").isprintable()


def test_a_console_that_lacks_a_letter_shows_it_escaped():
    Path("t.csv").write_bytes("Größe,".encode() + b"B\xf6\n1,2\n3,4\n")
    done = cli(*FIT, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout.splitlines()[0]) == (
        0,
        r"Columns used: Gr\xf6\xdfe, B\xf6",
    )


@linux
@pytest.mark.parametrize("options", [[], ["--output", "-"]])
def test_a_closed_pipe_ends_quietly(options):
    reader, writer = os.pipe()
    os.close(reader)
    done = cli(*FIT, *options, capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 141
    assert not re.search("Traceback|Exception|Broken", done.stderr)


@linux
@pytest.mark.parametrize("stream", [1, 2])
def test_a_closed_stream_does_not_stop_the_work(stream):
    done = cli(*FIT, "--json", "--output", "out.csv", preexec_fn=lambda: os.close(stream))
    assert (done.returncode, Path("out.csv").exists()) == (0, True)
    assert "Columns" not in done.stdout


@linux
def test_a_full_disk_ends_cleanly_and_loses_nothing():
    before = Path("t.csv").read_bytes()
    with open("/dev/full", "w") as full:
        streams = {"capture_output": False, "stdout": full, "stderr": subprocess.PIPE}
        refused(cli(*FIT, "--output", "t.csv", **streams), "No space left")
    small = {"preexec_fn": limit("RLIMIT_FSIZE", 20), "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
    refused(cli(*FIT, "--output", "t.csv", **small), "cannot write t.csv")
    assert (os.listdir(), Path("t.csv").read_bytes()) == (["t.csv"], before)


@linux
@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "count", "message"),
    [
        ("1," * 99 + "1\n", 200_001, "20,000,000 cells"),
        ("1", 50_000_000, "a line of over 1,000,000 characters"),
        ("1.5,2.5\n", 4_000_000, "out of memory"),
    ],
    ids=["cells", "line", "memory"],
)
def test_past_a_limit_the_file_is_refused_within_a_memory_cap(line, count, message):
    Path("t.csv").write_text(line * count)
    refused(cli(*FIT, preexec_fn=limit("RLIMIT_AS", 300 << 20)), message)
    Path("t.csv").unlink()


@pytest.mark.slow
@pytest.mark.parametrize("work", ["fit -k 5 --restarts 3", "choose --max-k 4"])
def test_jobs_change_no_result(work):
    alone, shared = (cli(*work.split(), IRIS, "--json", "--jobs", jobs) for jobs in (1, 2))
    assert (shared.returncode, shared.stdout, shared.stderr) == (0, alone.stdout, alone.stderr)


def on_a_terminal(*words):
    """Start a command, in a process group of its own, whose standard error is a terminal."""
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "kmeans_ref", *map(str, words)],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    )
    os.close(terminal)
    return process, screen


def watch(screen, until=None):
    """What appears until this text does, or until every process has let go of the terminal."""
    shown = ""
    with suppress(OSError):
        while not (until and until in shown):
            assert select.select([screen], [], [], 60)[0], f"stuck after {shown!r}"
            shown += os.read(screen, 4096).decode()
    return shown


@linux
@pytest.mark.slow
@pytest.mark.parametrize(
    ("jobs", "send", "ending", "said"),
    [
        (1, "killpg", "SIGINT", "kmeans-ref: interrupted\r\n"),
        (2, "killpg", "SIGINT", "kmeans-ref: interrupted\r\n"),
        (2, "kill", "SIGHUP", ""),
        (2, "killpg", "SIGHUP", ""),
        (2, "kill", "SIGTERM", ""),
    ],
)
def test_a_long_run_shows_a_bar_and_a_signal_ends_every_process(jobs, send, ending, said):
    before = write_csv(Path("t.csv"), blobs(1200, 4, 8, 0)).read_bytes()
    long = ("-k", 10, "--restarts", 20_000, "--jobs", jobs, "--output", "t.csv")
    process, screen = on_a_terminal("fit", "t.csv", *long)
    try:
        shown = watch(screen, until=" s")
        getattr(os, send)(process.pid, signal.Signals[ending])
        shown += watch(screen)
        assert process.wait(60) == 128 + signal.Signals[ending]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        os.close(screen)
    assert re.fullmatch(rf"(\r\[[#.]{{20}}\] [^\r\n]+)+\r +\r{said}", shown)
    assert Path("t.csv").read_bytes() == before


def test_workers_keep_the_order_and_raise_an_error_in_its_turn():
    results = Workers(2).map(int, [*"31415926", "pi"])
    assert [next(results) for _ in range(8)] == [3, 1, 4, 1, 5, 9, 2, 6]
    with pytest.raises(ValueError, match="'pi'"):
        next(results)
    assert multiprocessing.active_children() == []


def test_a_worker_that_dies_is_an_error_and_not_a_wait_without_end():
    with pytest.raises(KMeansError, match="a worker was killed"):
        list(Workers(2).map(os._exit, [1]))
