"""What separates the cells, and where the table starts. Both are judged from the first rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice

from .numerals import is_missing, is_number

Record = list[str]

SPACES, ONE_COLUMN = " ", ""
SEPARATORS = ("\t", ";", ",", "|", SPACES, ONE_COLUMN)  # the earlier wins a draw
SAMPLE_ROWS = 200


def lines_of(text: str) -> Iterable[str]:
    """Lines with their ends. Unlike `splitlines`, only CR and LF end one."""
    return StringIO(text, newline="")


def records_of(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Record]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=True, strict=strict)


def is_filler(record: Record, width: int) -> bool:
    """Whether this is a blank row, a code fence or a comment."""
    if record == [""]:  # a pair of quotes, as pandas writes a missing value that is alone
        return width > 1
    text = "".join(record).strip()
    if text.startswith("#"):
        return record[0] == "#" or record[0][:2] == "# " or len(record) < width
    return not text or text.startswith("```")


class Layout:
    """The first records under one separator. `header` and `start` count records from 0."""

    def __init__(self, head: str, separator: str) -> None:
        self.head, self.separator = head, separator
        self.records = [
            [cell.strip() for cell in record]
            for record in islice(records_of(lines_of(head), separator), SAMPLE_ROWS)
        ]
        self.rows = [i for i, record in enumerate(self.records) if not is_filler(record, 0)]
        self.numbers = [{j for j, c in enumerate(r) if is_number(c)} for r in self.records]
        self.data = [i for i in self.rows if self.numbers[i]]
        widths = Counter(len(self.records[i]) for i in self.data or self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        counts = Counter(j for i in self.data for j in self.numbers[i])
        words = Counter(j for i in self.data for j in self.words(i))
        self.numeric = {j for j in counts if counts[j] >= words[j]}
        self.data = [i for i in self.data if self.numbers[i] & self.numeric]
        self.header = self._find_header()
        # Without a header, a row whose numbers are all missing is data too.
        full = [i for i in self.rows if len(self.records[i]) == self.width and self._is_gap(i)]
        self.start = min(self.data[:1] + full[:1] or self.rows[:1] or [0])

    def words(self, i: int) -> set[int]:
        """The places in record i that hold text."""
        return {j for j, c in enumerate(self.records[i]) if not is_missing(c)} - self.numbers[i]

    def names(self, i: int) -> Record:
        """Record i as a header, with a name for each column."""
        names = list(self.records[i])
        if self.separator == SPACES and names[0] == "#" and len(names) != self.width:
            del names[0]  # NumPy writes its header as a comment
        names[:1] = [name.removeprefix("# ") for name in names[:1]]
        return ["", *names] if len(names) == self.width - 1 and self._has_row_names() else names

    def merit(self) -> tuple[bool, ...]:
        """How well the separator explains the text, the weightiest sign first."""
        rows = [self.records[i] for i in self.data]
        cells = {self.records[i][j] for i in self.data for j in self.words(i)}
        if self.separator == SPACES:  # words with commas in them point to another separator
            intact = not any("," in cell or ";" in cell for cell in cells)
        else:  # and so do two numbers in one cell
            intact = not any(re.fullmatch(r"[\d.+-]+(\s+[\d.+-]+)+", cell) for cell in cells)
        named = self.header is not None and len(self.names(self.header)) >= self.width
        split = self.separator != ONE_COLUMN
        return (
            bool(rows) and (not split or self.width > 1),
            named and split and (intact or self.separator != SPACES),
            named or self.start - 1 not in self.rows,  # no line just above is left unexplained
            split and intact and all(len(row) == self.width for row in rows) and self.width > 1,
        )

    def _find_header(self) -> int | None:
        """The fullest row above the data that has words where the data has numbers."""
        solid = (i for i in self.data if 0 in self.numbers[i] or self._is_complete(i))
        end = next(solid, self.data[0] if self.data else len(self.records))
        found = [i for i in range(end) if self._could_be_header(i)]
        return max(found, key=self._rank, default=None)

    def _is_complete(self, i: int) -> bool:
        record = self.records[i]
        return self.numbers[i] >= self.numeric and 2 * sum(map(bool, record)) > self.width

    def _is_gap(self, i: int) -> bool:
        marked = any(self.records[i][j] for j in self.numeric if j < self.width)
        return marked and not self.words(i) & self.numeric

    def _could_be_header(self, i: int) -> bool:
        record = self.records[i]
        if not any(record) or record[0].startswith("```") or self.numbers[i] & self.numeric:
            return False
        names = self.names(i)
        if (self.separator == SPACES or i not in self.rows) and len(names) != self.width:
            return False
        words = {j for j, name in enumerate(names) if not is_missing(name)}
        return bool(words & self.numeric or not self.data) and (self.width == 1 or any(words - {0}))

    def _rank(self, i: int) -> tuple[int, bool, bool, bool]:
        """Of equally full rows the first is the header, unless it looks like a title."""
        names = self.names(i)[: self.width]
        a_phrase = self.width == 1 and " " in names[0] and not any(map(str.isdigit, self._below(i)))
        return sum(map(bool, names)), i in self.rows, i + 1 in self.rows, not a_phrase

    def _below(self, i: int) -> str:
        return "".join(self.records[i + 1]) if i + 1 < len(self.records) else ""

    def _has_row_names(self) -> bool:
        """R writes row names first, and no name above them."""
        firsts = [self.records[i][0] for i in self.data]
        if not firsts or len(set(firsts)) < len(firsts):
            return False
        if re.search(f'[\r\n]"{re.escape(firsts[-1])}"', self.head) and firsts[-1].isdigit():
            return True
        counting = list(map(str, range(len(firsts) + 1)))
        named = 0 not in self.numeric or firsts in (counting[1:], counting[:-1])
        return named and (self.separator != "," or f'"{firsts[-1]}"' in self.head)


def find_layout(head: str, decimal: str | None, header: bool | None) -> Layout:
    """Try each separator that occurs in the first lines, and keep the best."""
    if told := re.match(r'"?sep=([\t;,|])"?[\t;,|]*[\r\n]', head):  # a line for Excel
        return Layout(head[told.end() - 1 :], told[1])
    occurs = head.replace("\t", " \t")
    layouts = [Layout(head, separator) for separator in SEPARATORS if separator in occurs]
    alone = layouts[-1]
    if decimal == "," and alone.data and len(alone.data) >= len(alone.rows) - 1:
        layouts = [layout for layout in layouts if layout.separator != ","]
    if header is False:
        return max(layouts, key=lambda layout: layout.merit()[::3])
    return max(layouts, key=Layout.merit)
