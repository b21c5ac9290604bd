"""Inputs that are hard by construction. Random ones almost never empty a cluster, for example.

A recipe makes n points and k starting centers in d dimensions, for any n ≥ k, so that the cases can
take the one shape that a homework program reads.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Callable, NamedTuple

from ..clustering import run
from ..dataset import Dataset
from ..rules import Rules, scan_for
from .mistakes import Manhattan

Rows = list[tuple[float, ...]]
Input = tuple[Rows, Rows]  # points and starting centers


@dataclass(frozen=True)
class Draw:
    """A shape, and dice that fall the same way on every Python."""

    random: Random
    n: int
    d: int
    k: int

    def whole(self, low: int, high: int) -> int:
        return low + int(self.random.random() * (high - low + 1))

    def rows(self, count: int, low: int = 0, high: int | None = None) -> Rows:
        """Whole-number points. By default they are spread widely enough to make ties rare."""
        high = 8 * self.n + 20 if high is None else high
        return [tuple(self.whole(low, high) for _ in range(self.d)) for _ in range(count)]

    def shuffled(self, rows: Sequence[tuple[float, ...]]) -> Rows:
        return sorted(rows, key=lambda _: self.random.random())

    def start(self, points: Rows) -> Rows:
        """k of the points, different ones as far as there are any."""
        return [*dict.fromkeys(self.shuffled(points)), *points][: self.k]


def moved(rows: Rows, scale: float = 1, offset: float = 0) -> Rows:
    return [tuple(x * scale + offset for x in row) for row in rows]


def scattered(draw: Draw, scale: float = 1, offset: float = 0) -> Input:
    points = moved(draw.rows(draw.n), scale, offset)
    return points, draw.start(points)


def blobs(draw: Draw) -> Input:
    middles = moved(draw.rows(draw.k, 0, 9), scale=2 * draw.n + 10)
    noise = enumerate(draw.rows(draw.n, 0, draw.n + 5))
    points = [tuple(x + m for x, m in zip(row, middles[i % draw.k])) for i, row in noise]
    return draw.shuffled(points), draw.start(points)


def negative(draw: Draw) -> Input:
    """Truncation and floor differ below zero."""
    return scattered(draw, offset=-6 * draw.n - 15)


def start_between(draw: Draw) -> Input:
    return draw.rows(draw.n), draw.rows(draw.k)


def skewed(draw: Draw) -> Input:
    """Means lie far from medians."""
    points: Rows = [tuple(x * x for x in row) for row in draw.rows(draw.n, 0, 20)]
    return points, draw.start(points)


def one_axis(draw: Draw, axis: int) -> Input:
    """Only one coordinate tells the points apart."""
    points = [
        tuple(x if i == axis % draw.d else 7 for i, x in enumerate(row))
        for row in draw.rows(draw.n)
    ]
    return points, draw.start(points)


def midpoint(draw: Draw) -> Input:
    """The last point is exactly between the first two centers."""
    points = moved(draw.rows(draw.n, 0, 2 * draw.n), scale=2)
    start = draw.start(points[:-1] or points)
    points[-1] = tuple((a + b) // 2 for a, b in zip(start[0], start[1 % draw.k]))
    return points, start


def grid(draw: Draw) -> Input:
    points = draw.rows(draw.n, 0, draw.k + 2)
    return points, draw.start(points)


def duplicates(draw: Draw, spare: int = 2) -> Input:
    """Only k + spare of the points differ."""
    few = draw.rows(max(1, draw.k + spare))
    points = [few[i % len(few)] for i in range(draw.n)]
    return draw.shuffled(points), draw.start(points) if spare >= 0 else draw.rows(draw.k)


def far_start(draw: Draw, offset: int) -> Input:
    """One center starts out of reach, so its cluster is empty at once."""
    points, start = scattered(draw, offset=offset * (4 * draw.n + 10))
    start[draw.whole(0, draw.k - 1)] = moved(draw.rows(1), offset=50 * draw.n + 100)[0]
    return points, start


def equal_starts(draw: Draw) -> Input:
    points, start = duplicates(draw, spare=1)
    return points, [*start[:-1], start[0]]


def squeezed(draw: Draw) -> Input:
    """The middle cluster has two points at first, and then loses one to either side."""
    line = [0, 10, -2, 12, *(100 * i for i in range(1, draw.k - 2))]
    start = [-8, 5, 18, *line[4:]][: draw.k]
    line += [draw.whole(0, 1) * 14 - 2 for _ in range(draw.n)]
    shift = draw.whole(-20, 20)
    points = [(x + shift,) * draw.d for x in line[: draw.n]]
    return draw.shuffled(points), draw.shuffled([(x + shift,) * draw.d for x in start])


def one_rests(draw: Draw) -> Input:
    """The first center starts on the mean of its two points, and rests while the others move."""
    points, start = scattered(replace(draw, n=max(1, draw.n - 2), k=draw.k - 1), offset=4)
    pair = moved([(-1,) * draw.d, (1,) * draw.d], scale=draw.whole(1, 4))
    start = [(0,) * draw.d, *(start if draw.k > 2 else [min(points)])]
    return [*pair, *points][: draw.n], start[: draw.k]


def creeping(draw: Draw) -> Input:
    """All centers start at one end of a line, and take many passes to spread along it."""
    points: Rows = [(20 * i + draw.whole(0, 9),) * draw.d for i in range(draw.n)]
    return draw.shuffled(points), points[: draw.k]


def outlier(draw: Draw, far: float) -> Input:
    """One far point dwarfs the others' variance, and their distances."""
    points, start = scattered(replace(draw, n=max(1, draw.n - 1), k=draw.k - 1))
    last = [(far,) * draw.d]
    return (points + last)[: draw.n], start + last


