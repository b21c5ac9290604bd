"""What a course hands in is loaded as it is, and gets a mark that holds up."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from kmeans_ref import KMeansError, conformance
from kmeans_ref.conformance.process import run_build
from kmeans_ref.conformance.replies import NotLoaded, excerpt

from ..support import ROOT, cli, need_module, need_program
from .student import student
from .test_call import RIGHT
from .test_program import is_running

slow = pytest.mark.slow
QUICK = ("--only", "mean/negative")
CALL = "kmeans(points, initial)"


def run(folder, source, code=CALL, *options, name="work.py", **more):
    (folder / name).write_text(source, encoding="utf-8")
    done = cli("test", *options, "--call", code, "--", folder / name, **more)
    assert done.stderr == ""
    return done.stdout


def notebook(*cells):
    kinds = ["markdown" if cell.startswith("# ") else "code" for cell in cells]
    lines = [cell.splitlines(keepends=True) for cell in cells]
    return json.dumps({"cells": [{"cell_type": k, "source": x} for k, x in zip(kinds, lines)]})


def test_a_notebook_is_its_code_cells_without_their_magic(tmp_path):
    cells = ["# It's k-means", "%matplotlib inline\n!exit 1", "pip install x", "%%time" + RIGHT]
    cells += ["odd = (7\n  % 2)\ndef fit(*given):\n    assert odd == 1\n    return kmeans(*given)"]
    said = run(tmp_path, notebook(*cells), "fit(points, initial)", *QUICK, name="a.ipynb")
    assert said.startswith("PASS")


@pytest.mark.parametrize(
    "cell, said",
    [
        ("\ndef kmeans(p, c):\n    return p[99]", "at code cell 2, line 3: 'return p[99]'"),
        ("\ndef kmeans(p, c)\n    return p", "SyntaxError at code cell 2, line 2"),
    ],
)
def test_a_place_in_a_notebook_is_a_cell_and_a_line(cell, said, tmp_path):
    assert said in run(
        tmp_path, notebook("a = 1\nb = 2", "# Text", cell), CALL, *QUICK, name="a.ipynb"
    )


def test_an_assignment_runs_if_the_call_reaches_its_name_and_the_case_does_not_supply_it(tmp_path):
    source = f"""import os, random
seed = abs(-3)
rng = random.Random(seed)
points = os._exit(1)
demo = os._exit(2)
n = len(points)
if seed > 0:
    sign = 1
{RIGHT}
class Model:
    def fit(self, k):
        self.demo = None
        assert rng.random() == random.Random(3).random() and n == len(points) and sign == 1
        return kmeans(points, rng.sample(points, k)) or self.demo
"""
    assert run(tmp_path, source, "Model().fit(k)", "--only", "mean/skewed*").startswith("PASS")


def test_inspect_works_with_no_file():
    code = "import inspect, kmeans_ref; inspect.stack(); kmeans_ref.kmeans(points, initial=initial)"
    assert cli("test", *QUICK, "--call", code).stdout.startswith("PASS")


@slow
def test_a_pool_that_spawns_its_workers_finds_the_module(tmp_path):
    source = f"""import a_plotting_library_that_is_missing
