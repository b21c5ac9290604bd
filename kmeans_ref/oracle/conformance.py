"""Judge a whole program: run the cases, name the causes, and shrink what fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Callable

from ..api import kmeans
from ..lloyd import KMeansError
from ..rules import Rules
from ..search.optimum import optimum
from .answer import FIELDS
from .blame import Blame, blame
from .cases import Case, Plan
from .findings import Finding
from .outcome import Outcome
from .precision import Precision
from .protocol import Reply, encode, excerpt
from .recipes import Rows
from .shrink import shrink, size
from .trial import Subject, Trial, try_case

Function = Callable[[Rows, Rows], Mapping[str, object]]
EXAMPLES = 3  # failures that are shrunk and shown
UNSTEADY = (
    "tried again, alone, this case came out right: "
    "the program keeps something from one case to the next, or it depends on chance"
)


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
    result: object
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
        again = _judged_again(lenient, trials)
        if any(not trial.ok and trial.verdict != "imprecise" for trial in again):
            plan, telling = lenient, again
    blamed = blame([trial.judged for trial in telling if trial.judged])
    shrunk = shrink(plan, subject, _examples(telling, blamed))
    examples = tuple(_tried_alone(plan, subject, trial) for trial in shrunk)
    return Outcome(tuple(trials), blamed.causes, examples, len(cases) - len(trials), needs)


def _tried_alone(plan: Plan, subject: Subject, failure: Trial) -> Trial:
    """The failure, with a warning if running its case again will not show it."""
    if failure.verdict == "timeout":
        return failure
    (reply,) = subject([failure.case])
    if not try_case(plan, failure.case, reply).ok:
        return failure
    findings = [*failure.ruling.findings, Finding("note", UNSTEADY)]
    return failure._replace(ruling=failure.ruling._replace(findings=findings))


def _judged_again(plan: Plan, trials: Sequence[Trial]) -> list[Trial]:
    kept = set(map(encode, plan.cases()))  # a looser precision leaves some cases out
    return [try_case(plan, t.case, t.reply) for t in trials if encode(t.case) in kept]


def _undeclared(plan: Plan, trials: Sequence[Trial]) -> Precision | None:
    """A precision that all the printed numbers suggest, if it mends a good part of the failures."""
    imprecise = [trial for trial in trials if trial.verdict == "imprecise"]
    if 5 * len(imprecise) <= sum(not trial.ok for trial in trials):
        return None
    numbers = [x for trial in trials if trial.answer for x in trial.answer.numbers]
    fractions = [x for x in numbers if x % 1]  # R rounds to 7 digits, but never left of the point
    for looser in chain(*map(plan.precision.suggested_by, (numbers, fractions))):
        lenient = replace(plan, precision=looser)
        mended = [trial for trial in imprecise if try_case(lenient, trial.case, trial.reply).ok]
        if 2 * len(mended) > len(imprecise):
            return looser
    return None


def _examples(trials: Sequence[Trial], blamed: Blame) -> list[Trial]:
    """A small, typical failure that shows the causes, and one of each other common verdict."""
    failures = [trial for trial in trials if not trial.ok]
    often = Counter(trial.symptom for trial in failures)
    failures.sort(key=lambda trial: (-often[trial.symptom], size(trial.case)))
    covered: list[Trial] = []
    others: list[Trial] = []
    for trial in failures:
        (covered if trial.judged and blamed.covers(trial.judged) else others).append(trial)
    examples, shown = covered[:1], {trial.verdict for trial in covered} | {"undecided"}
    verdicts = Counter(trial.verdict for trial in failures)
    for trial in others:
        if trial.verdict not in shown and 10 * verdicts[trial.verdict] >= len(failures):
            examples.append(trial)
            shown.add(trial.verdict)
    return examples[:EXAMPLES] or failures[:1]
