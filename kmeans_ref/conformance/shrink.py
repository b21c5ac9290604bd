"""Make a failing case as small as it can be, while it still fails in the same way."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from math import dist
from random import Random

from .cases import Case, Plan
from .course import Rows
from .recipes import Draw, Input
from .trial import Subject, Trial

WIDTH = 40  # This many cases are sent at once, since starting a program can cost more than they do.
# Shrinking stops after this many replies, and a large case counts as several. A limit on time would
# make the result differ from run to run.
EFFORT = 200


def size(case: Case) -> tuple[float, ...]:
    """Return how hard a case is to read. Trailing zeros do not count, so 1000 is as plain as 1."""
    n, d, k = case.shape
    digits = sum(len(f"{abs(x):.15e}".partition("e")[0].rstrip("0")) for x in case.values)
    return d, any(x % 1 for x in case.values), n, k, digits, sum(map(abs, case.values))


def shrink(subject: Subject, fault: Trial) -> Trial:
    """Return the smallest case found that fails as this one does. A large case is left as it is."""
    effort, queue = 0 if fault.case.is_large else EFFORT, _smaller(fault.plan, fault.case)
    while effort > 0 and not fault.reply.endless and (batch := list(islice(queue, WIDTH))):
        with closing(subject.replies(batch)) as replies:
            for case, reply in zip(batch, replies):
                trial = fault.on(case, reply)
                effort -= EFFORT if reply.endless else 1 + len(case.values) // 40
                if _kind(trial) == _kind(fault):
                    fault, queue = trial, _smaller(fault.plan, case)
                    break
                if effort <= 0:
                    break
    return fault


def _kind(trial: Trial) -> object:
    return trial.reply.trouble, trial.broken, trial.standing, trial.remark


def _smaller(plan: Plan, case: Case) -> Iterator[Case]:
    """Yield smaller cases of the same sort that the program can take, the smallest first."""
    edits = chain(_fewer(case), _plainer(case), _fresh(plan, case))
    found = (plan.case(case.name, points, start) for points, start in edits if points and start)
    sized = {size(edit): edit for edit in found}
    limit = size(case)
    for edit in (sized[key] for key in sorted(sized) if key < limit):
        alike = edit.edge == case.edge and plan.fits(edit)
        if alike and (edit.ordinary if case.is_quick else edit.empties == case.empties):
            yield edit


def _without(rows: Rows, start: int, length: int = 1) -> Rows:
    return rows[:start] + rows[start + length :]


def _runs(count: int) -> list[tuple[int, int]]:
    """Return stretches to remove, as a start and a length, from halves down to single places."""
    lengths = {count // 2, count // 4, count // 16, 1} - {0}
    return [(i, length) for length in lengths for i in range(0, count, length)[:16]]


def _fewer(case: Case) -> Iterator[Input]:
    """Yield the case without some points, some axes, or a center and perhaps its points."""
    (n, d, k), points, start = case.shape, case.points, case.initial
    for run in _runs(n):
        yield _without(points, *run), start
    for i, length in _runs(d) if d > 1 else ():
        yield [p[:i] + p[i + length :] for p in points], [c[:i] + c[i + length :] for c in start]
    for j in range(min(k, 8)):
        yield points, _without(start, j)
        nearest = (min(start, key=lambda center: dist(p, center)) for p in points)
        yield [p for p, center in zip(points, nearest) if center != start[j]], _without(start, j)


def _plainer(case: Case) -> Iterator[Input]:
    """Yield the case with plainer numbers, changing all of them at once and then one at a time."""
    values = sorted(x for x in set(case.values) if abs(x) < 1e300)  # Larger values could overflow.
    changes = [{x: x - origin for x in values} for origin in values[:1]]
    changes += [{x: round(x * scale) for x in values} for scale in (0.1, 0.5, 1)]
    changes += [{x: float(f"{x:.{digits}g}") for x in values} for digits in (1, 2)]
    for x in values if len(values) <= 12 else ():
        changes += [{x: plainer} for plainer in (0, int(x / 2), float(f"{x:.1g}"))]
    for change in changes:
        rows = [tuple(change.get(x, x) for x in row) for row in case.points + case.initial]
        yield rows[: len(case.points)], rows[len(case.points) :]


def _fresh(plan: Plan, case: Case) -> Iterator[Input]:
    """Yield new cases of small numbers, since edits get stuck when no single point can go."""
    (sizes, widths, counts), random = plan.shapes, Random(repr(case.values))
    for i in range(60 if sizes[0] <= 12 else 0):
        n, d, k = max(sizes[0], 3 + i % 3), max(widths[0], 1 + i // 40), max(counts[0], 2)
        draw = Draw(random, n, d, k)
        yield draw.started(sorted(draw.rows(n, 0, 9 if i % 2 else 30)))
