"""The two places where right programs part ways: a tie, and an empty cluster."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, combinations_with_replacement, islice, product
from math import dist, hypot

from ..lloyd import Centers, Number, Row
from .problem import Nearest, Problem, State
from .ruler import Labels

BUDGET = 2_000_000  # distances that trying the choices may measure, beyond those of one whole run
OVERHEAD = 500  # what a pass costs besides, counted in distances
EMPTY_RULES = ("keep", "nan", "farthest")


def allowed_passes(problem: Problem) -> int:
    return 2 + BUDGET // (len(problem.data) * problem.k + OVERHEAD)


def labellings(problem: Problem, nearest: Nearest, hint: Labels = ()) -> Iterator[Labels]:
    """Every way to break the ties. The likeliest come first: as hinted, to first, and to last."""
    ties = nearest.ties
    if not ties:
        yield nearest.labels
        return
    yield relabelled(nearest.labels, {i: hint[i] for i in ties if hint and hint[i] in ties[i]})
    yield relabelled(nearest.labels, {i: close[0] for i, close in ties.items()})
    yield relabelled(nearest.labels, {i: close[-1] for i, close in ties.items()})

    # Equal rows are not told apart: it matters only how many of them go to each center.
    data = problem.data
    twins: dict[tuple[Row, Number], list[int]] = {}
    for i in ties:
        twins.setdefault((data.points[i], data.weights[i] if data.weights else 1), []).append(i)
    splits = [combinations_with_replacement(ties[rows[0]], len(rows)) for rows in twins.values()]
    most = 4 * allowed_passes(problem)  # no search gets further, and product() stores them all
    for picks in product(*[islice(split, most) for split in splits]):
        yield relabelled(nearest.labels, dict(zip(chain(*twins.values()), chain(*picks))))


def relabelled(labels: Labels, changes: dict[int, int]) -> Labels:
    """
    >>> relabelled((0, 0, 1), {1: 2})
    (0, 2, 1)
    """
    changed = list(labels)
    for row, label in changes.items():
        changed[row] = label
    return tuple(changed)


def after_empty(
    problem: Problem, state: State, labels: Labels, rule: str
) -> Iterator[tuple[Labels, Centers]]:
    """What this rule can make of labels that leave a cluster empty: new labels, and their means."""
    if rule != "farthest":
        yield labels, problem.means(labels, state.centers if rule == "keep" else ())
        return
    empty = [j for j, rows in enumerate(problem.groups(labels)) if not rows]
    for rows in _farthest(problem, state, labels, len(empty)):
        moved = relabelled(labels, dict(zip(rows, empty)))
        yield moved, problem.means(moved, state.centers)
        sizes = list(map(len, problem.groups(moved)))
        if 0 in sizes:  # scikit-learn puts what is empty even now on the largest cluster
            largest = problem.means(moved)[sizes.index(max(sizes))]
            yield moved, problem.means(moved, (largest,) * problem.k)


def _farthest(problem: Problem, state: State, labels: Labels, count: int) -> Iterator[list[int]]:
    """Each choice of the `count` rows that are farthest from their centers."""
    gaps = [dist(row, state.centers[j]) for row, j in zip(problem.data.doubles, labels)]
    blur = 2 * max(hypot(*sides) for sides in problem.slack(state))
    for smallest_donor in (1, 2):  # some programs never take a cluster's only point
        pool = [i for rows in problem.groups(labels) if len(rows) >= smallest_donor for i in rows]
        top = sorted(pool, key=gaps.__getitem__, reverse=True)[:count]
        apart = [i for i in top if gaps[i] > blur]
        if len(apart) < count:  # a point that is on its center need not move
            yield []
            yield apart
        if top:  # any row that is about as far as the last of these may take its place
            cut = gaps[top[-1]]
            margin = cut * (problem.stretch - 1) + blur
            sure = [i for i in top if gaps[i] > cut + margin]
            tied = [i for i in pool if i not in sure and gaps[i] >= cut - margin]
            for rest in combinations(tied, len(top) - len(sure)):
                yield [*sure, *rest]
