"""Everywhere that a right program can get to from a start.

Right programs part ways at two places: a tie, and an empty cluster. We follow every branch, one
pass of the loop at a time, until none is left or the budget is spent.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, combinations_with_replacement, islice, product
from math import dist, hypot
from typing import NamedTuple

from ..inputs import Centers, Row
from ..lloyd import lloyd
from ..partition import Partition
from ..rules import Rules
from .problem import NOWHERE, Nearest, Problem, State
from .ruler import Labels

BUDGET = 2_000_000  # distances that a search may measure, beyond those of one whole run
OVERHEAD = 500  # what a pass costs besides, counted in distances
EMPTY_RULES = ("keep", "nan", "farthest")


def allowed_branches(problem: Problem) -> int:
    return 2 + BUDGET // (len(problem.data) * problem.k + OVERHEAD)


def labellings(problem: Problem, nearest: Nearest, hint: Labels = ()) -> Iterator[Labels]:
    """Every way to break the ties, the likeliest first. Equal rows are not told apart."""
    ties, labels = nearest.ties, list(nearest.labels)
    if not ties:
        yield nearest.labels
        return
    twins: dict[tuple[Row, object], list[int]] = {}
    for i in ties:
        weight = problem.data.weights and problem.data.weights[i]
        twins.setdefault((problem.data.points[i], weight), []).append(i)
    order = list(chain.from_iterable(twins.values()))
    likely = [
        [hint[i] if hint and hint[i] in ties[i] else labels[i] for i in order],
        [ties[i][0] for i in order],
        [ties[i][-1] for i in order],
    ]
    most = 4 * allowed_branches(problem)  # no search gets further, and product() stores them all
    splits = (combinations_with_replacement(ties[rows[0]], len(rows)) for rows in twins.values())
    for picks in chain(likely, _products(splits, most)):
        for i, label in zip(order, picks):
            labels[i] = label
        yield tuple(labels)


def _products(splits: Iterator[Iterator[Labels]], most: int) -> Iterator[list[int]]:
    for parts in product(*[islice(split, most) for split in splits]):
        yield list(chain.from_iterable(parts))


class Branch(NamedTuple):
    """One way to take a pass."""

    labels: Labels
    idle: Centers  # the centers of the clusters that these labels leave empty
    empty_rule: str | None  # None until a cluster has been empty
    passes: int


class Steered(Partition):
    """A partition whose ties were broken beforehand."""

    def __init__(self, problem: Problem, labels: Labels) -> None:
        super().__init__(problem.data, Rules())
        self._labels = list(labels)

    def assign(self, centers: Centers) -> None:
        self.centers = centers


class Search:
    """Iterate for the states after one or more passes. Then `finished` tells if that was all."""

    def __init__(self, problem: Problem, hint: Labels = (), budget: float | None = None) -> None:
        self.problem, self.hint = problem, hint
        self.budget = allowed_branches(problem) if budget is None else budget
        self.finished = self.met_tie = self.met_empty = False
        self._seen: set[object] = set()

    def __iter__(self) -> Iterator[State]:
        start = State((), self.problem.initial or ())
        forks = deque([self._branches(start, None)])
        trunk = True  # the first run is followed to its end for free
        while forks and self.budget > 0:
            fork = forks.pop()
            branch = next(fork, None)
            if branch is None:
                continue
            forks.appendleft(fork)  # the other forks get their turn before this one's next branch
            if branch[:3] in self._seen:
                trunk = False
                self.budget -= 0.25  # it took no pass
                continue
            self._seen.add(branch[:3])
            self.budget -= 0 if trunk else 1
            step = next(lloyd(Steered(self.problem, branch.labels), branch.idle))
            state = State(branch.labels, step.means, branch.passes)
            yield state
            place = (
                step.means,
                tuple(map(len, self.problem.groups(state.labels))),
                branch.empty_rule,
            )
            if place not in self._seen:  # other labels may have led here
                self._seen.add(place)
                forks.append(self._branches(state, branch.empty_rule))
            else:
                trunk = False
        self.finished = not forks

    def _branches(self, state: State, rule: str | None) -> Iterator[Branch]:
        problem = self.problem
        slack = problem.slack(state)
        nearest = problem.nearest(state.centers, slack)
        self.met_tie |= bool(nearest.ties)
        for labels in labellings(problem, nearest, self.hint):
            if all(problem.groups(labels)):
                yield Branch(labels, (NOWHERE,) * problem.k, rule, state.passes + 1)
                continue
            self.met_empty = True
            for choice in [rule] if rule else EMPTY_RULES:
                ways = set()
                for moved, idle in _after_empty(problem, state, labels, choice):
                    ways.add(moved)
                    self.met_tie |= len(ways) > 1  # for the farthest point
                    yield Branch(moved, idle, choice, state.passes + 1)


def _after_empty(
    problem: Problem, state: State, labels: Labels, rule: str
) -> Iterator[tuple[Labels, Centers]]:
    """The labels, and the centers of clusters that stay empty, that this rule can give."""
    if rule != "farthest":
        yield labels, _idle(problem, labels, state.centers if rule == "keep" else ())
        return
    empty = [j for j, rows in enumerate(problem.groups(labels)) if not rows]
    for rows in _farthest(problem, state, labels, len(empty)):
        taken = dict(zip(rows, empty))
        moved = tuple(taken.get(i, label) for i, label in enumerate(labels))
        yield moved, _idle(problem, moved, state.centers)
        groups = problem.groups(moved)
        if not all(groups):  # scikit-learn puts what is empty even now on the largest cluster
            largest = Rules().arithmetic.mean(problem.data, max(groups, key=len)) or NOWHERE
            yield moved, _idle(problem, moved, [largest] * problem.k)


def _idle(problem: Problem, labels: Labels, centers: Sequence[Row]) -> Centers:
    groups = enumerate(problem.groups(labels))
    return tuple(centers[j] if centers and not rows else NOWHERE for j, rows in groups)


def _farthest(problem: Problem, state: State, labels: Labels, count: int) -> Iterator[list[int]]:
    """Each choice of the `count` rows farthest from their centers. One that is alone may stay."""
    gaps = [dist(row, state.centers[j]) for row, j in zip(problem.data.doubles, labels)]
    blur = 2 * max(hypot(*sides) for sides in problem.slack(state))
    groups = problem.groups(labels)
    for least in (1, 2):
        pool = [i for rows in groups if len(rows) >= least for i in rows]
        top = sorted(pool, key=gaps.__getitem__, reverse=True)[:count]
        apart = [i for i in top if gaps[i] > blur]
        if len(apart) < count:  # a point that is on its center need not move
            yield from ([], apart)
        if top:
            cut = gaps[top[-1]]
            margin = cut * (problem.stretch - 1) + blur
            sure = [i for i in top if gaps[i] > cut + margin]
            tied = [i for i in pool if i not in sure and gaps[i] >= cut - margin]
            yield from ([*sure, *rest] for rest in combinations(tied, len(top) - len(sure)))
