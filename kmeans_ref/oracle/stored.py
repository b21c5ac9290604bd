"""A stored result says some things twice. A pass needs them to agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import fabs

from ..clustering.stored import Stored
from .messages import point
from .report import Report


def with_slips(report: Report, stored: Stored) -> Report:
    slips = tuple(_slips(stored)) if report.ok else ()
    return replace(report, verdict="wrong", findings=slips, near_rest=False) if slips else report


def _slips(stored: Stored) -> Iterator[str]:
    counts, sizes, scaling = Counter(stored.labels), list(stored.sizes or ()), stored.scaling
    if stored.labels and sizes != [counts[j] for j in range(len(sizes))]:
        yield f"the sizes are given as {sizes}, which the labels do not bear out"
    if scaling and stored.centers and stored.scaled_centers:
        trues = map(scaling.undo, stored.scaled_centers)
        for j, (center, true) in enumerate(zip(stored.centers, trues)):
            columns = zip(center, true, scaling.means, scaling.scales)
            # Scaling and scaling back round a few times, at the size of the value and the mean.
            if any(
                fabs(x - y) > 1e-14 * max(fabs(y), fabs(m)) + 1e-9 * s for x, y, m, s in columns
            ):
                yield f"center {j} is {point(center)}, but its scaled form stands for {point(true)}"
