import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from kmeans_ref import KMeansError, check
from kmeans_ref.cli.main import dispatch

from ..support import IRIS, iris, need_module

SHOPS = "size,spend,w\n1,100,1\n2,130,3\n,90,1\n8,900,2\n9,800,0\n7,1000,1\n3,450,1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cli(*words, input=""):
    """A command in this process, which is quicker. A file stands in for standard input."""
    Path("input").write_text(input)
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        code = dispatch(["input" if word == "-" else str(word) for word in words])
    return CompletedProcess(words, code, out.getvalue(), err.getvalue())


@pytest.fixture
def shops(tmp_path):
    (tmp_path / "shops.csv").write_text(SHOPS)
    return tmp_path / "shops.csv"


def checked(table, result, *options):
    done = cli("check", table, *options, "-", "--json", input=json.dumps(result))
    report = json.loads(done.stdout)
    assert done.returncode == (report["verdict"] != "pass")
    return report


def fitted(table, options):
    return json.loads(cli("fit", table, "--json", "--drop-missing", *options.split()).stdout)


@pytest.mark.parametrize(
    "options",
    [
        "-k 2",
        "-k 2 --standardize",
        "-k 3 --weights w",
        "-k 2 --standardize --weights w",
        "-k 2 --columns spend,size --rules exact",
        "--ignore w --initial 1,100;2,130 --rules integer-tutorial",
        "--ignore w --initial 1,100;2,130 --rules plane-tutorial",
    ],
)
def test_a_stored_result_passes_until_any_part_of_it_is_damaged(options, shops):
    result = fitted(shops, options)
    assert result["labels"][2] is None
    report = checked(shops, result)
    assert (report["verdict"], report["causes"], report["findings"]) == ("pass", [], [])
    assert report["moved"] == 0 and max(report["drift"], report["gain"]) < 1e-12
    for damage in (
        {"labels": [result["labels"][3], *result["labels"][1:]]},
        {"centers": [[5] * len(result["columns"]), *result["centers"][1:]]},
        {"inertia": 12345},
        {"sizes": [6] * len(result["sizes"])},
    ):
        assert checked(shops, {**result, **damage})["verdict"] == "wrong", damage


def test_initial_is_in_the_files_units_under_standardize(shops):
    start = "--initial=1,100;2,130"
    result = fitted(shops, f"--ignore w --standardize {start}")
    assert checked(shops, result, start)["verdict"] == "pass"
    cut = fitted(shops, f"--ignore w --standardize {start} --max-iterations 1")
    assert "Lloyd's state after pass 1" in checked(shops, cut, start)["findings"][-1]


def test_a_finding_counts_the_files_rows_dropped_ones_included(shops):
    report = checked(shops, {"labels": [0, 0, None, 0, 1, 1, 0]}, "--ignore", "w")
    assert report["findings"][0].startswith("row 4, the point (8, 900), is in cluster 0")


@pytest.mark.parametrize(
    "bare",
    [
        {"labels": [1, 1, 2, 2, 2, 1]},
        {"labels": ["low", "low", None, "high", "high", "high", "low"]},
        {"centers": [[8, 900], [2, 680 / 3]]},
    ],
)
def test_a_bare_answer_from_another_program_passes(bare, shops):
    assert checked(shops, bare, "--ignore", "w", "--drop-missing")["verdict"] == "pass"


def test_a_column_of_labels_is_judged(tmp_path):
    cli("fit", IRIS, "-k", 3, "--output", tmp_path / "out.csv")
    assert cli("check", tmp_path / "out.csv", "--labels", "cluster").returncode == 0
    species = cli("check", IRIS, "--labels", "species")
    assert species.returncode == 1 and "One more pass would change 7.3%" in species.stdout
    assert 'cluster 0 is "setosa"' in species.stderr


@pytest.mark.parametrize(
    "words, stdin",
    [
        ([], ""),
        (["-", "--labels", "species"], '{"labels": [0]}'),
        (["--centers", "nowhere.npy"], ""),
        (["--labels", "nothing"], ""),
        (["-"], "not JSON"),
        (["-"], '{"centers": [[1, 2]]}'),
    ],
)
def test_bad_usage_is_one_clear_error(words, stdin):
    with pytest.raises(KMeansError):
        cli("check", IRIS, *words, input=stdin)


def test_a_start_counts_as_text_as_a_file_or_as_a_key(tmp_path):
    (tmp_path / "x.csv").write_text("x\n0\n3\n5\n")
    (tmp_path / "start.csv").write_text("x\n3\n5\n")
    answer = {"centers": [[0], [4]]}
    assert checked(tmp_path / "x.csv", answer)["verdict"] == "pass"
    report = checked(tmp_path / "x.csv", {**answer, "initial": [[3], [5]]})
    assert report["causes"] == ["hartigan"]
    for start in "3;5", tmp_path / "start.csv":
        assert checked(tmp_path / "x.csv", answer, "--initial", start) == report


