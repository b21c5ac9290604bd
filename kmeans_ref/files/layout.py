"""What separates the cells, and which row looks like a header: judged from the first rows."""

from __future__ import annotations

import re
from collections import Counter

from ..inputs import KMeansError
from .numerals import is_missing, is_number, numeral
from .records import ONE_COLUMN, SPACES, Record, is_filler, lines_of, records_of
from .text import quoted

SEPARATORS = ("\t", ";", "|", ",", SPACES, ONE_COLUMN)  # the earlier wins a draw
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 3_000_000


def find_layout(text: str, decimal: str | None, header: bool | None) -> Layout:
    """Try each separator that occurs in the first lines, and keep the one that explains most."""
    lines = lines_of(text[:SAMPLE_CHARACTERS])
    if len(text) > SAMPLE_CHARACTERS:
        del lines[-1]  # it is cut off
    preamble = next((i for i, line in enumerate(lines) if line.strip()[:1] not in "#"), 0)
    head = "".join(lines[: preamble + SAMPLE_ROWS])
    if told := re.match(r'"?sep=([\t;,|])"?[\t;,|]*(?=[\r\n])', head):  # a line for Excel
        return Layout(" " + head[told.end() :], told[1])
    occurs = head.replace("\t", " \t")
    layouts = {sep: Layout(head, sep) for sep in SEPARATORS if sep in occurs}
    if "," in layouts and (loser := _comma_or_one_column(layouts, decimal)) is not None:
        del layouts[loser]
    most = max(len(layout.data) for layout in layouts.values())
    enough = [layout for layout in layouts.values() if 2 * len(layout.data) >= most]
    best = max(enough, key=lambda layout: layout.merit(header))
    if best.header is None and best.separator in (",", SPACES) and {",", SPACES} <= set(layouts):
        return _comma_or_spaces(layouts[","], layouts[SPACES], decimal) or best
    return best


def _comma_or_spaces(comma: Layout, spaces: Layout, decimal: str | None) -> Layout | None:
    """Without a header, Shop 1,5 can be cut at either. If so, return the one that is meant."""
    cells = [cell for i in spaces.data for cell in spaces.records[i] if "," in cell]
    if spaces.data != comma.data or spaces.width < 2 or not all(numeral(c, ",") for c in cells):
        return None
    if not cells or (comma.width > 2 and not any(spaces.words[i] for i in spaces.data)):
        return None  # 1,5 2,5 is plainly two numbers
    if decimal is None:
        raise _one_or_two(cells[0])
    return spaces if decimal == "," else comma


def _one_or_two(cell: str) -> KMeansError:
    return KMeansError(
        f"{quoted(cell)} may be one number or two; pass --decimal , for one, or --decimal . for two"
    )


def _comma_or_one_column(layouts: dict[str, Layout], decimal: str | None) -> str | None:
    """A line such as 1,5 is one number or two. Return the reading that is ruled out, if one is."""
    one, two = layouts[ONE_COLUMN], layouts[","]
    if not one.data or not set(one.data) >= set(two.data):
        return ONE_COLUMN
    cells = [one.records[i][0] for i in one.data]
    if decimal:
        return "," if all(numeral(cell, decimal) for cell in cells) else ONE_COLUMN
    if two.width == 2 and (one.header is None or two.header is not None):
        # "Weight, kg" above 71,5 may be one name, and the 05 of 1,05 is hardly a number.
        with_unit = two.header is not None and ", ".join(two.records[two.header]) in one.head
        if with_unit or any(re.search(r",0\d", cell) for cell in cells):
            raise _one_or_two(max(cells, key=len))
    return None


