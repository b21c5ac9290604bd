"""The front door: kmeans() and steps()."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from .clusters import Clustering, Step
from .door import read_centers, read_data
from .fast import partition_for
from .inputs import KMeansError, Points, Weights, read_whole
from .progress import Listener
from .results import finish, run, trace
from .rules import Rules
from .search.seeding import random_start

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
    data = read_data(points, weights, rules)
    if k is not None:
        k = read_whole(k, "k")
    if initial is None or isinstance(initial, str):
        if k is None:
            raise KMeansError("give k, the number of clusters, or initial, the starting centers")
        initial = random_start(data, k, seed)
    centers = read_centers(initial, data, rules)
    if k not in (None, len(centers)):
        raise KMeansError(f"k is {k}, but initial has {len(centers)} centers; leave k out")
    partition = partition_for(data, len(centers), rules, accelerate)
    return finish(partition, run(partition, centers, progress))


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
