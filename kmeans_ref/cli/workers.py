"""A pool of worker processes for --jobs, which stops at once when the command does.

The standard pools cannot stop running work, or can hang if a worker is killed. Here each worker
has a pipe of its own, and nothing is shared.
"""

from __future__ import annotations

import itertools
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from ..lloyd import KMeansError

T = TypeVar("T")


class Workers(Executor):
    """An executor with only `map`, which is all that this package uses. Results come in order."""

    def __init__(self, count: int) -> None:
        self.count = count

    def map(self, fn: Callable[..., T], *iterables: Iterable[object], **_: object) -> Iterator[T]:
        jobs = enumerate(zip(*iterables))
        running: dict[Connection, int] = {}
        outcomes: dict[int, tuple[T, Exception | None]] = {}
        with _started(self.count) as pipes:
            for turn in itertools.count():
                while turn not in outcomes:
                    for pipe, (number, args) in zip(pipes - running.keys(), jobs):
                        pipe.send((fn, args))
                        running[pipe] = number
                    if not running:
                        return
                    for pipe in pipes.intersection(wait(running)):
                        outcomes[running.pop(pipe)] = pipe.recv()
                result, error = outcomes.pop(turn)
                if error:
                    raise error
                yield result


@contextmanager
def _started(count: int) -> Iterator[set[Connection]]:
    spawn = get_context("spawn")  # This is the only start method that every system has.
    workers = {}
    # Ctrl-C reaches every process, but only this one should respond. We ignore it while the workers
    # start, because they inherit that setting.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    for ours, theirs in (spawn.Pipe() for _ in range(count)):
        workers[ours] = spawn.Process(target=_serve, args=(theirs,), daemon=True)
        workers[ours].start()
        theirs.close()
    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield set(workers)
    except (EOFError, ConnectionError):
        raise KMeansError("a worker was killed, perhaps for memory; try fewer --jobs") from None
    finally:
        for worker in workers.values():
            worker.terminate()
            worker.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, this setting is not inherited.
    with suppress(EOFError, ConnectionError):  # These mean that the command has ended.
        while True:
            fn, args = pipe.recv()
            try:
                pipe.send((fn(*args), None))
            except Exception as error:
                pipe.send((None, error))
