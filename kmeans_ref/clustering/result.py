"""What callers get back: a Step for each pass, and a Clustering at the end."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Generic, cast, get_args

from ..dataset import Dataset, group
from ..fast.scan import Scan
from ..figures import ALL_DIGITS, figure
from ..inputs import Listener, Points, Progress, read_names, read_path, read_rows
from ..lloyd import Centers, Cluster, KMeansError, N, Number, Point, Row
from ..rules import PRESETS, Rules, Stop, passes
from .scaling import Scaling, Standardize

if TYPE_CHECKING:
    from .stored import Stored


@dataclass(frozen=True)
class Step(Generic[N]):
    """One iteration. Each point is labelled with the nearest of `centers`.

    `means` are the means of the resulting clusters, and `inertia` is measured from those means.
    """

    number: int
    centers: tuple[Point[N], ...]
    labels: tuple[int, ...]
    means: tuple[Point[N], ...]
    inertia: N


@dataclass(frozen=True, repr=False)
class Clustering(Generic[N]):
    """The result of a run: row i belongs to `centers[labels[i]]`.

    `assigned_to` holds the centers that the labels were drawn from. They are `centers`, unless a
    preset that mirrors another program stopped early and kept labels that are one update old.
    Under a `scaling`, labels and inertia come from the scaled points and the `scaled_centers`.
    """

    labels: tuple[int, ...]
    centers: tuple[Point[N], ...]
    inertia: N
    iterations: int
    stop: Stop
    assigned_to: tuple[Point[N], ...]
    rules: Rules = field(compare=False)
    source: Dataset | Stored = field(compare=False)  # the points, or the file that was loaded
    scaling: Scaling | None = None
    scaled_centers: Centers | None = None

    @staticmethod
    def of(
        data: Dataset,
        rules: Rules,
        labels: Iterable[int],
        centers: Sequence[Row],
        inertia: Number,
        iterations: int,
        stop: Stop,
    ) -> Clustering[Number]:
        """Build a result. `inertia` is exact, and is rounded here as the rules ask."""
        points, rounded = _points(centers), rules.arithmetic.number(inertia)
        kept = replace(data)  # The copy lacks the cached views, so their memory can be freed.
        return Clustering(tuple(labels), points, rounded, iterations, stop, points, rules, kept)

    @property
    def converged(self) -> bool:
        """Whether the centers came to rest, exactly or within the rules' tolerance."""
        return self.stop in ("converged", "tolerance")

    @property
    def data(self) -> Dataset:
        """The points that were clustered, in the caller's units."""
        if not isinstance(self.source, Dataset):
            raise KMeansError("a loaded result has no points; use its labels, or predict(points)")
        return self.source

    @cached_property
    def clusters(self) -> tuple[Cluster[N], ...]:
        """One Cluster for each center, built on first use."""
        data, number, clusters = self.data, self.rules.arithmetic.number, []
        scaled = self.scaling.apply(data) if self.scaling else data
        groups = group(self.labels, len(self.centers))
        for center, about, members in zip(
            self.centers, self.scaled_centers or self.centers, groups
        ):
            inertia = number(scaled.part(members).sums.moments().inertia(about) if members else 0)
            points = _points(tuple(map(number, data.points[i])) for i in members)
            clusters.append(Cluster[Number](center, points, tuple(members), inertia))
        return cast("tuple[Cluster[N], ...]", tuple(clusters))

    def predict(self, points: Points) -> tuple[int, ...]:
        """Label each point with its nearest center, just as the fit labelled its own.

        >>> from kmeans_ref import kmeans
        >>> kmeans([1, 2, 8, 9], initial=[0, 10]).predict([4, 5, 6])
        (0, 0, 1)
        """
        read_names(points, self.source.names)
        d = len(self.centers[0])
        fill = None if isinstance(self.source, Dataset) else self.source.fill
        data = Dataset(read_rows(points, self.rules.arithmetic.read, d, "points", fill), d)
        if self.scaling:
            data = self.scaling.apply(data)
        return tuple(self.rules.nearest(data, self.scaled_centers or self.assigned_to))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result as `fit --json` prints it, for `load` or the commands to read."""
        from ..disk import write_whole

        write_whole(read_path(path), f"{self.to_stored().to_json()}\n".encode())

    def to_stored(self) -> Stored:
        """Return the result in the form in which it is written to a file."""
        from .stored import Stored, column_numbers, format_for

        if isinstance(self.source, Stored):
            return self.source
        sizes = Counter(self.labels)
        return Stored(
            format=format_for(self.scaling),
            rules=_preset_name(self.rules),
            columns=tuple(self.source.names) or column_numbers(self.source.dimensions),
            centers=self.centers,
            sizes=tuple(sizes[j] for j in range(len(self.centers))),
            inertia=self.inertia,
            iterations=self.iterations,
            stop=self.stop,
            scaling=self.scaling,
            scaled_centers=self.scaled_centers,
            assigned_to=None if self.assigned_to == self.centers else self.assigned_to,
            labels=self.labels,
        )

    @staticmethod
    def from_stored(stored: Stored) -> Clustering[Number]:
        """Build a result from a file. What the file leaves out becomes empty, NaN or 0."""
        rules = Rules.named(stored.rules or "default")
        centers = _points(stored.rows("centers"))
        inertia = float("nan") if stored.inertia is None else stored.inertia
        return Clustering(
            labels=cast("tuple[int, ...]", stored.labels or ()),  # A dropped row has None.
            centers=centers,
            inertia=inertia,
            iterations=stored.iterations or 0,
            stop=cast(Stop, stored.stop if stored.stop in get_args(Stop) else "max-iterations"),
            assigned_to=_points(stored.rows("assigned_to")) if stored.assigned_to else centers,
            rules=rules,
            source=stored,
            scaling=stored.scaling,
            scaled_centers=stored.rows("scaled_centers") if stored.scaling else None,
        )

    def _repr_svg_(self) -> str | None:
        """The picture that a notebook shows, if there are points to draw."""
        from ..plot.save import clustering_svg

        return clustering_svg(self) if isinstance(self.source, Dataset) else None

    def __repr__(self) -> str:
        inertia = (
            self.inertia if isinstance(self.inertia, float) else figure(self.inertia, ALL_DIGITS)
        )
        return (
            f"Clustering(n={len(self.labels)}, k={len(self.centers)}, inertia={inertia}, "
            f"iterations={self.iterations}, stop={self.stop!r})"
        )


def load(path: str | os.PathLike[str]) -> Clustering:
    """Open what `Clustering.save` or `fit --json` wrote. It predicts, but it has no points."""
    from .stored import read_stored

    stored = read_stored(read_path(path))
    if stored.format is None:
        raise KMeansError(f'{path} has no "format"; make it with Clustering.save or fit --json')
    return cast("Clustering", Clustering.from_stored(stored))


def run(
    scan: Scan, start: Sequence[Row], rules: Rules, progress: Listener | None = None
) -> Clustering[Number]:
    """Run the loop to its end, and return what the rules return."""
    for number, step in enumerate(passes(scan, start, rules), 1):
        before, means, stop = step
        if progress:
            progress(Progress("lloyd", number, rules.max_iterations))
    assert stop is not None
    return conclude(scan, rules, number, before, means, stop)


def conclude(
    scan: Scan, rules: Rules, number: int, before: Centers, means: Centers, stop: Stop
) -> Clustering[Number]:
    """Build the result from the run's last pass, which moved the centers `before` to `means`."""
    centers = before if rules.returns == "previous" else means
    assigned_to = centers if rules.returns == "relabelled" and stop != "converged" else before
    labels, inertia = scan.labels(assigned_to), scan.inertia(assigned_to, about=centers)
    result = Clustering.of(scan.data, rules, labels, centers, inertia, number, stop)
    return replace(result, assigned_to=_points(assigned_to))