from multiprocessing import get_context
{RIGHT}
def fit(*given):
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(kmeans, given)
"""
    assert run(tmp_path, source, "fit(points, initial)", *QUICK).startswith("PASS")


def test_no_file_shadows_the_standard_library(tmp_path):
    for name in "random.py", "colorsys.py":
        (tmp_path / name).write_text("raise SystemExit(3)")
    (tmp_path / "work.py").write_text("import colorsys" + RIGHT)
    # This starts the command as an installed script does, with no current folder on its path.
    script = "import sys; del sys.path[0]; from kmeans_ref.cli.main import main; main()"
    words = ["test", *QUICK, "--call", f"colorsys.ONE_THIRD; {CALL}", "--", "work.py"]
    env = {**os.environ, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", script, *words], cwd=tmp_path, env=env)
    assert done.returncode == 0


def test_printing_cannot_fail(tmp_path):
    said = run(
        tmp_path, RIGHT, f"print('\\u2713'); {CALL}", *QUICK, env={"PYTHONIOENCODING": "cp1252"}
    )
    assert said.startswith("PASS")


def test_a_lazy_array_is_read_as_check_reads_it():
    numpy = need_module("numpy")

    class Lazy:  # like Dask's, it has no `tolist`, and refuses to be one number
        def __init__(self, values):
            self.values = values

        def __array__(self):
            return numpy.array(self.values)

        def __float__(self):
            raise TypeError

    def fitted(points, initial):
        return tuple(map(Lazy, student()(points, initial).values()))

    assert "PASS" in (said := str(conformance(fitted, only="mean/skewed"))) and "labels, c" in said


@pytest.mark.parametrize(
    "name, source, why",
    [
        ("a.py", "x = 1\ndef kmeans(:", "SyntaxError at line 2"),
        ("a.py", "def k_means(): pass", "kmeans is not defined"),
        ("a.py", "from nothing import kmeans", "line 1, which sets it, raised ModuleNotFound"),
        ("a.py", "import os\nclass kmeans: os._exit(7)", "exited with code 7"),
        ("a.ipynb", "def kmeans(): pass", "not a Jupyter notebook"),
    ],
)
def test_what_does_not_load_is_told_once_and_gets_no_cases(name, source, why, tmp_path):
    result = json.loads(run(tmp_path, source, CALL, "--json", *QUICK, name=name))
    assert (result["ok"], result["cases"]) == (False, []) and why in result["not_loaded"]


def test_a_program_that_loads_has_null_for_not_loaded(tmp_path):
    assert json.loads(run(tmp_path, RIGHT, CALL, "--json", *QUICK))["not_loaded"] is None


def loses_a_cluster(points, initial):
    answer = student()(points, initial)
    if len(set(answer["labels"])) < len(initial):
        raise ValueError("shapes (2,) and (3,) do not match")
    return answer


def test_a_refusal_is_quoted_and_can_be_forbidden():
    only = ["mean/skewed", "empty/far-start"]
    allowed = conformance(loses_a_cluster, only=only)
    assert allowed.ok and "shapes (2,) and (3,) do not match" in str(allowed)
    assert conformance(loses_a_cluster, only=only, forbid=["cap"]).ok
    forbidden = conformance(loses_a_cluster, only=only, forbid=["cap", "empty-cluster"])
    assert (forbidden.ok, forbidden.reason) == (False, "empty-cluster")


def test_a_remark_that_does_not_exist_cannot_be_forbidden():
    done = cli("test", "--forbid", "cap,emtpy")
    assert done.returncode == 2 and "emtpy" in done.stderr and "empty-cluster" in done.stderr


def test_a_number_that_was_not_judged_is_said_not_to_be():
    outcome = conformance(lambda *given: (*student()(*given).values(), 12345.0), only="mean/skewed")
    assert outcome.ok and "not judged" in str(outcome)
    assert "not judged" not in str(conformance(student(), only="mean/skewed"))


def test_the_line_that_names_an_exception_is_shown_above_a_long_trace():
    trace = (
        'Exception in thread "main" java.lang.StackOverflowError\n' + "\tat K.f(K.java:3)\n" * 999
    )
    assert "StackOverflowError" in excerpt(trace) and excerpt(trace).count("\n") == 12


@slow
def test_that_line_survives_much_output():
    script = "echo 'RangeError: too deep' >&2; yes '    at f (k.js:1)' | head -9999 >&2; exit 1"
    assert (
        "RangeError: too deep" in cli("test", *QUICK, "--", need_program("sh"), "-c", script).stdout
    )


def test_a_crash_under_seeding_is_shown(tmp_path):
    said = run(tmp_path, "def start(p, k): return p[99]", "start(points, k)", "--seeding")
    assert said.startswith("FAIL") and "IndexError" in said and "`centers`" not in said


@slow
def test_a_generator_at_the_top_of_the_file_goes_on_from_draw_to_draw(tmp_path):
    source = "import random\nfrom kmeans_ref.lloyd import plus_plus\nrng = random.Random(0)"
    assert run(tmp_path, source, "list(plus_plus(points, k, rng))", "--seeding").startswith("PASS")


@slow
@pytest.mark.parametrize("module", ["random", "numpy.random"])
def test_a_run_repeats_and_its_line_again_gives_the_same_answer(module, tmp_path):
    need_module(module)
    source = f"import {module}\ndef fit(p, k): return [[{module}.random()] for _ in range(k)]"
    words = ("fit(points, k)", "--only", "mean/skewed*", "--dimensions", "1")
    first, second, other = (run(tmp_path, source, *words, "--seed", seed) for seed in "001")
    assert first == second != other
    names = {}
    *setup, call = first.partition("again:")[2].splitlines()[0].strip().split("; ")
    exec("\n".join([source, *setup]), names)
    assert f"returned: centers {eval(call, names)[0][0]}" in first


def test_a_range_may_be_open_above():
    done = cli("test", "--json", "--dimensions", "2..", "--only", "size/67-axes")
    assert json.loads(done.stdout)["ok"]


# One function.


def assign(points, centers, size=lambda gap: gap * gap, last=False):
    gaps = [[sum(size(x - y) for x, y in zip(p, c)) for c in centers] for p in points]
    order = -1 if last else 1
    return [min(range(len(centers))[::order], key=row.__getitem__) for row in gaps]


def groups_by_center(points, centers):
    groups = {}
    for point, j in zip(points, assign(points, centers)):
        groups.setdefault(centers[j], []).append(point)
    return groups


def update(points, centers, labels, mean=lambda xs: sum(xs) / len(xs), empty=lambda center: center):
    groups = [[p for p, i in zip(points, labels) if i == j] for j in range(len(centers))]
    means = [list(map(mean, zip(*group))) or empty(c) for group, c in zip(groups, centers)]
    return [center for center in means if center is not None]


SOME = ["basic", "mean/neg*", "distance/diag*", "ties", "empty", "clumps/uneven*"]
PARTS = {
    "right": ("assign", assign, True, ()),
    "ties to the last": ("assign", lambda *given: assign(*given, last=True), True, ()),
    "from 1": ("assign", lambda *given: [j + 1 for j in assign(*given)], True, ()),
    "groups": ("assign", groups_by_center, True, ()),
    "manhattan": ("assign", lambda *given: assign(*given, size=abs), False, ("manhattan",)),
    "backwards": ("assign", lambda p, centers: assign(p, centers[::-1]), False, ()),
    "no labels": ("assign", lambda p, centers: {"centers": centers}, False, ()),
    "means": ("update", update, True, ()),
    "drops": ("update", lambda *given: update(*given, empty=lambda _: None), True, ()),
    "floors": (
        "update",
        lambda *x: update(*x, mean=lambda xs: sum(xs) // len(xs)),
        False,
        ("floor-means",),
    ),
    "origin": (
        "update",
        lambda *x: update(*x, empty=lambda c: [0] * len(c)),
        False,
        ("empty-to-origin",),
    ),
    "stays": ("update", lambda p, centers, labels: centers, False, ("centers-never-move",)),
    "reversed": ("update", lambda *given: update(*given)[::-1], False, ()),
}


@pytest.mark.parametrize("name", PARTS)
def test_one_function_is_judged_alone_with_causes_from_the_same_table(name):
    part, function, ok, causes = PARTS[name]
    outcome = conformance(function, part=part, only=SOME)
    assert (outcome.ok, outcome.causes, outcome.part) == (ok, causes, None if ok else part), outcome


@slow
@pytest.mark.parametrize(
    "part, code",
    [
        ("assign", "((X[:, None] - C) ** 2).sum(2).argmin(1)"),
        ("update", "[X[L == j].mean(0) for j in range(k)]"),
    ],
)
def test_a_part_sees_arrays_under_call(part, code):
    need_module("numpy")
    assert cli("test", "--part", part, "--call", code).returncode == 0
    assert cli("test", "--part", part, "--call", code.replace("X", "(X + 1)")).returncode == 1


def test_a_part_has_no_start_of_its_own():
    with pytest.raises(KMeansError, match="--part"):
        conformance(assign, part="assign", own_start=True)


# A class.


@slow
def test_a_folder_of_sources_is_built_and_graded(tmp_path):
    need_program("g++")
    source = (ROOT / "docs" / "programs" / "homework.cpp").read_text()
    (tmp_path / "in").mkdir()
    for name, text in {"a": source, "b c": source.replace("||", "&&"), "d": "int main( {"}.items():
        (tmp_path / "in" / f"{name}.cpp").write_text(text)
    limits = "--rules integer-tutorial --points 10 --dimensions 1 --clusters 2".split()  # noqa: SIM905
    words = ("--input", "{points} {initial}", "--centers", "Mean = (.+)", "--feedback", "out")
    build = ("--build", "g++ {program} -o {built}")
    done = cli("grade", "in", *build, *limits, *words, "--json", cwd=tmp_path)
    rows = json.loads(done.stdout)["submissions"]
    assert [(r["ok"], r["causes"]) for r in rows] == [
        (True, []),
        (False, ["and-instead-of-or"]),
        (False, []),
    ]
    assert [bool(row["not_loaded"]) for row in rows] == [False, False, True]
    assert "d.cpp:1" in rows[2]["not_loaded"]
    again = (tmp_path / "out" / "b_c.cpp.txt").read_text().partition("again:")[2].splitlines()[0]
    assert "Mean = " in subprocess.check_output(again, shell=True, cwd=tmp_path, text=True)


def test_a_missing_compiler_grades_nobody(tmp_path):
    (tmp_path / "a.cpp").write_text("")
    done = cli("grade", "a.cpp", *QUICK, "--build", "no-such-g++ {program}", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and "no-such-g++" in done.stderr


@pytest.mark.parametrize(
    "source, failed",
    [
        (RIGHT, []),
        (
            RIGHT.replace(
                "    while", "    assert len(points[0]) < 60, '\\0<&\\x1b]]>'\n    while"
            ),
            ["size"],
        ),
        ("def kmeans(\x1b", ["all"]),
    ],
)
def test_a_real_reader_takes_the_junit_file(source, failed, tmp_path):
    junit = need_module("junitparser")
    said = run(
        tmp_path, source, CALL, *QUICK, "--only", "size/67-axes", "--junit", tmp_path / "x.xml"
    )
    [suite] = junit.JUnitXml.fromfile(str(tmp_path / "x.xml"))
    assert [test.name for test in suite if not test.is_passed] == failed
    assert suite.failures + suite.errors == len(failed) and suite.tests == len(list(suite))
    assert all(test.result[0].message == said.rstrip("\n") for test in suite if not test.is_passed)


@slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("closes", ["", "os.closerange(1, 9)"])
def test_a_signal_ends_grade_with_nothing_left(closes, tmp_path):
    body = f"open('new', 'w').write(str(os.getpid())); os.rename('new', 'pid'); {closes or 0}"
    (tmp_path / "a.py").write_text(f"import os, time\ndef kmeans(*_):\n    {body}; time.sleep(600)")
    (tmp_path / "temp").mkdir()
    command = [sys.executable, "-m", "kmeans_ref", "grade", "a.py", *QUICK, "--call", CALL]
    env = {**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path / "temp")}
    with subprocess.Popen(command, cwd=tmp_path, env=env) as runner:
        while not (tmp_path / "pid").exists() and runner.poll() is None:
            time.sleep(0.05)
        time.sleep(0.3)
        runner.terminate()
        assert runner.wait(30) == 128 + signal.SIGTERM
    assert not is_running(int((tmp_path / "pid").read_text()))
    assert not os.listdir(tmp_path / "temp")


@pytest.mark.parametrize("later", ["from json import loads as kmeans", "kmeans = dict(k=3)"])
def test_a_demo_does_not_replace_the_function_that_is_called(later, tmp_path):
    assert run(tmp_path, f"{RIGHT}\n{later}\n", CALL, *QUICK).startswith("PASS")


def test_a_later_definition_counts_and_so_does_a_method_that_is_added(tmp_path):
    source = "class Model: pass\nclass Model: k = 1\nModel.fit = staticmethod(kmeans)\n"
    code = "assert Model.k; Model.fit(points, initial)"
    assert run(tmp_path, f"{RIGHT}\n{source}", code, *QUICK).startswith("PASS")


def test_each_case_finds_no_open_figure(tmp_path):
    package = tmp_path / "matplotlib"  # This one stands in for the real one, and loads at once.
    package.mkdir()
    (package / "__init__.py").write_text("")
    (package / "pyplot.py").write_text("figures = []\ndef close(which): figures.clear()\n")
    source = f"import matplotlib.pyplot as plt\n{RIGHT}"
    code = f"assert not plt.figures; plt.figures.append(1); {CALL}"
    assert run(tmp_path, source, code, "--only", "mean/negative*").startswith("PASS")


def test_a_crash_is_not_told_as_a_wrong_mean_or_a_wrong_label():
    def update(points, initial, labels):
        groups = [[p for p, i in zip(points, labels) if i == j] for j in range(len(initial))]
        return [[sum(p[i] for p in g) / len(g) for i in range(len(points[0]))] for g in groups]

    said = str(conformance(update, part="update", only="empty"))
    assert "Broken: update\n" in said
    said = str(conformance(lambda points, initial: points[999], part="assign", only="mean"))
    assert "Broken: assign\n" in said
    said = str(conformance(lambda points, initial: [0] * len(points), part="assign", only="mean"))
    assert "Broken: assign: a point does not always join its nearest center" in said


def test_a_tab_in_a_compiler_message_is_shown_as_spaces():
    with pytest.raises(NotLoaded, match="error: here\n    x = 1"):
        run_build([sys.executable, "-c", r"raise SystemExit('error: here\n\tx = 1')"])


def test_pytorch_is_seeded_as_the_line_again_says(tmp_path):
    (tmp_path / "torch.py").write_text("seeds = []\nmanual_seed = seeds.append\n")  # a stand-in
    said = run(tmp_path, "import torch", "{}[torch.seeds[-1]]", *QUICK)
    seed = said.partition("KeyError: '")[2].partition("'")[0]
    assert seed.isdigit() and f"import torch; torch.manual_seed({seed})" in said
