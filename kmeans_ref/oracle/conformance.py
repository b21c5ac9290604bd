"""Judge a whole program: run the cases, name the causes, and shrink what fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Callable

from ..api import kmeans
from ..inputs import KMeansError
from ..rules import Rules
from ..search.optimum import optimum
from .answer import FIELDS
from .cases import Case, Plan
from .causes import common_causes
from .outcome import Outcome
from .precision import Precision
from .protocol import Reply, excerpt
from .recipes import Rows
from .shrink import shrink, size
from .trial import Subject, Trial, try_case

Function = Callable[[Rows, Rows], Mapping[str, object]]
EXAMPLES = 3  # failures that are shrunk and shown, where no known mistake explains them


def conformance(
    function: Function,
    *,
    rules: str | Rules | None = None,
    precision: str = "float64",
    digits: int | None = None,
    significant: int | None = None,
    own_start: bool = False,
    optimal: bool = False,
    integers: bool = False,
    points: int | None = None,
    dimensions: int | None = None,
    clusters: int | None = None,
    no_empty: bool = False,
    only: str | None = None,
    seed: int = 0,
) -> Outcome:
    """Judge `function(points, initial)`, which returns a dict of labels, centers or inertia.

    It refuses a case by raising a ValueError, or by returning {"error": "why"}.

    >>> def never_moves(points, initial):
    ...     return {"centers": initial}
    >>> conformance(never_moves, only="basic/*").causes
    ('centers-never-move',)
    """
    if not callable(function):
        raise KMeansError(f"{function!r} is not a function; give one that takes (points, initial)")
    plan = Plan(
        rules=None if rules is None else Rules.named(rules),
        precision=Precision(precision, digits, significant),
        own_start=own_start or optimal,
        optimal=optimal,
        integers=integers,
        points=points,
        dimensions=dimensions,
        clusters=clusters,
        no_empty=no_empty,
        only=only,
        seed=seed,
    )
    return run_plan(plan, partial(call, function, plan))


def call(function: Function, plan: Plan, cases: Sequence[Case]) -> Iterator[Reply]:
    """A function's replies. It gets copies, so it may change them."""
    kind = int if plan.whole_numbers else float
    for case in cases:
        points, initial = (
            [tuple(map(kind, r)) for r in rows] for rows in (case.points, case.initial)
        )
        try:
            returned = function(points, initial)
        except Exception as error:
            trouble = "refused" if isinstance(error, ValueError) else "crash"
            yield Reply({}, trouble, f"it raised {type(error).__name__}: {excerpt(str(error))}")
        else:
            yield _reply(returned)


def _reply(returned: object) -> Reply:
    stated = returned if isinstance(returned, Mapping) else {}
    if stated.get("error") is not None:
        return Reply({}, "refused", f"it refused the case: {excerpt(str(stated['error']))}")
    if stated.get("labels") is None and stated.get("centers") is None:
        note = f"it returned {excerpt(repr(returned))}, not a dict with labels, centers or error"
        return Reply({}, "bad-reply", note)
    return Reply({key: stated[key] for key in FIELDS if key in stated})


def this_copy(plan: Plan, points: Rows, initial: Rows) -> dict[str, object]:
    """Our own k-means, as a function to be judged like any other."""
    if plan.optimal:
        result = optimum(points, len(initial))
    else:
        start = None if plan.own_start else initial
        result = kmeans(points, len(initial), initial=start, rules=plan.rules or "default")
    return {key: getattr(result, key) for key in FIELDS}


def run_plan(plan: Plan, subject: Subject) -> Outcome:
    cases = plan.cases()
    trials = [try_case(plan, case, reply) for case, reply in zip(cases, subject(cases))]

    # Undeclared rounding spoils most answers, and would hide a real mistake behind it.
    needs, telling = _undeclared(plan, trials), trials
    if needs:
        lenient = replace(plan, precision=needs)
        again = [
            trial if trial.ok else try_case(lenient, trial.case, trial.reply) for trial in trials
        ]
        again = [trial for trial in again if lenient.fits(trial.case)]
        if not all(trial.ok for trial in again):
            plan, telling = lenient, again
    answered = [(t.problem, t.answer, t.ruling) for t in telling if t.answer]
    causes = common_causes(
        [failure for failure in answered if failure[2].verdict != "pass"],
        [(problem, answer) for problem, answer, ruling in answered if ruling.verdict == "pass"],
    )
    examples = _examples(telling, 1 if causes or needs else EXAMPLES)
    hangs = [trial for trial in examples if trial.verdict == "timeout"]  # too slow to shrink
    shrunk = shrink(plan, subject, [trial for trial in examples if trial.verdict != "timeout"])
    return Outcome(tuple(trials), causes, (*shrunk, *hangs), len(cases) - len(trials), needs)


def _undeclared(plan: Plan, trials: Sequence[Trial]) -> Precision | None:
    """A precision that all the printed numbers suggest, if it mends a fifth of the failures."""
    imprecise = [trial for trial in trials if trial.verdict == "imprecise"]
    if 5 * len(imprecise) <= sum(not trial.ok for trial in trials):
        return None
    numbers = [x for trial in trials if trial.answer for x in trial.answer.numbers]
    for looser in plan.precision.suggested_by(numbers):
        lenient = replace(plan, precision=looser)
        if 2 * sum(try_case(lenient, trial.case, trial.reply).ok for trial in imprecise) > len(
            imprecise
        ):
            return looser
    return None


def _examples(trials: Sequence[Trial], count: int) -> list[Trial]:
    """The smallest failure with each of the commonest symptoms, wrong answers before no answers."""
    failures = sorted((trial for trial in trials if not trial.ok), key=lambda t: size(t.case))
    often = Counter(trial.symptom for trial in failures)
    smallest = [next(t for t in failures if t.symptom == s) for s, _ in often.most_common()]
    first_of_verdict = {trial.verdict: trial for trial in reversed(smallest)}
    smallest.sort(key=lambda t: (first_of_verdict[t.verdict] is not t, t.answer is None))
    return smallest[:count]
