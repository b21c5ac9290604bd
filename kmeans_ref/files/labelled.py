"""Write a table back as it was read, with a column of clusters added."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from itertools import compress, count
from types import SimpleNamespace

from ..lloyd import KMeansError
from .columns import distinct_names
from .rows import FORMULA, SPACES
from .sheet import Sheet


def labelled(sheet: Sheet, labels: Sequence[int | None]) -> tuple[bytes, int]:
    """Return the file with a label on each row, and the number of formulas turned into text."""
    name = distinct_names([*sheet.names, "cluster"])[-1]
    separator = sheet.separator
    if not separator:  # The file has one column, so an unquoted comma in it is a decimal mark.
        separator = ";" if "," in re.sub(r'"[^"]*"', "", "".join(sheet.lines)) else ","
    blank = "NA" if separator == SPACES else ""
    by_line = dict(zip(sheet.rows, labels))
    cells = [blank if by_line[i] is None else str(by_line[i]) for i in sheet.data]
    if sheet.lines:
        lines = [*sheet.above, *_with_column(sheet, separator, name, cells)]
    else:
        lines = _as_csv([*sheet.names, name], [*sheet.columns, cells])
    changed = _defuse(lines, separator)
    text = sheet.byte_order_mark + "".join(lines)
    try:
        return text.encode(sheet.encoding, "surrogateescape"), changed
    except UnicodeError:
        raise KMeansError(f"{sheet.name} is not {sheet.encoding} text; check --encoding") from None


def defused(cell: str) -> str:
    """Put an apostrophe before a formula, so that a spreadsheet shows it and does not run it.

    >>> defused("=1+1"), defused("@SUM(A1)"), defused("+44 20 7946")
    ("'=1+1", "'@SUM(A1)", '+44 20 7946')
    """
    return f"'{cell}" if FORMULA.match(cell) else cell


def _with_column(sheet: Sheet, separator: str, name: str, cells: list[str]) -> list[str]:
    """Add a cell to the end of each row. Its quotes and its line end stay as they are."""
    lines, width, lengths = sheet.lines.copy(), len(sheet.names), sheet.lengths.copy()
    added = dict(zip(sheet.data, cells))
    if sheet.header is not None:
        added[sheet.header], lengths[sheet.header] = name, width
    if separator == SPACES and "\t" in lines[sheet.data[0]]:  # The columns are aligned by tabs.
        separator = "\t"
    widest = max([width, *lengths.values()])
    usual = separator * (1 + widest - width)
    for i, cell in added.items():
        text = lines[i].rstrip("\r\n")
        gap = separator * (1 + widest - lengths[i]) if i in lengths else usual
        lines[i] = f"{text}{gap}{cell}{lines[i][len(text) :]}"
    return lines


def _as_csv(names: list[str], columns: list[Sequence[str]]) -> list[str]:
    """Write ARFF or .npy data as CSV. If the columns have no names, there is no header."""
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), lineterminator="\n")
    if names[0] != "1":
        writer.writerow(names)
    writer.writerows(zip(*(map(str.strip, column) for column in columns)))
    return lines


def _defuse(lines: list[str], separator: str) -> int:
    """Defuse each formula in place, and return how many there were."""
    breaks = re.escape(" \t" if separator == SPACES else separator)
    padding = "" if separator == SPACES else " *"
    cell = re.compile(rf'({padding}")((?:[^"]|"")*)([^{breaks}]*)|[^{breaks}]+')
    changed = 0

    def defuse(found: re.Match[str]) -> str:
        opening, inside, rest = found.groups() if found[1] else ("", found[0], "")
        return f"{opening}'{inside}{rest}" if FORMULA.match(inside + rest[1:]) else found[0]

    for i in compress(count(), map(re.compile("[=(|!]").search, lines)):
        before, lines[i] = lines[i], cell.sub(defuse, lines[i])
        changed += len(lines[i]) - len(before)
    return changed
