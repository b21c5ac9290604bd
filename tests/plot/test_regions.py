import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref.dataset import Dataset
from kmeans_ref.plot.look import Look
from kmeans_ref.plot.regions import regions
from kmeans_ref.plot.view import View

from .. import model
from .support import SMALL, runs


def edges(polygon):
    return zip(polygon, polygon[1:] + polygon[:1])


@given(runs(SMALL, dimensions=(1, 2)), st.sampled_from([1, 7, 1000]))
def test_regions_tile_the_panel_and_each_point_lies_in_that_of_its_nearest_center(run, stretch):
    points, centers = ([(*row[:-1], row[-1] * stretch) for row in rows] for rows in run)
    centers = sorted(set(centers))
    view = View(Dataset.of(points), centers, Look(), top=0, right=500, height=400)
    polygons = regions(view, [view.spot(center) for center in centers])
    areas = [sum(x * v - y * u for (x, y), (u, v) in edges(polygon)) / 2 for polygon in polygons]
    assert sum(areas) == pytest.approx(view.panel.width * view.panel.height)
    for point, (px, py) in zip(points, view.spots):
        polygon = polygons[model.nearest(point, centers)]
        sides = [(u - x) * (py - y) - (v - y) * (px - x) for (x, y), (u, v) in edges(polygon)]
        assert min(sides) > -0.01
