"""Work out from a program's faults what its mistake is, or at least which part is broken.

Nothing here changes whether a program passes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import dist, fsum

from ..oracle.causes import causes as causes_of
from ..oracle.clue import Clue
from ..oracle.mistakes import MISTAKES
from ..oracle.signs import empty_at_origin
from ..oracle.verdict import HALVES, Verdict
from .cases import MAX_TINY, OWN_CLUSTERS, Case
from .parts import CLUES
from .trial import Trial

VOTES = 48  # Up to this many faults are examined to find the broken part.
SMALL = 40  # Cases of up to this many points are quick enough to replay in every way.
AGREEMENT = 0.8  # A part is named if this share of the faults points to it.
FEW = 4  # Fewer faults than this may point anywhere by chance.
# If one of these remarks is forbidden and fails the run, this is the cause.
HABITS = {"tolerance": "tolerance", "cap": "fixed-iterations"}


def causes(trials: Sequence[Trial]) -> tuple[str, ...]:
    """Return the program's mistakes, as far as its answers show them."""
    failed = [trial for trial in trials if not trial.ok]
    faults = [t for t in failed if t.standing in ("fault", "other-path") and not t.reply.trouble]
    if any(trial.misses_the_optimum for trial in faults):
        return ("local-optimum",)
    if not faults:
        remarks = Counter(trial.remark for trial in failed).most_common(1)
        return tuple(HABITS[name] for name, _ in remarks if name in HABITS)

    plain = [trial for trial in faults if trial.case.ordinary]
    right = [trial for trial in trials if trial.case.ordinary and trial.standing == "pass"]
    found = causes_of(_small(plain or faults), _small(right), CLUES[faults[0].case.part])
    # On an ordinary case, a cluster is empty, and so NaN, only as a result of another mistake.
    return () if plain and "nan-center" in found else found


def _small(trials: Sequence[Trial]) -> list[Verdict]:
    return [trial.judged for trial in trials if len(trial.case.points) <= SMALL]


def part(trials: Sequence[Trial], named: Sequence[str]) -> str | None:
    """Return "assign", "update" or "stop", if the faults agree that this part is broken."""
    faults = [trial for trial in trials if trial.standing == "fault"]
    if named or not faults:
        return MISTAKES[named[0]].part if named else None
    if faults[0].case.part or only_empty(faults):
        return faults[0].case.part or "update"

    telling = [t for t in faults if t.case.ordinary and "centers" in t.reply.stated]
    # Only among few points can we find out whether centers are the means of some other groups.
    telling = [t for t in telling if len(t.case.points) <= MAX_TINY or "mean" not in t.broken]
    places = Counter(map(_place, telling[:VOTES]))
    total = sum(places.values())
    if total < FEW:
        return None
    # In one dimension all kinds of distance agree, so a wrong distance never shows there, but a
    # wrong stop does. If no fault is in one dimension, the answers that lie on Lloyd's path are
    # there by chance, and do not count against the stop.
    has_lines = any(t.case.ordinary and t.case.shape[1] == 1 for t in trials)
    if has_lines and all(t.case.shape[1] > 1 for t in faults if t.case.ordinary):
        places["assign" if total >= 2 * FEW else None] += places.pop("stop", 0)
    return next((name for name in places if places[name] >= AGREEMENT * total), None)


def only_empty(faults: Sequence[Trial]) -> bool:
    """Return whether all faults are on cases that can empty a cluster, some by design."""
    cases = [trial.case for trial in faults]
    return all(map(_invites_empty, cases)) and any(case.family == "empty" for case in cases)


def _invites_empty(case: Case) -> bool:
    """Return whether a cluster can be empty on this case.

    An own start may draw two equal points, or so many centers that one loses all its points.
    """
    if not case.own_start:
        return case.empties
    return len(set(case.points)) < len(case.points) or len(case.initial) > OWN_CLUSTERS


def _place(trial: Trial) -> str | None:
    """Return the part that one fault points to.

    If the answer is on Lloyd's path, the passes were right and the stop is wrong. If not, centers
    that are true means of some groups point to assign, and any others point to update.
    """
    verdict = trial.judged
    if not (verdict.measures and trial.broken & {*HALVES, "empty"}):
        return None
    if empty_at_origin(verdict, verdict.measures):
        return "update"
    if trial.is_on_the_way:
        return "stop"
    clue = Clue(verdict.problem, verdict.measures, verdict.precision)
    return "assign" if "mean" not in trial.broken or _are_means(clue) else "update"


def _are_means(clue: Clue) -> bool:
    """Return whether the points can be grouped so that each group's mean is a stated center.

    A set of points is written as a number, in which bit i stands for point i.
    """
    points = clue.data.doubles
    means = {}
    for subset in range(1, 1 << len(points)):
        members = [point for i, point in enumerate(points) if subset >> i & 1]
        means[subset] = [fsum(column) / len(members) for column in zip(*members)]
    covered = {0}
    for center in clue.centers:
        subsets = [subset for subset, mean in means.items() if dist(mean, center) <= clue.slack]
        covered |= {old | new for old in covered for new in subsets if not old & new}
    return (1 << len(points)) - 1 in covered
