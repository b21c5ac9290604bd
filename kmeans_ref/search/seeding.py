"""Starting centers: k different rows of a sketch."""

from __future__ import annotations

from math import fsum
from random import Random

from ..inputs import Listener, Progress
from .sketch import Sketch, draw, errors, evenly, gaps

JURY = 200  # how many points judge the candidates for a center


def quiet(progress: Progress) -> None:
    """The listener for when nobody listens."""


def plus_plus(sketch: Sketch, k: int, random: Random, progress: Listener = quiet) -> list[int]:
    """Greedy k-means++: draw a few candidates where the error is, and keep the most useful."""
    points, weights = sketch
    chosen = draw(weights, [random.random()])
    near = gaps(points, points[chosen[0]])
    while len(chosen) < k:
        progress(Progress("seeding", len(chosen), k))
        odds = errors(weights, near)
        if not any(odds):  # the other points are too close to the centers for the sketch to see
            return _fill(weights, chosen, k, random)
        tickets = [random.random() for _ in range(2 + k.bit_length() * 2 // 3)]  # about 2 + ln k
        drawn = draw(odds, evenly(JURY, random.random()) + tickets)
        jury, candidates = drawn[:JURY], drawn[JURY:]
        # Jurors are drawn by their error, so each counts by the share of it that would be left.
        jurors, before = [points[i] for i in jury], [near[i] for i in jury]
        left = [
            fsum([(new / old) * (new / old) if new < old else 1 for new, old in zip(after, before)])
            for after in (gaps(jurors, points[i]) for i in candidates)
        ]
        chosen.append(candidates[left.index(min(left))])
        if len(chosen) < k:
            after = gaps(points, points[chosen[-1]])
            near = [new if new < old else old for new, old in zip(after, near)]
    return chosen


def at_random(sketch: Sketch, k: int, random: Random, progress: Listener = quiet) -> list[int]:
    """Draw each center by weight alone."""
    return _fill(sketch.weights, [], k, random)


def _fill(weights: list[float], chosen: list[int], k: int, random: Random) -> list[int]:
    odds = list(weights)
    for i in chosen:
        odds[i] = 0.0
    while len(chosen) < k:
        chosen += draw(odds, [random.random()])
        odds[chosen[-1]] = 0.0
    return chosen


STARTS = {"k-means++": plus_plus, "random": at_random}
