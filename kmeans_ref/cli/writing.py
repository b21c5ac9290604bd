"""What `fit` and `predict` share: --json and --output."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from ..disk import check_target, write_all, write_whole
from ..figures import counted
from ..files.labelled import labelled
from ..files.table import Table
from ..lloyd import KMeansError
from .console import note, say

NOT_TEXT = re.compile(r"(?i)\.(xls[xm]?|ods|numbers|parquet|json|zip|gz|npy|arff)$")


def add_output_options(parser: ArgumentParser, json_help: str) -> None:
    parser.add_argument("--json", action="store_true", help=json_help)
    parser.add_argument(
        "--output", metavar="LABELLED.csv", help="write the table with a cluster column added"
    )


def check_output(args: Namespace) -> None:
    """Refuse an --output that cannot be written, before any time is spent on the run."""
    if args.output == "-" and args.json:
        raise KMeansError("--output - and --json both need standard output; give one of them")
    if args.output not in (None, "-"):
        check_target(args.output)
        if NOT_TEXT.search(args.output):
            raise KMeansError(f"--output writes a text table, so not {args.output}; end it in .csv")


def deliver(args: Namespace, table: Table, labels: Iterable[int], report: str) -> None:
    """Print the report, then write --output last, so that a failure leaves it as it was."""
    if report:
        print(report, file=sys.stderr if args.output == "-" else sys.stdout, flush=True)
    if args.output is None:
        return
    content, changed = labelled(table.sheet, table.for_all_rows(labels))
    if changed:
        note(f"put an apostrophe before {counted(changed, 'cell')} that a spreadsheet would run")
    if args.output == "-":
        write_all(sys.stdout.buffer, content)
    else:
        write_whole(args.output, content)
        say(f"Wrote {args.output}")
