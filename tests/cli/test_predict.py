import json
from contextlib import suppress
from fractions import Fraction
from math import isnan
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, kmeans
from kmeans_ref.clustering.stored import Stored, read_stored
from kmeans_ref.rules import PRESETS

from ..support import DATA, IRIS, iris
from .conftest import run, run_json

FORMAT_1 = DATA / "format-1.json"  # every later version must open it as it is


def predicted(*words):
    return run_json("predict", *words)["labels"]


def test_a_file_of_format_1_opens():
    Path("new.csv").write_text("y;x\n900;0,25\n-5;0,5\n0;0,75\n")
    assert predicted(FORMAT_1, "new.csv") == [0, 0, 1]


@pytest.mark.parametrize("cap", [[], ["--max-iterations", 1]])
@pytest.mark.parametrize("how", [*(f"--rules={name}" for name in PRESETS), "--standardize"])
def test_the_fits_own_file_gets_the_fits_own_labels(how, cap):
    for seed in range(4):
        random = Random(seed)
        rows = [f"{random.randrange(12)},{random.randrange(12)}" for _ in range(80)]
        Path("t.csv").write_text("\n".join(["x,y", "0,0", "3,0", "0,3", "NA,1", *rows]))
        fit = run_json("fit", "t.csv", "--initial", "0,0;3,0;0,3", "--drop-missing", how, *cap)
        assert fit["labels"][3] is None
        assert predicted("fit.json", "t.csv", "--drop-missing") == fit["labels"]


def test_labels_that_are_one_update_old_are_given_again():
    Path("t.csv").write_text("x\n0\n2\n9\n")
    fit = run_json("fit", "t.csv", "--initial", "0;2", "--rules", "r", "--max-iterations", 1)
    assert (fit["centers"], fit["assigned_to"]) == ([[0], [5.5]], [[0], [2]])
    assert predicted("fit.json", "t.csv") == fit["labels"] == [0, 1, 1]


def test_fractions_longer_than_pythons_limit_on_digits_are_stored_and_read():
    Path("t.csv").write_text(f"x\n{'7' * 990}e1000\n0.{'3' * 990}e-1000\n")
    assert len(run_json("fit", "t.csv", "-k", 1, "--rules", "exact")["inertia"]) > 10_000
    ends = int("7" * 990) * 10**1000, Fraction(int("3" * 990), 10**1990)
    assert read_stored("fit.json").inertia == (ends[0] - ends[1]) ** 2 / 2


def test_columns_are_found_by_name_in_any_order():
    Path("t.csv").write_text("x,y\n0,9\n9,0\n")
    run_json("fit", "t.csv", "-k", 2)
    Path("new.csv").write_text("Y,age,x\n1,,8\n8,,1\nNA,,1\n")
    assert run("predict", "fit.json", "new.csv", "--drop-missing")[0] == "1\n0\nNA\n"
    assert predicted("fit.json", "t.csv", "--columns", "y,x") == [0, 1]
    Path("new.csv").write_text("b,a\n1,8\n")
    assert predicted("fit.json", "new.csv", "--columns", "a,b") == [1]
    with pytest.raises(KMeansError, match='no column "x"'):
        predicted("fit.json", "new.csv")
    with pytest.raises(KMeansError, match=r"2 columns, but the table has 1"):
        predicted("fit.json", "new.csv", "--columns", "a")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("t;x\na;980\nb;1.200\n", ["--decimal", ","]),
        ("1,2\n1,9\n", ["--decimal", ","]),
        ("2019,2020\n1,2\n3,4\n", ["--header"]),
        ("0,1\n3,4\n", ["--no-header"]),
    ],
)
def test_a_doubt_that_was_settled_for_the_fit_stays_settled(text, options):
    Path("t.csv").write_text(text)
    assert run_json("fit", "t.csv", "-k", 2, *options)["labels"] == [0, 1]
    assert predicted("fit.json", "t.csv") == [0, 1]


