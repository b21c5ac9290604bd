"""PyPy, Pyodide and Windows' Python print what this Python prints. `.ci/run` installs them."""

import os
import subprocess
import sys
from pathlib import Path
from platform import machine
from random import Random
from shutil import copy

import pytest

from ..support import IRIS, ROOT, need_path, need_program

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
MODULE = ("-m", "kmeans_ref")
WINDOWS = ROOT / ".venv-windows"
ENV = {
    **os.environ,
    "PYTHONPATH": str(ROOT),
    "WINEPREFIX": str(WINDOWS / "wine"),
    "WINEDEBUG": "-all",
}
TYPED = "2 4 10 12 3 20 30 11 25 23\n2 16\n"  # what the integer tutorial asks for


def pypy():
    return [need_program("pypy3"), *MODULE]


def pyodide():
    need_path(HERE / "node_modules" / "pyodide")
    return [need_program("node"), HERE / "pyodide.mjs"]


def windows():
    if machine() != "x86_64":
        pytest.skip("wine runs Windows' Python on x86-64 only")
    return [need_program("wine"), need_path(WINDOWS / "python.exe"), *MODULE]


def run(program, words, folder, stderr=subprocess.PIPE):
    """Run a command in a new folder that holds two tables."""
    folder.mkdir()
    copy(IRIS, folder)
    random = Random(0)
    rows = (",".join(str(random.gauss(i % 5, 1)) for _ in range(6)) for i in range(3000))
    (folder / "cloud.csv").write_text("\n".join(rows))
    streams = {"input": TYPED, "stdout": subprocess.PIPE, "stderr": stderr, "text": True}
    return subprocess.run([*program, *words.split()], cwd=folder, env=ENV, timeout=600, **streams)


@pytest.mark.parametrize("platform", [pypy, pyodide, windows])
@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("fit iris.csv -k 3 --standardize", 0),
        ("fit cloud.csv -k 9 --restarts 2 --jobs 2 --json", 0),
        ("fit absent.csv -k 3", 2),
        ("tutorial integer", 0),
        ("tutorial plane", 0),
        ("test", 0),
    ],
)
def test_a_command_prints_the_same_everywhere(platform, words, code, tmp_path):
    there = run(platform(), words, tmp_path / "there")
    here = run([sys.executable, *MODULE], words, tmp_path / "here")
    assert (there.returncode, here.returncode) == (code, code), there.stderr
    assert there.stdout == here.stdout


def test_on_windows_the_progress_bar_can_be_sent_to_nul(tmp_path):
    """NUL claims to be a terminal, and has no size. The clock is made to run ahead."""
    script = """
import itertools, sys, time
time.monotonic = itertools.count().__next__
sys.stderr = open("NUL", "w")
assert sys.stderr.isatty()
from kmeans_ref.cli.main import main
main()
"""
    done = run([*windows()[:2], "-c", script], "fit iris.csv -k 3", tmp_path / "there")
    assert (done.returncode, "Inertia 78.85" in done.stdout) == (0, True)
