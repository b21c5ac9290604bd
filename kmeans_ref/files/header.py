"""Find the row that names the columns, which may have titles above it and units below it."""

from __future__ import annotations

import re

from .numerals import UNIT, is_missing, rough_value
from .rows import ONE_COLUMN, SPACES, Layout, Line

LONG_RUN = 6  # This many numbers are in order by chance only once in 360 rows.
NAME = re.compile(r"(?i)name|title|label")  # A column with such a name says what each row is.
# These cells are more likely spoiled numbers than names: inf, #DIV/0!, "ca. 1.5", 98O or <5.
_SPOILED = re.compile(
    r"(?i)[-+]?inf(inity)?|#.*[!?]|.*\s\d+[.,]\d+|[-<>~]?[.,]?\d[\d.,]*[^\s-]?[\d.,]*"
)
_YEAR = re.compile(r"(1[89]|20)\d\d")
# A unit is text in brackets, a ratio, a currency, or a common unit of measurement.
_UNIT = re.compile(
    rf"[(\[].*[)\]]|\w+/[a-z].*|°.*|{UNIT.pattern}|[kcmµμunM]?(m|g|l|L|s|Hz|Pa|Wh?|V|mol)[23²³]?"
    r"|h|min|sec|days?|years?|yrs?|ppm|lbs?|ft|in|deg\w*|K"
)


def find_header(layout: Layout) -> int | None:
    """Return the fullest line above the data that has words where the data has numbers."""

    def rank(i: int) -> tuple[int, bool, bool, bool]:
        filled = sum(map(bool, names_in(layout, i)[: layout.width]))
        return filled, i in layout.rows, i + 1 in layout.rows, not _is_phrase(layout, i)

    above = range(min(layout.data, default=len(layout.lines)))
    return max((i for i in above if not _is_title(layout, i)), key=rank, default=None)


def names_in(layout: Layout, i: int) -> list[str]:
    line = layout.lines[i]
    first, *others = [" ".join(map(str.strip, cell.splitlines())) for cell in line.cells]
    names = [first.removeprefix("# "), *others]  # NumPy writes its header as a comment.
    if layout.separator == SPACES and first == "#":
        return others
    if len(names) == layout.width - 1 and _has_row_names(layout, i):
        return ["", *names]
    return names


def is_header(layout: Layout, i: int, expect_none: bool) -> bool | None:
    """Return whether row i holds the column names, or None if it may be names or data.

    Numbers can be names, as years and wavelengths are. `expect_none` says that the table of the
    fit had no header, so that numbers which merely stand in order are taken for data here too.
    """
    line = layout.lines[i]
    if i not in layout.data:
        names = [name for j, name in enumerate(names_in(layout, i)) if j in layout.numeric]
        return None if names and all(_SPOILED.fullmatch(name[:40]) for name in names) else True
    later = [layout.lines[row] for row in layout.data if row > i]
    if not later:
        return False
    cells, years = [line.cells[j] for j in sorted(line.numbers)], _has_years(layout, i)
    # pandas names unnamed columns 0, 1, 2 and so on.
    counting = cells == [str(j) for j in range(len(cells))]
    if line.words and i + 1 not in layout.data and layout.lines[i + 1].words & layout.numeric:
        return None  # It may be a title with a number in it, or data above a row with a typo.
    if years and _is_in_order(line, least=3):
        return True
    if line.words & layout.numeric or (not line.cells[0] and all(row.cells[0] for row in later)):
        # A word above numbers, or an empty first cell, suggests names but does not prove them.
        return counting or years or None

    only_whole = all(map(str.isdigit, cells)) and not any(map(str.isdigit, _below(layout, i)))
    if len(cells) == 1:
        return None if only_whole and (years or (counting and len(later) > 2)) else False
    doubts = (
        years or (counting and layout.separator != SPACES),
        only_whole and len(cells) > 2 and len(later) > 2,
        not expect_none and _is_in_order(line, least=3 if line.words else LONG_RUN),
    )
    return None if any(doubts) else False


