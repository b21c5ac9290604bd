"""Judge one answer: read it, reach a verdict, and look for its cause."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import SupportsFloat, SupportsIndex

from ..inputs import AnyExecutor, Listener, Points, Weights, read_executor, read_flag, read_progress
from ..lloyd import KMeansError
from ..rules import Rules
from . import causes
from .answer import FIELDS
from .precision import Precision
from .problem import Problem, pose
from .report import Report
from .verdict import decide, is_near_rest


def check(
    points: Points,
    *,
    labels: Iterable[SupportsFloat] | None = None,
    centers: Points | None = None,
    inertia: SupportsFloat | None = None,
    iterations: int | None = None,
    k: SupportsIndex | None = None,
    initial: Points | None = None,
    weights: Weights | None = None,
    rules: str | Rules | None = None,
    precision: str = "float64",
    digits: int | None = None,
    significant: int | None = None,
    allow_early: bool = False,
    executor: AnyExecutor | None = None,
    progress: Listener | None = None,
) -> Report:
    """Judge another program's labels, centers or both, and name its mistake if it has a known one.

    >>> check([1, 2, 8, 9], labels=[2, 2, 1, 1]).ok
    True
    >>> check([1, 2, 6, 20, 21], labels=[0, 0, 0, 1, 1], centers=[2, 20.5]).causes
    ('medians',)
    """
    declared = Precision(precision, digits, significant)
    problem = pose(points, k=k, initial=initial, weights=weights, rules=rules)
    problem = replace(problem, executor=read_executor(executor), progress=read_progress(progress))
    stated = dict(zip(FIELDS, (labels, centers, inertia, iterations)))
    return judge(problem, stated, declared, read_flag(allow_early, "allow_early"))


def judge(
    problem: Problem, stated: Mapping[str, object], precision: Precision, allow_early: bool
) -> Report:
    """Return the report on an answer. A malformed answer is reported as wrong."""
    if stated.get("labels") is None and stated.get("centers") is None:
        raise KMeansError("there is no answer to check; give labels, centers or both")
    verdict = decide(problem, stated, precision)
    m = verdict.measures
    return Report(
        verdict=verdict.name,
        causes=causes.of_answer(verdict) if verdict.name in ("early", "wrong") else (),
        findings=verdict.findings,
        moved=m.moved if m else None,
        drift=m.drift if m else None,
        gain=m.gain if m else None,
        unchecked_from=verdict.fork,
        allow_early=allow_early,
        count=problem.table.count,
        k=verdict.problem.k,
        near_rest=verdict.name == "early"
        or (verdict.name == "imprecise" and is_near_rest(verdict)),
    )
