"""Judge a whole program by its replies to many small inputs, called cases.

Each reply is a pass, a fault, or worth a remark. A remark names a habit that right programs have
too, such as stopping at a tolerance. A case is "ordinary" if no tie, empty cluster, tolerance or
cap on passes can change its answer. A program with an "own start" chooses its starting centers
itself. Read `run.py` first.

    recipes, course, cases     the inputs, and which of them are ordinary
    protocol, call, patterns   the three ways to run a program, with process and replies
    source, script             the Python of a submission, and how much of it is run
    parts                      a single assign or update function
    trial, remarks, habits     whether a reply is right, a fault, or worth a remark
    diagnosis, shrink          the cause of the faults, and a small input that shows one
    seeding                    k-means++ by its odds
    outcome                    what to say

The package imports this file at once, so that `kmeans_ref.conformance` is the function below and
not this folder, whatever is imported later. Everything else loads on the first call.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..inputs import brief
from ..lloyd import KMeansError
from ..rules import Rules

if TYPE_CHECKING:
    from .outcome import Outcome


def conformance(
    function: Callable[..., object],
    *,
    rules: str | Rules | None = None,
    precision: str = "float64",
    digits: int | None = None,
    significant: int | None = None,
    strict: bool = False,
    forbid: Sequence[str] = (),
    part: str | None = None,
    own_start: bool = False,
    optimal: bool = False,
    seeding: bool = False,
    integers: bool = False,
    points: int | range | None = None,
    dimensions: int | range | None = None,
    clusters: int | range | None = None,
    no_empty: bool = False,
    only: str | Sequence[str] | None = None,
    seed: int = 0,
) -> Outcome:
    """Judge `function(points, initial)`, which returns labels, centers or groups of points.

    >>> conformance(lambda points, initial: {"centers": initial}, only="basic").causes
    ('centers-never-move',)
    """
    from ..oracle.precision import Precision
    from .cases import Plan
    from .run import Function, run_plan

    if not callable(function):
        raise KMeansError(f"{brief(function)} is not a function; give one of (points, initial)")
    plan = Plan(
        rules=None if rules is None else Rules.named(rules),
        precision=Precision(precision, digits, significant),
        strict=strict,
        forbid=forbid,
        part=part,
        own_start=own_start or optimal,
        optimal=optimal,
        seeding=seeding,
        integers=integers,
        points=points,
        dimensions=dimensions,
        clusters=clusters,
        no_empty=no_empty,
        only=only,
        seed=seed,
    )
    return run_plan(plan, Function(function, plan.whole_numbers))
