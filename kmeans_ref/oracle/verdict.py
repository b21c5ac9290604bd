"""Pass, early, imprecise, undecided or wrong: from the faults of an answer to its verdict.

With no fault an answer passes, and with both halves broken it is wrong. Between the two, it depends
on whether a start was given. What does not pass is tried again, allowing for more rounding.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from math import inf

from ..lloyd import Number
from . import messages
from .answer import Answer
from .faults import HALVES, Allowance, Fault
from .measures import Measures, measure
from .path import Path, other_labellings, position, went_to_origin
from .precision import Precision
from .problem import MODERATE, Problem

VERDICTS = ("pass", "early", "imprecise", "undecided", "wrong")  # from best to worst
CLOSE = Fraction("0.15")  # of the labels and of the inertia, which one more pass may change


@dataclass(frozen=True)
class Verdict:
    """One of `VERDICTS`, and what it rests on."""

    name: str
    allowance: Allowance
    faults: Sequence[Fault] = ()
    broken: frozenset[str] = frozenset()  # the kinds of fault that no rounding excuses
    notes: tuple[str, ...] = ()
    passes: int | None = None  # after which the path shows this early answer
    fork: int | None = None  # from which the path was not checked
    needs: Precision | None = None  # a looser one, which explains the answer

    @classmethod
    def of(cls, allowance: Allowance, faults: Sequence[Fault]) -> Verdict:
        broken = frozenset(fault.kind for fault in faults if not fault.excused)
        return cls(
            "wrong" if broken else "imprecise" if faults else "pass", allowance, faults, broken
        )

    @property
    def measures(self) -> Measures:
        return self.allowance.measures

    @property
    def is_a_guess(self) -> bool:
        """Whether it takes the answer for an early stop, though no path shows that."""
        shown = self.passes or "path" in self.broken or messages.BLURRED in self.notes
        return self.name in ("early", "undecided") and not shown

    @property
    def could_be_early(self) -> bool:
        """Whether it blames rounding for what an early stop would explain as well."""
        kinds = self.broken | {fault.kind for fault in self.faults}
        return self.name == "imprecise" and kinds <= HALVES and _is_early(self)

    def saying(self, name: str, *notes: str, broken: str | None = None) -> Verdict:
        kinds = self.broken | {broken} if broken else self.broken
        return replace(self, name=name, notes=(*self.notes, *notes), broken=kinds)


def decide(problem: Problem, answers: Sequence[Answer]) -> tuple[Verdict, Path | None]:
    """The verdict on whichever reading of an answer fares best, and the path if there is one."""
    problem = replace(problem, k=problem.k or len(answers[0].names))
    path = Path(problem) if problem.initial else None
    verdicts = [_at_any_precision(measure(problem, answer), path) for answer in answers]
    return min(verdicts, key=lambda v: (VERDICTS.index(v.name), len(v.faults))), path


def _at_any_precision(m: Measures, path: Path | None) -> Verdict:
    """The verdict under the declared precision, unless a looser one explains the answer."""
    verdict = _at(m.problem.precision, m, path)
    if verdict.name == "imprecise":
        verdict = verdict.saying("imprecise", messages.WORST_CASE)
    elif verdict.name != "pass" and not verdict.passes:
        verdict = _with_more_rounding(verdict, path)
    # In float32 the worst case covers whole clusters of everyday data, so it proves too little.
    single = (verdict.needs or m.problem.precision).name == "float32"
    if verdict.name == "imprecise" and single and not (m.problem.small or _is_close(m)):
        kinds = frozenset(fault.kind for fault in verdict.faults)
        return replace(verdict, name="wrong", broken=kinds, notes=(messages.COARSE,))
    return verdict


def _with_more_rounding(declared: Verdict, path: Path | None) -> Verdict:
    """The first looser precision under which the answer passes; or else one that explains it."""
    m, best = declared.measures, declared
    own = m.problem.precision
    for needs in own.looser(list(chain(*m.answer.centers)), m.answer.inertia):
        looser, only_cancels = _at(needs, m, path), needs == replace(own, cancels=True)
        passes = looser.name == "pass"
        if passes and only_cancels and "path" not in declared.broken:
            return looser  # most fast programs work so, and here it has done next to no harm
        notes = messages.rounding(needs, own, passes)
        imprecise = replace(declared, needs=needs).saying("imprecise", *notes)
        if passes:
            return imprecise

        left = looser.broken - {"empty"}
        mended = left < declared.broken - {"empty"}
        # Where cancellation makes noise of the labels, any centers may follow.
        excused = looser.name == "imprecise" or (needs.cancels and mended and left == {"mean"})
        if best.name == "wrong" and looser.name == "early" and (mended or looser.passes):
            best = replace(looser, needs=needs)
        elif excused and (best.name == "wrong" or (only_cancels and not left)):
            best = imprecise
    return best


def _at(precision: Precision, m: Measures, path: Path | None) -> Verdict:
    """The verdict, allowing for this precision and no more."""
    if path and m.problem.rules and (verdict := _as_the_rules_end(precision, m, path)):
        return verdict
    verdict = _by_its_faults(Allowance(m, precision), path)
    if verdict.name == "pass" or m.answer.labels or m.problem.size > MODERATE:
        return verdict

    # Centers alone are right if they are the means under some way to break the near-ties.
    labellings, blurred = other_labellings(verdict.allowance, verdict.faults, path)
    for labels in labellings:
        other = _by_its_faults(Allowance(measure(m.problem, m.answer, labels), precision), path)
        if other.name == "pass":
            return other
    if blurred and not verdict.passes:
        return verdict.saying("undecided", messages.BLURRED)
    return verdict


def _by_its_faults(allowance: Allowance, path: Path | None) -> Verdict:
    verdict = Verdict.of(allowance, allowance.faults())
    if verdict.broken >= HALVES:  # no state of any run is like that
        return verdict
    return _from_start(verdict, path) if path else _without_start(verdict)


def _without_start(verdict: Verdict) -> Verdict:
    m = verdict.measures
    rules, filled = m.problem.rules, len(m.filled)
    if filled < m.problem.k:
        if filled > 1 and not verdict.broken:
            return verdict.saying(
                "early", messages.empty(m), messages.MAY_END_EMPTY, broken="empty"
            )
        early = filled > 1 and _is_early(verdict)
        return verdict.saying("early" if early else "wrong", messages.empty(m), broken="empty")
    if not verdict.broken:
        return verdict
    if rules and (rules.max_iterations or rules.tolerance):
        lagging = {"nearest" if rules.returns == "means" else "mean"}
        if rules.returns == "previous" and verdict.broken == lagging and m.shift < rules.tolerance:
            return Verdict("pass", verdict.allowance)
        both = m.answer.labels and m.answer.centers
        if filled > 1 and _may_lag(verdict) and (verdict.broken == lagging or not both):
            return verdict.saying("undecided", messages.NEEDS_START)
    return verdict.saying("early" if _is_early(verdict) else "wrong")


def _from_start(verdict: Verdict, path: Path) -> Verdict:
    """An answer must lie on the path, unless the path forks."""
    m, at_rest = verdict.measures, not verdict.broken
    passes = position(path.run.trail, verdict.allowance, "mean" not in verdict.broken)
    if passes == 0 or not _may_lag(verdict):
        return verdict
    if passes and not at_rest:
        if "inertia" in verdict.broken:  # it may be that of the pass before
            before = path.scan.inertia(path.run.trail[passes - 1])
            if not _may_lag(verdict, before * Fraction(1 + 1e-6)):
                return verdict
            passes = max(passes - (not m.answer.centers), 1)
        return replace(verdict, name="early", passes=passes)
    if went_to_origin(m, path):
        return verdict.saying("wrong", messages.empty(m), broken="empty")
    if passes and not m.problem.rules:
        return verdict

    fork = path.fork(verdict.allowance)
    if not fork:
        note = messages.elsewhere(path, renumbered=bool(passes))
        return verdict.saying("wrong", note, broken="path") if at_rest else verdict
    verdict = replace(verdict, fork=fork)
    if m.problem.rules:
        return verdict.saying("undecided", messages.NEAR_TIE, broken="path" if at_rest else None)
    if len(m.filled) < m.problem.k - len(path.run.emptied):
        name = "undecided" if at_rest and len(m.filled) > 1 else "wrong"
        return verdict.saying(name, messages.empty(m), broken="empty")
    return verdict if at_rest else verdict.saying("early" if _is_early(verdict) else "wrong")


def _is_early(verdict: Verdict) -> bool:
    """Of an answer with one half right, which no path shows."""
    return verdict.measures.problem.k > 1 and _is_close(verdict.measures) and _may_lag(verdict)


def _is_close(m: Measures) -> bool:
    stated = m.answer.inertia
    if stated is not None and not (1 - CLOSE) * m.least <= stated <= m.inertia / (1 - CLOSE):
        return False
    few_move = m.from_means.number < CLOSE * len(m.labels) or m.from_means.number == 1
    return few_move and m.gain < CLOSE and m.drift < 1


def _may_lag(verdict: Verdict, ceiling: Number = inf) -> bool:
    """Whether the inertia is true, or may be that of an earlier half that the answer left out."""
    m, stated = verdict.measures, verdict.measures.answer.inertia
    if stated is None or "inertia" not in verdict.broken:
        return True
    left_out = not m.answer.centers or (not m.answer.labels and "mean" in verdict.broken)
    return left_out and m.inertia < stated - verdict.allowance.precision.printing(stated) <= ceiling


def _as_the_rules_end(precision: Precision, m: Measures, path: Path) -> Verdict | None:
    """The verdict, if the labels and centers are those that the rules return, in their order."""
    answer, end = m.answer, path.run.end
    if not end or (answer.labels and tuple(answer.labels) != end.labels):
        return None
    if not (answer.labels and answer.centers):
        whole = answer._replace(labels=end.labels, centers=answer.centers or end.centers)
        m = measure(m.problem, whole)
    allowance = Allowance(m, precision)
    stated = [j for j, center in enumerate(answer.centers) if center or m.weights[j]]
    if any(allowance.center_fault(j, answer.centers[j], end.centers[j]) for j in stated):
        return None
    verdict = Verdict.of(
        allowance, [fault for fault in allowance.faults() if fault.kind == "inertia"]
    )
    counts = [None, end.iterations]
    if path.rules.name == "r":  # which counts 1 for a single cluster, and one more at its cap
        capped = end.iterations == path.rules.max_iterations
        counts.append(1 if m.problem.k == 1 else end.iterations + capped)
    if answer.iterations in counts:
        return verdict
    note = f"it reports {answer.iterations} iterations, but these rules take {end.iterations}"
    return verdict.saying("wrong", note, broken="iterations")
