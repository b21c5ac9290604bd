"""Run given rules through the one loop, and hold an answer against the outcome."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..clustering import run
from ..lloyd import Centers, KMeansError
from ..rules import PRESETS, Rules, scan_for
from ..rules import passes as run_passes
from .answer import Answer, is_state
from .findings import Finding, false_inertia, misplaced, off_center
from .problem import NOWHERE, Problem, State

ERRORS = (KMeansError, OverflowError)  # in which rules end on an empty cluster, or on huge numbers


class Pass(NamedTuple):
    centers: Centers
    means: Centers
    stop: str | None


def replay(problem: Problem, rules: Rules, start: Centers) -> State | None:
    """What these rules return from this start, or None if they end in an error."""
    try:
        last = run(
            scan_for(problem.data, problem.k, rules, rules.max_iterations != 1), start, rules
        )
    except ERRORS:
        return None
    return State(last.labels, tuple(map(tuple, last.centers)), last.iterations)


def passes(problem: Problem, rules: Rules, start: Centers) -> Iterator[tuple[Pass, State]]:
    """Each pass of a run, with its labels and their means, up to an error if there is one."""
    scan = scan_for(problem.data, problem.k, rules)
    try:
        for number, (centers, means, stop) in enumerate(run_passes(scan, start, rules), 1):
            state = State(tuple(scan.labels(centers)), means, number, centers)
            yield Pass(centers, means, stop), state
    except ERRORS:
        return


def resumed(problem: Problem, answer: Answer, rules: Rules) -> State | None:
    """Where one more pass of these rules takes the answer. A finished run stays where it is."""
    start = answer.centers or (NOWHERE,) * problem.k
    if not answer.centers and not all(problem.groups(answer.labels)):
        return None  # labels alone do not tell where an empty cluster's center is
    if answer.labels and not (answer.centers and rules.returns == "previous"):
        try:
            means = [rules.arithmetic.mean(problem.data, g) for g in problem.groups(answer.labels)]
        except ERRORS:
            return None
        start = tuple(mean or center for mean, center in zip(means, start))
        if not is_state(problem, answer, State(answer.labels, start)):
            return State(answer.labels, start)
    if not all(start):
        return None
    cap = 2 if rules.returns == "previous" else 1  # or the start itself would come back
    return replay(problem, replace(rules, max_iterations=cap), start)


def differences(problem: Problem, answer: Answer, state: State) -> list[Finding]:
    """Where the answer is not this state, with the clusters numbered as they are there."""
    slack = problem.slack(state)
    rows = [i for i, (a, b) in enumerate(zip(answer.labels, state.labels)) if a != b]
    triples = enumerate(zip(answer.centers, state.centers, slack, problem.groups(state.labels)))
    off = [j for j, (a, b, s, kept) in triples if (a or kept) and not problem.is_near(a, b, s)]
    found = off_center(answer, off, state.centers, "these rules give")
    found += misplaced(problem, answer, state.centers, rows, state.labels)
    if found and is_state(problem, answer, state):
        text = "the clusters are right, but these rules number them in the order of their starts"
        found = [Finding("start", text)]
    if not found and not problem.is_inertia(answer.inertia, state, slack):
        found.append(false_inertia(problem, answer.inertia, state))
    return found


def counts_fit(problem: Problem, answer: Answer, state: State) -> bool:
    """Whether the iterations fit. They count only under given rules, from a given start."""
    if not (problem.rules and problem.initial) or answer.iterations in (None, state.passes):
        return True
    if problem.rules != PRESETS["r"]:
        return False
    if problem.k == 1:  # R's own count has two quirks
        return answer.iterations == 1
    return state.passes == problem.rules.max_iterations and answer.iterations == state.passes + 1
