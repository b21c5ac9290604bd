"""A column of text as numbers, or an error that cites the cell."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress, count, repeat
from math import isfinite

from ..lloyd import KMeansError, Number
from ..rules.arithmetic import Arithmetic, Rounded
from .formats import Printed
from .numerals import MISSING, UNIT, is_missing, is_number, numeral, value_of
from .rows import SPACES, tidy
from .sheet import Sheet
from .text import is_undecoded, quoted

# A cell with a mark that is not followed by just three digits, as a grouping mark would be.
_TELLING = re.compile(r"^(?![^\d\n.,]*[1-9]\d?\d?[.,]\d\d\d[^\d\n]*$).*[.,].*", re.MULTILINE)


class Column:
    """A column that is being read. That finds its `values`, its `unit` and its rows with `gaps`."""

    def __init__(self, sheet: Sheet, name: str, cells: Sequence[str]) -> None:
        self.sheet, self.name, self.cells = sheet, name, cells
        self.values: list[Number] = []  # a gap holds 0
        self.gaps: list[int] = []
        self.unit = ""

    @cached_property
    def text(self) -> str:
        return "".join(self.cells)

    def read_numbers(self, mark: str, arithmetic: Arithmetic) -> None:
        doubles = isinstance(arithmetic, Rounded)
        if doubles and self._read_plain(self.cells, mark):
            return
        lowered = map(str.lower, map(str.strip, self.cells))
        self.gaps = list(compress(count(), map(MISSING.__contains__, lowered)))
        cells = list(self.cells)
        for i in self.gaps:
            cells[i] = "0"
        if not (doubles and self.gaps and self._read_plain(cells, mark)):
            self._read_one_by_one(cells, mark, arithmetic)

    def require_unit(self, unit: str) -> None:
        """That of the same column in the fit."""
        if _units_differ(unit, self.unit) and any(self.values):
            row = next(compress(count(), self.values))
            had = f"was in {unit}" if unit else "had no unit"
            raise self.fault(row, f"in the fit this column {had}, so write it in the same way")

    def require_weights(self) -> None:
        if (least := min(self.values)) < 0:
            raise self.fault(self.values.index(least), "a weight must be 0 or more")

    def words(self) -> list[str]:
        """The cells as text, such as another program's labels. "None" and "-" can name a group."""
        words = list(map(tidy, self.cells))
        self.gaps = [i for i, word in enumerate(words) if word in ("", "?", "NA", "NaN", "nan")]
        return words

    def fault(self, row: int, advice: str) -> KMeansError:
        return KMeansError(f"{self.cite(row)}; {advice}")

    def cite(self, row: int) -> str:
        cell = self.cells[row].strip()
        place = f"{self.sheet.place(self.sheet.filled[row])}, column {quoted(self.name)}"
        return f"{place} is {quoted(cell) if cell else 'empty'}"

    def _read_plain(self, cells: Sequence[str], mark: str) -> bool:
        """Try for finite doubles, all with one sign such as $ or with none, at the speed of C."""
        plain: Iterable[str | Number] = cells.values if isinstance(cells, Printed) else cells
        if plain is cells:
            text = "".join(cells) if self.gaps else self.text
            if "_" in text or (mark == "," and "." in text):  # float() would take 1_0 and 1.200
                return False
            self.unit = "".join(UNIT.findall(cells[0]))
            if self.unit:
                if len(self.unit) > 1 or set(map(str.count, cells, repeat(self.unit))) != {1}:
                    return False
                plain = cells = list(map(str.strip, cells, repeat(self.unit + " \r\n")))
            if mark == ",":
                plain = map(str.replace, cells, repeat(","), repeat("."))
        with suppress(ValueError):
            self.values = list(map(float, plain))
            return isfinite(sum(self.values))
        return False

    def _read_one_by_one(self, cells: list[str], mark: str, arithmetic: Arithmetic) -> None:
        self.values = []
        units: dict[str, str] = {}  # each unit so far, with a cell that has it
        for i, cell in enumerate(map(str.strip, cells)):
            found = numeral(cell, mark)
            if not found:
                raise self.fault(i, self._advice(i, mark))
            try:
                value = value_of(found.plain, arithmetic)
                if value and isinstance(self.cells, Printed):  # its bits, not its shortest decimal
                    value = arithmetic.number(self.cells.values[i])
            except ValueError as advice:
                raise self.fault(i, str(advice)) from None
            self.values.append(value)
            if value and found.unit not in units:
                for unit, other in units.items():
                    if _units_differ(unit, found.unit):
                        raise self.fault(i, f"an earlier cell is {quoted(other)}, so use one unit")
                units[found.unit] = cell
        self.unit = max(units, default="")

    def _advice(self, row: int, mark: str) -> str:
        cell, sheet = self.cells[row].strip(), self.sheet
        if is_undecoded(cell):
            return f"that is not {sheet.encoding} text, so pass --encoding, such as cp1252"
        if numeral(cell, "," if mark == "." else "."):
            return f'the decimal mark here is "{mark}", so correct it or see --decimal'
        ways = ["--ignore for its column"]
        if len(cell) < 30:
            ways.insert(0, f"--missing{'=' if cell[0] == '-' else ' '}{shlex.quote(cell)}")
        rows = range(min(5, len(self.cells)) if sheet.lines else 0)
        top = next((i for i in rows if any(is_number(c[i].strip()) for c in sheet.columns)), 0)
        if row < top:  # no row so far has a number
            above = sheet.line(sheet.rows[sheet.filled[top]]) - 1
            ways = [f"--skip {above} if the first {above} lines are headings", *ways]
        return f"that is not a number, so correct it, or pass {', or '.join(ways)}"


