from fractions import Fraction
from itertools import combinations, takewhile
from math import dist, isfinite
from random import Random

import pytest
from hypothesis import given

from kmeans_ref import choose, kmeans
from kmeans_ref.plot.charts import BLACK, COLORS, TUTORIAL, Style, choice_chart, clustering_chart
from kmeans_ref.plot.svg import GRID, MUTED, RULE, WHITE, Strokes, Text, to_svg

from ..support import iris
from .support import (
    ARABIC,
    CLOSE,
    DOUBLES,
    LONG,
    MARKUP,
    PERSIAN,
    SIX,
    SMALL,
    TEN,
    chart,
    runs,
    texts,
)

LEGEND = 550  # is to the right of this


def in_panel(picture):
    strokes = [s for s in picture if isinstance(s, Strokes) and s.color not in (GRID, RULE, WHITE)]
    return [s for s in strokes if s.positions[0][0] < LEGEND]


def marks(picture):
    return list(takewhile(lambda s: s.color != BLACK, in_panel(picture)))


def centers(picture):
    return [s for s in in_panel(picture) if s.color == BLACK]


def ticks(picture, anchor):
    found = [s for s in picture if isinstance(s, Text) and s.color == MUTED and s.x < LEGEND]
    return [text for text in found if text.anchor == anchor]


def numbers(picture):
    return [s for s in picture if isinstance(s, Text) and s.size == 11]


def written(picture):
    return texts(to_svg(picture))


def read_off(picture, position):
    """The coordinates that a reader gets for a position, from the printed ticks alone."""
    across = [(t.x, float(t.text)) for t in ticks(picture, "middle")]
    up = [(t.y, float(t.text)) for t in ticks(picture, "end")]
    return tuple(
        axis[0][1] + (pixel - axis[0][0]) * (axis[-1][1] - axis[0][1]) / (axis[-1][0] - axis[0][0])
        for axis, pixel in zip((across, up), position)
        if axis
    )


@pytest.mark.parametrize("standardize", [False, True])
def test_points_and_centers_stand_where_the_ticks_say(standardize):
    picture = chart(SIX, [(2, 3), (6, 4)], standardize=standardize)
    found = {m.color: [read_off(picture, at) for at in m.positions] for m in marks(picture)}
    near = [pytest.approx(point, abs=0.02) for point in SIX]
    assert found == {COLORS[0]: [near[i] for i in (0, 2, 3, 4)], COLORS[1]: [near[1], near[5]]}
    drawn = [read_off(picture, center.positions[0]) for center in centers(picture)]
    assert drawn == [pytest.approx(center, abs=0.02) for center in [(2.075, 2.875), (6, 4.2)]]


def test_a_standardized_number_line_has_the_callers_own_values():
    values = [0, 3, 5, 7, 8, 19, 25, 28]
    picture = chart(values, [0, 28], standardize=True)
    found = [read_off(picture, at)[0] for mark in marks(picture) for at in mark.positions]
    assert sorted(found) == pytest.approx(values, abs=0.05)


def test_columns_of_like_range_share_one_scale():
    a, b, c = marks(chart([(0, 0), (3, 0), (0, 2)], [(0, 0)]))[0].positions
    assert dist(a, b) / dist(a, c) == pytest.approx(3 / 2)


@pytest.mark.parametrize("names", [["lat", "lon"], ["Latitude", "Longitude"], ["at_lat", "atLng"]])
@pytest.mark.parametrize("order", [1, -1])
def test_longitude_runs_across_and_latitude_up(names, order):
    places = [place[::order] for place in [(40, -74), (42, -71)]]
    picture = chart(places, places[:1], style=Style(columns=names[::order]))
    assert {f"↑ {names[0]}", f"{names[1]} →"} <= set(written(picture))
    assert read_off(picture, marks(picture)[0].positions[0]) == pytest.approx((-74, 40), abs=0.02)
    assert read_off(picture, *centers(picture)[0].positions) == pytest.approx((-72.5, 41), abs=0.02)


def test_a_number_line_shows_equal_points_apart():
    picture = chart([1, 1, 1, 5, 5.001, 9], [4])
    (points,) = marks(picture)
    assert min(dist(a, b) for a, b in combinations(points.positions, 2)) > points.width
    found = [read_off(picture, position)[0] for position in points.positions]
    assert found == pytest.approx([1, 1, 1, 5, 5, 9], abs=0.02)


