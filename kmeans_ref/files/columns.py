"""Choose the columns to use, and warn of those that may not be measurements."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from ..clustering.scaling import places_among
from ..lloyd import KMeansError, Number
from ..text import is_undecoded, quoted
from .numerals import MISSING, is_number
from .options import Options
from .rows import tidy
from .sheet import Sheet

SAMPLE = 500  # A column is judged by about this many of its cells.

# A spreadsheet counts days from 1900, and exports the count when a cell has lost its format.
_SERIAL_DATE = re.compile(r"[2-5]\d{4}([.,]\d+)?")
_MONTH = re.compile(r"(0[1-9]|1[0-2])\.(19|20)\d\d")  # 01.2024 would pass for a number.
_WITH_UNIT = re.compile(r"-?\d[\d.,]* ?[^\d\s.,]{1,3}")  # An example is "70 kg".
_DATE_WORDS = {"date", "timestamp", "born", "dob", "created", "updated", "joined", "opened"}

# These patterns are matched against a column's name, written as lower-case words between spaces.
_SURELY_ID = re.compile(
    r"\b(id|key|code|zip|(zip|post|postal)code|(customer|user|order|product|item|store)id)$"
)
_MAYBE_ID = re.compile(r"(id|code|zip|num|number|\bnbr|no|nr|#|\bidx)$")
_COUNTER = re.compile(r"\b(rows?|rownames|obs|record|case|sample|serial|seq|instant|customer)$")
# These names only look like those of identifiers, such as "lines of code" and "amount paid".
_MEASURE = re.compile(
    r"(\bof|\bper|^linesof) ?\w+$|(paid|acid|grid|valid|solid|liquid|fluid|humid|rapid|lipid|brid"
    r"|\b[ab]id|covid|[rinm]oid|inum|wavenumber)$"
)


def choose_columns(
    sheet: Sheet, options: Options, roles: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Return the columns to use, and the others with the reason for each."""
    names = distinct_names(sheet.names)
    reasons = roles | dict.fromkeys(find_columns(options.ignore, names, sheet.name), "--ignore")
    reasons |= dict.fromkeys(
        find_columns(list(dict.fromkeys(options.by)), names, sheet.name), "--by"
    )
    asked = options.columns
    if options.fitted and asked and asked[0] == "1" and "1" not in names:
        asked = None  # The earlier table had no names, so there are none to go by.
    if asked is None:
        for j, name in enumerate(names):
            declared = (sheet.declared or {}).get(j)
            if why := declared or why_skip(j, sheet.names[j], sheet.columns[j]):
                reasons.setdefault(name, why)
        used = [name for name in names if name not in reasons]
    else:
        found = find_columns(asked, names, sheet.name)
        used = [name for name in found if reasons.get(name) not in ("--ignore", "--by")]
    if options.globe:
        used = _places(used, sheet.name, are_asked=asked is not None)
    unused = set(names) - set(used)
    skipped = {name: reasons.get(name, "not asked for") for name in names if name in unused}
    if not used:
        listed = listing([f"{quoted(name)} ({why})" for name, why in skipped.items()])
        raise KMeansError(
            f"{sheet.name} has no column to use: {listed}; see --columns and --separator"
        )
    if is_undecoded("".join(used)):
        sheet.notes.append(f"a name is not {options.encoding} text; try --encoding cp1252")
    return used, skipped


def _places(names: list[str], source: str, are_asked: bool) -> list[str]:
    """Find the latitude and the longitude by their names, or else take the order of --columns."""
    if found := places_among(names):
        return list(found)
    if are_asked and len(names) == 2:
        return names
    raise KMeansError(
        f"{source} does not have just one column named latitude and one named longitude; "
        "name the two for --globe in that order, as in --columns y,x"
    )


def distinct_names(names: Sequence[str]) -> list[str]:
    """Make the names distinct. An unnamed column is named by its place, and a repeat is numbered.

    >>> distinct_names(["", "x", "x"])
    ['column 1', 'x', 'x_2']
    """
    taken, given, counts = {}, set(names), dict.fromkeys(names, 1)
    for j, name in enumerate(names):
        new = stem = name or f"column {j + 1}"
        while new in taken or (new != name and new in given):
            counts[name] += 1
            new = f"{stem}_{counts[name]}"
        taken[new] = j
    return list(taken)


def find_columns(wanted: Sequence[str], names: Sequence[str], source: str) -> list[str]:
    """Return each wanted name as the file has it, where A..B stands for the columns from A to B.

    Case and spacing are ignored, unless two of the file's names differ only in those.
    """
    alike: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        alike.setdefault(_loosely(name), []).append(j)

    def place(name: str) -> int:
        matches = alike.get(_loosely(name), [])
        matches = [j for j in matches if names[j] == name] or matches
        if len(matches) != 1:
            listed = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
            advice = "; check --encoding" if is_undecoded(name + listed) else ""
            raise KMeansError(f"{source} has no column {quoted(name)}; it has {listed}{advice}")
        return matches[0]

    found: list[str] = []
    for name in wanted:
        ends = name.split("..")
        if len(ends) != 2 or not all(ends) or _loosely(name) in alike:
            ends = [name, name]
        first, last = map(place, ends)
        found += names[first : last + 1] or names[last : first + 1][::-1]
    for name, count in Counter(found).items():
        if count > 1:
            raise KMeansError(f"column {quoted(name)} is asked for twice; name it once")
    return found


