"""The one reader: a file in, points out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

from ..arithmetic import Arithmetic
from ..inputs import KMeansError, Number, Row
from .cells import Cells
from .columns import distinct_names, find_columns, id_notes, why_skip
from .marks import decimal_marks
from .sheet import Sheet, read_sheet
from .text import quoted
from .totals import refuse_totals

T = TypeVar("T")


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
    usual_decimal: Sequence[tuple[str, str]] = ()  # a separator, and the mark that went with it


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
    sheet, cells = read_sheet(path, options.encoding, options.decimal, options.header)
    text = dict(zip(distinct_names(sheet.names), cells))
    used, skipped = _choose(sheet, text, options)
    weights, labels = (
        next((name for name, why in skipped.items() if why == role), None)
        for role in ("the weights", "the labels")
    )
    refuse_totals(sheet, cells)
    numeric = {name: text[name] for name in [*used, *filter(None, [weights])]}
    if options.decimal:
        marks = dict.fromkeys(numeric, options.decimal)
    else:
        marks = decimal_marks(sheet, numeric, dict(options.usual_decimal).get(sheet.separator))
    values, gaps = {}, set()
    for name in numeric:
        column = Cells(sheet, name, text[name], options.drop_missing)
        values[name] = column.numbers(marks[name], arithmetic)
        if name == weights and min(values[name]) < 0:
            raise column.fault(values[name].index(min(values[name])), "a weight must be 0 or more")
        gaps |= column.gaps
    if labels:
        column = Cells(sheet, labels, text[labels], options.drop_missing)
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
        sheet.notes.append(f"dropped {len(gaps):,} row(s) with gaps, the first on line {first}")
    columns = [values[name] for name in used]
    return Table(
        columns=used,
        points=list(zip(*columns)),
        weights=values[weights] if weights else None,
        labels=[text[labels][i].strip() for i in kept] if labels else None,
        kept=kept,
        skipped=skipped,
        notes=sheet.notes + (id_notes(used, columns) if options.columns is None else []),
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
