"""How much rounding an answer has declared, or its numbers point to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context
from math import inf, ulp
from struct import pack, unpack

from ..figures import as_decimal
from ..inputs import read_choice, read_whole
from ..lloyd import Number

UNITS = {"float64": 2.0**-53, "float32": 2.0**-24}  # the most that one rounding moves 1.0


@dataclass(frozen=True)
class Precision:
    """The number type that a program computes in, and the digits that it prints."""

    name: str = "float64"
    digits: int | None = None
    significant: int | None = None
    cancels: bool = False  # it takes a squared distance as x² - 2·x·c + c²
    guessed: bool = field(default=False, compare=False)  # so a number is held to all it shows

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
        """The most that printing can have moved a number that now reads `value`."""
        places = [] if self.digits is None else [self.digits]
        if self.significant is not None and value:
            places.append(self.significant - 1 - as_decimal(value).adjusted())
        if not places:
            return 0.0
        last = max(min(places), _shown(value)[1]) if self.guessed else min(places)
        return float(f"5.000001e{-last - 1}") + ulp(value)  # reading it back rounds once more

    def looser(self, centers: Sequence[Number], inertia: Number | None) -> list[Precision]:
        """What a program may have failed to declare, the likeliest first. Its centers and its
        inertia may be printed to different digits."""
        parts = [[*centers, inertia], centers, [inertia]] if inertia else [centers]
        guesses = dict.fromkeys(p for part in parts if part for p in self.suggested_by(part))
        return [*guesses, *(replace(p, cancels=True) for p in (self, *guesses))]

    def suggested_by(self, values: Sequence[Number]) -> Iterator[Precision]:
        """Looser precisions that these numbers point to: few digits, or the values of a float32."""
        significant, digits = map(max, zip((0, 0), *(_shown(x) for x in values if x < inf)))
        if self.digits is None and self.significant is None:
            guess = replace(self, guessed=True)
            if significant <= 17:  # zeros get dropped: C++ prints six digits, but 1e9 + 1 as 1e+09
                yield replace(guess, significant=max(significant, 6))
            if 0 < digits < 16:  # whole numbers alone point to integer division, not to printing
                yield replace(guess, digits=digits)
            if digits > 0 and 2 < significant < 6:
                yield replace(guess, significant=significant)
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


def _shown(value: Number) -> tuple[int, int]:
    """Its significant digits, and its decimal places."""
    _, digits, exponent = as_decimal(value).normalize(Context(prec=40)).as_tuple()
    return len(digits), -int(exponent)


def _is_float32(value: Number) -> bool:
    """Whether this is a float32, in full or in the 7 to 9 digits that tell one from the next."""
    single = unpack("f", pack("f", value))[0] if -1e38 < value < 1e38 else 0.0
    return value in (single, *(float(f"{single:.{count}g}") for count in (7, 8, 9)))
