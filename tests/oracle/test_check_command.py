import json

import pytest

from ..support import IRIS, cli

SHOPS = "size,spend,w\n1,100,1\n2,130,3\n,90,1\n8,900,2\n9,800,0\n7,1000,1\n3,450,1\n"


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
    assert checked(shops, result) == {"verdict": "pass", "causes": [], "findings": []}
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
    assert checked(shops, cut, start)["verdict"] == "early"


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
    assert species.returncode == 1 and species.stdout.startswith("wrong")
    assert 'cluster 0 is "setosa"' in species.stderr


@pytest.mark.parametrize(
    "words, stdin",
    [
        ([], ""),
        (["-", "--labels", "species"], "{}"),
        (["--labels", "nothing"], ""),
        (["-"], "not JSON"),
        (["-"], '{"centers": [[1, 2]]}'),
    ],
)
def test_bad_usage_exits_2_without_a_traceback(words, stdin):
    done = cli("check", IRIS, *words, input=stdin)
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
