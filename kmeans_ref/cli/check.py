"""The `check` command, which judges another program's answer for one table."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os.path import isfile

from ..clustering.stored import Stored, as_json, column_numbers
from ..dataset import Dataset
from ..disk import limit_cells
from ..files.answers import numbered, read_center_file, read_label_file
from ..files.table import Table
from ..inputs import read_centers
from ..lloyd import KMeansError, Row
from ..npy import Npy, is_npy, open_npy
from ..oracle.check import judge
from ..oracle.problem import exactly, pose
from ..oracle.stored import with_slips
from ..rules import Rules
from ..text import quoted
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

JSON_KEYS = ("verdict", "causes", "findings", "moved", "drift", "gain", "unchecked_from", "k")
MOST_NAMED = 20  # A note gives the numbers of at most this many named clusters, to stay short.


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)
    add = parser.add_argument
    answer = 'what fit --save wrote, or {"labels": [...], "centers": [...]} with either or both'
    # With nargs="?", argparse would not find this argument when it comes after an option.
    add("result", metavar="[RESULT.json]", help=answer).required = False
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
    columns = table.columns if table else list(column_numbers(open_npy(args.file).columns))

    rows_in = partial(read_center_file, columns=columns, arithmetic=exactly(rules))
    centers = rows_in(args.centers) if args.centers else stored.centers
    require_same_columns(tuple(centers or ()), columns)
    initial: Sequence[Row] | None = stored.initial
    if args.initial is not None:
        is_file = is_npy(args.initial) or isfile(args.initial)
        initial = rows_in(args.initial) if is_file else parse_initial(args.initial, columns, rules)
    if initial and isinstance(points, Npy):  # To run Lloyd from a start, we must load every point.
        limit_cells(args.file, points.rows * points.columns)
    if table and stored.scaling:
        note(f"the result was made with --{stored.scaling.option}, so its scaled form is judged")
        data = Dataset.of(table.points)
        points, centers = stored.scaling.apply(data).points, stored.scaled_centers
        initial = initial and stored.scaling.apply(Dataset.of(read_centers(initial, data))).points

    problem = pose(points, k=args.k, initial=initial, weights=table and table.weights, rules=preset)
    stated = {
        "labels": _labels(args, stored, table, bool(centers)),
        "centers": centers,
        "inertia": stored.inertia,
        "iterations": stored.iterations,
    }
    rows = [i + 1 for i in table.kept] if table else None
    with pool(args.jobs) as executor, progress_bar() as progress:
        problem = replace(problem, executor=executor, progress=progress, row_numbers=rows)
        report = judge(problem, stated, declared_precision(args), args.allow_early)
    report = with_slips(report, stored)
    print(as_json({key: getattr(report, key) for key in JSON_KEYS}) if args.json else report)
    return 0 if report.ok else 1


def _table(args: Namespace, stored: Stored, rules: Rules) -> Table | None:
    """Read FILE as a table. Return None for a .npy file that can be judged in chunks as it is."""
    column = None if args.labels and is_npy(args.labels) else args.labels
    args.drop_missing |= None in (stored.labels or ()) and not stored.fill
    picking = (args.columns, args.ignore, args.drop_missing, args.fill_missing, args.missing)
    if is_npy(args.file) and not any((*picking, stored.format, column and not isfile(column))):
        return None
    return load_table(args, rules, weights=stored.weights, labels=column, stored=stored)


def _labels(
    args: Namespace, stored: Stored, table: Table | None, has_centers: bool
) -> Sequence[object] | Npy | None:
    """One label for each row that is judged: from a column, a file or RESULT.json."""
    labels: Sequence[object] | None = stored.labels
    if table and table.labels:
        labels = table.labels
    elif args.labels and is_npy(args.labels):
        file = open_npy(args.labels)
        if not table or len(file) == len(table.kept):
            return file
        labels = file.read()
    elif args.labels:
        labels = read_label_file(
            args.labels, len(table.sheet.rows if table else open_npy(args.file))
        )
    if labels is None:
        return None
    if table and len(labels) == len(table.sheet.rows):
        labels = [labels[i] for i in table.kept]
    elif stored.format:  # The fit left out other rows than we do, so go by its own nulls.
        labels = [label for label in labels if label is not None]
    labels, names = numbered(labels, has_centers)
    if names:
        shown = enumerate(names[:MOST_NAMED])
        note(", ".join(f"cluster {j} is {quoted(name)}" for j, name in shown))
    return labels
