"""A file as named columns of text."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from ..inputs import KMeansError
from .layout import SPACES, Layout, Record, find_layout, is_filler, lines_of, records_of
from .numerals import is_missing, is_number
from .text import MAX_LINE, quoted, read_text, source_name

MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Sheet:
    """A file's text and the table's place in it: enough to cite a line, or to write it back."""

    name: str
    text: str
    encoding: str
    separator: str
    header: int | None  # this and `rows` count records from 0
    rows: Sequence[int]
    names: list[str]  # "" where the header has none
    width: int  # with any empty columns at the end

    def line(self, row: int) -> int:
        """The line of the file on which this data row starts."""
        return _line(self.text, self.separator, self.rows[row])


def read_sheet(
    path: str, encoding: str, decimal: str | None, header: bool | None, notes: list[str]
) -> tuple[Sheet, list[list[str]]]:
    """Return the sheet and its columns, and add to `notes` what was left out."""
    name, text = source_name(path), read_text(path, encoding)
    _refuse_other_formats(name, text)
    csv.field_size_limit(2 * MAX_LINE)
    try:
        layout = find_layout(_head(text), decimal, header)
        if max(text.count("\n"), text.count("\r")) * layout.width > MAX_CELLS:
            raise KMeansError(f"{name} has over {MAX_CELLS:,} cells; cluster a sample of its rows")
        records = _all_records(text, layout.separator)
    except csv.Error:
        raise KMeansError(f"{name} has a cell of over {2 * MAX_LINE:,} characters") from None
    if not layout.rows:
        raise KMeansError(f"{name} is empty; it needs at least one row of numbers")

    def cite(i: int) -> str:
        shown = quoted(layout.separator.join(records[i]))
        return f"line {_line(text, layout.separator, i)} ({shown})"

    if header is None and layout.header is None:
        header = _numbers_are_names(layout, cite(layout.start))
    top = None if header is False else layout.start if layout.header is None else layout.header
    if header is False and layout.header in layout.rows and layout.width > 1:
        layout.start = min(layout.start, layout.header or 0)
    start = layout.start if top is None else top + 1
    if titles := [i for i in layout.rows if i < (start if top is None else top)]:
        notes.append(f"left out {len(titles)} line(s) above the table, from {cite(titles[0])}")
    if top is not None and _is_units(layout, start):
        notes.append(f"left out {cite(start)} as a row of units")
        start += 1

    names = [] if top is None else layout.names(top)
    rows = _data_rows(records, start, layout.width)
    while rows and layout.width > 1 and _is_footnote(records[rows[-1]]):
        notes.append(f"left out {cite(rows[-1])} below the table")
        rows = rows[:-1]
    if not rows:
        raise KMeansError(f"{name} has a header, but no data rows")
    body = list(map(records.__getitem__, rows))
    width = max(len(names), *set(map(len, body)))
    if len(body) * width > MAX_CELLS:
        raise KMeansError(f"{name} has over {MAX_CELLS:,} cells; cluster a sample of its rows")
    expected = len(names) or layout.width
    if set(map(len, body)) != {expected}:
        for i, record in zip(rows, body):
            short = len(record) < expected and layout.separator == SPACES  # which cell is absent?
            if short or "".join(record[expected:]).strip():
                raise KMeansError(
                    f"{cite(i)} has {len(record)} cells, but the table has {expected} columns; "
                    "mend it, with quotes around any cell that holds the separator"
                )
            record.extend([""] * (width - len(record)))
    names = names or [str(j + 1) for j in range(expected)]
    columns = [list(map(itemgetter(j), body)) for j in range(expected)]
    return Sheet(name, text, encoding, layout.separator, top, rows, names, width), columns


def with_sources(text: str, separator: str) -> Iterator[tuple[Record, list[str]]]:
    """Each record, and the very lines that it was read from."""
    lines: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines_of(text.removeprefix("\ufeff")):
            lines.append(line)
            yield line.replace("\0", " ")

    for record in records_of(feed(), separator):
        yield record, lines
        lines = []


def _line(text: str, separator: str, record: int) -> int:
    return 1 + sum(len(lines) for _, lines in islice(with_sources(text, separator), record))


def _parsable(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\0", " ")  # csv refuses NUL before Python 3.11


def _head(text: str) -> str:
    """The first whole lines."""
    head = _parsable(text[: 3 * MAX_LINE])
    return head if len(text) <= 3 * MAX_LINE else head[: max(head.rfind("\n"), head.rfind("\r"))]


def _refuse_other_formats(name: str, text: str) -> None:
    if text.startswith(("PK\3\4", "\udcd0\udccf", "\x1f\udc8b", "PAR1\x15")):
        raise KMeansError(f"{name} is a workbook or an archive, not text; save it as CSV")
    if text.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise KMeansError(f"{name} is UTF-16 text; pass --encoding utf-16")
    for order, high_bytes in ("le", text[1:40:2]), ("be", text[0:40:2]):
        if high_bytes.count("\0") > max(1, 0.7 * len(high_bytes)):
            raise KMeansError(f"{name} looks like UTF-16 text; pass --encoding utf-16-{order}")


def _all_records(text: str, separator: str) -> list[Record]:
    lines = list(lines_of(_parsable(text)))
    records = list(records_of(lines, separator))
    if len(records) < len(lines):  # a cell spans lines: make sure that no stray quote ate rows
        number = 1
        for _, source in with_sources(text, separator):
            try:
                if len(source) > 1:
                    list(records_of(map(_parsable, source), separator, strict=True))
            except csv.Error:
                raise KMeansError(f"line {number} opens a quote and does not close it") from None
            number += len(source)
    return records


def _data_rows(records: list[Record], start: int, width: int) -> Sequence[int]:
    rows = range(start, len(records))
    # A filler's first cell is blank or starts with # or `, so most files need no closer look.
    body = records[start:]
    if all(body) and not {c.lstrip()[:1] for c in map(itemgetter(0), body)} & {"", "#", "`"}:
        return rows
    return [i for i in rows if not is_filler(records[i], width)]


def _is_footnote(record: Record) -> bool:
    return len(record) == 1 and " " in record[0].strip() and not is_number(record[0])


def _is_units(layout: Layout, i: int) -> bool:
    """Whether record i has a unit, such as cm or (kg) or -, in the numeric columns only."""
    if i not in layout.rows or layout.numbers[i] or len(layout.numeric) < 2:
        return False
    cells = {j: cell for j, cell in enumerate(layout.records[i]) if cell}
    return all(
        j in layout.numeric and (cell == "-" or not (is_missing(cell) or cell[0].isdigit()))
        for j, cell in cells.items()
    )


def _numbers_are_names(layout: Layout, line: str) -> bool:
    """Whether a first row with numbers in it is a header. Where it may well be either, refuse."""
    if layout.start not in layout.data:
        return False
    first, *others = (layout.records[i] for i in layout.data)
    places = sorted(layout.numbers[layout.start])
    cells = [first[j] for j in places]
    below = [row[j] for row in others for j in places if j < len(row)]
    counting = cells == [str(j) for j in range(len(cells))]  # what pandas calls unnamed columns
    years = all(map(_is_year, cells)) and len(set(cells)) == len(cells)
    years = years and not any(map(_is_year, below))
    worded = bool(layout.words(layout.start) & layout.numeric)
    corner = not first[0] and all(row[0] for row in others)
    if (worded or corner) and (counting or years):
        return True
    odd = all(map(str.isdigit, cells)) and not any(map(str.isdigit, below))
    if len(cells) == 1:
        doubt = counting and odd and len(below) > 2
    else:
        doubt = years or (counting and layout.separator != SPACES) or (odd and len(below) > 8)
    if others and (worded or corner or doubt):
        raise KMeansError(f"{line} may be column names or data; pass --header or --no-header")
    return False


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))
