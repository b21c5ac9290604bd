"""Which row names the columns, among titles above it and units below it."""

from __future__ import annotations

import re

from .layout import Layout, Line
from .numerals import is_missing, rough_value
from .rows import ONE_COLUMN, SPACES

NAME = re.compile(r"(?i)name|title|label")  # of a column that says what each row is
# Not a name, but a number gone wrong: inf, #DIV/0!, "ca. 1.5", 98O or <5.
_SPOILED = re.compile(
    r"(?i)[-+]?inf(inity)?|#.*[!?]|.*\s\d+[.,]\d+|[-<>~]?[.,]?\d[\d.,]*[^\s-]?[\d.,]*"
)
_YEAR = re.compile(r"(1[89]|20)\d\d")


def find_header(layout: Layout) -> int | None:
    """The fullest row above the data that has words where the data has numbers."""
    end = next((i for i in layout.data if not _is_captioned_number(layout, i)), len(layout.lines))
    candidates = [i for i in range(end) if _could_be_header(layout, i)]
    return max(candidates, key=lambda i: _rank(layout, i), default=None)


def first_row(layout: Layout) -> int:
    """Where the table starts if it has no header of words. A row of NA counts as data."""
    for i in layout.rows:
        line = layout.lines[i]
        if i in layout.data:
            if not _is_captioned_number(layout, i):
                return i
        elif len(line.cells) == layout.width and not line.words & layout.numeric:
            gaps = (cell for j, cell in enumerate(line.cells) if j in layout.numeric)
            if any(gaps) or layout.width == 1:  # blanks alone may be the padding of a title
                return i
    return min(layout.data or layout.rows)


def names_in(layout: Layout, i: int) -> list[str]:
    """Row i as a header."""
    line = layout.lines[i]
    first, *others = [" ".join(map(str.strip, cell.splitlines())) for cell in line.cells]
    names = [first.removeprefix("# "), *others]  # NumPy writes its header as a comment
    if layout.separator == SPACES:
        aligned = re.split(r"  +", line.text.strip())  # then "unit cost" is one name
        if first == "#":
            names = others
        elif 1 < len(aligned) == layout.width < len(names):
            names = aligned
    if len(names) == layout.width - 1 and _has_row_names(layout, line):
        return ["", *names]
    return names


def is_header(layout: Layout, i: int) -> bool | None:
    """Whether the table's first row holds names: yes, no, or None if it may be either."""
    line = layout.lines[i]
    if i not in layout.data:
        names = [name for j, name in enumerate(names_in(layout, i)) if j in layout.numeric]
        return None if names and all(_SPOILED.fullmatch(name[:40]) for name in names) else True
    if i == layout.data[-1]:
        return False
    cells, below = _numbers_and_below(layout, i)
    counting = cells == [str(j) for j in range(len(cells))]  # what pandas calls unnamed columns
    years = _has_years(layout, i)
    if line.words and i + 1 not in layout.data and layout.lines[i + 1].words & layout.numeric:
        return None  # a title with a number in it, or a row above one with slips
    if years and _is_even_run(line):
        return True
    if _has_blank_corner(layout, i) or line.words & layout.numeric:
        return counting or years or None

    only_whole_row = all(map(str.isdigit, cells)) and not any(map(str.isdigit, below))
    if len(cells) == 1:
        return None if only_whole_row and (years or (counting and len(below) > 2)) else False
    runs = (_is_even_run(layout.lines[row]) for row in layout.data[layout.data.index(i) :][:3])
    doubts = (
        years,
        counting and layout.separator != SPACES,
        only_whole_row and len(cells) > 2 and len(layout.data) > 3,
        bool(line.words) and next(runs) and not any(runs),  # store,1,2,3
    )
    return None if any(doubts) else False


def is_subheading(layout: Layout, i: int) -> bool:
    """Whether row i, under the header, is a ruler of dashes, or gives units or years."""
    if i not in layout.rows:
        return False
    line = layout.lines[i]
    if re.fullmatch(r"[-+=:\s]*", "".join(line.cells)) and re.search("---|===", line.text):
        return True
    filled = {j for j, cell in enumerate(line.cells) if cell}
    if len(layout.numeric) < 2 or not filled <= layout.numeric:
        return False
    if line.numbers:
        return len(filled) > 1 and _has_blank_corner(layout, i) and _has_years(layout, i)
    units = {j for j in filled if line.cells[j] != "-"}  # a dash says that there is none
    return units <= line.words and not any(re.match(r"#|[<>~]? ?\d", line.cells[j]) for j in units)


