"""The rules that lead to a verdict: pass, early, imprecise, undecided or wrong.

An answer has two halves. Its centers should be the means of its labels, and its labels should name
the nearest centers. Every pass of Lloyd's algorithm makes one half true, and at rest both are.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, product

from ..lloyd import KMeansError
from . import messages
from .allowance import Allowance, Fault
from .answer import Answer, readings
from .measures import Measures, measure
from .precision import Precision
from .problem import Problem
from .ties import Ties
from .witness import is_confirmed

VERDICTS = ("pass", "early", "imprecise", "undecided", "wrong")  # from best to worst
HALVES = frozenset({"mean", "nearest"})
NEAR = Fraction("0.15")  # of the labels and the inertia; scikit-learn and faiss stop within this


@dataclass(frozen=True)
class Verdict:
    """One of `VERDICTS`, and what it rests on."""

    name: str
    problem: Problem
    stated: Mapping[str, object]
    precision: Precision  # as declared
    measures: Measures | None = None  # unless the answer is malformed
    faults: tuple[Fault, ...] = ()
    note: str = ""
    passes: int | None = None  # after which the path shows this answer, which is not at rest
    fork: int | None = None  # the pass from which the path was not checked
    needs: Precision | None = None  # a looser one, which explains the answer

    @cached_property
    def broken(self) -> frozenset[str]:
        """The properties that fail under the declared precision."""
        return frozenset(fault.kind for fault in self.faults)

    @cached_property
    def findings(self) -> tuple[str, ...]:
        return tuple(messages.findings(self))

    def named(self, name: str, note: str = "") -> Verdict:
        return replace(self, name=name, note=note)

    def breaking(self, kind: str) -> Verdict:
        return replace(self, name="wrong", faults=(*self.faults, Fault(kind)))


def decide(problem: Problem, stated: Mapping[str, object], precision: Precision) -> Verdict:
    """The verdict on an answer, which has any of labels, centers, inertia and iterations."""
    verdict = Verdict("wrong", problem, stated, precision)
    try:
        answers = readings(problem, stated)
    except KMeansError as error:
        return verdict.breaking("shape").named("wrong", str(error))

    # If k was not given, the answer tells it.
    if not problem.k:
        verdict = replace(verdict, problem=replace(problem, k=len(answers[0].names)))
    # Labels may count from 0 or from 1. Where both make sense, the better verdict holds.
    verdicts = [_with_any_rounding(verdict, measure(verdict.problem, a)) for a in answers]
    verdict = min(verdicts, key=lambda v: (VERDICTS.index(v.name), len(v.faults)))

    # Nobody is accused on the word of `fast/` alone.
    if verdict.measures and not is_confirmed(verdict.measures, verdict.faults):
        return replace(verdict, faults=()).named("undecided", messages.UNCONFIRMED)
    # Some labels would suit a k that nobody asked for.
    if not problem.k and verdict.name != "wrong" and _hides_k(answers[0]):
        return verdict.named("undecided", messages.NEEDS_K)
    return verdict


def _hides_k(answer: Answer) -> bool:
    """Whether it has only labels, and they are all equal, all different or numbered with a gap."""
    k = len(answer.names)
    has_gap = list(answer.names) not in ([*range(k)], [*range(1, k + 1)])
    return not answer.centers and (k in (1, len(answer.labels)) or has_gap)


def _with_any_rounding(blank: Verdict, m: Measures) -> Verdict:
    """The verdict under the declared precision, unless more rounding explains the answer."""
    declared = blank.precision
    verdict = _with_any_ties(blank, Allowance(m, declared))
    if verdict.name in ("pass", "undecided") or verdict.passes:
        return verdict

    # Try what the numbers themselves point to, and then the worst case without its cap.
    best, looser = verdict, declared.looser(list(chain(*m.answer.centers)), m.answer.inertia)
    for capped, precision in [*product([True], looser), *product([False], [declared, *looser])]:
        other = _with_any_ties(blank, Allowance(m, precision, capped))
        needs = None if precision is declared else precision
        if other.name == "pass":
            note = "" if capped else messages.WORST_CASE
            return replace(verdict, name="imprecise", note=note, needs=needs)
        stopped = other.name == "early" or other.passes
        if capped and stopped and best.name == "wrong" and not best.needs:
            best = replace(other, faults=verdict.faults, needs=needs)
    return best


def _with_any_ties(blank: Verdict, allowance: Allowance) -> Verdict:
    """Centers alone are right if they are the means under some way to break the near-ties."""
    m, verdict = allowance.measures, _within(blank, allowance)
    # With no cap, labels can be noise, so they need not be those that gave the centers.
    is_noise = not allowance.capped and verdict.broken & HALVES == {"mean"}
    if verdict.name == "pass" or (m.answer.labels and not is_noise):
        return verdict
    ties = Ties(allowance)
    for labels in ties.labellings():
        other = _within(blank, replace(allowance, measures=measure(m.problem, m.answer, labels)))
        if other.name == "pass":
            return other
    if ties.are_too_many and any(chain(*allowance.printing)) and not verdict.passes:
        return verdict.named("undecided", messages.BLURRED)
    return verdict


def _within(blank: Verdict, allowance: Allowance) -> Verdict:
    """The verdict within one allowance."""
    m, problem = allowance.measures, blank.problem
    if problem.initial and problem.rules and (verdict := _as_the_rules_end(blank, allowance)):
        return verdict
    faults = allowance.faults()
    verdict = replace(blank, name="wrong" if faults else "pass", measures=m, faults=faults)
    if problem.initial:
        return _from_start(verdict, allowance)
    return _without_start(verdict, m)


def _without_start(verdict: Verdict, m: Measures) -> Verdict:
    """Any fixed point will do, if all its clusters have points."""
    if len(m.filled) < m.problem.k:
        note = "" if verdict.faults else messages.MAY_END_EMPTY
        return _or_early(verdict.breaking("empty"), note)
    rules = m.problem.rules
    may_stop_anywhere = rules and (rules.max_iterations or rules.tolerance)
    if verdict.faults and may_stop_anywhere and _is_mid_run(verdict, m):
        return verdict.named("undecided", messages.NEEDS_START)
    return _or_early(verdict)


def _from_start(verdict: Verdict, allowance: Allowance) -> Verdict:
    """The answer must lie on Lloyd's path, unless the path forks."""
    m, problem, path = allowance.measures, verdict.problem, verdict.problem.path
    at_rest = not verdict.broken & HALVES
    # A cluster may be empty if one is on the path too, but nothing sends its center to the origin.
    if went_to_origin(m):
        return verdict.breaking("empty")
    if len(m.filled) < problem.k - len(path.emptied):
        verdict = verdict.breaking("empty")
    if not (at_rest or _is_mid_run(verdict, m)):
        return verdict

    # Look on the path for the half that is right. Printing has not blurred the true means.
    if "mean" in verdict.broken:
        passes = path.position(m.centers, allowance, first=0)
    else:
        unprinted = replace(allowance, precision=Precision(allowance.precision.name))
        passes = path.position(m.means, unprinted, first=1)
    if passes is not None and not at_rest:
        verdict = replace(verdict, passes=passes)
        return _or_early(verdict) if passes else verdict  # to return the start is no early stop
    if passes and not problem.rules and "empty" not in verdict.broken:
        return _or_early(verdict)
    return _off_the_path(replace(verdict, fork=path.fork(allowance)), m)


