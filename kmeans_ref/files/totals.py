"""A row of totals would be a far-out point with a cluster of its own."""

from __future__ import annotations

import re
from math import isclose
from typing import Callable

from ..lloyd import KMeansError
from .numerals import numeral
from .sheet import Sheet
from .text import quoted

# What spreadsheets call such a row, in a few languages.
_SURE = re.compile(
    r"(?i)\W*((grand |sub-? ?)?totals?|total(e|e complessivo| g.n.ral| geral)|(eind)?totaal|summe"
    r"|gesamt(ergebnis|summe)?|合计|合計|总计|総計)\W*(\(.*\))?"
)
_MAYBE = re.compile(r"(?i)\b(totals?|sum|all|ergebnis)\b")  # or the name of a firm
_AVERAGE = re.compile(r"(?i)\W*(average|avg|mean|mittelwert|durchschnitt|moyenne)\W*")
Test = Callable[[float, list[float]], bool]


def refuse_totals(sheet: Sheet, columns: list[list[str]]) -> None:
    """Look at the last few rows, as a count may follow the total."""
    for row in range(len(sheet.rows))[-3:]:
        for label in (cells[row].strip() for cells in columns):
            if _SURE.fullmatch(label) or (_MAYBE.search(label) and _matches(columns, row, _is_sum)):
                raise _refusal(sheet, row, f"is labelled {quoted(label)}")

    # Weaker signs count only in the first cell of the last row.
    labels, last = columns[0], len(sheet.rows) - 1
    label, before = labels[last].strip(), labels[last - 1].strip()
    is_average = _AVERAGE.fullmatch(label) and _matches(columns, last, _is_mean)
    is_margin = label == sheet.names[-1] == "All"  # of a pivot table from pandas
    is_subtotal = label == f"{before} Total"
    if is_average or is_margin or is_subtotal:
        raise _refusal(sheet, last, f"is labelled {quoted(label)}")
    if not label and _matches(columns, last, _is_sum) >= 2:
        raise _refusal(sheet, last, "has no label and adds up the rows above it")


def _refusal(sheet: Sheet, row: int, sign: str) -> KMeansError:
    return KMeansError(
        f"line {sheet.line(row)} {sign}, so it is a total and not a data row; delete that line"
    )


def _matches(columns: list[list[str]], row: int, test: Test) -> int:
    """In how many columns this row's number and those above it pass the test, under either mark."""
    return sum(any(_passes(cells, row, mark, test) for mark in ".,") for cells in columns)


def _passes(cells: list[str], row: int, mark: str, test: Test) -> bool:
    own = numeral(cells[row], mark)
    if not own:
        return False
    above = [float(found.plain) for cell in cells[:row] if (found := numeral(cell, mark))]
    return len(above) - above.count(0) >= 3 and test(float(own.plain), above)  # fewer: chance


def _is_sum(value: float, above: list[float]) -> bool:
    return isclose(value, sum(above))


def _is_mean(value: float, above: list[float]) -> bool:
    return isclose(value, sum(above) / len(above), rel_tol=0.005)  # it is rounded for show
