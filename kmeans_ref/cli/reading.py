"""What every command that reads a table shares: its options, loading it, and --initial."""

from __future__ import annotations

import csv
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import Callable

from ..clustering.stored import Stored, read_stored
from ..files.numerals import numeral, value_of
from ..files.table import Options, Table, read_table
from ..files.text import printable, quoted
from ..lloyd import Centers, KMeansError, Row
from ..rules import Rules
from .console import note, say

MAX_K = 10_000


def add_table_options(parser: ArgumentParser) -> None:
    """Add the FILE argument, at this place among the positional ones, and its options."""
    parser.add_argument("file", metavar="FILE", help="a table as text, or - for standard input")
    add = parser.add_argument_group("reading the table").add_argument
    add("--columns", action="extend", type=_names, metavar="A,B", help="use just these columns")
    add("--ignore", action="extend", type=_names, metavar="A,B", help="leave these columns out")
    add("--drop-missing", action="store_true", help="leave out rows with a blank, NA or NaN")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--header", action="store_const", const=True, help="the first row names the columns")
    add("--no-header", action="store_const", const=False, dest="header", help="it is data")
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")


def load_table(
    args: Namespace,
    rules: str | Rules = "default",
    *,
    weights: str | None = None,
    labels: str | None = None,
    stored: Stored | None = None,
    say_columns: bool = True,
) -> Table:
    """Read FILE in the arithmetic of the rules, and say on standard error how it was read.

    `weights` and `labels` name columns to set apart. A `stored` result supplies the columns
    (unless --columns gives other names), and settles a doubt about the header or decimal mark.
    """
    options = Options(
        columns=args.columns,
        ignore=args.ignore or (),
        drop_missing=args.drop_missing,
        decimal=args.decimal,
        header=args.header,
        encoding=args.encoding,
        weights=weights,
        labels=labels,
    )
    if stored and stored.columns and set(args.columns or stored.columns) == set(stored.columns):
        header = stored.header if args.header is None else args.header
        options = replace(options, columns=stored.columns, header=header)
    if stored and stored.decimal:
        options = replace(options, usual_marks={stored.separator or "": stored.decimal})
    table = read_table(args.file, options, Rules.named(rules).arithmetic)
    if say_columns:
        for line in column_lines(table):
            say(line)
    for text in table.notes:
        note(text)
    return table


def load_stored(args: Namespace) -> Stored:
    """Read RESULT.json."""
    if args.result == args.file == "-":
        raise KMeansError("only one of RESULT.json and FILE can be standard input")
    return read_stored(args.result)


def require_same_columns(centers: Centers, table: Table) -> None:
    """A mismatch here is more likely a wrong choice of columns than a fault in the result."""
    widths = set(map(len, centers))
    if len(widths) == 1 and widths != {len(table.columns)}:
        raise KMeansError(
            f"the centers have {min(widths)} column(s), but {len(table.columns)} are used; "
            "name the right ones, in order, with --columns"
        )


def column_lines(table: Table) -> list[str]:
    """Which columns were used, and which were skipped and why."""
    lines = [f"Columns used: {', '.join(table.columns)}"]
    if table.skipped:
        lines.append(f"Skipped: {', '.join(f'{n} ({why})' for n, why in table.skipped.items())}")
    return list(map(printable, lines))


def parse_initial(text: str, table: Table, rules: str | Rules = "default") -> list[Row]:
    """Centers typed as "2,3;3,4", in the arithmetic of the rules."""
    arithmetic, d = Rules.named(rules).arithmetic, len(table.columns)
    centers = []
    for part in filter(str.strip, text.split(";")):
        center = []
        for cell in re.split(r"\s*,\s*|\s+", part.strip(" ()[]\n")):
            found = numeral(cell, ".")
            try:
                if not found:
                    raise ValueError('give numbers, as in "2,3;3,4"')
                center.append(value_of(found.plain, arithmetic))
            except ValueError as advice:
                raise KMeansError(f"--initial has {quoted(cell)}; {advice}") from None
        if len(center) != d:
            raise KMeansError(
                f"--initial has the center {quoted(part.strip())}, but {d} column(s) are used "
                f"({', '.join(table.columns)}); give a number for each, and put ; between centers"
            )
        centers.append(tuple(center))
    if not 0 < len(centers) <= MAX_K:
        raise KMeansError(f'--initial takes 1 to {MAX_K:,} centers, as in "2,3;3,4"')
    return centers


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    """An argparse type for a count."""

    def read(text: str) -> int:
        number = int(text) if re.fullmatch(r"-?\d{1,100}", text) else least - 1
        if number < least or (most is not None and number > most):
            span = f"{least} or more" if most is None else f"from {least} to {most:,}"
            raise ArgumentTypeError(f"give a whole number, {span}, not {quoted(text)}")
        return number

    return read


def _names(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    try:
        names = [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]
    except csv.Error:
        names = []
    if not any(names):
        raise ArgumentTypeError("give column names, as in age,spend")
    return list(filter(None, names))
