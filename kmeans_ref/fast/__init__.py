"""The passes of `lloyd.py`, sooner. Each scan here gives its very bits."""

from __future__ import annotations

from math import hypot, log2, sqrt

from ..dataset import Dataset
from .blocks import HUGE, MAX_K, Blocks
from .line import Line
from .scan import Scan

FEW = 50  # points: the plain scan is done with these before an accelerator is set up


def fastest_scan(data: Dataset, k: int) -> Scan:
    """The fastest scan of a table of doubles, for any number of runs with k centers."""
    if len(data) <= FEW or k == 1:
        return Scan(data)
    if data.dimensions == 1:
        return Line(data)
    if k > MAX_K or not 1 / HUGE < hypot(*data.values) < HUGE:
        return Scan(data)
    # Small blocks have few rivals, above all in few dimensions; large ones have less overhead.
    size = 2 ** round(log2(5 * data.dimensions * sqrt(len(data) / k)))
    return Blocks(data, k, min(max(size, 256), 2048))
