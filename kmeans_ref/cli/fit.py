"""The `fit` command, which clusters the rows of a table."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from os.path import getsize, isfile, realpath

from ..api import check_rules, kmeans
from ..clustering import Clustering
from ..clustering.stored import Stored, read_stored
from ..disk import check_target, write_whole
from ..figures import counted
from ..files.columns import listing
from ..files.table import Table
from ..lloyd import KMeansError, Number
from ..rules import PRESETS
from . import show
from .by import read_by
from .console import note, progress_bar, say
from .jobs import add_jobs_option, pool
from .reading import MAX_K, add_table_options, load_table, parse_initial, whole
from .scaling import asked_scaling, suggest_scaling
from .searching import add_search_options
from .summary import summary
from .writing import add_output_options, check_output, deliver

# A cluster of one or two rows gets a note only if another has at least this many rows more. In a
# table of a few rows, a small cluster is no surprise.
SURPRISING_GAP = 4


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-k", type=whole(1, MAX_K), help="how many clusters to find")
    add("--initial", metavar='"2,3;3,4"', help="run plain Lloyd from exactly these centers")
    presets = f'{", ".join(PRESETS)}; r is R\'s algorithm="Lloyd", not its default, Hartigan-Wong'
    add("--rules", choices=PRESETS, default="default", metavar="NAME", help=presets)
    add_search_options(parser)
    by = "keep this column out of the fit, and show it for each cluster; may be repeated"
    add("--by", action="append", default=[], metavar="COLUMN", help=by)
    add("--restarts", type=whole(1), default=1, metavar="N", help="keep the best of N searches")
    add_jobs_option(parser, "the restarts")
    add("--max-iterations", type=whole(1), metavar="N", help="stop after N passes")
    add("--save", metavar="RESULT.json", help="keep the result in a file, for predict and check")
    add_output_options(parser, "print the result as JSON, in place of the summary")
    show.add_plot_option(parser)
    show.add_explain_option(parser)
    add_table_options(parser)


def run(args: Namespace) -> int:
    _check_options(args)
    table = load_table(args, args.rules, weights=args.weights, say_columns=args.json)
    by_columns = read_by(table, args)
    if args.rules == "default":  # The scaling options work only under the default rules.
        suggest_scaling(args, table)
    initial = (
        None if args.initial is None else parse_initial(args.initial, table.columns, args.rules)
    )
    show.before_fit(args, table, initial)
    with pool(min(args.jobs, args.restarts)) as executor, progress_bar() as progress:
        result = kmeans(
            table.points,
            args.k,
            initial=initial,
            rules=args.rules,
            weights=table.weights,
            standardize=args.standardize,
            normalize=args.normalize,
            globe=args.globe,
            seed=args.seed,
            restarts=args.restarts,
            max_iterations=args.max_iterations,
            executor=executor,
            progress=progress,
        )
    show.after_fit(args, table, result)
    stored = _stored(args, table, result)
    _note_surprises(stored)
    by = [
        column.against(result.labels, len(result.centers), table.weights) for column in by_columns
    ]
    if args.json and by:
        print(*by, sep="\n\n", file=sys.stderr)
    report = stored.to_json() if args.json else summary(table, result, initial is None, by)
    if args.save is not None:
        write_whole(args.save, f"{stored.to_json()}\n".encode())
        say(f"Wrote {args.save}")
    deliver(args, table, result.labels, report)
    return 0


def _check_options(args: Namespace) -> None:
    if args.k is None and args.initial is None:
        file = f'"{args.file}"' if " " in args.file else args.file
        raise KMeansError(
            f"give -k, the number of clusters, or --initial; for help with k, run: "
            f"{args.program} choose {file}"
        )
    check_rules(PRESETS[args.rules], asked_scaling(args), args.initial is None, dashes="--")
    check_output(args)
    show.check_plot(args)
    if args.save is not None:
        _check_save(args)


def _check_save(args: Namespace) -> None:
    """Let --save overwrite only an earlier result, so that a typing mistake cannot lose a table."""
    if args.save == "-":
        raise KMeansError("--save takes the name of a file; to print the result, give --json")
    check_target(args.save)
    for name, path in ("FILE", args.file), ("--output", args.output), ("--plot", args.plot):
        if path and realpath(path) == realpath(args.save):
            raise KMeansError(f"--save and {name} are both {args.save}; give --save another name")
    if isfile(args.save) and getsize(args.save) and not _holds_result(args.save):
        raise KMeansError(
            f"--save would overwrite {args.save}, which is not a stored result; give another name"
        )


def _holds_result(path: str) -> bool:
    try:
        return read_stored(path).format is not None
    except KMeansError:
        return False


def _stored(args: Namespace, table: Table, result: Clustering[Number]) -> Stored:
    """The result as it is stored, with how the table was read, so that `predict` can read alike."""
    return replace(
        result.to_stored(),
        columns=tuple(table.columns),
        weights=args.weights,
        header=args.header,
        decimal=table.decimal,
        separator=table.decimal and table.sheet.separator,
        missing=args.missing and tuple(args.missing),
        units=table.units,
        fill=table.fill,
        labels=tuple(table.for_all_rows(result.labels)),
    )


def _note_surprises(stored: Stored) -> None:
    sizes = stored.sizes or ()
    for j, size in enumerate(sizes):
        if not size:
            note(f"cluster {j} is empty: no row is nearest to its center")
    for size, rows in (1, "a single row"), (2, "only two rows"):
        tiny = [str(j) for j, count in enumerate(sizes) if count == size]
        if tiny and max(sizes) >= SURPRISING_GAP + size:
            which = f"clusters {listing(tiny)} are each" if tiny[1:] else f"cluster {tiny[0]} is"
            note(f"{which} {rows}: look for an outlier or a slip in the data")
    if stored.stop == "max-iterations":
        note(f"the run was cut short by its cap of {counted(stored.iterations or 0, 'iteration')}")
    if stored.stop == "cycle":
        note("the run was cut short, as the centers go round in a cycle")
