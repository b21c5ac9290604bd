from fractions import Fraction
from itertools import combinations
from math import dist, isfinite
from random import Random

import pytest
from hypothesis import given

from kmeans_ref.plot.charts import RIGHT, choice_scene
from kmeans_ref.plot.look import COLORS, TUTORIAL, Look, Units
from kmeans_ref.plot.scene import BLACK, Lines, Marks, Text
from kmeans_ref.plot.svg import to_svg
from kmeans_ref.search.choose import choose

from ..support import iris
from .support import CLOSE, DOUBLES, MARKUP, SIX, SMALL, TEN, runs, scene, texts


def marks(picture):
    """The points' marks, without the legend's."""
    return [s for s in picture.shapes if isinstance(s, Marks) and s.spots[0][0] <= RIGHT]


def crosses(picture):
    black = next(s for s in picture.shapes if isinstance(s, Lines) and s.color == BLACK)
    return [((x + u) / 2, (y + v) / 2) for (x, y), (u, v) in black.paths[::2]]


def read_off(picture, spot):
    """The coordinates that a reader gets for a spot, from the printed ticks alone."""
    ticks = [s for s in picture.shapes if isinstance(s, Text) and s.x <= RIGHT and s.size == 12]
    across = [(t.x, float(t.text.replace(",", ""))) for t in ticks if t.anchor == "middle"]
    up = [(t.y - 4.56, float(t.text.replace(",", ""))) for t in ticks if t.anchor == "end"]
    return tuple(
        axis[0][1] + (pixel - axis[0][0]) * (axis[-1][1] - axis[0][1]) / (axis[-1][0] - axis[0][0])
        for axis, pixel in zip((across, up), spot)
        if axis
    )


def test_points_and_centers_stand_where_the_ticks_say():
    picture = scene(SIX, [(2, 3), (3, 4)])
    found = {m.color: [read_off(picture, spot) for spot in m.spots] for m in marks(picture)}
    near = [pytest.approx(point, abs=0.02) for point in SIX]
    assert found == {COLORS[0]: [near[i] for i in (0, 2, 3, 4)], COLORS[1]: [near[1], near[5]]}
    centers = [read_off(picture, spot) for spot in crosses(picture)]
    assert centers == [pytest.approx(center, abs=0.02) for center in [(2.075, 2.875), (6, 4.2)]]


def test_standardized_points_are_drawn_in_the_units_of_the_table():
    look = Look(units=[Units(40, 10), Units(50_000, 20_000)])
    picture = scene([(-1, -1), (-1, 1), (1, 1), (1, -1)], [(0, 0)], look=look)
    expected = [(30, 30_000), (30, 70_000), (50, 70_000), (50, 30_000)]
    found = [read_off(picture, spot) for spot in marks(picture)[0].spots]
    assert found == [pytest.approx(point, rel=0.005) for point in expected]


def test_columns_of_like_range_share_one_scale():
    a, b, c = marks(scene([(0, 0), (3, 0), (0, 2)], [(0, 0)]))[0].spots
    assert dist(a, b) / dist(a, c) == pytest.approx(3 / 2)


def test_a_number_line_shows_equal_points_apart():
    picture = scene([1, 1, 1, 5, 5.001, 9], [4])
    (points,) = marks(picture)
    assert min(dist(a, b) for a, b in combinations(points.spots, 2)) > 2 * points.radius
    found = [read_off(picture, spot)[0] for spot in points.spots]
    assert found == pytest.approx([1, 1, 1, 5, 5, 9], abs=0.02)


def test_the_tutorials_have_their_title_colors_and_larger_black_crosses():
    pairs = [10 * j + i for j in range(7) for i in (0, 6)]
    picture = scene(pairs, pairs[::2], "integer-tutorial", look=TUTORIAL)
    assert "Clusters and their centers" in texts(to_svg(picture))
    red_to_magenta = ["#ff0000", "#008000", "#0000ff", "#bfbf00", "#00bfbf", "#bf00bf"]
    assert [m.color for m in marks(picture)] == [*red_to_magenta, "#ff0000"]
    black = next(s for s in picture.shapes if isinstance(s, Lines) and s.color == BLACK)
    (left, _), (right, _) = black.paths[0]
    assert right - left > 2 * marks(picture)[0].radius


def test_the_legend_gives_every_size():
    written = texts(to_svg(scene(TEN, [2, 16, 1000])))
    assert written[-9:] == ["cluster", "points", "0", "6", "1", "4", "2", "0", "center"]
    assert "2 (off the picture)" in written


def test_more_than_two_dimensions_are_labelled_as_principal_components():
    written = texts(to_svg(scene(iris(), iris()[::50])))
    assert "principal component 1 (92.5% of variance)" in written
    assert "principal component 2 (5.3%)" in written