def trace(scan: Scan, start: Sequence[Row], rules: Rules) -> Iterator[Step[Number]]:
    """Run the loop, and describe every pass in full."""
    for number, (centers, means, _) in enumerate(passes(scan, start, rules), 1):
        inertia = rules.arithmetic.number(scan.inertia(centers, about=means))
        yield Step(number, _points(centers), tuple(scan.labels(centers)), _points(means), inertia)


def unscaled(result: Clustering[Number], data: Dataset, scaling: Scaling) -> Clustering[Number]:
    """Convert a result for `scaling.apply(data)` to the units of `data`."""
    centers = _points(map(scaling.undo, result.centers))
    if isinstance(scaling, Standardize) and result.converged:
        # Scaling back would turn a mean of 5 into 4.999999999999999, so take the true means.
        totals = map(data.sums.totals, group(result.labels, len(centers)))
        centers = _points(data.sums.mean(sums) or center for sums, center in zip(totals, centers))
    return replace(
        result,
        centers=centers,
        assigned_to=centers,
        source=replace(data),
        scaling=scaling,
        scaled_centers=result.centers,
    )


def _preset_name(rules: Rules) -> str:
    if name := rules.name:
        return name
    raise KMeansError(f"a file can hold only a preset's result; fit under {', '.join(PRESETS)}")


def _points(rows: Iterable[Row]) -> tuple[Point[Number], ...]:
    return tuple(map(Point, rows))