class Layout:
    """The first records under one separator. Rows are indices into `records`."""

    def __init__(self, head: str, separator: str) -> None:
        self.head, self.separator = head, separator
        records = records_of(lines_of(head), separator)
        self.records = [[cell.strip() for cell in record] for record in records]
        self.rows = [i for i, row in enumerate(self.records) if not is_filler(row, separator)]
        # In each record, the places that hold a number, and those that hold other text.
        self.numbers = [{j for j, c in enumerate(row) if is_number(c)} for row in self.records]
        self.words = [
            {j for j, cell in enumerate(row) if j not in numbers and not is_missing(cell)}
            for row, numbers in zip(self.records, self.numbers)
        ]
        numbers = Counter(j for i in self.rows for j in self.numbers[i])
        words = Counter(j for i in self.rows if self.numbers[i] for j in self.words[i])
        self.numeric = {j for j in numbers if numbers[j] >= words[j]}  # the columns of numbers
        self.data = [i for i in self.rows if self.numbers[i] & self.numeric]  # rows with some
        widths = Counter(len(self.records[i]) for i in self.data or self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.header = self._find_header()
        # Where the data starts if there is no header: NA counts, as a number does.
        self.start = min([*self.data, *filter(self._is_all_missing, self.rows)] or self.rows or [0])

    def names(self, i: int) -> Record:
        """Record i as a header."""
        first, *others = self.records[i]
        names = [first.removeprefix("# "), *others]  # NumPy writes its header as a comment
        if self.separator == SPACES and first == "#":
            names = others
        return (
            ["", *names] if len(names) == self.width - 1 and self._has_row_names(first) else names
        )

    def merit(self, header: bool | None) -> tuple[bool, ...]:
        """How well the separator explains the text, the weightiest sign first."""
        words = {self.records[i][j] for i in self.data for j in self.words[i]}
        if self.separator == SPACES:  # a word with a comma in it points to another separator
            intact = not any(re.search("[,;|]", word) for word in words)
        else:  # and so does the "5 2" that commas cut out of 1,5 2,5
            cut = re.compile(r"[\d.+-]+( +[\d.+-]+)+").fullmatch
            intact = self.separator != "," or not any(map(cut, words))
        split = self.width > 1
        names = [] if self.header is None else self.names(self.header)
        named = len(names) >= self.width
        foreign = self.separator in (",", SPACES) and re.search("[\t;|]", "".join(names))
        return (
            split or self.separator == ONE_COLUMN,
            split and named and not foreign and (intact or self.separator != SPACES),
            named or header is False or self.start - 1 not in self.rows,  # no stray line above
            split and intact and all(len(self.records[i]) == self.width for i in self.data),
        )

    def _find_header(self) -> int | None:
        """The fullest row above the data that has words where the data has numbers."""
        surely_data = (i for i in self.data if 0 in self.numbers[i] or self._is_complete(i))
        end = next(surely_data, self.data[0] if self.data else len(self.records))
        return max(filter(self._could_be_header, range(end)), key=self._rank, default=None)

    def _is_complete(self, i: int) -> bool:
        """Unlike a title, such as "Year,2024"."""
        return self.numbers[i] >= self.numeric and 2 * sum(map(bool, self.records[i])) > self.width

    def _is_all_missing(self, i: int) -> bool:
        cells = [cell for j, cell in enumerate(self.records[i]) if j in self.numeric]
        marked = any(cells) or self.records[i] == [""]  # blanks alone may follow a title
        return len(self.records[i]) == self.width and marked and all(map(is_missing, cells))

    def _could_be_header(self, i: int) -> bool:
        record = self.records[i]
        comment = record and record[0].startswith("#") and ":" not in "".join(record)
        if not (i in self.rows or comment) or self.numbers[i] & self.numeric:
            return False
        names = self.names(i)
        if (self.separator == SPACES or i not in self.rows) and len(names) != self.width:
            return False
        words = {j for j, name in enumerate(names) if not is_missing(name) or name == "Na"}
        set_apart = i + 1 not in self.rows and (self.numeric - words - {0} or self._is_phrase(i))
        alone = words == {0} and any(any(self.records[row][1:]) for row in self.data)
        is_title = alone or (set_apart and self.width > 1)
        return bool(words & self.numeric or not self.data) and not is_title

    def _rank(self, i: int) -> tuple[int, bool, bool, bool]:
        """Of equally full rows the first is the header, unless it looks like a title."""
        above_words = i + 1 in self.rows and not re.search(r"\d", "".join(self.records[i + 1]))
        filled = sum(map(bool, self.names(i)[: self.width]))
        return filled, i in self.rows, i + 1 in self.rows, not (self._is_phrase(i) and above_words)

    def _is_phrase(self, i: int) -> bool:
        """Such as "Sales report", which can pass for one name, or for two between spaces."""
        text = " ".join(self.records[i])
        sentence = self.separator == SPACES and text == text.capitalize()
        return " " in text and (sentence or self.separator == ONE_COLUMN)

    def _has_row_names(self, first_name: str) -> bool:
        """R writes row names first, and no name above them. pandas may write a space there."""
        firsts = [self.records[i][0] for i in self.data]
        if not firsts or len(set(firsts)) < len(firsts):
            return False
        indented = self.separator == SPACES and re.match(rf" +{re.escape(first_name)}", self.head)
        if indented or f'\n"{firsts[-1]}"' in self.head:
            return 0 not in self.numeric or firsts[-1].isdigit()
        counting = firsts == [str(i + 1) for i in range(len(firsts))]
        return self.separator in ("\t", SPACES) and (counting or 0 not in self.numeric)
