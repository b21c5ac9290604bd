"""Cut lines into cells, and find where the first lines of a file have numbers and words."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, NamedTuple

from ..disk import MAX_CHARACTERS
from .numerals import is_missing, is_number

if TYPE_CHECKING:
    from _csv import Reader

SPACES, ONE_COLUMN = " ", ""  # These separators stand for runs of white space, and for none.
# A spreadsheet would run a cell like this as a formula.
FORMULA = re.compile(r"\s*(=\s*\S|[-+@].*[(|!])", re.DOTALL)
# A comment starts with ``` or #, but #5, #N/A and #DIV/0! are cells.
_COMMENT = re.compile(r"```|#(?!\d|N/?A\b|[A-Z/0]+[!?])")
_NO_SEPARATOR = "\x1f"


class Line(NamedTuple):
    """A row of the file. A place is an index into its cells."""

    text: str
    cells: list[str]
    numbers: set[int]  # These places hold a number.
    words: set[int]  # These hold other text, apart from missing values.


class Layout:
    """The first lines of a file, under one separator.

    `numeric` has the places that hold numbers at least as often as words. `rows` are the lines that
    are neither blank nor comments, and `data` are the rows with a number in a numeric place.
    `width` is the commonest number of cells in those, and `alike` counts the ones that have it.
    """

    def __init__(self, sample: list[str], separator: str, missing: Collection[str]) -> None:
        self.separator, self.missing = separator, missing
        # The cache makes a long run of blank lines quick to read.
        self.line = lru_cache(maxsize=16)(self._line)
        self.lines = list(map(self.line, whole_rows(sample, separator)[0]))
        numbered = [line for line in self.lines if line.numbers and line.cells[0] != "#"]
        numbers = Counter(j for line in numbered for j in line.numbers)
        words = Counter(j for line in numbered for j in line.words)
        self.numeric = {j for j in numbers if numbers[j] >= words[j]}

        top = self._end_of_titles()
        self.rows = [i for i, line in enumerate(self.lines) if self.is_row(line)]
        self.data = [i for i in self.rows if i >= top and self.lines[i].numbers & self.numeric]
        widths = Counter(len(self.lines[i].cells) for i in self.data or self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        data = (self.lines[i].cells for i in self.data)
        self.alike = sum(len(cells) == self.width and cells[0] != "#" for cells in data)

    def is_row(self, line: Line) -> bool:
        """Return whether a line is neither blank nor a comment. Data may start with "#" too."""
        if not any(line.cells):  # pandas writes a lone missing value as a pair of quotes.
            return self.separator == ONE_COLUMN and bool(line.cells)
        # "# 3 4" is a row, but "# 2 clusters" is a comment.
        if line.cells[0] == "#" and self.separator == SPACES:
            return bool(line.numbers) and (self.numeric <= line.numbers or line.words == {0})
        return bool(line.numbers & self.numeric) or not _COMMENT.match(line.text.lstrip(' "'))

    def _line(self, text: str) -> Line:
        cells = list(map(tidy, split([text], self.separator)[0]))
        filled = {j for j, c in enumerate(cells) if not is_missing(c) and c not in self.missing}
        numbers = {j for j in filled if is_number(cells[j])}
        return Line(text.rstrip("\r\n"), cells, numbers, filled - numbers)

    def _end_of_titles(self) -> int:
        """Return the first line after any titles.

        A title may hold a number, as "Year,2024" does. It is known by the blank line or comment
        that parts it from the header.
        """
        end = 0
        for i, (line, below) in enumerate(zip(self.lines, self.lines[1:]), 1):
            is_full = line.numbers >= self.numeric and len(below.cells) <= len(line.cells)
            if line.numbers and line.text[:2] != "# " and (0 not in line.words or is_full):
                break
            if (not any(line.cells) or line.text[:2] == "# ") and self.numeric <= below.words:
                end = i
        return end


def split(rows: Iterable[str], separator: str) -> list[list[str]]:
    """Return the cells of each row. A quote that stays open takes in the rows after it."""
    return list(_reader(rows, separator))


def whole_rows(lines: list[str], separator: str) -> tuple[list[str], Sequence[int]]:
    """Return each row's text and first line. A row spans several lines if a quoted cell does."""
    if not any(count % 2 for count in set(map(str.count, lines, repeat('"')))):
        return lines, range(len(lines) + 1)
    reader = _reader(lines, separator)
    starts = [0, *(reader.line_num for _ in reader)]
    return ["".join(lines[start:end]) for start, end in zip(starts, starts[1:])], starts


def plain_columns(rows: Sequence[str], separator: str, width: int) -> list[list[str]] | None:
    """Cut rows into columns with a single split, which is much faster than the csv module.

    Return None unless every row has `width` cells and no quotes.
    """
    separator = separator or _NO_SEPARATOR
    text = f"{separator}\0{separator}".join(rows)  # A NUL cell marks the end of each row.
    if '"' in text or text.count("\0") >= len(rows) or (separator == SPACES and not text.isascii()):
        return None
    cells, step = text.split(separator.strip(" ") or None), width + 1
    if len(cells) + 1 != len(rows) * step or set(cells[width::step]) - {"\0"}:
        return None
    return [cells[j::step] for j in range(width)]


def tidy(cell: str) -> str:
    """Strip the spaces around a cell, and the apostrophe that --output puts before a formula."""
    cell = cell.strip()
    return cell[1:].strip() if cell[:1] == "'" and FORMULA.match(cell, 1) else cell


def is_closed(row: str, separator: str) -> bool:
    """Return whether each quote that opens a cell is closed at the end of that cell."""
    with suppress(csv.Error):
        return bool(list(_reader([row], separator, strict=True)))
    return False


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Reader:
    def prepared(line: str) -> str:
        line = line.replace("\0", " ")  # Before Python 3.11, csv refuses NUL.
        line = line.replace("\t", " ").strip() if separator == SPACES else line.lstrip(" ")
        # R writes \" for a quote inside quotes. Others write it where a cell ends in a backslash.
        if '\\"' in line and not strict and not is_closed(line, separator):
            doubled = line.replace('\\"', '""')
            return doubled if is_closed(doubled, separator) else line
        return line

    csv.field_size_limit(MAX_CHARACTERS)
    delimiter = separator or _NO_SEPARATOR
    return csv.reader(
        map(prepared, lines), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
