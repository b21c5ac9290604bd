"""Name the mistakes that give one answer, where right Lloyd does not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, compress, count, repeat, starmap
from math import comb, dist, fabs, hypot, inf, isclose, isfinite, sqrt
from operator import eq, mul
from typing import NamedTuple

from ..dataset import Dataset, group
from ..fast.moments import root
from ..lloyd import Centers, KMeansError
from .answer import ALL_NAN, readings
from .confirm import distances
from .faults import HALVES, Allowance
from .measures import Measures
from .mistakes import MISTAKES, Column, Form, assigning, columns, replay, stopping, updating
from .path import Path, are_among, position, went_to_origin
from .problem import CHUNK, Problem
from .verdict import Ruling, best_ruling

WHOLE = 200_000  # n·k·d, up to which a mistake is held against every point
REPLAYED = 3_000  # n·k·d, up to which whole runs are replayed
STARTS = 60  # up to so many, every start among the points is tried
SAMPLE = 200  # rows


class Fit(NamedTuple):
    """A mistake that gives the answer. The higher its doubt, the more easily that is chance."""

    doubt: int  # 0 is plain to see; 1 is named for want of better; 2 takes many answers to show
    name: str


def named(ruling: Ruling, path: Path | None, replayed: bool) -> tuple[str, ...]:
    """The one or two mistakes that show best in the answer, and none where many do."""
    fits = _fits(ruling, path, replayed, thorough=False)
    least = min([1, *(fit.doubt for fit in fits)])
    names = list(dict.fromkeys(fit.name for fit in fits if fit.doubt == least))
    return (*(names if len(names) <= 2 else ()), *_of_inertia(ruling)[:1])[:2]


def fitting(problem: Problem, stated: Mapping[str, object]) -> tuple[str, ...]:
    """Every mistake that gives this answer, the likeliest first."""
    try:
        ruling, path = best_ruling(problem, readings(problem, stated))
    except KMeansError as error:
        return ("nan-center",) if str(error) == ALL_NAN else ()
    fits = sorted(_fits(ruling, path, replayed=True, thorough=True), key=lambda fit: fit.doubt)
    return tuple(dict.fromkeys([*(fit.name for fit in fits), *_of_inertia(ruling)]))


def shows(problem: Problem, name: str) -> bool:
    """Whether this mistake, in every known form, ends elsewhere than Lloyd from the given start."""
    data, start = problem.table.whole, problem.initial or ()
    if problem.size > REPLAYED:
        return False
    right = replay(Form(), data, start, 300)
    ends = [replay(form, data, start, 300)[-1] for form in _forms(problem) if form.name == name]
    for stop in [stop for stop in stopping(0) if stop.name == name]:
        ends.append(next((b for a, b in zip(right, right[1:]) if stop.holds(a, b)), right[-1]))
    gaps = [max(map(dist, sorted(end), sorted(right[-1]))) for end in ends]
    return bool(ends) and min(gaps) > problem.precision.printing(max(data.values)) + 1e-6


def _forms(problem: Problem) -> list[Form]:
    return [*assigning(problem.table.dimensions), *updating(problem.table.count, problem.k)]


def _fits(ruling: Ruling, path: Path | None, replayed: bool, thorough: bool) -> list[Fit]:
    m, broken = ruling.measures, ruling.broken
    if broken <= {"inertia"} and not ruling.passes:
        return []
    if path and (ties := _of_ties(ruling, path)):
        return ties
    fits: list[Fit] = []
    passes = position(path.run.trail, ruling.allowance, "mean" not in broken) if path else None
    with suppress(OverflowError):  # of plain doubles, in which the mistakes are made
        if path and passes is not None and not broken >= HALVES:
            if not broken & {*HALVES, "inertia"}:
                return [Fit(0, "empty-to-origin")] if "empty" in broken else []
            fits += (
                ()
                if _is_at_rest_but_for_a_tie(ruling)
                else _of_stop(ruling, path.run.trail, passes)
            )
            return fits + [Fit(2, fit.name) for fit in (_seen(ruling, path) if thorough else ())]
        fits += _seen(ruling, path)
        explained = any(fit.doubt < 2 for fit in fits)
        if replayed and m.problem.size <= REPLAYED and (thorough or not explained):
            fits += _replayed(ruling, path)
    return fits


def _of_ties(ruling: Ruling, path: Path) -> list[Fit]:
    """Only given rules say where a tie goes."""
    m, rules = ruling.measures, path.problem.rules
    if not rules or ruling.verdict == "undecided" or m.problem.size > WHOLE:
        return []
    other = replace(rules, ties="last" if rules.ties == "first" else "first")
    flipped, _ = best_ruling(replace(m.problem, rules=other), [m.answer])
    return [Fit(0, f"ties-to-{other.ties}")] if flipped.verdict == "pass" else []


def _is_at_rest_but_for_a_tie(ruling: Ruling) -> bool:
    m = ruling.measures
    if not (m.answer.labels and ruling.broken == {"mean"} and m.problem.size <= WHOLE):
        return False
    centers = m.answer._replace(labels=(), inertia=None)
    return best_ruling(replace(m.problem, initial=None, rules=None), [centers])[0].verdict == "pass"


def _of_stop(ruling: Ruling, trail: Sequence[Centers], passes: int) -> Iterator[Fit]:
    """Why a run might end with the state after so many passes."""
    m = ruling.measures
    found: set[str] = set()
    if passes == 0 or (passes == 1 and not m.answer.centers):
        yield Fit(passes, "centers-never-move")
    # A program may return the centers from before its last update, or assign once more.
    lasts = {passes, passes + ("mean" in ruling.broken) - (not m.answer.centers)}
    for stop in stopping(_variance(m)):
        if next(compress(count(1), map(stop.holds, trail, trail[1:])), None) in lasts:
            implied = stop.name == "signed-shift" and "tolerance" in found
            doubt = 2 if stop.rare or implied or not passes else 0
            yield Fit(doubt, stop.name)
            found |= set() if doubt else {stop.name}
    if passes:  # some cap fits any early answer, but people choose round ones
        yield Fit(len(found) > 1 or (passes not in (2, 3) and passes % 5 > 0), "fixed-iterations")


def _variance(m: Measures) -> float:
    """The mean of the columns' variances."""
    total, means = sum(m.weights), [m.means[j] for j in m.filled]
    shares = [float(m.weights[j] / total) for j in m.filled]
    middle = [sum(map(mul, shares, column)) for column in zip(*means)]
    spread = hypot(*m.spreads, *(sqrt(s) * dist(mean, middle) for s, mean in zip(shares, means)))
    return spread * spread / len(middle)


