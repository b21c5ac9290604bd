"""Get a reply to each case from a program, starting it as seldom as we can."""

from __future__ import annotations

import signal
from collections.abc import Iterator, Sequence
from time import monotonic

from .cases import Case
from .process import MOMENT, Process
from .protocol import END, Reply, bad_reply, decode, encode, excerpt

MAX_REPLY = 8 << 20  # bytes
PATIENCE = 8  # seconds lost to crashes and hangs, after which the other cases are not run


class Program:
    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.command, self.timeout = command, timeout  # seconds for each case
        self._takes_batches = False  # until one process has answered two cases

    def __call__(self, cases: Sequence[Case]) -> Iterator[Reply]:
        """Replies in order. A crash loses buffered replies, so a case is blamed only on its own."""
        done, size, lost, singly = 0, len(cases), 0.0, False
        while done < len(cases):
            batch, began = cases[done : done + size], monotonic()
            replies, trouble = self._run(batch)
            lost += monotonic() - began if trouble else 0
            self._takes_batches |= len(replies) > 1
            if len(replies) == 1 < len(batch) and not self._takes_batches:
                singly, size = True, 1  # it takes one case, and may have read the rest as its part
                continue
            yield from replies
            done += len(replies)
            if trouble and len(batch) == 1:
                yield trouble
                done, singly = done + 1, False  # this case may be what ended that batch
                if lost > PATIENCE:
                    return
            size = 1 if trouble or singly else 2 * len(replies)

    def _run(self, batch: Sequence[Case]) -> tuple[list[Reply], Reply | None]:
        """The replies of one process, and what went wrong after them, if anything did."""
        with Process(self.command, "".join(map(encode, batch))) as process:
            replies, rest, ended = self._collect(process, batch)
            complete = len(replies) == len(batch)
            status = process.status(self.timeout if ended and not complete else MOMENT)
        if complete or (replies and status == 0):  # it may well answer one case and exit
            return replies, None
        output = rest.decode(errors="replace")
        if len(rest) > MAX_REPLY:
            return replies, bad_reply(f"there is no end in {MAX_REPLY >> 20} MB of output", output)
        if status == 0:
            return replies, bad_reply("it exited without the line `end`", output + process.errors())
        said = f"; it printed {excerpt(output + process.errors())}"
        if status is None:
            return replies, Reply({}, "timeout", f"no `end` within {self.timeout:g} s{said}")
        how = f"exited with code {status}" if status > 0 else f"died: {signal.strsignal(-status)}"
        return replies, Reply({}, "crash", f"it {how}{said}")

    def _collect(self, process: Process, batch: Sequence[Case]) -> tuple[list[Reply], bytes, bool]:
        """The replies that come in time, the output after them, and whether that was its end."""
        replies: list[Reply] = []
        text, ended, deadline = bytearray(), False, monotonic() + self.timeout
        while len(replies) < len(batch) and len(text) <= MAX_REPLY and not ended:
            chunk = process.read(deadline)
            if chunk is None:
                break
            ended, searched = not chunk, max(0, len(text) - 80)  # an `end` may span two chunks
            text += chunk or b"\n"
            while len(replies) < len(batch) and (end := END.search(text, searched)):
                _, d, _ = batch[len(replies)].shape
                replies.append(decode(text[: end.start()].decode(errors="replace"), d))
                text, searched, deadline = text[end.end() :], 0, monotonic() + self.timeout
        return replies, bytes(text), ended