def test_a_new_file_of_the_same_kind_keeps_the_decimal_mark_and_another_kind_does_not():
    Path("t.csv").write_text("t\tx\na\t1,5\nb\t1.200\n")
    run_json("fit", "t.csv", "-k", 2)
    for separator, label in ("\t", 1), (",", 0):
        Path("new.csv").write_text(f"t{separator}x\nc{separator}1.300\n")
        assert predicted("fit.json", "new.csv") == [label]


def test_new_rows_are_written_with_their_labels():
    run_json("fit", "t.csv", "-k", 2)
    Path("new.csv").write_text("y;x\n9,5;9\n")
    assert run("predict", "fit.json", "new.csv", "--output", "new.csv")[0] == ""
    assert Path("new.csv").read_text() == "y;x;cluster\n9,5;9;1\n"


def test_a_result_saved_by_powershell_opens():
    for encoding in ("utf-16", "utf-8-sig"):
        Path("r.json").write_text(FORMAT_1.read_text(), encoding=encoding)
        assert read_stored("r.json") == read_stored(str(FORMAT_1))


def test_another_programs_bare_result_is_read():
    Path("r.json").write_text('{"labels": [1, 2.0, "a", null], "inertia": [0.5], "stop": 7}')
    assert read_stored("r.json") == Stored(labels=(1, 2, "a", None), inertia=0.5)
    Path("r.json").write_text('{"centers": [1, "17/5", NaN, null, "NA"]}')
    (a,), (b,), *empty = read_stored("r.json").centers
    assert (a, b, [isnan(x) for (x,) in empty]) == (1, Fraction(17, 5), [True] * 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "newer"),
        ({"format": "1"}, '"format"'),
        ({"rules": "other"}, '"rules"'),
        ({"columns": None}, '"columns"'),
        ({"centers": []}, '"centers"'),
        ({"centers": [[1, 2], [3]]}, '"centers"'),
        ({"centers": [[1, 2], [3, "1/0"]]}, '"centers"'),
        ({"scaled_centers": [[1, 2], [3, "nan"]]}, '"scaled_centers"'),
        ({"scaled_centers": None}, '"scaled_centers"'),
        ({"scaling": None}, '"scaling"'),
        ({"scaling": {"means": [0, 0], "scales": [1, 0]}}, '"scaling"'),
    ],
)
def test_a_damaged_or_newer_result_is_refused(change, message):
    Path("r.json").write_text(json.dumps({**json.loads(FORMAT_1.read_text()), **change}))
    with pytest.raises(KMeansError, match=message):
        predicted("r.json", "t.csv")


@pytest.mark.parametrize("text", ["", "x,y\n", '{"format": 1, "ru', "[]", "{}", "[" * 100_000])
def test_what_is_no_result_is_refused(text):
    Path("r.json").write_text(text)
    with pytest.raises(KMeansError, match="fit --json"):
        predicted("r.json", "t.csv")


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text("1/e-", max_size=4)


@given(
    st.sampled_from([*json.loads(FORMAT_1.read_text()), "assigned_to", "header"]),
    st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2)),
)
def test_any_damage_gives_labels_or_a_clear_error(key, value):
    Path("r.json").write_text(json.dumps({**json.loads(FORMAT_1.read_text()), key: value}))
    with suppress(KMeansError):
        assert len(predicted("r.json", "t.csv")) == 5


def test_the_output_cannot_replace_the_result():
    Path("model").write_text(kept := run("fit", "t.csv", "-k", 2, "--json")[0])
    with pytest.raises(KMeansError, match="would overwrite the result"):
        run("predict", "model", "t.csv", "--output", "./model")
    assert Path("model").read_text() == kept


def test_a_row_of_blank_cells_keeps_its_place_among_the_labels():
    run_json("fit", "t.csv", "-k", 2)
    Path("new.csv").write_text("x,y\n,\n1,1\n,\n,\n9,9\n,\n")
    assert run("predict", "fit.json", "new.csv")[0] == "NA\n0\nNA\nNA\n1\n"


