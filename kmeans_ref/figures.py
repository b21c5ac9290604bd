"""Write numbers as short text. We use `Decimal`, since an exact value may not fit in a double."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction

from .lloyd import Number

DIGITS = 6  # This is the usual number of significant digits, as in C's "%g".
ALL_DIGITS = 17  # This many digits tell any two doubles apart.
LONGEST_PLAIN = 15  # A whole number or a fraction of up to this many digits is written out in full.
SMALLEST_PLAIN = -4  # A number below 10 to this power gets an exponent, as in "%g".
WORKING_DIGITS = 40  # This is far more than are shown, so rounding twice hardly ever matters.


def figure(value: Number | Decimal, digits: int = DIGITS) -> str:
    """The value to at most so many significant digits. Whole digits and short fractions are kept.

    >>> [figure(x) for x in (2.0, 1 / 3, 1234567.89, Fraction(17, 5), 1e-9, 10**400)]
    ['2', '0.333333', '1234568', '17/5', '1e-9', '1e+400']
    >>> figure(0.1, ALL_DIGITS), figure(0.1 + 0.2, ALL_DIGITS)
    ('0.1', '0.30000000000000004')
    """
    if isinstance(value, Fraction) and abs(value.numerator) * value.denominator < 10**LONGEST_PLAIN:
        return str(value)
    exact = as_decimal(value)
    if not exact.is_finite():
        return str(float(exact))
    plain = SMALLEST_PLAIN <= exact.adjusted() < max(digits, LONGEST_PLAIN)
    rounded = Context(prec=max(digits, exact.adjusted() + 1) if plain else digits).normalize(exact)
    return format(rounded, "f" if plain else "e") if rounded else "0"


def as_decimal(value: Number | Decimal) -> Decimal:
    """Convert a number to a decimal. A double takes its shortest form, so 0.1 stays 0.1."""
    if isinstance(value, (float, Decimal)):
        return Decimal(str(value))
    return Context(prec=WORKING_DIGITS).divide(*value.as_integer_ratio())


def digits_to_tell(values: Iterable[Number | Decimal], least: int = DIGITS) -> int:
    """How many digits it takes for different values to look different.

    >>> digits_to_tell([1.0, 1.0, 1.0000001])
    8
    """
    different = set(values)
    for digits in range(least, ALL_DIGITS):
        if len({figure(value, digits) for value in different}) == len(different):
            return digits
    return ALL_DIGITS


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, in the singular or the plural.

    >>> counted(1, "pass"), counted(2, "pass"), counted(1000, "row")
    ('1 pass', '2 passes', '1,000 rows')
    """
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
