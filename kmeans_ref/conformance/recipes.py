"""Build inputs that bring out mistakes. Random inputs almost never empty a cluster, for example.

A recipe makes n points and k starting centers in d dimensions, for any n ≥ k, so that the cases can
take the one shape that a homework program reads.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from operator import add, eq
from random import Random
from typing import NamedTuple

from .course import Course, Rows

Input = tuple[Rows, Rows]  # An input has points and starting centers.


@dataclass(frozen=True)
class Draw:
    """The shape of a case, and random numbers that are the same on every version of Python."""

    random: Random
    n: int
    d: int
    k: int

    def whole(self, low: int, high: int) -> int:
        return low + int(self.random.random() * (high - low + 1))

    def rows(self, count: int, low: int = 0, high: int | None = None) -> Rows:
        """Draw whole-number points. By default they are spread widely enough to make ties rare."""
        high = 8 * self.n + 40 if high is None else high
        return [tuple(self.whole(low, high) for _ in range(self.d)) for _ in range(count)]

    def shuffled(self, rows: Rows) -> Rows:
        return sorted(rows, key=lambda _: self.random.random())

    def started(self, points: Rows) -> Input:
        """Start from k of the points, different ones as far as there are any."""
        return points, [*dict.fromkeys(self.shuffled(points)), *points][: self.k]

    def on_line(self, points: Sequence[float], start: Sequence[float]) -> Input:
        return [(x,) * self.d for x in points[: self.n]], [(x,) * self.d for x in start[: self.k]]


def moved(rows: Rows, scale: float = 1, offset: float = 0) -> Rows:
    return [tuple(float(f"{x * scale + offset:.14g}") for x in row) for row in rows]


def scattered(draw: Draw, scale: float = 1, offset: float = 0, high: int | None = None) -> Input:
    return draw.started(moved(draw.rows(draw.n, 0, high), scale, offset))


def blobs(draw: Draw) -> Input:
    middles = moved(draw.rows(draw.k, 0, 9), scale=2 * draw.n + 10)
    noise = enumerate(draw.rows(draw.n, 0, draw.n + 15))
    return draw.started(draw.shuffled([tuple(map(add, x, middles[i % draw.k])) for i, x in noise]))


def start_between(draw: Draw) -> Input:
    return draw.rows(draw.n), draw.rows(draw.k)


def skewed(draw: Draw) -> Input:
    """The points are skewed, so that means lie far from medians."""
    return draw.started([tuple(x * x for x in row) for row in draw.rows(draw.n, 0, 20)])


def one_axis(draw: Draw, axis: int) -> Input:
    """One coordinate outweighs all the others, which would group the points in another way."""
    rows = [list(row) for row in draw.rows(draw.n, 0, 3)]
    for row in rows:
        row[axis] = draw.whole(0, 300)
    return draw.started(list(map(tuple, rows)))


def flat(draw: Draw, axis: int) -> Input:
    """One coordinate is the same everywhere, so a stop that watches only that one sees no move."""
    rows = [list(row) for row in draw.rows(draw.n)]
    for row in rows if draw.d > 1 else ():
        row[axis] = 7
    return draw.started(list(map(tuple, rows)))


def left_alone(draw: Draw) -> Input:
    """From half of all starts, a cluster is left with one point, and has to move on from there."""
    line = [x + draw.whole(-2, 2) for x in (27, 36, 41, 128, 190, 272, 304)]
    line += [draw.whole(25, 45) for _ in range(draw.n - len(line))]
    return draw.started(draw.shuffled(draw.on_line(line, [])[0]))


def close_call(draw: Draw) -> Input:
    """On the way, a point has squared distances of 15.6 and 15.1, which are equal as integers."""
    line = [0, 7.9, *(11.78 + i / 100 for i in range(draw.n))]
    points = moved(
        draw.on_line(line, [])[0], scale=(-1) ** draw.whole(0, 1), offset=draw.whole(9, 99)
    )
    return draw.started(points)


def diagonal(draw: Draw) -> Input:
    """One point is nearer to a group on its diagonal, but by |dx| + |dy| to a group on its axis."""
    unit = draw.whole(60, 140)
    middles = [(-1.93 * unit, 0), (unit, unit), *((900 * j, 0) for j in range(1, draw.k - 1))]
    rows = [(*middles[i % draw.k], *[0] * draw.d) for i in range(draw.n - 1)] + [(0,) * draw.d]
    noise = draw.rows(draw.n, 0, 4)
    points: Rows = [tuple(round(x + y) for x, y in zip(*pair)) for pair in zip(rows, noise)]
    return points, points[: draw.k]


def lattice(draw: Draw) -> Input:
    """Tight groups lie on a grid, where any number of them rest at once. The last is wide."""
    side = next(side for side in range(1, draw.k + 1) if side**draw.d >= draw.k)
    cells = [[j // side**axis % side * 20 for axis in range(draw.d)] for j in range(draw.k - 1)]
    wide = moved(draw.rows(draw.n, 0, 8 * side), offset=-28 * side)
    tight = draw.rows(draw.n, 0, 5)
    points = [
        tuple(map(add, tight[i], cells[j])) if (j := i % draw.k) < len(cells) else wide[i]
        for i in range(draw.n)
    ]
    return points, points[: draw.k]


def midpoint(draw: Draw) -> Input:
    """The last point is exactly between the first two centers."""
    points = moved(draw.rows(draw.n, 0, 2 * draw.n), scale=2)
    _, start = draw.started(points[:-1] or points)
    return [*points[:-1], tuple((a + b) // 2 for a, b in zip(start[0], start[1 % draw.k]))], start


def last_bit(draw: Draw) -> Input:
    """The points are thirds or tenths, so rounding decides what would be a tie on paper."""
    unit = 1 / (3, 10)[draw.whole(0, 1)]
    points, start = ([tuple(x * unit for x in row) for row in rows] for rows in midpoint(draw))
    return points, start


def duplicates(draw: Draw, spare: int) -> Input:
    """Only k + spare of the points differ."""
    few = draw.rows(max(1, draw.k + spare))
    points = draw.shuffled([few[i % len(few)] for i in range(draw.n)])
    return draw.started(points) if spare >= 0 else (points, draw.rows(draw.k))


def far_start(draw: Draw, offset: int) -> Input:
    """One center starts out of reach, so its cluster is empty at once."""
    points, start = scattered(draw, offset=offset * (4 * draw.n + 20))
    start[draw.whole(0, draw.k - 1)] = moved(draw.rows(1), offset=50 * draw.n + 200)[0]
    return points, start


def crowd(draw: Draw) -> Input:
    """Half of the points are equal, so that a start drawn from the rows has equal centers."""
    crowded, *others = moved(draw.rows(max(draw.n // 2, draw.k)), offset=400)
    points = ([crowded, crowded] + others + [crowded] * draw.n)[: draw.n]
    return points, points[: draw.k]


def squeezed(draw: Draw) -> Input:
    """The center at 310 has two points at first, and then loses one to either side."""
    start = [310, 307, 338] if draw.whole(0, 1) else [307, 338, 310]
    start += [500 * j for j in range(1, draw.k - 2)]
    return draw.on_line([*start, 323, *(draw.whole(325, 326) for _ in range(draw.n))], start)


def one_rests(draw: Draw) -> Input:
    """The first center starts on the mean of its two points, and rests while the others move."""
    points, start = scattered(replace(draw, n=max(1, draw.n - 2), k=draw.k - 1), offset=4)
    pair = moved([(-1,) * draw.d, (1,) * draw.d], scale=draw.whole(1, 4))
    start = [(0,) * draw.d, *(start if draw.k > 2 else [min(points)])]
    return [*pair, *points][: draw.n], start[: draw.k]


def creeping(draw: Draw, way: int = 1) -> Input:
    """All centers start at one end of a line, and take many passes to spread along it."""
    line = [20 * i + draw.whole(1, 15) for i in range(draw.n)][::way]
    points, start = draw.on_line(line, line)
    return draw.shuffled(points), start


def outlier(draw: Draw, far: float) -> Input:
    """One far point is a cluster of its own, and dwarfs the others' variance."""
    points, start = scattered(replace(draw, n=max(1, draw.n - 1), k=draw.k - 1))
    last = [(far,) * draw.d]
    return (points + last)[: draw.n], start + last


