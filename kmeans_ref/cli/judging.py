"""The options with which `check`, `test` and `grade` are told how strictly to judge an answer."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..oracle.precision import UNITS, Precision
from ..rules import PRESETS
from .reading import whole


def add_judging_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("judging").add_argument
    presets = ", ".join(PRESETS)
    add("--rules", choices=PRESETS, metavar="NAME", help=f"demand this preset's answer: {presets}")
    add("--precision", choices=UNITS, default="float64", help="what the program computes in")
    add("--digits", type=whole(0), metavar="N", help="it prints N decimal places")
    add("--significant", type=whole(1), metavar="N", help="it prints N digits; C++ cout prints 6")


def declared_precision(args: Namespace) -> Precision:
    return Precision(args.precision, args.digits, args.significant)
