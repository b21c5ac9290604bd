"""What `fit` prints for a person."""

from pathlib import Path
from random import Random

import pytest

from kmeans_ref import KMeansError

from .conftest import run, run_json


def table_of(text):
    return [line.split() for line in text.splitlines()]


def test_the_summary_shows_columns_sizes_shares_spreads_and_centers():
    # The spreads are sqrt(2 / 2) and sqrt(8 / 3), and sqrt((76.8 + 107.2) / 5) for all.
    assert run("fit", "t.csv", "--initial", "1,1;9,9") == (
        "Columns used: x, y\n"
        "Skipped: name (no numbers)\n\n"
        "cluster  size   share  spread    x    y  most typical\n"
        "      0     2   40.0%       1    1    2             A\n"
        "      1     3   60.0%   1.633    9   11             E\n"
        "    all     5  100.0%   6.066  5.8  7.4             C\n\n"
        "What sets each cluster apart, in standard deviations from the overall mean:\n"
        "      0  x -1.2, y -1.2\n"
        "      1  x +0.8, y +0.8\n\n"
        "Inertia 10; converged after 2 iterations.\n",
        "",
    )


def test_centers_far_from_zero_are_shown_with_the_digits_that_tell_them_apart():
    Path("t.csv").write_text("x\n1000000000.25\n1000000000.75\n")
    assert "1000000000.25" in run("fit", "t.csv", "-k", 2)[0]


@pytest.mark.parametrize(
    ("text", "typical"),
    [
        ("town,name,x\nUlm,A,0\nBonn,B,NA\nKiel,C,4\nJena,D,9\n", "C"),
        ("shop_id,kind,x\n71,a,0\n72,a,NA\n73,a,4\n74,b,9\n", "shop_id 73"),
        ("\nx\n0\nNA\n4\n9\n", "line 5"),
    ],
)
def test_the_most_typical_row_goes_by_its_name_its_id_or_its_line(text, typical):
    Path("t.csv").write_text(text)
    assert f"  {typical}\n" in run("fit", "t.csv", "-k", 1, "--drop-missing")[0]


def test_the_most_typical_row_is_nearest_in_the_standardized_units():
    Path("t.csv").write_text("t,a,b\nA,0,1000\nB,10,1000\nC,5,1100\nD,5,0\nE,5,1900\n")
    assert table_of(run("fit", "t.csv", "-k", 1)[0])[4][-1] == "A"
    assert table_of(run("fit", "t.csv", "-k", 1, "--standardize")[0])[4][-1] == "C"


def test_the_row_for_all_the_data_is_weighted():
    Path("t.csv").write_text("x,n\n0,3\n4,1\n")
    rows = table_of(run("fit", "t.csv", "-k", 2, "--weights", "n")[0])
    assert ["all", "2", "100.0%", "1.732", "1", "line", "2"] in rows


@pytest.mark.parametrize(("d", "k"), [(3, 2), (9, 12), (12, 9)])
def test_the_summary_fits_80_columns_and_shows_every_column(d, k):
    random, names = Random(0), [f"{'measure' * (j % 3)}_{chr(97 + j % 26)}{j}" for j in range(d)]
    rows = [[f"{'long name ' * 9}{i}", *(random.random() for _ in names)] for i in range(15)]
    Path("t.csv").write_text("\n".join(",".join(map(str, r)) for r in [["t", *names], *rows]))
    out, _ = run("fit", "t.csv", "-k", k, "--by", "t")
    assert max(map(len, out.splitlines())) <= 80
    assert set(names) <= set(out.split("\n\n", 1)[1].split())


