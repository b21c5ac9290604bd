"""One clustering for each of several k: by a full search, or quickly from a sample."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from ..dataset import Dataset
from ..inputs import Listener
from ..rules import Rules
from .coreset import draw
from .distinct import Distinct, Found
from .find import run_all, search

if TYPE_CHECKING:
    from concurrent.futures import Executor

SAMPLE = 1000  # These points leave over thirty for each cluster at the largest default k.
ONE_PASS = Rules(max_iterations=1)  # A quick sweep can afford no more on the whole table.


def full_sweep(
    distinct: Distinct,
    ks: Sequence[int],
    seed: int,
    executor: Executor | None,
    progress: Listener | None,
) -> list[Found]:
    """Search for each k as `kmeans` does."""
    job = partial(search, distinct, seed=seed)
    return _falling(distinct, run_all(job, ks, "choose", executor, progress))


def quick_sweep(
    distinct: Distinct,
    ks: Sequence[int],
    seed: int,
    executor: Executor | None,
    progress: Listener | None,
) -> list[Found]:
    """Find centers on a sample, and measure them on the whole table after one pass of Lloyd.

    There are no swaps. Instead each k has two starts, which seldom both fail: k-means++, and the
    centers of the k before with one more.
    """
    sample, whole = _sample(distinct, Random(seed)), copy(distinct)
    whole.rules = ONE_PASS
    job = partial(search, sample, seed=seed, refine=False)
    fits: list[Found] = []
    measured = []
    for fresh in run_all(job, ks, "choose", executor, progress):
        fits.append(min(fresh, _grown(sample, fits[-1], len(fresh.centers))) if fits else fresh)
        measured.append(whole.descend(fits[-1].centers))
    return _falling(whole, measured)


def _sample(distinct: Distinct, random: Random) -> Distinct:
    """One point from each cell of a coreset, with the weight of that cell.

    A plain random sample could miss a small group far away, but such a group has its own cell.
    """
    coreset, weights = distinct.coreset(SAMPLE), distinct.data.sums.weights
    drawn = [c[draw([weights[i] for i in c], [random.random()])[0]] for c in coreset.cells]
    points = [distinct.data.points[i] for i in drawn]
    return Distinct(Dataset.of(points, list(coreset.weights)), distinct.rules)


def _falling(distinct: Distinct, founds: Iterable[Found]) -> list[Found]:
    """Replace each clustering that was so unlucky as to be worse than the one before it."""
    kept: list[Found] = []
    for found in founds:
        is_worse = kept and found.inertia > kept[-1].inertia
        kept.append(_grown(distinct, kept[-1], len(found.centers)) if is_worse else found)
    return kept


def _grown(distinct: Distinct, fewer: Found, k: int) -> Found:
    """Add copies of the first center. Having no points, they move to the points served worst."""
    return distinct.descend(fewer.centers + fewer.centers[:1] * (k - len(fewer.centers)))
