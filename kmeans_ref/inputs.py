"""Checks on the arguments that callers give. The rest of the package relies on these checks."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain, cycle
from math import isfinite
from numbers import Integral, Real
from typing import (
    TYPE_CHECKING,
    Callable,
    NamedTuple,
    Protocol,
    SupportsFloat,
    Union,
    cast,
)

from .arrays import as_list, column_names, holds_times, is_array, reshape_advice
from .dataset import Dataset
from .exact import as_rows
from .lloyd import Centers, KMeansError, Number, Row

if TYPE_CHECKING:
    from concurrent.futures import Executor


class SupportsArray(Protocol):
    def __array__(self) -> object: ...


class Sparse(Protocol):
    def toarray(self) -> object: ...


class DaskClient(Protocol):
    def get_executor(self) -> Executor: ...


AnyExecutor = Union["Executor", DaskClient]
Weights = Union[Iterable[SupportsFloat], SupportsArray]
Points = Union[Weights, Iterable[Iterable[SupportsFloat]], Sparse]
Reader = Callable[[Number], Number]

# A Decimal is read as a fraction, and to write out 1e999999999 as one would take hours.
MAX_EXPONENT = 1000
MAX_RESTARTS = 1_000_000  # A larger number is surely a slip, and would seem to hang.


class Progress(NamedTuple):
    """In this `stage`, `done` units of `total` are finished. `total` is None if it is unknown."""

    stage: str
    done: int
    total: int | None


Listener = Callable[[Progress], object]


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return repr(x) if abs(x) < 10**40 else f"about {Decimal(x):.3g}"

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        return "/".join(self.repr_int(part, level) for part in x.as_integer_ratio())


def brief(value: object) -> str:
    """Write any value briefly, for a message. `repr` can fill a screen, or fail on a long integer.

    >>> brief([7**6000, "a"])
    "[about 3.87e+5070, 'a']"
    """
    return _Brief().repr(value)


def read_data(
    points: object, weights: object = None, read: Reader = float, name: str = "points"
) -> Dataset:
    """Check the points and any weights. `read` converts each number to the kind that is wanted."""
    values, d = read_points(points, read, name)
    if weights is not None and isinstance(points, Set):
        raise KMeansError(f"{name} is a set, which has no order to match the weights; give a list")
    checked = None if weights is None else read_weights(weights, read, len(values) // d)
    return Dataset(values, d, checked, read_names(points))


def read_centers(
    centers: object,
    data: Dataset,
    read: Reader = float,
    name: str = "initial",
    k: int | None = None,
) -> Centers:
    """Check centers for this data, and that there are k of them if k is given."""
    read_names(centers, data.names, name)
    rows = tuple(as_rows(read_rows(centers, read, data.dimensions, name), data.dimensions))
    if k not in (None, len(rows)):
        raise KMeansError(f"k is {k}, but {name} has {len(rows)} centers; leave k out")
    return rows


def read_points(
    points: object, read: Reader, name: str = "points", fill: Row | None = None
) -> tuple[list[Number], int]:
    """Return every coordinate, row after row, and the number of dimensions.

    If `fill` is given, a missing value is replaced by the entry of `fill` for its column.
    """
    if is_array(points) and len(shape := tuple(getattr(points, "shape", ()))) > 2:
        raise KMeansError(f"{name} has the shape {shape}; {reshape_advice(shape)}")
    rows = _as_list(points, name)
    if not rows:
        raise KMeansError(f"{name} has no rows; give at least one")
    if not _is_collection(rows[0]):
        _refuse_record(rows[0], name)
        return _numbers(_filled(rows, fill), read, lambda i: f"row {i + 1} ({name}[{i}])"), 1

    if not set(map(type, rows)) <= {tuple, list}:
        rows = [_in_order(row, f"row {i + 1} ({name}[{i}])") for i, row in enumerate(rows)]
    table = cast("list[list[object]]", rows)
    d = len(table[0])
    if d == 0:
        raise KMeansError(f"row 1 ({name}[0]) is empty; a point needs at least one coordinate")
    if set(map(len, table)) != {d}:
        i = next(i for i, row in enumerate(table) if len(row) != d)
        raise KMeansError(
            f"row {i + 1} ({name}[{i}]) has length {len(table[i])}, but row 1 has length {d}; "
            "make all rows equally long"
        )

    def place(i: int) -> str:
        return f"row {i // d + 1}, column {i % d + 1} ({name}[{i // d}][{i % d}])"

    return _numbers(_filled(list(chain.from_iterable(table)), fill), read, place), d


def read_rows(
    points: object, read: Reader, dimensions: int, name: str, fill: Row | None = None
) -> list[Number]:
    """Like `read_points`, for rows that must match data that is already known."""
    values, found = read_points(points, read, name, fill)
    if found != dimensions:
        raise KMeansError(
            f"{name} has {found} dimension(s), but the data has {dimensions}; "
            f"give a list of rows, each of length {dimensions}"
        )
    return values


def read_names(points: object, known: Sequence[str] = (), name: str = "points") -> list[str]:
    """Return a frame's column names, if it has any. They must match any `known` names, in order."""
    names = column_names(points)
    if names and known and names != list(known):
        raise KMeansError(
            f"{name} has the columns {names}, but the data has {list(known)}; select those"
        )
    return names


