"""`choose`: inertia and silhouette for each k."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from hypothesis import given

from kmeans_ref import KMeansError, choose, kmeans
from kmeans_ref.search.find import search

from ..cli.conftest import run_json
from ..strategies import problems
from ..support import iris, need_module
from .samples import cloud, distinct, squares

THREE = [(0, 0), (4, 0), (0, 4)]


def bells(n, d, seed, groups=1, apart=0):
    """n normal points of deviation 1, around middles that are themselves normal."""
    normal = Random(seed).gauss
    middles = [[normal(0, apart) for _ in range(d)] for _ in range(groups)]
    return [[normal(x, 1) for x in middles[i % groups]] for i in range(n)]


def test_silhouettes_by_hand():
    one, two, three = choose([0, 2, 10], [3, 1, 2, 2, 4]).rows
    assert (one.k, one.inertia, one.silhouette) == (1, 56, None)
    assert two.silhouette == pytest.approx((8 / 10 + 6 / 8 + 0) / 3, abs=1e-12)
    assert (three.k, three.inertia, three.silhouette) == (3, 0, 0)


@pytest.mark.slow
def test_silhouettes_equal_scikit_learns():
    theirs = need_module("sklearn.metrics").silhouette_score
    for points in iris(), [*cloud(30, 2, 0), (9, 9)], [(i % 5, i % 3) for i in range(40)]:
        for row in choose(points, range(2, 6)).rows:
            result = kmeans(points, row.k)
            assert row.inertia == result.inertia
            assert row.silhouette == pytest.approx(theirs(points, result.labels), abs=1e-9)


@pytest.mark.slow
def test_a_large_input_is_sampled_closely_and_says_so():
    theirs = need_module("sklearn.metrics").silhouette_score
    points = [*squares(4000, THREE, 0), (900, 900)]
    choice = choose(points, [2, 4, 6])
    assert choice.sampled and "sample" in str(choice)
    for row in choice.rows:
        true = theirs(points, kmeans(points, row.k).labels)
        assert row.silhouette == pytest.approx(true, abs=0.02)


@given(problems(most=9))
def test_every_possible_k_gets_a_row_and_the_highest_silhouette_wins(problem):
    points, _, weights = problem
    choice = choose(points, range(1, 10**12), weights=weights)
    assert [row.k for row in choice.rows] == list(range(1, distinct(points, weights) + 1))
    inertias, scores = zip(*[(row.inertia, row.silhouette) for row in choice.rows])
    assert list(inertias) == sorted(inertias, reverse=True)
    assert all(-1 <= score <= 1 for score in scores[1:])
    assert choice.k == 1 + scores.index(max(scores[1:], default=None))


def test_inertia_never_rises_even_after_unlucky_searches(monkeypatch):
    def careless(distinct, k, seed):
        return search(distinct, k, k, start="random", refine=False)

    points, ks = (
        squares(60, [(30 * i, 30 * j) for i in range(3) for j in range(3)], 0),
        range(2, 25),
    )
    unlucky = [kmeans(points, k, initial="random", refine=False, seed=k).inertia for k in ks]
    assert unlucky != sorted(unlucky, reverse=True)
    monkeypatch.setattr(import_module("kmeans_ref.search.sweep"), "search", careless)
    inertias = [row.inertia for row in choose(points, ks).rows]
    assert inertias == sorted(inertias, reverse=True)


def test_whole_weights_equal_repeats_and_small_ones_count_from_the_lightest():
    points, ks = cloud(20, 2, 1), range(2, 5)
    weights = [2 + i % 3 for i in range(20)]
    rows = [point for point, weight in zip(points, weights) for _ in range(weight)]
    assert choose(points, ks, weights=weights) == choose(rows[::-1], ks)
    light = choose(points, ks, weights=[1e-3] * 20)
    assert [r.silhouette for r in light.rows] == [r.silhouette for r in choose(points, ks).rows]


@pytest.mark.parametrize(
    ("points", "k"), [(squares(90, THREE, 0), 3), ([1, 2, 3, 11, 12, 13], 2), (iris(), 2)]
)
def test_real_groups_are_found_without_a_note(points, k):
    choice = choose(points, range(2, 7))
    assert (choice.k, choice.structured, choice.sampled, choice.notes) == (k, True, False, ())
    assert pickle.loads(pickle.dumps(choice)) == choice


@pytest.mark.parametrize(
    "points",
    [*(cloud(200, d, d) for d in (1, 2, 8)), [(x + y / 5, x) for x, y in cloud(200, 2, 0)]],
    ids=["line", "square", "cube", "slanted"],
)
def test_noise_shows_no_structure(points):
    choice = choose(points, range(2, 7))
    assert not choice.structured and "No k shows real structure" in str(choice)


@pytest.mark.parametrize(("n", "last"), [(12, 10), (241, 10), (242, 11), (1800, 30), (9000, 30)])
def test_the_default_range_grows_with_the_rows(n, last):
    rows = choose([i % 31 for i in range(n)]).rows
    assert [row.k for row in rows] == list(range(2, last + 1))


@pytest.mark.slow
def test_fifteen_groups_are_found_by_default():
    assert choose(squares(600, [(4 * i, 4 * j) for i in range(5) for j in range(3)], 0)).k == 15


def test_quick_rows_are_close_to_those_of_a_full_search():
    points = squares(1200, THREE, 0)
    quick, full = choose(points), choose(points, [2, 3, 6])
    assert (quick.k, quick.sampled, quick.structured) == (full.k, True, True) == (3, True, True)
    assert "sample" in str(quick) and not full.sampled
    for row in full.rows:
        assert quick.rows[row.k - 2].inertia == pytest.approx(row.inertia, rel=0.05)
        assert quick.rows[row.k - 2].silhouette == pytest.approx(row.silhouette, abs=0.03)
    inertias = [row.inertia for row in quick.rows]
    assert inertias == sorted(inertias, reverse=True)


@pytest.mark.slow
def test_quick_rows_are_measured_on_every_point():
    """In many dimensions the means of a coreset's cells would lose much of the inertia."""
    points, weights = bells(3000, 8, 0, groups=4, apart=9), [0.5, 1.25, 3] * 1000
    choice, result = choose(points, weights=weights), kmeans(points, 4, weights=weights)
    assert (choice.k, choice.rows[2].inertia) == (4, result.inertia)
    assert choice.rows[2].smallest == sum(weights) / 4


