"""The part of the plane that is nearest to each center: its Voronoi region."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import dist

from .scene import Spot
from .view import View

MOST_STRETCH = Fraction(10**100)  # more would overflow, and move no border by a pixel


def regions(view: View, centers: Sequence[Spot]) -> list[list[Spot]]:
    """A polygon for each center: the panel, cut off halfway to every other center."""
    # Work where distances are true, although the two axes may have different scales.
    stretch = float(max(1 / MOST_STRETCH, min(MOST_STRETCH, view.stretch)))
    corners = [view.panel.spot(*corner) for corner in [(0, 0), (0, 1), (1, 1), (1, 0)]]
    sites, polygons = [(x, y * stretch) for x, y in centers], []
    for site in sites:
        polygon, gap = [(x, y * stretch) for x, y in corners], partial(dist, site)
        for other in sorted(sites, key=gap):
            if not polygon or gap(other) > 2 * max(map(gap, polygon)):
                break  # this center and the rest are too far to cut anything
            polygon = _nearer(polygon, site, other)
        polygons.append([(x, y / stretch) for x, y in polygon])
    return polygons


def _nearer(polygon: list[Spot], site: Spot, other: Spot) -> list[Spot]:
    """The part of the polygon that is no farther from `site` than from `other`."""
    (a, b), (c, d) = site, other
    sides = [(x - (a + c) / 2) * (c - a) + (y - (b + d) / 2) * (d - b) for x, y in polygon]
    kept = []
    for i, ((x, y), side) in enumerate(zip(polygon, sides)):
        (u, v), before = polygon[i - 1], sides[i - 1]
        if (side > 0) != (before > 0):  # the edge from the last corner crosses the border
            t = before / (before - side)
            kept.append((u + t * (x - u), v + t * (y - v)))
        if side <= 0:
            kept.append((x, y))
    return kept
