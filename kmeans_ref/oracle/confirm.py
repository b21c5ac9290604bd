"""Hold what `fast/` found on a large input against `lloyd.py`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import compress, repeat
from math import dist, fabs, hypot, isclose, sqrt
from operator import mul, sub
from random import Random

from ..dataset import Dataset
from ..fast.lanes import SLACK
from ..fast.moments import root
from ..fast.scan import TINY
from ..lloyd import Centers, Row, mean, nearest
from .faults import Fault
from .measures import Measures
from .problem import Chunk

SAMPLE = 50_000  # coordinates that `lloyd.py` measures for a pass


def is_confirmed(m: Measures, faults: Sequence[Fault], sample: bool) -> bool:
    """Whether `lloyd.py` finds the first fault of each kind too or, with none, a sample right."""
    first = {fault.kind: fault for fault in reversed(faults)}
    empty = [(j, 0) for j, weight in enumerate(m.weights) if not weight and m.centers[j]]
    cells = [] if m.answer.labels else empty[:1]  # the clusters and columns to be added up again
    if fault := first.get("mean"):
        cells.append((fault.where, fault.other))
    if fault := first.get("nearest"):
        pair = m.labels[fault.where], fault.other
        own, other = (fault.centers[j] for j in pair)
        if nearest(m.problem.table.row(fault.where), [own, other]) == 0:
            return False
        apart = list(map(fabs, map(sub, own, other)))
        cells += [(j, apart.index(max(apart))) for j in pair if fault.centers == m.means]
    if "inertia" in first:  # in plain doubles, since fractions would take minutes
        plain = distances(m)[1]
        if 1e-300 < plain < 1e300 and not isclose(plain, root(m.inertia), rel_tol=1e-9):
            return False
    if cells and not _are_means(m, cells):
        return False
    return _is_sample_nearest(m) if sample and not faults else True


def _is_sample_nearest(m: Measures) -> bool:
    table, centers = m.problem.table, list(filter(None, m.means))
    count = min(max(SAMPLE // (len(centers) * table.dimensions), 2), table.count, 100)
    rows = Random(0).sample(range(table.count), count)
    found = [(table.row(i), m.means[m.from_means.nearest[i]]) for i in rows]
    return all(nearest(point, [center, *centers]) == 0 for point, center in found if center)


def _are_means(m: Measures, cells: list[tuple[int, int]]) -> bool:
    """A mean is the weighted mean of those of the chunks."""
    job = partial(_means_in_chunk, cells, () if m.answer.labels else m.centers)
    chunks = [found for _, found in m.problem.over_chunks("confirm", job, m.labels)]
    for (j, t), parts in zip(cells, zip(*chunks)):
        means, weights = [row for row, w in parts if w], [w for _, w in parts if w]
        if means and mean(means, weights, m.problem.arithmetic.number)[0] != m.means[j][t]:
            return False
    return all(chunks)


def _means_in_chunk(
    cells: list[tuple[int, int]], centers: Centers, chunk: Chunk, labels: Sequence[int]
) -> list[tuple[Row, Fraction]]:
    """A mean and a weight for each cell; or none, if the labels came from `centers` wrongly."""
    data = chunk()
    found: list[tuple[Row, Fraction]] = []
    for j, t in cells:
        if centers and not _has_its_points(data, labels, centers, j):
            return []
        inside = [label == j for label in labels]
        values = list(zip(compress(data.values[t :: data.dimensions], inside)))
        weights = data.weights and list(compress(data.weights, inside))
        weight = Fraction(sum(Fraction(w) for w in weights) if weights else len(values))
        found.append((mean(values, weights, Fraction) if weight else (), weight))
    return found


def _has_its_points(data: Dataset, labels: Sequence[int], centers: Centers, j: int) -> bool:
    placed = list(filter(None, centers))
    for point, label in zip(data.doubles, labels):
        rivals = placed if label == j else [centers[j]]
        if min(map(dist, repeat(point), rivals)) * SLACK + TINY < dist(point, centers[label]):
            return False
    return True


def distances(m: Measures) -> tuple[float, float]:
    """The sum of the distances from points to their centers, and the root of the inertia."""
    job = partial(_distances_in_chunk, m.centers, bool(m.answer.labels))
    sums, roots = zip(*[pair for _, pair in m.problem.over_chunks("confirm", job, m.labels)])
    return sum(sums), hypot(*roots)


def _distances_in_chunk(
    centers: Centers, labelled: bool, chunk: Chunk, labels: Sequence[int]
) -> tuple[float, float]:
    data, placed = chunk(), list(filter(None, centers))
    gaps = [
        min(map(dist, repeat(point), [centers[j] or point] if labelled else placed))
        for point, j in zip(data.doubles, labels)
    ]
    weights = data.weights or [1] * len(gaps)
    return sum(map(mul, gaps, weights)), hypot(*map(mul, gaps, map(sqrt, weights)))
