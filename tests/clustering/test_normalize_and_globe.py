"""`normalize` and `globe` work wherever `standardize` does."""

import hashlib
import json
import math
import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import KMeansError, choose, kmeans, load, save_plot
from kmeans_ref.clustering.degrees import angle_of, sine_and_cosine

from ..support import DATA, cli, iris, need_module

RANDOM = Random(0)
FIJI = [(-17 + RANDOM.uniform(-2, 2), (359 + i / 10) % 360 - 180) for i in range(21)]
POLE = [(88 + RANDOM.random(), 18.0 * i - 180) for i in range(20)]
ROME = [(42 + RANDOM.uniform(-1, 1), 12 + RANDOM.uniform(-1, 1)) for _ in range(20)]
PLACES = FIJI + POLE + ROME


def groups(labels):
    return sorted(sorted(i for i, label in enumerate(labels) if label == j) for j in set(labels))


def on_sphere(latitude, longitude):
    a, b = math.radians(latitude), math.radians(longitude)
    return math.cos(a) * math.cos(b), math.cos(a) * math.sin(b), math.sin(a)


@given(st.floats(-360, 360))
def test_sines_and_angles_agree_with_math(degrees):
    sine, cosine = sine_and_cosine(degrees)
    radians = math.radians(degrees)
    assert (sine, cosine) == pytest.approx((math.sin(radians), math.cos(radians)), abs=1e-15)
    assert (angle_of(cosine, sine) - degrees + 180) % 360 == pytest.approx(180, abs=1e-9)


def test_sines_and_angles_are_the_same_bits_on_every_python():
    values = [(sine_and_cosine(i * 0.37 - 360), angle_of(i - 999.5, 333)) for i in range(1900)]
    assert hashlib.sha256(repr(values).encode()).hexdigest()[:16] == "9d8a1ff28c9a3bc1"


def test_groups_across_the_date_line_and_around_a_pole_stay_whole():
    result = kmeans(PLACES, 3, globe=True)
    assert groups(result.labels) == [[*range(21)], [*range(21, 41)], [*range(41, 61)]]
    assert groups(kmeans(PLACES, 3).labels) != groups(result.labels)
    fiji, pole, _ = (result.centers[j] for j in result.predict([(-17, 180), (90, 0), (42, 12)]))
    assert abs(fiji[1]) > 179.9 and pole[0] > 89.5
    assert choose(PLACES, range(2, 6), globe=True).k == 3


@pytest.mark.parametrize("option", ["normalize", "globe"])
def test_scikit_learn_takes_the_same_steps_on_the_same_unit_vectors(option):
    numpy, cluster = need_module("numpy"), need_module("sklearn.cluster")
    if option == "globe":
        points = [(RANDOM.uniform(-90, 90), RANDOM.uniform(-180, 180)) for _ in range(300)]
        units = numpy.array([on_sphere(*point) for point in points])
    else:
        points = iris()
        units = need_module("sklearn.preprocessing").normalize(points)
    theirs = cluster.KMeans(4, init=units[::40][:4], n_init=1, tol=0).fit(units)
    ours = kmeans(points, initial=points[::40][:4], **{option: True})
    assert list(ours.labels) == list(theirs.labels_)
    assert ours.inertia == pytest.approx(theirs.inertia_)
    shown = [on_sphere(*center) for center in ours.centers] if option == "globe" else ours.centers
    lengths = numpy.linalg.norm(theirs.cluster_centers_, axis=1, keepdims=True)
    assert numpy.allclose(shown, theirs.cluster_centers_ / (lengths if option == "globe" else 1))


def test_only_the_direction_of_a_row_counts_at_any_size():
    result = kmeans([(3, 4), (3e-320, 4e-320), (3e307, 4e307), (-1, 0)], 2, normalize=True)
    assert result.labels == (1, 1, 1, 0) and result.centers[1] == pytest.approx((0.6, 0.8), 1e-3)


@pytest.mark.parametrize(
    "points, options, said",
    [
        ([(1, 1), (0, 0)], {"normalize": True}, "row 2 is all zeros"),
        ([(1, 1), (120, 40)], {"globe": True}, "row 2 has the latitude 120"),
        ([(1, 1, 1)], {"globe": True}, "two columns"),
        ([(1, 1)], {"globe": True, "standardize": True}, "standardize and globe"),
        ([(1, 1)], {"normalize": True, "rules": "exact"}, "normalize rounds"),
    ],
)
def test_what_cannot_be_scaled_is_named(points, options, said):
    with pytest.raises(KMeansError, match=said):
        kmeans(points, 1, **options)


