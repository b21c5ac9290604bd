"""Run one of the two C++ tutorials, and print what the compiled program prints."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from .. import tutorials
from . import show


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=["integer", "plane"])
    parser.add_argument(
        "--as-published", action="store_true", help="print the sample on the tutorial's page"
    )
    show.add_plot_option(parser)


def run(args: Namespace) -> int:
    show.check_plot(args)
    {"integer": _integer, "plane": _plane}[args.name](args)
    return 0


def _integer(args: Namespace) -> None:
    if args.as_published:
        numbers, rules = tutorials.INTEGER_PAGE_INPUT, tutorials.INTEGER_PAGE_RULES
        print(tutorials.typed(numbers))
    else:
        numbers, rules = tutorials.ask(sys.stdin), tutorials.INTEGER_RULES
    for line in tutorials.integer_lines(numbers, args.as_published):
        print(line)
    if args.plot:
        show.after_tutorial(args.plot, numbers[:10], numbers[10:], rules)


def _plane(args: Namespace) -> None:
    start = tutorials.PLANE_PAGE_START if args.as_published else tutorials.PLANE_START
    print(*tutorials.plane_lines(args.as_published), sep="\n")
    show.after_tutorial(
        args.plot or "static/images/plot.png", tutorials.PLANE_POINTS, start, tutorials.PLANE_RULES
    )
