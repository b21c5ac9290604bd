"""Numbers as short text. Decimals do the work, since exact values can outgrow any double."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Context, Decimal

from ..lloyd import Number

DIGITS, MOST_DIGITS = 5, 20


def as_decimal(value: Number) -> Decimal:
    if isinstance(value, float):
        return Decimal(repr(value))  # 0.1, as it was typed
    return Context(prec=2 * MOST_DIGITS).divide(*value.as_integer_ratio())


def figure(value: Number | Decimal, digits: int = DIGITS) -> str:
    """The value to so many significant digits, or more where the whole part needs them.

    >>> [figure(x) for x in (2.0, 1 / 3, 1234567.25, 1e-9, 10**400)]
    ['2', '0.33333', '1234567.2', '1e-9', '1e+400']
    """
    exact = value if isinstance(value, Decimal) else as_decimal(value)
    plain = -6 < exact.adjusted() < 15
    rounded = Context(prec=max(digits, exact.adjusted() + 2) if plain else digits).normalize(exact)
    return format(rounded, "f" if plain else "e") if rounded else "0"


def digits_to_tell(values: Iterable[Number | Decimal], least: int = DIGITS) -> int:
    """How many digits it takes for different values to look different.

    >>> digits_to_tell([1.0, 1.0, 1.0000001])
    8
    """
    different = set(values)
    for digits in range(least, MOST_DIGITS):
        if len({figure(value, digits) for value in different}) == len(different):
            return digits
    return MOST_DIGITS


def counted(count: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
