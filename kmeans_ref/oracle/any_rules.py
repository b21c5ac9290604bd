"""Judge an answer from a given start, where every convention is right."""

from __future__ import annotations

from collections.abc import Iterator

from ..rules import Rules
from .answer import Answer, is_state, labels_of, same_centers, same_groups
from .branches import Search, may_fork, own_run
from .findings import Finding, point, points
from .problem import NOWHERE, Problem, State
from .properties import faults, review
from .replay import replay
from .ruling import PASS, Ruling, failed, stopped_early

NOT_AT_REST = Finding("note", "it is no fixed point, so it cannot pass; it may have stopped early")


def labels_from_start(problem: Problem, answer: Answer) -> Ruling:
    """Under any convention: properties first, and then whether Lloyd gets there."""
    found = faults(problem, answer)
    kinds = {finding.kind for finding in found}
    if "inertia" in kinds and not answer.centers and (state := _measured_from(problem, answer)):
        return stopped_early(found, state)
    if "inertia" in kinds or {"mean", "nearest"} <= kinds:  # no state of any run is like that
        return Ruling("wrong", found)
    search = Search(problem, answer.labels)
    if found and problem.precision.cancels:  # it is not right either way, so look only briefly
        search.budget /= 8
    for state in _states(search, at_rest=not found):
        if _shows(problem, answer, state, relabelled="mean" in kinds):
            return stopped_early(found, state) if found else PASS
    if found and not search.finished:
        found.append(NOT_AT_REST)
    return failed(found or _elsewhere(problem, answer, search), search.finished)


def _measured_from(problem: Problem, answer: Answer) -> State | None:
    """An early state whose centers, though not given, yield these labels and this inertia."""
    for state in _states(Search(problem, answer.labels), at_rest=False):
        if state.passes > 1 and same_groups(answer.labels, state.labels):
            earlier = State(state.labels, state.before, state.passes - 1)
            if problem.is_inertia(answer.inertia, earlier, problem.slack(earlier)):
                return earlier
    return None


def centers_from_start(problem: Problem, answer: Answer) -> Ruling:
    """Centers alone take their labels from a state that Lloyd gets to."""
    search, early = Search(problem), None
    for state in _states(search, at_rest=True):
        if not _shows(problem, answer, state, relabelled=True):
            continue
        if not faults(problem, answer._replace(labels=state.labels, centers=state.centers)):
            return PASS
        if not early:
            early, (found, certain) = state, review(problem, answer)
            if found and certain:  # or rounded centers might yet be those of a later state
                return stopped_early(found, early)
    found, certain = review(problem, answer)
    if early and search.finished:
        return stopped_early(found, early)
    if found and certain and not search.finished:
        found.append(NOT_AT_REST)
    return failed(found or _elsewhere(problem, answer, search), search.finished)


def _states(search: Search, at_rest: bool) -> Iterator[State]:
    """Every state that a right program can get to, the likeliest first."""
    if at_rest:
        yield _own_end(search.problem)
    yield from own_run(search.problem)
    if may_fork(search.problem):
        yield from search
    else:
        search.finished = True


def _own_end(problem: Problem) -> State:
    return replay(problem, Rules(), problem.initial or ()) or State((), ())


def _shows(problem: Problem, answer: Answer, state: State, relabelled: bool) -> bool:
    """Whether the answer is this state, perhaps with the points assigned once more."""
    if answer.labels and not relabelled:
        return is_state(problem, answer, state)
    if not same_centers(problem, answer.centers, state):
        return False
    if answer.labels or answer.inertia is None:
        return True
    slack = problem.slack(state)
    again = state._replace(labels=problem.nearest(state.centers, slack).labels)
    return any(problem.is_inertia(answer.inertia, option, slack) for option in (state, again))


def _elsewhere(problem: Problem, answer: Answer, search: Search) -> list[Finding]:
    """What to say of a fixed point that the search did not reach."""
    reached = points(_own_end(problem).centers)
    texts = [f"the answer is a fixed point, but this start leads to the centers {reached}"]
    groups = problem.groups(labels_of(problem, answer))
    for name, rows, center in zip(answer.names, groups, answer.centers or [NOWHERE] * problem.k):
        if not rows:
            texts.append(
                f"its cluster {name} is empty" + (f", at {point(center)}" if center else "")
            )
    emptied = (
        "when a cluster is empty it may keep its center, become NaN, "
        "or take the point that is farthest from its own center out of that cluster"
    )
    found = [Finding("start", "; ".join(texts))]
    return [*found, Finding("note", emptied)] if search.met_empty else found