def far_from_zero(draw: Draw, offset: float) -> Input:
    points = moved(draw.rows(draw.n, 0, 3 * draw.n), offset=offset)
    return points, draw.start(points)


def last_bit(draw: Draw) -> Input:
    """Thirds and tenths, whose ties on paper are decided by the doubles' last bits."""
    points, start = midpoint(draw)
    scale = 1 / (3, 10)[draw.whole(0, 1)]
    return moved(points, scale), moved(start, scale)


def telling(make: Callable[[Draw], Input], mistake: Rules, draw: Draw) -> Input:
    """Draw again, within reason, until this mistake changes the centers."""
    for _ in range(20):
        points, start = make(draw)
        data = Dataset.of(points)
        wrong, right = (
            run(scan_for(data, len(start), r), start, r).centers for r in (mistake, Rules())
        )
        if sorted(wrong) != sorted(right):
            break
    return points, start


def rescaled(draw: Draw, scale: float) -> Input:
    """A run of several passes in other units, which a fixed tolerance or "infinity" gets wrong."""
    return telling(partial(scattered, scale=scale), Rules(max_iterations=1), draw)


class Recipe(NamedTuple):
    """How to make so many cases, and the ranges of their shape where the user sets none."""

    make: Callable[[Draw], Input]
    cases: int = 6
    n: tuple[int, int] = (5, 14)
    d: tuple[int, int] = (1, 3)
    k: tuple[int, int] = (2, 4)


