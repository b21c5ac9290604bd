"""Run a program that may crash, hang or print for ever."""

from __future__ import annotations

import os
import re
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import RawIOBase
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, list2cmdline, run
from tempfile import TemporaryFile
from threading import Thread
from time import monotonic, sleep

from ..lloyd import KMeansError
from .replies import HEAD, LINES, WIDTH, NotLoaded, Reply, excerpt

MAX_REPLY = 8 << 20  # A reply may have this many bytes.
MOMENT = 0.1  # We wait this many seconds for output before checking on the program.
LOADING = 60  # A build or an import gets this many seconds, as it can take longer than any case.


class CannotRun(KMeansError):
    """The program does not start."""


class Process:
    """A running program. Leaving a `with` block ends it, and all that it started."""

    def __init__(self, command: Sequence[str], text: str, timeout: float) -> None:
        with TemporaryFile() as stdin:  # Unlike a pipe, a file never blocks the writer.
            stdin.write(text.encode())
            stdin.seek(0)
            try:
                self._child = Popen(
                    command, 0, stdin=stdin, stdout=PIPE, stderr=PIPE, start_new_session=True
                )
            except OSError as error:
                here = os.path.isfile(command[0]) and not os.path.dirname(command[0])
                advice = f"; did you mean ./{command[0]}?" if here else ""
                raise CannotRun(f"cannot run {command[0]}: {error.strerror}{advice}") from None
        self.unread = bytearray()
        self.status: int | None = None  # This is the exit code, once the output has ended.
        self._timeout, self._wanted = timeout, True
        # A `Queue` would not do, because Ctrl-C can leave its lock held for ever.
        self._chunks: SimpleQueue[bytes] = SimpleQueue()
        self._errors = bytearray()
        pipes = (self._child.stdout, self._offer), (self._child.stderr, self._keep_error)
        self._readers = [Thread(target=_pump, args=pipe, daemon=True) for pipe in pipes]
        # Popen's `wait` has such a lock too, so only this thread calls it. Signals never interrupt
        # a thread other than the main one.
        self._waiter = Thread(target=self._child.wait, daemon=True)
        for thread in (*self._readers, self._waiter):
            thread.start()

    def __enter__(self) -> Process:
        return self

    def __exit__(self, *_: object) -> None:
        self._wanted = False
        self._kill()
        self._waiter.join()

    def _keep_error(self, chunk: bytes) -> None:
        """Keep the start and the end of its standard error."""
        self._errors += chunk
        del self._errors[HEAD:-HEAD]

    def _offer(self, chunk: bytes) -> None:
        """Pass output on. While much of it is unread, the program has to wait."""
        while self._wanted and self._chunks.qsize() > 256:
            sleep(0.001)
        if self._wanted:
            self._chunks.put(chunk)

    def read(self, end: re.Pattern[bytes] | None = None, extra: float = 0) -> str | None:
        """Return the output up to `end`, or None if it stops, comes too late or grows too long."""
        deadline, searched = monotonic() + self._timeout + extra, 0
        while not (found := end and end.search(self.unread, searched)):
            searched, left = max(0, len(self.unread) - 80), deadline - monotonic()
            if self.status is not None or left <= 0 or len(self.unread) > MAX_REPLY:
                return None
            try:
                chunk = self._chunks.get(timeout=min(left, MOMENT))
                self.unread += chunk or b"\n"
                if not chunk:
                    self._waiter.join(left)
                    self.status = self._child.returncode
            except Empty:
                if self._child.returncode is not None:
                    self._kill()  # A process that it started still holds the pipe open.
        text, self.unread = self.unread[: found.start()], self.unread[found.end() :]
        return text.decode(errors="replace")

    def errors(self) -> str:
        self._readers[1].join(MOMENT)
        return bytes(self._errors).decode(errors="replace")

    def trouble(self, lack: str) -> Reply:
        """Return a reply that says why there is no answer.

        `lack` is the reason to give if the program exited with code 0.
        """
        said = f"; it printed {excerpt(self.unread.decode(errors='replace') + self.errors())}"
        if len(self.unread) > MAX_REPLY:
            return Reply({}, "bad-reply", f"its output went past {MAX_REPLY >> 20} MB{said}", True)
        if self.status is None:
            return Reply({}, "timeout", f"no answer came within {self._timeout:g} s{said}", True)
        if self.status == 0:
            return Reply({}, "bad-reply", lack + said)
        if self.status > 0:
            return Reply({}, "crash", f"it exited with code {self.status}{said}")
        return Reply({}, "crash", f"it died: {signal.strsignal(-self.status)}{said}")

    def _kill(self) -> None:
        """End the program's whole session, since a wrapper such as `timeout` leaves its group."""
        leader = self._child.pid
        if sys.platform == "win32":
            if self._child.returncode is None:
                run(["taskkill", "/f", "/t", "/pid", str(leader)], capture_output=True, check=False)
                self._child.kill()
            return
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
        for pid in _process_ids():
            with suppress(OSError):
                if os.getsid(pid) == leader:
                    os.killpg(os.getpgid(pid), signal.SIGKILL)


def run_build(command: Sequence[str]) -> None:
    """Run a compiler. If it fails, raise `NotLoaded` with its first error."""
    with Process(command, "", LOADING) as process:
        process.read()
        if process.status is None:
            raise NotLoaded(f"the build did not end within {LOADING} s")
        if process.status:
            lines = (process.errors() + process.unread.decode(errors="replace")).splitlines()
            first = next((i for i, line in enumerate(lines) if "error" in line.lower()), 0)
            shown = [line[:WIDTH] for line in lines[first : first + LINES] if line.strip()]
            raise NotLoaded("the build failed: " + "\n".join(shown).expandtabs(4))


def _process_ids() -> list[int]:
    if os.path.isdir("/proc/self"):
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return list(
        map(int, run(["ps", "-Ao", "pid="], capture_output=True, check=False).stdout.split())
    )


def _pump(stream: RawIOBase, deliver: Callable[[bytes], object]) -> None:
    with stream:
        while chunk := stream.read(1 << 16):
            deliver(chunk)
    deliver(b"")


def shell_line(text: str, command: Sequence[str], file: str = "") -> str:
    """Return a line for sh or cmd that gives a command this text, through `file` if any."""
    if sys.platform == "win32":
        escaped = [re.sub(r"[&|<>()^]", r"^\g<0>", line) for line in text.splitlines()]
        source = "(" + "& ".join(f"echo.{line}" for line in escaped) + ")"
        quoted = (list2cmdline([word]) for word in command)
        words = " ".join(f'"{w}"' if re.fullmatch(r'[^"]*[&|<>()^][^"]*', w) else w for w in quoted)
    else:
        form = text.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n")
        source = f"printf {'-- ' if form.startswith('-') else ''}{shlex.quote(form)}"
        words = shlex.join(command)
    return f"{source} > {file} && {words} < {file}" if file else f"{source} | {words}"
