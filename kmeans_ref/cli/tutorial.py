"""Run one of the two C++ tutorials, and print what the compiled program prints."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from .. import tutorials
from ..api import kmeans
from ..inputs import Points
from ..rules import Rules
from . import show

PLANE_PICTURE = "static/images/plot.png"  # where the C++ program saves it


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=["integer", "plane"])
    parser.add_argument(
        "--as-published", action="store_true", help="print the sample on the tutorial's page"
    )
    show.add_plot_option(parser)
    show.add_explain_option(parser)


def run(args: Namespace) -> int:
    if args.name == "plane" and args.plot is None:
        args.plot = PLANE_PICTURE
    if args.plot is not None:
        from ..plot.save import PAGE, PICTURES, ending

        ending(args.plot, [*PICTURES, PAGE])
        os.makedirs(os.path.dirname(args.plot) or ".", exist_ok=True)

    if args.name == "plane":
        start = tutorials.PLANE_PAGE_START if args.as_published else tutorials.PLANE_START
        lines = tutorials.plane_lines(args.as_published)
        _present(args, tutorials.PLANE_POINTS, start, tutorials.PLANE_RULES, lines)
        return 0
    if args.as_published:
        numbers, rules = tutorials.INTEGER_PAGE_INPUT, tutorials.INTEGER_PAGE_RULES
        print(tutorials.typed(numbers))
    else:
        numbers, rules = tutorials.ask(sys.stdin), tutorials.INTEGER_RULES
    lines = tutorials.integer_lines(numbers, args.as_published)
    _present(args, numbers[: tutorials.COUNT], numbers[tutorials.COUNT :], rules, lines)
    return 0


def _present(
    args: Namespace, points: Points, start: Points, rules: Rules, lines: Iterable[str]
) -> None:
    """Print and draw a run. --explain comes first, so that it is shown even if the run fails."""
    if args.explain and args.name == "integer":
        print()  # This ends the line of the last prompt.
    if args.explain or args.plot:
        from ..plot.charts import TUTORIAL
        from ..plot.walkthrough import Walkthrough

        show.tell(args, Walkthrough.of_run(points, start, rules, TUTORIAL))
    for line in lines:
        print(line)
    if args.plot and not show.is_page(args.plot):
        show.draw(kmeans(points, initial=start, rules=rules), TUTORIAL, args.plot)
