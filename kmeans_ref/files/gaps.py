"""Missing values: fill them, drop their rows, or stop and say where they are."""

from __future__ import annotations

from ..dataset import Dataset
from ..figures import counted
from ..lloyd import KMeansError, Number, Row
from ..rules.arithmetic import Arithmetic
from .cells import Column
from .columns import listing
from .options import Options
from .text import quoted


def fill_gaps(used: list[Column], options: Options, arithmetic: Arithmetic) -> Row | None:
    """Put each column's mean in its gaps, if that is asked for or the fit did. Return the means."""
    means = options.earlier.fill if options.earlier and not options.drop_missing else None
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
    """Whether each row is free of gaps, or None if all are."""
    gappy = [column for column in columns if column.gaps]
    if not gappy:
        return None
    first, sheet = min(gappy, key=lambda column: column.gaps[0]), used[0].sheet
    rows, size = {row for column in gappy for row in column.gaps}, len(sheet.filled)
    measures = set(gappy) <= set(used)  # a weight or a label has no stand-in
    works = {
        "--ignore COLUMN": measures and len(gappy) < len(used) and not options.earlier,
        "--drop-missing": len(rows) < size and not options.drop_missing,
        "--fill-missing": measures and all(len(column.gaps) < size for column in gappy),
    }
    ways = " or ".join(filter(works.get, works))
    if len(rows) == size or not options.drop_missing:
        found = f"values are missing from {len(rows):,} of {counted(size, 'row')}, {_where(gappy)}"
        raise first.fault(first.gaps[0], f"{found}; {f'pass {ways}' if ways else 'fill them in'}")
    sheet.notes.append(
        f"dropped {counted(len(rows), 'row')} with missing values, first on "
        f"{sheet.place(sheet.filled[first.gaps[0]])}, {_where(gappy)}"
        + (f"; {ways} would keep them" if ways else "")
    )
    return [row not in rows for row in range(size)]


def _mean(column: Column, arithmetic: Arithmetic) -> Number:
    present = len(column.values) - len(column.gaps)
    if not present:
        raise KMeansError(f"column {quoted(column.name)} is empty, so it has no mean; --ignore it")
    sums = Dataset(column.values, 1).sums  # a gap holds 0
    return arithmetic.divide(sum(sums.columns[0]), present * sums.scale)


def _where(columns: list[Column]) -> str:
    worst = sorted(columns, key=lambda column: -len(column.gaps))
    return "in " + listing([f"{quoted(c.name)} ({len(c.gaps):,})" for c in worst if c.gaps])
