"""A pool of processes that Ctrl-C ends at once.

ProcessPoolExecutor has no way to stop running work, and can hang if its workers are killed.
"""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from typing import Callable, TypeVar

from ..lloyd import KMeansError

T = TypeVar("T")


class Workers(Executor):
    """It has `map` alone, which is all that the search asks of an executor."""

    def __init__(self, count: int) -> None:
        # Ctrl-C reaches every process, and only this one should answer. Workers that start while
        # it is ignored go on ignoring it, even before their initializer has run.
        deaf = (signal.SIGINT, signal.SIG_IGN)
        on_interrupt = signal.signal(*deaf)
        try:  # spawn is the one start method that every system has
            self._pool = multiprocessing.get_context("spawn").Pool(count, signal.signal, deaf)
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
        self._workers = multiprocessing.active_children()
        self._on_kill = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    def map(self, fn: Callable[..., T], *iterables: Iterable[object], **_: object) -> Iterator[T]:
        for result in [self._pool.apply_async(fn, args) for args in zip(*iterables)]:
            while not result.ready():
                if not all(worker.is_alive() for worker in self._workers):
                    raise KMeansError("a worker was killed, perhaps for memory; try fewer --jobs")
                result.wait(0.2)
            yield result.get()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.terminate()
        signal.signal(signal.SIGTERM, self._on_kill)
