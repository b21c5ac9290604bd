"""The options --standardize, --normalize and --globe, and the notes that suggest one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from math import dist, fsum, hypot

from ..clustering.scaling import SCALINGS, Scaling, places_among
from ..files.columns import listing
from ..files.table import Table
from ..lloyd import Number
from ..text import quoted
from .console import note

MOST_NAMED = 5  # A note names at most this many columns, so that it stays short.
# Columns swamp the others if each has over this many times the standard deviation of all the
# others together. The others then hold less than a fifth of the variance.
LEAD = 2


def add_scaling_options(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--standardize", action="store_true", help="scale each column to standard deviation 1")
    add("--normalize", action="store_true", help="scale each row to length 1, as for embeddings")
    add("--globe", action="store_true", help="cluster places, by their latitude and longitude")


def asked_scaling(args: Namespace) -> type[Scaling] | None:
    return next((kind for option, kind in SCALINGS.items() if getattr(args, option)), None)


def suggest_scaling(args: Namespace, table: Table) -> None:
    """Say so if the table is likely to give senseless clusters without one of the options."""
    if asked_scaling(args):
        return
    if len(table.columns) == 2 and places_among(table.columns):
        note("these are places, but distances are taken on a flat map; --globe uses the sphere")
    elif text := _uneven(table.columns, table.values):
        note(f"{text} of the variance; --standardize evens the columns")


def _uneven(names: Sequence[str], columns: Sequence[Sequence[Number]]) -> str:
    """Name the few columns that hold most of the variance, with their share, or else return ""."""
    with suppress(OverflowError):  # This is only advice, so doubles will do.
        spreads = [dist(values, [fsum(values) / len(values)] * len(values)) for values in columns]
        ranked = sorted(spreads, reverse=True)
        for count in range(1, min(MOST_NAMED + 1, len(ranked))):
            least, rest = ranked[count - 1], hypot(*ranked[count:])
            if least > LEAD * rest and (rest or count == 1):
                large = [quoted(name) for name, spread in zip(names, spreads) if spread >= least]
                share = (hypot(*ranked[:count]) / hypot(*ranked)) ** 2
                return f"{listing(large)} {'hold' if large[1:] else 'holds'} {share:.0%}"
    return ""