@pytest.mark.slow
def test_five_far_rows_among_fifty_thousand_still_show():
    points = [*squares(50_000, THREE, 0), *[(200 + i, 200) for i in range(5)]]
    choice = choose(points)
    assert (choice.k, choice.rows[2].smallest, choice.sampled) == (4, 5, True)


@pytest.mark.slow
def test_a_quick_choice_does_not_depend_on_row_order_or_the_executor():
    points = squares(1100, THREE, 1)
    with ThreadPoolExecutor(2) as executor:
        assert choose(points[::-1], executor=executor) == choose(points)
    assert choose(points, seed=1) != choose(points)


def test_given_ks_a_large_table_is_searched_in_full():
    points = cloud(1100, 2, 0)
    choice = choose(points, [7], seed=3)
    assert (choice.rows[0].inertia, choice.sampled) == (kmeans(points, 7, seed=3).inertia, False)


def test_a_sharp_elbow_is_named_where_it_differs_from_the_suggestion():
    two_sets = [(far + x, y) for far in (0, 200) for x in (0, 4) for y in (0, 4)]
    choice = choose(squares(160, two_sets, 0))
    assert (choice.k, choice.elbow) == (2, 8)
    assert choice.notes == ("The inertia has a sharp elbow at k = 8, so try that too.",)
    same = choose(squares(90, THREE, 0))
    assert (same.k, same.elbow, same.notes) == (3, 3, ())


def test_an_elbow_needs_a_sharp_bend_and_both_neighbors():
    assert choose(cloud(100, 3, 0)).elbow is None
    assert choose(squares(90, THREE, 0), [2, 3, 5]).elbow is None


@pytest.mark.slow
def test_groups_among_embeddings_are_not_denied():
    points = bells(300, 256, 0, groups=6, apart=0.35)
    labels = kmeans(points, 6, normalize=True).labels
    assert labels == labels[:6] * 50
    choice = choose(points, [5, 6, 7], normalize=True)
    assert (choice.k, choice.structured) == (6, True)
    assert choice.rows[1].silhouette < 0.1


