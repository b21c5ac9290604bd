"""How much rounding an answer has declared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from math import inf, ulp
from struct import pack, unpack

from ..fast.scan import SLACK
from ..inputs import read_whole
from ..lloyd import KMeansError, Number

UNITS = {"float64": 2.0**-53, "float32": 2.0**-24}  # the most that one rounding moves 1.0


@dataclass(frozen=True)
class Precision:
    """The number type that a program computes in, and the digits that it prints."""

    name: str = "float64"
    digits: int | None = None
    significant: int | None = None
    cancels: bool = False  # it takes a squared distance as x² - 2·x·c + c²

    def __post_init__(self) -> None:
        if self.name not in tuple(UNITS):
            raise KMeansError(f"precision is {self.name!r}; give float64 or float32")
        if self.digits is not None:
            read_whole(self.digits, "digits", least=0)
        if self.significant is not None:
            read_whole(self.significant, "significant")

    @property
    def unit(self) -> float:
        return UNITS[self.name]

    def printing(self, value: Number) -> float:
        """The most that printing can have moved a number that now reads `value`."""
        places = [] if self.digits is None else [self.digits]
        if self.significant is not None and value:
            places.append(self.significant - 1 - Decimal(float(value)).adjusted())
        if not places:
            return 0.0
        half_a_place = float(f"5e{-min(places) - 1}")
        return half_a_place * SLACK + ulp(value)  # reading the digits back rounds once more

    def suggested_by(self, values: Sequence[Number]) -> Iterator[Precision]:
        """Looser precisions that these numbers point to: few digits, or the values of a float32."""
        shown = [Decimal(repr(float(x))).normalize(Context()).as_tuple() for x in values if x < inf]
        significant = max((len(number.digits) for number in shown), default=0)
        digits = max((-int(number.exponent) for number in shown), default=0)
        if self.digits is None and self.significant is None:
            if significant < 17:  # zeros get dropped: C++ prints six digits, but 1e9 + 1 as 1e+09
                yield replace(self, significant=max(significant, 6))
            if 0 < digits < 16:  # whole numbers alone point to integer division, not to printing
                yield replace(self, digits=digits)
            if digits > 0 and 2 < significant < 6:
                yield replace(self, significant=significant)
        telling = digits > 0 and significant >= 7  # any shorter number could be a float32's
        if self.name == "float64" and telling and all(map(_is_float32, values)):
            yield replace(self, name="float32")

    def __str__(self) -> str:
        """The options that declare this precision."""
        options = {
            "--precision": None if self.name == "float64" else self.name,
            "--digits": self.digits,
            "--significant": self.significant,
        }
        return " ".join(f"{flag} {value}" for flag, value in options.items() if value is not None)


def _is_float32(value: Number) -> bool:
    """Whether this is a float32, in full or in the 7 to 9 digits that tell one from the next."""
    single = unpack("f", pack("f", value))[0] if -1e38 < value < 1e38 else 0.0
    return value in (single, *(float(f"{single:.{count}g}") for count in (7, 8, 9)))
