"""What callers hand in, checked here, once. Everything inside trusts it."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import isfinite
from numbers import Integral, Real
from typing import Callable, NamedTuple, SupportsFloat, Union, cast

from .dataset import Dataset, as_rows
from .lloyd import Centers, KMeansError, Number

KMeansError.__module__ = __name__  # so that a traceback points here, not at the algorithm

Weights = Iterable[SupportsFloat]
Points = Union[Iterable[SupportsFloat], Iterable[Iterable[SupportsFloat]]]
Reader = Callable[[Number], Number]

MAX_EXPONENT = 1000  # of a decimal: 1e999999999 would take hours to write out as a fraction


class Progress(NamedTuple):
    """In this `stage`, `done` units of `total` are finished. Lloyd cannot know its total."""

    stage: str
    done: int
    total: int | None


Listener = Callable[[Progress], object]


def read_data(points: object, weights: object = None, read: Reader = float) -> Dataset:
    """Check points, and weights unless they are None. `read` is that of the rules' arithmetic."""
    values, d = read_points(points, read)
    if weights is not None and isinstance(points, Set):
        raise KMeansError("points is a set, which has no order to match the weights; give a list")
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


def read_points(points: object, read: Reader, name: str = "points") -> tuple[list[Number], int]:
    """Return every coordinate, row after row, and the number of dimensions."""
    rows = _as_list(points, name)
    if not rows:
        raise KMeansError(f"{name} has no rows; give at least one")
    if not _is_collection(rows[0]):
        return _numbers(rows, read, lambda i: f"row {i + 1} ({name}[{i}])"), 1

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

    return _numbers(list(chain.from_iterable(table)), read, place), d


def read_rows(points: object, read: Reader, dimensions: int, name: str) -> list[Number]:
    """Like `read_points`, for rows that must match data that is already known."""
    values, found = read_points(points, read, name)
    if found != dimensions:
        raise KMeansError(
            f"{name} has {found} dimension(s), but the data has {dimensions}; "
            f"give a list of rows, each of length {dimensions}"
        )
    return values


def read_names(points: object, known: Sequence[str] = (), name: str = "points") -> list[str]:
    """A frame's column names. If some are `known`, it must have those, in that order."""
    names = [column for column in getattr(points, "columns", ()) if isinstance(column, str)]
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


def read_whole(value: object, name: str, least: int = 1) -> int:
    """Return a count, such as k."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise KMeansError(f"{name} is {reprlib.repr(value)}; give a whole number, {least} or more")
    return int(value)


def read_flag(value: object, name: str) -> bool:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise KMeansError(f"{name} is {value!r}; give True or False")
    return bool(value)


def read_path(path: object) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise KMeansError(f"path is {reprlib.repr(path)}; give the name of a file")
    return os.fsdecode(path)


def check_helpers(executor: object, progress: object) -> None:
    if executor is not None and not callable(getattr(executor, "map", None)):
        raise KMeansError(f"executor is {executor!r}; give a concurrent.futures.Executor")
    if progress is not None and not callable(progress):
        raise KMeansError(f"progress is {progress!r}; give a function of one argument")


def _is_collection(items: object) -> bool:
    if isinstance(items, (str, bytes, bytearray, Mapping)):
        return False
    return isinstance(items, Iterable) and getattr(items, "ndim", 1) > 0


def _as_list(items: object, name: str) -> list[object]:
    if not _is_collection(items):
        raise KMeansError(f"{name} is {reprlib.repr(items)}; give a list or a tuple")
    if hasattr(items, "itertuples"):  # a pandas frame, whose own iterator gives column names
        return list(items.itertuples(index=False, name=None))
    if hasattr(items, "tolist") and not _is_time(items):  # NumPy: Python's ints never wrap around
        return list(items.tolist())
    return list(cast("Iterable[object]", items))


def _is_time(array: object) -> bool:
    """NumPy's `tolist` would pass dates and durations off as integers."""
    return getattr(getattr(array, "dtype", None), "kind", None) in ("m", "M")


def _in_order(items: object, place: str) -> list[object]:
    if isinstance(items, Set):
        raise KMeansError(f"{place} is a set, which has no order; give a list or a tuple")
    return _as_list(items, place)


def _numbers(items: list[object], read: Reader, place: Callable[[int], str]) -> list[Number]:
    with suppress(ValueError, OverflowError):  # the usual case, at the speed of C
        plain = cast("list[Number]", items)
        if set(map(type, items)) <= {int, float, Fraction} and all(map(isfinite, plain)):
            return list(map(read, plain))
    values = []
    for i, item in enumerate(items):
        try:
            values.append(read(_number(item)))
        except OverflowError:
            raise KMeansError(f'{place(i)} is too large for a double; try rules="exact"') from None
        except ValueError as advice:
            raise KMeansError(f"{place(i)} is {reprlib.repr(item)}; {advice}") from None
    return values


def _number(item: object) -> Number:
    """Any kind of real number, as a plain one of the very same value."""
    if hasattr(item, "tolist") and not _is_time(item):  # a NumPy scalar
        item = item.tolist()
    if isinstance(item, Fraction):
        return item
    if isinstance(item, int):
        return int(item)
    if isinstance(item, float) and isfinite(item):
        return float(item)
    if isinstance(item, Decimal) and item.is_finite() and abs(item.adjusted()) > MAX_EXPONENT:
        raise ValueError(f"keep its exponent within {MAX_EXPONENT}")
    if isinstance(item, (Real, Decimal)) and hasattr(item, "as_integer_ratio"):
        with suppress(ValueError, OverflowError):  # NaN and infinity have no ratio
            return Fraction(*item.as_integer_ratio())
    raise ValueError("give a finite number, or leave the row out")
