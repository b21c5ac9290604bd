"""Name the mistakes that give one answer, where right Lloyd does not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, compress, count, product, repeat, starmap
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
from .mistakes import MISTAKES, Column, Variant, assigning, columns, replay, stopping, updating
from .path import Path, are_among, position, went_to_origin
from .problem import CHUNK, Problem
from .verdict import Verdict, decide

WHOLE = 200_000  # n·k·d, up to which a mistake is held against every point
REPLAYED = 3_000  # n·k·d, up to which whole runs are replayed
STARTS = 60  # up to so many, every start among the points is tried
SAMPLE = 200  # rows


# How easily a mistake may fit by chance.
PLAIN = 0  # it is plain to see
WEAK = 1  # it is named for want of a better one
CHANCE = 2  # it takes many answers to show


class Fit(NamedTuple):
    """A mistake that gives the answer."""

    doubt: int
    name: str


def named(verdict: Verdict, path: Path | None, replayed: bool) -> tuple[str, ...]:
    """The one or two mistakes that show best in the answer, and none where many do."""
    fits = _fits(verdict, path, replayed, thorough=False)
    least = min([WEAK, *(fit.doubt for fit in fits)])
    names = list(dict.fromkeys(fit.name for fit in fits if fit.doubt == least))
    return (*(names if len(names) <= 2 else ()), *_of_inertia(verdict)[:1])[:2]


def fitting(problem: Problem, stated: Mapping[str, object]) -> tuple[str, ...]:
    """Every mistake that gives this answer, the likeliest first."""
    try:
        verdict, path = decide(problem, readings(problem, stated))
    except KMeansError as error:
        return ("nan-center",) if str(error) == ALL_NAN else ()
    fits = sorted(_fits(verdict, path, replayed=True, thorough=True), key=lambda fit: fit.doubt)
    return tuple(dict.fromkeys([*(fit.name for fit in fits), *_of_inertia(verdict)]))


def shows(problem: Problem, name: str) -> bool:
    """Whether this mistake, in every variant, ends elsewhere than Lloyd from the given start."""
    data, start = problem.table.whole, problem.initial or ()
    if problem.size > REPLAYED:
        return False
    right = replay(Variant(), data, start, 300)
    ends = [
        replay(variant, data, start, 300)[-1]
        for variant in _variants(problem)
        if variant.name == name
    ]
    for stop in [stop for stop in stopping(0) if stop.name == name]:
        ends.append(next((b for a, b in zip(right, right[1:]) if stop.holds(a, b)), right[-1]))
    gaps = [max(map(dist, sorted(end), sorted(right[-1]))) for end in ends]
    return bool(ends) and min(gaps) > problem.precision.printing(max(data.values)) + 1e-6


def _variants(problem: Problem) -> list[Variant]:
    return [*assigning(problem.table.dimensions), *updating(problem.table.count, problem.k)]


def _fits(verdict: Verdict, path: Path | None, replayed: bool, thorough: bool) -> list[Fit]:
    m, broken = verdict.measures, verdict.broken
    if broken <= {"inertia"} and not verdict.passes:
        return []
    if path and (ties := _of_ties(verdict, path)):
        return ties
    fits: list[Fit] = []
    passes = position(path.run.trail, verdict.allowance, "mean" not in broken) if path else None
    with suppress(OverflowError):  # of plain doubles, in which the mistakes are made
        if path and passes is not None and not broken >= HALVES:
            if not broken & {*HALVES, "inertia"}:
                return [Fit(PLAIN, "empty-to-origin")] if "empty" in broken else []
            if not _is_at_rest_but_for_a_tie(verdict):
                fits += _of_stop(verdict, path.run.trail, passes)
            return fits + [
                Fit(CHANCE, fit.name) for fit in (_seen(verdict, path) if thorough else ())
            ]
        fits += _seen(verdict, path)
        explained = any(fit.doubt < CHANCE for fit in fits)
        if replayed and m.problem.size <= REPLAYED and (thorough or not explained):
            fits += _replayed(verdict, path)
    return fits


def _of_ties(verdict: Verdict, path: Path) -> list[Fit]:
    """Only given rules say where a tie goes."""
    m, rules = verdict.measures, path.problem.rules
    if not rules or verdict.name == "undecided" or m.problem.size > WHOLE:
        return []
    other = replace(rules, ties="last" if rules.ties == "first" else "first")
    flipped, _ = decide(replace(m.problem, rules=other), [m.answer])
    return [Fit(PLAIN, f"ties-to-{other.ties}")] if flipped.name == "pass" else []


def _is_at_rest_but_for_a_tie(verdict: Verdict) -> bool:
    m = verdict.measures
    if not (m.answer.labels and verdict.broken == {"mean"} and m.problem.size <= WHOLE):
        return False
    centers = m.answer._replace(labels=(), inertia=None)
    return decide(replace(m.problem, initial=None, rules=None), [centers])[0].name == "pass"


def _of_stop(verdict: Verdict, trail: Sequence[Centers], passes: int) -> Iterator[Fit]:
    """Why a run might end with the state after so many passes."""
    m = verdict.measures
    found: set[str] = set()
    if passes == 0 or (passes == 1 and not m.answer.centers):
        yield Fit(WEAK if passes else PLAIN, "centers-never-move")
    # A program may return the centers from before its last update, or assign once more.
    lasts = {passes, passes + ("mean" in verdict.broken) - (not m.answer.centers)}
    for stop in stopping(_variance(m)):
        if next(compress(count(1), map(stop.holds, trail, trail[1:])), None) in lasts:
            implied = stop.name == "signed-shift" and "tolerance" in found
            doubt = CHANCE if stop.rare or implied or not passes else PLAIN
            yield Fit(doubt, stop.name)
            found |= set() if doubt else {stop.name}
    if passes:  # some cap fits any early answer, but people choose round ones
        usual = passes in (2, 3) or passes % 5 == 0
        yield Fit(PLAIN if usual and len(found) < 2 else WEAK, "fixed-iterations")


def _variance(m: Measures) -> float:
    """The mean of the columns' variances."""
    total, means = sum(m.weights), [m.means[j] for j in m.filled]
    shares = [float(m.weights[j] / total) for j in m.filled]
    middle = [sum(map(mul, shares, column)) for column in zip(*means)]
    spread = hypot(*m.spreads, *(sqrt(s) * dist(mean, middle) for s, mean in zip(shares, means)))
    return spread * spread / len(middle)