def _is_captioned_number(layout: Layout, i: int) -> bool:
    """Such as "Year,2024", in a comment or in a block of titles that a blank line sets apart."""
    line = layout.lines[i]
    mostly_filled = 2 * sum(map(bool, line.cells)) > layout.width
    if 0 not in line.words or (line.numbers >= layout.numeric and mostly_filled):
        return False
    rest = layout.lines[i : i + 20]
    gap = next((n for n, later in enumerate(rest) if not any(later.cells)), None)
    if gap is None:
        return line.text.startswith("# ")
    return any(any(later.cells) and not later.numbers for later in rest[gap:])


def _could_be_header(layout: Layout, i: int) -> bool:
    line = layout.lines[i]
    if not any(line.cells) or i in layout.data:
        return False
    names, above_data = names_in(layout, i), i + 1 in layout.data
    if i not in layout.rows and (len(names) != layout.width or re.search("```|:", line.text)):
        return False
    if layout.separator == SPACES and len(names) != layout.width:
        # More names than cells make a title, unless spare spaces could be blank cells.
        spare = any(re.search("^ |  | $", layout.lines[row].text) for row in layout.data)
        return len(names) > layout.width and above_data and spare and not _is_phrase(layout, line)
    named = {j for j, name in enumerate(names) if not is_missing(name) or name == "Na"}  # sodium
    if named == {0} and any(any(layout.lines[row].cells[1:]) for row in layout.data):
        return False
    set_apart = layout.width > 1 and i + 1 not in layout.rows
    if set_apart and (layout.numeric - named - {0} or _is_phrase(layout, line)):
        return False
    return bool(named & layout.numeric or not layout.data) and not set(names) <= {*layout.missing}


def _rank(layout: Layout, i: int) -> tuple[int, bool, bool, bool]:
    """Of equally full rows the first is the header, unless it looks like a title."""
    filled = sum(map(bool, names_in(layout, i)[: layout.width]))
    above_row = i + 1 in layout.rows
    above_words = above_row and not re.search(r"\d", layout.lines[i + 1].text)
    is_title = above_words and _is_phrase(layout, layout.lines[i])
    return filled, i in layout.rows, above_row, not is_title


def _is_phrase(layout: Layout, line: Line) -> bool:
    """Such as "Sales report", which can pass for one name, or for two between spaces."""
    text = " ".join(line.cells)
    is_sentence = layout.separator == SPACES and text == text.capitalize()
    return " " in text and (is_sentence or layout.separator == ONE_COLUMN)


def _has_row_names(layout: Layout, header: Line) -> bool:
    """R writes row names first, and no name above them. pandas may write a space there."""
    data = [layout.lines[i] for i in layout.data]
    firsts = [line.cells[0] for line in data]
    if not any(line.cells[-1] for line in data) or len(set(firsts)) < len(firsts):
        return False
    if header.text[0] == " " or data[-1].text[0] == '"' or layout.separator == "\t":
        return 0 not in layout.numeric or all(map(str.isdigit, firsts))
    if layout.width < 3 and layout.separator != SPACES:  # one cell above two is a title
        return False
    if layout.ragged or NAME.search(header.cells[0]) or header.cells[0].lower() == "id":
        return False
    return 0 not in layout.numeric or firsts == [str(i + 1) for i in range(len(firsts))]


def _numbers_and_below(layout: Layout, i: int) -> tuple[list[str], list[str]]:
    """The numbers in row i, and the cells under them."""
    places = sorted(layout.lines[i].numbers)
    later = [layout.lines[row].cells for row in layout.data if row > i]
    below = [cells[j] for cells in later for j in places if j < len(cells)]
    return [layout.lines[i].cells[j] for j in places], below


def _has_blank_corner(layout: Layout, i: int) -> bool:
    later = [layout.lines[row].cells[0] for row in layout.data if row > i]
    return not layout.lines[i].cells[0] and all(later)


def _has_years(layout: Layout, i: int) -> bool:
    """Whether row i's numbers are all years, where those under them are so only by chance."""
    cells, below = _numbers_and_below(layout, i)
    by_chance = 10 * len(list(filter(_YEAR.fullmatch, below))) < len(below)
    return by_chance and all(map(_YEAR.fullmatch, cells))


def _is_even_run(line: Line) -> bool:
    """Whether three or more numbers rise in equal steps, as years, doses or wavelengths do."""
    values = [rough_value(line.cells[j]) or 0.0 for j in sorted(line.numbers)]
    steps = {round(b - a, 6) for a, b in zip(values, values[1:])}
    return len(values) > 2 and len(steps) == 1 and 0 <= values[0] < values[1]
