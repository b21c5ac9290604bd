"""The one reader: a file in, points out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

from ..arithmetic import Arithmetic, Rounded
from ..inputs import KMeansError, Number, Row
from .columns import distinct_names, find_columns, id_notes, why_skip
from .layout import SPACES
from .numerals import clean_doubles, is_missing, numeral, proven_mark, value_of
from .sheet import Sheet, read_sheet
from .text import is_undecoded, quoted

T = TypeVar("T")
_TOTAL = r"(?i)\W*((grand |sub-? ?)?totals?|totale|totaal|sum|summe|gesamt|average|mean|合计|合計)"


@dataclass(frozen=True)
class Options:
    """How to read a table. `weights` and `labels` name columns that are set apart."""

    columns: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    drop_missing: bool = False
    decimal: str | None = None
    header: bool | None = None
    encoding: str = "utf-8"
    weights: str | None = None
    labels: str | None = None
    usual_decimal: tuple[str, str] | None = None  # a separator, and the mark that went with it


@dataclass(frozen=True)
class Table:
    """`points`, `weights` and `labels` have an entry for each data row that was kept."""

    columns: list[str]
    points: list[Row]
    weights: list[Number] | None
    labels: list[str] | None
    kept: Sequence[int]  # which data rows those are, from 0
    skipped: dict[str, str]  # each other column, and why
    notes: list[str]
    sheet: Sheet

    def for_all_rows(self, labels: Iterable[T]) -> list[T | None]:
        """One label for each data row of the file, with None for a dropped row."""
        return list(map(dict(zip(self.kept, labels)).get, range(len(self.sheet.rows))))


def read_table(path: str, options: Options, arithmetic: Arithmetic) -> Table:
    """Read the file, or standard input for "-", as numbers of this arithmetic."""
    notes: list[str] = []
    sheet, cells = read_sheet(path, options.encoding, options.decimal, options.header, notes)
    text = dict(zip(distinct_names(sheet.names), cells))
    used, skipped = _choose(sheet, text, options)
    weights, labels = (
        next((name for name, why in skipped.items() if why == role), None)
        for role in ("the weights", "the labels")
    )
    _refuse_total(sheet, text)
    numeric = {name: text[name] for name in [*used, *filter(None, [weights])]}
    marks = _decimal_marks(sheet, numeric, options)
    values, gaps = {}, set()
    for name in numeric:
        column = _Column(sheet, name, text[name], options.drop_missing)
        values[name] = column.numbers(marks[name], arithmetic)
        if name == weights and min(values[name]) < 0:
            raise column.fault(values[name].index(min(values[name])), "a weight must be 0 or more")
        gaps |= column.gaps
    if labels:
        column = _Column(sheet, labels, text[labels], options.drop_missing)
        for i, cell in enumerate(text[labels]):
            if cell.strip() in ("", "NA", "NaN", "nan"):
                column.skip(i)
        gaps |= column.gaps

    kept: Sequence[int] = range(len(sheet.rows))
    if gaps:
        keep = [i not in gaps for i in kept]
        kept = list(compress(kept, keep))
        if not kept:
            raise KMeansError("every row has a missing value; --ignore the emptiest columns")
        values = {name: list(compress(column, keep)) for name, column in values.items()}
        first = sheet.line(min(gaps))
        notes.append(f"dropped {len(gaps):,} row(s) with missing values, from line {first}")
    columns = [values[name] for name in used]
    return Table(
        columns=used,
        points=list(zip(*columns)),
        weights=values[weights] if weights else None,
        labels=[text[labels][i].strip() for i in kept] if labels else None,
        kept=kept,
        skipped=skipped,
        notes=notes + (id_notes(used, columns) if options.columns is None else []),
        sheet=sheet,
    )


def _choose(
    sheet: Sheet, text: dict[str, list[str]], options: Options
) -> tuple[list[str], dict[str, str]]:
    """The columns to use, and the others with the reason for each."""
    names = list(text)

    def find(wanted: Sequence[str]) -> list[str]:
        return [names[j] for j in find_columns(wanted, names, sheet.name)]

    reasons = dict.fromkeys(find(options.ignore), "--ignore")
    for name, role in (options.weights, "the weights"), (options.labels, "the labels"):
        if name is not None:
            reasons[find([name])[0]] = role
    if options.columns is not None:
        used = [name for name in find(options.columns) if reasons.get(name) != "--ignore"]
        reasons = {**dict.fromkeys(set(names) - set(used), "not asked for"), **reasons}
    else:
        for j, name in enumerate(names):
            if why := reasons.get(name) or why_skip(j, sheet.names[j], text[name]):
                reasons[name] = why
        used = [name for name in names if name not in reasons]
    skipped = {name: reasons[name] for name in names if name in reasons}
    if not used:
        listed = ", ".join(f"{quoted(name)} ({why})" for name, why in list(skipped.items())[:8])
        raise KMeansError(f"{sheet.name} has no column to use: {listed}; see --columns")
    return used, skipped


def _refuse_total(sheet: Sheet, text: dict[str, list[str]]) -> None:
    for cells in text.values():
        label = cells[-1].strip()
        alone = re.fullmatch(_TOTAL + r"\W*(\(.*\))?", label)
        if alone and sum(cell.strip().lower() == label.lower() for cell in cells) == 1:
            raise KMeansError(
                f"line {sheet.line(-1)} is labelled {quoted(label)}, so it is a total and "
                "not a data row; delete that line"
            )


def _decimal_marks(sheet: Sheet, text: dict[str, list[str]], options: Options) -> dict[str, str]:
    """Each column's decimal mark: as told, as its own cells prove, or as the other columns do."""
    if options.decimal:
        return dict.fromkeys(text, options.decimal)
    if sheet.separator in (",", SPACES) and not any("," in "".join(c) for c in text.values()):
        return dict.fromkeys(text, ".")
    proven = {name: proven_mark(cells) for name, cells in text.items()}
    seen = set(filter(None, proven.values()))
    if not seen and options.usual_decimal and options.usual_decimal[0] == sheet.separator:
        seen = {options.usual_decimal[1]}
    for name in text:
        if not proven[name] and len(seen) != 1:
            _refuse_two_readings(sheet, name, text, mixed=bool(seen))
    usual = seen.pop() if len(seen) == 1 else "."
    return {name: mark or usual for name, mark in proven.items()}


