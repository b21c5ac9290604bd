"""What separates the cells: try each candidate on the first lines, and keep the best."""

from __future__ import annotations

import re

from ..lloyd import KMeansError
from .header import find_header, names_in
from .layout import Layout
from .numerals import is_number, numeral
from .options import Options
from .rows import ONE_COLUMN, SPACES
from .text import quoted

# By the names that --separator takes. The earlier wins a draw.
SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": SPACES, "none": ONE_COLUMN}
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 100_000


def find_layout(lines: list[str], options: Options) -> Layout:
    sample = _sample(lines)
    if options.separator is not None:
        return Layout(sample, options.separator, options.missing)
    text = "".join(sample).replace("\t", " \t")  # a tab also counts as a space
    _refuse_libsvm(text)
    tried = [Layout(sample, sep, options.missing) for sep in SEPARATORS.values() if sep in text]
    layouts = {one.separator: one for one in tried if one.width > 1 or not one.separator}
    most = max(len(layout.data) for layout in layouts.values())
    best = max(layouts.values(), key=lambda layout: _merit(layout, most))
    if "," in layouts and best.separator in (",", SPACES, ONE_COLUMN):
        for other in filter(None, map(layouts.get, (ONE_COLUMN, SPACES))):
            if numbers := _numbers_with_commas(other, layouts[","]):
                return _comma_or_other(layouts[","], other, numbers, _mark(options))
    return best


def _sample(lines: list[str]) -> list[str]:
    """200 lines besides comments, or as few as 10 where they are long."""
    count = size = 0
    for end, line in enumerate(lines):
        if count == SAMPLE_ROWS or (count >= 10 and size > SAMPLE_CHARACTERS) or end == 2000:
            return lines[:end]
        count, size = count + (line[:1] not in "#\r\n"), size + len(line)
    return lines


def _merit(layout: Layout, most: int) -> tuple[bool, bool, bool, int]:
    """It finds numbers, it finds a name for each column, it cuts, and its rows are alike."""
    lines = (layout.lines[i] for i in layout.data)
    alike = sum(len(line.cells) == layout.width and line.cells[0] != "#" for line in lines)
    return 2 * len(layout.data) >= most, _is_named(layout), layout.width > 1, alike


def _is_named(layout: Layout) -> bool:
    """Whether there is a name for each column, and no sign of an earlier separator in the cells."""
    top = find_header(layout)
    if top is None or len(names_in(layout, top)) < layout.width:
        return False
    earlier = {",": "[\t;|]", SPACES: "[;|,]", ONE_COLUMN: "[\t;|,]"}.get(layout.separator)
    if not earlier:
        return True
    end = min((i for i in layout.data if i > top), default=top + 1)
    names = re.sub(r'"[^"]*"', "", "".join(line.text for line in layout.lines[top:end]))
    # Between commas, text may hold anything, so a plain header right above the data is believed.
    believed = layout.separator == "," and top in layout.rows and top + 1 in layout.rows
    words = [] if believed else _unquoted(layout, words=True)
    parts = (part for word in words for part in re.split(earlier, word))
    return not re.search(earlier, names) and not any(map(is_number, parts))


def _unquoted(layout: Layout, words: bool) -> list[str]:
    """The data's words or numbers, but for those in quotes, which may hold anything."""
    lines = (layout.lines[i] for i in layout.data)
    cells = (
        (line, line.cells[j]) for line in lines for j in (line.words if words else line.numbers)
    )
    return [cell for line, cell in cells if '"' not in line.text or f'"{cell}"' not in line.text]


def _numbers_with_commas(other: Layout, comma: Layout) -> list[str]:
    """If every comma in the data may stand inside a number, as in 1,5: those numbers."""
    found = len(other.data) >= len(comma.data) if other.width == 1 else other.data
    if not found or "," in "".join(_unquoted(other, words=True)):
        return []
    numbers = [cell for cell in _unquoted(other, words=False) if "," in cell]
    return numbers if 2 * len(other.data) >= len(comma.data) else []


def _comma_or_other(comma: Layout, other: Layout, numbers: list[str], mark: str | None) -> Layout:
    """A line such as 1,5 or "Shop 1,5" reads both ways. A header tells which, or --decimal."""
    top = find_header(comma)
    if _is_named(other) or top in other.data:
        return other
    if other.separator == SPACES:
        if _is_named(comma) and not comma.ragged:
            return comma
        only_numbers = comma.width > 2 and not _unquoted(other, words=True)  # 1,5 2,5
        if comma.ragged or comma.data != other.data or only_numbers:
            return other
        in_doubt = True
    else:
        name_and_unit = top is not None and ", " in comma.lines[top].text
        odd_half = any(re.search(r",0\d|\d \d", cell) for cell in numbers)  # 1,05 or 1 200,5
        short_rows = top is None and comma.ragged
        in_doubt = comma.width == 2 and (name_and_unit or odd_half or short_rows)
    if mark == "," or (mark and in_doubt):
        return other if all(numeral(cell, mark) for cell in numbers) else comma
    if in_doubt:
        cell, name = max(numbers, key=len), "space" if other.separator else "none"
        one = "--decimal ," if all(numeral(n, ",") for n in numbers) else f"--separator {name}"
        raise KMeansError(
            f"{quoted(cell)} may be one number or two; pass {one} for one, or --separator , for two"
        )
    return comma


def _mark(options: Options) -> str | None:
    """An earlier file's decimal mark counts if it had one of the separators in question."""
    if options.earlier and options.earlier.separator in (",", SPACES, ONE_COLUMN):
        return options.decimal or options.earlier.decimal
    return options.decimal


def _refuse_libsvm(text: str) -> None:
    """Its lines are a class and then index:value pairs, which would be skipped as times of day."""
    lines = [line.split()[1:] for line in text.splitlines()[:20] if line[:1] != "#"]
    pairs = [cell for cells in lines for cell in cells]
    are_times = all(re.fullmatch(r"\d\d?:[0-5]\d", cell) for cell in pairs)
    count_up = pairs and all([cell[:2] for cell in cells[:2]] == ["1:", "2:"] for cells in lines)
    are_pairs = all(re.fullmatch(r"(\d+|qid):[-+.\deE]+", cell) for cell in pairs)
    if are_pairs and (count_up or not are_times):
        raise KMeansError(
            f"{quoted(pairs[0])} is index:value, as in the libsvm format; convert the file to CSV, "
            "or pass --separator space to take such cells for text"
        )