def _seen(ruling: Ruling, path: Path | None) -> Iterator[Fit]:
    """The mistakes that show in the answer itself, with no replay of a run."""
    m, broken = ruling.measures, ruling.broken
    stated, problem = m.answer.centers, m.problem
    collapsed = len(m.filled) == 1 < problem.k
    if stated and (not all(stated[j] for j in m.filled) or (collapsed and not all(stated))):
        yield Fit(0, "nan-center")
        return
    if collapsed and not stated and path and path.run.emptied:
        yield Fit(0, "nan-center")
    if "empty" in broken and went_to_origin(m, path):
        yield Fit(0, "empty-to-origin")
    if "path" in broken and not broken & HALVES:
        yield Fit(0, "hartigan" if _no_move_pays(m) else "other-start")
    if "mean" in broken:
        yield from _of_update(ruling)
    if "nearest" in broken or ("mean" in broken and not m.answer.labels):
        yield from _of_assign(ruling)
    if path and broken >= HALVES and are_among(m.centers, path.run.trail[-1], ruling.allowance):
        yield from (
            [Fit(0, "stale-labels")] if position(path.run.trail, ruling.allowance, True) else ()
        )
    if "mean" in broken and not path and problem.size <= WHOLE:
        are_points = {*m.centers} <= {*problem.table.whole.points}
        yield from [Fit(1 + problem.small, "centers-never-move")] if are_points else ()


def _no_move_pays(m: Measures) -> bool:
    """Hartigan's test, which counts that moving a point also moves both means."""
    data, sizes = m.problem.table.whole, list(map(float, m.weights))
    if data.weights or not all(sizes):
        return False
    factors = [sqrt(size / (size + 1)) for size in sizes]
    for point, own in zip(data.doubles, m.labels):
        costs = list(map(mul, factors, map(dist, repeat(point), m.means)))
        saving = costs.pop(own) * sqrt((sizes[own] + 1) / (sizes[own] - 1 or 1))
        if min(costs, default=inf) < saving * (1 - 1e-9):
            return False
    return True


def _of_update(ruling: Ruling) -> Iterator[Fit]:
    """Hold each center against its own points. Of a large table just one cluster is read; and
    apart from that, each cluster's mean stands in for its points."""
    m, table = ruling.measures, ruling.measures.problem.table
    if m.problem.size <= WHOLE:
        groups = group(m.labels, len(m.centers))
        samples = [{j: columns(table.whole, groups[j], m.centers[j]) for j in m.filled}]
    else:
        means = Dataset.of([m.means[j] for j in m.filled], [float(m.weights[j]) for j in m.filled])
        samples = [{j: columns(means, [i], m.centers[j]) for i, j in enumerate(m.filled)}]
        j = min((f.where for f in ruling.faults if f.kind == "mean"), key=m.counts.__getitem__)
        if m.counts[j] * table.dimensions <= CHUNK:
            data = table.part(list(compress(count(), map(eq, m.labels, repeat(j)))))
            samples.append({j: columns(data, range(len(data)), m.centers[j])})
    for form in updating(table.count, m.problem.k):
        if any(_moves_there(form, sample, ruling.allowance) for sample in samples):
            yield Fit(form.rare, form.name)


def _moves_there(form: Form, sample: Mapping[int, Sequence[Column]], allowance: Allowance) -> bool:
    """With the rounding that is usual, not the worst: that would let much fit by chance."""
    for j, cluster in sample.items():
        usual = 4 + sqrt(allowance.measures.counts[j])
        for column, bits in zip(cluster, allowance.bits[j]):
            limit = allowance.precision.printing(column.old) + usual * bits
            if not isfinite(column.total) or fabs(form.move(column) - column.old) > limit:
                return False
    return True


