"""Other packages' arrays and frames as plain lists, without importing those packages.

They are told apart by their methods, which have no common type: hence `Any`.
"""

from __future__ import annotations

from math import prod
from typing import Any

MAX_CELLS = 20_000_000


def is_array(given: object) -> bool:
    """Whether this is an array, a series, a frame or a sparse matrix."""
    return (_has(given, "__array__") or _has(given, "toarray")) and getattr(given, "ndim", 1) > 0


def as_list(array: Any) -> list[object]:
    """Its rows, or its cells if it is flat. A missing or masked cell becomes None or NaN."""
    # A frame's `__array__` would give all columns one type, and round large integers.
    if _has(array, "itertuples"):  # pandas
        return list(array.itertuples(index=False, name=None))
    if _has(array, "iter_rows"):  # polars
        return list(array.iter_rows())
    if _has(array, "itercolumns"):  # pyarrow
        return list(zip(*map(as_list, array.itercolumns())))
    for method in ("to_list", "to_pylist"):  # their columns, which need no NumPy
        if _has(array, method):
            return list(getattr(array, method)())

    if _has(array, "toarray"):
        if prod(array.shape) > MAX_CELLS:
            raise ValueError(f"made dense, it has over {MAX_CELLS:,} cells; use fewer columns")
        array = array.toarray()
    elif not _has(array, "tolist"):  # where there is one, it keeps a mask
        array = array.__array__()
    if holds_times(array):
        raise ValueError("it holds dates or durations; turn them into numbers, in your own unit")
    return list(array.tolist())


def reshape_advice(shape: tuple[int, ...]) -> str:
    """What to do with an array of more than two axes, such as an image or a stack of images."""
    return (
        f"use reshape(-1, {shape[-1]}) if the last axis holds a point, such as a pixel's color, "
        f"or reshape({shape[0]}, -1) if the first axis counts the points"
    )


def holds_times(array: object) -> bool:
    """NumPy's `tolist` would pass these off as integers."""
    dtype: Any = getattr(array, "dtype", None)
    fields = [dtype[name] for name in getattr(dtype, "names", None) or ()]
    return any(getattr(part, "kind", None) in ("m", "M") for part in [dtype, *fields])


def column_names(table: Any) -> list[str]:
    """The names of its columns, if text names them all."""
    if not is_array(table):
        return []
    if _has(table, "column_names"):  # pyarrow, whose `columns` are the data
        names = table.column_names
    elif _has(table, "columns"):
        names = table.columns
    elif _has(table, "indexes") and table.ndim == 2:  # xarray
        names = table.indexes.get(table.dims[1], ())
    else:  # NumPy's records
        names = getattr(getattr(table, "dtype", None), "names", None) or ()
    return list(map(str, names)) if all(isinstance(name, str) for name in names) else []


def _has(given: object, name: str) -> bool:
    """Ask the class, since pandas and xarray also answer to the names of their columns."""
    return hasattr(type(given), name)
