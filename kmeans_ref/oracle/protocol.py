"""The plain text in which cases go to a program and replies come back."""

from __future__ import annotations

import re
from contextlib import suppress
from fractions import Fraction
from math import nan
from typing import NamedTuple

from ..lloyd import Number
from .cases import Case

END = re.compile(rb"^[ \t]*end[ \t\r]*\n", re.MULTILINE)
KEYWORD = re.compile(r"(?<![A-Za-z_])(labels|centers|inertia|iterations|error)(?=\s|$)")
LINES, WIDTH = 12, 200  # how much of a program's output a report shows


class Reply(NamedTuple):
    """What a program stated or, if `trouble` names a verdict, a note on why it stated nothing."""

    stated: dict[str, object]
    trouble: str = ""  # refused, crash, timeout or bad-reply
    note: str = ""


def numeral(value: float) -> str:
    """Whole numbers as `cin >> int` reads them, and others in full: R misreads some shorter forms.

    >>> numeral(1e10), numeral(0.1)
    ('10000000000', '0.10000000000000001')
    """
    return f"{value:.17g}" if value % 1 else str(int(value))


def encode(case: Case) -> str:
    rows = (case.shape, *case.points, *case.initial)
    return "".join(" ".join(map(numeral, row)) + "\n" for row in rows)


def decode(text: str, dimensions: int) -> Reply:
    r"""Read one reply, up to its `end`.

    >>> decode("k? labels 0 1\nall labels are set\ncenters 1 2 3 4\n", 2).stated
    {'labels': [0, 1], 'centers': [[1, 2], [3, 4]]}
    """
    found: dict[str, list[Number]] = {}
    refusal, garbled = None, set()
    for line in filter(KEYWORD.search, text.splitlines()):
        parts = KEYWORD.split(line)  # text, keyword, text, keyword, ..., text
        if "error" in parts[1::2]:
            prompt, _, reason = line.partition("error")
            if not (prompt.strip() and found):  # "squared error 0.5" after an answer is chatter
                refusal = reason.strip()
            continue
        for before, key, after in zip(parts[::2], parts[1::2], parts[2::2]):
            if numbers := _numbers(after):
                found[key] = numbers
                refusal = None if key in ("labels", "centers") else refusal
            elif _is_garbled(before, after):
                garbled.add(key)
    if refusal is not None:
        return Reply({}, "refused", f"it refused the case: {excerpt(refusal)}")
    if unread := garbled - found.keys():
        return bad_reply(f"{min(unread)} must be followed by numbers and spaces only", text)
    if not found.keys() & {"labels", "centers"}:
        return bad_reply("no line has labels, centers or error, followed by a space", text)
    stated: dict[str, object] = {key: xs[0] if len(xs) == 1 else xs for key, xs in found.items()}
    if "labels" in found:
        stated["labels"] = found["labels"]
    if flat := found.get("centers"):
        stated["centers"] = [flat[i : i + dimensions] for i in range(0, len(flat), dimensions)]
    return Reply(stated)


def _is_garbled(before: str, after: str) -> bool:
    """Whether a keyword has unreadable numbers, as in `labels [0, 1]`, and is not in a sentence."""
    return bool(re.match(r"\s*[-\d\[(]", after)) and not before.rstrip()[-1:].isalnum()


def bad_reply(reason: str, output: str) -> Reply:
    return Reply({}, "bad-reply", f"{reason}; it printed {excerpt(output)}")


def excerpt(text: str) -> str:
    """The last lines of some output, escaped so that no terminal acts on them."""
    lines = text.strip()[-LINES * WIDTH :].splitlines()[-LINES:]
    quoted = [repr(line if len(line) <= WIDTH else line[:WIDTH] + "...") for line in lines]
    if len(quoted) > 1:
        return "these lines last:" + "".join(f"\n      {line[1:-1]}" for line in quoted)
    return quoted[0] if quoted else "nothing"


def _numbers(text: str) -> list[Number]:
    with suppress(ValueError, ZeroDivisionError):
        return list(map(_number, text.split()))
    return []


def _number(word: str) -> Number:
    if re.fullmatch(r"NA|-?nan\(\w*\)", word):  # as R and Visual C++ print it
        return nan
    if re.fullmatch(r"-?\d{1,400}(/\d{1,400})?", word):
        return Fraction(word) if "/" in word else int(word)
    return float(word)
