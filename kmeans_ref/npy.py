"""NumPy's .npy files, read a stretch of rows at a time. Nothing is ever unpickled.

The format is that of `numpy.lib.format`: a magic string, a version, the length of a header, the
header as a Python literal, and then the raw values.
"""

from __future__ import annotations

import ast
import os
import re
import struct
import sys
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, Union

from .arrays import reshape_advice
from .lloyd import KMeansError

Values = Union["array[int]", "array[float]"]

MAGIC = b"\x93NUMPY"
MAX_HEADER = 10_000  # NumPy has the same limit in bytes, which keeps `literal_eval` quick.
KINDS = ("b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8")
CODES = dict(zip(KINDS, "BBHIQbhiqefd"))  # the same types, as `struct` names them


def is_npy(path: str) -> bool:
    return path.lower().endswith(".npy")


@dataclass(frozen=True)
class Npy:
    """An opened file's shape and layout. It holds no values, so it is cheap to send to a worker."""

    path: str
    rows: int
    columns: int
    code: str
    big_endian: bool
    by_column: bool  # Fortran order
    offset: int

    def __len__(self) -> int:
        return self.rows

    def read(self, start: int = 0, stop: int | None = None) -> Values:
        """The values of these rows, row after row. NaN and infinity are passed on."""
        count = len(range(self.rows)[start:stop])
        with _opened(self.path) as file:
            if not self.by_column:
                return self._values(file, start * self.columns, count * self.columns)
            # This only makes an array of the right size and type. The loop overwrites all of it.
            values = self._values(file, 0, count * self.columns)
            for j in range(self.columns):
                values[j :: self.columns] = self._values(file, j * self.rows + start, count)
            return values

    def _values(self, file: BinaryIO, first: int, count: int) -> array[float]:
        size = struct.calcsize("<" + self.code)
        file.seek(self.offset + first * size)
        raw = file.read(count * size)
        if len(raw) < count * size:
            raise KMeansError(f"{self.path} was cut short while it was read; run again")
        if self.code == "e":  # `array` has no half floats
            return array("f", struct.unpack(f"{'>' if self.big_endian else '<'}{count}e", raw))
        values: array[float] = array(self.code, raw)
        if self.big_endian != (sys.byteorder == "big"):
            values.byteswap()
        return values


def open_npy(path: str) -> Npy:
    """Read a file's header, and check that the file holds just the values that it announces."""
    with _opened(path) as file:
        kind, by_column, shape = _header(file, path)
        offset, end = file.tell(), file.seek(0, os.SEEK_END)
    found = re.fullmatch(r"([<>|])(\w\d)", kind)
    if not found or found[2] not in CODES:
        what = "pickled objects, which are never loaded" if kind == "|O" else "no plain numbers"
        raise KMeansError(f"{path} holds {what}; save it with numpy.save(path, X.astype(float))")
    if len(shape) > 2:
        raise KMeansError(f"{path} has the shape {shape}; to save it, {reshape_advice(shape)}")
    if not shape or 0 in shape:
        raise KMeansError(f"{path} has the shape {shape}; save an array with a row for each point")
    rows, columns = (*shape, 1)[:2]
    needed = rows * columns * int(kind[2])
    if end - offset != needed:
        raise KMeansError(
            f"{path} has {end - offset:,} bytes of values, but its shape {shape} takes {needed:,}; "
            "copy or save it again, with one array to a file"
        )
    code = CODES[found[2]]
    return Npy(os.path.abspath(path), rows, columns, code, found[1] == ">", by_column, offset)


def _header(file: BinaryIO, path: str) -> tuple[str, bool, tuple[int, ...]]:
    """The type of the values, whether they lie by column, and the shape."""
    magic, version = file.read(len(MAGIC)), file.read(2)
    if magic != MAGIC or version not in (b"\1\0", b"\2\0", b"\3\0"):
        raise KMeansError(f"{path} is not a .npy file; write it with numpy.save")
    damaged = KMeansError(f"the header of {path} is damaged; copy or save the file again")
    length = int.from_bytes(file.read(2 if version == b"\1\0" else 4), "little")
    if length > MAX_HEADER:
        raise damaged
    try:
        header = ast.literal_eval(file.read(length).decode("latin-1"))
        kind, by_column, shape = header["descr"], header["fortran_order"], tuple(header["shape"])
    except (SyntaxError, ValueError, TypeError, KeyError, MemoryError, RecursionError):
        raise damaged from None
    if type(by_column) is not bool or not all(type(n) is int and 0 <= n < 2**63 for n in shape):
        raise damaged
    return kind if isinstance(kind, str) else "", by_column, shape


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise KMeansError(f"cannot read {path}: {error.strerror or error}") from None
