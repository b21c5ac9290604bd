"""All of k-means. This file is the definition, and the rest of the package is tested equal to it.

K-means splits points into k clusters, each with a center, so as to make the inertia small. The
inertia is the sum of the squared distances from each point to its center.

Read from the top down: `kmeans` is the algorithm, and the functions that it calls follow. They work
exactly, in fractions, and only a mean is ever rounded. The file also works when it is copied alone.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import TYPE_CHECKING, Generic, TypeVar, Union


def kmeans(points: Sequence[Row], k: int, random: Random | None = None) -> list[Cluster[Number]]:
    """Split the points into k clusters, by Lloyd's algorithm.

    >>> clusters = kmeans([(0, 0), (0, 1), (9, 8), (9, 9)], 2, Random(0))
    >>> sorted(cluster.center for cluster in clusters)
    [Point((0.0, 0.5)), Point((9.0, 8.5))]
    """
    centers = plus_plus(points, k, random)
    while True:
        clusters = assign(points, centers)
        means = update(clusters)
        if not any(new != old for new, old in zip(means, centers)):  # one OR another moved
            return clusters
        centers = means


def plus_plus(
    points: Sequence[Row], k: int, random: Random | None = None, weights: Weights = None
) -> Centers:
    """Pick k starting centers that tend to lie far apart (k-means++, Arthur and Vassilvitskii).

    The first is any point. Each next one is drawn with odds in proportion to a point's squared
    distance from its nearest center so far. A point of weight 3 counts as three points.

    >>> plus_plus([(0,), (1,), (100,)], 2, Random(1))
    ((0,), (100,))
    """
    random, weights = random or Random(), weights or [1] * len(points)
    centers: list[Row] = []
    while len(centers) < k:
        gaps = [min((squared_distance(p, c) for c in centers), default=1) for p in points]
        odds = [Fraction(weight) * gap for weight, gap in zip(weights, gaps)]
        if not any(odds):
            raise KMeansError(f"k is {k}, but only {len(centers)} points differ; ask for fewer")
        ticket = Fraction(random.random()) * sum(odds)
        centers.append(points[bisect_right(list(accumulate(odds)), ticket)])
    return tuple(centers)


def assign(
    points: Sequence[Row], centers: Sequence[Row], weights: Weights = None
) -> list[Cluster[Number]]:
    """Each point joins its nearest center.

    >>> [cluster.points for cluster in assign([(1,), (2,), (8,)], [(0,), (9,)])]
    [(Point((1,)), Point((2,))), (Point((8,)),)]
    """
    weights = weights or [1] * len(points)
    labels = [nearest(point, centers) for point in points]
    clusters: list[Cluster[Number]] = []
    for j, center in enumerate(centers):
        indices = tuple(i for i, label in enumerate(labels) if label == j)
        members = tuple(Point(points[i]) for i in indices)
        inertia = sum(Fraction(weights[i]) * squared_distance(points[i], center) for i in indices)
        clusters.append(Cluster(Point(center), members, indices, inertia))
    return clusters


def nearest(point: Row, centers: Sequence[Row]) -> int:
    """The index of the nearest center.

    >>> nearest((12,), [(4,), (20,)])
    0
    """
    distances = [squared_distance(point, center) for center in centers]
    return distances.index(min(distances))  # a tie goes to the first


def squared_distance(a: Row, b: Row) -> Fraction:
    """The square of the distance. Squares rank centers just as distances do, and need no root.

    >>> squared_distance((0, 0), (3, 4))
    Fraction(25, 1)
    """
    return Fraction(sum((Fraction(x) - Fraction(y)) ** 2 for x, y in columns([a, b])))


def update(
    clusters: Sequence[Cluster[Number]], weights: Weights = None, rounding: Rounding = float
) -> Centers:
    """Each center moves to the mean of its points. An empty cluster keeps its center.

    >>> update(assign([(1,), (2,)], [(0,), (9,)]))
    (Point((1.5,)), Point((9,)))
    """
    centers = []
    for cluster in clusters:
        counts = [weights[i] if weights else 1 for i in cluster.indices]
        centers.append(mean(cluster.points, counts, rounding) if any(counts) else cluster.center)
    return tuple(centers)


def mean(
    points: Sequence[Row], weights: Weights = None, rounding: Rounding = float
) -> Point[Number]:
    """The true mean, rounded once: to a double, not at all, or toward zero as C++ divides integers.

    >>> from math import trunc
    >>> points = [(-4,), (-5,)]
    >>> mean(points), mean(points, rounding=Fraction), mean(points, rounding=trunc)
    (Point((-4.5,)), Point((Fraction(-9, 2),)), Point((-4,)))
    """
    counts = [Fraction(weight) for weight in weights or [1] * len(points)]
    totals = [sum(w * Fraction(x) for w, x in zip(counts, column)) for column in columns(points)]
    return Point(rounding(Fraction(total, sum(counts))) for total in totals)


# That is the whole algorithm. The rest of the package runs it through the function below.


def lloyd(
    one_pass: Callable[[Centers], Centers], centers: Centers
) -> Iterator[tuple[Centers, Centers]]:
    """The loop of `kmeans` again, with the pass as an argument, so that a faster one can be used.

    A pass is one `assign` and one `update`. This yields the centers before and after each pass,
    until a pass moves none.

    >>> points = [(0,), (2,), (10,)]
    >>> for _, means in lloyd(lambda centers: update(assign(points, centers)), points[:2]):
    ...     print(means)
    (Point((0.0,)), Point((6.0,)))
    (Point((1.0,)), Point((10.0,)))
    (Point((1.0,)), Point((10.0,)))
    """
    while True:
        means = one_pass(centers)
        yield centers, means
        moved = [new != old for new, old in zip(means, centers)]
        if not any(moved):  # The classic bug is `all` here, which stops once one center rests.
            return
        centers = means


# What follows are the types and the checks of input. You can understand k-means without them.

Number = Union[int, float, Fraction]
Row = tuple[Number, ...]  # a Point, or a plain tuple of coordinates
Centers = tuple[Row, ...]
Weights = Union[Sequence[Number], None]  # one for each point, or None if each counts once
Rounding = Callable[[Fraction], Number]

if TYPE_CHECKING:  # To a type checker, a bare `Point` or `Cluster` holds floats.
    N = TypeVar("N", bound=Number, covariant=True, default=float)  # type: ignore[call-arg, unused-ignore]
else:
    N = TypeVar("N")


@dataclass(frozen=True, init=False, eq=False)
class Point(tuple[N, ...]):
    """A point in any dimension. It works as, and equals, the tuple of its coordinates.

    >>> x, y = Point((2, 3))
    >>> Point((x, y)) == (2, 3)
    True
    """

    coords: tuple[N, ...]

    def __new__(cls, coords: Iterable[N]) -> Point[N]:
        point = super().__new__(cls, coords if isinstance(coords, Iterable) else ())
        if not point or not all(hasattr(x, "__float__") for x in point):
            raise KMeansError("a Point takes one or more numbers, as in Point((2, 3))")
        object.__setattr__(point, "coords", tuple(point))
        return point

    def __repr__(self) -> str:
        try:
            return f"Point({self.coords})"
        except ValueError:  # Python will not print an integer of over 4,300 digits.
            return "Point(...)"


@dataclass(frozen=True)
class Cluster(Generic[N]):
    """A center, its points, their row numbers in the input, and their share of the inertia.

    >>> Cluster(Point((1,)), points=(Point((0,)), Point((2,))), indices=(0, 1), inertia=2).center
    Point((1,))
    """

    center: Point[N]
    points: tuple[Point[N], ...]
    indices: tuple[int, ...]
    inertia: N


def columns(points: Sequence[Row]) -> Iterator[Row]:
    """The first coordinate of every point, then the second, and so on."""
    if len(sizes := sorted({len(point) for point in points})) > 1:
        raise KMeansError(f"points have {sizes[0]} and {sizes[-1]} coordinates; give all the same")
    return zip(*points)


class KMeansError(ValueError):
    """The one error for bad input. It says what is wrong, where, and what to do."""
