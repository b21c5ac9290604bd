"""Run one of the two C++ tutorials, and print what the compiled program prints."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..api import kmeans
from ..tutorials import integer, plane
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
        numbers, rules = integer.PAGE_INPUT, integer.PAGE_RULES
        print(integer.typed(numbers))
    else:
        numbers, rules = integer.ask(sys.stdin), integer.PROGRAM_RULES
    for line in integer.transcript(numbers, rules, spaced=args.as_published):
        print(line)
    if args.plot:
        show.after_tutorial(args.plot, numbers[:10], numbers[10:], rules)


def _plane(args: Namespace) -> None:
    start = plane.PAGE_START if args.as_published else plane.PROGRAM_START
    result = kmeans(plane.POINTS, initial=start, rules=plane.RULES)
    print(*plane.transcript(result, shortest=args.as_published), sep="\n")
    show.after_tutorial(args.plot or "static/images/plot.png", plane.POINTS, start, plane.RULES)