def _off_the_path(verdict: Verdict, m: Measures) -> Verdict:
    """Only a fork excuses an answer that the start, and the rules if any, do not lead to."""
    rules, at_rest = verdict.problem.rules, not verdict.broken & HALVES
    if at_rest and (rules or not verdict.fork):
        verdict = verdict.breaking("path")
    if not verdict.fork:
        return verdict
    if rules and "inertia" not in verdict.broken:
        return verdict.named("undecided", messages.NEAR_TIE)
    if verdict.broken == {"empty"} and len(m.filled) > 1:
        return verdict.named("undecided")  # a right run may lose a cluster after the fork
    return _or_early(verdict)


def _or_early(verdict: Verdict, note: str = "") -> Verdict:
    """An answer with faults is early, and not wrong, if it is near rest."""
    return verdict.named("early", note) if verdict.faults and is_near_rest(verdict) else verdict


def went_to_origin(m: Measures) -> bool:
    """Whether an empty cluster sits at 0, where no center on the path, if any, ever is."""
    there = [j for j, center in enumerate(m.centers) if center and not any(center)]
    is_empty = bool(there) and not set(there) & set(m.filled)
    return is_empty and (not m.problem.initial or all(map(any, chain(*m.problem.path.trail))))


def _as_the_rules_end(blank: Verdict, allowance: Allowance) -> Verdict | None:
    """The verdict, if the labels and centers are those that the rules return, in their order."""
    m, problem = allowance.measures, blank.problem
    answer, rules, end = m.answer, problem.rules, problem.path.end
    if not (rules and end) or (answer.labels and tuple(answer.labels) != end.labels):
        return None
    if not (answer.labels and answer.centers):  # the rules supply the half that was left out
        m = measure(problem, answer._replace(centers=answer.centers or end.centers), end.labels)
        allowance = replace(allowance, measures=m)
    given = [j for j, center in enumerate(answer.centers) if center or m.weights[j]]
    if any(allowance.center_fault(j, answer.centers[j], end.centers[j]) for j in given):
        return None

    verdict = replace(blank, name="pass", measures=m)
    if not allowance.inertia_holds(are_means=False):
        verdict = verdict.breaking("inertia")
    counts = [None, end.iterations]
    if rules.name == "r":  # which counts 1 for a single cluster, and one more at its cap
        at_cap = end.iterations == rules.max_iterations
        counts.append(1 if problem.k == 1 else end.iterations + at_cap)
    return verdict if answer.iterations in counts else verdict.breaking("iterations")


def _is_mid_run(verdict: Verdict, m: Measures) -> bool:
    """Whether a right run could stop like this: one half holds, and the inertia is true.

    If the answer leaves out the earlier half, its inertia may be that half's, which is higher.
    """
    answer, broken = m.answer, verdict.broken
    if broken >= HALVES or broken & {"path", "iterations"}:
        return False
    if answer.centers and not all(answer.centers[j] for j in m.filled):
        return False
    if answer.inertia is None or "inertia" not in broken:
        return True
    left_out = not answer.centers or (not answer.labels and "mean" in broken)
    return left_out and answer.inertia > m.inertia


def is_near_rest(verdict: Verdict) -> bool:
    """Whether the answer is what a library returns that stops a little early."""
    m = verdict.measures
    return (
        m is not None
        and _is_mid_run(verdict, m)
        and len(m.filled) > 1  # a single cluster is at rest after one pass
        and 2 * len(m.filled) >= m.problem.k
        and m.moved < NEAR
        and m.gain < NEAR
        and m.drift < 1
        and ("inertia" not in verdict.broken or (m.answer.inertia or 0) <= m.inertia / (1 - NEAR))
    )
