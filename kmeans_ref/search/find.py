"""The search for k clusters: seed, descend, refine, and keep the best of several tries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Callable, TypeVar

from ..dataset import Dataset
from ..inputs import Listener, Progress
from ..lloyd import Centers
from ..rules import Rules
from .distinct import Distinct, Found
from .refine import search_from
from .seeding import STARTS, plus_plus

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")


def search(
    distinct: Distinct,
    k: int,
    seed: int,
    restart: int = 0,
    *,
    start: str = "k-means++",
    refine: bool = True,
    progress: Listener | None = None,
) -> Found:
    """One search. Each restart has its own random numbers, so restarts can run in parallel."""
    random = Random(seed << 64 | restart)
    every_point = k == len(distinct)
    seeds = (
        distinct.points(range(k)) if every_point else STARTS[start](distinct, k, random, progress)
    )
    if not refine:
        return distinct.descend(seeds, progress)
    return search_from(distinct, seeds, random, progress)


def first_start(data: Dataset, k: int, seed: int, rules: Rules) -> Centers:
    """The k-means++ centers from which the first search starts."""
    distinct = Distinct(data, rules)
    distinct.require(k)
    return tuple(sorted(plus_plus(distinct, k, Random(seed << 64), None)))


def run_all(
    job: Callable[..., T],
    numbers: Sequence[int],
    stage: str,
    executor: Executor | None,
    progress: Listener | None,
) -> Iterator[T]:
    """Call `job` with each number, here or on the executor. The results keep their order."""
    tell = progress or (lambda _: None)
    if len(numbers) == 1:
        yield job(numbers[0], progress=progress)
        return
    tell(Progress(stage, 0, len(numbers)))
    for done, result in enumerate((executor.map if executor else map)(job, numbers), 1):
        tell(Progress(stage, done, len(numbers)))
        yield result
