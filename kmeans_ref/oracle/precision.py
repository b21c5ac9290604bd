"""Describe how much a program rounds, as the user declares it or as its numbers suggest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context
from math import inf, ulp
from struct import pack, unpack

from ..figures import ALL_DIGITS, as_decimal
from ..inputs import read_choice, read_whole
from ..lloyd import Number

# This is the largest relative error of one rounding in each type.
UNITS = {"float64": 2.0**-53, "float32": 2.0**-24, "float16": 2.0**-11}
# These are each type's code in `struct`, and a size up to which it can hold a number.
PACKING = {"float32": ("f", 1e38), "float16": ("e", 65504)}
COUT_DIGITS = 6  # C++ and `%g` print six digits, or fewer if the last ones are zeros.
# A float32 is printed with this many digits. Shorter numbers are no evidence, since any of them
# could be a float32.
SINGLE_DIGITS = (7, 8, 9)
LEAST_DIGITS = 3  # No program is taken to print fewer significant digits than this.


@dataclass(frozen=True)
class Precision:
    """The number type that a program computes in, and the digits that it prints."""

    name: str = "float64"
    digits: int | None = None
    significant: int | None = None
    # If the digits are only our guess, a number must be right in all the digits that it shows.
    guessed: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        read_choice(self.name, "precision", UNITS)
        if self.digits is not None:
            read_whole(self.digits, "digits", least=0)
        if self.significant is not None:
            read_whole(self.significant, "significant")

    @property
    def unit(self) -> float:
        return UNITS[self.name]

    def printing(self, value: Number) -> float:
        """Return the most that printing can have moved a number that now reads `value`."""
        places = [] if self.digits is None else [self.digits]
        if self.significant is not None and value:
            places.append(self.significant - 1 - as_decimal(value).adjusted())
        if not places:
            return 0.0
        last = max(min(places), _shown(value)[1]) if self.guessed else min(places)
        return float(f"5.000001e{-last - 1}") + ulp(value)  # Reading it back rounds once more.

    def looser(self, centers: Sequence[Number], inertia: Number | None) -> list[Precision]:
        """Return the precisions that the user may have forgotten to declare, the likeliest first.

        The centers and the inertia may be printed to different numbers of digits.
        """
        parts = [[*centers, inertia], centers, [inertia]] if inertia else [centers]
        return list(dict.fromkeys(p for part in parts if part for p in self.suggested_by(part)))

    def suggested_by(self, values: Sequence[Number]) -> Iterator[Precision]:
        """Yield what these numbers suggest: that they have fewer digits, or a narrower type."""
        significant, digits = map(max, zip((0, 0), *(_shown(x) for x in values if x < inf)))
        if self.digits is None and self.significant is None:
            guess = replace(self, guessed=True)
            if significant <= ALL_DIGITS:
                yield replace(guess, significant=max(significant, COUT_DIGITS))
            if 0 < digits < ALL_DIGITS - 1:  # Whole numbers suggest integer division instead.
                yield replace(guess, digits=digits)
            if digits > 0 and LEAST_DIGITS <= significant < COUT_DIGITS:
                yield replace(guess, significant=significant)
        if digits > 0 and significant >= min(SINGLE_DIGITS):
            for name in PACKING:
                if UNITS[name] > self.unit and all(_is_held_by(name, x) for x in values):
                    yield replace(self, name=name)

    def __str__(self) -> str:
        """Return the options that declare this precision."""
        options = {
            "--precision": None if self.name == "float64" else self.name,
            "--digits": self.digits,
            "--significant": self.significant,
        }
        return " ".join(f"{flag} {value}" for flag, value in options.items() if value is not None)


def _shown(value: Number) -> tuple[int, int]:
    """Return how many significant digits and how many decimal places the value has."""
    _, digits, exponent = as_decimal(value).normalize(Context(prec=40)).as_tuple()
    return len(digits), -int(exponent)


def _is_held_by(name: str, value: Number) -> bool:
    """Return whether the value is one of this type, in full or as a float32 is printed."""
    code, largest = PACKING[name]
    held = unpack(code, pack(code, value))[0] if -largest <= value <= largest else 0.0
    return value in (held, *(float(f"{held:.{count}g}") for count in SINGLE_DIGITS))
