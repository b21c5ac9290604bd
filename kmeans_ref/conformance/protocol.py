"""Run a program that speaks the protocol: cases go in as plain text, and replies come back."""

from __future__ import annotations

import re
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from math import nan
from typing import ClassVar, cast

from ..lloyd import Number
from .cases import Case
from .process import Process, shell_line
from .replies import Reply, Stated, excerpt

END = re.compile(rb"^[ \t]*end[ \t\r]*\n", re.MULTILINE)
KEYWORD = re.compile(r"(?<![A-Za-z_])(labels|centers|inertia|iterations|error)(?=\s|$)")


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    timeout: float  # Each case gets this many seconds.
    flushes: ClassVar[bool] = False  # If true, it is known to send each reply at once.

    def replies(self, cases: Sequence[Case]) -> Generator[Reply]:
        """Yield the replies in order.

        All the cases go to one process. A crash may lose replies that were still in a buffer, so
        after a failure the next case is run alone before it is blamed.
        """
        done, alone = 0, False
        while done < len(cases):
            batch = cases[done : done + 1] if alone else cases[done:]
            end, certain = done + len(batch), self.flushes or len(batch) == 1
            with Process(self.command, "".join(map(self.encode, batch)), self.timeout) as process:
                self.wait_until_loaded(process)
                texts = iter(partial(process.read, END), None)
                first = list(islice(texts, 0 if certain else 2))
                # A program that answers once may have read the other cases as part of the first.
                for case, text in zip(batch, chain(first, texts) if certain or first[1:] else ()):
                    done += 1
                    yield self.decode(text, case)
                if done == end:
                    continue
                trouble = process.trouble("it exited without the line `end`")
            alone = not certain
            if certain:
                done += 1
                yield trouble

    def wait_until_loaded(self, process: Process) -> None:
        """Do nothing, since a program on the protocol does not say when it is ready."""

    def encode(self, case: Case) -> str:
        return encode(case)

    def decode(self, text: str, case: Case) -> Reply:
        return decode(text, case.shape[1])

    def again(self, case: Case) -> str:
        return shell_line(encode(case), self.command)


def encode(case: Case) -> str:
    """Write a case as text.

    Whole numbers have no point, so that `cin >> int` reads them. Others have all 17 digits, because
    R misreads some shorter forms.
    """
    rows = (case.shape, *case.points, *case.initial)
    words = ([f"{x:.17g}" if x % 1 else str(int(x)) for x in row] for row in rows)
    return "".join(" ".join(row) + "\n" for row in words)


def decode(text: str, dimensions: int) -> Reply:
    r"""Read one reply, up to its `end`.

    >>> decode("k? labels 0 1\nall labels are set\ncenters 1 2 3 4\n", 2).stated
    {'labels': [0, 1], 'centers': [[1, 2], [3, 4]]}
    """
    found: dict[str, list[Number]] = {}
    refusal, garbled = None, set()
    for line in filter(KEYWORD.search, text.splitlines()):
        parts = KEYWORD.split(line)  # Text and keywords alternate, with text at both ends.
        if "error" in parts[1::2]:
            prompt, _, reason = line.partition("error")
            # A line such as "squared error 0.5" after an answer is not a refusal.
            if not (prompt.strip() and found):
                refusal = reason.strip()
            continue
        for before, key, after in zip(parts[::2], parts[1::2], parts[2::2]):
            if numbers := _numbers(after):
                found[key] = numbers
                refusal = None if key in ("labels", "centers") else refusal
            elif re.match(r"\s*[-\d\[(]", after) and not before.rstrip()[-1:].isalnum():
                garbled.add(key)  # This catches `labels [0, 1]`, but not a keyword in a sentence.
    if refusal is not None:
        return Reply({}, "refused", f"it refused the case: {excerpt(refusal)}")
    unread = garbled - found.keys()
    if unread or not found.keys() & {"labels", "centers"}:
        key = min(unread, default="labels or centers")
        note = f"no line has {key} and then only numbers; it printed {excerpt(text)}"
        return Reply({}, "bad-reply", note)
    stated: dict[str, object] = {key: xs[0] if len(xs) == 1 else xs for key, xs in found.items()}
    if "labels" in found:
        stated["labels"] = found["labels"]
    if flat := found.get("centers"):
        stated["centers"] = in_rows(flat, dimensions)
    return Reply(cast(Stated, stated))


def in_rows(flat: Sequence[Number], dimensions: int) -> list[Sequence[Number]]:
    return [flat[i : i + dimensions] for i in range(0, len(flat), dimensions)]


def _numbers(text: str) -> list[Number]:
    with suppress(ValueError, ZeroDivisionError):
        return list(map(read_number, text.split()))
    return []


def read_number(word: str) -> Number:
    if re.fullmatch(r"NA|-?nan\(\w*\)", word):  # R and Visual C++ print NaN in these ways.
        return nan
    if re.fullmatch(r"-?\d{1,400}(/\d{1,400})?", word):
        return Fraction(word) if "/" in word else int(word)
    return float(word)
