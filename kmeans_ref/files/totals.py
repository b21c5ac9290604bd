"""A row of totals would be a far-out point with a cluster of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, islice
from math import isclose

from .numerals import rough_value

# What spreadsheets call such a row, in a few languages.
_TOTAL = re.compile(
    r"(?i)\W*((grand |sub-? ?)?totals?|total(e|e complessivo| g.n.ral| geral)|(eind)?totaal|summe"
    r"|gesamt(ergebnis|summe)?|合计|合計|总计|総計)\W*?(\(.*\))?"
)
_STEMS = ("tota", "summe", "gesamt", "ergebnis", "计", "計")
_MAYBE = re.compile(r"(?i)\b(totals?|sum|all|ergebnis)\b")  # or the name of a firm
_AVERAGE = re.compile(r"(?i)\W*(average|avg|mean|mittelwert|durchschnitt|moyenne)\W*")


def find_totals(
    columns: Sequence[Sequence[str]], used: set[int], last_name: str
) -> Iterator[tuple[int, str]]:
    """Each row of totals, and its label. `used` has the places of the used columns.

    A row's label is its first cell, or its first text if a number follows. The word Total is enough
    there. Elsewhere, or with a weaker word, the row must also add up those above it.
    """
    first, size = columns[0], len(columns[0])
    measures = [columns[j] for j in used]
    texts = [cells for j, cells in enumerate(columns) if j not in used]
    leading = (columns[j] for j in range(max(used)) if j not in used)
    labels = [first, *islice((cells for cells in leading if _is_text(cells)), 1)]
    suspects = {*range(size)[-3:]}.union(*map(_with_stem, [first, *texts]))
    totals: set[int] = set()
    start = 0  # of the rows since the last suspect word
    for row in sorted(suspects):
        own = [cells[row].strip()[:80] for cells in labels]
        found = next(filter(_TOTAL.fullmatch, own), None)
        weak = next(filter(_MAYBE.search, [*own, *(cells[row][:80] for cells in texts)]), None)
        is_average, is_unlabelled = _AVERAGE.fullmatch(own[0]), not own[0] and 0 not in used
        near_end = row >= size - 3 and (weak or is_average or is_unlabelled)
        above = [i for i in range(row) if i not in totals] if near_end else []
        if weak and not found:
            adds_up = _agree(measures, row, range(start, row)) or _agree(measures, row, above)
            is_margin = own[0] == last_name == "All"  # of a pivot table from pandas
            if adds_up or is_margin or (row and own[0] == f"{first[row - 1].strip()} Total"):
                found = weak
        if is_average and _agree(measures, row, above, mean=True):
            found = own[0]
        if is_unlabelled and row == size - 1 and _agree(measures, row, above) >= 2:
            found = ""
        if weak or found is not None:
            start = row + 1
        if found is not None:
            totals.add(row)
            yield row, found.strip()


def _is_text(cells: Sequence[str]) -> bool:
    """Unlike a column of ids or dates."""
    return not re.match(r"\s*\d", cells[len(cells) // 2])


def _with_stem(cells: Sequence[str]) -> Iterator[int]:
    text = "".join(cells).lower()
    if stems := [stem for stem in _STEMS if stem in text]:
        yield from compress(count(), map(re.compile("|".join(stems), re.IGNORECASE).search, cells))


def _agree(
    measures: Sequence[Sequence[str]], row: int, above: Sequence[int], mean: bool = False
) -> int:
    """In how many columns the row is the sum or mean of those above; 0 unless in half of them."""
    agree = tried = 0
    for cells in measures if len(above) >= 3 else ():
        verdicts = []
        for mark in ".," if re.search("[.,]", cells[row]) else ".":
            own = rough_value(cells[row], mark)
            values = [x for i in above if own and (x := rough_value(cells[i], mark)) is not None]
            if own and len(values) - values.count(0) >= 3:  # fewer agree by chance
                total = sum(values) / len(values) if mean else sum(values)
                verdicts.append(isclose(own, total, rel_tol=0.005 if mean else 1e-9))
        agree, tried = agree + any(verdicts), tried + bool(verdicts)
    return agree if 2 * agree >= tried else 0
