"""A file as named columns of text. Each line is a row, or is named in a note, or is an error."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from ..arrays import MAX_CELLS
from ..figures import counted
from ..lloyd import KMeansError
from .header import find_header, first_row, is_header, is_subheading, names_in
from .layout import Layout
from .options import Options
from .rows import SPACES, Cells, is_closed, joined, plain_columns, row_starts, split, stays_open
from .separator import find_layout
from .text import limit_cells, quoted

BATCH = 5000  # rows to cut at once: few enough to stay in the processor's cache
_TOP_COMMENT = re.compile(r"#+\s|#\D*$|#[^\t;|, ]*$|\s*$")
_FOR_EXCEL = re.compile(r'"?sep=([\t;,|])"?[\t;,|]*\s*')


@dataclass
class Sheet:
    """A file's text and the table's place in it: enough to cite a line, or to write it back."""

    name: str
    encoding: str = "utf-8"
    separator: str = ","
    byte_order_mark: str = ""
    above: list[str] = field(default_factory=list)  # lines that were set aside unread
    lines: list[str] = field(default_factory=list)  # the others; a quoted line break stays inside
    starts: Sequence[int] = ()  # how many lines of the file, after `above`, precede each of those
    header: int | None = None  # this and `rows` index `lines`
    rows: Sequence[int] = ()  # those that get a label or NA
    filled: Sequence[int] = ()  # which of the rows have cells: not the blank ones and comments
    names: list[str] = field(default_factory=list)  # "" where the header has none
    columns: list[Sequence[str]] = field(default_factory=list)  # a cell for each filled row
    declared: dict[int, str] | None = None  # the columns of text, if the format tells them
    width: int = 0  # with any empty columns at the end
    lengths: dict[int, int] = field(default_factory=dict)  # of lines with more or fewer cells
    notes: list[str] = field(default_factory=list)

    def line(self, i: int) -> int:
        """The number in the file of one of the `lines`."""
        return self.starts[i] + len(self.above) + 1

    def filled_lines(self) -> Sequence[int]:
        return (
            self.rows if len(self.filled) == len(self.rows) else [self.rows[i] for i in self.filled]
        )

    def place(self, row: int) -> str:
        """Where one of the `rows` stands."""
        return f"line {self.line(self.rows[row])}" if self.starts else f"row {row + 1}"

    def cite(self, i: int) -> str:
        return f"line {self.line(i)} ({quoted(self.lines[i].strip())})"

    def note_left_out(self, lines: Sequence[int], where: str) -> None:
        if lines := [i for i in lines if self.lines[i].strip(" \r\n")]:
            self.notes.append(
                f"left out {counted(len(lines), 'line')} {where}, from {self.cite(lines[0])}"
            )


def read_sheet(name: str, lines: list[str], options: Options) -> Sheet:
    mark = "\ufeff" if lines and lines[0].startswith("\ufeff") else ""
    lines[:1] = [line.removeprefix(mark) for line in lines[:1]]
    top = options.skip
    if told := _FOR_EXCEL.fullmatch("".join(lines[top : top + 1])):
        top, options = top + 1, replace(options, separator=options.separator or told[1])
    # The last comments may hold the header. Set the others aside, and any that opens a quote.
    comments = next((i for i in range(top, len(lines)) if not _TOP_COMMENT.match(lines[i])), top)
    start = max(top, comments - 20)
    start = max([start, *(i + 1 for i in range(start, comments) if lines[i].count('"') % 2)])
    body = lines[start:]

    layout = find_layout(body, options)
    sheet = Sheet(name, options.encoding, layout.separator, mark, lines[:start])
    _limit_size(name, body, layout)
    sheet.starts = row_starts(body, layout.separator)
    sheet.lines = joined(body, sheet.starts)
    _refuse_stray_quotes(sheet, layout)
    if not layout.rows:
        raise KMeansError(
            f"{name} is empty; it needs a row of numbers near its top, or after --skip"
        )
    if start > top:
        sheet.notes.append(f"left out the comments on lines {top + 1} to {start}")
    _find_rows(sheet, layout, _find_top(sheet, layout, options.header))
    if sheet.header is None and options.header is None:
        _refuse_counts(sheet, layout)
    cut_into_columns(sheet)
    return sheet


def _limit_size(name: str, lines: list[str], layout: Layout) -> None:
    """Count the cells before any is made, also those beyond the first rows' width."""
    limit_cells(name, len(lines) * layout.width)
    if layout.separator and sum(map(len, lines)) > MAX_CELLS:
        parts = map(str.split, lines, repeat(layout.separator.strip(" ") or None))
        limit_cells(name, sum(map(len, parts)) - len(lines))


def _refuse_stray_quotes(sheet: Sheet, layout: Layout) -> None:
    """A cell may span lines if its quote is closed, and the lines are not rows of their own."""
    starts, separator = sheet.starts, sheet.separator
    for i, text in enumerate(sheet.lines if starts[-1] > len(sheet.lines) else ()):
        if starts[i + 1] - starts[i] > 1:
            unquoted = re.sub(r'(?<!\S)"(?!\S)', "ditto", text).replace('"', "")
            rows_within = sum(map(layout.could_be_row, split(unquoted.splitlines(), separator)))
            whole = text[:2] != "# " and layout.could_be_row(split([text], separator)[0])
            if rows_within > whole or not is_closed(text, separator):
                raise _open_quote(sheet, i)
    if sheet.lines and stays_open(sheet.lines[-1], separator):
        raise _open_quote(sheet, len(sheet.lines) - 1)


