"""The `choose` command, which compares values of k for a table and suggests one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..clustering.stored import as_json
from ..search.choose import choose
from . import show
from .console import note, progress_bar
from .jobs import add_jobs_option, pool
from .reading import add_table_options, load_table, whole
from .scaling import suggest_scaling
from .searching import add_search_options

LARGEST_MAX_K = 1000  # Each k up to --max-k takes a full search, so more would take too long.


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    explanation = "search each k from 2 to K in full (default: quick fits, up to 10 to 30)"
    add("--max-k", type=whole(2, LARGEST_MAX_K), metavar="K", help=explanation)
    add_search_options(parser)
    add_jobs_option(parser, "the values of k")
    add("--json", action="store_true", help="print k and the rows as JSON")
    show.add_plot_option(parser, page=False)
    add_table_options(parser)


def run(args: Namespace) -> int:
    show.check_plot(args, page=False)
    table, ks = load_table(args, weights=args.weights), args.max_k and range(2, args.max_k + 1)
    suggest_scaling(args, table)
    with pool(args.jobs) as executor, progress_bar() as progress:
        choice = choose(
            table.points,
            ks,
            weights=table.weights,
            standardize=args.standardize,
            normalize=args.normalize,
            globe=args.globe,
            seed=args.seed,
            executor=executor,
            progress=progress,
        )
    if args.json:
        for text in choice.notes:
            note(text)
    print(as_json(asdict(choice)) if args.json else choice)
    show.after_choose(args, choice)
    return 0