def write(header, rows):
    Path("t.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def fit(options):
    return run("fit", "t.csv", *options.split())[0]


def section(text, title):
    """The words of each line under this title."""
    (part,) = [part for part in text.split("\n\n") if part.startswith(title)]
    return table_of(part.replace(",", ""))[1:]


@pytest.mark.parametrize("scaling", ["", "--standardize"])
def test_the_three_columns_farthest_from_the_mean_set_a_cluster_apart(scaling):
    # Each column is ±m between the clusters and ±s within them, which gives m / sqrt(m² + s²).
    parts = [(7, 24), (3, 4), (-4, 3), (50, 0), (0, 0)]
    rows = [[a * m + b * s for m, s in parts] for a in (1, -1) for b in (1, -1)]
    write("a,b,c,d,same", rows)
    out = fit(f"--initial 7,3,-4,50,0;-7,-3,4,-50,0 {scaling}")
    assert section(out, "What sets") == table_of("0 d +1.0 c -0.8 b +0.6\n1 d -1.0 c +0.8 b -0.6")


def test_weights_count_in_what_sets_a_cluster_apart():
    write("x,n", [(0, 4), (5, 1)])  # The mean is 1, and the standard deviation is 2.
    assert section(fit("-k 2 --weights n"), "What sets") == table_of("0 x -0.5\n1 x +2.0")


def test_a_cluster_in_the_middle_and_an_empty_one_have_nothing_that_sets_them_apart():
    write("x", [[-9], [0], [9]])
    assert "1  (near the mean in every column)\n      2  x +1.2\n      3  (empty)" in fit(
        "--initial=-9;0;9;99"
    )


@pytest.mark.parametrize(
    ("size", "rules"), [("1.5e308", "default"), ("1e-320", "default"), ("1e400", "exact")]
)
def test_what_sets_a_cluster_apart_is_the_same_in_any_units(size, rules):
    write("x", [[f"-{size}"], [size]])
    assert section(fit(f"-k 2 --rules {rules}"), "What sets") == table_of("0 x -1.0\n1 x +1.0")


@pytest.mark.parametrize(("d", "has_centers"), [(12, True), (13, False)])
def test_the_centers_are_left_out_beyond_twelve_columns(d, has_centers):
    write(",".join(f"x{j}" for j in range(d)), [[1234] * d, [5678] * d])
    assert ("5678" in fit("-k 2")) == has_centers


def test_256_columns_and_20_clusters_take_under_60_lines():
    random = Random(0)
    names = ["".join(random.sample("abcdefghklm", 8)) for _ in range(256)]
    write(",".join(names), [[9.5 * (j == i) + i % 2 / 8 for j in range(256)] for i in range(20)])
    out = fit("-k 20")
    assert len(out.splitlines()) < 60
    assert max(map(len, out.splitlines())) <= 80
    assert "and more, 256 in all" in out
    assert {line[1] for line in section(out, "What sets")} == set(names[:20])


def test_by_gives_the_shares_within_each_cluster_and_is_not_clustered():
    write("x,kind", [(1, 10), (2, 10), (3, 8), (50, 8), (51, 8)])
    out = fit("-k 2 --by KIND")
    assert "Columns used: x\nSkipped: kind (--by)" in out
    shares = "cluster 8 10\n0 33.3% 66.7%\n1 100.0% -\nall 60.0% 40.0%"
    assert section(out, "Shares of kind") == table_of(shares)
    notes = run("fit", "t.csv", "-k", 2, "--by", "kind", "--json")[1]
    assert "Skipped: kind (--by)" in notes
    assert "66.7%" in notes


@pytest.mark.parametrize("options", ["", "--columns x,spend", "--ignore spend", "--by spend"])
def test_by_may_be_repeated_and_none_of_its_columns_is_clustered(options):
    write("x,spend,region", [(i // 20 * 9.5, 100 * i, "ns"[i // 30]) for i in range(40)])
    words = f"-k 2 --by spend --by region {options}"
    assert run_json("fit", "t.csv", *words.split())["columns"] == ["x"]
    out = fit(words)
    assert section(out, "Mean of spend")[1:] == table_of("0 950\n1 2950\nall 1950")
    assert section(out, "Shares of region")[1:3] == table_of("0 100.0% -\n1 50.0% 50.0%")


def test_weights_count_in_by_as_repeated_rows_do():
    rows = [(i // 15 * 9.5, i * i, "ab"[i % 2], 1 + i % 4) for i in range(30)]
    write("x,v,kind,n", rows)
    weighted = fit("-k 2 --by v --by kind --weights n")
    unweighted = fit("-k 2 --by v --by kind --ignore n")
    write("x,v,kind", [row[:3] for row in rows for _ in range(row[3])])
    for title in "Mean of v", "Shares of kind":
        repeated = section(fit("-k 2 --by v --by kind"), title)
        assert section(weighted, title) == repeated != section(unweighted, title)


def test_a_mean_leaves_out_gaps_and_dropped_rows():
    rows = [("NA", 5000), (0, -999), (9, ""), *((0, f"${i}") for i in range(21))]
    write("x,v", rows)
    out = fit("-k 2 --by v --drop-missing --missing=-999")
    means = section(out, "Mean of v in each cluster, without its gaps (2)")
    assert means[1:] == table_of("0 10\n1 -\nall 10")


def test_a_mean_follows_the_decimal_mark_of_the_table():
    Path("t.csv").write_text("x;v\n" + "".join(f"0,5;{i},250\n" for i in range(1, 22)))
    assert section(fit("-k 1 --by v"), "Mean of v")[-1] == ["all", "11.25"]


def test_by_takes_the_rare_values_together():
    write("x,t", [(i, f"n{i}") for i in range(30)])
    out = fit("-k 1 --by t")
    assert "(11 others)" in out
    assert (out.count("36.7%"), out.count(" 3.3%")) == (2, 2 * 19)  # in the cluster, and in all


def test_by_names_a_column_that_is_not_there():
    with pytest.raises(KMeansError, match='no column "z"'):
        fit("-k 2 --by name --by z")


def test_places_have_centers_in_degrees_and_spreads_in_kilometres():
    # A degree of a great circle is 111.19 km. All four lie 1° or 30° from 0°, 180°.
    write("lon,lat", [(179, 0), (-179, 0), (180, 30), (180, -30)])
    out = fit("-k 1 --globe")
    assert section(out, "cluster")[-1][:6] == ["all", "4", "100.0%", "2360", "0", "180"]
    assert "Centers are in degrees, and spreads in kilometres" in out
    assert "standardized" not in out


def test_weights_count_in_the_center_and_the_spread_of_places():
    # The center is at atan(3 / 4) = 36.87°, and sqrt((4 · 36.87² + 3 · 53.13²) / 7) is 44.57°.
    write("lat,lon,n", [(0, 0, 4), (0, 90, 3)])
    rows = section(fit("--initial 0,0;0,90 --globe --weights n"), "cluster")
    assert [row[3:6] for row in rows] == table_of("0 0 0\n0 0 90\n4956 0 36.8699")


def test_places_whose_mean_is_the_middle_of_the_earth_have_a_summary():
    write("lat,lon", [(90, 0), (-90, 0)])
    assert section(fit("-k 1 --globe"), "cluster")[0][3] == "10008"  # a quarter of a great circle


def test_directions_are_measured_on_the_rows_of_length_1():
    write("a,b", [(30, 40), (3, -4), (-6, 8), (-0.3, -0.4)])
    out = fit("--initial=1,0;-1,0 --normalize")
    assert [row[3:6] for row in section(out, "cluster")] == table_of("0.8 0.6 0\n0.8 -0.6 0\n1 0 0")
    assert section(out, "What sets") == table_of("0 a +1.0\n1 a -1.0")
    assert "scaled to length 1" in out
    assert "standardized" not in out