def test_the_tutorials_have_their_title_colors_and_larger_black_crosses():
    picture = chart(TEN, [2, 16], "integer-tutorial", TUTORIAL)
    assert written(picture)[0] == "Clusters and their centers"
    assert [s.color for s in in_panel(picture)] == ["#ff0000", "#008000", BLACK, BLACK]
    (left, _), (right, _) = centers(picture)[0].paths[0]
    assert right - left > marks(picture)[0].width


def test_the_legend_gives_every_size_and_an_empty_cluster_is_said():
    lines = written(chart(TEN, [2, 16, 1000]))
    assert lines[-9:] == ["cluster", "points", "#0", "6", "#1", "4", "#2", "empty", "center"]
    assert "1 empty cluster · off the picture, so drawn on its edge: #2" in " ".join(lines)


def test_equal_centers_are_both_seen():
    picture = chart([(0, 1), (1, 0), (2, 2), (8, 8)], [(1, 1), (1, 1), (8, 8)])
    first, second, third = (center.positions[0] for center in centers(picture))
    assert first == second
    assert {n.text: (n.x, n.y) for n in numbers(picture)} == {"0,1": first, "2": third}


def test_a_normalized_fit_is_drawn_on_the_unit_circle_and_its_axes_say_so():
    picture = chart([(30, 40), (0, 9)], [(1, 1)], style=Style(columns="ab"), normalize=True)
    assert {"a (normalized) →", "↑ b (normalized)"} <= set(written(picture))
    found = [read_off(picture, position) for position in marks(picture)[0].positions]
    assert found == [pytest.approx(point, abs=0.01) for point in [(0.6, 0.8), (0, 1)]]
    assert read_off(picture, *centers(picture)[0].positions) == pytest.approx((0.3, 0.9), abs=0.01)


@pytest.mark.parametrize(
    ("longitudes", "title", "drawn"),
    [
        ((-10, 10), "longitude →", [-10, 10, 0]),
        ((170, -170), "longitude (degrees east, 0 to 360) →", [170, 190, 180]),
    ],
)
def test_a_globe_fit_says_how_its_longitudes_are_counted(longitudes, title, drawn):
    picture = clustering_chart(kmeans([(0, x) for x in longitudes], 1, globe=True), Style())
    assert {title, "↑ latitude"} <= set(written(picture))
    positions = [*marks(picture)[0].positions, *centers(picture)[0].positions]
    assert [read_off(picture, at)[0] for at in positions] == pytest.approx(drawn, abs=0.1)


def test_a_persian_name_keeps_its_non_joiner_and_no_name_can_reorder_the_line():
    lines = written(chart(SIX, SIX[:2], style=Style(columns=[PERSIAN, "a\u202eb\u2069"])))
    assert {f"\u2068{PERSIAN}\u2069 →", "↑ a?b?"} <= set(lines)


def test_a_right_to_left_name_is_isolated_on_every_line_that_it_takes():
    lines = written(chart(SIX, SIX[:2], style=Style(columns=[f"{ARABIC[0]} " * 20, "y"])))
    parts = [line for line in lines if ARABIC[0] in line]
    assert len(parts) > 1 and all(line.startswith("\u2068") for line in parts)


def test_a_capped_run_is_not_passed_off_as_converged():
    assert "not converged" in written(chart(TEN, [2, 3], max_iterations=1))[1]
    assert "not converged" not in written(chart(TEN, [2, 3]))[1]


def test_principal_axes_give_their_share_and_the_columns_that_weigh_most():
    """The shares and weights are those of scikit-learn's PCA."""
    lines = " ".join(written(chart(iris(), iris()[::50], style=Style(columns="abcd"))))
    assert "principal component 1 (92.5% of variance): 0.86·c + 0.36·a + 0.36·d + …" in lines
    assert "principal component 2 (5.3% of variance): 0.73·b + 0.66·a - 0.17·c + …" in lines
    assert "1 (73.0% of variance)" in " ".join(written(chart(iris(), iris()[:1], standardize=True)))


