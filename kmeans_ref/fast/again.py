"""Find the nearest centers of points that already have labels, most of which are right.

The old labels tell which few centers each point needs to be measured against. We call these rivals.

Why it is right. Let every point of a cluster lie within r of its center. A center more than 2r from
that one is then more than r from each of the points, so it is nearest to none of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from math import dist

from ..dataset import Dataset, group
from ..lloyd import Centers
from .lanes import SLACK
from .scan import TINY, Packed, point_by_point

FEW_RIVALS = 8  # For no more rivals than this, packing the points into lanes does not pay.
SMALL_CLUSTER = 8  # For no more points than this, picking out their rivals does not pay.
RIVAL_RATIO = 4  # A cluster is labelled apart only if at most one center in this many is a rival.


def nearest_again(data: Dataset, labels: Sequence[int], rounds: list[Centers]) -> list[list[int]]:
    """Return `lloyd.nearest` of every point, once for each set of centers in `rounds`.

    A center that is an empty tuple has no place, so it gets no points.
    """
    found = [list(labels) for _ in rounds]
    for members, rivals in _contests(data, labels, rounds):
        part = data if len(members) == len(data) else data.part(members)
        packed = Packed(part) if len(rivals) > FEW_RIVALS else None
        for nearest, centers in zip(found, rounds):
            among = [centers[j] for j in rivals]
            for i, j in zip(
                members, packed.labels(among) if packed else point_by_point(part, among)
            ):
                nearest[i] = rivals[j]
    return found


def _contests(
    data: Dataset, labels: Sequence[int], rounds: list[Centers]
) -> Iterator[tuple[list[int], list[int]]]:
    """Yield groups of row numbers, each with the centers that may be nearest to those rows.

    A cluster whose own center is its only rival keeps its labels, and is left out. The clusters
    with many rivals come last, as one group that is measured against all the centers.
    """
    placed, others = [j for j, center in enumerate(rounds[0]) if center], []
    for own, members in enumerate(group(labels, len(rounds[0]))):
        rivals = placed
        if len(members) > SMALL_CLUSTER and rounds[0][own]:
            points = [data.points[i] for i in members]
            near: set[int] = set()
            for centers in rounds:
                reach = 2 * max(map(dist, points, repeat(centers[own]))) * SLACK + TINY
                near.update(j for j in placed if not dist(centers[j], centers[own]) > reach)
            rivals = sorted(near)
        if len(rivals) > max(len(placed) // RIVAL_RATIO, 1) or own not in rivals:
            others += members
        elif len(rivals) > 1:
            yield members, rivals
    if others:
        yield sorted(others), placed
