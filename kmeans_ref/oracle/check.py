"""Judge one answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from sys import float_info
from typing import SupportsFloat

from ..inputs import Points, Weights, read_centers, read_data, read_whole
from ..lloyd import KMeansError
from ..rules import Rules
from .answer import FIELDS, Answer, readings
from .causes import causes
from .findings import Finding
from .precision import Precision
from .problem import Problem
from .report import Report
from .ruler import Ruler
from .ruling import Ruling
from .verdict import VERDICTS, as_declared, judge


def check(
    points: Points,
    *,
    labels: Iterable[SupportsFloat] | None = None,
    centers: Points | None = None,
    inertia: SupportsFloat | None = None,
    iterations: int | None = None,
    k: int | None = None,
    initial: Points | None = None,
    weights: Weights | None = None,
    rules: str | Rules | None = None,
    precision: str = "float64",
    digits: int | None = None,
    significant: int | None = None,
) -> Report:
    """Judge another program's labels, centers or both, and name its mistake if it has a known one.

    >>> check([1, 2, 8, 9], labels=[2, 2, 1, 1]).ok
    True
    >>> check([1, 2, 6, 20, 21], labels=[0, 0, 0, 1, 1], centers=[2, 20.5]).causes
    ('medians',)
    """
    declared = Precision(precision, digits, significant)
    problem = pose(points, k=k, initial=initial, weights=weights, rules=rules, precision=declared)
    return report(problem, dict(zip(FIELDS, (labels, centers, inertia, iterations))))


def pose(
    points: Points,
    *,
    k: int | None = None,
    initial: Points | None = None,
    weights: Weights | None = None,
    rules: str | Rules | None,
    precision: Precision,
) -> Problem:
    """Check the question. Its k is 0 if only the answer can tell."""
    given = None if rules is None else Rules.named(rules)
    data = read_data(points, weights, (given or Rules()).arithmetic.read)
    k = None if k is None else read_whole(k, "k")
    start = (
        None
        if initial is None
        else read_centers(initial, data, (given or Rules()).arithmetic.read, k=k)
    )
    numbers = [*data.values, *(data.weights or ()), *chain(*start or ())]
    if max(max(numbers), -min(numbers)) > float_info.max:
        raise KMeansError("some number is too large for a double; scale the data down to check it")
    return Problem(Ruler(data), k or len(start or ()), start, given, precision)


def examine(problem: Problem, stated: Mapping[str, object]) -> tuple[Answer | None, Ruling]:
    """The reading of the answer that fares best, if it is well formed, and its verdict."""
    if stated.get("labels") is None and stated.get("centers") is None:
        raise KMeansError("there is no answer to check; give labels, centers or both")
    try:
        answers = readings(stated, problem.data, problem.k or None)
    except KMeansError as error:
        return None, Ruling("wrong", [Finding("shape", str(error))])
    problem = replace(problem, k=len(answers[0].names))
    judged = [(answer, judge(problem, answer)) for answer in answers]
    return min(judged, key=lambda pair: (VERDICTS.index(pair[1].verdict), len(pair[1].findings)))


def report(problem: Problem, stated: Mapping[str, object]) -> Report:
    answer, ruling = examine(problem, stated)
    findings = tuple(finding.text for finding in ruling.findings)
    if answer is None or ruling.verdict == "pass":
        return Report(ruling.verdict, (), findings)
    problem = replace(problem, k=len(answer.names))
    named = causes(problem, answer, ruling)
    if ruling.verdict == "wrong" and not named:
        findings += _early_and_rounded(problem, answer)
    return Report(ruling.verdict, named, findings)


def _early_and_rounded(problem: Problem, answer: Answer) -> tuple[str, ...]:
    """Undeclared rounding hides an early stop, and with it the cause."""
    if problem.initial:
        for looser in problem.precision.suggested_by(answer.numbers):
            if passes := as_declared(replace(problem, precision=looser), answer).passes:
                return (f"with {looser} declared, this is Lloyd's state after pass {passes}",)
    return ()