def read_weights(weights: object, read: Reader, count: int) -> list[Number]:
    """Return one weight for each of `count` points."""
    items = _in_order(weights, "weights")
    if len(items) != count:
        raise KMeansError(f"there are {len(items)} weights for {count} points; give one for each")
    values = _numbers(items, read, lambda i: f"the weight of row {i + 1} (weights[{i}])")
    if min(values) < 0:
        i = values.index(min(values))
        raise KMeansError(f"the weight of row {i + 1} (weights[{i}]) is negative; give 0 or more")
    if not any(values):
        raise KMeansError("all weights are zero; give at least one point a positive weight")
    return values


def read_whole(value: object, name: str, least: int = 1, most: int = 10**100) -> int:
    """Return a count, such as k. The default for `most` keeps it short enough for a message."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise KMeansError(f"{name} is {brief(value)}; give a whole number, {least} or more")
    if int(value) > most:
        raise KMeansError(f"{name} is {brief(value)}; give at most {brief(most)}")
    return int(value)


def read_flag(value: object, name: str) -> bool:
    """Return True or False. NumPy's booleans are accepted too, and so are 1 and 0."""
    if not isinstance(plain := _plain(value), Real) or plain not in (True, False):
        raise KMeansError(f"{name} is {brief(value)}; give True or False")
    return bool(value)