def _refuse_two_readings(sheet: Sheet, name: str, text: dict[str, list[str]], mixed: bool) -> None:
    """No cell of this column proves its mark. Unless the kind of file does, ask."""
    cells = text[name]
    for i, cell in enumerate(cells):
        if "." not in cell and "," not in cell:
            continue
        point, comma = numeral(cell, "."), numeral(cell, ",")
        if not point or not comma or point == comma:
            continue
        if sheet.separator == ",":  # commas group, unless every cell could have three decimals
            settled = "." in cell or point.unit or not all("," in c or is_missing(c) for c in cells)
        else:  # a program that writes three decimals writes them everywhere
            everywhere = (c for column in text.values() for c in column if "." not in c)
            settled = sheet.separator != ";" and all(map(is_missing, everywhere))
        if settled and not mixed:
            return
        raise KMeansError(
            f"line {sheet.line(i)}, column {quoted(name)}: {quoted(cell.strip())} is "
            f"{float(point.plain):g} with --decimal . and {float(comma.plain):g} with "
            "--decimal , so pass one of them"
        )


class _Column:
    """A column that is being read, and the rows in which its value is missing."""

    def __init__(self, sheet: Sheet, name: str, cells: list[str], drop_missing: bool) -> None:
        self.sheet, self.name, self.cells, self.drop_missing = sheet, name, cells, drop_missing
        self.gaps: set[int] = set()

    def numbers(self, mark: str, arithmetic: Arithmetic) -> list[Number]:
        """A number for each row. A gap holds 0."""
        if isinstance(arithmetic, Rounded) and (doubles := clean_doubles(self.cells, mark)):
            return list(doubles)
        values: list[Number] = []
        units: dict[str, str] = {}  # each unit so far, with a cell that has it
        for i, cell in enumerate(self.cells):
            found = numeral(cell, mark)
            if not found:
                if not is_missing(cell):
                    raise self.fault(i, self._advice(cell, mark))
                self.skip(i)
            try:
                values.append(value_of(found.plain, arithmetic) if found else 0)
            except ValueError as advice:
                raise self.fault(i, str(advice)) from None
            if found and values[-1] and found.unit not in units:
                # A bare amount among dollars is dollars, but 0.05 among percentages may be 5%.
                for unit, other in units.items():
                    if "%" in (unit, found.unit) or (unit and found.unit):
                        raise self.fault(i, f"an earlier cell is {quoted(other)}, so use one unit")
                units[found.unit] = cell
        return values

    def skip(self, row: int) -> None:
        if not self.drop_missing:
            raise self.fault(row, "fill it in or pass --drop-missing")
        self.gaps.add(row)

    def fault(self, row: int, advice: str) -> KMeansError:
        cell = self.cells[row].strip()
        place = f"line {self.sheet.line(row)}, column {quoted(self.name)}"
        return KMeansError(f"{place} is {quoted(cell) if cell else 'empty'}; {advice}")

    def _advice(self, cell: str, mark: str) -> str:
        if any(map(is_undecoded, cell)):
            return f"that is not {self.sheet.encoding} text, so pass --encoding, such as cp1252"
        if numeral(cell, "," if mark == "." else "."):
            return f'the decimal mark here is "{mark}", so correct it or see --decimal'
        return "that is not a number, so correct it or --ignore the column"
