"""Where numbers and words stand in the first lines of a file, under one separator."""

from __future__ import annotations

from collections import Counter

from .numerals import is_missing, is_number
from .records import ONE_COLUMN, is_filler, with_sources


class Layout:
    """Rows are indices into `records`, and places are indices into a record."""

    def __init__(self, head: str, separator: str) -> None:
        self.separator = separator
        self.records: list[list[str]] = []
        self.lines: list[str] = []  # what each record was read from
        self.numbers: list[set[int]] = []  # in each record, the places that hold a number
        self.words: list[set[int]] = []  # and those that hold other text
        for record, source in with_sources(head, separator):
            cells = [cell.strip() for cell in record]
            filled = {j for j, cell in enumerate(cells) if not is_missing(cell)}
            numbers = {j for j in filled if is_number(cells[j])}
            self.records.append(cells)
            self.lines.append("".join(source).rstrip("\r\n"))
            self.numbers.append(numbers)
            self.words.append(filled - numbers)

        self.rows = [i for i, cells in enumerate(self.records) if not is_filler(cells, separator)]
        self.numeric = self._numeric_places()
        self.data = [i for i in self.rows if self.numbers[i] & self.numeric]
        widths = Counter(len(self.records[i]) for i in self.data or self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        # Where the data starts if there is no header: NA counts, as a number does.
        starts = self.data + [i for i in self.rows if self._is_all_missing(i)]
        self.start = min(starts or self.rows, default=0)

    @property
    def ragged(self) -> bool:
        return any(len(self.records[i]) != self.width for i in self.data)

    def _numeric_places(self) -> set[int]:
        """Where numbers are at least as common as words, in the rows that have any number."""
        numbers = Counter(j for i in self.rows for j in self.numbers[i])
        words = Counter(j for i in self.rows if self.numbers[i] for j in self.words[i])
        return {j for j in numbers if numbers[j] >= words[j]}

    def _is_all_missing(self, i: int) -> bool:
        if len(self.records[i]) != self.width:
            return False
        cells = [self.records[i][j] for j in self.numeric if j < self.width]
        # Blanks alone may be a title's padding, but one column has no padding.
        return (any(cells) or self.separator == ONE_COLUMN) and all(map(is_missing, cells))
