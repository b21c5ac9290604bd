"""Judge an answer that must follow given rules, quirks included."""

from __future__ import annotations

from dataclasses import replace

from ..lloyd import Centers
from ..rules import Rules
from .answer import Answer, is_state, labels_of
from .findings import Finding
from .problem import Problem, State
from .properties import empties, review
from .replay import counts_fit, differences, passes, replay, resumed
from .ruling import PASS, Ruling, failed, stopped_early


def by_rules(problem: Problem, answer: Answer, rules: Rules, start: Centers) -> Ruling:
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
            if is_state(problem, answer, option) and not differences(problem, answer, option):
                return stopped_early(found, option)
        before = state
    return Ruling("wrong", found)


def by_rules_alone(problem: Problem, answer: Answer, rules: Rules) -> Ruling:
    """With no start to go by, the answer must be one at which these rules come to rest."""
    state = resumed(problem, answer, rules)
    labels = answer.labels or (state.labels if state else ())
    found = empties(problem, answer, labels) if labels else []
    if state and not found:
        found = differences(problem, answer, state)
        if not found:
            return PASS
    broken, certain = review(replace(problem, rules=None), answer)
    if rules.max_iterations and _may_be_cut_short(problem, answer, rules, broken):
        text = "these rules can stop short of a fixed point; give the starting centers to be sure"
        return Ruling("undecided", [*(broken or found), Finding("note", text)])
    return failed(found or broken, certain)


def _may_be_cut_short(
    problem: Problem, answer: Answer, rules: Rules, broken: list[Finding]
) -> bool:
    """Whether a run that these rules ended early could break just these properties."""
    kinds = {finding.kind for finding in broken}
    if answer.labels and answer.centers:
        return kinds <= {"nearest" if rules.returns == "means" else "mean"}

    # The part that is not given may lag behind the one that is, and that raises the inertia.
    if answer.labels:
        lags = rules.returns != "means"
    else:
        lags = rules.returns == "means" and "mean" in kinds
    labels = labels_of(problem, answer)
    least = problem.inertia(State(labels, answer.centers or problem.means(labels)))
    if lags and (answer.inertia or 0) > least:
        kinds.discard("inertia")
    return kinds <= {"nearest" if answer.labels else "mean"}
