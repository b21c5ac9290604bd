"""Read a column of text as numbers and gaps, or raise an error that cites the cell."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress, count, repeat
from math import isfinite

from ..dataset import Dataset
from ..figures import counted
from ..lloyd import KMeansError, Number, Row
from ..rules.arithmetic import Arithmetic, Rounded
from ..text import is_undecoded, quoted
from .columns import listing
from .formats import Printed
from .numerals import MISSING, NO_LABEL, UNIT, is_missing, is_number, numeral, value_of
from .options import Options
from .rows import SPACES, tidy
from .sheet import Sheet

LONGEST_TOKEN = 29  # A cell with more characters than this is hardly a code for a missing value.
# This finds the cells that may show which decimal mark is used. It skips those like 1.200 or 1,200,
# which can be read with either.
_TELLING = re.compile(r"^(?![^\d\n.,]*[1-9]\d?\d?[.,]\d\d\d[^\d\n]*$).*[.,].*", re.MULTILINE)


class Column:
    """A column of text. Reading it sets its `values`, its `unit` and its rows with `gaps`."""

    def __init__(self, sheet: Sheet, name: str, cells: Sequence[str]) -> None:
        self.sheet, self.name, self.cells = sheet, name, cells
        self.values: list[Number] = []  # A gap holds 0.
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
        """Refuse a unit other than the one that this column had in the fit."""
        if _units_differ(unit, self.unit) and any(self.values):
            row = next(compress(count(), self.values))
            had = f"was in {unit}" if unit else "had no unit"
            raise self.fault(row, f"in the fit this column {had}, so write it in the same way")

    def require_weights(self) -> None:
        if (least := min(self.values)) < 0:
            raise self.fault(self.values.index(least), "a weight must be 0 or more")

    def words(self) -> list[str]:
        """Return the cells as text, such as another program's labels."""
        words = list(map(tidy, self.cells))
        self.gaps = [i for i, word in enumerate(words) if word in NO_LABEL]
        return words

    def fault(self, row: int, advice: str) -> KMeansError:
        return KMeansError(f"{self.cite(row)}; {advice}")

    def cite(self, row: int) -> str:
        cell = self.cells[row].strip()
        place = f"{self.sheet.place(self.sheet.data[row])}, column {quoted(self.name)}"
        return f"{place} is {quoted(cell) if cell else 'empty'}"

    def _read_plain(self, cells: Sequence[str], mark: str) -> bool:
        """Read all cells at once if they are plain numbers with one unit. Say if that worked."""
        plain: Iterable[str | Number] = cells.values if isinstance(cells, Printed) else cells
        if plain is cells:
            text = "".join(cells) if self.gaps else self.text
            # float() would read 1_0 as 10, and 1.200 as 1.2 although the point groups thousands
            # here.
            if "_" in text or (mark == "," and "." in text):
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
        units: dict[str, str] = {}  # This maps each unit so far to a cell that has it.
        for i, cell in enumerate(map(str.strip, cells)):
            found = numeral(cell, mark)
            if not found:
                raise self.fault(i, self._advice(i, mark))
            try:
                value = value_of(found.plain, arithmetic)
                # Take the exact value of a .npy number, and not the short decimal that was printed.
                if value and isinstance(self.cells, Printed):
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
        ignore = _flag("--ignore", f'"{self.name}"' if "," in self.name else self.name)
        rows = range(min(5, len(self.cells)) if sheet.lines else 0)
        top = next((i for i in rows if any(is_number(c[i].strip()) for c in sheet.columns)), 0)
        above = sheet.line(sheet.data[top]) - 1 if row < top and top > 1 else 0
        skip = f", or --skip {above} if the first {above} lines are headings" if above else ""
        texts = [c for c in map(str.strip, self.cells) if not is_missing(c) and not is_number(c)]
        if len(set(texts)) > 1:
            found = f"{len(texts):,} of its {len(self.cells):,} cells are text"
            return f"{found}, so pass {ignore}{skip}, or correct them"
        missing = f"{_flag('--missing', cell)}, or " if len(cell) <= LONGEST_TOKEN else ""
        return f"that is not a number, so correct it, or pass {missing}{ignore}{skip}"


def _flag(name: str, value: str) -> str:
    """Return an option and its value, as they are typed in a shell."""
    return f"{name}{'=' if value[0] == '-' else ' '}{shlex.quote(value)}"


def _units_differ(one: str, other: str) -> bool:
    """Return whether two units cannot share a column.

    A bare number among dollars is taken as dollars, but 0.05 among percentages may mean 5%, so that
    is refused.
    """
    return one != other and ("%" in (one, other) or bool(one and other))


