"""Pass, early, imprecise, wrong or undecided."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from .answer import Answer, labels_of
from .any_rules import centers_from_start, labels_from_start
from .findings import Finding
from .given_rules import by_rules, by_rules_alone
from .precision import Precision
from .problem import Problem
from .properties import review
from .ruling import PASS, Ruling, failed

VERDICTS = ("pass", "early", "imprecise", "undecided", "wrong")  # from best to worst
CANCELLATION = (
    "rounding explains this if squared distances are taken as x*x - 2*x*c + c*c, "
    "which cancels far from the origin; subtract first, and then square"
)


def judge(problem: Problem, answer: Answer) -> Ruling:
    """The first verdict that applies."""
    ruling = as_declared(problem, answer)
    if ruling.verdict != "wrong":
        return ruling
    if looser := _undeclared(problem, answer):
        note = Finding("note", f"it is right if that is only rounding: declare {looser}")
        return Ruling("imprecise", [*ruling.findings, note])
    excuse = as_declared(problem.cancelling(), answer)
    if excuse.verdict in ("pass", "early"):
        return Ruling("imprecise", [*ruling.findings, Finding("note", CANCELLATION)])
    # Unless it is a fixed point under cancellation, no search can show that to be its one fault.
    return failed(ruling.findings, excuse.verdict == "wrong" or "mean" in excuse.kinds)


def _undeclared(problem: Problem, answer: Answer) -> Precision | None:
    """A precision that the answer's numbers point to, and under which it is right."""
    suggested_by = problem.precision.suggested_by
    looser = next(_passing(problem, answer, suggested_by(answer.numbers)), None)
    if looser or not answer.centers or answer.inertia is None:
        return looser

    # Centers and inertia are often printed to different digits. Each must be right to its own.
    labels = labels_of(problem, answer)
    choices: list[Precision] = []
    for part in (answer._replace(labels=labels, centers=()), answer._replace(inertia=None)):
        fitting = list(_passing(problem, part, [problem.precision, *suggested_by(part.numbers)]))
        if not fitting:
            return None
        choices += fitting
    return next(_passing(problem, answer, choices), None)


def _passing(problem: Problem, answer: Answer, choices: Iterable[Precision]) -> Iterator[Precision]:
    for precision in choices:
        variant = replace(problem, precision=precision)
        if not problem.rules:  # spare the search if it is not even a fixed point
            found, certain = review(variant, answer)
            if found and certain:
                continue
        if as_declared(variant, answer).verdict == "pass":
            yield precision


def as_declared(problem: Problem, answer: Answer) -> Ruling:
    """The verdict, allowing for the declared precision and no more."""
    if problem.rules and problem.initial:
        return by_rules(problem, answer, problem.rules, problem.initial)
    if problem.rules:
        return by_rules_alone(problem, answer, problem.rules)
    if problem.initial and answer.labels:
        return labels_from_start(problem, answer)
    if problem.initial:
        return centers_from_start(problem, answer)
    found, certain = review(problem, answer)
    return failed(found, certain) if found else PASS
