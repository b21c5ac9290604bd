"""Name the mistakes that give one answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import dist, inf, isclose, sqrt

from ..arithmetic import Rounded
from ..mimic import PlainDoubles
from ..rules import Rules
from .answer import Answer, is_state
from .mistakes import EXPLANATIONS, Suspect, computing, stopping, takes_one_middle
from .problem import Problem, State
from .replay import counts_fit, passes, replay, resumed
from .verdict import Ruling, as_declared

LARGE = 5000  # distances in a pass, above which whole runs are replayed sparingly


def causes(problem: Problem, answer: Answer, ruling: Ruling) -> tuple[str, ...]:
    """Each known mistake that gives this answer, where the right rules do not."""
    suspects = explaining(problem, answer, ruling)
    capped = [s.rules for s in suspects if "fixed-iterations" in s.names]
    names = {name for suspect in suspects for name in suspect.names}
    # Some cap gives any early answer. Beside a better reason, only a round one is worth naming.
    if capped and len(names) > 1 and ruling.passes % 5:
        names.remove("fixed-iterations")
    elif answer.labels and answer.centers and {rules.returns for rules in capped} == {"means"}:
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
    return len(problem.data) * problem.k > LARGE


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
    clean = Suspect(right, right)
    sparing = _is_large(problem)
    for suspect in computing(clean, problem):
        if not (answer.centers or problem.initial) and takes_one_middle(suspect):
            continue  # labels alone fit one or the other too easily
        if not sparing or _rests(problem, answer, suspect):
            yield suspect
    if problem.initial and (early or not sparing):
        steps = islice(passes(problem, right, problem.initial), early + 1 if early else 0)
        shifts = [max(map(dist, step.centers, step.means)) for step, _ in steps][-2:]
        yield from stopping(clean, early, shifts)


def _rests(problem: Problem, answer: Answer, suspect: Suspect) -> bool:
    """Whether the suspect would stay at this answer: a quick test before a whole run."""
    if not answer.labels and suspect.names != ("manhattan",):
        answer = answer._replace(labels=problem.nearest(answer.centers).labels)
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
    moved = ruling.kinds & ({"mean", "nearest"} if problem.rules else {"start"})
    if moved and as_declared(replace(problem, initial=None), answer).verdict == "pass":
        yield "other-start"
    if answer.labels and answer.centers and "nearest" in ruling.kinds and not _is_large(problem):
        bare = answer._replace(inertia=None, iterations=None)
        of_centers = as_declared(problem, bare._replace(labels=())).verdict
        if of_centers == "pass" and as_declared(problem, bare._replace(centers=())).passes:
            yield "stale-labels"  # the centers are the last, and the labels those of an early pass


def _inertia_causes(problem: Problem, answer: Answer) -> Iterator[str]:
    data, stated = problem.data, answer.inertia or 0
    labels = answer.labels or problem.nearest(answer.centers).labels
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
