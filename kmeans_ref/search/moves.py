"""Hartigan's single-point moves, which go on where Lloyd stops.

Lloyd asks which center is nearest. But a point that moves also shifts both means: leaving a cluster
of weight W saves w·d²·W/(W - w), and joining one costs only w·d²·W/(W + w). So a move to a center
that is a little farther away can still pay.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from math import fsum
from typing import NamedTuple

from .sketch import Sketch, Spot, errors, gaps


class Group(NamedTuple):
    """A cluster of a sketch."""

    members: list[int]
    part: Sketch
    weight: float
    center: Spot
    near: Sequence[float]  # each member's distance to the center
    error: float
    reach: float  # a center beyond this is unlikely to win a member

    @classmethod
    def of(cls, sketch: Sketch, members: list[int]) -> Group:
        part = sketch.part(members)
        center = part.mean()
        near = gaps(part.points, center)
        error = fsum(errors(part.weights, near))
        reach = max(near) * (2 + 2 / len(members))
        return cls(members, part, fsum(part.weights), center, near, error, reach)


def inertia(groups: Iterable[Group]) -> float:
    return fsum([group.error for group in groups])


def regroup(sketch: Sketch, groups: list[Group], moved: dict[int, list[int]]) -> list[Group]:
    """The same groups, but for those that have new members."""
    return [Group.of(sketch, moved[j]) if j in moved else old for j, old in enumerate(groups)]


def settle(
    sketch: Sketch, groups: list[Group], settled: Sequence[Group] = ()
) -> Iterator[list[Group]]:
    """Yield the groups, then better ones sweep by sweep. Work only where they are not `settled`."""
    changed = [j for j, group in enumerate(groups) if not settled or group is not settled[j]]
    yield groups
    while moved := _sweep(sketch, groups, changed):
        before, groups, changed = groups, regroup(sketch, groups, moved), sorted(moved)
        if inertia(groups) >= inertia(before):  # nothing but rounding moved them
            return
        yield groups


def polish(sketch: Sketch, groups: list[Group]) -> list[Group]:
    """The groups, once no move pays."""
    return deque(settle(sketch, groups), maxlen=1).pop()


def _sweep(sketch: Sketch, groups: list[Group], changed: list[int]) -> dict[int, list[int]]:
    """Make each move that pays, and return the new members of the groups that took part."""
    centers, totals = [group.center for group in groups], [group.weight for group in groups]
    moved: dict[int, list[int]] = {}
    for a, rivals in _rivals(groups, changed).items():
        members, (points, weights), total, _, near, _, _ = groups[a]
        least = min([totals[b] for b in rivals])
        far = gaps(points, *[centers[b] for b in rivals])
        for i, w, own, other in zip(members, weights, near, far):
            if other * other * least * (total - w) >= own * own * total * (least + w):
                continue  # even the lightest rival, at the nearest one's distance, would not do
            point, rest = sketch.points[i], totals[a] - w
            *distances, own = gaps([centers[b] for b in (*rivals, a)], point)
            cost, b = min(
                [(d * d * totals[b] / (totals[b] + w), b) for d, b in zip(distances, rivals)]
            )
            if rest > 0 and cost * rest < own * own * totals[a] and moved.get(a, members)[1:]:
                for j, change in (a, -w), (b, w):
                    totals[j] += change
                    step = change / totals[j]
                    centers[j] = tuple([c + (x - c) * step for c, x in zip(centers[j], point)])
                    if j not in moved:
                        moved[j] = list(groups[j].members)
                moved[a].remove(i)
                moved[b].append(i)
    return moved


def _rivals(groups: list[Group], changed: list[int]) -> dict[int, list[int]]:
    """For each group, those that may now draw its points: within reach, and one of the two new."""
    rivals: dict[int, list[int]] = {}
    centers, reach = [group.center for group in groups], [group.reach for group in groups]
    for a in changed:
        for b, gap in enumerate(gaps(centers, centers[a])):
            if gap < reach[a] and a != b:
                rivals.setdefault(a, []).append(b)
            if gap < reach[b] and b not in changed:
                rivals.setdefault(b, []).append(a)
    return rivals
