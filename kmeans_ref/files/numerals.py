"""Numbers as people write them: 1,120.50 and 1.120,50 and ($150.00) and 5%."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import filterfalse
from math import isfinite
from typing import NamedTuple

from ..inputs import MAX_EXPONENT
from ..lloyd import Number
from ..rules.arithmetic import Arithmetic, Rounded

MAX_DIGITS = 1000  # in one number under exact rules

_MISSING = {"", "na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "none", "\\n", *"-?."}
_LOOKALIKES = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys([0x2212, 0x2013, 0x2014], ord("-")),
    **dict.fromkeys([0xA0, 0x2009, 0x202F], ord(" ")),
    **dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFEFF]),  # invisible
    0x2019: ord("'"),
}
_UNIT = re.compile(
    r"(%|[A-Z]{0,2}[$¢£¥฿₠-₿￠￡￥￦]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)"
)
_SIGNED = re.compile(r"\((?P<owed>[^()]*)\)|(?P<trailing>.*)-|(?P<sign>[-+]?)(?P<body>.*)")
_UNSIGNED = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other} '])(?:\d\d\d?\2)*\d\d\d)([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_DIGIT, _WORD_OR_DATE = re.compile(r"\d"), re.compile(r"[a-z]{3}|\d[-/:]\d")
# A cell with a mark that is not followed by just three digits, as a grouping mark would be.
_TELLING = re.compile(r"^(?![^\d\n.,]*[1-9]\d?\d?[.,]\d\d\d[^\d\n]*$).*[.,].*", re.MULTILINE)


class Numeral(NamedTuple):
    plain: str  # as Python would write it
    unit: str


def numeral(cell: str, mark: str) -> Numeral | None:
    """The number in a cell whose decimal mark is `mark`, if it holds one and nothing else.

    >>> numeral("($1,150.50)", ".")
    Numeral(plain='-1150.50', unit='$')
    """
    if cell.endswith(","):  # the "1," of "1, 2"
        return None
    if cell.replace(mark, "", 1).removeprefix("-").isdecimal():
        return Numeral(cell.replace(mark, "."), "")
    text, unit = cell if cell.isascii() else cell.translate(_LOOKALIKES), ""
    parts = _UNIT.split(text, maxsplit=1)
    if len(parts) == 3:
        before, unit, after = parts
        if before.strip(" (+-") and after.strip(" )-"):
            return None
        text = before.strip() + after.strip()
        if text == "-":  # an accountant's zero
            return Numeral("0", unit)
    signed = _SIGNED.fullmatch(text.strip())
    found = signed and _UNSIGNED[mark].fullmatch(signed[signed.lastindex or 0].strip())
    if not signed or not found:
        return None
    whole, grouping, fraction, exponent = found.groups("")
    if not whole and not fraction[1:]:
        return None
    sign = "-" if signed["body"] is None else signed["sign"]
    return Numeral(sign + whole.replace(grouping, "") + fraction.replace(",", ".") + exponent, unit)


def is_number(cell: str) -> bool:
    return bool(numeral(cell, ".") or (("," in cell or "." in cell) and numeral(cell, ",")))


def any_number(cells: Sequence[str]) -> bool:
    """Whether a column holds a number, were it one with a currency sign in another encoding."""
    hopeful = filterfalse(_WORD_OR_DATE.search, filter(_DIGIT.search, cells))
    return any(is_number(re.sub("[\udc80-\udcff]", " ", cell)) for cell in hopeful)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def proven_mark(cells: Sequence[str]) -> str | None:
    """The decimal mark of a column, if some cell can be read with that mark only.

    >>> proven_mark(["1.200", "3,5"]), proven_mark(["1.200", "980"])
    (',', None)
    """
    text = "\n".join(cells)
    if "." in text or "," in text:
        for line in _TELLING.finditer(text):
            marks = [mark for mark in ".," if numeral(line[0], mark)]
            if len(marks) == 1:
                return marks[0]
    return None


def value_of(plain: str, arithmetic: Arithmetic) -> Number:
    """A plain numeral in this arithmetic, or a ValueError that says what to give instead."""
    if isinstance(arithmetic, Rounded):
        if not isfinite(float(plain)):
            raise ValueError("that is too large for a double; try --rules exact")
        return float(plain)
    if len(plain) > MAX_DIGITS:
        raise ValueError(f"keep it within {MAX_DIGITS} digits")
    if abs(int(plain.lower().partition("e")[2] or 0)) > MAX_EXPONENT:
        raise ValueError(f"keep its exponent within {MAX_EXPONENT}")
    return arithmetic.read(Fraction(*Decimal(plain).as_integer_ratio()))


def clean_doubles(cells: Sequence[str], mark: str) -> list[float] | None:
    """A column of nothing but plain finite numbers, at the speed of C. None for any other."""
    text = ";".join(cells)
    if "_" in text or (mark == "," and "." in text):  # float() would take 1_0 and 1.200
        return None
    with suppress(ValueError):
        values = list(map(float, cells if mark == "." else text.replace(",", ".").split(";")))
        if len(values) == len(cells) and all(map(isfinite, values)):
            return values
    return None
