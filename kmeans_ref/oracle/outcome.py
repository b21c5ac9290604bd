"""What a test run found, and how to say it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Callable

from ..rules import Rules
from .answer import FIELDS, Answer
from .cases import MAX_OPTIMAL, Case
from .findings import number, points
from .mistakes import EXPLANATIONS
from .precision import Precision
from .problem import Problem
from .replay import replay
from .trial import Trial, best_state


@dataclass(frozen=True, repr=False)
class Outcome:
    """Each case with its `name` and `verdict`, the common causes, and the shrunk failures."""

    cases: tuple[Trial, ...]
    causes: tuple[str, ...]
    examples: tuple[Trial, ...]
    not_run: int  # cases left out after too many crashes or hangs
    needs: Precision | None  # what the program seems to have left undeclared

    @property
    def ok(self) -> bool:
        """Whether no case failed and some case was answered. This is also its truth value."""
        return all(t.ok for t in self.cases) and any(t.verdict == "pass" for t in self.cases)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"Outcome(ok={self.ok}, causes={self.causes}, cases={_tally(self.cases)!r})"

    def __str__(self) -> str:
        return self.summary(lambda case: [f"conformance(..., only={case.name!r})"])

    def summary(self, replays: Callable[[Case], list[str]]) -> str:
        """The report. `replays` gives the commands that run a case again."""
        failed, count = sum(not trial.ok for trial in self.cases), len(self.cases)
        headline = f"PASS: no fault in {count}" if self.ok else f"FAIL: {failed} of {count}"
        given = [key for key in FIELDS[:3] if any(key in t.reply.stated for t in self.cases)]
        lines = [f"{headline} cases" + (f", judged by their {', '.join(given)}" if given else "")]
        lines += [f"Cause: {name}: {EXPLANATIONS[name]}" for name in self.causes]
        lines += [*self._advice(), "", *self._families()]
        for trial in self.examples:
            lines += ["", *_example(trial), *(f"  again:    {c}" for c in replays(trial.case))]
        return "\n".join(lines)

    def _advice(self) -> Iterator[str]:
        failures = [trial for trial in self.cases if not trial.ok]
        if not any(trial.reply.stated for trial in self.cases):
            yield "No case was answered."
        if self.not_run:
            yield f"{self.not_run} more were not run, as crashes or hangs took too long."
        if self.needs:
            yield f"The numbers look rounded; if they are meant to be, declare {self.needs}."
        if failures and all(trial.empties for trial in failures):
            yield "Every failure has an empty cluster on the way; --no-empty leaves such cases out."
        elif "other-start" in self.causes:
            yield "If the program picks its own starting centers, pass --own-start."

    def _families(self) -> list[str]:
        families: dict[str, list[Trial]] = {}
        for trial in self.cases:
            families.setdefault(trial.name.split("/")[0], []).append(trial)
        worst_first = sorted(families, key=lambda name: -sum(not t.ok for t in families[name]))
        return [f"  {name + '/':<10}{_tally(families[name])}" for name in worst_first]


def _tally(trials: Sequence[Trial]) -> str:
    counts = Counter(
        f"{t.verdict} (allowed)" if t.ok and t.empties else t.verdict
        for t in sorted(trials, key=lambda trial: trial.ok)
    )
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.items())


def _example(trial: Trial) -> Iterator[str]:
    yield f"Smallest input found that is judged {trial.verdict}, from {trial.name}:"
    yield f"  points:   {points(trial.case.points, most=50)}"
    start = trial.problem.initial
    yield f"  initial:  {points(start, most=50)}" if start else f"  k:        {trial.problem.k}"
    if trial.answer:
        yield f"  returned: {described(trial.answer)}"
    if right := right_answer(trial.problem, trial.answer):
        yield f"  right:    {described(right)}"
    yield from (f"  - {finding.text}" for finding in trial.ruling.findings)


def right_answer(problem: Problem, given: Answer | None) -> Answer | None:
    """One right answer, numbered as the program numbers its own."""
    if problem.initial:
        state = replay(problem, problem.rules or Rules(), problem.initial)
    else:
        state = best_state(problem) if len(problem.data) <= MAX_OPTIMAL else None
    if state is None:
        return None
    inertia = problem.inertia(state) if given and given.inertia is not None else None
    passes = state.passes if problem.rules and problem.initial else None
    names = given.names if given else range(problem.k)
    return Answer(state.labels, state.centers, inertia, passes, names)


def described(answer: Answer) -> str:
    parts = {
        "labels": " ".join(str(answer.names[j]) for j in answer.labels),
        "centers": points(answer.centers, most=50),
        "inertia": "" if answer.inertia is None else number(answer.inertia),
        "iterations": "" if answer.iterations is None else str(answer.iterations),
    }
    return "; ".join(f"{key} {text}" for key, text in parts.items() if text)
