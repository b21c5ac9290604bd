"""Everywhere that a right program can get to from a start.

A run forks wherever it has a choice. We follow every branch, one pass at a time, until none is
left or the budget is spent.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import repeat
from math import dist, hypot, inf
from typing import NamedTuple

from ..rules import Rules
from .choices import EMPTY_RULES, after_empty, allowed_passes, labellings
from .problem import Problem, State
from .replay import passes
from .ruler import Labels

REPEAT = 0.25  # of a pass: what the budget is charged for a branch that was taken before


class Branch(NamedTuple):
    """Where one way to take a pass leads."""

    state: State
    empty_rule: str | None  # None until a cluster has been empty; a program then keeps to its rule


class Search:
    """Iterate for the states after one or more passes. Then `finished` tells if that was all."""

    def __init__(self, problem: Problem, hint: Labels = (), budget: float | None = None) -> None:
        self.problem, self.hint = problem, hint
        self.budget = allowed_passes(problem) if budget is None else budget
        self.finished = self.met_tie = self.met_empty = False

    def __iter__(self) -> Iterator[State]:
        start = Branch(State((), self.problem.initial or ()), None)
        forks = deque([self._branches(start)])
        taken, followed = set(), set()
        first_run = True  # it is followed to its end for free
        while forks and self.budget > 0:
            fork = forks.pop()
            branch = next(fork, None)
            if branch is None:
                continue
            forks.appendleft(fork)  # the other forks get their turn before this one's next branch
            labels, centers, rule = branch.state.labels, branch.state.centers, branch.empty_rule
            if (labels, centers, rule) in taken:
                first_run = False
                self.budget -= REPEAT
                continue
            taken.add((labels, centers, rule))
            if not first_run:
                self.budget -= 1
            yield branch.state

            sizes = tuple(map(len, self.problem.groups(labels)))
            if (sizes, centers, rule) in followed:  # other labels led to the same place
                first_run = False
            else:
                followed.add((sizes, centers, rule))
                forks.append(self._branches(branch))
        self.finished = not forks

    def _branches(self, before: Branch) -> Iterator[Branch]:
        """Every way to take one more pass."""
        problem, (state, rule) = self.problem, before
        number = state.passes + 1
        nearest = problem.nearest(state.centers, problem.slack(state))
        self.met_tie |= bool(nearest.ties)
        for labels in labellings(problem, nearest, self.hint):
            if all(problem.groups(labels)):
                yield Branch(State(labels, problem.means(labels), number, state.centers), rule)
                continue
            self.met_empty = True
            for choice in [rule] if rule else EMPTY_RULES:
                ways = set()
                for moved, centers in after_empty(problem, state, labels, choice):
                    ways.add(moved)
                    self.met_tie |= len(ways) > 1  # for the farthest point
                    yield Branch(State(moved, centers, number, state.centers), choice)


def own_run(problem: Problem) -> Iterator[State]:
    """The state after each pass of our own run. Most answers are there, and it is quick."""
    return (state for _, state in passes(problem, Rules(), problem.initial or ()))


def may_fork(problem: Problem) -> bool:
    """False if our own run never has a choice, even under cancellation. That spares a search."""
    name = problem.precision.name
    if name not in problem.forks:
        problem.forks[name] = _nears_a_choice(problem.cancelling())
    return problem.forks[name]


def _nears_a_choice(problem: Problem) -> bool:
    """Whether our own run empties a cluster, or brings some point near a tie.

    While no center moves by more than m, the lead of a point's nearest center over the next
    shrinks by at most 2·m. So we measure a point again only once they have moved by lead / 3.
    """
    points, stretch, cancellation = problem.data.doubles, problem.stretch, problem.cancellation
    moved, due = 0.0, [0.0] * len(points)
    for step, state in passes(problem, Rules(), problem.initial or ()):
        if not all(problem.groups(state.labels)):
            return True
        blur = max(hypot(*problem.widest_slack(center)) for center in step.centers)
        for i in [i for i, limit in enumerate(due) if limit <= moved]:
            best, second, *_ = sorted([inf, *map(dist, repeat(points[i]), step.centers)])
            if second <= hypot(best * stretch + blur, cancellation) + blur:
                return True
            due[i] = moved + (second - best * stretch - 2 * blur - cancellation) / 3
        moved += max(map(dist, step.centers, step.means))
    return False
