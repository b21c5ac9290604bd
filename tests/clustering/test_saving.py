"""A file from the library opens in the commands, and the other way round."""

import json
from dataclasses import replace

import pytest

from kmeans_ref import KMeansError, Rules, kmeans, load

from ..support import DATA, IRIS, cli, iris


@pytest.mark.parametrize(
    "options",
    [
        {"rules": "default"},
        {"rules": "exact"},
        {"rules": "integer-tutorial"},
        {"rules": "r", "max_iterations": 1},
        {"standardize": True},
    ],
    ids=str,
)
def test_a_saved_result_loads_as_an_equal_one(options, tmp_path):
    points = [(0, 7), (2, 1), (3, 1), (9, 0), (10, 3)]
    result = kmeans(points, initial=points[:2], **options)
    result.save(tmp_path / "r.json")
    loaded = load(tmp_path / "r.json")
    assert loaded == result
    assert type(loaded.centers[0][0]) is type(loaded.inertia) is type(result.inertia)
    assert loaded.predict(points) == result.labels
    with pytest.raises(KMeansError, match="has no points"):
        _ = loaded.clusters


def test_the_commands_and_the_library_share_their_files(tmp_path):
    path, result = tmp_path / "r.json", kmeans(iris(), 3, standardize=True)
    path.write_text(cli("fit", IRIS, "-k", 3, "--standardize", "--json").stdout)
    assert load(path) == result
    result.save(path)
    table = tmp_path / "iris.csv"
    table.write_text("".join("{},{},{},{}\n".format(*row) for row in iris()))
    assert tuple(map(int, cli("predict", path, table).stdout.split())) == result.labels
    assert cli("check", table, path).returncode == 0


def test_a_released_file_opens_whole(tmp_path):
    loaded = load(DATA / "format-1.json")
    assert (loaded.centers, loaded.inertia) == (((0, 200), (1, 200)), 4)
    assert loaded.labels == (0, 0, None, 1, 1)
    assert loaded.predict([(0.4, 9000), (0.6, 0)]) == (0, 1)
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (DATA / "format-1.json").read_text()


def test_what_a_file_cannot_hold_is_refused(tmp_path):
    result = kmeans([0, 2, 4], initial=[0, 4], rules=replace(Rules(), ties="last"))
    with pytest.raises(KMeansError, match="only a preset"):
        result.save(tmp_path / "r.json")
    assert list(tmp_path.iterdir()) == []


def test_a_bad_path_or_another_programs_file_is_named(tmp_path):
    (tmp_path / "bare.json").write_text(json.dumps({"labels": [0, 1]}))
    for path, message in (3, "path is 3"), ("none", "cannot read"), ("bare.json", 'no "format"'):
        with pytest.raises(KMeansError, match=message):
            load(tmp_path / path if isinstance(path, str) else path)
