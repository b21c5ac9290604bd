"""The page as a file. `test_browser.py` opens it."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import kmeans
from kmeans_ref.plot.charts import TUTORIAL
from kmeans_ref.plot.page import to_page

from .. import model
from .support import SIX, SMALL, TEN, run_of, runs, walk


def test_a_long_run_keeps_its_start_and_end_and_says_what_it_skips():
    page, result = to_page(walk(range(900), range(30))), kmeans(range(900), initial=range(30))
    frames = run_of(page)["frames"]
    (skip,) = [frame for frame in frames if frame["kind"] == "skip"]
    assert result.iterations > 200 and len(page) < 300_000
    assert f"to {result.iterations - 3}." in skip["sentence"]
    assert [frame["kind"] for frame in frames[:3]] == ["start", "assign", "update"]
    assert tuple(frames[-1]["labels"]) == result.labels
    assert f"after {result.iterations} passes" in frames[-1]["sentence"]


def test_a_large_input_draws_a_sample_and_counts_every_point():
    random = Random(2)
    points = [(random.random(), random.random()) for _ in range(12_000)]
    page = to_page(walk(points, points[:4]))
    run = run_of(page)
    assert len(page) < 150_000 and f"{len(run['positions']):,} points are drawn" in page
    assert sum(run["frames"][1]["sizes"]) == 12_000


def test_every_update_gives_the_centers_values():
    frames = run_of(to_page(walk(TEN, [2, 16], "integer-tutorial", style=TUTORIAL)))["frames"]
    values = [" ".join(frame["values"]) for frame in frames if frame["kind"] == "update"]
    assert values == ["3 18", "4 20", "7 24", "7 24"]


def test_of_two_equal_centers_only_the_winner_of_ties_has_a_region():
    start = run_of(to_page(walk(SIX, [SIX[0], SIX[0]])))["frames"][0]
    assert [bool(region) for region in start["regions"]] == [True, False]


def edges(region):
    polygon = [tuple(map(float, corner.split(","))) for corner in region.split()]
    return list(zip(polygon, polygon[1:] + polygon[:1]))


@given(runs(SMALL, dimensions=(1, 2)), st.sampled_from([1, 7, 1000]))
def test_regions_tile_the_panel_and_each_point_lies_in_that_of_its_nearest_center(run, stretch):
    points, centers = ([(*row[:-1], row[-1] * stretch) for row in rows] for rows in run)
    run = run_of(to_page(walk(points, centers)))
    regions = list(map(edges, run["frames"][0]["regions"]))
    area = sum(x * v - y * u for region in regions for (x, y), (u, v) in region) / 2
    width, height = map(max, zip(*(corner for region in regions for corner, _ in region)))
    assert area == pytest.approx(width * height, rel=0.002)
    for point, (px, py) in zip(points, run["positions"]):
        for (x, y), (u, v) in regions[model.nearest(point, centers)]:
            rounding = 0.2 * (abs(u - x) + abs(v - y) + abs(px - x) + abs(py - y))
            assert (u - x) * (py - y) - (v - y) * (px - x) >= -rounding
