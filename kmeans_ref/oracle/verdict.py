"""Pass, early, imprecise, wrong or undecided."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ..inputs import Centers
from ..rules import Rules
from .answer import Answer, is_state, same_centers
from .branches import Search
from .findings import Finding, point, points
from .problem import NOWHERE, Problem, State
from .properties import empties, faults, review
from .replay import counts_fit, differences, passes, replay, resumed

VERDICTS = ("pass", "early", "imprecise", "undecided", "wrong")  # from best to worst
UNFINISHED = Finding("note", "there are too many ways to break the ties to try them all")
CANCELLATION = (
    "rounding explains this if squared distances are taken as x*x - 2*x*c + c*c, "
    "which cancels far from the origin; subtract first, and then square"
)


class Ruling(NamedTuple):
    verdict: str
    findings: list[Finding]
    passes: int = 0  # after which an early answer stopped

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(finding.kind for finding in self.findings)


PASS = Ruling("pass", [])


def judge(problem: Problem, answer: Answer) -> Ruling:
    """The first verdict that applies."""
    ruling = as_declared(problem, answer)
    if ruling.verdict != "wrong":
        return ruling
    for looser in problem.precision.suggested_by(answer.numbers):
        if as_declared(replace(problem, precision=looser), answer).verdict == "pass":
            note = Finding("note", f"it is right if that is only rounding: declare {looser}")
            return Ruling("imprecise", [*ruling.findings, note])
    cancelling = replace(problem, precision=replace(problem.precision, cancels=True))
    excuse = as_declared(cancelling, answer)
    if excuse.verdict in ("pass", "early"):
        return Ruling("imprecise", [*ruling.findings, Finding("note", CANCELLATION)])
    # Unless it is a fixed point under cancellation, no search can show that to be its one fault.
    return _failed(ruling.findings, excuse.verdict == "wrong" or "mean" in excuse.kinds)


def as_declared(problem: Problem, answer: Answer) -> Ruling:
    """The verdict, allowing for the declared precision and no more."""
    if problem.rules and problem.initial:
        return _by_rules(problem, answer, problem.rules, problem.initial)
    if problem.rules:
        return _by_rules_alone(problem, answer, problem.rules)
    if problem.initial and answer.labels:
        return _labels_from_start(problem, answer, problem.initial)
    if problem.initial:
        return _centers_from_start(problem, answer, problem.initial)
    found, certain = review(problem, answer)
    return _failed(found, certain) if found else PASS


def _failed(found: list[Finding], certain: bool) -> Ruling:
    return Ruling("wrong", found) if certain else Ruling("undecided", [*found, UNFINISHED])


def _early(found: list[Finding], state: State) -> Ruling:
    text = f"this is Lloyd's state after pass {state.passes}, but the run is not over there"
    return Ruling("early", [*found, Finding("note", text)], state.passes)


def _labels_from_start(problem: Problem, answer: Answer, start: Centers) -> Ruling:
    """Under any convention: properties first, and then whether Lloyd gets there."""
    found = faults(problem, answer)
    kinds = {finding.kind for finding in found}
    if "inertia" in kinds or {"mean", "nearest"} <= kinds:  # no state of any run is like that
        return Ruling("wrong", found)
    search = Search(problem, answer.labels)
    if found and problem.precision.cancels:  # it is not right either way, so look only briefly
        search.budget /= 8
    for state in chain(_usual(problem, start, to_the_end=not found), search):
        if _shows(problem, answer, state, relabelled="mean" in kinds):
            return _early(found, state) if found else PASS
    return _failed(found or _elsewhere(problem, answer, start, search), search.finished)


def _centers_from_start(problem: Problem, answer: Answer, start: Centers) -> Ruling:
    """Centers alone take their labels from a state that Lloyd gets to."""
    search, early = Search(problem), None
    for state in chain(_usual(problem, start, True), _usual(problem, start, False), search):
        if not _shows(problem, answer, state, relabelled=True):
            continue
        if not faults(problem, answer._replace(labels=state.labels, centers=state.centers)):
            return PASS
        if not early:
            early, (found, certain) = state, review(problem, answer)
            if found and certain:  # or rounded centers might yet be those of a later state
                return _early(found, early)
    found, _ = review(problem, answer)
    if early and search.finished:
        return _early(found, early)
    return _failed(found or _elsewhere(problem, answer, start, search), search.finished)


def _usual(problem: Problem, start: Centers, to_the_end: bool) -> Iterator[State]:
    """The last state, or every state, of our own run: most answers are there, and it is quick."""
    if to_the_end:
        yield from filter(None, [replay(problem, Rules(), start)])
    else:
        yield from (state for _, state in passes(problem, Rules(), start))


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


def _elsewhere(problem: Problem, answer: Answer, start: Centers, search: Search) -> list[Finding]:
    """What to say of a fixed point that the search did not reach."""
    reached = points(next(_usual(problem, start, True)).centers)
    texts = [f"the answer is a fixed point, but this start leads to the centers {reached}"]
    groups = problem.groups(answer.labels or problem.nearest(answer.centers).labels)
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


def _by_rules(problem: Problem, answer: Answer, rules: Rules, start: Centers) -> Ruling:
    """The answer must be the very one that these rules give."""
    end = replay(problem, rules, start)
    if end is None:
        found = [Finding("empty", "these rules end in an error from this start, with no answer")]
    else:
        found = differences(problem, answer, end)
        if not found and not counts_fit(problem, answer, end):
            text = f"it reports {answer.iterations} iterations, but these rules take {end.passes}"
            return Ruling("wrong", [Finding("iterations", text)])
        if not found:
            return PASS
    before = None
    for _, state in passes(problem, rules, start):
        for option in [before._replace(labels=state.labels), state] if before else [state]:
            if not differences(problem, answer, option):
                return _early(found, option)
        before = state
    return Ruling("wrong", found)


def _by_rules_alone(problem: Problem, answer: Answer, rules: Rules) -> Ruling:
    """With no start to go by, the answer must be one at which these rules come to rest."""
    state = resumed(problem, answer, rules)
    labels = answer.labels or (state.labels if state else ())
    found = empties(problem, answer, labels) if labels else []
    if state and not found:
        found = differences(problem, answer, state)
        if not found:
            return PASS
    broken, certain = review(replace(problem, rules=None), answer)
    kinds = {finding.kind for finding in broken}
    kept = "nearest" if rules.returns == "means" or not answer.centers else "mean"
    if rules.max_iterations and kinds <= {kept if answer.labels else "mean"}:
        text = "these rules can stop short of a fixed point; give the starting centers to be sure"
        return Ruling("undecided", [*(broken or found), Finding("note", text)])
    return _failed(found or broken, certain)
