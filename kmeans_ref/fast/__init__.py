"""The passes of `lloyd.py`, sooner. Each scan here gives its very bits."""

from __future__ import annotations

from math import sqrt

from ..dataset import Dataset
from .blocks import Blocks
from .line import Line
from .scan import CHUNK, FEW, Scan


def fastest_scan(data: Dataset, k: int) -> Scan:
    """The fastest scan of a table of doubles: for any centers, and soonest for about k."""
    if len(data) <= FEW or k == 1:
        return Scan(data)
    if data.dimensions == 1:
        return Line(data)
    # Small blocks have few rivals, above all in few dimensions; large ones have less overhead.
    size = round((data.dimensions**3 / 2 + 8) * sqrt(len(data) / k))
    return Blocks(data, min(max(size, CHUNK // 16), CHUNK))