def _open_quote(sheet: Sheet, i: int) -> KMeansError:
    return KMeansError(
        f"line {sheet.line(i)} opens a quote and does not close it; close it there, or remove it"
    )


def _find_top(sheet: Sheet, layout: Layout, header: bool | None) -> int:
    """Settle the header, and return the line at which the data starts."""
    found = find_header(layout)
    top = first_row(layout)
    if found is not None and (header is not False or found in layout.rows):
        top = found
    if header is None:
        header = is_header(layout, top) if top == found or top in layout.data else False
    if header is None:
        raise KMeansError(
            f"{sheet.cite(top)} may be column names or data; pass --header or --no-header, "
            f"or --skip {sheet.line(top + 1) - 1} if it is a title"
        )
    sheet.note_left_out(range(top), "at the top")
    if not header:
        sheet.names = [str(j + 1) for j in range(layout.width)]
        return top
    sheet.header, sheet.names = top, names_in(layout, top)
    if len(sheet.names) > len(layout.lines[top].cells) and layout.lines[top].text[0] not in ' "':
        sheet.notes.append("the header is one name short, so the first column is read as row names")
    if not is_subheading(layout, top + 1):
        return top + 1
    sheet.notes.append(f"left out {sheet.cite(top + 1)} as part of the header")
    return top + 2


def _find_rows(sheet: Sheet, layout: Layout, first: int) -> None:
    lines, start = sheet.lines, first
    for line in map(layout.line, lines[first:]):
        if layout.is_row(line) or (line.cells and not any(line.cells)):  # blank cells get NA
            break
        start += 1
    end = _end_of_table(layout, lines, start)
    if start == end:
        raise KMeansError(f"{sheet.name} has a header, but no data rows")
    sheet.note_left_out(range(first, start), "under the header")
    sheet.rows = range(start, end)

    # Blanks and "#" sort before "$", so the other lines need no closer look.
    heads = map(str.lstrip, lines[start:end], repeat(' "' + sheet.separator))
    suspects = [i for i, head in enumerate(heads, start) if head < "$"]
    others = {i for i in suspects if not layout.is_row(layout.line(lines[i]))}
    sheet.filled = range(len(sheet.rows))
    if others:  # an empty line has no cells, unless a row is one cell
        empty = {i for i in others if layout.width > 1 and not layout.line(lines[i]).cells}
        sheet.rows = [i for i in sheet.rows if i not in empty]
        sheet.filled = [row for row, i in enumerate(sheet.rows) if i not in others]
        if left := others - empty:
            what = counted(len(left), "blank or comment line")
            sheet.notes.append(
                f"left out {what} amid the data, first on line {sheet.line(min(left))}"
            )
    sheet.note_left_out(range(end, len(lines)), "at the end")


def _end_of_table(layout: Layout, lines: list[str], start: int) -> int:
    """Leave out the last lines that are blank, comments or sentences."""
    end = len(lines)
    for i in reversed(range(start, end)):
        line = layout.line(lines[i])
        if not layout.is_row(line):
            end = i
            continue
        words = len(line.words) if layout.separator == SPACES else len(line.cells[0].split())
        if words < 2 or 0 not in line.words or line.numbers & layout.numeric or layout.width == 1:
            break
        if len(line.cells) != layout.width:  # or it is a row with gaps, unless a blank is above it
            end = i
    return end


def _refuse_counts(sheet: Sheet, layout: Layout) -> None:
    """Some formats start with the number of rows and of columns."""
    first, others = sheet.rows[0], len(sheet.filled) - 1
    cells = layout.lines[first].cells
    counts = len(cells) != layout.width or sorted(cells) == sorted(map(str, (others, layout.width)))
    if counts and others > 2 and str(others) in cells[:2] and all(map(str.isdigit, cells)):
        raise KMeansError(
            f"{sheet.cite(first)} may count the {others:,} rows below it; pass "
            f"--skip {sheet.line(first)} to leave it out, or --no-header if it is data"
        )


def cut_into_columns(sheet: Sheet) -> None:
    sheet.width = width = len(sheet.names)
    limit_cells(sheet.name, len(sheet.filled) * width)
    columns: list[Cells] = [[] for _ in range(width)]
    filled = sheet.filled_lines()
    for first in range(0, len(filled), BATCH):
        batch = filled[first : first + BATCH]
        lines = [sheet.lines[i] for i in batch]
        parts = plain_columns(lines, sheet.separator, width) or zip(*_fitted(sheet, batch, lines))
        for column, part in zip(columns, parts):
            column += part
    sheet.columns = list(columns)


def _fitted(sheet: Sheet, batch: Sequence[int], lines: list[str]) -> list[Cells]:
    """A short row is filled with blanks. A long one may run over only with blanks."""
    rows, width = split([*lines, ""], sheet.separator), len(sheet.names)
    if len(rows) <= len(lines):
        stray = next(i for i in batch if stays_open(sheet.lines[i], sheet.separator))
        raise _open_quote(sheet, stray)
    rows.pop()
    for i, cells in zip(batch, rows) if set(map(len, rows)) != {width} else ():
        sheet.width, sheet.lengths[i] = max(sheet.width, len(cells)), len(cells)
        if "".join(cells[width:]).strip() or (len(cells) < width and sheet.separator == SPACES):
            advice = "put quotes around a cell that holds the separator"
            if sheet.separator == SPACES:  # there is no telling which cell is absent
                advice = "write NA for a blank, and quote text with spaces"
            raise KMeansError(
                f"{sheet.cite(i)} has {counted(len(cells), 'cell')}, but the table has "
                f"{counted(width, 'column')}; {advice}, or see --separator and --skip"
            )
        cells[width:] = [""] * (width - len(cells))
    return rows
