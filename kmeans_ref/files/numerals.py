"""Read numbers as people write them, such as 1,120.50 and 1.120,50 and ($150.00) and 5%."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from ..inputs import MAX_EXPONENT
from ..lloyd import Number
from ..rules.arithmetic import Arithmetic, Rounded

MAX_DIGITS = 1000  # Under exact rules, one number may have this many digits.

MISSING = {"", *"-?.:", "..", "na", "n/a", "nan", "-nan", "null", "none", "\\n"}
MISSING |= {"#n/a", "#na", "<na>", "$null$", "#null!"}  # Excel, pandas and SPSS write these.
# Fewer words mean a missing label, since "None" can be the name of a group.
NO_LABEL = ("", "?", "NA", "NaN", "nan")
_LOOKALIKES = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # These are full-width forms.
    **dict.fromkeys([0x2212, 0x2013, 0x2014], ord("-")),
    **dict.fromkeys([0xA0, 0x2009, 0x202F], ord(" ")),
    **dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFEFF]),  # These are invisible.
    0x2019: ord("'"),
}
UNIT = re.compile(
    r"(%|[A-Z]{0,2}[$¢£¥฿₠-₿￠￡￥￦]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)"
)
_SIGNED = re.compile(r"\((?P<owed>[^()]*)\)|(?P<trailing>.*)-|(?P<sign>[-+]?)(?P<body>.*)")
_UNSIGNED = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other} '])(?:\d\d\d?\2)*\d\d\d)([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_WORD_OR_DATE = re.compile(r"[a-z]{3}|\d[-/:]\d")


class Numeral(NamedTuple):
    plain: str  # This is the number as Python would write it.
    unit: str


def numeral(cell: str, mark: str) -> Numeral | None:
    """Return the number in a cell whose decimal mark is `mark`, if it holds one and nothing else.

    >>> numeral("($1,150.50)", ".")
    Numeral(plain='-1150.50', unit='$')
    """
    if cell.endswith(","):  # The comma in "1, 2" is not a decimal mark.
        return None
    if cell.removeprefix("-").replace(mark, "", 1).isdecimal():
        return Numeral(cell.replace(mark, "."), "")
    if _WORD_OR_DATE.search(cell):  # This rules out most text quickly.
        return None
    text, unit = cell if cell.isascii() else cell.translate(_LOOKALIKES), ""
    parts = UNIT.split(text, maxsplit=1)
    if len(parts) == 3:
        before, unit, after = parts
        if before.strip(" (+-") and after.strip(" )-"):
            return None
        text = before.strip() + after.strip()
        if text == "-":  # Accountants write zero as "$ -".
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


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def rough_value(cell: str, marks: str = ".,") -> float | None:
    """Return the number in a cell, under the first of these decimal marks that gives one."""
    return next((float(found.plain) for mark in marks if (found := numeral(cell, mark))), None)


def value_of(plain: str, arithmetic: Arithmetic) -> Number:
    """Convert a plain numeral to this arithmetic, or raise a ValueError that says what to do."""
    if isinstance(arithmetic, Rounded):
        if not isfinite(float(plain)):
            raise ValueError("that is too large for a double; try --rules exact")
        return float(plain)
    if len(plain) > MAX_DIGITS:
        raise ValueError(f"keep it within {MAX_DIGITS} digits")
    if abs(int(plain.lower().partition("e")[2] or 0)) > MAX_EXPONENT:
        raise ValueError(f"keep its exponent within {MAX_EXPONENT}")
    return arithmetic.read(Fraction(*Decimal(plain).as_integer_ratio()))
