"""Read a file as points. Every command reads its table through `read_table`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TypeVar

from ..disk import read_lines, source_name
from ..lloyd import KMeansError, Number, Row
from ..npy import is_npy
from ..rules.arithmetic import Arithmetic
from .cells import Column, decimal_marks, fill_gaps, rows_to_keep
from .columns import choose_columns, distinct_names, doubts, find_columns
from .formats import is_arff, read_arff, read_npy
from .numerals import rough_value
from .options import Options
from .rows import tidy
from .sheet import Sheet, read_sheet
from .totals import without_totals

T = TypeVar("T")


@dataclass(frozen=True)
class Table:
    """The numbers read from a file, and how they were read.

    `points`, `weights`, `labels` and each list in `values` have an entry for each row that was
    kept.
    """

    columns: list[str]
    values: list[list[Number]]  # This has one list for each of the `columns`.
    points: list[Row]
    weights: list[Number] | None
    labels: list[str] | None
    kept: Sequence[int]  # These are the kept rows' places in `sheet.rows`.
    skipped: dict[str, str]  # This gives the reason why each other column was not used.
    notes: list[str]
    decimal: str | None  # This is the decimal mark of all the used columns, if it is known.
    units: tuple[str, ...]
    fill: Row | None  # If gaps were filled, this has the value used in each column.
    sheet: Sheet

    def for_all_rows(self, labels: Iterable[T]) -> list[T | None]:
        """Return one label for each row of the file, with None for a row that was left out."""
        if len(self.kept) == len(self.sheet.rows):
            return list(labels)
        return list(map(dict(zip(self.kept, labels)).get, range(len(self.sheet.rows))))


def read_table(path: str, options: Options, arithmetic: Arithmetic) -> Table:
    """Read the file, or standard input for "-", as numbers of this arithmetic."""
    whole = _open_sheet(path, options)
    names = distinct_names(whole.names)
    weights = find_columns([options.weights], names, whole.name)[0] if options.weights else ""
    labels = _column_of_labels(options.labels, names, whole.name)
    roles = {weights: "the weights", labels: "the labels"}
    sheet = replace(whole, columns=[blanked(cells, options.missing) for cells in whole.columns])
    used, skipped = choose_columns(sheet, options, roles)
    if options.totals != "keep" and sheet.declared is None:
        places = {j for j, name in enumerate(names) if name not in skipped}
        sheet = without_totals(sheet, places, drop=options.totals == "drop")

    read = {name: Column(sheet, name, cells) for name, cells in zip(names, sheet.columns)}
    measures = [read[name] for name in used]
    numeric = [read[name] for name in dict.fromkeys([*used, weights]) if name]
    marks = decimal_marks(numeric, options)
    for column, mark in zip(numeric, marks):
        column.read_numbers(mark or ".", arithmetic)
    for column, unit in zip(measures, options.units):
        column.require_unit(unit)
    if weights:
        read[weights].require_weights()
    words = read[labels].words() if labels else []
    fill = fill_gaps(measures, options, arithmetic)
    keep = rows_to_keep(list(read.values()), measures, options)

    def kept(items: Sequence[T]) -> list[T]:
        return list(compress(items, keep) if keep else items)

    columns = [kept(column.values) for column in measures]
    rows: Sequence[int] = range(len(sheet.rows))
    if len(columns[0]) < len(rows):
        rows = list(compress(rows, map(set(kept(sheet.data)).__contains__, sheet.rows)))
    return Table(
        columns=used,
        values=columns,
        points=list(zip(*columns)),
        weights=kept(read[weights].values) if weights else None,
        labels=kept(words) if labels else None,
        kept=rows,
        skipped=skipped,
        notes=sheet.notes + (doubts(used, columns) if options.columns is None else []),
        decimal=marks[0] if len(set(marks)) == 1 else None,
        units=tuple(column.unit for column in measures),
        fill=fill,
        sheet=whole,
    )


def _column_of_labels(wanted: str | None, names: Sequence[str], source: str) -> str:
    """Return the column that --labels names, or "" if it names no column but a file."""
    try:
        return find_columns([wanted], names, source)[0] if wanted else ""
    except KMeansError:
        if os.path.isfile(wanted or ""):
            return ""
        raise


def _open_sheet(path: str, options: Options) -> Sheet:
    if is_npy(path):
        return read_npy(path)
    name, lines = source_name(path), read_lines(path, options.encoding)
    if not options.skip and is_arff(lines):
        return read_arff(name, lines, options.encoding)
    return read_sheet(name, lines, options)


def blanked(cells: Sequence[str], tokens: Sequence[str]) -> Sequence[str]:
    """Replace each --missing token with a blank. The token -999 also stands for -999.0."""
    if not tokens:
        return cells
    numbers = set(map(rough_value, tokens)) - {None}
    gaps = {c for c in set(cells) if tidy(c) in tokens or (numbers and rough_value(c) in numbers)}
    return ["" if cell in gaps else cell for cell in cells] if gaps else cells
