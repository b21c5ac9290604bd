"""Hold what a test run found, and write it as a report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ..figures import ALL_DIGITS, counted, figure
from ..oracle.messages import points
from ..text import aligned, printable
from .cases import MAX_OPTIMAL, Case
from .diagnosis import only_empty
from .remarks import REMARKS
from .replies import Stated
from .trial import Trial

PARTS = {
    "assign": "a point does not always join its nearest center",
    "update": "a center does not always move to the mean of its points",
    "stop": "each pass is right, but the loop ends while centers still move",
}
SHOWN = 30  # An example shows at most this many points.
BRIEF = 60  # A reason in a table has at most this many characters.


@dataclass(frozen=True, repr=False)
class Outcome:
    """The result of a test run.

    `ok` says whether the program passed. `causes` names its mistakes, `part` its broken part, and
    `remarks` its harmless habits. Each of the `cases` has a `verdict`.
    """

    cases: Sequence[Trial]
    ok: bool
    # This has a sentence for each cause.
    explanations: Mapping[str, str] = field(default_factory=dict)
    part: str | None = None
    # This has a sentence for each remark.
    sentences: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    examples: Sequence[Trial] = ()
    not_run: int = 0
    again: Callable[[Case], str] | None = None
    not_loaded: str | None = None  # This says why the program could not be built or loaded.
    headline: str = ""  # This replaces the count of cases in a run that has none.

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(self.explanations)

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(self.sentences)

    @property
    def reason(self) -> str:
        """Return a few words for a table: the causes, the broken part or the commonest failure."""
        if self.not_loaded:
            return printable(self.not_loaded.partition("\n")[0])[:BRIEF]
        verdicts = Counter(t.remark or t.verdict for t in self.cases if not t.ok)
        place = self.part and f"in {self.part}"
        return (
            ", ".join(self.causes) or place or max(verdicts, key=verdicts.__getitem__, default="")
        )

    @property
    def shares(self) -> dict[str, Fraction]:
        """Return the share of cases that passed in each family, of those that ran."""
        ran = Counter(trial.case.family for trial in self.cases)
        passed = Counter(trial.case.family for trial in self.cases if trial.ok)
        return {name: Fraction(passed[name], ran[name]) for name in sorted(ran)}

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        found = f"causes={self.causes}, part={self.part!r}, remarks={self.remarks}"
        return f"Outcome(ok={self.ok}, {found})"

    def __str__(self) -> str:
        if self.not_loaded:
            return "\n".join(map(printable, f"NOT LOADED: {self.not_loaded}".split("\n")))
        lines = [f"{'PASS' if self.ok else 'FAIL'}: {self.headline or self._count()}"]
        lines += [f"Cause: {name}: {text}" for name, text in self.explanations.items()]
        if self.part and not self.explanations:
            lines.append(f"Broken: {self._what_is_broken(self.part)}")
        lines += self.notes
        for trial in self.examples:
            lines += ["", *_example(trial)]
            if self.again and len(trial.case.values) <= 10 * SHOWN:
                lines.append(f"  again:    {printable(self.again(trial.case))}")
        if self.examples:
            lines += ["", *_families(self.cases)]
        if self.sentences:
            lines += ["", *(f"Remark: {name}: {text}" for name, text in self.sentences.items())]
        return "\n".join(lines)

    def _what_is_broken(self, part: str) -> str:
        """Name the broken part, and say what it does wrong if the answers show that.

        A crash, or trouble with an empty cluster, does not show that a part computes wrongly.
        """
        faults = [trial for trial in self.cases if trial.standing == "fault"]
        is_shown = any("shape" not in trial.broken for trial in faults) and not only_empty(faults)
        return f"{part}: {PARTS[part]}" if is_shown else part

    def _count(self) -> str:
        failed, text = sum(not trial.ok for trial in self.cases), counted(len(self.cases), "case")
        if self.ok or failed:
            text = f"no fault in {text}" if self.ok else f"{failed} of {text}"
        keys = ("labels", "centers", "inertia")
        given = ", ".join(key for key in keys if any(key in t.reply.stated for t in self.cases))
        return f"{text}, judged by their {given}" if given else text


def _families(trials: Sequence[Trial]) -> list[str]:
    faults = Counter(trial.case.family for trial in trials if not trial.ok)
    table = []
    for name, _ in faults.most_common():
        family = [trial for trial in trials if trial.case.family == name]
        tally = Counter(trial.verdict for trial in family if not trial.ok).most_common()
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in tally)
        table.append([f"{name}/", f"{verdicts} of {len(family)}"])
    return [f"  {line}" for line in aligned(table, left=2)]


def _example(trial: Trial) -> Iterator[str]:
    case, plan, k = trial.case, trial.plan, len(trial.case.initial)
    yield f"Smallest input found that is judged {trial.verdict}, from {trial.name}:"
    yield f"  points:   {points(case.points, most=SHOWN)}"
    yield (
        f"  k:        {k}" if case.own_start else f"  initial:  {points(case.initial, most=SHOWN)}"
    )
    if case.part == "update":
        yield f"  labels:   {' '.join(map(str, case.course.labels[:SHOWN]))}"
    if "shape" not in trial.broken:
        yield f"  returned: {described(trial.reply.stated, trial.reply.stated)}"
    if len(case.points) <= (MAX_OPTIMAL if case.own_start else SHOWN):
        right = replace(plan, optimal=case.own_start, own_start=case.own_start).answer(
            case.points, case.initial
        )
        keys = right if case.part else ["labels", "centers", *trial.reply.stated]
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
    """Return a sentence for each remark.

    If some answer is wrong, the same mistake may have spoiled the answers that remarks excused.
    Then we report only the remarks on replies with no answer, such as refusals.
    """
    is_wrong = any(trial.standing == "fault" and trial.reply.stated for trial in trials)
    sentences = {}
    for name, remark in REMARKS.items():
        group = [t for t in trials if t.remark == name and (t.reply.trouble or not is_wrong)]
        if group:
            forbidden = "" if group[0].ok else ", which fail the run"
            sentences[name] = f"{remark.say(group)} ({counted(len(group), 'case')}{forbidden})"
    return sentences
