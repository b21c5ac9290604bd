"""Make a failing case as small as it can be, while it still fails in the same way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice
from math import dist
from random import Random
from time import monotonic

from .cases import Case, Plan
from .protocol import Reply, encode
from .recipes import Draw, Input, Rows
from .trial import Subject, Trial, try_case

WIDTH = 60  # smaller cases tried at once: starting a program can cost more than all of them
EFFORT = 800  # replies judged in all
SECONDS = 12  # for a slow program
TOO_SLOW = ("timeout", "undecided")  # to be tried hundreds of times


def size(case: Case) -> tuple[float, ...]:
    """Less is plainer: first the shape, then the digits other than outer zeros, then the values."""
    n, d, k = case.shape
    fractional = any(x % 1 for x in case.values)
    digits = sum(len(f"{abs(x):.15e}"[:17].rstrip("0")) for x in case.values)
    length, total = len(encode(case)), sum(map(abs, case.values))
    return d, fractional, n, k, digits, length, total, case.points != sorted(case.points)


def shrink(plan: Plan, subject: Subject, failures: Sequence[Trial]) -> tuple[Trial, ...]:
    """The smallest form found for each failure. They share the program's runs, round by round."""
    best = list(failures)
    queues = [iter(()) if t.verdict in TOO_SLOW else _smaller(plan, t.case) for t in best]
    effort, deadline = EFFORT, monotonic() + SECONDS
    while effort > 0 and monotonic() < deadline:
        batch = [(i, case) for i, queue in enumerate(queues) for case in islice(queue, WIDTH)]
        if not batch:
            break
        shrunk = set()
        for (i, case), reply in zip(batch, subject([case for _, case in batch])):
            if i not in shrunk:
                effort -= 1
                if trial := _fails_alike(plan, case, reply, best[i]):
                    best[i], queues[i] = trial, _smaller(plan, case)
                    shrunk.add(i)
            if shrunk >= {i for i, _ in batch} or monotonic() > deadline:
                break
    return tuple(best)


def _fails_alike(plan: Plan, case: Case, reply: Reply, before: Trial) -> Trial | None:
    if reply.trouble != before.reply.trouble:
        return None
    trial = try_case(plan, case, reply)
    return trial if trial.symptom == before.symptom and plan.is_fair(case) else None


def _smaller(plan: Plan, case: Case) -> Iterator[Case]:
    """Cases that the program can take, the smallest first."""
    edits = chain(_fewer(case), _plainer(case), _fresh(plan, case))
    sized = {}
    for edit in (Case.of(case.name, *rows) for rows in edits if all(rows)):
        if plan.fits(edit):
            sized[size(edit), encode(edit)] = edit
    limit = size(case)
    return (sized[key] for key in sorted(sized) if key[0] < limit)


def _without(rows: Rows, gone: Sequence[int]) -> Rows:
    return [row for i, row in enumerate(rows) if i not in gone]


def _fewer(case: Case) -> Iterator[Input]:
    """With fewer points, centers or dimensions."""
    (n, d, k), points, start = case.shape, case.points, case.initial
    steps = {n // 2, n // 4, n // 16} - {0}
    runs = [range(i, i + step) for step in steps for i in range(0, n, step)]
    pairs = combinations(range(n), 2) if n <= 8 else ()
    for gone in chain(runs, pairs, combinations(range(min(n, 40)), 1)):
        yield _without(points, gone), start
    for j in range(k):
        rest = _without(start, [j])
        yield points, rest
        yield [p for p in points if any(dist(p, c) < dist(p, start[j]) for c in rest)], rest
    for axis in range(d if d > 1 else 0):
        for keep in ([axis], [i for i in range(d) if i != axis]):
            a, b = ([tuple(row[i] for i in keep) for row in rows] for rows in (points, start))
            yield a, b


def _plainer(case: Case) -> Iterator[Input]:
    """With plainer numbers: first all at once, and then one value wherever it stands."""
    yield sorted(case.points), case.initial
    yield case.points, case.points[: len(case.initial)]
    for change in _changes(sorted(set(case.values))):
        yield _replaced(case.points, change), _replaced(case.initial, change)


def _replaced(rows: Rows, change: dict[float, float]) -> Rows:
    return [tuple(change.get(x, x) for x in row) for row in rows]


def _changes(values: list[float]) -> Iterator[dict[float, float]]:
    yield {x: rank for rank, x in enumerate(values)}
    values = [x for x in values if abs(x) < 1e300]  # the others could overflow
    for origin in values[:2]:
        yield {x: x - origin for x in values}
    for scale in (0.1, 0.5, 1):
        yield {x: round(x * scale) for x in values}
    yield {x: float(f"{x * 10:.15g}") for x in values}
    yield {x: float(f"{x:.2g}") for x in values}
    for x in values[:12]:
        rounded = [float(f"{x / part:.1g}") for part in (1, 2, 10)]
        for plainer in (0, int(x / 2), int(x - 1 if x > 0 else x + 1), -x, *rounded):
            yield {x: plainer}


def _fresh(plan: Plan, case: Case) -> Iterator[Input]:
    """New cases of single digits. Edits alone get stuck, where no one point can go."""
    (n, d, k), random = case.shape, Random(encode(case))
    for count in [plan.points or min(n - 1, 6)] * 20 + [plan.points or min(n, 6)] * 10:
        if 0 < count <= 12:
            dimensions = plan.dimensions or min(d, 1 + (random.random() < 0.5))
            draw = Draw(random, count, dimensions, plan.clusters or min(k, 3))
            points = sorted(draw.rows(count, 0, 9))
            yield points, draw.start(points) if draw.whole(0, 1) else draw.rows(draw.k, 0, 9)
