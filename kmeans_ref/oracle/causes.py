"""Name the mistakes that give one answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import dist, inf, isclose, sqrt

from ..rules import Rules
from ..rules.arithmetic import Rounded
from ..rules.plain_doubles import PlainDoubles
from .answer import Answer, is_state, labels_of
from .branches import may_fork
from .mistakes import EXPLANATIONS, Suspect, computing, never_moving, stopping, takes_one_middle
from .problem import Problem, State
from .replay import counts_fit, passes, replay, resumed
from .ruling import Ruling
from .verdict import as_declared

LARGE = 10_000  # coordinates times k, above which whole runs are replayed sparingly


def causes(problem: Problem, answer: Answer, ruling: Ruling) -> tuple[str, ...]:
    """Each known mistake that gives this answer, where the right rules do not."""
    suspects = explaining(problem, answer, ruling)
    names = {name for suspect in suspects for name in suspect.names}
    caps = {suspect.rules.returns for suspect in suspects if "fixed-iterations" in suspect.names}
    if caps and len(names) > 1 and ruling.passes == 1:  # a cap of one pass is the unlikelier reason
        names.remove("fixed-iterations")
    elif caps == {"means"} and answer.labels and answer.centers:  # it did not assign once more
        names.add("stale-labels")
    names.update(direct_causes(problem, answer, ruling))
    return tuple(name for name in EXPLANATIONS if name in names)


def gives(problem: Problem, answer: Answer, rules: Rules) -> bool:
    """Whether these rules give the answer's labels, centers and, if they count, iterations."""
    if problem.initial:
        state = replay(problem, rules, problem.initial)
    else:
        state = resumed(problem, answer, rules)
    return bool(state and is_state(problem, answer, state) and counts_fit(problem, answer, state))


def _right_rules(problem: Problem) -> list[Rules]:
    """Ties fall differently in plain doubles, which is what most programs use."""
    exact = problem.rules or Rules()
    if _is_large(problem) or exact.arithmetic != Rounded():
        return [exact]
    plain = replace(exact, arithmetic=PlainDoubles())
    return [exact, plain] if problem.rules else [plain, replace(plain, ties="last"), exact]


def _is_large(problem: Problem) -> bool:
    return len(problem.data.values) * problem.k > LARGE


def explaining(problem: Problem, answer: Answer, ruling: Ruling) -> list[Suspect]:
    """The variations of the rules whose replay gives this answer."""
    rights = _right_rules(problem)
    if any(gives(problem, answer, right) for right in rights):
        return []
    if "inertia" in ruling.kinds:  # it may hide another fault, or be the only one
        ruling = as_declared(problem, answer._replace(inertia=None))
    if ruling.verdict == "pass":
        return []
    suspects = (s for right in rights for s in _suspects(problem, answer, right, ruling.passes))
    return [suspect for suspect in suspects if gives(problem, answer, suspect.rules)]


def _suspects(problem: Problem, answer: Answer, right: Rules, early: int) -> Iterator[Suspect]:
    """The mistakes that are worth a replay. An early answer stopped after `early` passes."""
    clean, large = Suspect(right, right), _is_large(problem)
    for suspect in computing(clean, problem):
        if not (answer.centers or problem.initial) and takes_one_middle(suspect):
            continue  # labels alone fit one or the other too easily
        if not large or _rests(problem, answer, suspect):
            yield suspect
    if not problem.initial:
        return
    yield never_moving(clean)
    if early:
        steps = islice(passes(problem, right, problem.initial), early - 1, early + 1)
        yield from stopping(clean, early, [max(map(dist, s.centers, s.means)) for s, _ in steps])
    elif not large:
        yield from stopping(clean, 0, ())


def _rests(problem: Problem, answer: Answer, suspect: Suspect) -> bool:
    """Whether the suspect would stay at this answer: a quick test before a whole run."""
    from_start = problem.initial and not problem.rules
    if suspect.names == ("empty-to-origin",) and from_start and not may_fork(problem):
        return False  # no cluster is ever empty
    if suspect.names != ("manhattan",):  # the others assign as we do
        answer = answer._replace(labels=labels_of(problem, answer))
    return gives(replace(problem, initial=None), answer, suspect.rules)


def direct_causes(problem: Problem, answer: Answer, ruling: Ruling) -> Iterator[str]:
    """The causes that need no replay of a mistake."""
    if ruling.verdict == "pass":
        return
    if "inertia" in ruling.kinds:
        yield from _inertia_causes(problem, answer)
    if "optimum" in ruling.kinds:
        yield "local-optimum"
    if ruling.verdict != "wrong" or not problem.initial:
        return
    if _is_from_another_start(problem, answer, ruling):
        yield "other-start"
    if answer.labels and answer.centers and "nearest" in ruling.kinds and _lags(problem, answer):
        yield "stale-labels"


def _is_from_another_start(problem: Problem, answer: Answer, ruling: Ruling) -> bool:
    elsewhere = {"mean", "nearest"} if problem.rules else {"start"}
    if not ruling.kinds & elsewhere:
        return False
    return as_declared(replace(problem, initial=None), answer).verdict == "pass"


def _lags(problem: Problem, answer: Answer) -> bool:
    """Whether the centers are the last, and the labels those of an early pass."""
    bare = answer._replace(inertia=None, iterations=None)
    if as_declared(problem, bare._replace(labels=())).verdict != "pass":
        return False
    return as_declared(problem, bare._replace(centers=())).verdict == "early"


def _inertia_causes(problem: Problem, answer: Answer) -> Iterator[str]:
    data, stated = problem.data, answer.inertia or 0
    labels = labels_of(problem, answer)
    centers = answer.centers or problem.means(labels)
    weights = data.weights or [1] * len(data)
    rows = zip(weights, data.doubles, labels)
    gaps = [(w, dist(row, centers[j])) for w, row, j in rows if centers[j]]
    plain, squared = sum(w * gap for w, gap in gaps), sum(w * gap * gap for w, gap in gaps)
    total = sum(weights)

    # How far a mean of the distances may be off, and so each of these values.
    slack = problem.printed(centers, problem.slack(State(labels, centers)))
    blur = max(sum(sides) for sides in slack)
    values = [
        ("inertia-not-squared", plain, blur * total),
        ("inertia-not-squared", plain / total, blur),
        ("inertia-not-squared", sqrt(squared), blur * sqrt(total)),
        ("inertia-averaged", squared / total, blur * (2 * sqrt(squared / total) + blur)),
    ]
    rounding = (len(data.values) + 8) * problem.precision.unit
    printing = problem.precision.printing(stated) if stated < inf else 0
    for name, value, off in values:
        if isclose(stated, value, rel_tol=rounding, abs_tol=off + printing):
            yield name
