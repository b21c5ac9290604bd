"""The search for k clusters: seed, descend, refine, and keep the best of several tries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Callable, TypeVar

from ..dataset import Dataset
from ..inputs import Listener, Progress
from ..lloyd import Centers
from ..rules import Rules
from .pool import Found, Pool
from .refine import refined
from .seeding import STARTS, plus_plus, quiet

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")


def search(
    pool: Pool,
    k: int,
    seed: int,
    restart: int = 0,
    *,
    start: str = "k-means++",
    refine: bool = True,
    progress: Listener = quiet,
) -> Found:
    """One search. Each restart has its own random numbers, so it can run anywhere."""
    random = _random(seed, restart)
    found = pool.descend(pool.rows(STARTS[start](pool.sketch, k, random, progress)), progress)
    return refined(pool, found, random, progress) if refine else found


def first_start(data: Dataset, k: int, seed: int, rules: Rules) -> Centers:
    """The k-means++ centers from which the first search starts."""
    pool = Pool(data, rules)
    pool.require(k)
    return tuple(sorted(pool.rows(plus_plus(pool.sketch, k, _random(seed, 0)))))


def _random(seed: int, restart: int) -> Random:
    return Random(seed << 64 | restart)


def run_all(
    job: Callable[..., T],
    numbers: Sequence[int],
    stage: str,
    executor: Executor | None,
    progress: Listener | None,
) -> Iterator[T]:
    """Call `job` with each number, here or on the executor. The results keep their order."""
    progress = progress or quiet
    if len(numbers) == 1:
        yield job(numbers[0], progress=progress)
        return
    progress(Progress(stage, 0, len(numbers)))
    for done, result in enumerate((executor.map if executor else map)(job, numbers), 1):
        progress(Progress(stage, done, len(numbers)))
        yield result
