"""The plane tutorial: six points, two clusters, and plain doubles."""

from __future__ import annotations

from collections.abc import Iterator

from ..clusters import Clustering, Point
from ..inputs import Number
from ..rules import Rules

RULES = Rules.named("plane-tutorial")
POINTS = [(2, 3), (5, 3.4), (1.3, 1), (3, 4), (2, 3.5), (7, 5)]
PROGRAM_START = [POINTS[0], POINTS[3]]
PAGE_START = [POINTS[3], POINTS[5]]  # the page's sample is not reached from the start it states


def transcript(result: Clustering, shortest: bool = False) -> Iterator[str]:
    """The program's lines. The page shows the points in their `shortest` form."""
    for name, center in enumerate(result.centers, 1):
        yield f"Cluster{name} center is : {_text(center, '.2f')}"
    for name, cluster in enumerate(result.clusters, 1):
        points = ", ".join(_text(point, "g" if shortest else ".2f") for point in cluster.points)
        yield f"Cluster{name} points are : [{points}]"


def _text(point: Point[Number], style: str) -> str:
    return f"({', '.join(format(x, style) for x in point)})"
