"""`--call` judges Python as people write it."""

import json
import sys
from collections import namedtuple
from types import SimpleNamespace

import pytest

from kmeans_ref import conformance, kmeans
from kmeans_ref.conformance.cases import Plan

from ..support import cli, need_module
from .student import student
from .test_verdicts import judged as judged_function

RIGHT = """
def kmeans(points, centers):
    while True:
        gaps = [[sum((x - y) ** 2 for x, y in zip(p, c)) for c in centers] for p in points]
        labels = [row.index(min(row)) for row in gaps]
        groups = [[p for p, i in zip(points, labels) if i == j] for j in range(len(centers))]
        means = [[sum(xs) / len(g) for xs in zip(*g)] or c for g, c in zip(groups, centers)]
        if means == centers:
            return centers, labels
        centers = means
"""


def judged(folder, source, code, *options):
    (folder / "work.py").write_text(source, encoding="utf-8")
    return cli("test", "--only", "mean/skewed*", "--call", code, *options, "--", folder / "work.py")


def groups_of(items, labels, k):
    return [[item for item, i in zip(items, labels) if i == j] for j in range(k)]


SHAPES = {
    "labels": lambda p, labels, centers: labels,
    "labels from 1, as floats": lambda p, labels, centers: [j + 1.0 for j in labels],
    "centers": lambda p, labels, centers: centers,
    "both, and more": lambda p, labels, centers: (7, centers, "done", labels, 0.25),
    "groups": lambda p, labels, centers: groups_of(p, labels, len(centers)),
    "groups of row numbers": lambda p, labels, c: groups_of(range(len(p)), labels, len(c)),
    "dicts by number": lambda p, labels, c: (
        dict(reversed(list(enumerate(c)))),
        dict(enumerate(groups_of(p, labels, len(c)))),
    ),
    "groups by center": lambda p, labels, c: dict(zip(map(tuple, c), groups_of(p, labels, len(c)))),
    "a dict in other words": lambda p, labels, centers: {"mu": centers, "z": labels, "n": 3},
    "a named tuple": lambda p, labels, c: namedtuple("Fit", "old means")(p[: len(c)], c),
    "a fitted object": lambda p, labels, centers: SimpleNamespace(
        data=p, initial_centroids=p[: len(centers)], centroids=centers, labels_=labels, cost=-1
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_value_is_read_by_its_shape(shape):
    def shaped(function):
        return lambda points, initial: SHAPES[shape](points, *function(points, initial).values())

    assert conformance(shaped(student()), only="stop/four-passes-[23]").ok
    wrong = judged_function(shaped(student("three-passes")), Plan(only="stop/eight-passes"))
    assert not wrong.ok and "Lloyd's state after pass" in str(wrong)


def test_our_own_result_is_read_with_its_inertia():
    outcome = conformance(
        lambda points, initial: kmeans(points, initial=initial), only="ties/grid*"
    )
    assert outcome.ok and "judged by their labels, centers, inertia" in str(outcome)


def test_two_values_of_one_shape_are_not_guessed_between():
    outcome = conformance(
        lambda p, start: (start, student()(p, start)["centers"]), only="mean/skewed"
    )
    assert outcome.cases[0].verdict == "bad-reply" and "return a dict" in str(outcome)


def test_groups_that_list_a_point_twice_are_wrong():
    outcome = conformance(
        lambda points, initial: [points, points], only="stop/downward", clusters=2
    )
    assert [case.verdict for case in outcome.cases] == ["wrong"]


def test_the_top_level_runs_only_as_far_as_the_call_needs_it(tmp_path):
    source = f"""from __future__ import annotations
import a_plotting_library_that_is_missing
try:
    from math import inf
except ImportError:
    pass
helper = __import__("0-helper").helper
LIMIT: Unknown = 2 * 10**3 + float("inf")
calls = []
data = open({str(tmp_path / "touched")!r}, "w")
for _ in iter(int, 1):
    print("a demo")
{RIGHT}
def fit(points, centers):
    print("labels 9 9 9\\nend")
    calls.append(helper())
    assert len(calls) == 1 and LIMIT == inf
    return kmeans(points, centers)
raise SystemExit
"""
    (tmp_path / "0-helper.py").write_text("def helper(): pass")
    done = judged(tmp_path, source, "answer = fit(points, initial); answer")
    assert done.stdout.startswith("PASS: no fault in 8 cases, judged by their labels, centers")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0-helper.py", "work.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "source, said",
    [
        ("def kmeans(:", "SyntaxError"),
        ("def kmeans(p, k):\n    return p[99]", "IndexError: 'list index out of range', at line 2"),
        ("def kmeans(p, k): exit(0)", "SystemExit"),
        ("def kmeans(p, k): return input()", "EOFError"),
        ("import os\ndef kmeans(p, k): os._exit(4)", "exited with code 4"),
        ("import nothing as np\ndef kmeans(p, k): np.a", "line 1, which sets it, raised ModuleNot"),
        ("for r in []: pass\ndef kmeans(p, k): r.a", "line 1, which sets it, is not run"),
        ("def kmeans(p, k): raise KeyError('\x1b[2J')", "\\x1b[2J"),
    ],
)
def test_a_broken_file_is_told_why(source, said, tmp_path):
    done = judged(tmp_path, source, "kmeans(points, k)", "--points", "5", "--clusters", "2")
    assert (done.returncode, done.stderr) == (1, "") and said in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("code", ["kmeans(", "x = 1", ""])
def test_code_that_gives_no_value_is_bad_usage(code, tmp_path):
    done = judged(tmp_path, RIGHT, code)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "--call" in done.stderr


@pytest.mark.slow
def test_a_call_that_names_no_start_has_its_own_and_numpy_is_loaded_only_if_named(tmp_path):
    code = "import sys; assert 'numpy' not in sys.modules; kmeans(points, points[-k:])"
    result = json.loads(judged(tmp_path, RIGHT, code, "--json", "--strict").stdout)
    assert (result["ok"], result["remarks"]) == (True, [])


@pytest.mark.slow
@pytest.mark.skipif(sys.implementation.name != "cpython", reason="NumPy is for CPython")
def test_arrays_go_in_and_come_out(tmp_path):
    need_module("numpy")
    code = "c, l = kmeans(X.tolist(), C.tolist()); C[:] = c; C.astype('float32'), X[:, 0] * 0 + l"
    result = json.loads(judged(tmp_path, RIGHT, code, "--json").stdout)
    assert (result["ok"], result["remarks"]) == (True, ["float32"])


@pytest.mark.slow
def test_the_time_that_imports_take_is_not_held_against_a_case(tmp_path):
    (tmp_path / "large.py").write_text("import time; time.sleep(3)")
    done = judged(tmp_path, "import large" + RIGHT, "kmeans(points, initial)", "--timeout", "2")
    assert done.stdout.startswith("PASS")
