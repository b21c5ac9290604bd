"""kmeans() and steps(): check the arguments, and hand them to the loop or the search."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, SupportsIndex, overload

from .clustering import Clustering, Step, run, trace
from .clustering.result import unscaled
from .clustering.scaling import Scaling, read_scaling
from .dataset import Dataset
from .inputs import (
    MAX_RESTARTS,
    AnyExecutor,
    Listener,
    Points,
    Weights,
    brief,
    read_centers,
    read_data,
    read_executor,
    read_flag,
    read_progress,
    read_whole,
)
from .lloyd import KMeansError, Number
from .rules import Rules, scan_for
from .search.distinct import Distinct
from .search.find import run_all, search
from .search.seeding import STARTS

Start = Literal["k-means++", "random"]
# Under these rules a result holds floats. The overloads below tell a type checker so.
InDoubles = Literal["default", "plane-tutorial", "r", "scipy", "sklearn"]


@overload
def kmeans(
    points: Points,
    k: SupportsIndex | None = None,
    *,
    initial: Points | Start | None = None,
    rules: InDoubles = "default",
    weights: Weights | None = None,
    standardize: bool = False,
    normalize: bool = False,
    globe: bool = False,
    seed: int = 0,
    restarts: int = 1,
    refine: bool = True,
    max_iterations: int | None = None,
    accelerate: bool = True,
    executor: AnyExecutor | None = None,
    progress: Listener | None = None,
) -> Clustering[float]: ...
@overload
def kmeans(
    points: Points,
    k: SupportsIndex | None = None,
    *,
    initial: Points | Start | None = None,
    rules: str | Rules,
    weights: Weights | None = None,
    standardize: bool = False,
    normalize: bool = False,
    globe: bool = False,
    seed: int = 0,
    restarts: int = 1,
    refine: bool = True,
    max_iterations: int | None = None,
    accelerate: bool = True,
    executor: AnyExecutor | None = None,
    progress: Listener | None = None,
) -> Clustering[Number]: ...
def kmeans(
    points: Points,
    k: SupportsIndex | None = None,
    *,
    initial: Points | Start | None = None,
    rules: str | Rules = "default",
    weights: Weights | None = None,
    standardize: bool = False,
    normalize: bool = False,
    globe: bool = False,
    seed: int = 0,
    restarts: int = 1,
    refine: bool = True,
    max_iterations: int | None = None,
    accelerate: bool = True,
    executor: AnyExecutor | None = None,
    progress: Listener | None = None,
) -> Clustering[Number]:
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
    seed = read_whole(seed, "seed", least=0)
    restarts = read_whole(restarts, "restarts", most=MAX_RESTARTS)
    refine, accelerate = read_flag(refine, "refine"), read_flag(accelerate, "accelerate")
    searches = initial is None or isinstance(initial, str)
    kind = read_scaling(standardize=standardize, normalize=normalize, globe=globe)
    check_rules(rules, kind, searches)
    executor, progress = read_executor(executor), read_progress(progress)
    given = read_data(points, weights, rules.arithmetic.read)
    scaling = kind.of(given) if kind else None
    data = scaling.apply(given) if scaling else given

    if initial is None or isinstance(initial, str):
        start = "k-means++" if initial is None else initial
        if start not in STARTS:
            raise KMeansError(f'initial is {brief(start)}; give centers, "k-means++" or "random"')
        if k is None:
            raise KMeansError("give k, the number of clusters, or initial, the starting centers")
        distinct = Distinct(data, rules, accelerate)
        distinct.require(k)
        job = partial(search, distinct, k, seed, start=start, refine=refine)
        best = min(run_all(job, range(restarts), "restarts", executor, progress))
        result = distinct.clustering(best)
    else:
        centers = read_centers(initial, given, rules.arithmetic.read, k=k)
        if scaling:
            centers = tuple(scaling.apply(Dataset.of(centers)).points)
        result = run(scan_for(data, len(centers), rules, accelerate), centers, rules, progress)
    return unscaled(result, given, scaling) if scaling else result


def check_rules(rules: Rules, kind: type[Scaling] | None, searches: bool, dashes: str = "") -> None:
    """Refuse a scaling or a search that these rules cannot do.

    The command line passes `dashes="--"`, so that the message names its options as they are typed.
    """
    if kind and rules.name != "default":
        default = "--rules default" if dashes else 'rules="default"'
        raise KMeansError(f"{dashes}{kind.option} rounds, so it works under {default} only")
    if searches and rules.name not in ("default", "exact"):
        raise KMeansError(
            'only the rules "default" and "exact" find their own start; '
            f"give {dashes}initial, the starting centers"
        )


@overload
def steps(
    points: Points,
    initial: Points,
    *,
    rules: InDoubles = "default",
    weights: Weights | None = None,
) -> Iterator[Step[float]]: ...
@overload
def steps(
    points: Points, initial: Points, *, rules: str | Rules, weights: Weights | None = None
) -> Iterator[Step[Number]]: ...
def steps(
    points: Points,
    initial: Points,
    *,
    rules: str | Rules = "default",
    weights: Weights | None = None,
) -> Iterator[Step[Number]]:
    """Run plain Lloyd from `initial`, and yield each pass, even a last one that changes nothing.

    >>> [step.inertia for step in steps([0, 2, 3, 9], initial=[0, 2])]
    [28.666666666666668, 20.0, 4.666666666666667, 4.666666666666667]
    """
    rules = Rules.named(rules)
    data = read_data(points, weights, rules.arithmetic.read)
    centers = read_centers(initial, data, rules.arithmetic.read)
    return trace(scan_for(data, len(centers), rules), centers, rules)
