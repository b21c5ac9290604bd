"""Check that a stored result agrees with itself.

Its sizes must match its labels, and its centers must match its scaled centers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..clustering.stored import Stored
from .messages import point
from .report import Report


def with_slips(report: Report, stored: Stored) -> Report:
    """Turn an accepted report into "wrong" if the stored result contradicts itself."""
    slips = tuple(_slips(stored)) if report.ok else ()
    return replace(report, verdict="wrong", findings=slips, near_rest=False) if slips else report


def _slips(stored: Stored) -> Iterator[str]:
    counts, sizes, scaling = Counter(stored.labels), list(stored.sizes or ()), stored.scaling
    if stored.labels and sizes != [counts[j] for j in range(len(sizes))]:
        yield f"the sizes are given as {sizes}, which the labels do not bear out"
    if scaling and stored.centers and stored.scaled_centers:
        for j, (shown, center) in enumerate(zip(stored.centers, stored.scaled_centers)):
            if not scaling.stands_for(center, shown):
                true = point(scaling.undo(center))
                yield f"center {j} is {point(shown)}, but its scaled form stands for {true}"
