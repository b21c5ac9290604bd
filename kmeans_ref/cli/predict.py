"""The `predict` command, which labels new rows with the centers of a stored result."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from os.path import realpath

from ..clustering import Clustering
from ..clustering.stored import as_json
from ..disk import source_name
from ..lloyd import KMeansError
from .reading import add_table_options, load_stored, load_table, require_same_columns
from .writing import add_output_options, check_output, deliver


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT.json", help="what fit --save wrote")
    add_output_options(parser, "print the labels as JSON, and not one to a line")
    add_table_options(parser)


def run(args: Namespace) -> int:
    if args.output not in (None, "-") and realpath(args.output) == realpath(args.result):
        raise KMeansError(f"--output would overwrite the result {args.result}; give another name")
    check_output(args)
    stored = load_stored(args)
    if not stored.centers:
        raise KMeansError(f'{source_name(args.result)} has no "centers"; make it with fit --save')
    table = load_table(args, stored.rules or "default", stored=stored)
    require_same_columns(stored.centers, table.columns)
    labels = Clustering.from_stored(stored).predict(table.points)

    every_row, report = table.for_all_rows(labels), ""
    if args.json:
        report = as_json({"labels": every_row})
    elif args.output is None:
        report = "\n".join("NA" if label is None else str(label) for label in every_row)
    deliver(args, table, labels, report)
    return 0
