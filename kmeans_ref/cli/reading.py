"""What every command that reads a table shares: its options, loading it, and --initial."""

from __future__ import annotations

import csv
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Callable

from ..clustering.stored import Stored, read_stored
from ..figures import counted
from ..files.columns import listing
from ..files.describe import column_lines
from ..files.numerals import numeral, value_of
from ..files.options import Options
from ..files.separator import SEPARATORS
from ..files.table import Table, read_table
from ..lloyd import Centers, KMeansError, Row
from ..rules import Rules
from ..text import quoted
from .console import note, say

MAX_K = 10_000  # A command refuses more clusters than this, since the run would take too long.


def add_table_options(parser: ArgumentParser) -> None:
    """Add the FILE argument, at this place among the positional ones, and its options."""
    parser.add_argument("file", metavar="FILE", help="a table, or - for standard input")
    group = parser.add_argument_group("reading the table")
    add = group.add_argument
    add("--columns", action="extend", type=_names, metavar="A,B", help="use just these, or A..D")
    add("--ignore", action="extend", type=_names, metavar="A,B", help="leave these columns out")
    gaps = group.add_mutually_exclusive_group().add_argument
    gaps("--drop-missing", action="store_true", help="leave out each row that has a gap")
    gaps("--fill-missing", action="store_true", help="put a column's mean in its gaps")
    add("--missing", action="append", metavar="TOKEN", help="this is a gap too, such as -999")
    add("--totals", choices=("keep", "drop"), help="what to do with rows of totals")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--separator", type=_separator, metavar="MARK", help="a character, tab, space or none")
    add("--skip", type=whole(0), default=0, metavar="N", help="leave out the first N lines")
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

    `weights` and `labels` name columns to set apart. A `stored` result says how its own table was
    read, which counts wherever the options do not say otherwise.
    """
    given = {key: getattr(args, key, None) for key in vars(Options())}
    given.update(weights=weights, labels=labels)
    options = Options(**{key: value for key, value in given.items() if value is not None})
    if stored and stored.format is not None:
        options = _as_in_fit(options, stored)
    table = read_table(args.file, options, Rules.named(rules).arithmetic)
    for line in column_lines(table) if say_columns else ():
        say(line)
    for text in table.notes:
        note(text)
    return table


def _as_in_fit(options: Options, stored: Stored) -> Options:
    """Add to the options how the fitted table was read. Options that the user gave come first."""
    if stored.columns and set(options.columns or stored.columns) == set(stored.columns):
        header = stored.header if options.header is None else options.header
        options = replace(options, columns=stored.columns, header=header)
    return replace(
        options,
        missing=(*options.missing, *(stored.missing or ())),
        fitted=True,
        marks={stored.separator or "": stored.decimal} if stored.decimal else {},
        units=stored.units or (),
        fill=stored.fill,
    )


def load_stored(args: Namespace) -> Stored:
    """Read RESULT.json."""
    if args.result == args.file == "-":
        raise KMeansError("only one of RESULT.json and FILE can be standard input")
    return read_stored(args.result)


def require_same_columns(centers: Centers, columns: Sequence[str]) -> None:
    """Refuse centers of another width than the table, since the wrong columns were likely read."""
    widths = set(map(len, centers))
    if len(widths) == 1 and widths != {len(columns)}:
        raise KMeansError(
            f"the centers have {counted(min(widths), 'column')}, but the table has "
            f"{len(columns)}; name the right ones, in order, with --columns"
        )


def parse_initial(text: str, columns: Sequence[str], rules: str | Rules = "default") -> list[Row]:
    """Centers typed as "2,3;3,4", in the arithmetic of the rules."""
    arithmetic, d = Rules.named(rules).arithmetic, len(columns)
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
                f"--initial has the center {quoted(part.strip())}, but the table has "
                f"{counted(d, 'column')} ({listing(columns)}); give a number for each, "
                "and put ; between centers"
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


def _separator(text: str) -> str:
    separator = SEPARATORS.get(text.replace("\\t", "tab"), text)
    if len(separator) > 1 or separator in (*'".\r\n\0',) or separator.isalnum():
        raise ArgumentTypeError("give one character such as ; or else tab, space or none")
    return separator
