"""Find rows of totals, which would otherwise be far points with clusters of their own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, count
from math import isclose

from ..figures import counted
from ..lloyd import KMeansError
from ..text import quoted
from .numerals import rough_value
from .sheet import Sheet

# A table with more cells than this is added up only if its last row is large enough to be a sum.
SMALL = 5000
# Spreadsheets give such a row these labels, in a few languages.
_TOTAL = re.compile(
    r"(?i)\W*((grand |sub-? ?)?totals?|total(e|e complessivo| g.n.ral| geral)|(eind)?totaal|summe"
    r"|gesamt(ergebnis|summe)?|合计|合計|总计|総計)\W*?(\(.*\))?"
)
_STEMS = ("tota", "summe", "gesamt", "ergebnis", "计", "計")
_MAYBE = re.compile(r"(?i)\b(totals?|sum|all|ergebnis)\b")  # Names of firms have these too.
_AVERAGE = re.compile(r"(?i)\W*(average|avg|mean|mittelwert|durchschnitt|moyenne)\W*")


def without_totals(sheet: Sheet, used: set[int], drop: bool) -> Sheet:
    """Drop the rows of totals, or raise an error at the first. `used` has the columns' places."""
    totals = dict(_find(sheet, used))
    if not totals:
        return sheet
    row, sign = next(iter(totals.items()))
    place = sheet.place(sheet.data[row])
    if not drop or len(totals) == len(sheet.data):
        raise KMeansError(
            f"{place} {sign}, so it is a total and not a data row; "
            "pass --totals drop to leave such rows out, or --totals keep to use them"
        )
    sheet.notes.append(f"dropped {counted(len(totals), 'row')} of totals, first on {place}")
    keep = [row not in totals for row in range(len(sheet.data))]
    columns: list[Sequence[str]] = [list(compress(cells, keep)) for cells in sheet.columns]
    return replace(sheet, columns=columns, data=list(compress(sheet.data, keep)))


def _find(sheet: Sheet, used: set[int]) -> Iterator[tuple[int, str]]:
    """Yield each row of totals with the reason. A row labelled just "Total" is always one.

    A row with a vaguer label, or a last row with no label, must also add up the rows above it.
    """
    first, size = sheet.columns[0], len(sheet.data)
    measures = [sheet.columns[j] for j in used]
    texts = {j: cells for j, cells in enumerate(sheet.columns) if j not in used or j == 0}
    words = [j for j in texts if j < max(used) and not re.match(r"\s*\d", texts[j][size // 2])]
    data_rows, start = [True] * size, 0  # A subtotal adds up the rows from `start`.
    for row in sorted({*range(size)[-3:]}.union(*map(_with_stem, texts.values()))):
        own = {j: cells[row].strip()[:80] for j, cells in texts.items()}
        label = next((own[j] for j in (0, *words[:1]) if _TOTAL.fullmatch(own[j])), None)
        weak = next(filter(_MAYBE.search, own.values()), None)
        above = compress(range(row), data_rows) if row >= size - 3 else ()
        if weak and not label:
            is_margin = own[0] == sheet.names[-1] == "All"  # pandas ends a pivot table so.
            # Excel labels a subtotal with the name of the group above it.
            is_subtotal = row and own[0] == f"{first[row - 1].strip()} Total"
            adds_up = _agree(measures, row, range(start, row)) or _agree(measures, row, [*above])
            label = weak if is_margin or is_subtotal or adds_up else None
        elif _AVERAGE.fullmatch(own[0]) and _agree(measures, row, [*above], mean=True):
            label = own[0]
        elif row == size - 1 and (0 in used or not own[0]):
            large = sum(map(_ends_large, measures)) >= max(2, len(measures) / 2)
            if (large or size * len(measures) < SMALL) and _agree(measures, row, [*above]) >= 2:
                yield row, "has no label and adds up the rows above"
        if weak or label:
            start, data_rows[row] = row + 1, not label
        if label:
            yield row, f"is labelled {quoted(label)}"


def _ends_large(cells: Sequence[str]) -> bool:
    *others, last = (abs(rough_value(cell) or 0) for cell in cells[-4:])
    return last > sum(others)


def _with_stem(cells: Sequence[str]) -> Iterator[int]:
    text = "".join(cells).lower()
    if stems := [stem for stem in _STEMS if stem in text]:
        yield from compress(count(), map(re.compile("|".join(stems), re.IGNORECASE).search, cells))


def _agree(
    measures: Sequence[Sequence[str]], row: int, above: Sequence[int], mean: bool = False
) -> int:
    """Count the columns in which the row is the sum, or the mean, of the rows above.

    Return 0 if that holds in fewer than half of the columns that could be tested.
    """
    agree = tried = 0
    for cells in measures if len(above) >= 3 else ():
        verdicts = []
        for mark in ".," if re.search("[.,]", cells[row]) else ".":
            own = rough_value(cells[row], mark)
            values = [x for i in above if own and (x := rough_value(cells[i], mark)) is not None]
            # Fewer than three values may add up by chance.
            if own and len(values) - values.count(0) >= 3:
                total = sum(values) / len(values) if mean else sum(values)
                verdicts.append(isclose(own, total, rel_tol=0.005 if mean else 1e-9))
        agree, tried = agree + any(verdicts), tried + bool(verdicts)
    return agree if 2 * agree >= tried else 0
