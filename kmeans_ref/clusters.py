"""What callers get back: Point, Cluster, Step and Clustering."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, total_ordering
from typing import Callable, Generic, Literal, TypeVar, overload

from .inputs import KMeansError, Number, Points

N = TypeVar("N", bound=Number, covariant=True)
Stop = Literal["converged", "tolerance", "max-iterations", "cycle"]


@total_ordering
@dataclass(frozen=True, eq=False, repr=False)
class Point(Sequence[N], Generic[N]):
    """A point in any dimension. It works as, and equals, the tuple of its coordinates.

    >>> x, y = Point((2, 3))
    >>> Point((x, y)) == (2, 3)
    True
    """

    coords: tuple[N, ...]

    def __post_init__(self) -> None:
        coords = tuple(self.coords) if isinstance(self.coords, Iterable) else ()
        if not coords or not all(hasattr(x, "__float__") for x in coords):
            raise KMeansError(f"a Point takes numbers, such as (2, 3), not {self.coords!r}")
        object.__setattr__(self, "coords", coords)

    @overload
    def __getitem__(self, index: int) -> N: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[N, ...]: ...
    def __getitem__(self, index: int | slice) -> N | tuple[N, ...]:
        return self.coords[index]

    def __iter__(self) -> Iterator[N]:
        return iter(self.coords)

    def __len__(self) -> int:
        return len(self.coords)

    def __eq__(self, other: object) -> bool:
        return self.coords == (other.coords if isinstance(other, Point) else other)

    def __lt__(self, other: Sequence[Number]) -> bool:
        return self.coords < tuple(other)

    def __hash__(self) -> int:
        return hash(self.coords)

    def __repr__(self) -> str:
        return f"Point({self.coords})"


@dataclass(frozen=True)
class Cluster:
    """A center, its points, their row numbers in the input, and their share of the inertia."""

    center: Point[Number]
    points: tuple[Point[Number], ...]
    indices: tuple[int, ...]
    inertia: Number


@dataclass(frozen=True)
class Step:
    """One iteration: the nearest of `centers` give `labels`, whose `means` have this `inertia`."""

    number: int
    centers: tuple[Point[Number], ...]
    labels: tuple[int, ...]
    means: tuple[Point[Number], ...]
    inertia: Number


@dataclass(frozen=True, repr=False)
class Clustering:
    """The result of a run: row i belongs to `centers[labels[i]]`.

    `assigned_to` holds the centers that the labels were drawn from. They are `centers`, unless a
    preset that mirrors another program stopped early and kept labels that are one update old.
    """

    labels: tuple[int, ...]
    centers: tuple[Point[Number], ...]
    inertia: Number
    iterations: int
    stop: Stop
    assigned_to: tuple[Point[Number], ...]
    _nearest: Callable[[Points], tuple[int, ...]] = field(compare=False)
    _clusters: Callable[[], tuple[Cluster, ...]] = field(compare=False)

    @property
    def converged(self) -> bool:
        """Whether the centers came to rest, exactly or within the rules' tolerance."""
        return self.stop in ("converged", "tolerance")

    @cached_property
    def clusters(self) -> tuple[Cluster, ...]:
        """One Cluster for each center, built on first use."""
        return self._clusters()

    def predict(self, points: Points) -> tuple[int, ...]:
        """Label each point with its nearest center.

        >>> from kmeans_ref import kmeans
        >>> kmeans([1, 2, 8, 9], initial=[0, 10]).predict([4, 5, 6])
        (0, 0, 1)
        """
        return self._nearest(points)

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        from .plot.save import clustering_svg

        return clustering_svg(self)

    def __repr__(self) -> str:
        return (
            f"Clustering(n={len(self.labels)}, k={len(self.centers)}, inertia={self.inertia}, "
            f"iterations={self.iterations}, stop={self.stop!r})"
        )
