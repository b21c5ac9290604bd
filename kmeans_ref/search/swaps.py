"""Swaps: move one center onto a random point, let the groups settle, and keep it if it pays."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from random import Random

from ..dataset import group
from ..inputs import Listener, Progress
from .moves import Group, inertia, regroup, settle
from .seeding import at_random
from .sketch import Sketch, Spot, draw, gaps

HOPE = 4  # drop a swap that this many more sweeps, as good as its last one, would not redeem
PATIENCE = 10  # start afresh once this many swaps for each center have failed in a row
REMADE = 20  # about how many groups a try makes
OVERHEAD = 12  # making a group costs about as much as this many more members, plus k / 10
MOST = 4_000_000  # effort, however large k is


def improve(
    sketch: Sketch, groups: list[Group], tries: int, random: Random, progress: Listener
) -> list[Group]:
    """The best groups found in about this many tries for each center, or more if they are cheap.

    Effort is counted in points handled. By the clock, it would differ from run to run.
    """
    best, k = groups, len(groups)
    effort = min(tries * REMADE * (len(sketch.points) + OVERHEAD * k), MOST)
    spent = failures = 0
    while spent < effort:
        progress(Progress("refining", spent, effort))
        bar = inertia(groups) if failures < PATIENCE * k else inf
        # With few centers, some minima lie beyond any one swap, and a fresh start is cheap.
        if bar == inf or random.random() < 10 / max(k * k, 40):
            trial = afresh(sketch, k, random)
        else:
            trial = _swap(sketch, groups, random)
        spent, failures = spent + k, failures + 1
        if not trial:
            continue
        last, before = groups, inf
        for state in settle(sketch, trial, groups):
            remade = [len(new.members) for new, old in zip(state, last) if new is not old]
            spent += sum(remade) + len(remade) * (OVERHEAD + k // 10)
            last, now = state, inertia(state)
            if now == bar or now - bar > HOPE * (before - now):  # back where it was, or hopeless
                break
            before = now
        if now < bar:
            groups, failures = last, 0
            best = min(best, groups, key=inertia)
    return best


def around(sketch: Sketch, centers: Sequence[Spot]) -> list[Group] | None:
    """The groups that form around these centers, unless one would be empty."""
    members = group(_nearest(sketch.points, centers), len(centers))
    return [Group.of(sketch, indices) for indices in members] if all(members) else None


def afresh(sketch: Sketch, k: int, random: Random) -> list[Group] | None:
    """The groups around k random points."""
    return around(sketch, [sketch.points[i] for i in at_random(sketch, k, random)])


def _swap(sketch: Sketch, groups: list[Group], random: Random) -> list[Group] | None:
    """Dissolve any one group, and found another: on one of its own points, or where error is."""
    gone = host = int(random.random() * len(groups))
    if random.random() < 0.5:
        (host,) = draw([group.error for group in groups], [random.random()])
    points, weights = groups[host].part
    point = points[draw(weights, [random.random()])[0]]
    centers = [group.center for group in groups]
    moved: dict[int, list[int]] = {gone: []}
    for j, gap in enumerate(gaps(centers, point)):
        if j != gone and gap < groups[j].reach:  # the new center takes what it is nearer to
            old, stay = groups[j], list[int]()
            for i, own, new in zip(old.members, old.near, gaps(old.part.points, point)):
                (moved[gone] if new < own else stay).append(i)
            if len(stay) < len(old.members):
                moved[j] = stay

    old, centers[gone] = groups[gone], point  # its members go to the centers nearby
    away = gaps(centers, old.center)
    limit = min(away) + old.reach
    heirs = [j for j, gap in enumerate(away) if gap <= limit]
    for i, heir in zip(old.members, _nearest(old.part.points, [centers[j] for j in heirs])):
        if heirs[heir] not in moved:
            moved[heirs[heir]] = list(groups[heirs[heir]].members)
        moved[heirs[heir]].append(i)
    return regroup(sketch, groups, moved) if all(moved.values()) else None


def _nearest(points: Sequence[Spot], centers: Sequence[Spot]) -> list[int]:
    return [row.index(min(row)) for row in zip(*[gaps(points, center) for center in centers])]
