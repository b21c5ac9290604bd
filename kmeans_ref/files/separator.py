"""Find what separates the cells, by trying each candidate on the first lines of the file."""

from __future__ import annotations

import re

from ..lloyd import KMeansError
from ..text import quoted
from .numerals import is_number, numeral
from .options import Options
from .rows import ONE_COLUMN, SPACES, Layout

# The keys are what --separator takes. In a tie the earlier wins, as it is rarer inside text.
SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": SPACES, "none": ONE_COLUMN}
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 100_000
# If a separator leaves one of these characters in the cells, that one is likelier to be right.
_EARLIER = {",": "[\t;|]", SPACES: "[;|,]", ONE_COLUMN: "[\t;|,]"}
# A line of libsvm is a class and then index:value pairs. We would skip the pairs as text.
_LIBSVM = re.compile(r"[-+.\d]+( +(\d+|qid):[-+.\deE]+)+( +#.*)?")


def find_layout(lines: list[str], options: Options) -> Layout:
    """Choose a separator that finds numbers, preferably one that also fits the header."""
    sample = _sample(lines)
    if options.separator is not None:
        return Layout(sample, options.separator, options.missing)
    first = next((" ".join(line.split()) for line in sample if line[:1] not in "#\r\n"), "")
    # We ask unless the stored fit was also read with spaces as the separator.
    if _LIBSVM.fullmatch(first) and SPACES not in options.marks:
        raise KMeansError(
            f"{quoted(first)} is in the libsvm format; convert the file to CSV, "
            "or pass --separator space to take index:value for text"
        )
    text = "".join(sample).replace("\t", " \t")  # A tab also counts as a space.
    tried = [Layout(sample, sep, options.missing) for sep in SEPARATORS.values() if sep in text]
    layouts = {one.separator: one for one in tried if one.width > 1 or not one.separator}
    most = max(len(layout.data) for layout in layouts.values())
    fitting = [layout for layout in layouts.values() if 2 * len(layout.data) >= most]
    best = max(fitting, key=lambda layout: (_is_named(layout), layout.width > 1, layout.alike))
    others = list(filter(_keeps_commas_in_numbers, fitting))
    if others and "," in layouts and best.separator in _EARLIER:
        best = _comma_or_other(layouts[","], others[-1], options)
    _refuse_two_separators(best)
    return best


def _sample(lines: list[str]) -> list[str]:
    """Return the first lines of the file, not counting comments, and fewer if they are long."""
    count = size = 0
    for end, line in enumerate(lines):
        if count == SAMPLE_ROWS or (count >= 10 and size > SAMPLE_CHARACTERS) or end == 2000:
            return lines[:end]
        count, size = count + (line[:1] not in "#\r\n"), size + len(line)
    return lines


def _is_named(layout: Layout) -> bool:
    """Return whether the data has a header that fits this separator.

    The header must be as wide as the data, and no likelier separator may be left in the cells.
    """
    earlier, top = _EARLIER.get(layout.separator, "(?!)"), min(layout.data, default=0)
    row = max((i for i in layout.rows if i < top), default=None)
    if row is None:
        return False
    text, cells, numbers, _ = layout.lines[row]
    if numbers or re.search(f'{earlier}|"$', re.sub(r'"[^"]*"', "", text)):
        return False
    is_apart = top - row > min((i - top for i in layout.data if i > top), default=1)
    if is_apart and (layout.width == 1 or re.search(r", |\d\d", text)):  # The row is a title.
        return False
    # Text in a comma-separated file may hold a semicolon, so it is not searched.
    words = [] if layout.separator == "," else _unquoted(layout)[0]
    parts = (part for word in words for part in re.split(earlier, word))
    # R writes a first column of row names, which has no name in the header.
    row_names = text[0] == layout.lines[top].text[0] == '"'
    return len(cells) + row_names >= layout.width and not any(map(is_number, parts))


def _unquoted(layout: Layout) -> tuple[list[str], list[str]]:
    """Return the words and the numbers among the data's cells, leaving out the cells in quotes."""
    words: list[str] = []
    numbers: list[str] = []
    for line in (layout.lines[i] for i in layout.data):
        in_quotes = set(map(str.strip, line.text.split('"')[1::2]))
        for j, cell in enumerate(line.cells):
            if cell not in in_quotes:
                (numbers if j in line.numbers else words).append(cell)
    return words, numbers


def _keeps_commas_in_numbers(layout: Layout) -> bool:
    """Return whether the file has commas, and this layout puts them all inside numbers."""
    if layout.separator not in (SPACES, ONE_COLUMN):
        return False
    words, numbers = map("".join, _unquoted(layout))
    return "," in numbers and "," not in words


def _comma_or_other(comma: Layout, other: Layout, options: Options) -> Layout:
    """Decide whether 1,5 is one number or two, by the header or by --decimal. Otherwise ask."""
    words, numbers = _unquoted(other)
    numbers, is_ragged = [cell for cell in numbers if "," in cell], comma.alike < len(other.data)
    in_doubt = not _is_named(comma)
    if _is_named(other):
        return other
    # We read two columns unless something suggests one, such as "Weight, kg", 1,05 or 1 200,5.
    if other.separator == ONE_COLUMN:
        above = "".join([comma.lines[i].text for i in comma.rows if i < other.data[0]][-1:])
        is_odd = re.search(r", |,0\d|\d \d", "\n".join([above, *numbers]))
        in_doubt = comma.width == 2 and bool(is_odd or ("," not in above and (above or is_ragged)))
    elif is_ragged or (in_doubt and comma.width > 2 and not words):  # The rows look like "1,5 2,5".
        return other
    mark = options.decimal or next(filter(None, map(options.marks.get, _EARLIER)), None)
    if mark == "," or (mark and in_doubt):
        return other if all(numeral(cell, mark) for cell in numbers) else comma
    if in_doubt:
        cell, name = max(numbers, key=len), "space" if other.separator else "none"
        one = "--decimal ," if all(numeral(n, ",") for n in numbers) else f"--separator {name}"
        raise KMeansError(
            f"{quoted(cell)} may be one number or two; pass {one} for one, or --separator , for two"
        )
    return comma


def _refuse_two_separators(layout: Layout) -> None:
    """Refuse rows such as "1.5 2.5,a", where either separator would read numbers as text."""
    ends = {",": (0, r"[-\d.]+( +[-\d.]+)+"), SPACES: (-1, r"[-\d.]+[,;].*")}
    place, joined = ends.get(layout.separator, (0, "(?!)"))
    lines = [layout.lines[i] for i in layout.data]
    words = [one.cells[place] for one in lines if place % len(one.cells) in one.words]
    if lines and sum(bool(re.fullmatch(joined, word)) for word in words) == len(lines):
        raise KMeansError(
            f"{quoted(lines[0].text)} has two kinds of separator; use one, or pass --separator "
            f"{layout.separator.strip() or 'space'} to take {quoted(words[0])} for text"
        )
