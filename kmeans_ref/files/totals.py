"""A row of totals would be a far-out point with a cluster of its own."""

from __future__ import annotations

import re
from math import isclose

from ..inputs import KMeansError
from .numerals import numeral
from .sheet import Sheet
from .text import quoted

_SURE = r"(?i)\W*((grand |sub-? ?)?totals?|totale|totaal|summe|gesamt|合计|合計)\W*(\(.*\))?"
_MAYBE = r"(?i)\b(totals?|sum|all)\b"  # or the name of a firm


def refuse_totals(sheet: Sheet, columns: list[list[str]]) -> None:
    """Look at the last few rows, as an average or a count may follow the total."""
    for row in reversed(range(len(sheet.rows))[-3:]):
        for label in (cells[row].strip() for cells in columns):
            if re.fullmatch(_SURE, label) or (
                re.search(_MAYBE, label) and any(_sums_up(cells, row) for cells in columns)
            ):
                raise KMeansError(
                    f"line {sheet.line(row)} is labelled {quoted(label)}, so it is a total and "
                    "not a data row; delete that line"
                )


def _sums_up(cells: list[str], row: int) -> bool:
    """Whether this cell is the sum of those above it, three or more of which are not 0."""
    for mark in ".,":
        *above, last = (numeral(cell, mark) for cell in cells[: row + 1])
        parts = [float(found.plain) for found in above if found]
        if last and len(parts) - parts.count(0) > 2 and isclose(sum(parts), float(last.plain)):
            return True
    return False
