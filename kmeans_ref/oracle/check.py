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
from .faults import HALVES
from .messages import BLURRED
from .mistakes import MISTAKES
from .precision import Precision
from .problem import Problem, pose
from .report import Report
from .verdict import Ruling, best_ruling, is_close

if TYPE_CHECKING:
    from concurrent.futures import Executor

UNCONFIRMED = (
    "lloyd.py does not bear out the fast scan; that is a bug in kmeans_ref, not in the answer"
)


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
    ruling, path = best_ruling(problem, answers)
    m, verdict = ruling.measures, ruling.verdict
    if not (m.problem.small or is_confirmed(m, ruling.faults, sample=verdict != "wrong")):
        return Report("undecided", (), (UNCONFIRMED,))

    # An early stop that no path shows is only the kindest guess. A named mistake overrules it.
    guessed = verdict in ("early", "undecided") and not (ruling.passes or BLURRED in ruling.notes)
    guessed = guessed and "path" not in ruling.broken
    wanted = guessed or (causes and verdict in ("early", "wrong"))
    names = named(ruling, path, replayed=causes) if wanted else ()
    if guessed and any(MISTAKES[name].part != "stop" for name in names):
        verdict = "wrong"
    if allow_early and verdict == "imprecise" and _could_be_early(ruling):
        verdict = "early"  # or an answer nearer to rest would fare worse than one farther away
    return Report(
        verdict=verdict,
        causes=names if causes else (),
        findings=tuple(_findings(ruling)),
        moved=m.moved,
        drift=m.drift,
        gain=m.gain,
        unchecked_from=ruling.fork,
        allow_early=allow_early,
        broken=ruling.broken,
        passes=ruling.passes,
        shift=m.shift,
        needs=ruling.needs,
    )


def _could_be_early(ruling: Ruling) -> bool:
    kinds = ruling.broken | {fault.kind for fault in ruling.faults}
    return kinds <= HALVES and ruling.measures.problem.k > 1 and is_close(ruling.measures)


def _findings(ruling: Ruling) -> Iterator[str]:
    yield from messages.findings(ruling.measures, ruling.faults)
    yield from ruling.notes
    needs = ruling.needs
    if ruling.passes:
        given = f"with {needs} declared, " if needs and str(needs) else ""
        state = f"Lloyd's state after pass {ruling.passes}"
        yield f"{given}this is {state}, but the run is not over there"
    if ruling.verdict == "imprecise" and _could_be_early(ruling) and ruling.measures.moved:
        yield "a run that stopped early would look the same"