def read_choice(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise KMeansError(f"{name} is {brief(value)}; give one of {', '.join(choices)}")
    return str(value)


def read_path(path: object) -> str:
    with suppress(TypeError, UnicodeError):
        if isinstance(path, (str, os.PathLike)) and b"\0" not in os.fsencode(path):
            return os.fsdecode(path)
    raise KMeansError(f"path is {brief(path)}; give the name of a file")


def read_executor(executor: object) -> Executor | None:
    if hasattr(executor, "get_executor"):  # A Dask client's own `map` would give futures.
        executor = executor.get_executor()
    if executor is not None and (
        isinstance(executor, type) or not callable(getattr(executor, "map", None))
    ):
        raise KMeansError(f"executor is {brief(executor)}; give an Executor or a Dask client")
    return cast("Executor | None", executor)


def read_progress(progress: object) -> Listener | None:
    if progress is None or callable(progress):
        return progress
    raise KMeansError(f"progress is {brief(progress)}; give a function of one argument")


def is_gap(value: object) -> bool:
    """Whether it is None, or NaN, which is the only number that does not equal itself."""
    return value is None or (isinstance(value, Real) and value != value)


def _filled(items: list[object], fill: Row | None) -> list[object]:
    return [mean if is_gap(x) else x for x, mean in zip(items, cycle(fill))] if fill else items


def _is_collection(items: object) -> bool:
    if isinstance(items, (str, bytes, bytearray, Mapping)):
        return is_array(items)
    return is_array(items) or (isinstance(items, Iterable) and getattr(items, "ndim", 1) > 0)


def _as_list(items: object, name: str) -> list[object]:
    if is_array(items):
        try:
            return as_list(items)
        except (TypeError, ValueError, RuntimeError) as error:
            raise KMeansError(f"cannot read {name}: {error}") from None
    if isinstance(items, Mapping):
        raise KMeansError(
            f"{name} is {brief(items)}; give list({name}.values()) if the values are rows, "
            f"or list(zip(*{name}.values())) if they are columns"
        )
    if not _is_collection(items):
        raise KMeansError(f"{name} is {brief(items)}; give a list, an array or a frame")
    return list(cast("Iterable[object]", items))


def _refuse_record(row: object, name: str) -> None:
    """Refuse a dict or a dataclass as a row, since we cannot tell which fields are coordinates."""
    if isinstance(row, Mapping):
        cells = {f"row[{brief(key)}]": cell for key, cell in row.items()}
    elif is_dataclass(row):
        cells = {f"row.{field.name}": getattr(row, field.name, None) for field in fields(row)}
    else:
        return
    picked = [code for code, cell in cells.items() if isinstance(cell, (Real, Decimal))]
    example = picked[:4] or [f"float({code})" for code in cells][:4]
    raise KMeansError(
        f"row 1 ({name}[0]) is a record; pick the fields to cluster, as in "
        f"[[{', '.join(example)}] for row in {name}]"
    )


def _in_order(items: object, place: str) -> list[object]:
    if isinstance(items, Set):
        raise KMeansError(f"{place} is a set, which has no order; give a list or a tuple")
    return _as_list(items, place)


def _numbers(items: list[object], read: Reader, place: Callable[[int], str]) -> list[Number]:
    with suppress(ValueError, OverflowError):  # Plain numbers are checked quickly, in bulk.
        plain, kinds = cast("list[Number]", items), set(map(type, items))
        if kinds == {float} and read is float and isfinite(sum(plain)):
            return plain
        if kinds <= {int, float, Fraction} and all(map(isfinite, plain)):
            return list(map(read, plain))
    values = []
    for i, item in enumerate(items):
        try:
            values.append(read(_number(item)))
        except OverflowError:
            raise KMeansError(f'{place(i)} is too large for a double; try rules="exact"') from None
        except ValueError as advice:
            raise KMeansError(f"{place(i)} is {brief(item)}; {advice}") from None
    return values


def _plain(item: object) -> object:
    """Turn a NumPy scalar into Python's own kind, and leave anything else as it is."""
    scalar = getattr(item, "ndim", None) == 0 and not holds_times(item)
    return item.tolist() if scalar and hasattr(item, "tolist") else item


def _number(item: object) -> Number:
    """Turn any real number into an int, a float or a Fraction of exactly the same value."""
    item = _plain(item)
    if isinstance(item, Fraction):
        return item
    if isinstance(item, int):
        return int(item)
    if isinstance(item, float) and isfinite(item):
        return float(item)
    if isinstance(item, Decimal) and item.is_finite() and abs(item.adjusted()) > MAX_EXPONENT:
        raise ValueError(f"keep its exponent within {MAX_EXPONENT}")
    if isinstance(item, (Real, Decimal)) and hasattr(item, "as_integer_ratio"):
        with suppress(ValueError, OverflowError):  # NaN and infinity have no ratio.
            return Fraction(*item.as_integer_ratio())
    if isinstance(item, float):
        raise ValueError("give a finite number, not NaN or inf, or leave the row out")
    if _is_collection(item):
        raise ValueError("give a list of rows, in which each cell is one number")
    if item is None:
        raise ValueError("give a finite number, or leave the row out")
    raise ValueError("give a finite number, or leave out its row or its column")