def clumps(draw: Draw, middles: Rows, shares: Sequence[float]) -> Input:
    """The points lie in tight clumps of these sizes, one clump after the other in the rows.

    From any start, a right program is within a clump's width of rest after a few passes. One that
    skips rows or centers, or averages the means of chunks, is off by hundreds.
    """
    ends = [round(draw.n * total / sum(shares)) for total in accumulate(shares)]
    rows = (middle for middle, a, b in zip(middles, [0, *ends], ends) for _ in range(a, b))
    return draw.started([tuple(map(add, *pair)) for pair in zip(rows, draw.rows(draw.n, -2, 2))])


def uneven_clumps(draw: Draw) -> Input:
    middles = draw.rows(draw.k + 3, 100, 1900)
    return clumps(draw, middles, [draw.whole(1, 3) for _ in middles])


def far_tail(draw: Draw) -> Input:
    """The last tenth of the rows lies far away, so skipping it spoils even the labels."""
    middles = [*draw.rows(draw.k, 100, 400), *draw.rows(1, 1700, 1900)]
    return clumps(draw, middles, [*[9] * draw.k, draw.k])


def takes(passes: int, course: Course) -> bool:
    return len(course.steps) >= passes


def rests_early(course: Course) -> bool:
    return any(any(map(eq, centers, means)) for centers, means in course.steps[:-2])


