"""Help with k: try several, and compare their silhouettes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from typing import SupportsIndex

from ..clustering.scaling import read_scaling
from ..dataset import group
from ..figures import figure
from ..inputs import (
    AnyExecutor,
    Listener,
    Points,
    Weights,
    brief,
    read_data,
    read_executor,
    read_progress,
    read_whole,
)
from ..lloyd import KMeansError
from ..rules import Rules
from ..text import aligned
from .distinct import Distinct, Found
from .silhouette import EXACT_UP_TO, silhouettes
from .structure import has_structure
from .sweep import SAMPLE, full_sweep, quick_sweep

CLOSE = 0.02  # Two silhouettes this close could rank the other way on a fresh sample of the data.
SHARP = 1.5  # A milder bend in the inertia has been seen at a wrong k.
QUICK_CELLS = 500  # A quick silhouette measures the pairs of so many points, and no more.


@dataclass(frozen=True)
class ChoiceRow:
    """How well k clusters fit, and the size of the `smallest`. k = 1 has no silhouette."""

    k: int
    inertia: float
    silhouette: float | None
    smallest: float


@dataclass(frozen=True)
class Choice:
    """One row for each k that was possible, and the `k` with the highest silhouette.

    `sampled` says that a sample stood in for the table, in the fits or in the silhouettes.
    `structured` is false when no k scores clearly better than it does on noise of the same shape.
    `runner_up` is the next best k, if it is close. `at_limit` says that `k` is the last one tried,
    though the data allows more. `elbow` is where the inertia bends most, if that bend is sharp.
    """

    rows: tuple[ChoiceRow, ...]
    k: int
    sampled: bool
    structured: bool
    runner_up: int | None
    at_limit: bool
    elbow: int | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the rows should know, in sentences."""
        notes = []
        if not self.structured:
            notes.append("No k shows real structure: data without clusters scores about as well.")
        elif self.runner_up:
            notes.append(f"k = {self.runner_up} is a close runner-up.")
        if self.structured and self.elbow not in (None, self.k):
            notes.append(f"The inertia has a sharp elbow at k = {self.elbow}, so try that too.")
        if self.at_limit:
            notes.append(f"k = {self.k} is the last that was tried; a larger k may be better.")
        if self.sampled:
            notes.append("These figures are estimates, made with a sample of the points.")
        return tuple(notes)

    def __str__(self) -> str:
        table = [["k", "inertia", "silhouette", "smallest cluster"]]
        for row in self.rows:
            score = "-" if row.silhouette is None else f"{row.silhouette:.3f}"
            table.append([str(row.k), f"{row.inertia:.6g}", score, figure(row.smallest)])
        return "\n".join([*aligned(table), f"Suggested k: {self.k}", *self.notes])


def choose(
    points: Points,
    ks: Iterable[SupportsIndex] | None = None,
    *,
    weights: Weights | None = None,
    standardize: bool = False,
    normalize: bool = False,
    globe: bool = False,
    seed: int = 0,
    executor: AnyExecutor | None = None,
    progress: Listener | None = None,
) -> Choice:
    """Cluster the points for each k, and suggest the k with the highest silhouette.

    By default k runs from 2 to √(n / 2), but at least to 10 and at most to 30. A table of over
    1,000 distinct points then gets quick fits on a sample. Given `ks`, each k is searched in full.

    >>> choose([1, 2, 3, 11, 12, 13, 31, 32, 33]).k
    3
    """
    data, seed = read_data(points, weights), read_whole(seed, "seed", least=0)
    executor, progress = read_executor(executor), read_progress(progress)
    if kind := read_scaling(standardize=standardize, normalize=normalize, globe=globe):
        data = kind.of(data).apply(data)
    distinct = Distinct(data, Rules())
    last = min(max(isqrt(len(data) // 2), 10), 30)
    is_quick = ks is None and len(distinct) > SAMPLE
    sweep, cells = (quick_sweep, QUICK_CELLS) if is_quick else (full_sweep, EXACT_UP_TO)
    ks = _possible(range(2, last + 1) if ks is None else ks, distinct)
    founds = sweep(distinct, ks, seed, executor, progress)

    # `one` is the weight of a single point: 1, or the least positive weight if that is smaller.
    one = Fraction(min(1, *filter(None, data.weights or [1]))) * distinct.weight_scale
    labelings = [found.labels for found in founds]
    scores = dict(zip(ks, silhouettes(distinct, labelings, int(one), seed, cells)))
    scores.pop(1, None)
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True) or [1]
    return Choice(
        rows=tuple(_row(distinct, found, scores.get(k)) for k, found in zip(ks, founds)),
        k=best,
        sampled=bool(scores) and len(distinct) > cells,
        structured=has_structure(distinct, scores, seed),
        runner_up=others[0] if others and scores[best] - scores[others[0]] < CLOSE else None,
        at_limit=best == ks[-1] < len(distinct),
        elbow=_elbow({k: found.inertia for k, found in zip(ks, founds)}),
    )


def _elbow(inertias: Mapping[int, Fraction]) -> int | None:
    """The k, if any, where the inertia falls by a far larger factor than it does at k + 1."""
    bends = {
        k: (inertias[k - 1] / inertia) * (inertias[k + 1] / inertia)
        for k, inertia in inertias.items()
        if k - 1 in inertias and k + 1 in inertias
    }
    return max([k for k in bends if bends[k] >= SHARP], key=bends.__getitem__, default=None)


def _possible(ks: Iterable[SupportsIndex], distinct: Distinct) -> list[int]:
    if isinstance(ks, range) and ks.step > 0:
        ks = ks[: len(distinct)]  # the rest is impossible, and may be very long
    if not isinstance(ks, Iterable) or not (wanted := {read_whole(k, "a k in ks") for k in ks}):
        raise KMeansError(f"ks is {brief(ks)}; give the values of k to try, such as range(2, 11)")
    distinct.require(min(wanted))
    return sorted(k for k in wanted if k <= len(distinct))


def _row(distinct: Distinct, found: Found, silhouette: float | None) -> ChoiceRow:
    k, weights, unit = len(found.centers), distinct.data.sums.weights, distinct.weight_scale
    smallest = Fraction(min(sum([weights[i] for i in g]) for g in group(found.labels, k)), unit)
    number = distinct.rules.arithmetic.number
    size = int(smallest) if smallest.denominator == 1 else float(number(smallest))
    return ChoiceRow(k, float(number(found.inertia / unit)), silhouette, size)
