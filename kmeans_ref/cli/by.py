"""The option --by: columns that are kept out of the fit, and then compared with its clusters."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..dataset import Dataset, group
from ..exact import as_integers
from ..files.cells import Column, decimal_marks
from ..files.columns import distinct_names, find_columns
from ..files.numerals import is_missing, is_number, rough_value
from ..files.options import Options
from ..files.rows import tidy
from ..files.table import Table, blanked
from ..lloyd import Number
from ..rules.arithmetic import Rounded
from .layout import cluster_names, grid, short
from .summary import told_apart

MOST_KINDS = 20  # The shares of this many different values still fit on a screen.


@dataclass(frozen=True)
class Kinds:
    """A column of words, or of a few different numbers. It has a cell for each point."""

    name: str
    cells: Sequence[str]

    def against(self, labels: Sequence[int], k: int, weights: Sequence[Number] | None) -> str:
        """Tabulate each value's share of each cluster. The rarest values are taken together."""
        amounts = as_integers(weights)[0] if weights else [1] * len(labels)
        tallies: list[Counter[str]] = [Counter() for _ in range(k + 1)]  # The last is for all rows.
        for cell, label, amount in zip(self.cells, labels, amounts):
            tallies[label][cell] += amount
            tallies[k][cell] += amount
        kinds = [kind for kind, _ in tallies[k].most_common()]
        shown = kinds if len(kinds) <= MOST_KINDS else kinds[: MOST_KINDS - 1]
        parts = [(short(kind) or "(blank)", [kind]) for kind in sorted(shown, key=_order)]
        if others := kinds[len(shown) :]:
            parts.append((f"({len(others):,} others)", others))
        totals = [sum(tally.values()) for tally in tallies]
        columns = [
            [title, *(_share(sum(t[x] for x in some), n) for t, n in zip(tallies, totals))]
            for title, some in parts
        ]
        table = grid(cluster_names("cluster", k), columns)
        return f"Shares of {short(self.name)} within each cluster:\n{table}"


@dataclass(frozen=True)
class Amounts:
    """A column of many different numbers. It has a value for each point, or None for a gap."""

    name: str
    values: Sequence[Number | None]

    def against(self, labels: Sequence[int], k: int, weights: Sequence[Number] | None) -> str:
        """Tabulate the mean in each cluster, leaving out the rows that have no value."""
        rows = zip(self.values, weights or [1] * len(labels))
        counts = [0 if value is None else weight for value, weight in rows]
        sums = Dataset([value or 0.0 for value in self.values], 1, counts).sums
        groups = [*group(labels, k), range(len(labels))]
        means = [sums.mean(sums.totals(members)) for members in groups]
        known = [mean[0] for mean in means if mean]
        texts = iter(told_apart(known) if known else ())
        column = ["mean", *(next(texts) if mean else "-" for mean in means)]
        gaps = self.values.count(None)
        without = f", without its gaps ({gaps:,})" if gaps else ""
        table = grid(cluster_names("cluster", k), [column])
        return f"Mean of {short(self.name)} in each cluster{without}:\n{table}"


def read_by(table: Table, args: Namespace) -> list[Kinds | Amounts]:
    """The columns that --by names, for the rows that were clustered."""
    names = distinct_names(table.sheet.names)
    asked = find_columns(list(dict.fromkeys(args.by)), names, table.sheet.name)
    return [_read(table, name, names.index(name), args) for name in asked]


def _read(table: Table, name: str, place: int, args: Namespace) -> Kinds | Amounts:
    """Read a column as amounts if it has many different numbers, and otherwise as kinds."""
    sheet = replace(table.sheet, data=[table.sheet.rows[i] for i in table.kept])
    cell_in = dict(zip(table.sheet.data, blanked(sheet.columns[place], args.missing or ())))
    cells = [tidy(cell_in[row]) for row in sheet.data]
    filled = {cell for cell in set(cells) if not is_missing(cell)}
    if len(filled) <= MOST_KINDS or not all(map(is_number, filled)):
        return Kinds(name, cells)
    column = Column(sheet, name, cells)
    marks = {sheet.separator: table.decimal} if table.decimal else {}
    (mark,) = decimal_marks([column], Options(decimal=args.decimal, marks=marks))
    column.read_numbers(mark or ".", Rounded())
    gaps = set(column.gaps)
    return Amounts(name, [None if i in gaps else x for i, x in enumerate(column.values)])


def _order(kind: str) -> tuple[bool, float, str]:
    """Numbers come first, by their size, and then words, by the alphabet."""
    value = rough_value(kind)
    return value is None, value or 0.0, kind.casefold()


def _share(part: int, whole: int) -> str:
    """Write a share as a percentage. None at all is a dash, since 0.0% may be a small share."""
    return f"{part / whole:.1%}" if part else "-"
