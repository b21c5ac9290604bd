"""Recognize the mistakes that leave a sign in the answer itself, so that no run is replayed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from math import dist, hypot, inf, isclose, sqrt
from operator import mul

from ..exact import root
from .clue import Clue, fits_in_memory
from .measures import Measures
from .mistakes import Way
from .verdict import HALVES, Verdict, decide, went_to_origin

MOST = 2 / 3  # A sign names the cause if this share of the wrong answers shows it.


def first_sign(wrong: Sequence[Verdict]) -> tuple[str, ...]:
    """Return the first mistake whose sign is in most of these answers, if there is one."""
    for name, sign in SIGNS.items():
        shown = [v for v in wrong if v.measures and sign(v, v.measures)]
        # Other mistakes often pass Hartigan's test by chance, so every answer must pass it.
        needed = len(wrong) if name == "hartigan" else MOST * len(wrong)
        if shown and len(shown) >= needed:
            return (name,)
    return ()


def nan_spreads(verdict: Verdict, m: Measures) -> bool:
    """Return whether a NaN center has spoiled the others.

    Either a cluster with points has a NaN center, or there are three or more centers and all but
    one are NaN.
    """
    centers = m.answer.centers
    if not centers:
        return False
    return not all(centers[j] for j in m.filled) or (
        len(centers) > 2 and sum(map(bool, centers)) < 2
    )


def empty_at_origin(verdict: Verdict, m: Measures) -> bool:
    """Return whether the program moved an empty cluster's center to 0.

    An unknown start could have put it there, so then 0 must lie outside the range of the points.
    """
    if not went_to_origin(m):
        return False
    if verdict.problem.initial:
        return True
    columns = verdict.problem.table.whole.columns() if fits_in_memory(verdict.problem) else []
    return any(min(xs) > 0 or max(xs) < 0 for xs in columns)


def _other_ties(ties: str, verdict: Verdict, m: Measures) -> bool:
    """Return whether the answer would be right if the rules sent ties the other way."""
    rules = verdict.problem.rules
    if (
        not rules
        or rules.ties == ties
        or not (verdict.problem.initial and fits_in_memory(verdict.problem))
    ):
        return False
    flipped = replace(rules, ties="last" if ties == "last" else "first")
    problem = replace(verdict.problem, rules=flipped)
    return decide(problem, verdict.stated, verdict.precision).name == "pass"


def _off_path(verdict: Verdict, m: Measures) -> bool:
    """Return whether the answer is a fixed point other than Lloyd's own, in any order."""
    if verdict.broken != {"path"}:
        return False
    return not Clue(verdict.problem, m, verdict.precision).is_on_the_way()


def _no_move_pays(verdict: Verdict, m: Measures) -> bool:
    """Return whether no single point can change cluster and lower the inertia.

    This is Hartigan's test. Unlike Lloyd's, it takes into account that moving a point also moves
    both means.
    """
    if not (_off_path(verdict, m) and fits_in_memory(verdict.problem) and all(m.weights)):
        return False
    data, sizes = verdict.problem.table.whole, list(map(float, m.weights))
    factors = [sqrt(size / (size + 1)) for size in sizes]
    for point, own in zip(data.doubles, m.labels):
        costs = list(map(mul, factors, map(dist, repeat(point), m.means)))
        saving = costs.pop(own) * sqrt((sizes[own] + 1) / max(sizes[own] - 1, 1))
        if min(costs, default=inf) < saving * (1 - 1e-9):
            return False
    return not data.weights


def _never_moved(verdict: Verdict, m: Measures) -> bool:
    """Return whether the centers are still the starting ones.

    If the start is unknown, the sign is that every center is one of the points. A program that
    moves each center to the point nearest its mean also returns points, so at least one center must
    not be that nearest point.
    """
    if "mean" not in verdict.broken:
        return False
    if verdict.problem.initial:
        return Clue(verdict.problem, m, verdict.precision).is_at(verdict.problem.initial)
    if not fits_in_memory(verdict.problem):
        return False
    points = verdict.problem.table.whole.doubles
    if not Clue(verdict.problem, m, verdict.precision).is_at(tuple(points)):
        return False
    members = {j: [x for x, i in zip(points, m.labels) if i == j] for j in m.filled}
    best = {j: min(map(dist, members[j], repeat(m.means[j]))) for j in m.filled}
    return any(dist(m.centers[j], m.means[j]) > 1.01 * best[j] for j in m.filled)


def _stale_labels(verdict: Verdict, m: Measures) -> bool:
    """Return whether the centers are Lloyd's last ones, but the labels are from an earlier pass."""
    if not (verdict.problem.initial and verdict.broken >= HALVES):
        return False
    clue, (*earlier, last) = Clue(verdict.problem, m, verdict.precision), verdict.problem.path.trail
    return clue.is_at(last) and any(clue.numbering(Way(), centers) for centers in earlier)


def _not_squared(verdict: Verdict, m: Measures) -> bool:
    """Return whether the inertia is the sum or mean of the distances, or the true one's root."""
    if verdict.broken != {"inertia"}:
        return False
    values = [root(m.inertia)]
    if fits_in_memory(verdict.problem):
        data = verdict.problem.table.whole
        gaps = [dist(x, m.centers[j] or x) for x, j in zip(data.doubles, m.labels)]
        total = sum(map(mul, gaps, data.weights or repeat(1)))
        values += [total, total / root(sum(m.weights) ** 2)]
    return any(_states_inertia(verdict, m, value) for value in values)


def _averaged(verdict: Verdict, m: Measures) -> bool:
    average = m.inertia / sum(m.weights)
    return verdict.broken == {"inertia"} and _states_inertia(verdict, m, root(average**2))


def _states_inertia(verdict: Verdict, m: Measures, value: float) -> bool:
    stated, precision = m.answer.inertia or 0, verdict.precision
    if not 0 < stated < inf:
        return False
    blur = max(hypot(*map(precision.printing, m.centers[j])) for j in m.filled)
    printed = precision.printing(stated) + len(m.labels) * blur
    return isclose(stated, value, rel_tol=sqrt(precision.unit), abs_tol=printed)


SIGNS: dict[str, Callable[[Verdict, Measures], bool]] = {
    "nan-center": nan_spreads,
    "empty-to-origin": empty_at_origin,
    "ties-to-last": partial(_other_ties, "last"),
    "ties-to-first": partial(_other_ties, "first"),
    "hartigan": _no_move_pays,
    "other-start": _off_path,
    "centers-never-move": _never_moved,
    "stale-labels": _stale_labels,
    "inertia-not-squared": _not_squared,
    "inertia-averaged": _averaged,
}
