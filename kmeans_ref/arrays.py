"""Other packages' arrays and frames as plain lists, without importing those packages.

Each kind is recognized by the methods that it has. The kinds share no type, so they are `Any` here.
"""

from __future__ import annotations

from math import prod
from typing import Any

MAX_CELLS = 20_000_000  # A sparse matrix is made dense, and a larger one could fill the memory.


def is_array(given: object) -> bool:
    """Whether this is an array, a series, a frame or a sparse matrix."""
    return (_has(given, "__array__") or is_sparse(given)) and getattr(given, "ndim", 1) > 0


def is_sparse(given: object) -> bool:
    return _has(given, "toarray")


def as_list(array: Any) -> list[object]:
    """List an array's rows, or its cells if it is flat. A missing cell becomes None or NaN."""
    # Frames are read by their own methods, because `__array__` would give all columns one type,
    # and so round large integers.
    if _has(array, "itertuples"):  # pandas
        return list(array.itertuples(index=False, name=None))
    if _has(array, "iter_rows"):  # polars
        return list(array.iter_rows())
    if _has(array, "itercolumns"):  # pyarrow
        return list(zip(*map(as_list, array.itercolumns())))
    for method in ("to_list", "to_pylist"):  # These read a single column without NumPy.
        if _has(array, method):
            return list(getattr(array, method)())

    if is_sparse(array):
        if prod(array.shape) > MAX_CELLS:
            raise ValueError(f"made dense, it has over {MAX_CELLS:,} cells; use fewer columns")
        array = array.toarray()
    elif not _has(array, "tolist"):  # `tolist` is preferred, as `__array__` drops a mask.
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
    """Whether it holds dates or durations, which NumPy's `tolist` may turn into integers."""
    dtype: Any = getattr(array, "dtype", None)
    fields = [dtype[name] for name in getattr(dtype, "names", None) or ()]
    return any(getattr(part, "kind", None) in ("m", "M") for part in [dtype, *fields])


def column_names(table: Any) -> list[str]:
    """The names of a table's columns, or an empty list unless every name is a string."""
    if not is_array(table):
        return []
    if _has(table, "column_names"):  # In pyarrow, `columns` holds the data and not the names.
        names = table.column_names
    elif _has(table, "columns"):
        names = table.columns
    elif _has(table, "indexes") and table.ndim == 2:  # xarray
        names = table.indexes.get(table.dims[1], ())
    else:  # NumPy's records
        names = getattr(getattr(table, "dtype", None), "names", None) or ()
    return list(map(str, names)) if all(isinstance(name, str) for name in names) else []


def _has(given: object, name: str) -> bool:
    """Whether its class has this attribute.

    The object itself is not asked, because pandas and xarray show each column as an attribute.
    """
    return hasattr(type(given), name)
