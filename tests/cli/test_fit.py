from pathlib import Path
from random import Random

import pytest

from kmeans_ref import KMeansError, Progress, choose, kmeans, load
from kmeans_ref.cli.console import bar

from ..support import IRIS, iris
from .conftest import run, run_json


def test_the_options_reach_the_library():
    stored = run_json("fit", IRIS, "-k", 7, "--seed", 3, "--restarts", 2)
    result = kmeans(iris(), 7, seed=3, restarts=2)
    assert stored["centers"] == list(map(list, result.centers))
    assert (stored["labels"], stored["inertia"]) == (list(result.labels), result.inertia)


def test_under_json_the_columns_are_said_on_standard_error():
    assert "Columns used: x, y\nSkipped: name" in run("fit", "t.csv", "-k", 2, "--json")[1]


def test_exact_rules_give_fractions_of_the_written_decimals():
    Path("t.csv").write_text("x\n3.3\n3.5\n")
    stored = run_json("fit", "t.csv", "-k", 1, "--rules", "exact")
    assert (stored["centers"], stored["inertia"]) == ([["17/5"]], "1/50")


@pytest.mark.parametrize("rules", ["default", "exact"])
def test_an_inertia_beyond_doubles_is_printed_and_stored(rules):
    Path("t.csv").write_text("x,y\n1.5e308,1\n-1.5e308,2\n")
    assert "Inertia" in run("fit", "t.csv", "-k", 1, "--rules", rules)[0]
    expected = "inf" if rules == "default" else f"{9 * 10**616 + 1}/2"
    assert run_json("fit", "t.csv", "-k", 1, "--rules", rules)["inertia"] == expected


def test_a_start_with_a_minus_sign_works_as_typed():
    assert run_json("fit", "t.csv", "--initial", "-3,4;9,9")["labels"] == [0, 0, 1, 1, 1]


def test_weights_count_as_repeated_rows():
    Path("t.csv").write_text("x,n\n0,3\n4,1\n20,4\n")
    stored = run_json("fit", "t.csv", "-k", 2, "--weights", "n")
    assert (stored["columns"], stored["centers"], stored["inertia"]) == (["x"], [[1], [20]], 12)
    assert run("fit", "t.csv", "-k", 2, "--weights", "n")[0].count("50.0%") == 2


def test_standardizing_evens_the_columns_and_reports_in_the_files_units():
    Path("t.csv").write_text("a,b,c\n0,100,7\n0,300,7\n1,100,7\n1,300,7\n")
    start = ("--initial", "0,150,7;1,250,7")
    assert run_json("fit", "t.csv", *start)["labels"] == [0, 1, 0, 1]
    stored = run_json("fit", "t.csv", *start, "--standardize")
    assert stored["scaling"] == {"means": [0.5, 200, 7], "scales": [0.5, 100, 1]}
    assert stored["centers"] == [[0, 200, 7], [1, 200, 7]]
    assert (stored["scaled_centers"], stored["inertia"]) == ([[-1, 0, 0], [1, 0, 0]], 4)


def test_row_order_changes_no_bit_of_a_standardized_fit():
    header, *rows = IRIS.read_text().splitlines()
    Random(0).shuffle(rows)
    Path("t.csv").write_text("\n".join([header, *rows]))
    first, second = (run_json("fit", path, "-k", 4, "--standardize") for path in (IRIS, "t.csv"))
    assert {**first, "labels": None} == {**second, "labels": None}


def test_an_empty_cluster_and_a_short_run_are_said_aloud():
    _, notes = run("fit", "t.csv", "--initial", "1,1;1,3;99,99", "--max-iterations", 1, "--json")
    assert "cluster 2 is empty" in notes
    assert "cut short" in notes


