"""One run of a program that may crash, hang or print for ever."""

from __future__ import annotations

import os
import signal
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from threading import Thread
from time import monotonic, sleep
from typing import IO, Callable

from ..lloyd import KMeansError

CHUNK = 1 << 16
MOMENT = 0.1  # seconds


class Process:
    """A running program. Leaving a `with` block ends it, and all that it started."""

    def __init__(self, command: Sequence[str], text: str) -> None:
        with TemporaryFile() as stdin:  # unlike a pipe, it never blocks the writer
            stdin.write(text.encode())
            stdin.seek(0)
            try:
                self._child = Popen(
                    command,
                    bufsize=0,
                    stdin=stdin,
                    stdout=PIPE,
                    stderr=PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                here = os.path.isfile(command[0]) and isinstance(error, FileNotFoundError)
                advice = (
                    f"; did you mean ./{command[0]}?" if here and os.sep not in command[0] else ""
                )
                raise KMeansError(f"cannot run {command[0]}: {error.strerror}{advice}") from None
        # Not a Queue: Ctrl-C can leave the lock of one held for good.
        self._output: SimpleQueue[bytes] = SimpleQueue()
        self._wanted = True
        self._errors: deque[bytes] = deque(maxlen=64)
        self._readers = [
            _reader(self._child.stdout, self._offer),
            _reader(self._child.stderr, self._errors.append),
        ]

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        self._child.wait()
        self._wanted = False
        for reader in self._readers:
            reader.join(MOMENT)

    def _offer(self, chunk: bytes) -> None:
        """Pass output on. While much of it is unread, the program has to wait."""
        while self._wanted and self._output.qsize() > 16:
            sleep(0.001)
        if self._wanted:
            self._output.put(chunk)

    def read(self, deadline: float) -> bytes | None:
        """More output: b"" at its end, and None once the deadline has passed."""
        while (left := deadline - monotonic()) > 0:
            try:
                return self._output.get(timeout=min(left, MOMENT))
            except Empty:
                if self._child.poll() is not None:
                    self._kill()  # something that it started still holds the pipe open
        return None

    def status(self, seconds: float) -> int | None:
        """The exit code, or None if it is still running after this long."""
        with suppress(TimeoutExpired):
            return self._child.wait(seconds)
        return None

    def errors(self) -> str:
        """The end of its standard error."""
        return b"".join(self._errors.copy()).decode(errors="replace")

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)


def _reader(stream: IO[bytes] | None, deliver: Callable[[bytes], object]) -> Thread:
    thread = Thread(target=_pump, args=(stream, deliver), daemon=True)
    thread.start()
    return thread


def _pump(stream: IO[bytes], deliver: Callable[[bytes], object]) -> None:
    with stream:
        while chunk := stream.read(CHUNK):
            deliver(chunk)
    deliver(b"")