@pytest.fixture
def table(tmp_path):
    rows = (
        f"{longitude},{i % 7 or ''},{latitude}\n" for i, (latitude, longitude) in enumerate(PLACES)
    )
    (tmp_path / "places.csv").write_text("Longitude,depth,Latitude\n" + "".join(rows))
    return tmp_path / "places.csv"


@pytest.mark.parametrize("words", [["--globe"], ["--normalize", "--columns", "latitude,longitude"]])
def test_the_commands_store_format_2_and_predict_check_and_draw_it(words, table, tmp_path):
    done = cli(
        "fit", table, "-k", 3, "--json", *words, "--plot", tmp_path / "run.html", "--explain"
    )
    stored, path, option = json.loads(done.stdout), tmp_path / "r.json", words[0][2:]
    assert (stored["format"], stored["scaling"]) == (2, option)
    assert stored["columns"] == ["Latitude", "Longitude"]
    path.write_text(done.stdout)
    result = kmeans(PLACES, 3, **{option: True})
    assert load(path) == result and load(path).predict(PLACES) == result.labels
    assert tuple(map(int, cli("predict", path, table).stdout.split())) == result.labels
    assert cli("check", table, path).returncode == 0
    for key in "centers", "scaled_centers":
        path.write_text(json.dumps({**stored, key: stored[key][::-1]}))
        assert cli("check", table, path).returncode == 1
    path.write_text(json.dumps({**stored, "format": 1}))
    with pytest.raises(KMeansError, match="damaged"):
        load(path)


def test_the_first_file_of_format_2_opens_whole(tmp_path):
    loaded = load(DATA / "format-2.json")
    assert loaded.centers == ((0, 180), (0, 10)) and loaded.predict([(5, -170), (5, 5)]) == (0, 1)
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (DATA / "format-2.json").read_text()


def test_a_map_of_the_pacific_is_not_cut_at_the_date_line(tmp_path):
    save_plot(kmeans(FIJI, 2, globe=True), tmp_path / "map.svg")
    ticks = [
        float(x) for x in re.findall(r">(\d{3}(?:\.\d+)?)<", (tmp_path / "map.svg").read_text())
    ]
    assert 178 <= min(ticks) < 180 < max(ticks) <= 182


def test_places_without_globe_get_a_note_and_unnamed_ones_need_their_order(table, tmp_path):
    assert "--globe" in cli("fit", table, "-k", 2, "--ignore", "depth").stderr
    (tmp_path / "bare.csv").write_text("x,y\n179.9,1\n-179.9,1\n0,1\n")
    assert "--columns" in cli("fit", tmp_path / "bare.csv", "-k", 2, "--globe").stderr
    done = cli("fit", tmp_path / "bare.csv", "-k", 2, "--globe", "--columns", "y,x", "--json")
    assert json.loads(done.stdout)["labels"] == [0, 0, 1]


def test_the_note_on_scale_names_all_the_columns_that_decide(tmp_path):
    rows = (f"{20 + i % 40},{i * 7919 % 90_001},{i * 6271 % 80_021}\n" for i in range(99))
    (tmp_path / "bank.csv").write_text("age,balance,salary\n" + "".join(rows))
    assert '"balance", "salary" hold 100%' in cli("fit", tmp_path / "bank.csv", "-k", 2).stderr


def test_a_loaded_result_fills_gaps_as_the_command_does(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,0\n1,90\n1,100\n1,\n")
    (tmp_path / "r.json").write_text(
        cli("fit", tmp_path / "t.csv", "-k", 2, "--fill-missing", "--json").stdout
    )
    printed = cli("predict", tmp_path / "r.json", tmp_path / "t.csv").stdout.split()
    assert (
        load(tmp_path / "r.json").predict([(1, math.nan), (1, None)])
        == (int(printed[3]),) * 2
        == (1, 1)
    )


@pytest.mark.parametrize(
    "text, noted",
    [
        ("x,y 0,0 1,1.9", ""),
        ("x,y 0,0 1,3", '"y" holds 90%'),
        ("x 0 1", ""),
        ("LAT,lng 0,0 1,9", ""),
    ],
)
def test_one_column_is_noted_once_it_holds_over_four_fifths_of_the_variance(text, noted):
    said = cli("fit", "-", "-k", 1, input=text.replace(" ", "\n")).stderr
    assert noted in said and ("--standardize" in said) == bool(noted)
