"""Read another program's labels and centers from the files that it wrote."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import nan

from ..disk import read_lines
from ..exact import as_rows
from ..lloyd import KMeansError, Row
from ..npy import is_npy, open_npy
from ..rules.arithmetic import Arithmetic
from ..text import quoted
from .numerals import NO_LABEL
from .options import Options
from .rows import ONE_COLUMN, split, tidy
from .table import read_table

# This matches a whole number, including the form 1.000e+00 that numpy.savetxt writes.
WHOLE = re.compile(r"-?\d{1,18}([.,]0*)?|\d\.\d+e\+0\d")


def read_center_file(path: str, columns: Sequence[str], arithmetic: Arithmetic) -> list[Row]:
    """Read centers, with NaN for an empty cluster.

    Columns named as in the data may be in any order.
    """
    if is_npy(path):
        file = open_npy(path)
        one = file.columns == 1 and file.rows == len(columns) > 1
        return as_rows(file.read(), file.rows if one else file.columns)
    # One center may happen to be the sum of the others, so do not look for totals.
    options = Options(drop_missing=True, totals="keep")
    table = read_table(path, options, arithmetic)
    if table.columns != columns and {*columns} <= {*table.columns, *table.skipped}:
        table = read_table(path, replace(options, columns=columns), arithmetic)
    rows = dict(zip(table.sheet.rows, table.for_all_rows(table.points)))
    return [rows[line] or (nan,) * len(table.columns) for line in table.sheet.data]


def read_label_file(path: str, count: int) -> list[str]:
    """Read a label from the last cell of each line, or all the labels from a single line.

    If there is one line more than `count`, the first is taken for a header, unless it is a number.
    The number 0 may still be a header, since pandas writes that above a column with no name.
    """
    lines = [line.removeprefix("\ufeff") for line in read_lines(path, "utf-8") if line.strip()]
    if len(lines) == 1 < count:
        return re.findall(r"[^\s,;\[\]]+", lines[0])
    separator = next((mark for mark in "\t;," if mark in "".join(lines[-1:])), ONE_COLUMN)
    words = [tidy(cells[-1]) for cells in split(lines, separator) if cells]
    has_header = len(words) - 1 == count and (words[0] == "0" or not WHOLE.fullmatch(words[0]))
    return words[1:] if has_header else words


def numbered(labels: Sequence[object], has_centers: bool) -> tuple[list[object], list[str]]:
    """Turn labels that came as text into numbers. If they were names, return the names too.

    >>> numbered(["2", "1.0"], False), numbered(["low", "high", "low"], False)
    (([2, 1], []), ([0, 1, 0], ['low', 'high']))
    """
    words = list(dict.fromkeys(label for label in labels if isinstance(label, str)))
    numbers = {
        word: int(Decimal(word.replace(",", "."))) for word in words if WHOLE.fullmatch(word)
    }
    gaps = set(map(str.lower, NO_LABEL))
    names = [word for word in words if word not in numbers and word.lower() not in gaps]
    if names and has_centers:
        raise KMeansError(
            f"the label {quoted(names[0])} does not say which center is its own; "
            "number the labels in the centers' order, or give them alone"
        )
    if names:
        numbers = {word: j for j, word in enumerate(words)}
    found = [numbers.get(label, nan) if isinstance(label, str) else label for label in labels]
    return found, words if names else []
