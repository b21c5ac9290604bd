"""Judge a whole program: get its replies, tell faults from remarks, and shrink what fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain

from ..inputs import Listener, Progress
from ..oracle.mistakes import MISTAKES
from . import diagnosis
from .cases import Case, Plan
from .course import Rows
from .outcome import Outcome, remarks
from .replies import Reply, raised, read_value
from .seeding import judge_seeding
from .shrink import shrink, size
from .trial import Subject, Trial

ENOUGH = 48  # cases; if most of so many are faults, the rest would add nothing
WAYS = (
    "A program need not speak the protocol: for Python, use --call CODE, and for any other, "
    "--labels, --centers or --groups REGEX. See test --help."
)


def run_plan(
    plan: Plan, subject: Subject, *, shrinks: bool = True, progress: Listener | None = None
) -> Outcome:
    if plan.seeding:
        return judge_seeding(plan, subject, progress)
    trials = _trials(plan, subject, progress)
    if _ignores_start(trials):
        own = run_plan(replace(plan, own_start=True), subject, shrinks=shrinks, progress=progress)
        path = {"other-path": "it does not follow the start it is given, so it was judged without"}
        return replace(own, sentences={**path, **own.sentences})
    trials = diagnosis.overruled(_from_first_rows(trials) or trials)
    causes = diagnosis.causes(trials)
    answered = any(trial.reply.stated and trial.remark != "empty-cluster" for trial in trials)
    shrinks = shrinks and any(trial.reply.stated for trial in trials)
    examples = [shrink(subject, t, causes) if shrinks else t for t in _examples(trials, causes)]
    return Outcome(
        cases=trials,
        ok=answered and all(trial.ok for trial in trials),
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
    function: Callable[[Rows, Rows], object]
    integers: bool

    def replies(self, cases: Sequence[Case]) -> Generator[Reply]:
        """The function gets copies, so it may change them."""
        kind = int if self.integers else float
        for case in cases:
            copies = ([tuple(map(kind, r)) for r in rows] for rows in (case.points, case.initial))
            try:
                value = self.function(*copies)
            except (Exception, SystemExit) as error:
                yield raised(error)
            else:
                yield read_value(value, case.points, len(case.initial))

    def again(self, case: Case) -> str:
        return f"function({case.points}, {case.initial})"


def _trials(plan: Plan, subject: Subject, progress: Listener | None) -> list[Trial]:
    """Time is short: a hang that is a fault ends the run, and any other the cases of its sort."""
    trials: list[Trial] = []
    pending = plan.cases
    while pending:
        cases, pending = pending, []
        with closing(subject.replies(cases)) as replies:
            for i, (case, reply) in enumerate(zip(cases, replies)):
                trials.append(trial := Trial(plan, case, reply, plan.precision))
                if progress:
                    progress(Progress("cases", len(trials), len(plan.cases)))
                if reply.endless:
                    alike = (replace(trial, case=other) for other in cases[i + 1 :])
                    pending = [t.case for t in alike if trial.ok and t.remark != trial.remark]
                    break
                if len(trials) == ENOUGH and not plan.only:
                    first = _with_rounding(trials)
                    if sum(not trial.ok for trial in first) > ENOUGH / 2:
                        return first
    return _with_rounding(trials)


def _with_rounding(trials: list[Trial]) -> list[Trial]:
    """The trials, allowing for the digits that the program prints, and for float32 if need be."""
    plan = trials[0].plan
    answers = [trial.reply.stated for trial in trials]
    centers = [x for stated in answers for x in _floats(stated.get("centers")) if x % 1]
    inertias = [x for stated in answers for x in _floats(stated.get("inertia")) if x % 1]
    hints = [*chain(*(plan.precision.suggested_by(xs) for xs in (centers, inertias) if xs))]
    digits = [p.digits for p in hints if p.digits is not None and p.digits >= 2]
    significant = [p.significant for p in hints if p.significant and 6 <= p.significant < 16]
    printed = replace(
        plan.precision,
        digits=min(digits, default=plan.precision.digits),
        significant=min(significant, default=plan.precision.significant),
    )
    single = replace(printed, name="float32")
    loose = [t if printed == t.precision else replace(t, precision=printed) for t in trials]
    off = [t for t in loose if t.case.ordinary and not t.reply.trouble and not t.report.ok]
    mended = any(replace(trial, precision=single).report.ok for trial in diagnosis.sample(off))
    if mended or (printed == plan.precision and any(hint.name == "float32" for hint in hints)):
        return [replace(trial, precision=single) for trial in trials]
    return loose


def _floats(value: object) -> list[float]:
    if isinstance(value, (list, tuple)):
        return [x for item in value for x in _floats(item)]
    return [value] if isinstance(value, float) and abs(value) < 1e300 else []


def _ignores_start(trials: Sequence[Trial]) -> bool:
    """Whether a program that was handed the start is failed by cases that rely on it."""
    ordinary = [trial for trial in trials if trial.case.ordinary]
    off_path = sum(trial.remark == "other-path" and trial.ok for trial in ordinary)
    return off_path > len(ordinary) / 5 and not all(trial.ok for trial in trials)


def _from_first_rows(trials: Sequence[Trial]) -> list[Trial]:
    """The trials with their start known, if the program's own start proves to be the first rows."""
    known = [replace(t, case=replace(t.case, own_start=False)) for t in trials if t.case.own_start]
    ordinary = [t for t, own in zip(known, trials) if own.case.ordinary]
    proven = len(ordinary) >= 60 and all(trial.verdict == "pass" for trial in ordinary)
    return known if proven and not trials[0].plan.optimal else []


