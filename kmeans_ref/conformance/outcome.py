"""What a test run found, and how to say it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import mode

from ..figures import ALL_DIGITS, counted, figure
from ..files.text import printable
from ..oracle.messages import points
from .cases import MAX_OPTIMAL, Case
from .replies import Stated
from .trial import Trial

PARTS = {
    "assign": "a point does not always join its nearest center",
    "update": "a center does not always move to the mean of its points",
    "stop": "each pass is right, but the loop ends while centers still move",
}
SHOWN = 30  # points of an example


@dataclass(frozen=True, repr=False)
class Outcome:
    """`ok`, the `causes`, the broken `part`, the `remarks`, and each case with its `verdict`."""

    cases: Sequence[Trial]
    ok: bool
    explanations: Mapping[str, str] = field(default_factory=dict)  # of each cause
    part: str | None = None
    sentences: Mapping[str, str] = field(default_factory=dict)  # of each remark
    notes: Sequence[str] = ()
    examples: Sequence[Trial] = ()
    not_run: int = 0
    again: Callable[[Case], str] | None = None

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(self.explanations)

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(self.sentences)

    @property
    def reason(self) -> str:
        """A few words for a table: the causes, or else the place, or else how it failed."""
        verdicts = Counter(trial.verdict for trial in self.cases if not trial.ok)
        place = self.part and f"in {self.part}"
        return (
            ", ".join(self.causes) or place or max(verdicts, key=verdicts.__getitem__, default="")
        )

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        found = f"causes={self.causes}, part={self.part!r}, remarks={self.remarks}"
        return f"Outcome(ok={self.ok}, {found})"

    def __str__(self) -> str:
        faults, count = sum(not trial.ok for trial in self.cases), counted(len(self.cases), "case")
        headline = "PASS: no fault in " if self.ok else "FAIL: " + f"{faults} of " * bool(faults)
        keys = ("labels", "centers", "inertia")
        given = ", ".join(key for key in keys if any(key in t.reply.stated for t in self.cases))
        lines = [headline + count + f", judged by their {given}" * bool(given)]
        lines += [f"Cause: {name}: {text}" for name, text in self.explanations.items()]
        if self.part and not self.explanations:
            lines.append(f"Broken: {self.part}: {PARTS[self.part]}")
        lines += self.notes
        for trial in self.examples:
            lines += ["", *_example(trial)]
            if self.again and len(trial.case.values) <= 10 * SHOWN:
                lines.append(f"  again:    {printable(self.again(trial.case))}")
        if self.examples:
            lines += ["", *_families(self.cases)]
        lines += [""] * bool(self.sentences)
        return "\n".join(lines + [f"Remark: {k}: {text}" for k, text in self.sentences.items()])


def _families(trials: Sequence[Trial]) -> Iterator[str]:
    faults = Counter(trial.case.family for trial in trials if not trial.ok)
    for name, _ in faults.most_common():
        family = [trial for trial in trials if trial.case.family == name]
        tally = Counter(trial.verdict for trial in family if not trial.ok).most_common()
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in tally)
        yield f"  {name + '/':<10}{verdicts} of {len(family)}"


def _example(trial: Trial) -> Iterator[str]:
    case, plan, k = trial.case, trial.plan, len(trial.case.initial)
    yield f"Smallest input found that is judged {trial.verdict}, from {trial.name}:"
    yield f"  points:   {points(case.points, most=SHOWN)}"
    yield (
        f"  k:        {k}" if case.own_start else f"  initial:  {points(case.initial, most=SHOWN)}"
    )
    if trial.reply.stated and "shape" not in trial.report.broken:
        yield f"  returned: {described(trial.reply.stated, trial.reply.stated)}"
    if len(case.points) <= (MAX_OPTIMAL if case.own_start else SHOWN):
        right = replace(plan, optimal=case.own_start, own_start=case.own_start).answer(
            case.points, case.initial
        )
        keys = "labels", "centers", *trial.reply.stated
        yield f"  {'best: ' if case.own_start else 'right:'}    {described(right, keys)}"
    yield from (f"  - {finding}" for finding in trial.findings)


def described(stated: Stated, keys: Container[str]) -> str:
    parts = {
        "labels": points([(label,) for label in stated.get("labels", ())], SHOWN).replace(",", ""),
        "centers": points([tuple(center) for center in stated.get("centers", ())], SHOWN),
        "inertia": figure(stated.get("inertia", 0), ALL_DIGITS),
        "iterations": figure(stated.get("iterations", 0)),
    }
    return "; ".join(f"{key} {text}" for key, text in parts.items() if key in keys)


def remarks(trials: Sequence[Trial]) -> dict[str, str]:
    """A sentence for each remark, with its figure."""
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial.ok and (name := trial.remark or "empty-cluster" * bool(_fate(trial))):
            groups.setdefault(name, []).append(trial)
    if "tolerance" in groups and trials[0].case.own_start:
        # Far from the origin, a relative tolerance does all that cancellation does.
        groups["tolerance"] += groups.pop("cancellation", [])
    if any(not trial.ok and trial.case.ordinary for trial in trials):
        # The fault spoils other answers too, and those say nothing of the program's habits.
        groups = {name: groups[name] for name in groups if name in ("edge-case", "slow")}
    sentences = ((name, _sentence(name, group), len(group)) for name, group in groups.items())
    return {name: f"{text} ({counted(count, 'case')})" for name, text, count in sentences}


def _sentence(name: str, trials: Sequence[Trial]) -> str:
    first = trials[0]
    if name == "tolerance":
        near = [trial for trial in trials if trial.case.family != "offset"] or [first]
        shift = figure(max(trial.shift for trial in near), 2)
        return f"it stops while a center would still move, by up to {shift}"
    if name == "cap":
        passes = mode(trial.report.passes for trial in trials)
        return f"it stops a long run {f'after {passes} passes' if passes else 'early'}"
    if name == "cancellation":
        offset = min(trial.case.extent[0] for trial in trials)
        return f"it loses digits, and with them the answer, on numbers from {offset:.0e} on"
    if name in ("rounding", "float32"):
        return f"its numbers are rounded, which was allowed for as {first.precision}"
    if name == "empty-cluster":
        fates = sorted({_fate(trial) or "kept" for trial in trials})
        return f"a cluster that has no points is {' or '.join(fates)}"
    if name == "edge-case":
        return f"it gives no answer where {', or where '.join(sorted(set(map(_edge, trials))))}"
    if name == "slow":
        return f"it ran out of time on {counted(len(first.case.points), 'point')}; raise --timeout"
    if name == "other-path":
        return (
            "it ends at true fixed points off Lloyd's path, as Hartigan-Wong or an own start does"
        )
    return f"it ends short of a fixed point on hard cases, such as {first.name}"


def _fate(trial: Trial) -> str:
    """What became of an empty cluster, unless it kept its center as ours does."""
    case, stated = trial.case, trial.reply.stated
    if trial.reply.trouble:
        return "refused"
    if not case.empties or "centers" not in stated or trial.plan.rules:
        return ""
    if len(trial.centers) < len(case.initial):
        return "dropped" if len(trial.centers) == len(stated["centers"]) else "NaN"
    refilled = not case.own_start and not case.course.tie
    return "filled again" * (refilled and trial.filled > len(set(case.course.labels)))


def _edge(trial: Trial) -> str:
    k, distinct = len(trial.case.initial), len(set(trial.case.points))
    if k >= distinct and k > 1:
        return "k is not below the number of distinct points"
    return "k is 1" if k == 1 else "starting centers are equal"
