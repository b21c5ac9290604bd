"""The file that was read, with a cluster column added and all else as it was."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..lloyd import KMeansError
from .columns import distinct_names
from .numerals import is_number
from .records import SPACES, with_sources
from .sheet import Sheet


def labelled(sheet: Sheet, labels: Sequence[int | None]) -> bytes:
    """Add one label to each data row. The rest is copied, so quotes and line ends survive."""
    separator = sheet.separator
    if not separator:  # one column: a bare comma in it is a decimal mark
        separator = ";" if "," in re.sub(r'"[^"]*"', "", sheet.text) else ","
    blank = "NA" if separator == SPACES else ""
    added = {i: blank if label is None else str(label) for i, label in zip(sheet.rows, labels)}
    if sheet.header is not None:
        added[sheet.header] = distinct_names([*sheet.names, "cluster"])[-1]

    breaks = re.escape(" \t" if separator == SPACES else separator)
    cell = re.compile(rf'( *")((?:[^"]|"")*)([^{breaks}]*)|[^{breaks}]+')
    suspect = re.compile(rf'(?:^|[{breaks}"])\s*(?:[=@]|[-+](?![\d.,]+(?:[{breaks}]|$)))')
    pieces = ["\ufeff"] if sheet.text.startswith("\ufeff") else []
    for i, (record, lines) in enumerate(with_sources(sheet.text, sheet.separator)):
        source = "".join(lines)
        row = source.rstrip("\r\n")
        end = source[len(row) :]
        if suspect.search(row):
            row = cell.sub(_defused, row)
        if i in added:
            cells = len(sheet.names if i == sheet.header else record)
            row += separator * (1 + sheet.width - cells) + added[i]
        pieces.append(row + end)
    try:
        return "".join(pieces).encode(sheet.encoding, "surrogateescape")
    except UnicodeError:
        raise KMeansError(f"{sheet.name} is not {sheet.encoding} text; check --encoding") from None


def _defused(cell: re.Match[str]) -> str:
    """An apostrophe makes a spreadsheet show a cell as text, not run it as a formula."""
    opening, inside, rest = cell.groups() if cell[1] else ("", cell[0], "")
    text = (inside + rest[1:]).strip()
    if len(text) > 1 and text[0] in "=+-@" and not is_number(text):
        return f"{opening}'{inside}{rest}"
    return cell[0]
