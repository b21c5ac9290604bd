"""Which row names the columns, among titles above it and units below it."""

from __future__ import annotations

import re

from .layout import Layout
from .numerals import is_missing, numeral
from .records import ONE_COLUMN, SPACES

# Not a name, but a number gone wrong: inf, #DIV/0!, "ca. 1.5", 98O or <5.
_SPOILED = re.compile(
    r"(?i)[-+]?inf(inity)?|#.*[!?]|.*\s\d+[.,]\d+|[-<>~]?[\d.,]*\d[^\d\s]?[\d.,]*"
)


def find_header(layout: Layout) -> int | None:
    """The fullest row above the data that has words where the data has numbers."""
    surely_data = [i for i in layout.data if _is_surely_data(layout, i)]
    end = min(surely_data or layout.data, default=len(layout.records))
    candidates = [i for i in range(end) if _could_be_header(layout, i)]
    return max(candidates, key=lambda i: _rank(layout, i), default=None)


def names_in(layout: Layout, i: int) -> list[str]:
    """Record i as a header."""
    first, *others = [re.sub(r"\s*[\r\n]\s*", " ", cell) for cell in layout.records[i]]
    names = [first.removeprefix("# "), *others]  # NumPy writes its header as a comment
    if layout.separator == SPACES:
        aligned = re.split(r"  +", layout.lines[i].strip())  # then "unit cost" is one name
        if first == "#":
            names = others
        elif 1 < len(aligned) == layout.width < len(names):
            names = aligned
    if len(names) == layout.width - 1 and _has_row_names(layout, i):
        return ["", *names]
    return names


def has_header(layout: Layout, top: int | None) -> bool | None:
    """Given what `find_header` found. None if the first row may well be either names or data."""
    if top is None:
        return _numbers_are_names(layout)
    names = [name for j, name in enumerate(names_in(layout, top)) if j in layout.numeric]
    return None if names and all(map(_SPOILED.fullmatch, names)) else True


def is_subheading(layout: Layout, i: int) -> bool:
    """Whether record i, under the header, is a ruler of dashes, or gives units or years."""
    if i not in layout.rows:
        return False
    if re.fullmatch(r"[-+=:|,;\s]*", layout.lines[i]) and re.search("---|===", layout.lines[i]):
        return True
    cells = {j: cell for j, cell in enumerate(layout.records[i]) if cell}
    if len(layout.numeric) < 2 or not set(cells) <= layout.numeric:
        return False
    if layout.numbers[i]:
        return len(cells) > 1 and _has_blank_corner(layout, i) and _has_years(layout, i)
    units = [cell for cell in cells.values() if cell != "-"]  # a dash says that there is none
    return not any(is_missing(unit) or re.match(r"#|[<>~]? ?\d", unit) for unit in units)


def _is_surely_data(layout: Layout, i: int) -> bool:
    """Unlike a title with a number in it, such as "Year,2024"."""
    mostly_filled = 2 * sum(map(bool, layout.records[i])) > layout.width
    return 0 in layout.numbers[i] or (layout.numbers[i] >= layout.numeric and mostly_filled)


def _could_be_header(layout: Layout, i: int) -> bool:
    text = "".join(layout.records[i])
    is_comment = i not in layout.rows
    if layout.numbers[i] & layout.numeric or (is_comment and (text[:1] != "#" or ":" in text)):
        return False
    names = names_in(layout, i)
    if is_comment and len(names) != layout.width:
        return False
    if layout.separator == SPACES and len(names) != layout.width:
        return len(names) > layout.width and _heads_blank_cells(layout, i)
    named = {j for j, name in enumerate(names) if not is_missing(name) or name == "Na"}  # sodium
    return bool(named & layout.numeric or not layout.data) and not _is_title(layout, i, named)


def _heads_blank_cells(layout: Layout, i: int) -> bool:
    """Between spaces, more names than cells make a title, unless they line up with the rows."""
    spread_out = len(re.findall(r"\S  ", layout.lines[i].strip())) >= layout.width
    outside_quotes = (re.sub(r'"[^"]*"', "", layout.lines[row]) for row in [i, *layout.data])
    as_many_spaces = len({text.count(" ") for text in outside_quotes}) == 1
    lines_up = spread_out or ((as_many_spaces or layout.ragged) and not _is_phrase(layout, i))
    return lines_up and i + 1 == layout.start


