"""--plot and --explain, through the command line."""

import json
import re
import shlex
from fractions import Fraction
from types import SimpleNamespace

import pytest

from kmeans_ref.rules import PRESETS

from ..plot.support import PERSIAN, TEN, run_of, texts
from ..support import IRIS, ROOT, cli, need_module
from . import conftest

PEOPLE = "age,income,n\n20,31000,1\n24,90000,3\n61,30000,1\n65,88000,0\n70,35000,2\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "people.csv").write_text(PEOPLE)
    (tmp_path / "ten.csv").write_text("\n".join(map(str, TEN)))
    return tmp_path


def run(command):
    """In this process, which is quicker."""
    return SimpleNamespace(**dict(zip(["stdout", "stderr"], conftest.run(*shlex.split(command)))))


def frames_in(path):
    return run_of(path.read_text(encoding="utf-8"))["frames"]


@pytest.mark.parametrize(
    "options",
    [
        *(f"--initial '20,31000;24,90000' --ignore n --rules {name}" for name in PRESETS),
        "--initial '20,31000;61,30000' --weights n --standardize",
        "--initial '20,31000;61,30000' --ignore n --max-iterations 1",
        "-k 3 --weights n --standardize --seed 4 --restarts 2",
        "-k 2 --rules exact",
        "-k 2 --max-iterations 1",
        "-k 1",
    ],
)
def test_page_and_explanation_end_in_the_result_and_leave_the_json_alone(options, folder):
    plain = run(f"fit people.csv {options} --json")
    shown = run(f"fit people.csv {options} --json --explain --plot run.html")
    assert shown.stdout == plain.stdout
    frames, result = frames_in(folder / "run.html"), json.loads(shown.stdout)
    assert all(" ".join(f["sentence"].split()) in " ".join(shown.stderr.split()) for f in frames)
    assert frames[-1]["labels"] == result["labels"]
    for value, center in zip(frames[-1]["values"], result["centers"]):
        found = list(map(float, value.strip("()").split(",")))
        assert found == pytest.approx([float(Fraction(x)) for x in center], rel=1e-5)
    top, _, bottom = str(result["inertia"]).partition("/")
    assert float(frames[-1]["inertia"]) == pytest.approx(float(top) / float(bottom or 1), rel=1e-4)


def test_a_capped_search_is_told_as_capped():
    done = run(f"fit {shlex.quote(str(IRIS))} -k 3 --max-iterations 1 --explain --json")
    told = " ".join(done.stderr.split())
    assert "the cap stopped it, and it has not converged" in told and "local minimum" not in told
    assert ("search, which converged" in told) == (json.loads(done.stdout)["stop"] == "converged")


def test_an_exact_search_starts_from_exact_points(folder):
    (folder / "a.csv").write_text("0.1\n0.7\n")
    assert "is 0." in run("fit a.csv -k 2 --rules exact --explain").stdout.splitlines()[8]


def test_a_run_that_fails_is_told_as_far_as_it_gets():
    done = cli("fit", "ten.csv", "--initial", "5;5", "--rules", "r", "--explain")
    assert done.returncode == 2 and "cluster 1 is empty" in done.stderr
    assert "Cluster #1 is empty" in done.stdout
    assert done.stdout.count("tie of #0, #1: the first wins") == len(TEN)


def test_a_table_on_standard_output_is_left_alone():
    done = cli("fit", "ten.csv", "-k", 2, "--output", "-", "--explain")
    assert len(done.stdout.split()) == len(TEN) and "Pass 1, assign" in done.stderr


def test_a_standardized_fit_is_drawn_in_the_files_units(folder):
    done = run("fit people.csv -k 2 --ignore n --standardize --plot a.svg")
    assert {"age →", "60", "↑ income", "80000"} <= set(texts((folder / "a.svg").read_bytes()))
    assert "Wrote a.svg" in done.stderr


