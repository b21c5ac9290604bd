"""Fewer passes over a large table, by letting the centers keep their speed.

Where clusters run together, Lloyd's centers creep in one direction for hundreds of passes. So each
pass here starts beyond the last means, by most of the step that led to them, as in Nesterov's
method. Such a start can overshoot. Then the inertia rises, and the pass is taken back.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import inf

from ..fast.scan import Scan
from ..lloyd import Centers

CARRY = Fraction(4, 5)  # This share of a step is carried into the next.


def with_momentum(scan: Scan, start: Centers) -> Iterator[Centers]:
    """The best means so far after each pass, until a plain pass gains nothing."""
    best, least = start, scan.inertia(start)
    while True:
        means = tuple([mean or center for mean, center in zip(scan.means(start), start)])
        inertia = scan.inertia(start, about=means)
        if inertia < least:
            start, best, least = _beyond(best, means), means, inertia
        elif start != best:
            start = best
        else:
            return
        yield best


def _beyond(old: Centers, new: Centers) -> Centers:
    """The new centers, moved on in the same direction, unless that would overflow a double."""
    moved = tuple(tuple([y + CARRY * (y - x) for x, y in zip(*pair)]) for pair in zip(old, new))
    return moved if all(-inf < x < inf for center in moved for x in center) else new
