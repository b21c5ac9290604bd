"""Judge a whole program: get its replies, and pass it if none of them is a fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from ..figures import counted
from ..inputs import Listener, Progress
from ..oracle.mistakes import MISTAKES
from . import diagnosis
from .cases import LIMITS, Case, Plan
from .habits import GROUP, with_habits
from .outcome import Outcome, remarks
from .replies import Reply, raised, read_value
from .seeding import judge_seeding
from .shrink import shrink, size
from .trial import Subject, Trial

FIRST = 48  # The faults are counted after this many cases, and again before the large ones.
ENOUGH = 25  # The run ends if it has this many faults by then.
OFF_PATH = 0.1  # A program that ends off Lloyd's path this often may be ignoring its start.
COMMON = 0.1  # A kind of failure gets an example of its own if it makes up this share.
OWN_START = "it does not follow the start it is given, so it was judged without; say --own-start"
WAYS = (
    "A program need not speak the protocol: for Python, use --call CODE, and for any other, "
    "--labels, --centers or --groups REGEX. See test --help."
)


def run_plan(
    plan: Plan, subject: Subject, *, shrinks: bool = True, progress: Listener | None = None
) -> Outcome:
    """Run the plan's cases on the program, and return the outcome."""
    if plan.seeding:
        return judge_seeding(plan, subject, progress)
    trials = with_habits(_trials(plan, subject, progress))
    # A run in which every answer needs an excuse for an empty cluster has shown nothing.
    answered = any(trial.reply.stated and trial.standing != "empty-cluster" for trial in trials)
    ok = answered and all(trial.ok for trial in trials)

    causes = diagnosis.causes(trials)
    if not ok and not causes and _may_ignore_its_start(trials):
        own = run_plan(plan.from_own_start, subject, shrinks=shrinks, progress=progress)
        if own.ok:
            return replace(own, sentences={"other-path": OWN_START, **own.sentences})

    shrinks = shrinks and any(trial.reply.stated for trial in trials)
    examples = [shrink(subject, trial) if shrinks else trial for trial in _examples(trials)]
    return Outcome(
        cases=trials,
        ok=ok,
        explanations={name: MISTAKES[name].explanation for name in causes},
        part=diagnosis.part(trials, causes),
        sentences=remarks(trials),
        notes=[*_notes(plan, trials), *_unsteady(subject, examples if shrinks else [])],
        examples=examples,
        not_run=len(plan.cases) - len(trials),
        again=subject.again,
    )


@dataclass(frozen=True)
class Function:
    """A Python function under test, which is called in this process."""

    function: Callable[..., object]
    integers: bool

    def replies(self, cases: Sequence[Case]) -> Generator[Reply]:
        """Call the function on a copy of each case, since it may change its arguments."""
        kind = int if self.integers else float
        for case in cases:
            copies = ([tuple(map(kind, r)) for r in rows] for rows in (case.points, case.initial))
            labels = [list(case.course.labels)] if case.part == "update" else []
            try:
                value = self.function(*copies, *labels)
            except (Exception, SystemExit) as error:
                yield raised(error)
            else:
                yield read_value(value, case.points, len(case.initial))

    def again(self, case: Case) -> str:
        labels = f", {case.course.labels}" if case.part == "update" else ""
        return f"function({case.points}, {case.initial}{labels})"


def _trials(plan: Plan, subject: Subject, progress: Listener | None) -> list[Trial]:
    """Run the cases. A hang that no remark excuses ends the run early, and so do many faults."""
    trials: list[Trial] = []
    pending, stops = plan.cases, (FIRST, sum(not case.is_large for case in plan.cases))
    while pending:
        cases, pending = pending, []
        with closing(subject.replies(cases)) as replies:
            for i, (case, reply) in enumerate(zip(cases, replies)):
                trials.append(trial := Trial(plan, case, reply, plan.precision))
                if not reply.trouble:  # It is judged now, while the program works on the next.
                    trial.at(plan.precision)
                if progress:
                    progress(Progress("cases", len(trials), len(plan.cases)))
                if reply.endless:  # If a remark excuses it, skip the cases that it would excuse.
                    alike = (trial.on(other, reply) for other in cases[i + 1 :])
                    pending = [t.case for t in alike if trial.ok and t.remark != trial.remark]
                    break
                if len(trials) in stops and _has_enough_faults(trials):
                    return trials
    return trials


def _has_enough_faults(trials: Sequence[Trial]) -> bool:
    return sum(not t.ok for t in with_habits(trials) if t.case.ordinary) >= ENOUGH


def _may_ignore_its_start(trials: Sequence[Trial]) -> bool:
    ordinary = [trial for trial in trials if trial.case.ordinary]
    off_path = sum("path" in trial.broken for trial in ordinary)
    is_often = off_path >= max(GROUP, OFF_PATH * len(ordinary))
    return is_often and "other-path" not in trials[0].plan.forbidden


def _examples(trials: Sequence[Trial]) -> Iterator[Trial]:
    """Yield the smallest case with a wrong answer, and that of each other common way to fail."""
    failed = [trial for trial in trials if not trial.ok]
    for trouble, count in Counter(trial.reply.trouble for trial in failed).most_common(3):
        if not trouble or count >= COMMON * len(failed):
            alike = (trial for trial in failed if trial.reply.trouble == trouble)
            yield min(alike, key=lambda t: (not t.case.ordinary, t.case.is_large, size(t.case)))


def _notes(plan: Plan, trials: Sequence[Trial]) -> Iterator[str]:
    failed = [trial for trial in trials if not trial.ok]
    if not any(trial.reply.stated for trial in trials):
        yield "No case was answered."
        if any(trial.verdict == "bad-reply" for trial in failed) and not plan.part:
            yield WAYS
    yield from {trial.reply.note for trial in trials if not trial.reply.trouble} - {""}
    if len(trials) < len(plan.cases):
        why = "a hang" if any(trial.reply.endless for trial in trials) else "so many faults"
        yield f"{len(plan.cases) - len(trials)} more were not run, after {why}."
    faults = [trial for trial in failed if trial.standing == "fault"]
    if faults and diagnosis.only_empty(faults):
        yield "Every fault is on a case where a cluster can be empty."
    elif faults:
        yield from _shape_note(trials, faults)


def _shape_note(trials: Sequence[Trial], faults: Sequence[Trial]) -> Iterator[str]:
    """Yield a note if the program is right at some sizes and all its faults are at others."""
    for axis, name in enumerate(LIMITS):
        bad = {trial.case.shape[axis] for trial in faults}
        good = {t.case.shape[axis] for t in trials if t.case.is_quick and t.standing == "pass"}
        if good and min(bad) > max(good):
            most = counted(max(good), name.removesuffix("s"))
            yield f"It is right with up to {most}, and every fault has {min(bad):,} or more."
        elif len(good) == 1 and not good & bad:
            yield f"It is right only with --{name} {min(good)}; say so if it is meant for no other."


def _unsteady(subject: Subject, examples: Sequence[Trial]) -> Iterator[str]:
    """Run each example again, and yield a note if it is then answered rightly."""
    for trial in examples:
        if not trial.reply.endless and not trial.case.own_start:
            (reply,) = subject.replies([trial.case])
            if trial.on(trial.case, reply).verdict == "pass" != trial.verdict:
                yield (
                    f"Tried again, alone, {trial.name} came out right: the program keeps "
                    "something from one case to the next, or it depends on chance."
                )