AND = Rules(stop="one-rests", returns="means")
FEW = (4, 6)  # points, where rounding or ties could send each of them anywhere
RECIPES = {
    "basic/blobs": Recipe(blobs, 10, n=(6, 24)),
    "basic/one-cluster": Recipe(scattered, 4, n=(1, 6), k=(1, 1)),
    "basic/one-point-each": Recipe(scattered, 3, n=(1, 1)),
    "basic/start-between": Recipe(start_between),
    "basic/many-clusters": Recipe(scattered, 2, n=(30, 40), k=(9, 12)),
    "basic/many-points": Recipe(blobs, 1, n=(300, 300), d=(2, 2), k=(3, 3)),
    "mean/negative": Recipe(negative, 12),
    "mean/skewed": Recipe(skewed, 8),
    "mean/tenths": Recipe(partial(scattered, scale=0.1, offset=-3), 8),
    "distance/first-axis": Recipe(partial(one_axis, axis=0), 4, d=(2, 4)),
    "distance/last-axis": Recipe(partial(one_axis, axis=-1), 4, d=(2, 4)),
    "distance/many-axes": Recipe(scattered, 4, d=(5, 17)),
    "distance/diagonal": Recipe(
        partial(telling, scattered, Rules(Manhattan(Rules().arithmetic))), 12, n=(8, 16), d=(2, 3)
    ),
    "ties/midpoint": Recipe(partial(telling, midpoint, Rules(ties="last")), 12, n=(3, 8), k=(2, 3)),
    "ties/grid": Recipe(grid, 10, n=(5, 9), d=(1, 2), k=(2, 3)),
    "ties/duplicates": Recipe(duplicates),
    "empty/far-start": Recipe(partial(far_start, offset=-1), 10, n=(4, 9)),
    "empty/far-from-zero": Recipe(partial(far_start, offset=3), 4, n=(4, 9)),
    "empty/equal-starts": Recipe(equal_starts, 4, n=(3, 5), k=(2, 3)),
    "empty/later": Recipe(squeezed, 4, n=(5, 8), k=(3, 4)),
    "empty/too-few-points": Recipe(partial(duplicates, spare=-1), 6, n=(3, 5), k=(2, 3)),
    "stop/one-center-rests": Recipe(partial(telling, one_rests, AND), 12, n=(5, 10), k=(2, 3)),
    "stop/four-passes": Recipe(
        partial(telling, start_between, Rules(max_iterations=3)), 4, (9, 14)
    ),
    "stop/many-passes": Recipe(creeping, 4, n=(30, 45), d=(1, 2), k=(4, 6)),
    "stop/very-many-passes": Recipe(creeping, 2, n=(90, 100), d=(1, 1), k=(7, 8)),
    "stop/outlier": Recipe(partial(outlier, far=10_000), k=(3, 4)),
    **{
        f"scale/1e{e}": Recipe(partial(rescaled, scale=float(f"1e{e}")), 5) for e in (-9, -6, -3, 6)
    },
    **{
        f"offset/1e{e}": Recipe(partial(far_from_zero, offset=10**e), 3, FEW, k=(2, 2))
        for e in (6, 8, 9, 12)
    },
    "offset/five-axes": Recipe(partial(far_from_zero, offset=10**9), 3, FEW, (5, 6), (2, 2)),
    "offset/far-group": Recipe(partial(outlier, far=10**10), 3, FEW, k=(3, 3)),
    "random/whole": Recipe(scattered, 20, n=(4, 24), d=(1, 4), k=(2, 5)),
    "random/blobs": Recipe(blobs, 10, n=(4, 24), d=(1, 4), k=(2, 5)),
    "random/decimals": Recipe(partial(scattered, scale=0.013, offset=-1), 10, n=(4, 24)),
    "extreme/huge": Recipe(partial(scattered, scale=1e200)),
    "extreme/largest": Recipe(partial(scattered, scale=1e304, offset=1e308)),
    "extreme/tiny": Recipe(partial(scattered, scale=1e-200)),
    "extreme/subnormal": Recipe(partial(scattered, scale=1e-315)),
    "extreme/last-bit": Recipe(last_bit, 12),
}

# Small inputs on which well-known libraries go wrong.
KNOWN: dict[str, tuple[Sequence[float], Sequence[float]]] = {
    "basic/two-points": ((0, 10), (1, 9)),
    "offset/cancellation": ((0, 1, 3, 4, 10**10), (0, 4, 10**10)),
    "offset/close-triple": ((10**8, 10**8 + 1, 10**8 + 3), (10**8, 10**8 + 3)),
    "stop/relative-tolerance": ((0, 1, 5, 1000), (0, 1, 1000)),
    "stop/same-mean-distance": ((1, 3, 4, 12), (1, 3)),
    "empty/labels-repeat": ((0, 1, 5, 5), (0, 9, 10)),
    "empty/nothing-to-take": ((0, 0, 0, 4), (9, 4, 0)),
}
