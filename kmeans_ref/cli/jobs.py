"""--jobs: a pool of processes that Ctrl-C ends at once."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..inputs import KMeansError
from .reading import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor


def add_jobs_option(parser: ArgumentParser, work: str) -> None:
    explanation = f"share {work} among N processes; the result is the same"
    parser.add_argument("--jobs", type=whole(1), default=1, metavar="N", help=explanation)


@contextmanager
def pool(jobs: int) -> Iterator[Executor | None]:
    if jobs <= 1:
        yield None
        return
    import multiprocessing  # these take longer to import than a small table takes to cluster
    import signal
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    jobs = min(jobs, os.cpu_count() or 1, 61)  # Windows allows no more than 61
    deaf = (signal.SIGINT, signal.SIG_IGN)
    # Spawn is the one start method that every system has.
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), signal.signal, deaf)
    on_kill = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        # Ctrl-C reaches every process, and only this one should answer. Workers that are started
        # while it is ignored go on ignoring it, even before their initializer has run.
        on_interrupt = signal.signal(*deaf)
        try:
            for _ in range(jobs):
                executor.submit(int)
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
        yield executor
    except BrokenExecutor:
        raise KMeansError("a worker was killed, perhaps for memory; try fewer --jobs") from None
    finally:
        for worker in multiprocessing.active_children():
            worker.terminate()
        executor.shutdown(cancel_futures=True)
        signal.signal(signal.SIGTERM, on_kill)