class Recipe(NamedTuple):
    """How to make a kind of case, how many to make, and the default ranges of n, d and k."""

    make: Callable[[Draw], Input]
    cases: int = 6
    n: tuple[int, int] = (6, 14)
    d: tuple[int, int] = (1, 3)
    k: tuple[int, int] = (2, 4)
    wanted: Callable[[Course], bool] = bool  # A case is drawn again, a few times, until this holds.


LONG, FEW = partial(takes, 3), (4, 6)
ORDINARY = {  # These cases are drawn again until they are ordinary.
    "basic/blobs": Recipe(blobs, 10, n=(6, 24)),
    "basic/start-between": Recipe(start_between),
    "basic/away-from-zero": Recipe(partial(scattered, offset=2000), wanted=LONG),
    "mean/negative": Recipe(partial(scattered, offset=-80), 10),
    "mean/skewed": Recipe(skewed, 8),
    "mean/tenths": Recipe(partial(scattered, scale=0.3, offset=-9), 8),
    "mean/left-alone": Recipe(left_alone, 10, n=(7, 7), d=(1, 1), k=(3, 3)),
    "distance/first-axis": Recipe(partial(one_axis, axis=0), 4, d=(2, 4)),
    "distance/last-axis": Recipe(partial(one_axis, axis=-1), 4, d=(2, 4)),
    "distance/many-axes": Recipe(scattered, 4, d=(5, 17)),
    "distance/diagonal": Recipe(diagonal, 12, n=(8, 8), d=(2, 3), k=(2, 2)),
    "distance/fractions": Recipe(close_call, 16, n=(4, 4), d=(1, 1), k=(2, 2), wanted=LONG),
    "distance/thousands": Recipe(partial(scattered, high=9000), 4),
    "stop/one-center-rests": Recipe(one_rests, 8, n=(5, 10), k=(2, 3), wanted=rests_early),
    "stop/lone-point": Recipe(partial(outlier, far=300), 8, k=(3, 3), wanted=rests_early),
    "stop/flat-first-axis": Recipe(partial(flat, axis=0), d=(2, 3), wanted=LONG),
    "stop/flat-last-axis": Recipe(partial(flat, axis=-1), d=(2, 3), wanted=LONG),
    "stop/downward": Recipe(partial(creeping, way=-1), 16, n=(7, 12), d=(1, 1), k=(2, 3)),
    "stop/four-passes": Recipe(scattered, 6, n=(9, 14), wanted=partial(takes, 4)),
    "stop/eight-passes": Recipe(creeping, 4, (12, 16), k=(3, 4), wanted=partial(takes, 8)),
    "random/whole": Recipe(scattered, 20, n=(6, 24), d=(1, 4), k=(2, 5)),
    "random/blobs": Recipe(blobs, 10, n=(6, 24), d=(1, 4), k=(2, 5)),
    "random/decimals": Recipe(partial(scattered, scale=0.37, offset=-1), 10, n=(6, 24)),
    **{f"scale/1e{e}": Recipe(partial(scattered, scale=10.0**e), 4, wanted=LONG) for e in (3, 6)},
    "size/19-axes": Recipe(partial(one_axis, axis=-1), 4, n=(7, 9), d=(19, 19), k=(2, 2)),
    "size/67-axes": Recipe(partial(one_axis, axis=-1), 10, n=(7, 9), d=(67, 67), k=(2, 3)),
    "size/points": Recipe(lattice, 1, n=(1031, 1031), d=(2, 2), k=(3, 3)),
    "size/clusters": Recipe(lattice, 1, n=(527, 527), d=(2, 2), k=(263, 263)),
}
OTHERS = {
    "basic/one-cluster": Recipe(scattered, 4, n=(1, 6), k=(1, 1)),
    "basic/one-point-each": Recipe(partial(scattered, offset=9), 3, n=(1, 1), d=(2, 3)),
    # These are spread evenly and are many, so that a right program fills nine clusters on some.
    "basic/many-clusters": Recipe(scattered, 12, n=(50, 60), d=(2, 2), k=(9, 9)),
    "ties/midpoint": Recipe(midpoint, 12, n=(3, 8), k=(2, 3)),
    "ties/grid": Recipe(partial(scattered, high=5), 10, n=(5, 9), d=(1, 2), k=(2, 3)),
    "ties/duplicates": Recipe(partial(duplicates, spare=2)),
    "empty/far-start": Recipe(partial(far_start, offset=-1), 8, n=(4, 9)),
    "empty/far-from-zero": Recipe(partial(far_start, offset=3), 4, n=(4, 9)),
    "empty/equal-starts": Recipe(crowd, 8, n=(14, 16), d=(1, 2), k=(6, 6)),
    "empty/later": Recipe(squeezed, 8, n=(10, 12), k=(3, 3)),
    "empty/too-few-points": Recipe(partial(duplicates, spare=-1), 4, n=(3, 5), k=(2, 3)),
    "stop/many-passes": Recipe(creeping, 4, n=(30, 45), d=(1, 2), k=(4, 6)),
    "stop/very-many-passes": Recipe(creeping, 6, n=(70, 80), d=(1, 1), k=(7, 8)),
    "stop/outlier": Recipe(partial(outlier, far=10_000), k=(3, 4)),
    **{
        f"scale/1e{e}": Recipe(partial(scattered, scale=10.0**e), 4, wanted=LONG)
        for e in (-12, -9, -6, -3)
    },
    "scale/six-clusters": Recipe(partial(scattered, scale=1e-4), 2, (12, 14), (1, 2), (6, 6)),
    **{
        f"offset/1e{e}": Recipe(partial(scattered, offset=10**e, high=15), 3, FEW, k=(2, 2))
        for e in (6, 8, 9, 12)
    },
    "offset/five-axes": Recipe(partial(scattered, offset=10**9, high=15), 3, FEW, (5, 6), (2, 2)),
    "offset/far-group": Recipe(partial(outlier, far=10**10), 3, FEW, k=(3, 3)),
    # From an own start, a center that is left out spoils the labels of about one case in ten.
    "clumps/nine-clusters": Recipe(uneven_clumps, 48, n=(24, 24), d=(2, 2), k=(9, 9)),
    "clumps/uneven": Recipe(uneven_clumps, 8, n=(23, 199), k=(2, 5)),
    "clumps/far-tail": Recipe(far_tail, 5, n=(5003, 5003), d=(1, 2), k=(2, 2)),
    "extreme/huge": Recipe(partial(scattered, scale=1e200)),
    "extreme/largest": Recipe(partial(scattered, scale=1e304, offset=1e308)),
    "extreme/tiny": Recipe(partial(scattered, scale=1e-200)),
    "extreme/subnormal": Recipe(partial(scattered, scale=1e-315)),
    "extreme/last-bit": Recipe(last_bit, 12),
}

# These cases are left out for a program with its own start. The lattices prove nothing then. And
# beside a far outlier, a program that draws a new center for an empty cluster may never hit any
# points.
NEED_A_START = (
    *("size/points", "size/clusters"),
    *("stop/outlier", "stop/relative-tolerance", "offset/far-group", "offset/cancellation"),
)

# Well-known libraries go wrong on these small inputs. Each has points and a start on a line.
KNOWN: dict[str, tuple[Sequence[float], Sequence[float]]] = {
    "basic/two-points": ((0, 10), (1, 9)),
    "offset/cancellation": ((0, 1, 3, 4, 10**10), (0, 4, 10**10)),
    "offset/close-triple": ((10**8, 10**8 + 1, 10**8 + 3), (10**8, 10**8 + 3)),
    "stop/relative-tolerance": ((0, 1, 5, 1000), (0, 1, 1000)),
    "stop/same-mean-distance": ((1, 3, 4, 12), (1, 3)),
    "empty/labels-repeat": ((0, 1, 5, 5), (0, 9, 10)),
    "empty/nothing-to-take": ((0, 0, 0, 4), (9, 4, 0)),
}
