"""The one reader: a file in, points out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ..lloyd import KMeansError, Number, Row
from ..rules.arithmetic import Arithmetic
from .cells import Cells
from .columns import distinct_names, find_columns, id_notes, why_skip
from .marks import decimal_marks
from .records import ONE_COLUMN, SPACES
from .sheet import Sheet, read_sheet
from .text import is_undecoded, quoted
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
    usual_marks: Mapping[str, str] = field(default_factory=dict)  # an earlier file's, by separator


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
    decimal: str | None  # the mark that all used columns share, if it is known
    sheet: Sheet

    def for_all_rows(self, labels: Iterable[T]) -> list[T | None]:
        """One label for each data row of the file, with None for a dropped row."""
        return list(map(dict(zip(self.kept, labels)).get, range(len(self.sheet.rows))))


def read_table(path: str, options: Options, arithmetic: Arithmetic) -> Table:
    """Read the file, or standard input for "-", as numbers of this arithmetic."""
    usual = options.usual_marks
    # Under these separators, the mark also tells whether 1,5 is one number or two.
    hint = options.decimal or usual.get(ONE_COLUMN) or usual.get(",") or usual.get(SPACES)
    sheet, cells = read_sheet(path, options.encoding, hint, options.header)
    text = dict(zip(distinct_names(sheet.names), cells))
    weights, labels = _find(options.weights, sheet, text), _find(options.labels, sheet, text)
    roles = {name: why for name, why in [(weights, "the weights"), (labels, "the labels")] if name}
    used, skipped = _choose(sheet, text, options, roles)
    refuse_totals(sheet, cells)
    if any(map(is_undecoded, "".join(used))):
        sheet.notes.append(f"a name is not {options.encoding} text; try --encoding cp1252")

    numeric = {name: text[name] for name in [*used, weights] if name}
    marks: Mapping[str, str | None] = dict.fromkeys(numeric, options.decimal)
    if not options.decimal:
        marks = decimal_marks(sheet, numeric, usual.get(sheet.separator))
    read = {name: Cells(sheet, name, text[name], options.drop_missing) for name in text}
    values = {name: read[name].numbers(marks[name] or ".", arithmetic) for name in numeric}
    if weights and (least := min(values[weights])) < 0:
        raise read[weights].fault(values[weights].index(least), "a weight must be 0 or more")
    words = read[labels].words() if labels else []

    kept = _complete_rows(sheet, {row for column in read.values() for row in column.gaps})
    if len(kept) < len(sheet.rows):
        values = {name: [column[i] for i in kept] for name, column in values.items()}
    columns = [values[name] for name in used]
    return Table(
        columns=used,
        points=list(zip(*columns)),
        weights=values[weights] if weights else None,
        labels=[words[i] for i in kept] if labels else None,
        kept=kept,
        skipped=skipped,
        notes=sheet.notes + (id_notes(used, columns) if options.columns is None else []),
        decimal=marks[used[0]] if len(set(marks.values())) == 1 else None,
        sheet=sheet,
    )


def _complete_rows(sheet: Sheet, gaps: set[int]) -> Sequence[int]:
    rows = range(len(sheet.rows))
    if not gaps:
        return rows
    if len(gaps) == len(rows):
        raise KMeansError("every row has a missing value; --ignore the emptiest columns")
    first = sheet.line(min(gaps))
    sheet.notes.append(f"dropped {len(gaps):,} row(s) with missing values, first on line {first}")
    return [i for i in rows if i not in gaps]


def _find(name: str | None, sheet: Sheet, text: dict[str, list[str]]) -> str | None:
    return None if name is None else find_columns([name], list(text), sheet.name)[0]


def _choose(
    sheet: Sheet, text: dict[str, list[str]], options: Options, roles: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """The columns to use, and the others with the reason for each."""
    names = list(text)
    ignored = find_columns(options.ignore, names, sheet.name)
    reasons = {**dict.fromkeys(ignored, "--ignore"), **roles}
    if options.columns is None:
        for j, name in enumerate(names):
            if name not in reasons and (why := why_skip(j, sheet.names[j], text[name])):
                reasons[name] = why
        used = [name for name in names if name not in reasons]
    else:
        asked = find_columns(options.columns, names, sheet.name)
        used = [name for name in asked if name not in ignored]
    unused = set(names) - set(used)
    skipped = {name: reasons.get(name, "not asked for") for name in names if name in unused}
    if not used:
        listed = ", ".join(f"{quoted(name)} ({why})" for name, why in list(skipped.items())[:8])
        raise KMeansError(f"{sheet.name} has no column to use: {listed}; see --columns")
    return used, skipped
