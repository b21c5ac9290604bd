"""Label points that already have labels, most of which are right.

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

FEW = 8  # rivals, which are not worth packing for; and points, which are not worth their rivals


def nearest_again(data: Dataset, labels: Sequence[int], rounds: list[Centers]) -> list[list[int]]:
    """`lloyd.nearest` for every point, in each of these sets of centers. Empty rows are skipped."""
    found = [list(labels) for _ in rounds]
    for members, rivals in _contests(data, labels, rounds):
        part = data if len(members) == len(data) else data.part(members)
        packed = Packed(part) if len(rivals) > FEW else None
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
    """Groups of rows, each with the centers that may win them."""
    placed, others = [j for j, center in enumerate(rounds[0]) if center], []
    for own, members in enumerate(group(labels, len(rounds[0]))):
        rivals = placed
        if len(members) > FEW and rounds[0][own]:
            points = [data.points[i] for i in members]
            near: set[int] = set()
            for centers in rounds:
                reach = 2 * max(map(dist, points, repeat(centers[own]))) * SLACK + TINY
                near.update(j for j in placed if not dist(centers[j], centers[own]) > reach)
            rivals = sorted(near)
        if len(rivals) > max(len(placed) // 4, 1) or own not in rivals:
            others += members
        elif len(rivals) > 1:
            yield members, rivals
    if others:
        yield sorted(others), placed
