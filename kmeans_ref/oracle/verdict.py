"""Pass, early, imprecise, undecided or wrong: from the faults of an answer to its verdict."""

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
class Ruling:
    """A verdict, and what it rests on."""

    verdict: str
    allowance: Allowance
    faults: Sequence[Fault] = ()
    broken: frozenset[str] = frozenset()  # the kinds of fault that no rounding excuses
    notes: tuple[str, ...] = ()
    passes: int | None = None  # after which the path shows this early answer
    fork: int | None = None  # from which the path was not checked
    needs: Precision | None = None  # a looser one, which explains the answer

    @classmethod
    def of(cls, allowance: Allowance, faults: Sequence[Fault]) -> Ruling:
        broken = frozenset(fault.kind for fault in faults if not fault.excused)
        verdict = "wrong" if broken else "imprecise" if faults else "pass"
        return cls(verdict, allowance, faults, broken)

    @property
    def measures(self) -> Measures:
        return self.allowance.measures

    def saying(self, verdict: str, *notes: str, broken: str | None = None) -> Ruling:
        kinds = self.broken | {broken} if broken else self.broken
        return replace(self, verdict=verdict, notes=(*self.notes, *notes), broken=kinds)


def best_ruling(problem: Problem, answers: Sequence[Answer]) -> tuple[Ruling, Path | None]:
    """The verdict on whichever reading of an answer fares best, and the path if there is one."""
    problem = replace(problem, k=problem.k or len(answers[0].names))
    path = Path(problem) if problem.initial else None
    rulings = [_rule(measure(problem, answer), path) for answer in answers]
    return min(rulings, key=lambda r: (VERDICTS.index(r.verdict), len(r.faults))), path


def _rule(m: Measures, path: Path | None) -> Ruling:
    """The verdict under the declared precision, unless a looser one explains the answer."""
    ruling = _under(m.problem.precision, m, path)
    if ruling.verdict == "imprecise":
        ruling = ruling.saying("imprecise", messages.WORST_CASE)
    elif ruling.verdict != "pass" and not ruling.passes:
        ruling = _with_more_rounding(ruling, m, path)
    # In float32 the worst case covers whole clusters of everyday data, so it proves too little.
    single = (ruling.needs or m.problem.precision).name == "float32"
    if ruling.verdict == "imprecise" and single and not (m.problem.small or is_close(m)):
        kinds = frozenset(fault.kind for fault in ruling.faults)
        return replace(ruling, verdict="wrong", broken=kinds, notes=(messages.COARSE,))
    return ruling


def _with_more_rounding(declared: Ruling, m: Measures, path: Path | None) -> Ruling:
    """Try cancellation, and few digits or float32 where the numbers point to them."""
    own, best = m.problem.precision, declared
    cancelling = replace(own, cancels=True)
    centers, inertia = list(chain(*m.answer.centers)), m.answer.inertia
    parts = [[*centers, inertia], centers, [inertia]] if inertia else [centers]
    guesses = dict.fromkeys(guess for part in parts if part for guess in own.suggested_by(part))
    for needs in [*guesses, cancelling, *(replace(guess, cancels=True) for guess in guesses)]:
        looser = _under(needs, m, path)
        rounded = replace(declared, verdict="imprecise", needs=needs)
        if looser.verdict == "pass" and needs == cancelling and "path" not in declared.broken:
            return looser  # most fast programs work so, and here it has done next to no harm
        if looser.verdict == "pass":
            return rounded.saying("imprecise", *messages.rounding(needs, own, passes=True))

        left = looser.broken - {"empty"}
        mended = left < declared.broken - {"empty"}
        # Where cancellation makes noise of the labels, any centers may follow.
        excused = looser.verdict == "imprecise" or (needs.cancels and mended and left == {"mean"})
        if best.verdict == "wrong" and looser.verdict == "early" and (mended or looser.passes):
            best = replace(looser, needs=needs)
        elif excused and (best.verdict == "wrong" or (needs == cancelling and not left)):
            best = rounded.saying("imprecise", *messages.rounding(needs, own, passes=False))
    return best


def _under(precision: Precision, m: Measures, path: Path | None) -> Ruling:
    """The verdict, allowing for this precision and no more."""
    if path and m.problem.rules and (ruling := _as_the_rules_end(precision, m, path)):
        return ruling
    ruling = _by_its_faults(Allowance(m, precision), path)
    if ruling.verdict == "pass" or m.answer.labels or m.problem.size > MODERATE:
        return ruling

    # Centers alone are right if they are the means under some way to break the near-ties.
    labellings, blurred = other_labellings(ruling.allowance, ruling.faults, path)
    for labels in labellings:
        other = _by_its_faults(Allowance(measure(m.problem, m.answer, labels), precision), path)
        if other.verdict == "pass":
            return other
    return ruling.saying("undecided", messages.BLURRED) if blurred and not ruling.passes else ruling


