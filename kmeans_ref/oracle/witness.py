"""`fast/` measures an answer. Before it is accused, `lloyd.py` works out the witness again."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..lloyd import Number, mean, nearest
from .allowance import Fault
from .measures import Measures
from .problem import Chunk


def is_confirmed(m: Measures, faults: Sequence[Fault]) -> bool:
    """Whether `lloyd.py` agrees about the worst center, and about the worst label."""
    worst = {fault.kind: fault for fault in reversed(faults)}
    center, label = worst.get("mean"), worst.get("nearest")
    if center and _mean(m, center.where, center.other) != m.means[center.where][center.other]:
        return False
    if label:
        own, other = label.centers[m.labels[label.where]], label.centers[label.other]
        return nearest(m.problem.table.row(label.where), [own, other]) == 1
    return True


def _mean(m: Measures, cluster: int, column: int) -> Number:
    chunks = m.problem.over_chunks("confirm", partial(_members, cluster, column), m.labels)
    values, weights = zip(*[member for _, members in chunks for member in members])
    return mean(list(zip(values)), weights, m.problem.arithmetic.number)[0]


def _members(
    cluster: int, column: int, chunk: Chunk, labels: Sequence[int]
) -> list[tuple[Number, Number]]:
    """Of each of the cluster's rows in this chunk, the value in this column and the weight."""
    data = chunk()
    rows = zip(labels, data.values[column :: data.dimensions], data.weights or [1] * len(data))
    return [(value, weight) for label, value, weight in rows if label == cluster]
