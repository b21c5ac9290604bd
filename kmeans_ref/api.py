"""The front door: kmeans() and steps()."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from .clusters import Clustering, Step
from .door import read_centers, read_data
from .fast import partition_for
from .inputs import KMeansError, Points, Weights, read_whole
from .progress import Listener
from .results import finish, run, trace
from .rules import Rules
from .search.find import check_helpers, run_all, search
from .search.pool import Pool
from .search.seeding import STARTS

if TYPE_CHECKING:
    from concurrent.futures import Executor


def kmeans(
    points: Points,
    k: int | None = None,
    *,
    initial: Points | Literal["k-means++", "random"] | None = None,
    rules: str | Rules = "default",
    weights: Weights | None = None,
    seed: int = 0,
    restarts: int = 1,
    refine: bool = True,
    max_iterations: int | None = None,
    accelerate: bool = True,
    executor: Executor | None = None,
    progress: Listener | None = None,
) -> Clustering:
    """Find k good clusters or, given `initial` centers, run plain Lloyd from exactly there.

    >>> kmeans([(0, 0), (0, 1), (9, 9), (9, 8)], k=2).centers
    (Point((0.0, 0.5)), Point((9.0, 8.5)))
    >>> kmeans([1, 2, 8, 9], initial=[9, 1]).labels
    (1, 1, 0, 0)
    """
    rules = Rules.named(rules)
    if max_iterations is not None:
        rules = replace(rules, max_iterations=max_iterations)
    k = None if k is None else read_whole(k, "k")
    seed, restarts = read_whole(seed, "seed", least=0), read_whole(restarts, "restarts")
    check_helpers(executor, progress)
    for name, flag in {"refine": refine, "accelerate": accelerate}.items():
        if not isinstance(flag, Hashable) or flag not in (True, False):
            raise KMeansError(f"{name} is {flag!r}; give True or False")
    data = read_data(points, weights, rules)

    if initial is not None and not isinstance(initial, str):
        centers = read_centers(initial, data, rules, k=k)
        partition = partition_for(data, len(centers), rules, accelerate)
        return finish(partition, run(partition, centers, progress))

    start = "k-means++" if initial is None else initial
    if start not in STARTS:
        raise KMeansError(f'initial is {start!r}; give centers, "k-means++" or "random"')
    if k is None:
        raise KMeansError("give k, the number of clusters, or initial, the starting centers")
    if replace(rules, max_iterations=None) not in map(Rules.named, ("default", "exact")):
        raise KMeansError(
            'only the rules "default" and "exact" find their own start; '
            "give initial, the starting centers"
        )
    pool = Pool(data, rules, accelerate)
    pool.require(k)
    job = partial(search, pool, k, seed, start=start, refine=refine)
    return pool.clustering(data, min(run_all(job, range(restarts), "restarts", executor, progress)))


def steps(
    points: Points,
    initial: Points,
    *,
    rules: str | Rules = "default",
    weights: Weights | None = None,
) -> Iterator[Step]:
    """Run plain Lloyd from `initial`, one Step for each pass, the confirming one included.

    >>> [step.inertia for step in steps([0, 2, 3, 9], initial=[0, 2])]
    [28.666666666666668, 20.0, 4.666666666666667, 4.666666666666667]
    """
    rules = Rules.named(rules)
    data = read_data(points, weights, rules)
    centers = read_centers(initial, data, rules)
    return trace(partition_for(data, len(centers), rules), centers)