def decimal_marks(columns: Sequence[Column], options: Options) -> Sequence[str | None]:
    """Return each column's decimal mark. Its own cells decide if they can, and otherwise those of
    the other columns, or the earlier fit.

    None means that nothing proves it, and a point will do.
    """
    sheet = columns[0].sheet
    commas = sheet.declared is None and any("," in column.text for column in columns)
    if options.decimal or (sheet.separator in (",", SPACES) and not commas):
        return [options.decimal or "."] * len(columns)
    proven = [_proven_mark(column.cells) for column in columns]
    seen = {*filter(None, proven)} or {*filter(None, [options.marks.get(sheet.separator)])}
    if len(seen) == 1:
        return [*seen] * len(columns)
    # If every cell has a point, a program wrote three decimals, and 1.200 is not 1200.
    others = (cell for column in columns for cell in column.cells if "." not in cell)
    all_points = not seen and all(map(is_missing, others))
    for column, mark in zip(columns, proven):
        if not mark:
            _refuse_two_readings(column, mixed=bool(seen), all_points=all_points)
    return proven


def _proven_mark(cells: Sequence[str]) -> str | None:
    """Return the decimal mark of a column, if some cell can be read with that mark only.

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
    """Refuse a cell such as 1.200, unless the file's separator tells how to read it."""
    for i, cell in enumerate(column.cells):
        if "." not in cell and "," not in cell:
            continue
        point, comma = numeral(cell.strip(), "."), numeral(cell.strip(), ",")
        if not point or not comma or point == comma:
            continue
        # In a comma-separated file a comma in a number groups thousands, unless every cell has one
        # and so may have three decimals.
        if column.sheet.separator == ",":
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


def fill_gaps(used: list[Column], options: Options, arithmetic: Arithmetic) -> Row | None:
    """Put each column's mean in its gaps, if that is asked for or the fit did. Return the means."""
    means = None if options.drop_missing else options.fill
    source = "the fit's means" if means else "the column's mean"
    if options.fill_missing and not means:
        means = tuple(_mean(column, arithmetic) for column in used)
    if means and (total := sum(len(column.gaps) for column in used)):
        used[0].sheet.notes.append(f"filled {counted(total, 'gap')} with {source}, {_where(used)}")
        for column, mean in zip(used, means):
            for row in column.gaps:
                column.values[row] = arithmetic.number(mean)
            column.gaps = []
    return means


def rows_to_keep(columns: list[Column], used: list[Column], options: Options) -> list[bool] | None:
    """Return whether each row is free of gaps, or None if all are.

    Gaps are an error unless --drop-missing is given.
    """
    gappy = [column for column in columns if column.gaps]
    if not gappy:
        return None
    first, sheet = min(gappy, key=lambda column: column.gaps[0]), used[0].sheet
    rows, size = {row for column in gappy for row in column.gaps}, len(sheet.data)
    measures = set(gappy) <= set(used)  # A weight or a label cannot be filled in.
    works = {
        "--ignore COLUMN": measures and len(gappy) < len(used) and not options.fitted,
        "--drop-missing": len(rows) < size and not options.drop_missing,
        "--fill-missing": measures and all(len(column.gaps) < size for column in gappy),
    }
    ways = " or ".join(filter(works.get, works))
    if len(rows) == size or not options.drop_missing:
        found = f"values are missing from {len(rows):,} of {counted(size, 'row')}, {_where(gappy)}"
        raise first.fault(first.gaps[0], f"{found}; {f'pass {ways}' if ways else 'fill them in'}")
    sheet.notes.append(
        f"dropped {counted(len(rows), 'row')} with missing values, first on "
        f"{sheet.place(sheet.data[first.gaps[0]])}, {_where(gappy)}"
        + (f"; {ways} would keep them" if ways else "")
    )
    return [row not in rows for row in range(size)]


def _mean(column: Column, arithmetic: Arithmetic) -> Number:
    present = len(column.values) - len(column.gaps)
    if not present:
        raise KMeansError(f"column {quoted(column.name)} is empty, so it has no mean; --ignore it")
    sums = Dataset(column.values, 1).sums  # A gap holds 0, so it adds nothing.
    return arithmetic.divide(sum(sums.columns[0]), present * sums.scale)


def _where(columns: list[Column]) -> str:
    worst = sorted(columns, key=lambda column: -len(column.gaps))
    return "in " + listing([f"{quoted(c.name)} ({len(c.gaps):,})" for c in worst if c.gaps])
