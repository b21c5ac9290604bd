"""A file as named columns of text."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from ..lloyd import KMeansError
from .header import find_header, has_header, is_subheading, names_in
from .layout import Layout
from .numerals import is_number
from .records import ONE_COLUMN, SPACES, Record, all_records, is_filler, line_of, lines_of
from .separator import find_layout
from .text import MAX_LINE, quoted, read_text, source_name

MAX_CELLS = 20_000_000


@dataclass
class Sheet:
    """A file's text and the table's place in it: enough to cite a line, or to write it back."""

    name: str
    text: str
    encoding: str
    separator: str
    header: int | None = None  # this and `rows` count records from 0
    rows: Sequence[int] = ()
    names: list[str] = field(default_factory=list)  # "" where the header has none
    width: int = 0  # with any empty columns at the end
    notes: list[str] = field(default_factory=list)

    def line(self, row: int) -> int:
        """The line of the file on which this data row starts."""
        return line_of(self.text, self.separator, self.rows[row])

    def cite(self, record: int) -> str:
        line = line_of(self.text, self.separator, record)
        return f"line {line} ({quoted(lines_of(self.text)[line - 1].strip())})"


def read_sheet(
    path: str, encoding: str, decimal: str | None, header: bool | None
) -> tuple[Sheet, list[list[str]]]:
    """Return the sheet and the cells of each column."""
    name, text = source_name(path), read_text(path, encoding)
    _refuse_other_formats(name, text)
    try:
        layout = find_layout(text, decimal, header)
        _refuse_too_many(name, max(text.count("\n"), text.count("\r")) * layout.width)
        records = all_records(text, layout.separator)
    except csv.Error:
        raise KMeansError(f"{name} has a cell of over {2 * MAX_LINE:,} characters") from None
    if not layout.rows:
        raise KMeansError(f"{name} is empty; it needs at least one row of numbers")
    sheet = Sheet(name, text, encoding, layout.separator)
    _find_rows(sheet, layout, records, _find_top(sheet, layout, header))
    return sheet, _columns(sheet, list(map(records.__getitem__, sheet.rows)))


def _find_top(sheet: Sheet, layout: Layout, header: bool | None) -> int:
    """Settle the header, and return the record at which the data starts."""
    found = find_header(layout)
    if header is None:
        header = has_header(layout, found)
    if header is None:
        line = sheet.cite(layout.start if found is None else found)
        raise KMeansError(f"{line} may be column names or data; pass --header or --no-header")
    top = layout.start
    if found is not None and (header or found in layout.rows):
        top = found
    if titles := [i for i in layout.rows if i < top]:
        sheet.notes.append(
            f"left out {len(titles)} line(s) at the top, from {sheet.cite(titles[0])}"
        )
    if not header:
        sheet.names = [str(j + 1) for j in range(layout.width)]
        return top
    sheet.header, sheet.names = top, names_in(layout, top)
    if not is_subheading(layout, top + 1):
        return top + 1
    sheet.notes.append(f"left out {sheet.cite(top + 1)} as part of the header")
    return top + 2


def _find_rows(sheet: Sheet, layout: Layout, records: list[Record], start: int) -> None:
    rows: Sequence[int] = range(start, len(records))
    body = records[start:]
    # A filler's first cell is blank or starts with # or `, so most files need no closer look.
    if not all(body) or {record[0].lstrip()[:1] for record in body} & {"", "#", "`"}:
        rows = [i for i in rows if not is_filler(records[i], sheet.separator)]
    end = _end_of_data(records, rows) if layout.width > 1 else len(rows)
    if not end:
        raise KMeansError(f"{sheet.name} has a header, but no data rows")
    if rest := rows[end:]:
        sheet.notes.append(f"left out {len(rest)} line(s) at the end, from {sheet.cite(rest[0])}")
    sheet.rows = rows[:end]
    if rows[end - 1] - rows[0] >= end:  # the rows are not consecutive
        _note_blank_rows(sheet, records)


def _note_blank_rows(sheet: Sheet, records: list[Record]) -> None:
    """Amid the data, a row of blank cells may be a row whose values are all missing."""
    amid = range(sheet.rows[0], sheet.rows[-1])
    blank = [i for i in amid if not "".join(records[i]).strip()]
    if sheet.separator != ONE_COLUMN:
        blank = [i for i in blank if records[i]]  # an empty line has no cells
    if blank:
        line = line_of(sheet.text, sheet.separator, blank[0])
        sheet.notes.append(f"left out {len(blank):,} blank row(s), first on line {line}")


def _end_of_data(records: list[Record], rows: Sequence[int]) -> int:
    """How many of the rows come before any footnotes."""
    end = len(rows)
    while end and _is_footnote(records[rows[end - 1]]):
        end -= 1
    # A spreadsheet pads a footnote as it does a row with gaps: only a blank row above tells which.
    for i in range(end, len(rows)):
        if len(records[rows[i]]) == 1 or (i > 0 and rows[i] > rows[i - 1] + 1):
            return i
    return len(rows)


def _is_footnote(record: Record) -> bool:
    first, *others = record
    return " " in first.strip() and not is_number(first) and not any(others)


def _columns(sheet: Sheet, body: list[Record]) -> list[list[str]]:
    """A short row is filled with blanks. A long one may run over only with blanks."""
    count, lengths = len(sheet.names), set(map(len, body))
    sheet.width = max(count, *lengths)
    _refuse_too_many(sheet.name, len(body) * sheet.width)
    if lengths != {count}:
        for i, record in zip(sheet.rows, body):
            if "".join(record[count:]).strip():
                raise _misfit(sheet, i, record, "put quotes around a cell that holds the separator")
            if len(record) < count and sheet.separator == SPACES:  # which cell is absent?
                raise _misfit(sheet, i, record, "write NA for a blank, and quote text with spaces")
            record.extend([""] * (count - len(record)))
    return [list(map(itemgetter(j), body)) for j in range(count)]


def _misfit(sheet: Sheet, i: int, record: Record, advice: str) -> KMeansError:
    return KMeansError(
        f"{sheet.cite(i)} has {len(record)} cell(s), but the table has {len(sheet.names)} "
        f"column(s); {advice}"
    )


def _refuse_too_many(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise KMeansError(
            f"{name} has over {MAX_CELLS:,} cells; fit a sample, then predict in parts"
        )


def _refuse_other_formats(name: str, text: str) -> None:
    if text.startswith(("PK\3\4", "\udcd0\udccf", "\x1f\udc8b", "PAR1\x15")):
        raise KMeansError(f"{name} is a workbook or an archive, not text; save it as CSV")
    if text.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise KMeansError(f"{name} is UTF-16 text; pass --encoding utf-16")
    for order, high_bytes in ("le", text[1:40:2]), ("be", text[0:40:2]):
        if high_bytes.count("\0") > max(1, 0.7 * len(high_bytes)):
            raise KMeansError(f"{name} looks like UTF-16 text; pass --encoding utf-16-{order}")
