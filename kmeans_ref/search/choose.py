"""Help with k: try several, and compare their silhouettes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from ..inputs import Listener, Points, Weights, read_data, read_executor, read_progress, read_whole
from ..lloyd import KMeansError
from ..rules import Rules
from .find import run_all, search
from .pool import Found, Pool
from .seeding import quiet
from .silhouette import EXACT_UP_TO, SAMPLE, silhouette
from .sketch import scaled
from .structure import has_structure

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class ChoiceRow:
    """How well k clusters fit. One cluster has no silhouette."""

    k: int
    inertia: float
    silhouette: float | None


@dataclass(frozen=True)
class Choice:
    """One row for each k that was possible, and the `k` with the highest silhouette.

    `sampled` says that the silhouettes are estimates. `structured` is false when no k scores
    clearly better than it does on noise of the same shape.
    """

    rows: tuple[ChoiceRow, ...]
    k: int
    sampled: bool
    structured: bool

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the rows should know, in sentences."""
        notes = []
        if self.sampled:
            notes.append(f"Silhouettes are estimated from a sample of about {SAMPLE:,} points.")
        if not self.structured:
            notes.append("No k shows real structure: data without clusters scores about as well.")
        return tuple(notes)

    def __str__(self) -> str:
        lines = [f"{'k':>3}  {'inertia':>12}  silhouette"]
        for row in self.rows:
            score = "-" if row.silhouette is None else f"{row.silhouette:.3f}"
            lines.append(f"{row.k:>3}  {row.inertia:>12.6g}  {score:>10}")
        return "\n".join([*lines, f"Suggested k: {self.k}", *self.notes])


def choose(
    points: Points,
    ks: Iterable[int] = range(2, 11),
    *,
    weights: Weights | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Listener | None = None,
) -> Choice:
    """Cluster the points for each k, and suggest the k with the highest silhouette.

    >>> choose([1, 2, 3, 11, 12, 13, 31, 32, 33]).k
    3
    """
    data, seed = read_data(points, weights), read_whole(seed, "seed", least=0)
    executor, progress = read_executor(executor), read_progress(progress)
    pool = Pool(data, Rules())
    ks = _possible(ks, pool)
    # A weight counts repeats, as long as no row weighs less than 1.
    lightest = min(1, *filter(None, data.weights or [1]))
    one = scaled(int(Fraction(lightest) * pool.weight_scale), max(pool.data.sums.weights))
    tries = list(run_all(partial(_try, pool, one, seed), ks, "choose", executor, progress))
    for i in range(1, len(tries)):
        (fewer, _), (more, _) = tries[i - 1 : i + 1]
        if more.inertia > fewer.inertia:  # an unlucky search: add centers to the one before
            spare = fewer.centers[:1] * (ks[i] - ks[i - 1])
            tries[i] = _scored(pool, one, seed, pool.descend(fewer.centers + spare))
    rows = tuple(
        ChoiceRow(k, float(pool.rules.arithmetic.number(found.inertia)), score)
        for k, (found, score) in zip(ks, tries)
    )
    scores = {row.k: row.silhouette for row in rows if row.silhouette is not None}
    return Choice(
        rows,
        k=max(scores, key=scores.__getitem__, default=1),
        sampled=bool(scores) and len(pool.data) > EXACT_UP_TO,
        structured=has_structure(pool.sketch, scores, seed),
    )


def _possible(ks: Iterable[int], pool: Pool) -> list[int]:
    n = len(pool.data)
    if isinstance(ks, range) and ks.step > 0:
        ks = ks[:n]  # the rest is impossible, and may be very long
    if not isinstance(ks, Iterable) or not (wanted := {read_whole(k, "a k in ks") for k in ks}):
        raise KMeansError(f"ks is {ks!r}; give the values of k to try, such as range(2, 11)")
    pool.require(min(wanted))
    return sorted(k for k in wanted if k <= n)


def _try(
    pool: Pool, one: float, seed: int, k: int, progress: Listener = quiet
) -> tuple[Found, float | None]:
    return _scored(pool, one, seed, search(pool, k, seed, progress=progress))


def _scored(pool: Pool, one: float, seed: int, found: Found) -> tuple[Found, float | None]:
    return found, silhouette(pool.sketch, found.labels, one, seed) if found.centers[1:] else None
