"""Text as records: lists of cells. The csv module does the splitting."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice, repeat

from ..lloyd import KMeansError
from .text import MAX_LINE

Record = list[str]
SPACES, ONE_COLUMN = " ", ""  # two of the separators


def records_of(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Record]:
    csv.field_size_limit(2 * MAX_LINE)
    lines = map(str.replace, lines, repeat("\0"), repeat(" "))  # csv refuses NUL before 3.11
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    else:  # a line of spaces is a blank line, not an empty cell
        lines = map(str.lstrip, lines, repeat(" "))
    return csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=True, strict=strict)


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike with `splitlines`, only CR and LF end one."""
    return StringIO(text.removeprefix("\ufeff"), newline="").readlines()


def all_records(text: str, separator: str) -> list[Record]:
    lines = lines_of(text)
    records = list(records_of(lines, separator))
    if len(records) < len(lines):  # a cell spans lines: make sure that no stray quote ate rows
        for i, (_, source) in enumerate(with_sources(text, separator)):
            try:
                if len(source) > 1:
                    list(records_of(source, separator, strict=True))
            except csv.Error:
                line = line_of(text, separator, i)
                raise KMeansError(f"line {line} opens a quote and does not close it") from None
    return records


def with_sources(text: str, separator: str) -> Iterator[tuple[Record, list[str]]]:
    """Each record, and the very lines that it was read from."""
    source: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines_of(text):
            source.append(line)
            yield line

    for record in records_of(feed(), separator):
        yield record, source
        source = []


def line_of(text: str, separator: str, record: int) -> int:
    """The line, from 1, on which this record starts."""
    return 1 + sum(len(lines) for _, lines in islice(with_sources(text, separator), record))


def is_filler(record: Record, separator: str) -> bool:
    """Whether this is a blank row, a code fence or a comment."""
    if record == [""]:  # a pair of quotes: pandas writes a lone missing value so
        return separator != ONE_COLUMN
    text = "".join(record).strip()
    if separator == SPACES and text.startswith("#"):
        return record[0] == "#"
    if len(record) == 1 and text.startswith("#"):
        return separator != ONE_COLUMN or text[:2] in ("#", "# ")  # #N/A is a cell
    return not text or (text.startswith("```") and not any(record[1:]))
