"""How far an answer is from rest. Nothing here allows for rounding, and nothing judges.

The points are read twice: once to add up each cluster, and once to assign them again. Both give
exact sums over chunks of rows, so the chunks may be shared out, and the result is the same.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from heapq import nlargest, nsmallest
from itertools import chain, compress, repeat
from math import dist, log
from operator import itemgetter, mul, ne
from typing import NamedTuple

from .. import lloyd
from ..dataset import Dataset, as_integers, as_rows, group
from ..fast.again import nearest_again
from ..fast.moments import Moments, root
from ..fast.scan import TINY
from ..lloyd import Centers
from ..rules.arithmetic import Arithmetic, Rounded
from .answer import NOWHERE, Answer, compact
from .problem import Chunk, Problem

WITNESSES = 3


class Strays(NamedTuple):
    """The points that some other center is nearer to than their own."""

    nearest: Sequence[int]  # for every point; a tied label stays
    number: int = 0
    saving: Fraction = Fraction(0)  # in inertia, if they all moved
    worst: Sequence[tuple[Fraction, int]] = ()  # the squared distance beyond the border; the row


@dataclass(frozen=True)
class Measures:
    problem: Problem
    answer: Answer
    labels: Sequence[int]  # as stated, or else the nearest
    centers: Centers  # as stated, or else the means
    means: Centers  # rounded as the rules do; an empty cluster keeps its center
    counts: Mapping[int, int]  # of the rows in each cluster
    weights: list[Fraction]  # of each cluster
    sizes: list[list[float]]  # of each cluster, the root mean square of each column
    spreads: list[float]  # of each column, about the true means
    inertia: Fraction  # about `centers`
    least: Fraction  # the inertia about `means`
    from_centers: Strays
    from_means: Strays

    @cached_property
    def filled(self) -> list[int]:
        return [j for j, weight in enumerate(self.weights) if weight]

    @cached_property
    def square_shifts(self) -> list[Fraction]:
        """How far one more pass moves each center."""
        pairs = zip(self.centers, self.means)
        return [Fraction(0) if a == b else lloyd.squared_distance(a, b) for a, b in pairs]

    @cached_property
    def close_calls(self) -> list[int]:
        """The rows whose two nearest centers differ least in distance."""
        points, centers = self.problem.table.whole.doubles, list(filter(None, self.centers))
        ranked = map(sorted, zip(*[map(dist, points, repeat(center)) for center in centers]))
        leads = [gaps[1] - gaps[0] for gaps in ranked] if len(centers) > 1 else []
        return nsmallest(200, range(len(leads)), key=leads.__getitem__)

    @property
    def shift(self) -> float:
        return root(max(self.square_shifts))

    @property
    def moved(self) -> float:
        return self.from_means.number / len(self.labels)

    @property
    def drift(self) -> float:
        worst = max([*self.square_shifts, *(square for square, _ in self.from_centers.worst)])
        return root(worst * sum(self.weights) / (self.inertia or worst or 1))

    @property
    def gain(self) -> float:
        removed = max(self.inertia - self.least + self.from_means.saving, Fraction(0))
        return float(removed / (self.inertia or 1))


def measure(problem: Problem, answer: Answer, labels: Sequence[int] = ()) -> Measures:
    """Measure the answer. If it has only centers, `labels` may say whose points are whose."""
    k, arithmetic, small = len(answer.names), problem.arithmetic, problem.small
    given, stated = answer.labels or labels, answer.centers or (NOWHERE,) * k
    job = partial(_add_up, stated, arithmetic, small)
    labels, total = compact((), k), None
    for _, (some, moments) in problem.over_chunks("means", job, given):
        labels += compact(some, k)
        total = total.plus(moments) if total else moments
    assert total

    means = (
        true_means(problem.table.whole, labels, k, arithmetic)
        if small
        else total.means(arithmetic.divide)
    )
    means = tuple(mean or center for mean, center in zip(means, stated))
    centers = tuple(center or mean for center, mean in zip(stated, means))
    strays = _assign_again(
        problem, labels, [means, centers][: 2 if given and centers != means else 1]
    )
    return Measures(
        problem=problem,
        answer=answer,
        labels=labels,
        centers=centers,
        means=means,
        counts=Counter(labels),
        weights=total.weights(),
        sizes=total.sizes(),
        spreads=total.spreads(),
        inertia=_inertia(problem.table.whole, labels, centers) if small else total.inertia(centers),
        least=_inertia(problem.table.whole, labels, means) if small else total.inertia(means),
        from_centers=strays[-1] if given else Strays(labels),
        from_means=strays[0],
    )


def _add_up(
    centers: Centers, arithmetic: Arithmetic, small: bool, chunk: Chunk, labels: Sequence[int]
) -> tuple[Sequence[int], Moments]:
    data = chunk()
    labels = labels or _nearest(data, centers, arithmetic, small)
    return labels, Moments.of(data, labels, len(centers))


def _nearest(data: Dataset, centers: Centers, arithmetic: Arithmetic, small: bool) -> list[int]:
    placed, there = [j for j, center in enumerate(centers) if center], list(filter(None, centers))
    if small:
        return [placed[lloyd.nearest(point, there)] for point in data.points]
    return [placed[j] for j in arithmetic.nearest(data, there)]


def true_means(data: Dataset, labels: Sequence[int], k: int, arithmetic: Arithmetic) -> Centers:
    weights = data.weights or [1] * len(data)
    clusters = [
        ([data.points[i] for i in rows], [weights[i] for i in rows]) for rows in group(labels, k)
    ]
    return tuple(
        lloyd.mean(xs, ws, arithmetic.number) if any(ws) else NOWHERE for xs, ws in clusters
    )


def _inertia(data: Dataset, labels: Sequence[int], centers: Centers) -> Fraction:
    rows = zip(data.weights or repeat(1), data.points, labels)
    return Fraction(sum(Fraction(w) * lloyd.squared_distance(x, centers[j]) for w, x, j in rows))


def _assign_again(problem: Problem, labels: Sequence[int], rounds: list[Centers]) -> list[Strays]:
    """The strays from each of these sets of centers."""
    job = partial(_strays_in_chunk, rounds, problem.arithmetic, problem.small)
    nearest = [compact((), len(centers)) for centers in rounds]
    found = list(map(Strays, nearest))
    for first, parts in problem.over_chunks("labels", job, labels):
        for r, (old, new) in enumerate(zip(found, parts)):
            nearest[r].extend(new.nearest)
            both = [*old.worst, *((square, first + i) for square, i in new.worst)]
            worst = nlargest(WITNESSES, both, key=itemgetter(0))
            found[r] = Strays(nearest[r], old.number + new.number, old.saving + new.saving, worst)
    return found


def _strays_in_chunk(
    rounds: list[Centers], arithmetic: Arithmetic, small: bool, chunk: Chunk, labels: Sequence[int]
) -> list[Strays]:
    data = chunk()
    if small or arithmetic != Rounded():
        found = [_nearest(data, centers, arithmetic, small) for centers in rounds]
    else:
        found = nearest_again(data, labels, rounds)
    return [_strays(data, labels, nearest, centers) for nearest, centers in zip(found, rounds)]


def _strays(data: Dataset, labels: Sequence[int], found: Sequence[int], centers: Centers) -> Strays:
    """A point x is a stray if its margin |x - a|² - |x - b|² is above 0, a being its own center and
    b the nearest. It then lies margin / 2|a - b| beyond their border."""
    nearest, k, d = compact(labels, len(centers)), len(centers), data.dimensions
    rows = [i for i in compress(range(len(data)), map(ne, labels, found)) if centers[labels[i]]]
    if not rows:
        return Strays(nearest)
    part = data.part(rows)
    integers, scale = as_integers([*chain(*(c or [0.0] * d for c in centers)), *part.values])
    weights, weight_scale = as_integers(part.weights or [1] * len(rows))
    exact = as_rows(integers, d)
    norms = [dot(center, center) for center in exact[:k]]
    saving, beyond = 0, []
    for i, x, w in zip(rows, exact[k:], weights):
        a, b = labels[i], found[i]
        margin = 2 * (dot(x, exact[b]) - dot(x, exact[a])) + norms[a] - norms[b]
        if margin > 0:
            nearest[i], saving = b, saving + w * margin
            beyond.append((log(margin) - log(dist(centers[a], centers[b]) or TINY), margin, i))
    worst = []
    for _, margin, i in nlargest(WITNESSES, beyond):
        apart = lloyd.squared_distance(centers[labels[i]], centers[found[i]])
        worst.append((Fraction(margin, scale**2) ** 2 / (4 * apart), i))
    return Strays(nearest, len(beyond), Fraction(saving, weight_scale * scale**2), worst)


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))