def _by_its_faults(allowance: Allowance, path: Path | None) -> Ruling:
    ruling = Ruling.of(allowance, allowance.faults())
    if ruling.broken >= HALVES:  # no state of any run is like that
        return ruling
    return _from_start(ruling, path) if path else _without_start(ruling)


def _without_start(ruling: Ruling) -> Ruling:
    m = ruling.measures
    rules, filled = m.problem.rules, len(m.filled)
    if filled < m.problem.k:
        if filled > 1 and not ruling.broken:
            return ruling.saying("early", messages.empty(m), messages.MAY_END_EMPTY, broken="empty")
        early = filled > 1 and _short_of_rest(ruling).verdict == "early"
        return ruling.saying("early" if early else "wrong", messages.empty(m), broken="empty")
    if not ruling.broken:
        return ruling
    if rules and (rules.max_iterations or rules.tolerance):
        lagging = {"nearest" if rules.returns == "means" else "mean"}
        if rules.returns == "previous" and ruling.broken == lagging and m.shift < rules.tolerance:
            return Ruling("pass", ruling.allowance)
        both = m.answer.labels and m.answer.centers
        if filled > 1 and _may_lag(ruling) and (ruling.broken == lagging or not both):
            return ruling.saying("undecided", messages.NEEDS_START)
    return _short_of_rest(ruling)


def _from_start(ruling: Ruling, path: Path) -> Ruling:
    m, at_rest = ruling.measures, not ruling.broken
    passes = position(path.run.trail, ruling.allowance, "mean" not in ruling.broken)
    if passes == 0 or not _may_lag(ruling):
        return ruling
    if passes and not at_rest:
        if "inertia" in ruling.broken:  # it may be that of the pass before
            if not _may_lag(
                ruling, path.scan.inertia(path.run.trail[passes - 1]) * Fraction(1 + 1e-6)
            ):
                return ruling
            passes = max(passes - (not m.answer.centers), 1)
        return replace(ruling, verdict="early", passes=passes)
    if went_to_origin(m, path):
        return ruling.saying("wrong", messages.empty(m), broken="empty")
    if passes and not m.problem.rules:
        return ruling

    fork = path.fork(ruling.allowance)
    if not fork:
        note = messages.elsewhere(path, renumbered=bool(passes))
        return ruling.saying("wrong", note, broken="path") if at_rest else ruling
    ruling = replace(ruling, fork=fork)
    if m.problem.rules:
        return ruling.saying("undecided", messages.NEAR_TIE, broken="path" if at_rest else None)
    if len(m.filled) < m.problem.k - len(path.run.emptied):
        verdict = "undecided" if at_rest and len(m.filled) > 1 else "wrong"
        return ruling.saying(verdict, messages.empty(m), broken="empty")
    return ruling if at_rest else _short_of_rest(ruling)


def _short_of_rest(ruling: Ruling) -> Ruling:
    """One half is right, and no path shows the answer. It is early if it is close to rest."""
    m = ruling.measures
    early = m.problem.k > 1 and is_close(m) and _may_lag(ruling)
    return ruling.saying("early" if early else "wrong")


def is_close(m: Measures) -> bool:
    stated = m.answer.inertia
    if stated is not None and not (1 - CLOSE) * m.least <= stated <= m.inertia / (1 - CLOSE):
        return False
    few_move = m.from_means.number < CLOSE * len(m.labels) or m.from_means.number == 1
    return few_move and m.gain < CLOSE and m.drift < 1


def _may_lag(ruling: Ruling, ceiling: Number = inf) -> bool:
    """Whether the inertia is true, or may be that of an earlier half that the answer left out."""
    m, stated = ruling.measures, ruling.measures.answer.inertia
    if stated is None or "inertia" not in ruling.broken:
        return True
    left_out = not m.answer.centers or (not m.answer.labels and "mean" in ruling.broken)
    return left_out and m.inertia < stated - ruling.allowance.precision.printing(stated) <= ceiling


def _as_the_rules_end(precision: Precision, m: Measures, path: Path) -> Ruling | None:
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
    ruling = Ruling.of(
        allowance, [fault for fault in allowance.faults() if fault.kind == "inertia"]
    )
    counts = [None, end.iterations]
    if path.rules.name == "r":  # which counts 1 for a single cluster, and one more at its cap
        capped = end.iterations == path.rules.max_iterations
        counts.append(1 if m.problem.k == 1 else end.iterations + capped)
    if answer.iterations in counts:
        return ruling
    note = f"it reports {answer.iterations} iterations, but these rules take {end.iterations}"
    return ruling.saying("wrong", note, broken="iterations")
