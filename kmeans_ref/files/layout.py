"""Where numbers and words stand in the first rows of a file, under one separator."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from .numerals import is_missing, is_number
from .rows import ONE_COLUMN, SPACES, joined, row_starts, split, tidy

_COMMENT = re.compile(r"```|#(?!\d|N/?A\b|[A-Z/0]+[!?])")  # but not #5, #N/A or #DIV/0!


class Line(NamedTuple):
    """A row of the file. A place is an index into its cells."""

    text: str
    cells: list[str]
    numbers: set[int]  # the places that hold a number
    words: set[int]  # and those that hold other text


class Layout:
    """`data` lists the rows that have a number in one of the `numeric` places."""

    def __init__(self, sample: list[str], separator: str, missing: Collection[str]) -> None:
        self.separator, self.missing = separator, missing
        self.line = lru_cache(maxsize=16)(self._line)  # blank lines can come by the million
        self.lines = list(map(self.line, joined(sample, row_starts(sample, separator))))

        # A place is numeric where, in rows with any number, numbers are as common as words.
        numbered = [line for line in self.lines if line.numbers and not self._is_remark(line)]
        numbers = Counter(j for line in numbered for j in line.numbers)
        words = Counter(j for line in numbered for j in line.words)
        self.numeric = {j for j in numbers if numbers[j] >= words[j]}

        self.rows = [i for i, line in enumerate(self.lines) if self.is_row(line)]
        self.data = [i for i in self.rows if self.lines[i].numbers & self.numeric]
        widths = Counter(len(self.lines[i].cells) for i in self.data or self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.ragged = len(widths) > 1

    def _line(self, text: str) -> Line:
        cells = list(map(tidy, split([text], self.separator)[0]))
        filled = {j for j, c in enumerate(cells) if not is_missing(c) and c not in self.missing}
        numbers = {j for j in filled if is_number(cells[j])}
        return Line(text.rstrip("\r\n"), cells, numbers, filled - numbers)

    def is_row(self, line: Line) -> bool:
        """Neither blank nor a comment. What has numbers where the table has them is no comment."""
        if not any(line.cells):  # pandas writes a lone missing value as a pair of quotes
            return self.separator == ONE_COLUMN and bool(line.cells)
        if self._is_remark(line):  # between spaces, "# 3 4" is a row, with or without its "#"
            return bool(line.numbers) and (self.numeric <= line.numbers or line.words == {0})
        return bool(line.numbers & self.numeric) or not _COMMENT.match(line.text.lstrip(' "'))

    def could_be_row(self, cells: list[str]) -> bool:
        """Whether the numeric places hold numbers or gaps, counted from either end."""
        extra = len(cells) - self.width
        for shift in {0, extra} if extra >= 0 else ():
            placed = [cells[j + shift] for j in self.numeric if j < self.width]
            filled = [cell for cell in placed if not is_missing(cell)]
            if filled and all(map(is_number, filled)):
                return True
        return False

    def _is_remark(self, line: Line) -> bool:
        return line.cells[0] == "#" and self.separator == SPACES
