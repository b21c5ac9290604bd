"""Make a failing case as small as it can be, while it still fails in the same way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice
from math import dist
from random import Random
from time import monotonic
from typing import NamedTuple

from .cases import Case, Plan
from .protocol import Reply, encode
from .recipes import Draw, Input, Rows
from .trial import Subject, Trial, try_case

WIDTH = 60  # smaller cases tried at once: starting a program can cost more than all of them
EFFORT = 800  # replies judged in all
SECONDS = 12  # for a slow program
TOO_SLOW = ("timeout", "undecided")  # to be tried hundreds of times


class Size(NamedTuple):
    """How hard a case is to read. Sizes compare field by field, from the top."""

    dimensions: int
    has_fractions: bool
    points: int
    clusters: int
    digits: int  # without outer zeros, so that 1000 is as plain as 1
    characters: int
    magnitude: float
    unsorted: bool


def size(case: Case) -> Size:
    n, d, k = case.shape
    mantissas = (f"{abs(x):.15e}".partition("e")[0] for x in case.values)
    return Size(
        dimensions=d,
        has_fractions=any(x % 1 for x in case.values),
        points=n,
        clusters=k,
        digits=sum(len(mantissa.rstrip("0")) for mantissa in mantissas),
        characters=len(encode(case)),
        magnitude=sum(map(abs, case.values)),
        unsorted=case.points != sorted(case.points),
    )


def shrink(plan: Plan, subject: Subject, failures: Sequence[Trial]) -> tuple[Trial, ...]:
    """The smallest form found for each failure. They share the program's runs, round by round."""
    best = list(failures)
    queues = {i: _smaller(plan, t.case) for i, t in enumerate(best) if t.verdict not in TOO_SLOW}
    effort, deadline = EFFORT, monotonic() + SECONDS
    while effort > 0 and monotonic() < deadline:
        batch = [(i, case) for i, queue in queues.items() for case in islice(queue, WIDTH)]
        if not batch:
            break
        waiting = {i for i, _ in batch}  # the failures that this round has not yet made smaller
        for (i, case), reply in zip(batch, subject([case for _, case in batch])):
            if i in waiting:
                effort -= 1
                if trial := _fails_alike(plan, case, reply, best[i]):
                    best[i], queues[i] = trial, _smaller(plan, case)
                    waiting.remove(i)
            if not waiting or monotonic() > deadline:
                break
    return tuple(best)


def _fails_alike(plan: Plan, case: Case, reply: Reply, before: Trial) -> Trial | None:
    if reply.trouble != before.reply.trouble:
        return None
    trial = try_case(plan, case, reply)
    return trial if trial.symptom == before.symptom and plan.is_fair(case) else None


def _smaller(plan: Plan, case: Case) -> Iterator[Case]:
    """Cases that the program can take, the smallest first."""
    edits = chain(_fewer_points(case), _fewer_centers(case), _fewer_axes(case), _plainer(case))
    cases = {}
    for points, start in chain(edits, _fresh(plan, case)):
        edit = Case.of(case.name, points, start)
        if points and start and plan.fits(edit):
            cases[size(edit), encode(edit)] = edit
    limit = size(case)
    return (cases[key] for key in sorted(cases) if key[0] < limit)


def _without(rows: Rows, gone: Sequence[int]) -> Rows:
    return [row for i, row in enumerate(rows) if i not in gone]


def _fewer_points(case: Case) -> Iterator[Input]:
    """Without a run of points, a pair of them, or a single one."""
    n = len(case.points)
    lengths = {n // 2, n // 4, n // 16} - {0}
    runs = [range(i, i + length) for length in lengths for i in range(0, n, length)]
    pairs = combinations(range(n), 2) if n <= 8 else ()
    singles = [[i] for i in range(min(n, 40))]
    for gone in chain(runs, pairs, singles):
        yield _without(case.points, gone), case.initial


def _fewer_centers(case: Case) -> Iterator[Input]:
    """Without a center, and also without the points that are nearest to it."""
    for j, gone in enumerate(case.initial):
        rest = _without(case.initial, [j])
        yield case.points, rest
        yield [p for p in case.points if any(dist(p, c) < dist(p, gone) for c in rest)], rest


def _fewer_axes(case: Case) -> Iterator[Input]:
    """With one axis alone, or without it."""
    _, d, _ = case.shape
    if d > 1:
        for axis in range(d):
            for kept in ([axis], [i for i in range(d) if i != axis]):
                yield _columns(case.points, kept), _columns(case.initial, kept)


def _columns(rows: Rows, kept: list[int]) -> Rows:
    return [tuple(row[i] for i in kept) for row in rows]


def _plainer(case: Case) -> Iterator[Input]:
    """With plainer numbers: first all at once, and then one value wherever it stands."""
    yield sorted(case.points), case.initial
    yield case.points, case.points[: len(case.initial)]
    for change in _changes(sorted(set(case.values))):
        yield _replaced(case.points, change), _replaced(case.initial, change)


def _replaced(rows: Rows, change: dict[float, float]) -> Rows:
    return [tuple(change.get(x, x) for x in row) for row in rows]


def _changes(values: list[float]) -> Iterator[dict[float, float]]:
    """Maps from old values to new: ranks, shifts, other scales, and then one value at a time."""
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
    fewer, as_many = plan.points or min(n - 1, 6), plan.points or min(n, 6)
    for count in [fewer] * 20 + [as_many] * 10:
        if 0 < count <= 12:
            dimensions = plan.dimensions or min(d, 2 if random.random() < 0.5 else 1)
            draw = Draw(random, count, dimensions, plan.clusters or min(k, 3))
            points = sorted(draw.rows(count, 0, 9))
            start = draw.start(points) if draw.whole(0, 1) else draw.rows(draw.k, 0, 9)
            yield points, start
