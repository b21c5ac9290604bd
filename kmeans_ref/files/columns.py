"""Which columns to use, and what looks odd about them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import dist, fsum, hypot
from operator import itemgetter

from ..lloyd import KMeansError, Number, Row
from .numerals import any_number
from .text import is_undecoded, quoted

# A spreadsheet counts days from 1900, and exports the count when a cell has lost its format.
_SERIAL_DATE = re.compile(r"[2-5]\d{4}([.,]\d+)?")
_MONTH = re.compile(r"(0[1-9]|1[0-2])\.(19|20)\d\d")  # 01.2024, which would pass for a number
_WITH_UNIT = re.compile(r" *-?\d[\d.,]* ?[^\d\s]{1,3} *")  # 70 kg
_DATE_WORDS = {"date", "timestamp", "born", "dob", "created", "updated", "joined", "opened"}


def distinct_names(names: Sequence[str]) -> list[str]:
    """An unnamed column goes by its place, and a repeated name gets a number.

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
    """Each wanted name as the file has it. Case and spacing count only to tell two names apart."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(_loosely(name), []).append(name)
    found = []
    for name in wanted:
        matches = alike.get(_loosely(name), [])
        if name not in matches and len(matches) != 1:
            listed = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
            advice = "; check --encoding" if any(map(is_undecoded, name + listed)) else ""
            raise KMeansError(f"{source} has no column {quoted(name)}; it has {listed}{advice}")
        found.append(name if name in matches else matches[0])
    for name, count in Counter(found).items():
        if count > 1:
            raise KMeansError(f"column {quoted(name)} is asked for twice; name it once")
    return found


def why_skip(place: int, name: str, cells: Sequence[str]) -> str | None:
    """Why a column is no measurement, or None. `name` is as the header has it."""
    if not any(map(str.strip, cells)):
        return "empty"
    if (place == 0 and not name) or re.fullmatch(r"Unnamed: 0(\.\d+)?", name):
        return "row names"
    if name.lower() in ("index", "#"):
        return "an index"
    if re.fullmatch(r"cluster(_\d+)?", name):  # what --output adds
        return "earlier labels"
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)  # CustomerID
    words = re.findall(r"[^\W_]+", spaced.lower())
    if words and words[-1] in ("id", "key", "code", "zip"):
        return "an identifier"
    if _DATE_WORDS.intersection(words) and all(map(_SERIAL_DATE.fullmatch, filter(None, cells))):
        return "dates"
    if all(map(_MONTH.fullmatch, cells)) and any(cell.startswith("0") for cell in cells):
        return "dates"
    if any_number(cells):
        return None
    if all(map(_WITH_UNIT.fullmatch, cells)):
        return f"text, such as {quoted(cells[0].strip())}; remove the unit to use it"
    return "no numbers"


def id_notes(names: Sequence[str], columns: Sequence[Sequence[Number]]) -> list[str]:
    """Used columns that may be no measurements after all."""
    notes = []
    for name, values in zip(names, columns):
        if len(columns) > 1 and not any(value % 1 for value in values):
            if min(values) > 36_526 and max(values) < 51_136:  # days from 1900 to 2000 and 2040
                notes.append(f"{quoted(name)} may be a spreadsheet's dates; if so, --ignore it")
            elif _looks_like_id(values):
                notes.append(f"{quoted(name)} looks like an id, not a measure; if so, --ignore it")
    return notes


def variance_notes(names: Sequence[str], points: Sequence[Row]) -> list[str]:
    columns = [list(map(itemgetter(j), points)) for j in range(len(names))]
    with suppress(OverflowError, ZeroDivisionError):  # this is only advice, so doubles will do
        spreads = [dist(values, [fsum(values) / len(values)] * len(values)) for values in columns]
        share = (max(spreads) / hypot(*spreads)) ** 2
        if len(columns) > 1 and share > 0.8:
            name = quoted(names[spreads.index(max(spreads))])
            return [f"{name} holds {share:.0%} of the variance; --standardize evens the columns"]
    return []


def _looks_like_id(values: Sequence[Number]) -> bool:
    """All different, and also close together, in order, or equally long."""
    n = len(values)
    if n < 5 or len(set(values)) < n:
        return False
    low, high = min(values), max(values)
    equally_long = low >= 1000 and len(str(int(low))) == len(str(int(high)))
    return low >= 0 and (
        high - low < 2 * n or equally_long or (n >= 20 and values == sorted(values))
    )


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()
