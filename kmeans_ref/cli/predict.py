"""The `predict` command."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from os.path import realpath

from ..dataset import Dataset
from ..door import read_centers
from ..files.stored import as_json
from ..files.text import source_name
from ..inputs import KMeansError
from ..results import predict
from ..rules import Rules
from .reading import add_table_options, load_stored, load_table, require_same_columns
from .writing import add_output_options, check_output, deliver


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT.json", help="what fit --json printed")
    add_output_options(parser, "print the labels as JSON, and not one to a line")
    add_table_options(parser)


def run(args: Namespace) -> int:
    if args.output not in (None, "-") and realpath(args.output) == realpath(args.result):
        raise KMeansError(f"--output would overwrite the result {args.result}; give another name")
    check_output(args)
    stored = load_stored(args)
    centers = stored.assigned_to or stored.scaled_centers or stored.centers
    if not centers:
        raise KMeansError(f'{source_name(args.result)} has no "centers"; make it with fit --json')
    rules = Rules.named(stored.rules or "default")
    table = load_table(args, rules, stored=stored)
    require_same_columns(centers, table)
    points = stored.scaling.apply(table.points) if stored.scaling else table.points
    labels = predict(rules, read_centers(centers, Dataset.of(points[:1]), rules, "centers"), points)

    every_row, report = table.for_all_rows(labels), ""
    if args.json:
        report = as_json({"labels": every_row})
    elif args.output is None:
        report = "\n".join("NA" if label is None else str(label) for label in every_row)
    deliver(args, table, labels, report)
    return 0