def test_forty_clusters_all_look_different_and_neighbors_differ_in_color():
    middles = [(10 * (j % 9), 10 * (j // 9)) for j in range(40)]  # j and j + 9 are neighbors
    picture = scene([(x + i, y) for x, y in middles for i in (-2, 2)], middles)
    looks = {middle: (m.color, m.outline) for middle, m in zip(middles, marks(picture))}
    assert len(set(looks.values())) == 40
    neighbors = [(a, b) for a, b in combinations(middles, 2) if dist(a, b) == 10]
    assert sum(looks[a][0] == looks[b][0] for a, b in neighbors) <= 1


def test_a_cluster_under_its_cross_still_shows_its_color():
    picture = scene([(3, 3)] * 49, [(3, 3)])
    *_, rim, color, cross = (s for s in picture.shapes[:-5] if isinstance(s, (Marks, Lines)))
    assert (rim.color, color.color, cross.color) == ("#ffffff", COLORS[0], BLACK)


def test_heavier_points_have_larger_marks():
    picture = scene([0, 5, 9], [4], weights=[4, 1, 0])
    heavy, light, weightless = (m.radius for m in marks(picture))
    assert heavy == 2 * light > 2 * weightless > 0


def test_a_crowd_is_thinned_but_keeps_its_outliers_and_small_clusters():
    random = Random(1)
    crowd = [(random.gauss(0, 1), random.gauss(0, 1)) for _ in range(30_000)]
    picture = scene([*crowd, (-20, 9), (20, 20), (20, 20.001)], [(0, 0), (20, 20)])
    large, small = marks(picture)[:2]
    assert len(large.spots) < 7000 and len(small.spots) == 2
    assert read_off(picture, min(large.spots)) == pytest.approx((-20, 9), abs=0.2)
    assert "30,001" in texts(to_svg(picture))


def assert_sensible(picture):
    spots = [spot for m in marks(picture) for spot in m.spots] + crosses(picture)
    spots += [(s.x, s.y) for s in picture.shapes if isinstance(s, Text)]
    assert all(isfinite(x + y) for x, y in spots)
    assert all(0 < x < picture.width and 0 < y < picture.height for x, y in spots)
    ticks = [s for s in picture.shapes if isinstance(s, Text) and s.size == 12]
    ticks = [tick.text for tick in ticks if tick.anchor == "middle"]
    assert len(set(ticks)) == len(ticks) >= 2 and max(map(len, ticks)) <= 12


@given(runs(DOUBLES) | runs(SMALL) | runs(CLOSE))
def test_any_doubles_give_a_picture_with_everything_on_it(run):
    assert_sensible(scene(*run))


@pytest.mark.parametrize(
    "points",
    [
        [(3, 3)] * 49,
        [(0, 0, 0)] * 2,
        [(i, 7) for i in range(9)],
        [(-1.7e308, 5e-324), (1.7e308, 0)],
        [(i, 1e300, 2 * i) for i in range(9)],
        [10**400 + i for i in range(9)],
        [(Fraction(i, 10**500), i * 10**500, 1) for i in range(9)],
    ],
)
def test_awkward_data_gives_a_picture_with_everything_on_it(points):
    assert_sensible(scene(points, points[:2], "exact"))


def test_ticks_that_share_many_digits_say_them_once():
    written = texts(to_svg(scene([1e15, 1e15 + 4], [1e15], look=Look(columns=["time"]))))
    assert {"time - 1e+15", "0", "4"} <= set(written)


def test_column_names_stay_text():
    written = texts(to_svg(scene(SIX, SIX[:2], look=Look(MARKUP[0], MARKUP))))
    assert written.count(MARKUP[0]) == 2 and "a?b??? ]]> <!--" in written


def test_a_choice_shows_both_curves_and_rings_its_k():
    choice = choose([1, 2, 3, 11, 12, 13, 31, 32, 33], ks=range(1, 6))
    picture = choice_scene(choice, Look())
    elbow, silhouette = (s.paths[0] for s in picture.shapes if isinstance(s, Lines))
    heights = [y for _, y in elbow]
    assert len(elbow) == 5 and heights == sorted(heights)
    # The inertias of 1, 2 and 3 clusters are 1406, 156 and 6.
    assert (heights[1] - heights[0]) / (heights[2] - heights[1]) == pytest.approx(1250 / 150)
    rings = [s.spots[0] for s in picture.shapes if isinstance(s, Marks) and s.radius == 9]
    assert rings == [elbow[2], min(silhouette, key=lambda spot: spot[1])]
    assert len(silhouette) == 4  # one cluster has none


@pytest.mark.parametrize("ks", [[1], [2], [2, 3]])
def test_a_choice_with_little_to_draw_says_so(ks):
    choice = choose([-1e300, -9e299, 1e300, 9e299], ks=ks)
    assert "no finite inertia" in texts(to_svg(choice_scene(choice, Look())))