def test_k_says_how_many_clusters_were_asked_for():
    assert checked(IRIS, {"labels": [0] * 150})["verdict"] == "undecided"
    assert checked(IRIS, {"labels": [0] * 150}, "-k", 1)["verdict"] == "pass"
    assert checked(IRIS, {"labels": [0] * 150}, "-k", 3)["verdict"] == "wrong"


def test_allow_early_changes_the_exit_code_and_not_the_verdict():
    answer = cli("fit", IRIS, "--initial=5,3,1,0;6,3,4,1;7,3,6,2", "--max-iterations=1", "--json")
    for options, code in ([], 1), (["--allow-early"], 0):
        done = cli("check", IRIS, "-", *options, input=answer.stdout)
        assert done.returncode == code and done.stdout.startswith("early")


@pytest.mark.parametrize(
    "labels, centers",
    [
        ("0\n0\n1\n1\n", "0,0.5\n9,8.5\n"),
        ('"","x"\n"1",1\n"2",1\n"3",2\n"4",2\n', '"","y","x"\n"1",0.5,0\n"2",8.5,9\n'),  # R
        ("0.000e+00\n0.000e+00\n1.000e+00\n1.000e+00\n", "0.0e+00 5.0e-01\n9.0e+00 8.5e+00\n"),
        (",0\n0,0\n1,0\n2,1\n3,1\n", ",0,1\n0,0.0,0.5\n1,9.0,8.5\n"),  # pandas
        ("0 0 1 1 \n", "0 0.5 \n9 8.5 \n"),  # a loop over cout
        ("[0, 0, 1, 1]\n", "0,0.5\n9,8.5\n"),  # Python's print
    ],
)
def test_labels_and_centers_come_in_files_as_programs_write_them(labels, centers, tmp_path):
    for name, text in {"x": "x,y\n0,0\n0,1\n9,8\n9,9\n", "l": labels, "c": centers}.items():
        (tmp_path / name).write_text(text)
    done = cli("check", "x", "--labels", "l", "--centers", "c")
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_empty_clusters_center_may_be_nan_in_a_file():
    Path("x").write_text("x,y,cluster\n0,0,0\n0,1,0\n9,8,2\n9,9,2\n")
    Path("c").write_text("x,y\n0,0.5\nnan,nan\n9,8.5\n\n")
    done = cli("check", "x", "--labels=cluster", "--centers=c", "--initial=0,0;50,50;9,9")
    assert done.returncode == 0, done.stdout


def test_names_beside_centers_are_refused_and_not_called_wrong():
    Path("x").write_text("x,group\n0,low\n1,low\n8,high\n9,high\n")
    Path("c").write_text("x\n0.5\n8.5\n")
    with pytest.raises(KMeansError, match='"low" does not say which center'):
        cli("check", "x", "--labels", "group", "--centers", "c")


def test_a_column_of_labels_wins_over_a_file_of_its_name():
    Path("x").write_text("x,cluster\n0,0\n1,0\n8,1\n9,1\n")
    Path("cluster").write_text("0\n1\n0\n1\n")
    assert cli("check", "x", "--labels", "cluster").returncode == 0
    assert cli("check", "x", "--labels", "./cluster", "--columns", "x").returncode == 1


def test_a_missing_number_is_not_the_name_of_a_cluster():
    Path("x").write_text("x\n0\n1\n8\n9\n")
    Path("l").write_text("0\n0\nNaN\nNaN\n")
    assert cli("check", "x", "--labels", "l").stdout.startswith("wrong")


def test_npy_files_of_any_layout_get_the_same_report(tmp_path):
    numpy = need_module("numpy")
    points = numpy.array(iris())
    labels = numpy.repeat([0, 1, 2], 50)
    centers = numpy.array([points[labels == j].mean(axis=0) for j in range(3)])
    expected, reports = check(points, labels=labels, centers=centers), []
    for order, kind in ("C", "i8"), ("F", ">f4"):
        for name, values in {"x": points, "c": centers, "l": labels.astype(kind)}.items():
            numpy.save(tmp_path / name, numpy.asarray(values, order=order))
        words = ["check", "x.npy", "--labels", "l.npy", "--centers", "c.npy"]
        reports.append(cli(*words).stdout)
    assert reports == [f"{expected}\n"] * 2

    points[7, 2] = float("nan")
    numpy.save(tmp_path / "x", points)
    with pytest.raises(KMeansError, match="row 8, column 3"):
        cli(*words)
