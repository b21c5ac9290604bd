"""Decide whether an answer is a pass, early, imprecise, undecided or wrong.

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

VERDICTS = ("pass", "early", "imprecise", "undecided", "wrong")  # They run from best to worst.
HALVES = frozenset({"mean", "nearest"})
# An answer is near rest if one more pass would change less than this share of its labels and of its
# inertia. scikit-learn and faiss stop within that.
NEAR = Fraction("0.15")


@dataclass(frozen=True)
class Verdict:
    """One of `VERDICTS`, and what it rests on."""

    name: str
    problem: Problem
    stated: Mapping[str, object]
    precision: Precision  # This is the precision that the user declared.
    measures: Measures | None = None  # It is None if the answer is malformed.
    faults: tuple[Fault, ...] = ()
    note: str = ""
    passes: int | None = None  # The answer is not at rest, but Lloyd has it after this many passes.
    # From this pass on, right programs may differ, so the path is unchecked.
    fork: int | None = None
    needs: Precision | None = None  # This looser precision would explain the answer.

    @cached_property
    def broken(self) -> frozenset[str]:
        """Return the properties that fail under the declared precision."""
        return frozenset(fault.kind for fault in self.faults)

    @cached_property
    def findings(self) -> tuple[str, ...]:
        return tuple(messages.findings(self))

    def named(self, name: str, note: str = "") -> Verdict:
        return replace(self, name=name, note=note)

    def breaking(self, kind: str) -> Verdict:
        return replace(self, name="wrong", faults=(*self.faults, Fault(kind)))


def decide(problem: Problem, stated: Mapping[str, object], precision: Precision) -> Verdict:
    """Return the verdict on an answer, which has any of labels, centers, inertia and iterations."""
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

    # The faults were measured by `fast/`, so we report them only if `lloyd.py` agrees.
    if verdict.measures and not is_confirmed(verdict.measures, verdict.faults):
        return replace(verdict, faults=()).named("undecided", messages.UNCONFIRMED)
    # Without k, some labels look right only because we took k from them.
    if not problem.k and verdict.name != "wrong" and _hides_k(answers[0]):
        return verdict.named("undecided", messages.NEEDS_K)
    return verdict


def _hides_k(answer: Answer) -> bool:
    """Return whether the answer is only labels that may not show k.

    That is so if they are all equal, all different, or numbered with a gap.
    """
    k = len(answer.names)
    has_gap = list(answer.names) not in ([*range(k)], [*range(1, k + 1)])
    return not answer.centers and (k in (1, len(answer.labels)) or has_gap)


def _with_any_rounding(blank: Verdict, m: Measures) -> Verdict:
    """Judge under the declared precision, and then see whether more rounding explains the faults.

    Here and below, `blank` is a verdict that holds the problem and the answer, but no faults yet.
    """
    declared = blank.precision
    verdict = _with_any_ties(blank, Allowance(m, declared))
    if verdict.name in ("pass", "undecided") or verdict.passes:
        return verdict

    # First try each looser precision that the answer's digits suggest. Then try the worst case of
    # rounding without its cap.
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
    """Judge the answer. Centers without labels pass if some way to break near-ties gives them."""
    m, verdict = allowance.measures, _within(blank, allowance)
    # Without the cap, rounding alone may decide some labels, so the stated labels need not be those
    # from which the program computed its centers.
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
    """Judge the answer within one allowance for rounding."""
    m, problem = allowance.measures, blank.problem
    if problem.initial and problem.rules and (verdict := _as_the_rules_end(blank, allowance)):
        return verdict
    faults = allowance.faults()
    verdict = replace(blank, name="wrong" if faults else "pass", measures=m, faults=faults)
    if problem.initial:
        return _from_start(verdict, allowance)
    return _without_start(verdict, m)


def _without_start(verdict: Verdict, m: Measures) -> Verdict:
    """Judge an answer whose start is unknown. Any fixed point with no empty cluster passes."""
    if len(m.filled) < m.problem.k:
        note = "" if verdict.faults else messages.MAY_END_EMPTY
        return _or_early(verdict.breaking("empty"), note)
    rules = m.problem.rules
    may_stop_anywhere = rules and (rules.max_iterations or rules.tolerance)
    if verdict.faults and may_stop_anywhere and _is_mid_run(verdict, m):
        return verdict.named("undecided", messages.NEEDS_START)
    return _or_early(verdict)


def _from_start(verdict: Verdict, allowance: Allowance) -> Verdict:
    """Judge an answer whose start is known.

    It must lie on Lloyd's path, unless the path forks at a near-tie or an empty cluster.
    """
    m, problem, path = allowance.measures, verdict.problem, verdict.problem.path
    at_rest = not verdict.broken & HALVES
    # A cluster may be empty if one is on the path too, but nothing sends its center to the origin.
    if went_to_origin(m):
        return verdict.breaking("empty")
    if len(m.filled) < problem.k - len(path.emptied):
        verdict = verdict.breaking("empty")
    if not (at_rest or _is_mid_run(verdict, m)):
        return verdict

    # Look for the answer on the path. If its centers are not the means of its labels, look for the
    # centers. Otherwise look for the exact means, which need no allowance for printing.
    if "mean" in verdict.broken:
        passes = path.position(m.centers, allowance, first=0)
    else:
        unprinted = replace(allowance, precision=Precision(allowance.precision.name))
        passes = path.position(m.means, unprinted, first=1)
    if passes is not None and not at_rest:
        verdict = replace(verdict, passes=passes)
        return _or_early(verdict) if passes else verdict  # The start itself is not an early stop.
    if passes and not problem.rules and "empty" not in verdict.broken:
        return _or_early(verdict)
    return _off_the_path(replace(verdict, fork=path.fork(allowance)), m)


def _off_the_path(verdict: Verdict, m: Measures) -> Verdict:
    """Judge an answer that the start and the rules do not lead to. Only a fork can excuse it."""
    rules, at_rest = verdict.problem.rules, not verdict.broken & HALVES
    if at_rest and (rules or not verdict.fork):
        verdict = verdict.breaking("path")
    if not verdict.fork:
        return verdict
    if rules and "inertia" not in verdict.broken:
        return verdict.named("undecided", messages.NEAR_TIE)
    if verdict.broken == {"empty"} and len(m.filled) > 1:
        return verdict.named("undecided")  # A right run may lose a cluster after the fork.
    return _or_early(verdict)


def _or_early(verdict: Verdict, note: str = "") -> Verdict:
    """Call an answer with faults early instead of wrong, if it is near rest."""
    return verdict.named("early", note) if verdict.faults and is_near_rest(verdict) else verdict


def went_to_origin(m: Measures) -> bool:
    """Return whether the center of an empty cluster was set to 0.

    That is not assumed if the start is known and Lloyd's path has a center at 0 too.
    """
    there = [j for j, center in enumerate(m.centers) if center and not any(center)]
    is_empty = bool(there) and not set(there) & set(m.filled)
    return is_empty and (not m.problem.initial or all(map(any, chain(*m.problem.path.trail))))


def _as_the_rules_end(blank: Verdict, allowance: Allowance) -> Verdict | None:
    """Return a verdict if the labels and centers are just what the rules return.

    It then depends only on the inertia and the iterations. For any other answer, return None.
    """
    m, problem = allowance.measures, blank.problem
    answer, rules, end = m.answer, problem.rules, problem.path.end
    if not (rules and end) or (answer.labels and tuple(answer.labels) != end.labels):
        return None
    if not (answer.labels and answer.centers):  # The rules supply the half that was left out.
        m = measure(problem, answer._replace(centers=answer.centers or end.centers), end.labels)
        allowance = replace(allowance, measures=m)
    given = [j for j, center in enumerate(answer.centers) if center or m.weights[j]]
    if any(allowance.center_fault(j, answer.centers[j], end.centers[j]) for j in given):
        return None

    verdict = replace(blank, name="pass", measures=m)
    if not allowance.inertia_holds(are_means=False):
        verdict = verdict.breaking("inertia")
    counts = [None, end.iterations]
    if rules.name == "r":  # R counts 1 for a single cluster, and one more when it reaches its cap.
        at_cap = end.iterations == rules.max_iterations
        counts.append(1 if problem.k == 1 else end.iterations + at_cap)
    return verdict if answer.iterations in counts else verdict.breaking("iterations")


def _is_mid_run(verdict: Verdict, m: Measures) -> bool:
    """Return whether a right run could stop like this: one half holds, and the inertia is true.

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
    """Return whether the answer is what a library returns that stops a little early."""
    m = verdict.measures
    return (
        m is not None
        and _is_mid_run(verdict, m)
        and len(m.filled) > 1  # A single cluster is at rest after one pass.
        and 2 * len(m.filled) >= m.problem.k
        and m.moved < NEAR
        and m.gain < NEAR
        and m.drift < 1
        and ("inertia" not in verdict.broken or (m.answer.inertia or 0) <= m.inertia / (1 - NEAR))
    )
