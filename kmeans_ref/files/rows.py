"""Lines as rows of cells. The csv module says what quotes mean."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import repeat
from typing import TYPE_CHECKING

from .text import MAX_CHARACTERS

if TYPE_CHECKING:
    from _csv import Reader

Cells = list[str]
SPACES, ONE_COLUMN = " ", ""  # two of the separators
FORMULA = re.compile(r"\s*(=\s*\S|[-+@].*[(|!])", re.DOTALL)  # what a spreadsheet would run
_NO_SEPARATOR = "\x1f"


def split(rows: Iterable[str], separator: str) -> list[Cells]:
    """The cells of each row. A quote that stays open takes in the rows after it."""
    return list(_reader(rows, separator))


def row_starts(lines: Sequence[str], separator: str) -> Sequence[int]:
    """The line on which each row starts, and then the end. Only a quoted cell spans lines."""
    if not any(count % 2 for count in set(map(str.count, lines, repeat('"')))):
        return range(len(lines) + 1)
    reader = _reader(lines, separator)
    return [0, *(reader.line_num for _ in reader)]


def joined(lines: list[str], starts: Sequence[int]) -> list[str]:
    """The text of each row."""
    if len(starts) > len(lines):
        return lines
    return ["".join(lines[start:end]) for start, end in zip(starts, starts[1:])]


def stays_open(row: str, separator: str) -> bool:
    return len(split([row, ""], separator)) < 2


def is_closed(row: str, separator: str) -> bool:
    """Whether each quote that opens a cell is closed at the end of that cell."""
    return _is_strict(_prepared(row, separator), separator)


def plain_columns(rows: Sequence[str], separator: str, width: int) -> list[Cells] | None:
    """The columns of rows that have `width` cells each and no quotes, in one split. Else None."""
    separator = separator or _NO_SEPARATOR
    text = f"{separator}\0{separator}".join(rows)  # a cell of NUL shows where each row ends
    if '"' in text or text.count("\0") >= len(rows) or (separator == SPACES and not text.isascii()):
        return None
    cells, step = text.split(separator.strip(" ") or None), width + 1
    if len(cells) + 1 != len(rows) * step or set(cells[width::step]) - {"\0"}:
        return None
    return [cells[j::step] for j in range(width)]


def tidy(cell: str) -> str:
    """A cell without the spaces around it, or the apostrophe that --output put before a formula."""
    cell = cell.strip()
    return cell[1:].strip() if cell[:1] == "'" and FORMULA.match(cell, 1) else cell


def _reader(lines: Iterable[str], separator: str) -> Reader:
    return _csv(map(_prepared, lines, repeat(separator)), separator)


def _csv(lines: Iterable[str], separator: str, strict: bool = False) -> Reader:
    csv.field_size_limit(MAX_CHARACTERS)
    delimiter = separator or _NO_SEPARATOR
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _prepared(line: str, separator: str) -> str:
    line = line.replace("\0", " ")  # csv refuses NUL before Python 3.11
    line = line.replace("\t", " ").strip() if separator == SPACES else line.lstrip(" ")
    if '\\"' in line and not _is_strict(line, separator):  # R writes \" for a quote inside quotes
        doubled = line.replace('\\"', '""')
        return doubled if _is_strict(doubled, separator) else line
    return line


def _is_strict(row: str, separator: str) -> bool:
    with suppress(csv.Error):
        return bool(list(_csv([row], separator, strict=True)))
    return False