def test_the_output_may_be_the_input_and_a_second_fit_ignores_the_first_ones_labels():
    for _ in range(2):
        run("fit", "t.csv", "-k", 2, "--output", "t.csv")
    assert Path("t.csv").read_text().startswith("name,x,y,cluster,cluster_2\nA,1,1,0,0\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "choose t.csv"),
        ("-k 0", "from 1 to 10,000"),
        ("-k 10001", "from 1 to 10,000"),
        ("-k 6", "5 distinct"),
        ("-k 2 --rules r", "give --initial"),
        ("-k 2 --rules exact --standardize", "--rules default only"),
        ("-k 3 --initial 1,1;2,2", "k is 3"),
        ("--initial 1;2", r"has 2 columns \(x, y\)"),
        ("--initial 1,a", '--initial has "a"'),
        ("--initial 1,1e999999999 --rules exact", "exponent"),
        ("--initial 1,1;99,99 --rules r", "empty"),
        ("-k 2 --weights w", 'no column "w"'),
        ("-k 2 --encoding klingon", "--encoding klingon is unknown"),
    ],
)
def test_a_refused_run_names_the_cause_and_leaves_its_output_alone(options, message):
    before = Path("t.csv").read_bytes()
    with pytest.raises(KMeansError, match=message):
        run("fit", "t.csv", *options.split(), "--output", "t.csv")
    assert Path("t.csv").read_bytes() == before


def test_choose_prints_what_the_library_finds():
    choice = choose(iris(), range(2, 5))
    printed = run_json("choose", IRIS, "--max-k", 4)
    assert (printed["k"], printed["rows"]) == (choice.k, [vars(row) for row in choice.rows])
    assert run("choose", IRIS, "--max-k", 4)[0] == f"{choice}\n"


def test_choose_standardizes_as_fit_does():
    row = run_json("choose", IRIS, "--max-k", 2, "--standardize")["rows"][0]
    assert row["inertia"] == run_json("fit", IRIS, "-k", 2, "--standardize")["inertia"]


def test_the_bar_keeps_its_length():
    for progress in (Progress("a", 0, 3), Progress("a", 9, 3), Progress("a", 5, None)):
        assert {bar(progress, tenths / 10).index("]") for tenths in range(50)} == {21}


def test_repeated_column_options_add_up():
    Path("t.csv").write_text("a,b,c\n1,2,3\n4,5,7\n")
    assert run_json("fit", "t.csv", "-k", 1, "--ignore", "a", "--ignore", "b")["columns"] == ["c"]
    both = run_json("fit", "t.csv", "-k", 1, "--columns", "c", "--columns", "a")
    assert both["columns"] == ["c", "a"]


def test_a_workbook_is_not_overwritten_with_text():
    Path("book.xlsx").write_bytes(b"PK")
    with pytest.raises(KMeansError, match=r"end it in \.csv"):
        run("fit", "t.csv", "-k", 2, "--output", "book.xlsx")
    assert Path("book.xlsx").read_bytes() == b"PK"


def test_the_suggested_command_quotes_a_name_with_a_space():
    with pytest.raises(KMeansError, match=r'choose "my file\.csv"'):
        run("fit", "my file.csv")


def test_a_cluster_of_one_or_two_rows_is_noted():
    Path("t.csv").write_text("x\n1\n2\n3\n4\n5\n6\n500\n900\n901\n")
    _, notes = run("fit", "t.csv", "-k", 3)
    assert "cluster 1 is a single row" in notes
    assert "cluster 2 is only two rows" in notes


def test_save_writes_what_json_prints_and_still_prints_the_summary():
    out, notes = run("fit", "t.csv", "-k", 2, "--save", "r.json")
    assert (out, notes) == (run("fit", "t.csv", "-k", 2)[0], "Wrote r.json\n")
    assert Path("r.json").read_text() == run("fit", "t.csv", "-k", 2, "--json")[0]
    assert run("predict", "r.json", "t.csv")[0].split() == list("00111")


def test_save_replaces_an_earlier_result_or_an_empty_file():
    Path("r").touch()
    for k in 2, 3:
        run("fit", "t.csv", "-k", k, "--save", "r")
        assert len(load("r").centers) == k


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--save ./t.csv", "--save and FILE"),
        ("--save other.csv", "not a stored result"),
        ("--save theirs.json", "not a stored result"),
        ("--save new.csv --output new.csv", "--save and --output"),
        ("--save new.svg --plot new.svg", "--save and --plot"),
        ("--save -", "give --json"),
        ("--save .", "not of a folder"),
        ("--save nowhere/r.json", "no folder nowhere"),
        ("--save r.json -k 6", "5 distinct"),
    ],
)
def test_a_refused_save_changes_no_file(options, message):
    run("fit", "t.csv", "-k", 2, "--save", "r.json", "--output", "other.csv")
    Path("theirs.json").write_text('{"labels": [0, 0, 1, 1, 1]}')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(KMeansError, match=message):
        run("fit", "t.csv", "-k", 3, *options.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
