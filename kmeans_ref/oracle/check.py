"""Judge one answer: read it, reach a verdict, confirm that, and look for its cause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, SupportsFloat

from ..inputs import Listener, Points, Weights, read_executor, read_flag, read_progress
from ..lloyd import KMeansError
from ..rules import Rules
from . import messages
from .answer import ALL_NAN, FIELDS, readings
from .causes import named
from .confirm import is_confirmed
from .mistakes import MISTAKES
from .precision import Precision
from .problem import Problem, pose
from .report import Report
from .verdict import Verdict, decide

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
    allow_early: bool = False,
    executor: Executor | None = None,
    progress: Listener | None = None,
) -> Report:
    """Judge another program's labels, centers or both, and name its mistake if it has a known one.

    >>> check([1, 2, 8, 9], labels=[2, 2, 1, 1]).ok
    True
    >>> check([1, 2, 6, 20, 21], labels=[0, 0, 0, 1, 1], centers=[2, 20.5]).causes
    ('medians',)
    """
    declared = Precision(precision, digits, significant)
    problem = pose(points, k=k, initial=initial, weights=weights, rules=rules, precision=declared)
    problem = replace(problem, executor=read_executor(executor), progress=read_progress(progress))
    stated = dict(zip(FIELDS, (labels, centers, inertia, iterations)))
    return judge(problem, stated, allow_early=read_flag(allow_early, "allow_early"))


def judge(
    problem: Problem,
    stated: Mapping[str, object],
    *,
    causes: bool = True,
    allow_early: bool = False,
) -> Report:
    """The report on an answer, which may be malformed. Without `causes`, no run is replayed."""
    if stated.get("labels") is None and stated.get("centers") is None:
        raise KMeansError("there is no answer to check; give labels, centers or both")
    try:
        answers = readings(problem, stated)
    except KMeansError as error:
        cause = ("nan-center",) if causes and str(error) == ALL_NAN else ()
        return Report("wrong", cause, (str(error),), broken=frozenset({"shape"}))
    verdict, path = decide(problem, answers)
    m, name = verdict.measures, verdict.name
    if not (m.problem.small or is_confirmed(m, verdict.faults, sample=name != "wrong")):
        return Report("undecided", (), (messages.UNCONFIRMED,))

    wanted = verdict.is_a_guess or (causes and name in ("early", "wrong"))
    mistakes = named(verdict, path, replayed=causes) if wanted else ()
    if verdict.is_a_guess and any(MISTAKES[mistake].part != "stop" for mistake in mistakes):
        name = "wrong"
    if allow_early and verdict.could_be_early:
        name = "early"  # or an answer nearer to rest would fare worse than one farther away
    return Report(
        verdict=name,
        causes=mistakes if causes else (),
        findings=tuple(_findings(verdict)),
        moved=m.moved,
        drift=m.drift,
        gain=m.gain,
        unchecked_from=verdict.fork,
        allow_early=allow_early,
        broken=verdict.broken,
        passes=verdict.passes,
        needs=verdict.needs,
    )


def _findings(verdict: Verdict) -> Iterator[str]:
    yield from messages.findings(verdict.measures, verdict.faults)
    yield from verdict.notes
    if verdict.passes:
        given = f"with {verdict.needs} declared, " if str(verdict.needs or "") else ""
        state = f"Lloyd's state after pass {verdict.passes}"
        yield f"{given}this is {state}, but the run is not over there"
    if verdict.could_be_early and verdict.measures.moved:
        yield "a run that stopped early would look the same"