def test_a_normalized_run_shows_scaled_rows_and_never_calls_them_the_tables_own(folder):
    (folder / "a.csv").write_text("a,b\n30,40\n0,9\n")
    told = run("fit a.csv -k 1 --normalize --explain --plot a.html").stdout
    assert "center #0 = (0.3, 0.9)\n" in told
    assert run_of((folder / "a.html").read_text("utf-8"))["values"] == ["(0.6, 0.8)", "(0, 1)"]


def test_a_persian_name_is_printed_as_typed(folder):
    (folder / "a.csv").write_text(f"{PERSIAN},b\n1.5,2.5\n3.5,4.5\n", encoding="utf-8")
    assert PERSIAN in run("fit a.csv -k 1").stdout


def test_choose_draws_its_curves_beside_pure_json(folder):
    k = json.loads(run("choose ten.csv --json --plot a.svg").stdout)["k"]
    assert texts((folder / "a.svg").read_bytes())[0].endswith(f"k = {k}")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("fit missing.csv -k 2 --plot a.pdf", ".png or .svg or .html"),
        ("fit missing.csv -k 2 --plot ''", ".png or .svg or .html"),
        ("fit missing.csv -k 2 --plot no/a.png", "no folder"),
        ("fit a.svg -k 2 --plot ./a.svg", "would overwrite"),
        ("choose missing.csv --plot a.html", ".png or .svg"),
        ("tutorial integer --plot a.gif", ".png or .svg or .html"),
    ],
)
def test_a_bad_path_is_refused_before_anything_is_read(command, said):
    done = cli(*shlex.split(command), input="")
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


def test_the_plane_tutorial_saves_its_picture_and_says_so(folder):
    assert "static/images/plot.png" in run("tutorial plane").stderr
    image = need_module("PIL.Image").open(folder / "static/images/plot.png")
    area = {color: count for count, color in image.getcolors(1 << 16)}
    # Four points and two points, and one more of each in the legend.
    assert area[255, 0, 0] > area[0, 128, 0] > 1000 and area[0, 0, 0] > 300


def test_the_published_integer_tutorial_plays_under_its_own_tie_rule(folder):
    run("tutorial integer --as-published --plot run.html")
    sentences = " ".join(frame["sentence"] for frame in frames_in(folder / "run.html"))
    assert "A tie goes to the last" in sentences and "after 5 passes" in sentences


def test_a_tutorial_that_fails_has_its_page_up_to_the_error(folder):
    done = cli(
        "tutorial", "integer", "--plot", "run.html", input=f"{' '.join(map(str, TEN))} 2 100"
    )
    assert done.returncode == 2 and "cluster 2 is empty" in done.stderr
    _, assigned, error = frames_in(folder / "run.html")
    assert assigned["sizes"] == [10, 0] and "cluster 2 is empty" in error["sentence"]


@pytest.mark.parametrize(
    ("name", "center"), [("plane", "#1 = (2.075, 2.875)"), ("integer --as-published", "#2 = 24")]
)
def test_a_tutorial_is_explained(name, center):
    told = run(f"tutorial {name} --explain").stdout
    assert told.index("so we go on") < told.index("Stop") < told.rindex(f"center {center}")


@pytest.mark.parametrize(("names", "noted"), [("доход,体重", True), ("Łódź,cœur ± 1", False)])
def test_names_that_a_png_cannot_show_are_noted(names, noted, folder):
    (folder / "a.csv").write_text(f"{names}\n1.5,2.5\n3.5,4.5\n", encoding="utf-8")
    assert ("SVG shows them" in run("fit a.csv -k 1 --plot a.png").stderr) == noted


def test_the_pictures_in_the_docs_are_what_their_commands_make(folder):
    page = " ".join(p.read_text(encoding="utf-8") for p in ROOT.glob("docs/*.md"))
    commands = re.findall(r"(?m)^\$ python -m kmeans_ref (.* docs/images/(\S+\.svg))", page)
    assert {name for _, name in commands} == {p.name for p in ROOT.glob("docs/images/*.svg")}
    for command, name in commands:
        run(
            command.replace("docs/images/", "").replace(
                "docs/data/iris.csv", shlex.quote(str(IRIS))
            )
        )
        assert (folder / name).read_bytes() == (ROOT / "docs" / "images" / name).read_bytes()
