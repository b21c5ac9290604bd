"""What --plot and --explain do. `plot/` is imported only once one of them is given."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from ..disk import check_target
from ..lloyd import KMeansError, Number
from ..rules import Rules
from .console import note, say
from .scaling import asked_scaling

if TYPE_CHECKING:
    from ..clustering import Clustering
    from ..files.table import Table
    from ..inputs import Points
    from ..plot.charts import Style
    from ..plot.walkthrough import Walkthrough
    from ..search.choose import Choice


def add_plot_option(parser: ArgumentParser, page: bool = True) -> None:
    also, html = (", or write a page that steps through the run", "|html") if page else ("", "")
    parser.add_argument("--plot", metavar=f"X.png|svg{html}", help=f"draw the result{also}")


def add_explain_option(parser: ArgumentParser) -> None:
    parser.add_argument("--explain", action="store_true", help="tell the run, pass by pass")


def check_plot(args: Namespace, page: bool = True) -> None:
    """Refuse a bad --plot path now, so that the user does not wait for a fit first."""
    if args.plot is not None:
        from ..plot.save import PAGE, PICTURES, ending

        ending(args.plot, [*PICTURES, PAGE] if page else PICTURES)
        check_target(args.plot)
        others = filter(None, [args.file, getattr(args, "output", None)])
        if os.path.realpath(args.plot) in map(os.path.realpath, others):
            raise KMeansError(f"--plot would overwrite the table {args.plot}; give another name")


def before_fit(args: Namespace, table: Table, initial: Points | None) -> None:
    """Explain a run from given centers before the fit, so that a failing run is shown too."""
    if initial is not None and (args.explain or is_page(args.plot)):
        from ..plot.charts import Style
        from ..plot.walkthrough import Walkthrough

        rules, style = Rules.named(args.rules), Style(columns=table.columns)
        rules = replace(rules, max_iterations=args.max_iterations or rules.max_iterations)
        points, weights = table.points, table.weights
        walk = Walkthrough.of_run(points, initial, rules, style, weights, asked_scaling(args))
        tell(args, walk, to_errors=args.json or args.output == "-")


def after_fit(args: Namespace, table: Table, result: Clustering[Number]) -> None:
    if args.explain or args.plot:
        from ..plot.charts import Style
        from ..plot.walkthrough import Walkthrough

        style = Style(columns=table.columns)
        if args.initial is None and (args.explain or is_page(args.plot)):
            walk = Walkthrough.of_search(result, args.seed, style)
            tell(args, walk, to_errors=args.json or args.output == "-")
        if args.plot and not is_page(args.plot):
            draw(result, style, args.plot)


def after_choose(args: Namespace, choice: Choice) -> None:
    if args.plot:
        from ..plot.charts import Style

        kind = asked_scaling(args)
        draw(choice, Style(notes=[kind.sentence] if kind else []), args.plot)


def is_page(path: str | None) -> bool:
    return path is not None and path.lower().endswith(".html")


def tell(args: Namespace, walk: Walkthrough, to_errors: bool = False) -> None:
    """Explain a run and write its page. `to_errors` keeps standard output free for data."""
    from ..plot.explain import explain
    from ..plot.save import write_page

    if args.explain:
        for line in chain(explain(walk), [""]):
            print(line, file=sys.stderr if to_errors else sys.stdout, flush=True)
    if is_page(args.plot):
        write_page(walk, args.plot)
        say(f"Wrote {args.plot}")


def draw(result: Clustering[Number] | Choice, style: Style, path: str) -> None:
    from ..plot.save import FONT_NOTE, write_picture

    if not write_picture(result, style, path):
        note(FONT_NOTE)
    say(f"Wrote {path}")
