"""The `check` command."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import nan

from ..clustering.stored import Label, Stored, as_json
from ..dataset import Dataset, as_rows
from ..files.npy import Npy, is_npy, open_npy
from ..files.options import Options
from ..files.table import Table, read_table, read_words
from ..files.text import quoted
from ..inputs import read_centers
from ..lloyd import KMeansError, Row
from ..oracle.check import judge
from ..oracle.problem import exactly, pose
from ..oracle.stored import with_slips
from ..rules import Rules
from .console import note, progress_bar
from .jobs import add_jobs_option, pool
from .judging import add_judging_options, declared_precision
from .reading import (
    add_table_options,
    load_stored,
    load_table,
    parse_initial,
    require_same_columns,
    whole,
)

KEYS = ("verdict", "causes", "findings", "moved", "drift", "gain", "unchecked_from")
WHOLE = re.compile(r"-?\d{1,18}([.,]0*)?|\d\.\d+e\+0\d")  # the second as numpy.savetxt writes it


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)
    add = parser.add_argument
    answer = 'what fit --json printed, or {"labels": [...], "centers": [...]} with either or both'
    add("result", metavar="[RESULT.json]", help=answer).required = False  # it may follow options
    add("--labels", metavar="COLUMN|PATH", help="a column of FILE, or a file with one label a row")
    add("--centers", metavar="PATH", help="a table or a .npy file, with one center a row")
    add("--initial", metavar="TEXT|PATH", help='the starting centers: "2,3;3,4", or a file')
    add("-k", type=whole(1), help="the number of clusters that was asked for")
    add("--allow-early", action="store_true", help="exit 0 on a run that stopped close to rest")
    add("--json", action="store_true", help="print the report as JSON")
    add_jobs_option(parser, "the rows")
    add_judging_options(parser)


def run(args: Namespace) -> int:
    stored = Stored() if args.result is None else load_stored(args)
    if not (args.result or args.labels or args.centers):
        raise KMeansError("give the answer to check: RESULT.json, --labels or --centers")
    for key in ("labels", "centers"):
        if getattr(args, key) and getattr(stored, key) is not None:
            raise KMeansError(f"RESULT.json has {key} too; leave out --{key}, or RESULT.json")
    preset = args.rules or (None if stored.rules == "default" else stored.rules)
    rules = Rules.named(preset or "default")
    table = _table(args, stored, rules)
    points = table.points if table else open_npy(args.file)
    columns = table.columns if table else [str(i + 1) for i in range(open_npy(args.file).columns)]

    centers = _rows(args.centers, columns, rules) if args.centers else stored.centers
    require_same_columns(tuple(centers or ()), columns)
    initial: Sequence[Row] | None = stored.initial
    if args.initial is not None:
        read = _rows if _is_file(args.initial) else parse_initial
        initial = read(args.initial, columns, rules)
    if table and stored.scaling:
        note("the result was made with --standardize, so it is judged in the scaled units")
        data = Dataset.of(table.points)
        points, centers = stored.scaling.apply(data).points, stored.scaled_centers
        initial = initial and stored.scaling.apply(Dataset.of(read_centers(initial, data))).points

    weights, precision = table and table.weights, declared_precision(args)
    problem = pose(
        points, k=args.k, initial=initial, weights=weights, rules=preset, precision=precision
    )
    stated = {
        "labels": _labels(args, stored, table, bool(centers)),
        "centers": centers,
        "inertia": stored.inertia,
        "iterations": stored.iterations,
    }
    rows = [i + 1 for i in table.kept] if table else None
    with pool(args.jobs) as executor, progress_bar() as progress:
        problem = replace(problem, executor=executor, progress=progress, row_numbers=rows)
        report = with_slips(judge(problem, stated, allow_early=args.allow_early), stored)
    print(as_json({key: getattr(report, key) for key in KEYS}) if args.json else report)
    return 0 if report.ok else 1


def _is_file(text: str) -> bool:
    return is_npy(text) or os.path.isfile(text)


def _table(args: Namespace, stored: Stored, rules: Rules) -> Table | None:
    """FILE as a table; or None for a .npy file that is used whole, and so read in chunks."""
    column = None if args.labels is None or _is_file(args.labels) else args.labels
    args.drop_missing |= None in (stored.labels or ()) and not stored.fill
    picking = (args.columns, args.ignore, args.drop_missing, args.fill_missing, args.missing)
    if is_npy(args.file) and not any((*picking, column, stored.format)):
        return None
    return load_table(args, rules, weights=stored.weights, labels=column, stored=stored)


def _rows(path: str, columns: Sequence[str], rules: Rules) -> list[Row]:
    """Centers from a file, where an empty cluster's may be NaN.

    Columns that are named as in the data may come in any order.
    """
    if is_npy(path):
        file = open_npy(path)
        one = file.columns == 1 and file.rows == len(columns) > 1
        return as_rows(file.read(), file.rows if one else file.columns)
    table = read_table(path, Options(drop_missing=True), exactly(rules))
    if table.columns != columns and {*columns} <= {*table.columns, *table.skipped}:
        table = read_table(path, Options(columns=columns, drop_missing=True), exactly(rules))
    rows = dict(zip(table.sheet.rows, table.for_all_rows(table.points)))
    return [rows[line] or (nan,) * len(table.columns) for line in table.sheet.data]


def _labels(
    args: Namespace, stored: Stored, table: Table | None, has_centers: bool
) -> Sequence[Label] | Npy | None:
    labels: Sequence[Label] | None = table.labels if table and table.labels else stored.labels
    if args.labels and is_npy(args.labels):
        file = open_npy(args.labels)
        if not table or len(file) == len(table.kept):
            return file
        labels = list(map(str, file.read()))
    elif args.labels and _is_file(args.labels):
        labels = read_words(
            args.labels, len(table.sheet.rows) if table else len(open_npy(args.file))
        )
    if labels and table and len(labels) == len(table.sheet.rows):
        labels = [labels[i] for i in table.kept]
    elif labels and stored.format:  # it need not have a null for every line that is left out
        labels = [label for label in labels if label is not None]
    return _numbered(labels, has_centers)


def _numbered(labels: Sequence[Label] | None, has_centers: bool) -> Sequence[Label] | None:
    """Labels in a column come as text. Where they are names, such as setosa, number them."""
    words = list(dict.fromkeys(label for label in labels or () if isinstance(label, str)))
    if not (labels and words):
        return labels
    numbers: dict[Label, Label] = {}
    if all(map(WHOLE.fullmatch, words)):
        numbers.update((word, int(Decimal(word.replace(",", ".")))) for word in words)
    elif has_centers:
        raise KMeansError(
            f"the label {quoted(next(w for w in words if not WHOLE.fullmatch(w)))} does not say "
            "which center is its own; number the labels in the centers' order, or give them alone"
        )
    else:
        numbers.update((word, j) for j, word in enumerate(words))
        note(", ".join(f"cluster {j} is {quoted(word)}" for j, word in enumerate(words[:20])))
    return [numbers.get(label, label) for label in labels]