def _is_title(layout: Layout, i: int, named: set[int]) -> bool:
    """One cell above several columns, or a row that a blank line sets apart and that fits ill."""
    if named == {0} and any(any(layout.records[row][1:]) for row in layout.data):
        return True
    leaves_unnamed = bool(layout.numeric - named - {0})
    set_apart = layout.width > 1 and i + 1 not in layout.rows
    return set_apart and (leaves_unnamed or _is_phrase(layout, i))


def _rank(layout: Layout, i: int) -> tuple[int, bool, bool, bool]:
    """Of equally full rows the first is the header, unless it looks like a title."""
    filled = sum(map(bool, names_in(layout, i)[: layout.width]))
    above_row = i + 1 in layout.rows
    above_words = above_row and not re.search(r"\d", layout.lines[i + 1])
    return filled, i in layout.rows, above_row, not (above_words and _is_phrase(layout, i))


def _is_phrase(layout: Layout, i: int) -> bool:
    """Such as "Sales report", which can pass for one name, or for two between spaces."""
    text = " ".join(layout.records[i])
    is_sentence = layout.separator == SPACES and text == text.capitalize()
    return " " in text and (is_sentence or layout.separator == ONE_COLUMN)


def _has_row_names(layout: Layout, top: int) -> bool:
    """R writes row names first, and no name above them. pandas may write a space there."""
    firsts = [layout.records[i][0] for i in layout.data]
    if not firsts or len(set(firsts)) < len(firsts):
        return False
    are_text = 0 not in layout.numeric
    indented = layout.separator == SPACES and layout.lines[top].startswith(" ")
    in_quotes = layout.lines[layout.data[-1]].startswith(f'"{firsts[-1]}"')
    if indented or in_quotes or layout.separator == "\t":
        return are_text or all(map(str.isdigit, firsts))
    counting = firsts == [str(i + 1) for i in range(len(firsts))]
    return layout.separator == SPACES and (are_text or counting)


def _numbers_are_names(layout: Layout) -> bool | None:
    """Whether a first row of numbers is a header: yes, no, or None if that is in doubt."""
    i = layout.start
    if i not in layout.data[:-1]:
        return False
    cells, below = _numbers_and_below(layout, i)
    counting = cells == [str(j) for j in range(len(cells))]  # what pandas calls unnamed columns
    years = _has_years(layout, i)
    if _has_blank_corner(layout, i) or layout.words[i] & layout.numeric:
        return True if counting or years else None

    only_whole_row = all(map(str.isdigit, cells)) and not any(map(str.isdigit, below))
    if len(cells) == 1:
        doubt = only_whole_row and (years or (counting and len(below) > 2))
    else:
        doubt = years or (counting and layout.separator != SPACES)
    if len(cells) > 2:
        doubt = doubt or (only_whole_row and len(layout.data) > 3)
        if layout.words[i] and _is_even_run(layout, i):  # store,1,2,3
            doubt = doubt or not any(_is_even_run(layout, row) for row in layout.data[1:3])
    return None if doubt else False


def _numbers_and_below(layout: Layout, i: int) -> tuple[list[str], list[str]]:
    """The numbers in record i, and the cells under them."""
    places = sorted(layout.numbers[i])
    later = [layout.records[row] for row in layout.data if row > i]
    below = [record[j] for record in later for j in places if j < len(record)]
    return [layout.records[i][j] for j in places], below


def _has_blank_corner(layout: Layout, i: int) -> bool:
    later = [layout.records[row][0] for row in layout.data if row > i]
    return not layout.records[i][0] and all(later)


def _has_years(layout: Layout, i: int) -> bool:
    """Whether record i's numbers are all years, where those under them are so only by chance."""
    cells, below = _numbers_and_below(layout, i)
    is_year = re.compile(r"(19|20)\d\d").fullmatch
    return all(map(is_year, cells)) and 10 * len(list(filter(is_year, below))) < len(below)


def _is_even_run(layout: Layout, i: int) -> bool:
    """Whether record i's numbers rise in equal steps, as weeks, doses or wavelengths do."""
    cells, _ = _numbers_and_below(layout, i)
    numerals = [numeral(cell, ".") or numeral(cell, ",") for cell in cells]
    values = [float(found.plain) for found in numerals if found]
    steps = {round(b - a, 6) for a, b in zip(values, values[1:])}
    return len(steps) == 1 and 0 <= values[0] < values[1]
