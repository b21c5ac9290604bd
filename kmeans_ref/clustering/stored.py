"""The result as a file: what `fit --json` prints and `Clustering.save` writes."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from math import inf, isfinite, nan
from typing import Callable, TypeVar, Union

from ..disk import MAX_CHARACTERS, read_lines, source_name
from ..exact import as_rows
from ..inputs import read_points
from ..lloyd import Centers, KMeansError, Number, Row
from ..rules import PRESETS
from ..text import quoted
from .scaling import SCALINGS, Globe, Scaling, Standardize

NEWEST_FORMAT = 2
T = TypeVar("T")
Label = Union[int, str, None]


@dataclass(frozen=True)
class Stored:
    """The contents of a result's file, with a field for each key.

    A file from another program has no `format`, and needs only one of `labels` and `centers`.
    """

    format: int | None = None
    rules: str | None = None
    columns: tuple[str, ...] | None = None
    centers: Centers | None = None  # in the file's units
    sizes: tuple[int, ...] | None = None
    inertia: Number | None = None
    iterations: int | None = None
    stop: str | None = None
    weights: str | None = None  # the column's name
    scaling: Scaling | None = None
    scaled_centers: Centers | None = None
    assigned_to: Centers | None = None  # the centers that gave the labels, if not `centers`
    initial: Centers | None = None  # only in another program's result
    header: bool | None = None  # set only if --header or --no-header was given
    decimal: str | None = None  # the table's decimal mark
    separator: str | None = None  # the table's separator, since that affects the decimal mark
    missing: tuple[str, ...] | None = None  # the `--missing` tokens
    units: tuple[str, ...] | None = None  # for each column, such as "%", "$" or ""
    fill: Row | None = None  # for each column, what `--fill-missing` put in its gaps
    labels: tuple[Label, ...] | None = None  # one for each data row, or None if it was dropped

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, unless they have only numbers."""
        columns = self.columns or ()
        return () if columns == column_numbers(len(columns)) else columns

    def rows(self, key: str) -> Centers:
        """The centers under this key, checked, in the arithmetic of the rules."""
        arithmetic = PRESETS[self.rules or "default"].arithmetic
        values, d = read_points(getattr(self, key), arithmetic.read, key)
        return tuple(as_rows(map(arithmetic.number, values), d))

    def to_json(self) -> str:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        return as_json({key: value for key, value in parts.items() if value is not None})


def format_for(scaling: Scaling | None) -> int:
    """Return the file format for a result with this scaling.

    Version 0.2.0 knows only `standardize`. It would ignore another scaling and predict wrongly, so
    those get format 2, which it refuses to read.
    """
    return 1 if scaling is None or isinstance(scaling, Standardize) else 2


def column_numbers(dimensions: int) -> tuple[str, ...]:
    """The names of columns that have none."""
    return tuple(str(i + 1) for i in range(dimensions))


def as_json(parts: dict[str, object]) -> str:
    """Strict JSON with one key to a line.

    >>> print(as_json({"centers": [[Fraction(17, 5)]], "inertia": inf}))
    {
      "centers": [["17/5"]],
      "inertia": "inf"
    }
    """
    lines = (f'  "{key}": {json.dumps(_strict(value))}' for key, value in parts.items())
    return "{\n" + ",\n".join(lines) + "\n}"


def _strict(value: object) -> object:
    """Convert a value to what JSON can hold. Fractions, infinity and NaN become strings."""
    if isinstance(value, (list, tuple)):
        return [item if type(item) is int else _strict(item) for item in value]
    if isinstance(value, Scaling):
        return _strict(vars(value)) if isinstance(value, Standardize) else value.option
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, Fraction):  # Decimal can print integers that are too long for str().
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}".removesuffix("/1")
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def read_stored(path: str) -> Stored:
    """Read a result's file.

    A file with a "format" is ours, and its keys must agree with each other. From another program's
    file we only read the answer, since it is for `check` to say what is wrong with that.
    """
    name = source_name(path)
    text = "".join(read_lines(path, "utf-8", longest=MAX_CHARACTERS))
    try:
        # Given bytes, json.loads detects their encoding. PowerShell's > writes UTF-16.
        parts = json.loads(text.encode("utf-8", "surrogateescape"))
    except (ValueError, RecursionError) as error:
        raise KMeansError(f"{name} is not JSON ({error}); make it with fit --json") from None
    if not isinstance(parts, dict) or not parts.keys() & {"format", "labels", "centers"}:
        raise KMeansError(f'{name} has neither "labels" nor "centers"; make it with fit --json')
    version = parts.get("format")
    if type(version) is int and version > NEWEST_FORMAT:
        raise KMeansError(f"{name} has format {version}, so it needs a newer kmeans-ref")
    ours = "format" in parts
    values = {}
    for key, read in _READERS.items():
        if parts.get(key) is not None and (ours or key in _ANSWER_KEYS):
            try:
                values[key] = read(parts[key])
            except (ValueError, ZeroDivisionError):
                raise _damaged(name, key) from None
    stored = Stored(**values)  # type: ignore[arg-type]  # each reader returns its field's type
    if ours and (unsound := _unsound(stored)):
        raise _damaged(name, unsound)
    return stored


