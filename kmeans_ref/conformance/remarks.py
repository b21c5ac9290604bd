"""List the remarks, which are habits of right programs, and the condition under which each holds.

Each remark has one function that tests its condition, and one that words it.

A reply that is not simply right gets the first remark whose condition holds, or else is a fault.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import hypot
from statistics import mode
from typing import TYPE_CHECKING, NamedTuple

from ..figures import counted, figure
from ..oracle.signs import empty_at_origin
from ..oracle.verdict import HALVES
from .course import deviation, largest_tolerance

if TYPE_CHECKING:
    from .trial import Trial

# Programs may stop after ten passes, which are nine updates if the last only assigns.
LEAST_CAP = 9
LARGE = 250  # From this many points on, a program may run out of time.
SAMPLED = 256  # faiss trains on this many rows for each cluster.
# A sample may move a center by this share of the data's standard deviation. faiss was off by up to
# 6.4%.
SAMPLE_ERROR = 0.1
# A sample may also move a center by at most this share of its cluster's spread, which is over five
# standard errors for a mean of `SAMPLED` rows.
SAMPLE_DRIFT = 0.35
RELATIVE = 1e-5  # NumPy's allclose ignores a change of this share of a number.
MANY = 6  # With this many random centers, a right program never puts all points in one cluster.


def _is_rounded(trial: Trial) -> bool:
    """The answer is right in the digits that are printed, or they are too few for this case."""
    printed = replace(trial.precision, name=trial.plan.precision.name)
    if printed == trial.plan.precision or trial.reply.trouble or trial.misses_the_optimum:
        return False
    return trial.at(printed).name in ("pass", "undecided") or not trial.case.is_legible(printed)


def _is_float32(trial: Trial) -> bool:
    """The answer is right in single precision."""
    if trial.precision.name == trial.plan.precision.name or trial.reply.trouble:
        return False
    return trial.judged.name in ("pass", "undecided") and not trial.misses_the_optimum


def _is_edge_case(trial: Trial) -> bool:
    """There is no answer to a case that a program may decline."""
    return bool(trial.reply.trouble and trial.case.edge)


def _is_slow(trial: Trial) -> bool:
    """The time ran out on a large case."""
    return trial.reply.trouble == "timeout" and trial.case.is_large


def _has_empty_cluster(trial: Trial) -> bool:
    """A cluster was left empty, where that can happen, and this did the others no harm."""
    case, k = trial.case, len(trial.case.initial)
    if not (case.own_start or case.empties) or trial.always_empty:
        return False
    if trial.reply.trouble:
        return trial.reply.trouble == "refused"
    m = trial.judged.measures
    if not m or case.part or trial.filled == k or empty_at_origin(trial.judged, m):
        return False
    if trial.filled == 1 and (k >= MANY if case.own_start else "empty" in trial.broken):
        return False  # One NaN center has taken every point from the others.
    if case.edge or not trial.broken & {*HALVES, "inertia"}:
        return True
    # A program that has just filled the cluster may stop before the others come to rest.
    return trial.is_mid_run and not case.ordinary


def _is_other_path(trial: Trial) -> bool:
    """The answer is a true fixed point, though not the one that the start leads to."""
    return trial.broken == {"path"} and trial.case.family != "offset"


def _is_sampled(trial: Trial) -> bool:
    """On a large case, the labels are nearest and the centers are near their means."""
    n, _, k = trial.case.shape
    if n <= SAMPLED * k or trial.broken - {"inertia"} != {"mean"} or trial.is_on_the_way:
        return False
    m = trial.judged.measures
    is_near = trial.move <= SAMPLE_ERROR * deviation(trial.case.points)
    return is_near and m is not None and m.drift <= SAMPLE_DRIFT


def _is_within_tolerance(trial: Trial) -> bool:
    """On a case that is not ordinary, the run stopped where the next move is small."""
    case = trial.case
    if case.ordinary or not trial.is_mid_run:
        return False
    if case.family == "offset":
        return trial.move <= RELATIVE * hypot(*case.points[0]) and trial.is_on_the_way
    return trial.move <= largest_tolerance(case.points)


def _has_lost_digits(trial: Trial) -> bool:
    """The case lies so far from the origin that plain arithmetic may give anything."""
    if trial.reply.trouble == "bad-reply":
        return False
    if trial.case.family == "offset":
        return True
    return not (trial.case.ordinary or trial.reply.trouble) and trial.judged.name == "imprecise"


def _is_capped(trial: Trial) -> bool:
    """The run stopped after ten passes or more.

    With an own start we cannot count the passes, so this is assumed on the cases that are built to
    take many.
    """
    if trial.case.is_quick or not trial.is_mid_run:
        return False
    if trial.case.own_start:
        return trial.case.recipe.endswith("many-passes")
    return (trial.judged.passes or 0) >= LEAST_CAP


def _stopped_early(trial: Trial) -> bool:
    """The run stopped early on a hard case.

    The answer must be on Lloyd's path, if that is known.
    """
    case = trial.case
    if case.is_quick or not trial.is_mid_run:
        return False
    return case.own_start or case.course.tie or case.empties or trial.is_on_the_way


# These functions word a remark, given the trials that it excused.


def _say_rounding(trials: Sequence[Trial]) -> str:
    return f"its numbers are rounded; print them in full, or declare {trials[0].precision}"


def _say_float32(trials: Sequence[Trial]) -> str:
    return f"it is right to only about seven digits; keep more, or declare {trials[0].precision}"


def _say_edge_case(trials: Sequence[Trial]) -> str:
    edges = ", or where ".join(sorted({trial.case.edge for trial in trials}))
    return f"it gives no answer where {edges}; handle that, or refuse it with a clear error"


def _say_slow(trials: Sequence[Trial]) -> str:
    size = counted(len(trials[0].case.points), "point")
    return f"it ran out of time on {size}; stop once no center moves, or raise --timeout"


def _say_empty_cluster(trials: Sequence[Trial]) -> str:
    fates = {trial.fate: trial for trial in trials}
    seen = sorted(fates.keys() - {"unseen", "refused"})
    said = [f"a cluster that has no points is {' or '.join(seen)}"] if seen else []
    if "refused" in fates:
        said.append(f"where a cluster can be empty, {fates['refused'].reply.note}")
    text = "; ".join(said) or "it used fewer than k clusters"
    return f"{text}; the simplest rule is to let an empty cluster keep its center"


def _say_other_path(trials: Sequence[Trial]) -> str:
    return (
        "it ends at true fixed points off Lloyd's path, as Hartigan-Wong does; to follow the path, "
        "start from the given centers, and assign every point before any center moves"
    )


def _say_sample(trials: Sequence[Trial]) -> str:
    off = max(trial.move / deviation(trial.case.points) for trial in trials)
    return (
        f"on large cases its centers are off by up to {figure(100 * off, 2)}% of the standard "
        "deviation, as if it trained on a sample; use every row"
    )


def _say_tolerance(trials: Sequence[Trial]) -> str:
    worst = max(trials, key=lambda trial: trial.move)
    return (
        f"it stops while a center would still move, by up to {figure(worst.move, 2)} "
        f"(on {worst.name}); go on until no center moves at all"
    )


def _say_cancellation(trials: Sequence[Trial]) -> str:
    size = min(trial.case.extent[0] for trial in trials)
    return (
        f"it loses the answer on numbers from {size:.0e} on that lie close together; "
        "subtract before squaring, and compare centers exactly"
    )


def _say_cap(trials: Sequence[Trial]) -> str:
    passes = mode(trial.judged.passes for trial in trials)
    when = f"after {passes} passes" if passes else "early"
    return f"it stops a long run {when}; allow more passes"


def _say_early_stop(trials: Sequence[Trial]) -> str:
    return (
        f"it ends short of a fixed point on hard cases, such as {trials[0].name}; "
        "go on until no center moves"
    )


class Remark(NamedTuple):
    holds: Callable[[Trial], bool]
    say: Callable[[Sequence[Trial]], str]


REMARKS = {
    "rounding": Remark(_is_rounded, _say_rounding),
    "float32": Remark(_is_float32, _say_float32),
    "edge-case": Remark(_is_edge_case, _say_edge_case),
    "slow": Remark(_is_slow, _say_slow),
    "empty-cluster": Remark(_has_empty_cluster, _say_empty_cluster),
    "other-path": Remark(_is_other_path, _say_other_path),
    "sample": Remark(_is_sampled, _say_sample),
    "tolerance": Remark(_is_within_tolerance, _say_tolerance),
    "cancellation": Remark(_has_lost_digits, _say_cancellation),
    "cap": Remark(_is_capped, _say_cap),
    "early-stop": Remark(_stopped_early, _say_early_stop),
}
STRICT = REMARKS.keys() - {"edge-case", "slow", "empty-cluster"}  # These are what --strict forbids.
# Only these remarks apply where rules and a start fix the answer.
UNDER_RULES = "rounding", "float32", "slow"
# Only these apply to a single assign or update step.
OF_PARTS = *UNDER_RULES, "edge-case", "empty-cluster", "cancellation"
