"""What `fit` and `predict` share: --json and --output."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from ..files.labelled import labelled
from ..files.replace import check_target, write_whole
from ..files.table import Table
from ..lloyd import KMeansError
from .console import say

NOT_TEXT = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".parquet", ".json", ".zip", ".gz")


def add_output_options(parser: ArgumentParser, json_help: str) -> None:
    parser.add_argument("--json", action="store_true", help=json_help)
    parser.add_argument(
        "--output", metavar="LABELLED.csv", help="write the table with a cluster column added"
    )


def check_output(args: Namespace) -> None:
    """Refuse before the work what would fail after it."""
    if args.output == "-" and args.json:
        raise KMeansError("--output - and --json both need standard output; give one of them")
    if args.output not in (None, "-"):
        check_target(args.output)
        if args.output.lower().endswith(NOT_TEXT):
            raise KMeansError(f"--output writes a text table, so not {args.output}; end it in .csv")


def deliver(args: Namespace, table: Table, labels: Iterable[int], report: str) -> None:
    """Print the report, then write --output: last, so that a run that fails has not touched it."""
    if report:
        print(report, file=sys.stderr if args.output == "-" else sys.stdout, flush=True)
    if args.output is None:
        return
    content = labelled(table.sheet, table.for_all_rows(labels))
    if args.output == "-":
        sys.stdout.buffer.write(content)
    else:
        write_whole(args.output, content)
        say(f"Wrote {args.output}")