def _damaged(name: str, key: str) -> KMeansError:
    return KMeansError(f"{name} is damaged: {quoted(key)} is missing or malformed; make it again")


def _unsound(stored: Stored) -> str | None:
    """The first key that is absent, or does not fit the others."""
    d, k, scaling = len(stored.columns or ()), len(stored.centers or ()), stored.scaling
    read = PRESETS.get(stored.rules or "", PRESETS["default"]).arithmetic.read

    def fits(rows: Centers | None, count: int, width: int = d) -> bool:
        with suppress(ValueError, OverflowError):
            if rows and [*map(len, rows)] == [width] * count:
                return all(-inf < read(x) < inf for row in rows for x in row)
        return False

    can_scale, on_globe = stored.rules == "default", isinstance(scaling, Globe)
    if isinstance(scaling, Standardize):
        can_scale &= fits((scaling.means, scaling.scales), 2) and float(min(scaling.scales)) > 0
    sound = {
        "format": stored.format == format_for(scaling),
        "rules": stored.rules in PRESETS,
        "columns": d == 2 if on_globe else d > 0,
        "centers": fits(stored.centers, k),
        "assigned_to": stored.assigned_to is None or fits(stored.assigned_to, k),
        "units": stored.units is None or len(stored.units) == d,
        "fill": stored.fill is None or fits((stored.fill,), 1),
        "scaled_centers": not scaling or fits(stored.scaled_centers, k, 3 if on_globe else d),
        "scaling": can_scale if scaling else stored.scaled_centers is None,
        "decimal": stored.decimal in (None, ".", ","),
    }
    return next((key for key in sound if not sound[key]), None)


def _a(kind: type[T]) -> Callable[[object], T]:
    """Make a reader that accepts only this type. Every reader below refuses with a ValueError."""

    def read(value: object) -> T:
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            raise ValueError
        return value

    return read


def _each(read: Callable[[object], T]) -> Callable[[object], tuple[T, ...]]:
    return lambda value: tuple(map(read, _a(list)(value)))


def _number(value: object) -> Number:
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list):
        value = value[0]  # R's jsonlite writes a single number as a list of one.
    if value is None or value == "NA":
        return nan
    if isinstance(value, str):
        # The digits are limited, because a longer integer would be slow to convert.
        if ratio := re.fullmatch(r"(-?\d{1,100000})(?:/(\d{1,100000}))?", value):
            return Fraction(int(Decimal(ratio[1])), int(Decimal(ratio[2] or 1)))
        return float(value)
    return value if isinstance(value, float) else _a(int)(value)


def _whole(value: object) -> int:
    number = _number(value)
    if number % 1 != 0:
        raise ValueError
    return int(number)


def _row(value: object) -> Row:
    return tuple(map(_number, value if isinstance(value, list) else [value]))


def _label(value: object) -> Label:
    return value if value is None or type(value) is int or isinstance(value, str) else _whole(value)


def _scaling(value: object) -> Scaling:
    if isinstance(value, str) and value in SCALINGS.keys() - {Standardize.option}:
        return SCALINGS[value]()
    parts = _a(dict)(value)
    return Standardize(_row(parts.get("means")), _row(parts.get("scales")))


_ANSWER_KEYS = ("labels", "centers", "inertia", "iterations", "initial")  # all that others can give
_READERS: dict[str, Callable[[object], object]] = {
    "format": _a(int),
    **dict.fromkeys(["columns", "missing", "units"], _each(_a(str))),
    "sizes": _each(_a(int)),
    "inertia": _number,
    "iterations": _whole,
    "scaling": _scaling,
    "fill": _row,
    "header": _a(bool),
    "labels": _each(_label),
    **dict.fromkeys(["rules", "stop", "weights", "decimal", "separator"], _a(str)),
    **dict.fromkeys(["centers", "scaled_centers", "assigned_to", "initial"], _each(_row)),
}
