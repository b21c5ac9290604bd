"""Read a file as named columns of text.

No line with text is dropped in silence. It becomes a row or the header, is mentioned in a note, or
raises an error.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from ..arrays import MAX_CELLS
from ..disk import limit_cells
from ..figures import counted
from ..lloyd import KMeansError
from ..text import quoted
from .header import find_header, is_header, is_subheading, names_in
from .numerals import is_missing, is_number
from .options import Options
from .rows import SPACES, Layout, is_closed, plain_columns, split, whole_rows
from .separator import find_layout

BATCH = 5000  # This many rows are cut at once, so that they stay in the processor's cache.
_TOP_COMMENT = re.compile(r"#+\s|#\D*$|#[^\t;|, ]*$|\s*$")
_FOR_EXCEL = re.compile(r'"?sep=([\t;,|])"?[\t;,|]*\s*')
_OPEN_QUOTE = "line {} opens a quote and does not close it; close it there, or remove it"


@dataclass
class Sheet:
    """A file's text and where the table lies in it, kept to cite lines and to write them back."""

    name: str
    encoding: str = "utf-8"
    separator: str = ","
    byte_order_mark: str = ""
    above: list[str] = field(default_factory=list)  # These top lines were set aside unread.
    # These are all the other lines. A row with a line break inside quotes is one entry.
    lines: list[str] = field(default_factory=list)
    starts: Sequence[int] = ()  # Each of `lines` starts on this line of the file, after `above`.
    header: int | None = None  # This, `rows` and `data` are indices into `lines`.
    rows: Sequence[int] = ()  # These lines get a label or NA.
    data: Sequence[int] = ()  # These rows are neither blank nor comments.
    names: list[str] = field(default_factory=list)  # A column without a name has "".
    # Each column has a cell for each row in `data`.
    columns: list[Sequence[str]] = field(default_factory=list)
    # If the format declares types, this has those of the text columns.
    declared: dict[int, str] | None = None
    # This counts the cells of lines whose width may differ from the table's.
    lengths: dict[int, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def line(self, i: int) -> int:
        """Return the line number in the file of `lines[i]`."""
        return self.starts[i] + len(self.above) + 1

    def place(self, i: int) -> str:
        return f"line {self.line(i)}" if self.starts else f"row {i + 1}"

    def cite(self, i: int) -> str:
        return f"line {self.line(i)} ({quoted(self.lines[i].strip())})"


def read_sheet(name: str, lines: list[str], options: Options) -> Sheet:
    mark = "\ufeff" if lines and lines[0].startswith("\ufeff") else ""
    lines[:1] = [line.removeprefix(mark) for line in lines[:1]]
    top = options.skip
    if told := _FOR_EXCEL.fullmatch("".join(lines[top : top + 1])):
        top, options = top + 1, replace(options, separator=options.separator or told[1])
    # Set the comments at the top aside, except the last few, since one of them may be the header.
    comments = next((i for i in range(top, len(lines)) if not _TOP_COMMENT.match(lines[i])), top)
    start = max(top, comments - 20)
    start = max([start, *(i + 1 for i in range(start, comments) if lines[i].count('"') % 2)])
    body = lines[start:]

    layout = find_layout(body, options)
    if not layout.rows:
        raise KMeansError(f"{name} is empty; it needs numbers near its top, or after --skip")
    _limit_size(name, body, layout)
    sheet = Sheet(name, options.encoding, layout.separator, mark, lines[:start])
    sheet.lines, sheet.starts = whole_rows(body, layout.separator)
    _refuse_stray_quotes(sheet, layout)
    if start > top:
        sheet.notes.append(f"left out the comments on lines {top + 1} to {start}")
    _find_rows(sheet, layout, _find_top(sheet, layout, options))
    if sheet.header is None and options.header is None:
        _refuse_counts(sheet, layout)
    _cut_into_columns(sheet)
    return sheet


def _limit_size(name: str, lines: list[str], layout: Layout) -> None:
    """Refuse a file with too many cells before making any.

    Later rows may be wider than the first.
    """
    limit_cells(name, len(lines) * layout.width)
    if layout.separator and sum(map(len, lines)) > MAX_CELLS:
        parts = map(str.split, lines, repeat(layout.separator.strip(" ") or None))
        limit_cells(name, sum(map(len, parts)) - len(lines))


def _refuse_stray_quotes(sheet: Sheet, layout: Layout) -> None:
    """Refuse a quoted cell that is never closed, or that takes in lines which look like rows."""

    def could_be_row(cells: list[str]) -> bool:
        # Text may hold separators, so count the places from both ends of the row.
        extra = len(cells) - layout.width
        for shift in {0, extra} if extra >= 0 else ():
            placed = [cells[j + shift] for j in layout.numeric if j < layout.width]
            filled = [cell for cell in placed if not is_missing(cell)]
            if filled and all(map(is_number, filled)):
                return True
        return False

    starts, separator = sheet.starts, sheet.separator
    for i, text in enumerate(sheet.lines if starts[-1] > len(sheet.lines) else ()):
        if starts[i + 1] - starts[i] > 1:
            unquoted = re.sub(r'(?<!\S)"(?!\S)', "ditto", text).replace('"', "")
            rows_within = sum(map(could_be_row, split(unquoted.splitlines(), separator)))
            whole = text[:2] != "# " and could_be_row(split([text], separator)[0])
            is_sound = is_closed(text, separator) or is_closed(text.replace('\\"', ""), separator)
            if rows_within > whole or not is_sound:
                raise KMeansError(_OPEN_QUOTE.format(sheet.line(i)))
    # The last line may be a footnote, whose quotes nothing else checks.
    if len(split([sheet.lines[-1], ""], separator)) < 2:
        raise KMeansError(_OPEN_QUOTE.format(sheet.line(len(sheet.lines) - 1)))


def _find_top(sheet: Sheet, layout: Layout, options: Options) -> int:
    """Settle the header, and return the line at which the data starts."""
    top, header = find_header(layout), options.header
    expect_none = options.fitted and "".join(options.columns or ()).isdigit()
    if top is None or (header is False and top not in layout.rows):
        top = _first_row(layout)
        header = header if top in layout.data else bool(header)
    if header is None and (header := is_header(layout, top, expect_none)) is None:
        raise KMeansError(
            f"{sheet.cite(top)} may be column names or data; pass --header or --no-header, "
            f"or --skip {sheet.line(top + 1) - 1} if it is a title"
        )
    _note_left_out(sheet, range(top), "at the top")
    if not header:
        sheet.names = [str(j + 1) for j in range(layout.width)]
        return top
    sheet.header, sheet.names = top, names_in(layout, top)
    if len(sheet.names) > len(layout.lines[top].cells) and layout.lines[top].text[0] not in ' "':
        sheet.notes.append("the header is one name short, so the first column is read as row names")
    if top + 1 not in layout.rows or not is_subheading(layout, top + 1):
        return top + 1
    sheet.notes.append(f"left out {sheet.cite(top + 1)} as part of the header")
    return top + 2


def _first_row(layout: Layout) -> int:
    """Return the first row of a table that has no words for a header.

    A row of NA counts as data.
    """
    for i in layout.rows:
        line = layout.lines[i]
        are_gaps = len(line.cells) == layout.width and not line.words & layout.numeric
        is_padding = not any(cell for j, cell in enumerate(line.cells) if j in layout.numeric)
        if i in layout.data or (are_gaps and (layout.width == 1 or not is_padding)):
            return i
    return layout.rows[0]


def _find_rows(sheet: Sheet, layout: Layout, start: int) -> None:
    """Set the sheet's `rows` and `data`.

    They end where only blanks, comments and sentences follow.
    """
    lines, end = sheet.lines, len(sheet.lines)
    for i in reversed(range(start, end)):
        line = layout.line(lines[i])
        is_row, is_wide = layout.is_row(line), len(line.cells) == layout.width
        text = line.text if sheet.separator == SPACES else "".join(line.cells[:1])
        is_sentence = 0 in line.words and len(text.split()) > 1 and layout.width > 1
        has_data = any(j < len(sheet.names) for j in line.numbers & layout.numeric)
        if is_row and (has_data or not is_sentence):
            break
        if not is_row or not is_wide:  # A line of full width may be a row with gaps.
            end = i

    # For speed, look closely only at lines that are blank or start with "#": they sort before "$".
    heads = map(str.lstrip, lines[start:end], repeat(' "' + sheet.separator))
    suspects = [i for i, head in enumerate(heads, start) if head < "$"]
    others = {i for i in suspects if not layout.is_row(layout.line(lines[i]))}
    sheet.rows = sheet.data = range(start, end)
    if len(others) == len(sheet.rows):
        raise KMeansError(f"{sheet.name} has a header, but no data rows")
    # An empty line is not a row, except amid a single column, where it is a missing value.
    if others:
        sheet.data = [i for i in sheet.rows if i not in others]
        amid = {i for i in others if layout.width == 1 and i > sheet.data[0]}
        amid.update(i for i in others if layout.line(lines[i]).cells)
        sheet.rows = sorted([*sheet.data, *amid])
        if amid:
            what, first = counted(len(amid), "blank or comment line"), sheet.place(min(amid))
            sheet.notes.append(f"left out {what} amid the data, first on {first}")
    _note_left_out(sheet, range(end, len(lines)), "at the end")


def _note_left_out(sheet: Sheet, lines: Sequence[int], where: str) -> None:
    if lines := [i for i in lines if sheet.lines[i].strip(" \r\n")]:
        what = counted(len(lines), "line")
        sheet.notes.append(f"left out {what} {where}, from {sheet.cite(lines[0])}")


def _refuse_counts(sheet: Sheet, layout: Layout) -> None:
    """Refuse a first row that may be the number of rows and columns, as some formats have it."""
    first, others = sheet.rows[0], len(sheet.data) - 1
    cells = layout.lines[first].cells
    counts = len(cells) != layout.width or sorted(cells) == sorted(map(str, (others, layout.width)))
    if counts and others > 2 and str(others) in cells[:2] and all(map(str.isdigit, cells)):
        raise KMeansError(
            f"{sheet.cite(first)} may count the {others:,} rows below it; pass "
            f"--skip {sheet.line(first)} to leave it out, or --no-header if it is data"
        )


def _cut_into_columns(sheet: Sheet) -> None:
    limit_cells(sheet.name, len(sheet.data) * len(sheet.names))
    columns: list[list[str]] = [[] for _ in sheet.names]
    for first in range(0, len(sheet.data), BATCH):
        batch = sheet.data[first : first + BATCH]
        lines = [sheet.lines[i] for i in batch]
        parts = plain_columns(lines, sheet.separator, len(columns))
        for column, part in zip(columns, parts or zip(*_fitted(sheet, batch, lines))):
            column += part
    sheet.columns = list(columns)


def _fitted(sheet: Sheet, batch: Sequence[int], lines: list[str]) -> list[list[str]]:
    """Cut these lines into cells, filling short rows with blanks. Extra cells must be blank."""
    *rows, _ = split([*lines, ""], sheet.separator)  # An open quote takes in the added line.
    if len(rows) < len(lines):
        stray = next(i for i in batch if len(split([sheet.lines[i], ""], sheet.separator)) < 2)
        raise KMeansError(_OPEN_QUOTE.format(sheet.line(stray)))
    width = len(sheet.names)
    for i, cells in zip(batch, rows) if set(map(len, rows)) != {width} else ():
        sheet.lengths[i] = len(cells)
        if "".join(cells[width:]).strip() or (len(cells) < width and sheet.separator == SPACES):
            advice = "put quotes around a cell that holds the separator"
            if sheet.separator == SPACES:  # With spaces, we cannot tell which cell is absent.
                advice = "write NA for a blank, and quote text with spaces"
            raise KMeansError(
                f"{sheet.cite(i)} has {counted(len(cells), 'cell')}, but the table has "
                f"{counted(width, 'column')}; {advice}, or see --separator and --skip"
            )
        cells[width:] = [""] * (width - len(cells))
    return rows