def _seen(verdict: Verdict, path: Path | None) -> Iterator[Fit]:
    """The mistakes that show in the answer itself, with no replay of a run."""
    m, broken = verdict.measures, verdict.broken
    stated, problem = m.answer.centers, m.problem
    collapsed = len(m.filled) == 1 < problem.k
    if stated and (not all(stated[j] for j in m.filled) or (collapsed and not all(stated))):
        yield Fit(PLAIN, "nan-center")
        return
    if collapsed and not stated and path and path.run.emptied:
        yield Fit(PLAIN, "nan-center")
    if "empty" in broken and went_to_origin(m, path):
        yield Fit(PLAIN, "empty-to-origin")
    if "path" in broken and not broken & HALVES:
        yield Fit(PLAIN, "hartigan" if _no_move_pays(m) else "other-start")
    if "mean" in broken:
        yield from _of_update(verdict)
    if "nearest" in broken or ("mean" in broken and not m.answer.labels):
        yield from _of_assign(verdict)
    if path and broken >= HALVES:
        at_the_end = are_among(m.centers, path.run.trail[-1], verdict.allowance)
        if at_the_end and position(path.run.trail, verdict.allowance, are_means=True):
            yield Fit(PLAIN, "stale-labels")
    unmoved = "mean" in broken and not path and problem.size <= WHOLE
    if unmoved and {*m.centers} <= {*problem.table.whole.points}:
        yield Fit(CHANCE if problem.small else WEAK, "centers-never-move")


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


def _of_update(verdict: Verdict) -> Iterator[Fit]:
    """Hold each center against its own points. Of a large table just one cluster is read; and
    apart from that, each cluster's mean stands in for its points."""
    m, table = verdict.measures, verdict.measures.problem.table
    if m.problem.size <= WHOLE:
        groups = group(m.labels, len(m.centers))
        samples = [{j: columns(table.whole, groups[j], m.centers[j]) for j in m.filled}]
    else:
        means = Dataset.of([m.means[j] for j in m.filled], [float(m.weights[j]) for j in m.filled])
        samples = [{j: columns(means, [i], m.centers[j]) for i, j in enumerate(m.filled)}]
        j = min((f.where for f in verdict.faults if f.kind == "mean"), key=m.counts.__getitem__)
        if m.counts[j] * table.dimensions <= CHUNK:
            data = table.part(list(compress(count(), map(eq, m.labels, repeat(j)))))
            samples.append({j: columns(data, range(len(data)), m.centers[j])})
    for variant in updating(table.count, m.problem.k):
        if any(_moves_there(variant, sample, verdict.allowance) for sample in samples):
            yield Fit(variant.rare, variant.name)


def _moves_there(
    variant: Variant, sample: Mapping[int, Sequence[Column]], allowance: Allowance
) -> bool:
    """With the rounding that is usual, not the worst: that would let much fit by chance."""
    for j, cluster in sample.items():
        usual = 4 + sqrt(allowance.measures.counts[j])
        for column, bits in zip(cluster, allowance.bits[j]):
            limit = allowance.precision.printing(column.old) + usual * bits
            if not isfinite(column.total) or fabs(variant.move(column) - column.old) > limit:
                return False
    return True


