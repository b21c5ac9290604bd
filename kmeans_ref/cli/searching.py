"""The options that `fit` and `choose` share, since both search for good centers."""

from __future__ import annotations

from argparse import ArgumentParser

from .reading import whole
from .scaling import add_scaling_options


def add_search_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--weights", metavar="COLUMN", help="the column that says how much each row counts")
    add_scaling_options(parser)
    add("--seed", type=whole(0), default=0, metavar="N", help="of the search (default: 0)")