def _examples(trials: Sequence[Trial], causes: Sequence[str]) -> list[Trial]:
    """A small fault that shows the causes, and one of each other way to fail that is common."""
    faults = [trial for trial in trials if not trial.ok]
    often = Counter(trial.reply.trouble for trial in faults)
    examples = []
    for trouble, count in often.most_common(3):
        alike = [trial for trial in faults if trial.reply.trouble == trouble]
        alike.sort(key=lambda trial: (not trial.case.ordinary, size(trial.case)))
        if not trouble or 10 * count >= len(faults):
            showing = (trial for trial in alike if causes and causes[0] in trial.mistakes)
            examples.append(next(showing, alike[0]))
    return examples


def _notes(plan: Plan, trials: Sequence[Trial]) -> Iterator[str]:
    faults = [trial for trial in trials if not trial.ok]
    if not any(trial.reply.stated for trial in trials):
        yield "No case was answered."
        if any("end`" in trial.reply.note or "no line has" in trial.reply.note for trial in faults):
            yield WAYS
    if len(trials) < len(plan.cases):
        why = "a hang" if any(trial.reply.endless for trial in trials) else "so many faults"
        yield f"{len(plan.cases) - len(trials)} more were not run, after {why}."
    if not faults or len(faults) == len(trials):
        return
    if any(trial.remark in ("rounding", "float32") for trial in faults):
        yield f"The numbers look rounded; if they are meant to be, declare {faults[0].precision}."
    if diagnosis.only_empty(faults):
        yield "Every fault has an empty cluster on the way; --no-empty leaves such cases out."
    elif diagnosis.only_far_apart(faults):
        yield 'Every fault is on points far apart: is an "infinity", or a number type, too small?'
    elif all(trial.remark == "other-path" for trial in faults):
        yield "If the program picks its own starting centers, pass --own-start."
    else:
        yield from _shape_notes(trials, faults)


def _shape_notes(trials: Sequence[Trial], faults: Sequence[Trial]) -> Iterator[str]:
    """The sizes that the program may be written for, if it fails on all others and only there."""
    for axis, name in enumerate(("points", "dimensions", "clusters")):
        bad = {trial.case.shape[axis] for trial in faults}
        good = {t.case.shape[axis] for t in trials if t.case.ordinary and t.verdict == "pass"}
        if good and not any(min(good) <= count <= max(good) for count in bad):
            limit = f"{min(good)}..{max(good)}" if len(good) > 1 else min(good)
            yield f"It is right with --{name} {limit}; pass that if it need take no others."
            return


def _unsteady(subject: Subject, examples: Sequence[Trial]) -> Iterator[str]:
    for trial in examples:
        if not trial.reply.endless and not trial.case.own_start:
            (reply,) = subject.replies([trial.case])
            if replace(trial, reply=reply).verdict == "pass" != trial.verdict:
                yield (
                    f"Tried again, alone, {trial.name} came out right: the program keeps "
                    "something from one case to the next, or it depends on chance."
                )
