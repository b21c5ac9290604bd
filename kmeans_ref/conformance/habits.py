"""Find what only the whole run shows: how a program rounds, and whether it uses every cluster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..oracle.precision import Precision
from .trial import Trial

LEAST_DIGITS = 2  # A program that prints fewer decimals than this is taken to round its means.
SIGNIFICANT = range(6, 16)  # C++ prints six digits, and from 16 on nothing is lost.
GROUP = 5  # It takes this many cases to show that something is the rule, and not bad luck.
TRIED = 16  # Up to this many faulty answers are judged again in single precision.


def with_habits(trials: Sequence[Trial]) -> list[Trial]:
    """Return the trials with `precision` and `always_empty` set from the whole run."""
    precision = _precision(trials)
    rounded = [replace(trial, precision=precision) for trial in trials]
    # An own start may leave a cluster empty by bad luck, but not every time.
    drawn = [trial for trial in rounded if trial.case.own_start]
    unused = _unused(drawn)
    undivided = _undivided([trial for trial in drawn if trial.case.is_quick])
    return [
        replace(t, always_empty=t.case.shape[2] in unused or _kind(t) in undivided) for t in rounded
    ]


def _precision(trials: Sequence[Trial]) -> Precision:
    """Return the digits that the program prints, and single precision if that mends any answer."""
    declared, answers = trials[0].plan.precision, [trial.reply.stated for trial in trials]
    hints: list[Precision] = []
    for key in ("centers", "inertia"):  # Each may be printed in its own way.
        if fractional := [x for stated in answers for x in _floats(stated.get(key)) if x % 1]:
            hints += declared.suggested_by(fractional)
    digits = [hint.digits for hint in hints if (hint.digits or 0) >= LEAST_DIGITS]
    significant = [hint.significant for hint in hints if hint.significant in SIGNIFICANT]
    printed = replace(
        declared,
        digits=min(filter(None, digits), default=declared.digits),
        significant=min(filter(None, significant), default=declared.significant),
    )
    single = replace(printed, name="float32")
    if declared.name != "float64":
        return printed
    if printed == declared and any(hint.name == "float32" for hint in hints):
        return single
    answered = (trial for trial in trials if trial.case.ordinary and not trial.reply.trouble)
    off = [t for t in answered if t.at(declared).name != "pass" and t.at(printed).name != "pass"]
    return single if any(trial.at(single).name == "pass" for trial in off[:TRIED]) else printed


def _floats(value: object) -> list[float]:
    if isinstance(value, (list, tuple)):
        return [x for item in value for x in _floats(item)]
    return [value] if isinstance(value, float) and abs(value) < 1e300 else []


def _unused(trials: Sequence[Trial]) -> set[int]:
    """Return each k for which some cluster is empty on every case with k clusters or more."""
    used: set[object] = set()
    unused = set()
    for k in sorted({len(trial.case.initial) for trial in trials}, reverse=True):
        for trial in (t for t in trials if len(t.case.initial) == k and t.filled):
            m = trial.judged.measures
            used.update(trial.reply.stated.get("labels") or (m.filled if m else ()))
        if len(used) < k:
            unused.add(k)
    return unused


def _undivided(trials: Sequence[Trial]) -> set[object]:
    """Return the kinds of case on which the program never finds more than one cluster."""
    cases = Counter(map(_kind, trials))
    divided = {_kind(trial) for trial in trials if trial.filled > 1}
    return {kind for kind in cases if cases[kind] >= GROUP and kind not in divided}


def _kind(trial: Trial) -> object:
    """The large cases are one kind, and the others go by their number of dimensions."""
    return "large" if trial.case.is_large else trial.case.shape[1]