def _units_differ(one: str, other: str) -> bool:
    """A bare amount among dollars is dollars, but 0.05 among percentages may be 5%."""
    return one != other and ("%" in (one, other) or bool(one and other))


def decimal_marks(columns: Sequence[Column], usual: str | None) -> list[str | None]:
    """Each column's decimal mark: as its own cells prove, as the others' do, or the `usual`.

    None means that nothing proves it, and a point will do.
    """
    sheet = columns[0].sheet
    if sheet.declared is not None:
        return ["."] * len(columns)
    if sheet.separator in (",", SPACES) and not any("," in column.text for column in columns):
        return ["."] * len(columns)
    proven = [_proven_mark(column.cells) for column in columns]
    seen = {mark for mark in proven if mark} or ({usual} if usual else set())
    if len(seen) == 1:
        return [*seen] * len(columns)
    # A program that writes three decimals writes them everywhere.
    others = (cell for column in columns for cell in column.cells if "." not in cell)
    all_points = not seen and all(map(is_missing, others))
    for column, mark in zip(columns, proven):
        if not mark:
            _refuse_two_readings(column, mixed=bool(seen), all_points=all_points)
    return proven


def _proven_mark(cells: Sequence[str]) -> str | None:
    """The decimal mark of a column, if some cell can be read with that mark only.

    >>> _proven_mark(["1.200", "3,5"]), _proven_mark(["1.200", "980"])
    (',', None)
    """
    text = "\n".join(cells)
    for line in _TELLING.finditer(text) if "." in text or "," in text else ():
        marks = [mark for mark in ".," if numeral(line[0].strip(), mark)]
        if len(marks) == 1:
            return marks[0]
    return None


def _refuse_two_readings(column: Column, mixed: bool, all_points: bool) -> None:
    """No cell of this column proves its mark. Unless the kind of file does, ask."""
    for i, cell in enumerate(column.cells):
        if "." not in cell and "," not in cell:
            continue
        point, comma = numeral(cell.strip(), "."), numeral(cell.strip(), ",")
        if not point or not comma or point == comma:
            continue
        if column.sheet.separator == ",":  # commas group, unless every cell may have 3 decimals
            bare = all("," in other or is_missing(other) for other in column.cells)
            settled = bool("." in cell or point.unit or not bare)
        else:
            settled = column.sheet.separator != ";" and all_points
        if settled and not mixed:
            return
        raise KMeansError(
            f"{column.cite(i)}, which may be {float(point.plain):g} or {float(comma.plain):g}; "
            "pass --decimal . for the first, or --decimal , for the second"
        )