def _of_assign(ruling: Ruling) -> Iterator[Fit]:
    """Hold the labels against the centers or, with centers alone, make one pass from them."""
    m, table = ruling.measures, ruling.measures.problem.table
    centers = m.centers if "mean" in ruling.broken else m.means
    if not all(centers) or not (m.answer.labels or m.problem.size <= 10 * REPLAYED):
        return
    every = 1 if m.problem.size <= WHOLE else table.count // SAMPLE + 1
    rows = [f.where for f in ruling.faults if f.kind == "nearest"] + [*range(0, table.count, every)]
    data, strays = table.part(rows), (m.from_centers.number or m.from_means.number)
    for form in assigning(table.dimensions):
        changed = (i for i, x in zip(rows, data.doubles) if form.pick(x, centers) != m.labels[i])
        if m.answer.labels:
            explained = strays if next(changed, None) is None else 0
        else:
            means = replay(form, table.whole, centers, 1)[-1]
            explained = len(set(changed)) if are_among(centers, means, ruling.allowance) else 0
        if explained:  # a single label lies near a border, where any distance may fit by chance
            yield Fit(2 if explained == 1 else form.rare, form.name)


def _replayed(ruling: Ruling, path: Path | None) -> Iterator[Fit]:
    """The mistakes whose run shows this answer: from the start or, if few, from every start."""
    m, broken = ruling.measures, ruling.broken
    problem, data = m.problem, m.problem.table.whole
    forms = [Form(), *(form for form in _forms(problem) if not form.rare)]
    if m.answer.centers and "mean" not in broken:  # true means show no mistake in the update
        forms = [form for form in forms if not form.name or MISTAKES[form.name].part == "assign"]
    if path:  # the start in reverse breaks ties the other way
        starts = [path.run.trail[0], path.run.trail[0][::-1]][
            : 2 if path.fork(ruling.allowance) else 1
        ]
    elif len(m.answer.centers) == problem.k and comb(len(data), problem.k) <= STARTS:
        starts = list(combinations(data.doubles, problem.k))
        forms = [form for form in forms if form.name in ("", "pairwise-average", "sums-not-reset")]
    else:
        return
    # A long run gathers more rounding than one mean does.
    digits = min(problem.precision.significant or 11, 11 if problem.precision.unit < 1e-9 else 5)
    allowance = Allowance(m, replace(problem.precision, significant=digits))
    shown = bool(broken & HALVES and m.answer.centers)
    doubt = 0 if shown else 1 if broken & HALVES and ruling.verdict == "wrong" else 2
    for form, start in ((form, start) for form in forms for start in starts):
        most = (1000 if path else 101) if form.carries == 2 else 30  # such a run never rests
        trail = replay(form, data, start, min(most, 100_000 // problem.size))
        passes = _step_of(allowance, form, trail)
        if passes is None or (
            form.name and trail[: passes + 1] == replay(Form(), data, start, passes)
        ):
            continue
        if form.name:
            yield Fit(doubt, form.name)
        if passes < len(trail) - 2 and not form.carries:
            stops = _of_stop(ruling, trail, passes)
            yield from (Fit(max(doubt if path else 2, fit.doubt), fit.name) for fit in stops)
        elif path and not form.name:
            return  # a tie explains it


def _step_of(allowance: Allowance, form: Form, trail: Sequence[Centers]) -> int | None:
    """After how many passes a run shows the answer. Labels alone must be its last."""
    m = allowance.measures
    for passes in range(len(trail)) if m.answer.centers else [len(trail) - 1]:
        if m.answer.centers and not are_among(m.centers, trail[passes], allowance):
            continue
        for centers in trail[max(passes - 1, 0) : passes + 1]:
            labels = [form.pick(point, centers) for point in m.problem.table.whole.doubles]
            pairs = set(zip(m.answer.labels, labels))
            if pairs and not len(pairs) == len(set(labels)) == len(m.counts):
                continue
            matched = [(j, m.centers[j], trail[passes][i]) for j, i in pairs if m.answer.centers]
            if not any(starmap(allowance.center_fault, matched)):
                return passes
    return None


def _of_inertia(ruling: Ruling) -> list[str]:
    m, stated = ruling.measures, ruling.measures.answer.inertia
    if "inertia" not in ruling.broken or not stated or not isfinite(stated):
        return []
    (plain, length), total = distances(m), root(sum(m.weights) ** 2)
    precision = ruling.allowance.precision
    blur = max(hypot(*ruling.allowance.blur(j)) for j in m.filled) * total / (plain or 1)
    share = min((len(m.labels) * len(m.spreads) + 8) * precision.unit + 2 * blur, 0.02)
    values = {
        "inertia-not-squared": [plain, plain / total, length],
        "inertia-averaged": [length * length / total],
    }
    close = partial(isclose, stated, rel_tol=share, abs_tol=precision.printing(stated))
    return [name for name, forms in values.items() if any(map(close, forms))]