@pytest.mark.slow
@pytest.mark.parametrize("d", [3, 16, 64, 256])
def test_noise_is_denied_in_any_number_of_dimensions(d):
    assert not choose(cloud(300, d, d), range(2, 7)).structured
    assert not choose(bells(300, d, d), range(2, 7), normalize=d > 3).structured


def test_columns_that_repeat_others_do_not_shrink_the_margin_for_luck():
    for seed in range(6):
        assert not choose([point * 40 for point in cloud(60, 2, seed)], range(2, 6)).structured


def test_the_command_takes_weights_and_a_seed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    points, weights = cloud(60, 6, 0), [1 + i % 4 for i in range(60)]
    lines = [",".join(map(str, (*point, w))) for point, w in zip(points, weights)]
    Path("t.csv").write_text("\n".join(["a,b,c,d,e,f,w", *lines]))
    printed = run_json("choose", "t.csv", "--weights", "w", "--seed", 5)["rows"]
    assert printed == [asdict(row) for row in choose(points, weights=weights, seed=5).rows]
    assert printed != [asdict(row) for row in choose(points, weights=weights).rows]


@pytest.mark.parametrize(
    ("option", "rows"),
    [
        ("normalize", [(x * size, y * size) for x, y in [(9, 1), (1, 9)] for size in (1, 9, 99)]),
        ("globe", [(0, 179), (1, -179), (2, 180), (0, 10), (1, 11), (2, 12)]),
    ],
)
def test_the_command_chooses_among_directions_and_places(option, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("lon,lat\n" + "".join(f"{b},{a}\n" for a, b in rows))
    printed = run_json("choose", "t.csv", f"--{option}")
    assert (printed["k"], printed["rows"][0]["smallest"]) == (2, 3)
    inertia = kmeans(rows, 2, **{option: True}).inertia
    assert printed["rows"][0]["inertia"] == pytest.approx(inertia)


def test_a_best_k_at_the_end_of_the_range_is_pointed_out():
    points = squares(30, THREE, 0)
    assert choose(points, [2, 3]).at_limit and not choose(points, [2, 3, 4]).at_limit
    assert "k = 3 is the last that was tried" in str(choose(points, [2, 3]))
    assert not choose([0, 0, 5, 5]).at_limit  # no larger k is possible


def test_a_close_runner_up_is_named():
    """Four pairs score about 1 - 3 / 15, and two pairs of pairs about 1 - 11 / 55."""
    choice = choose([x + gap for x in (0, 15, 55, 70) for gap in (0, 3)], [2, 3, 4])
    scores = {row.k: row.silhouette for row in choice.rows}
    assert scores[4] == pytest.approx(1 - (3 / 13.5 + 3 / 16.5) / 2)
    assert {choice.k, choice.runner_up} == {2, 4}
    assert choose(squares(30, THREE, 0), [2, 3, 4]).runner_up is None


def test_each_row_counts_its_smallest_cluster_by_weight():
    points = [0, 1, 2, 50, 51, 99]
    assert [row.smallest for row in choose(points, [1, 3]).rows] == [6, 1]
    assert choose(points, [3], weights=[1, 1, 1, 2, 0.5, 7]).rows[0].smallest == 2.5


def test_standardize_scores_the_clusters_that_kmeans_finds_with_it():
    points = [(1000 * x, y + 5 * (i % 2)) for i, (x, y) in enumerate(cloud(40, 2, 0))]
    (row,) = choose(points, [2], standardize=True).rows
    assert (row.inertia, row.smallest) == (kmeans(points, 2, standardize=True).inertia, 20)


def test_a_sentinel_leaves_the_other_silhouettes_as_they_were():
    points = squares(30, THREE, 0)
    (row,) = choose([*points, (1e308, -1e308)], [4]).rows
    assert row.silhouette == pytest.approx(choose(points, [3]).rows[0].silhouette * 30 / 31)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": []}, r"ks is \[\]"),
        ({"ks": 3}, "ks is 3"),
        ({"ks": [2, 0]}, "a k in ks is 0"),
        ({"ks": [4, 5]}, "k is 4, but the data has only 3"),
        ({"standardize": "yes"}, "standardize is 'yes'"),
        ({"seed": "x"}, "seed is 'x'"),
        ({"executor": "threads"}, "executor is 'threads'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(KMeansError, match=message):
        choose([1, 2, 3], **options)
