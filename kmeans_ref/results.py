"""Turn the loop's state into what callers read: Steps and a Clustering."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from .clusters import Cluster, Clustering, Point, Step
from .dataset import Dataset
from .inputs import Centers, Number, Points, Row, read_names, read_rows
from .lloyd import Pass, lloyd
from .partition import Partition, group
from .progress import Listener, Progress
from .rules import Rules


def trace(partition: Partition, centers: Centers) -> Iterator[Step]:
    """Run the loop, and describe every pass in full."""
    for number, before, means, _ in lloyd(partition, centers):
        inertia = partition.rules.arithmetic.number(partition.inertia(means))
        yield Step(number, _points(before), tuple(partition.labels()), _points(means), inertia)


def run(partition: Partition, centers: Centers, progress: Listener | None = None) -> Pass:
    """Run the loop to its end, and return the last pass."""
    for last in lloyd(partition, centers):
        if progress:
            progress(Progress("lloyd", last.number, partition.rules.max_iterations))
    return last


def conclude(partition: Partition, last: Pass) -> Centers:
    """The centers that the rules return. The partition is left with the labels that they return."""
    returns = partition.rules.returns
    centers = last.centers if returns == "previous" else last.means
    if returns == "relabelled" and last.stop != "converged" and centers != last.centers:
        partition.assign(centers)
    return centers


def finish(partition: Partition, last: Pass) -> Clustering:
    """The result after this last pass."""
    rules, centers = partition.rules, conclude(partition, last)
    labels = tuple(partition.labels())
    data = replace(partition.data)  # without the views that the run built
    return Clustering(
        labels=labels,
        centers=_points(centers),
        inertia=rules.arithmetic.number(partition.inertia(centers)),
        iterations=last.number,
        stop=last.stop or "max-iterations",
        assigned_to=_points(partition.centers),
        _nearest=partial(predict, rules, centers, names=data.names),
        _clusters=partial(_clusters, rules, centers, data, labels),
    )


def predict(
    rules: Rules, centers: Centers, points: Points, names: Sequence[str] = ()
) -> tuple[int, ...]:
    """Check new points, and label each with its nearest center."""
    read_names(points, names)
    d = len(centers[0])
    data = Dataset(read_rows(points, rules.arithmetic.read, d, "points"), d)
    return tuple(rules.nearest(data, centers))


def _clusters(
    rules: Rules, centers: Centers, data: Dataset, labels: tuple[int, ...]
) -> tuple[Cluster, ...]:
    number, clusters = rules.arithmetic.number, []
    for center, members in zip(centers, group(labels, len(centers))):
        rows, inertia = [data.points[i] for i in members], number(0)
        if rows:
            sums = Dataset.of(rows, data.weights and [data.weights[i] for i in members]).sums
            inertia = number(sums.inertia([sums.totals(range(len(rows)))], [center]))
        points = _points(tuple(map(number, row)) for row in rows)
        clusters.append(Cluster(Point(center), points, tuple(members), inertia))
    return tuple(clusters)


def _points(rows: Iterable[Row]) -> tuple[Point[Number], ...]:
    return tuple(map(Point, rows))