def why_skip(place: int, name: str, column: Sequence[str]) -> str | None:
    """Return why a column is not a measurement, or None if it is one. `name` is from the header."""
    cells = _filled(column[:: len(column) // SAMPLE + 1])
    if len(cells) < 20:  # The column is short, or mostly gaps.
        cells = _filled(column)[:SAMPLE]
    if not cells:
        return "empty"
    if (place == 0 and not name) or re.fullmatch(r"Unnamed: 0(\.\d+)?", name):
        return "row names"
    if name.lower() in ("index", "#"):
        return "an index"
    if re.fullmatch(r"cluster(_\d+)?", name):  # --output adds such a column.
        return "earlier labels"
    words = _words(name)
    serial = _DATE_WORDS.intersection(words.split()) and all(map(_SERIAL_DATE.fullmatch, cells))
    if serial or (all(map(_MONTH.fullmatch, cells)) and min(cells) < "1"):
        return "dates"
    numbers = _count_numbers(cells)
    is_text = 2 * numbers < len(cells)
    if _is_identifier(words, cells, column, is_text):
        return "an identifier"
    if all(map(_WITH_UNIT.fullmatch, cells)) and not numbers:
        return f"text, such as {quoted(cells[0])}; remove the unit to use it"
    return ("mostly text" if numbers else "no numbers") if is_text else None


def _is_identifier(words: str, cells: list[str], column: Sequence[str], is_text: bool) -> bool:
    """Return whether a column holds identifiers.

    A name such as "id" is enough, unless the values have fractions. Under a vaguer name, the values
    must look like identifiers too.
    """
    if _MEASURE.search(words):
        return False
    if _SURELY_ID.search(words):
        return not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]0?|-?0[.,]\d+", c[:40]) for c in cells)
    if is_text or not (_MAYBE_ID.search(words) or _COUNTER.search(words)):
        return False
    first = [cell.removesuffix(".0") for cell in _filled(column[:SAMPLE])]
    values = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 40]
    if len(values) < max(2, 0.9 * len(first)):
        return False
    counts_up = 2 * sum(b - a == 1 for a, b in zip(values, values[1:])) >= len(values)
    if counts_up or not _MAYBE_ID.search(words):
        return counts_up
    equally_long = min(values) >= 1000 and len(set(map(len, first))) == 1
    return equally_long or len(set(values)) == len(values) or values == sorted(values)


def doubts(names: Sequence[str], columns: Sequence[Sequence[Number]]) -> list[str]:
    """Return notes on the used columns that may be categories, dates or identifiers."""
    notes, categories = [], []
    for name, values in zip(names, columns):
        if len(columns) == 1 or any(value % 1 for value in values):
            continue
        different = len(set(values))
        if 1 < different <= 6 and len(values) >= max(10, 3 * different):
            categories.append(quoted(name))
        # Spreadsheets count the days of the years 2000 to 2039 with these numbers.
        elif min(values) > 36_526 and max(values) < 51_136:
            notes.append(f"{quoted(name)} may be a spreadsheet's dates; if so, --ignore it")
        elif different == len(values) >= 5 and _is_numbering(values):
            notes.append(f"{quoted(name)} looks like an id, not a measure; if so, --ignore it")
    if categories:
        looks = "look like categories" if categories[1:] else "looks like a category"
        notes.append(f"{listing(categories)} {looks} (a few whole values); see --ignore and --by")
    return notes


def listing(items: Sequence[str], most: int = 8) -> str:
    """Join the first few items, and count the others.

    >>> listing("abcd", 2)
    'a, b and 2 more'
    """
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if items[most:] else "")


def _is_numbering(values: Sequence[Number]) -> bool:
    """Return whether distinct whole numbers look like ids: dense, equally long or in order."""
    low, high, n = min(values), max(values), len(values)
    equally_long = 1000 <= low <= high < 1e30 and len(str(int(low))) == len(str(int(high)))
    if low < 0 or 1800 < low <= high < 2100:  # These are probably years.
        return False
    return high - low < 2 * n or equally_long or (n >= 20 and values == sorted(values))


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in map(str.strip, cells) if cell.lower() not in MISSING]


def _count_numbers(cells: list[str]) -> int:
    """Count the numbers, including those with a currency sign that could not be decoded."""
    with suppress(ValueError):
        return len(list(map(float, cells)))
    return sum(is_number(re.sub("[\udc80-\udcff]", " ", cell)) for cell in cells)


def _words(name: str) -> str:
    """Split a column's name into lower-case words.

    >>> _words("CustomerID"), _words("Sr. No.")
    ('customer id', 'sr no')
    """
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name[-200:])
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", tidy(name))).strip().casefold()
