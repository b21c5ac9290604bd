"""`grade` gives every submission a row, whatever it does."""

import csv
import json
import os
import sys

import pytest

from ..support import ROOT, cli
from .test_call import RIGHT

QUICK = ("--only", "mean/negative-[2-5]", "--call", "kmeans(points, initial)")
FLOOR = RIGHT.replace("/ len(g)", "// len(g)")


def handed_in(folder, sources):
    for name, source in sources.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    return list(sources)


@pytest.mark.slow
def test_each_submission_has_a_row_and_a_text_of_its_own(tmp_path):
    sources = {"ann/k.py": RIGHT, "bo/k.py": FLOOR, "bo_k.py": "1 +"}
    files = handed_in(tmp_path, sources)
    done = cli("grade", *files, *QUICK, "--feedback", "out", cwd=tmp_path)
    assert done.returncode == 0 and "no sandbox" in done.stderr
    with (tmp_path / "out" / "grades.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [
        ["name", "verdict", "cause", "remarks", "mean"],
        ["ann/k.py", "pass", "", "", "1"],
        ["bo/k.py", "fail", "floor-means", "", "0"],
        ["bo_k.py", "not loaded", "SyntaxError at line 1: invalid syntax: '1 +'", "", ""],
    ]
    printed = [line.split() for line in done.stdout.splitlines()]
    assert printed == [" ".join(row[:4]).split() for row in rows]
    texts = {path.read_text().split()[0]: path.read_text() for path in tmp_path.glob("out/*.txt")}
    assert sorted(texts) == files and "SyntaxError" in texts["bo_k.py"]
    assert "Cause: floor-means" in texts["bo/k.py"] and "Smallest input" in texts["bo/k.py"]


@pytest.mark.slow
def test_one_that_hangs_floods_or_exits_stops_nothing(tmp_path):
    bodies = {
        "hangs.py": "while True: pass",
        "floods.py": "while True: print('x' * 1000); print('y', file=__import__('sys').stderr)",
        "exits.py": "__import__('os')._exit(0)",
    }
    sources = {name: f"def kmeans(*_):\n    {body}" for name, body in bodies.items()}
    files = handed_in(tmp_path, {**sources, "right.py": RIGHT})
    done = cli("grade", *files, *QUICK, "--timeout", "3", "--json", cwd=tmp_path)
    rows = [(row["name"], row["ok"]) for row in json.loads(done.stdout)["submissions"]]
    assert done.returncode == 0 and rows == [(name, name == "right.py") for name in files]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such file names")
def test_names_and_output_stay_text(tmp_path):
    files = handed_in(tmp_path, {"=SUM(1)\x1b[2J.py": "def kmeans(*_): raise KeyError('\x1b[2J')"})
    done = cli("grade", *files, *QUICK, "--feedback", "out", cwd=tmp_path)
    written = {path.suffix: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert "\x1b" not in done.stdout + written[".txt"] + written[".csv"]
    assert written[".csv"].splitlines()[1].startswith("'=SUM(1)\\x1b[2J.py,fail")


@pytest.mark.slow
def test_a_command_runs_each_as_its_program(tmp_path):
    right = (ROOT / "docs" / "adapters" / "adapter.py").read_text()
    files = handed_in(tmp_path, {"a.py": right, "b.py": right.replace(") / len", ") // len")})
    words = ("--only", "mean/negative-[2-5]", "--json", "--", sys.executable, "{program}")
    rows = json.loads(cli("grade", *files, *words, cwd=tmp_path).stdout)["submissions"]
    assert [(row["ok"], row["causes"]) for row in rows] == [(True, []), (False, ["floor-means"])]


@pytest.mark.slow
def test_a_submission_that_cannot_be_started_is_a_row(tmp_path):
    done = cli("grade", *handed_in(tmp_path, {"a.txt": "text"}), "--only", "ties", cwd=tmp_path)
    assert done.returncode == 0 and done.stdout.split()[4:7] == ["a.txt", "not", "loaded"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [("b.py",), ("--", "python"), ("--", "./nothing", "{program}"), ("--call", "(")]
)
def test_bad_usage_grades_nobody(words, tmp_path):
    done = cli("grade", *handed_in(tmp_path, {"a.py": RIGHT}), *words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
