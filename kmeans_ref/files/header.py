"""Rows near the top that may or may not be data."""

from __future__ import annotations

import re

from .layout import Layout
from .numerals import is_missing
from .records import SPACES

_SPOILED = re.compile(
    r"(?i)[-+]?inf(inity)?|#.*[!?]|.*\s\d+[.,]\d+|[-<>~]?[\d.,]*\d[^\d\s]?[\d.,]*"
)


def has_header(layout: Layout) -> bool | None:
    """None if the first row may well be either names or data."""
    if layout.header is None:
        return _numbers_are_names(layout)
    names = [name for j, name in enumerate(layout.names(layout.header)) if j in layout.numeric]
    return None if names and all(map(_SPOILED.fullmatch, names)) else True  # 98O, inf, #DIV/0!


def _numbers_are_names(layout: Layout) -> bool | None:
    if layout.start not in layout.data[:-1]:
        return False
    first, *others = (layout.records[i] for i in layout.data)
    places = sorted(layout.numbers[layout.start])
    cells = [first[j] for j in places]
    below = [row[j] for row in others for j in places if j < len(row)]
    counting = cells == [str(j) for j in range(len(cells))]  # what pandas calls unnamed columns
    years = all(map(_is_year, cells)) and not any(map(_is_year, below))
    blank_corner = not first[0] and all(row[0] for row in others)
    if blank_corner or layout.words[layout.start] & layout.numeric:
        return True if counting or years else None
    only_whole_row = all(map(str.isdigit, cells)) and not any(map(str.isdigit, below))
    if len(cells) == 1:
        doubt = only_whole_row and (years or (counting and len(below) > 2))
    else:
        doubt = years or (counting and layout.separator != SPACES)
    return None if doubt or (only_whole_row and len(cells) > 2 and len(others) > 2) else False


def is_units(layout: Layout, i: int) -> bool:
    """Whether record i has a unit, such as cm or (kg) or -, under numeric columns only."""
    if i not in layout.rows or layout.numbers[i] or len(layout.numeric) < 2:
        return False
    return all(
        j in layout.numeric and (cell == "-" or not (is_missing(cell) or cell[0] in "#0123456789"))
        for j, cell in enumerate(layout.records[i])
        if cell
    )


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))