def is_subheading(layout: Layout, i: int) -> bool:
    """Return whether row i, under the header, is a ruler of dashes, or gives units or years."""
    line = layout.lines[i]
    if re.fullmatch(r"[-+=:\s]*", "".join(line.cells)) and re.search("---|===", line.text):
        return True
    filled = {j for j, cell in enumerate(line.cells) if cell}
    if len(layout.numeric) < 2 or not filled <= layout.numeric:
        return False
    if line.numbers:
        return len(filled) > 1 and 0 not in layout.numeric and _has_years(layout, i)
    return any(map(_UNIT.fullmatch, line.cells))


def _is_title(layout: Layout, i: int) -> bool:
    line = layout.lines[i]
    if not any(line.cells) or line.numbers & layout.numeric:
        return True
    names, width = names_in(layout, i), layout.width
    if i not in layout.rows:  # A comment is a header only if it fits the table exactly.
        return len(names) != width or bool(line.numbers or re.search("```|:", line.text))
    if i + 1 not in layout.rows and width > 1 and (len(names) < width or _is_phrase(layout, i)):
        return True
    # If there are more names than cells, the rows may just lack some cells.
    if layout.separator == SPACES and len(names) != width:
        return len(names) < width or i + 1 not in layout.data or _is_phrase(layout, i)
    # "Na" is sodium here, and not a missing value.
    named = {j for j, name in enumerate(names) if not is_missing(name) or name == "Na"}
    if named == {0} and any(any(layout.lines[row].cells[1:]) for row in layout.data):
        return True
    return bool(layout.data and not named & layout.numeric) or set(names) <= {*layout.missing}


def _is_phrase(layout: Layout, i: int) -> bool:
    """Return whether line i reads like a title, such as "Sales report", and not like names."""
    text = " ".join(layout.lines[i].cells)
    is_sentence = layout.separator == SPACES and text == text.capitalize()
    return " " in text and (is_sentence or layout.separator == ONE_COLUMN)


def _has_row_names(layout: Layout, i: int) -> bool:
    """Return whether line i is one name short because each row starts with its name, as in R."""
    header, data = layout.lines[i], [layout.lines[row] for row in layout.data]
    firsts = [line.cells[0] for line in data if len(line.cells) == layout.width]
    if len(set(firsts)) < len(data) or not any(one.cells[-1] for one in data) or "#" in header.text:
        return False
    if header.text[0] == " " or data[-1].text[0] == '"' or layout.separator == "\t":
        return 0 not in layout.numeric or all(map(str.isdigit, firsts))
    # One cell above two columns is likelier a title.
    is_title = layout.width < 3 and layout.separator != SPACES
    if is_title or NAME.search(header.cells[0]) or header.cells[0].lower() == "id":
        return False
    if 0 not in layout.numeric or firsts == [str(n + 1) for n in range(len(firsts))]:
        return True
    return all(map(str.isdigit, firsts)) and not (_is_phrase(layout, i) or ", " in header.text)


def _below(layout: Layout, i: int) -> list[str]:
    """Return the cells under the numbers of row i."""
    later = (layout.lines[row].cells for row in layout.data if row > i)
    return [cells[j] for cells in later for j in layout.lines[i].numbers if j < len(cells)]


def _has_years(layout: Layout, i: int) -> bool:
    """Return whether all numbers in row i are years, while few of the cells under them are."""
    line, below = layout.lines[i], _below(layout, i)
    by_chance = 10 * len(list(filter(_YEAR.fullmatch, below))) < len(below)
    return by_chance and all(_YEAR.fullmatch(line.cells[j]) for j in line.numbers)


def _is_in_order(line: Line, least: int) -> bool:
    """Return whether the line has `least` or more numbers that rise, or a long run that falls."""
    values = [rough_value(line.cells[j]) or 0.0 for j in sorted(line.numbers)]
    rises, falls = values == sorted(set(values)), values[::-1] == sorted(set(values))
    return (rises and len(values) >= least) or (falls and len(values) >= LONG_RUN)
