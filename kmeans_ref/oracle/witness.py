"""Confirm an answer's worst faults with `lloyd.py`, so that a bug in `fast/` blames no one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain

from ..lloyd import Number, mean, nearest
from .allowance import Fault
from .measures import Measures
from .problem import Chunk

Cell = tuple[int, int]  # A cell is a cluster and a column.
Member = tuple[Number, Number]  # A member is a row's value in that column, and its weight.


def is_confirmed(m: Measures, faults: Sequence[Fault]) -> bool:
    """Return whether `lloyd.py` agrees about the worst center, and about the worst label."""
    worst = {fault.kind: fault for fault in reversed(faults)}
    center, label = worst.get("mean"), worst.get("nearest")
    cells = [(center.where, center.other)] if center else []
    if label:
        pair = m.labels[label.where], label.other
        own, other = (label.centers[j] for j in pair)
        if nearest(m.problem.table.row(label.where), [own, other]) == 0:
            return False
        # The label was judged against two means, so confirm those in the column where they differ
        # most.
        if not center:
            apart = [abs(float(a) - float(b)) for a, b in zip(own, other)]
            cells = [(j, apart.index(max(apart))) for j in pair if m.weights[j]]
    return not cells or _are_means(m, cells)


def _are_means(m: Measures, cells: list[Cell]) -> bool:
    job = partial(_members, cells)
    chunks = [found for _, found in m.problem.over_chunks("confirm", job, m.labels)]
    for (j, t), parts in zip(cells, zip(*chunks)):
        values, weights = zip(*chain(*parts))
        if mean(list(zip(values)), weights, m.problem.arithmetic.number)[0] != m.means[j][t]:
            return False
    return True


def _members(cells: list[Cell], chunk: Chunk, labels: Sequence[int]) -> list[list[Member]]:
    data = chunk()
    d, weights = data.dimensions, data.weights or [1] * len(data)
    return [
        [(x, w) for label, x, w in zip(labels, data.values[t::d], weights) if label == j]
        for j, t in cells
    ]
