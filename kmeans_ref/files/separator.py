"""What separates the cells: try each candidate on the first lines, and keep the best."""

from __future__ import annotations

import re

from ..lloyd import KMeansError
from .header import find_header, names_in
from .layout import Layout
from .numerals import numeral
from .records import ONE_COLUMN, SPACES, lines_of
from .text import quoted

SEPARATORS = ("\t", ";", "|", ",", SPACES, ONE_COLUMN)  # the earlier wins a draw
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 3_000_000


def find_layout(text: str, decimal: str | None, header: bool | None) -> Layout:
    head = _head(text)
    if told := re.match(r'"?sep=([\t;,|])"?[\t;,|]*(?=[\r\n])', head):  # a line for Excel
        return Layout(" " + head[told.end() :], told[1])
    spaced = head.replace("\t", " \t")  # a tab also counts as a space
    layouts = {sep: Layout(head, sep) for sep in SEPARATORS if sep in spaced}
    if "," in layouts:
        _settle_comma_or_one_column(layouts, decimal)
    most = max(len(layout.data) for layout in layouts.values())
    candidates = [layout for layout in layouts.values() if 2 * len(layout.data) >= most]
    best = max(candidates, key=lambda layout: _merit(layout, header))
    if best.separator in (",", SPACES) and "," in layouts and SPACES in layouts:
        return _comma_or_spaces(best, layouts[","], layouts[SPACES], decimal)
    return best


def _head(text: str) -> str:
    """The first lines, not counting comments at the top."""
    lines = lines_of(text[:SAMPLE_CHARACTERS])
    if len(text) > SAMPLE_CHARACTERS:
        del lines[-1]  # it is cut off
    comments = next((i for i, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), 0)
    return "".join(lines[: comments + SAMPLE_ROWS])


def _merit(layout: Layout, header: bool | None) -> tuple[bool, ...]:
    """How well a separator explains the text, the weightiest sign first."""
    top = find_header(layout)
    names = [] if top is None else names_in(layout, top)
    splits, named, miscut = layout.width > 1, len(names) >= layout.width, _is_miscut(layout)
    other_separator = layout.separator in (",", SPACES) and re.search("[\t;|]", "".join(names))
    sound_header = named and not other_separator and not (miscut and layout.separator == SPACES)
    stray_line = not named and header is not False and layout.start - 1 in layout.rows
    return (
        splits or layout.separator == ONE_COLUMN,
        splits and sound_header,
        not stray_line,
        splits and not miscut and not layout.ragged,
    )


def _is_miscut(layout: Layout) -> bool:
    """Whether a cell points to another separator: "a,1" between spaces, or "5 2" between commas."""
    words = _unquoted(layout, layout.words)
    if layout.separator == SPACES:
        return any(re.search("[,;|]", word) for word in words)
    return layout.separator == "," and any(re.fullmatch(r"[\d.+-]+( +[\d.+-]+)+", w) for w in words)


def _unquoted(layout: Layout, places: list[set[int]]) -> list[str]:
    """The data's cells at these places, but for those in quotes, which may hold anything."""
    cells = ((i, layout.records[i][j]) for i in layout.data for j in sorted(places[i]))
    return [cell for i, cell in cells if f'"{cell}"' not in layout.lines[i]]


def _settle_comma_or_one_column(layouts: dict[str, Layout], decimal: str | None) -> None:
    """A line such as 1,5 is one number or two. Remove a reading that is ruled out, or ask."""
    one, two = layouts[ONE_COLUMN], layouts[","]
    cells, top = [one.records[i][0] for i in one.data], find_header(two)
    if not cells or not set(one.data) >= set(two.data):
        del layouts[ONE_COLUMN]
    elif decimal:
        del layouts["," if all(numeral(cell, decimal) for cell in cells) else ONE_COLUMN]
    elif top in one.data:  # the comma would cut a number such as (1,50) into two names
        del layouts[","]
    elif two.width == 2 and (top is not None or find_header(one) is None):
        name_and_unit = top is not None and ", ".join(two.records[top]) in two.lines[top]
        leading_zero = any(re.search(r",0\d", cell) for cell in cells)  # the 05 of 1,05
        if name_and_unit or leading_zero or (top is None and two.ragged):
            raise _one_or_two(max(cells, key=lambda cell: ("," in cell, len(cell))))


def _comma_or_spaces(best: Layout, comma: Layout, spaces: Layout, decimal: str | None) -> Layout:
    """A line such as "Shop 1,5" can be cut at either. A header tells which, or else ask."""
    if _loses_rows(comma, spaces):
        return spaces
    cells = _unquoted(spaces, spaces.numbers) + _unquoted(spaces, spaces.words)
    cells = [cell for cell in cells if "," in cell]
    all_decimal = cells and all(numeral(cell, ",") for cell in cells)
    if not all_decimal or spaces.width < 2 or 2 * len(spaces.data) < len(comma.data):
        return best
    top = find_header(comma)
    if top is not None and top not in spaces.data and not comma.ragged:
        return best
    if find_header(spaces) is not None or spaces.data != comma.data or comma.ragged:
        return spaces
    if comma.width > 2 and not any(spaces.words[i] for i in spaces.data):
        return spaces  # 1,5 2,5 is plainly two numbers
    if decimal is None:
        raise _one_or_two(cells[0])
    return spaces if decimal == "," else comma


def _loses_rows(comma: Layout, spaces: Layout) -> bool:
    """Whether commas, by cutting 1,200.50 in two, would take a regular table's top for titles."""
    top = find_header(spaces)
    if top is None or "," in spaces.lines[top] or spaces.ragged or spaces.width < 2:
        return False
    return len(comma.data) < len(spaces.data) or comma.start > spaces.start


def _one_or_two(cell: str) -> KMeansError:
    return KMeansError(
        f"{quoted(cell)} may be one number or two; pass --decimal , for one, or --decimal . for two"
    )