def _of_assign(verdict: Verdict) -> Iterator[Fit]:
    """Hold the labels against the centers or, with centers alone, make one pass from them."""
    m, table = verdict.measures, verdict.measures.problem.table
    centers = m.centers if "mean" in verdict.broken else m.means
    if not all(centers) or not (m.answer.labels or m.problem.size <= 10 * REPLAYED):
        return
    every = 1 if m.problem.size <= WHOLE else table.count // SAMPLE + 1
    rows = [f.where for f in verdict.faults if f.kind == "nearest"] + [
        *range(0, table.count, every)
    ]
    data, strays = table.part(rows), (m.from_centers.number or m.from_means.number)
    for variant in assigning(table.dimensions):
        changed = (i for i, x in zip(rows, data.doubles) if variant.pick(x, centers) != m.labels[i])
        if m.answer.labels:
            explained = strays if next(changed, None) is None else 0
        else:
            means = replay(variant, table.whole, centers, 1)[-1]
            explained = len(set(changed)) if are_among(centers, means, verdict.allowance) else 0
        if explained:  # a single label lies near a border, where any distance may fit by chance
            yield Fit(CHANCE if explained == 1 else variant.rare, variant.name)


def _replayed(verdict: Verdict, path: Path | None) -> Iterator[Fit]:
    """The mistakes whose run shows this answer: from the start or, if few, from every start."""
    m, broken = verdict.measures, verdict.broken
    problem, data = m.problem, m.problem.table.whole
    variants = [Variant(), *(variant for variant in _variants(problem) if not variant.rare)]
    if m.answer.centers and "mean" not in broken:  # true means show no mistake in the update
        variants = [
            variant
            for variant in variants
            if not variant.name or MISTAKES[variant.name].part == "assign"
        ]
    if path:  # the start in reverse breaks ties the other way
        start = path.run.trail[0]
        starts = [start, start[::-1]] if path.fork(verdict.allowance) else [start]
    elif len(m.answer.centers) == problem.k and comb(len(data), problem.k) <= STARTS:
        starts = list(combinations(data.doubles, problem.k))
        variants = [
            variant
            for variant in variants
            if variant.name in ("", "pairwise-average", "sums-not-reset")
        ]
    else:
        return
    # A long run gathers more rounding than one mean does.
    digits = min(problem.precision.significant or 11, 11 if problem.precision.unit < 1e-9 else 5)
    allowance = Allowance(m, replace(problem.precision, significant=digits))
    shown = bool(broken & HALVES and m.answer.centers)
    doubt = PLAIN if shown else WEAK if broken & HALVES and verdict.name == "wrong" else CHANCE
    for variant, start in product(variants, starts):
        most = (1000 if path else 101) if variant.carries == 2 else 30  # such a run never rests
        trail = replay(variant, data, start, min(most, 100_000 // problem.size))
        passes = _step_of(allowance, variant, trail)
        if passes is None or (
            variant.name and trail[: passes + 1] == replay(Variant(), data, start, passes)
        ):
            continue
        if variant.name:
            yield Fit(doubt, variant.name)
        if passes < len(trail) - 2 and not variant.carries:
            stops = _of_stop(verdict, trail, passes)
            yield from (Fit(max(doubt if path else CHANCE, fit.doubt), fit.name) for fit in stops)
        elif path and not variant.name:
            return  # a tie explains it


def _step_of(allowance: Allowance, variant: Variant, trail: Sequence[Centers]) -> int | None:
    """After how many passes a run shows the answer. Labels alone must be its last."""
    m = allowance.measures
    for passes in range(len(trail)) if m.answer.centers else [len(trail) - 1]:
        if m.answer.centers and not are_among(m.centers, trail[passes], allowance):
            continue
        for centers in trail[max(passes - 1, 0) : passes + 1]:
            labels = [variant.pick(point, centers) for point in m.problem.table.whole.doubles]
            pairs = set(zip(m.answer.labels, labels))
            if pairs and not len(pairs) == len(set(labels)) == len(m.counts):
                continue
            matched = [(j, m.centers[j], trail[passes][i]) for j, i in pairs if m.answer.centers]
            if not any(starmap(allowance.center_fault, matched)):
                return passes
    return None


def _of_inertia(verdict: Verdict) -> list[str]:
    m, stated = verdict.measures, verdict.measures.answer.inertia
    if "inertia" not in verdict.broken or not stated or not isfinite(stated):
        return []
    (plain, length), total = distances(m), root(sum(m.weights) ** 2)
    precision = verdict.allowance.precision
    blur = max(hypot(*verdict.allowance.blur(j)) for j in m.filled) * total / (plain or 1)
    share = min((len(m.labels) * len(m.spreads) + 8) * precision.unit + 2 * blur, 0.02)
    values = {
        "inertia-not-squared": [plain, plain / total, length],
        "inertia-averaged": [length * length / total],
    }
    close = partial(isclose, stated, rel_tol=share, abs_tol=precision.printing(stated))
    return [name for name, sums in values.items() if any(map(close, sums))]