@pytest.mark.parametrize(("k", "colors"), [(12, 12), (18, 18), (90, 18)])
def test_clusters_all_look_different(k, colors):
    middles = [(10 * (j % 9), 10 * (j // 9)) for j in range(k)]
    found = marks(chart([(x + i, y) for x, y in middles for i in (-2, 2)], middles))
    assert len({(m.color, tuple(m.paths[0])) for m in found}) == k
    rgb = {tuple(bytes.fromhex(m.color[1:])) for m in found}
    assert len(rgb) == colors and min(dist(a, b) for a, b in combinations(rgb, 2)) > 55


def test_a_cluster_under_its_center_still_shows_its_color():
    assert [s.color for s in in_panel(chart([(3, 3)] * 49, [(3, 3)]))[-2:]] == [BLACK, COLORS[0]]


def test_heavier_points_have_larger_marks():
    heavy, light, weightless = (m.width for m in marks(chart([0, 5, 9], [4], weights=[4, 1, 0])))
    assert heavy == 2 * light > 2 * weightless > 0


def test_a_crowd_is_thinned_but_keeps_its_outliers_and_small_clusters():
    random = Random(1)
    crowd = [(random.gauss(0, 1), random.gauss(0, 1)) for _ in range(30_000)]
    picture = chart([*crowd, (-20, 9), (20, 20), (20, 20.001)], [(0, 0), (20, 20)])
    large, small = marks(picture)
    assert len(large.positions) < 7000 and len(small.positions) == 2
    assert read_off(picture, min(large.positions)) == pytest.approx((-20, 9), abs=0.2)
    assert "30,001" in written(picture)


def assert_sensible(picture):
    positions = [position for strokes in in_panel(picture) for position in strokes.positions]
    assert all(isfinite(x + y) and 0 <= x <= 540 and 0 <= y <= 400 for x, y in positions)
    across = [tick.text for tick in ticks(picture, "middle")]
    assert len(set(across)) == len(across) >= 2 and max(map(len, across)) <= 8
    # A center's number stays on its center, even where another center is close.
    boxes = [s.box for s in picture if isinstance(s, Text) and s not in numbers(picture)]
    assert {(n.x, n.y) for n in numbers(picture)} == {c.positions[0] for c in centers(picture)}
    for (a, b, c, d), (e, f, g, h) in combinations(boxes, 2):
        assert c <= e or g <= a or d <= f or h <= b


def test_the_ticks_in_the_corner_stay_apart():
    assert_sensible(chart([(1, 0)], [(0, 0)]))


@given(runs(DOUBLES) | runs(SMALL) | runs(CLOSE))
def test_any_doubles_give_a_picture_with_everything_on_it(run):
    assert_sensible(chart(*run))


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
    assert_sensible(chart(points, points[:2], "exact"))


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([1e15, 1e15 + 4], {"time - 1e+15 →", "0", "4"}),
        ([0, 4e12], {"time, in units of 1e11 →", "0", "40"}),
    ],
)
def test_what_long_ticks_share_is_said_once(points, expected):
    assert expected <= set(written(chart(points, [0], style=Style(columns=["time"]))))


@pytest.mark.parametrize("names", [LONG, [name * 3 for name in LONG], ["W" * 150, "体" * 150]])
def test_long_names_are_whole(names):
    lines = "".join(written(chart(SIX, SIX[:2], style=Style(columns=names))))
    assert all(name in lines for name in names)


def test_column_names_stay_text():
    lines = written(chart(SIX, SIX[:2], style=Style(MARKUP[0], MARKUP)))
    assert {MARKUP[0], f"{MARKUP[0]} →", "↑ a?b??? ]]> <!--"} <= set(lines)


def test_a_choice_shows_both_curves_and_rings_its_k():
    picture = choice_chart(choose([1, 2, 3, 11, 12, 13, 31, 32, 33], ks=range(1, 6)), Style())
    strokes = [s for s in picture if isinstance(s, Strokes)]
    elbow, silhouette = (s.paths[0] for s in strokes if s.width == 2)
    heights = [y for _, y in elbow]
    assert len(elbow) == 5 and heights == sorted(heights)
    # The inertias of 1, 2 and 3 clusters are 1406, 156 and 6.
    assert (heights[1] - heights[0]) / (heights[2] - heights[1]) == pytest.approx(1250 / 150)
    rings = [s.positions[0] for s in strokes if s.color == COLORS[5]]
    assert rings == [elbow[2], min(silhouette, key=lambda position: position[1])]
    assert len(silhouette) == 4  # one cluster has none


@pytest.mark.parametrize("ks", [[1], [2], [2, 3]])
def test_a_choice_with_little_to_draw_says_so(ks):
    choice = choose([-1e300, -9e299, 1e300, 9e299], ks=ks)
    assert "no finite inertia" in texts(to_svg(choice_chart(choice, Style())))