@pytest.mark.parametrize(
    ("fitted", "new"), [("5%\n90%", "0.05\n0.9"), ("0.05\n0.9", "5%\n90%"), ("$5\n$90", "€5")]
)
def test_new_rows_in_another_unit_are_refused(fitted, new):
    Path("t.csv").write_text(f"x\n{fitted}\n", encoding="utf-8")
    Path("new.csv").write_text(f"x\n{new}\n", encoding="utf-8")
    assert run_json("fit", "t.csv", "-k", 2)["labels"] == predicted("fit.json", "t.csv")
    with pytest.raises(KMeansError, match=r'line 2, column "x" .* in the fit'):
        predicted("fit.json", "new.csv")


@pytest.mark.parametrize("how", ["--standardize", "--rules=exact"])
def test_gaps_in_new_rows_get_the_means_of_the_fit(how):
    Path("t.csv").write_text("x,y\n0,0\n0,-1\n,\n9,9\n9,9\n9,9\n")
    fit = run_json("fit", "t.csv", "-k", 2, "--fill-missing", "--missing", -1, how)
    assert [float(Fraction(x)) for x in fit["fill"]] == [5.4, 6.75]
    assert predicted("fit.json", "t.csv") == fit["labels"]
    assert run_json("check", "t.csv", "fit.json")["verdict"] == "pass"
    Path("new.csv").write_text("x,y\n0,0\n7,-1\n")
    assert predicted("fit.json", "new.csv") == [0, 1]
    assert predicted("fit.json", "new.csv", "--drop-missing") == [0, None]


def test_a_result_without_names_takes_the_usual_columns_of_a_table_that_has_them():
    result = kmeans(iris(), 3)
    result.save("r.json")
    assert predicted("r.json", IRIS) == list(result.labels)
    assert run_json("check", IRIS, "r.json")["verdict"] == "pass"


def test_a_released_result_with_no_label_for_a_blank_row_still_checks():
    Path("t.csv").write_text("x\n1\n\n3\nNA\n9\n")
    stored = {"format": 1, "rules": "default", "columns": ["x"], "centers": [[2], [9]]}
    Path("r.json").write_text(json.dumps({**stored, "labels": [0, 0, None, 1]}))
    assert run_json("check", "t.csv", "r.json")["verdict"] == "pass"


@pytest.mark.parametrize("bad", ["ERR,ERR", "-,-", "lost,broken"])
@pytest.mark.parametrize("line", [2, 3])
def test_a_bad_row_is_an_error_even_right_under_the_header(bad, line):
    run_json("fit", "t.csv", "-k", 2)
    rows = ["x,y", "1,1", "9,9"]
    rows.insert(line - 1, bad)
    Path("new.csv").write_text("\n".join(rows))
    with pytest.raises(KMeansError, match=f'line {line}, column "x" is .*missing') as error:
        predicted("fit.json", "new.csv")
    assert "--skip" not in str(error.value)
    gaps = [f"--missing={cell}" for cell in bad.split(",")]
    assert predicted("fit.json", "new.csv", "--drop-missing", *gaps).index(None) == line - 2


@pytest.mark.parametrize(
    ("text", "columns", "centers", "separator"),
    [
        ("'=x,y\n1,2\n3,4\n9,9\n", ["'=x", "y"], [[2, 3], [9, 9]], ","),
        ("x,y\ncm,kg\n1,2\n3,4\n9,9\n", ["x", "y"], [[2, 3], [9, 9]], ","),
        ("a,1,2,4\nb,3,4,2\nc,9,9,9\n", ["2", "3", "4"], [[2, 3, 3], [9, 9, 9]], ","),
        ("1 12:30\n3 14:45\n9 15:00\n", ["1"], [[2], [9]], " "),
    ],
)
def test_a_released_result_predicts_its_own_file(text, columns, centers, separator):
    stored = {"format": 1, "rules": "default", "columns": columns, "centers": centers}
    Path("r.json").write_text(json.dumps({**stored, "decimal": ".", "separator": separator}))
    Path("t.csv").write_text(text)
    assert predicted("r.json", "t.csv") == [0, 0, 1]
