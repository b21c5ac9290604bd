"""The passes of `lloyd.py`, sooner. Each scan here gives the same bits as that file."""

from __future__ import annotations

from math import sqrt

from ..dataset import Dataset
from .blocks import Blocks
from .line import Line
from .scan import CHUNK, FEW, Scan
from .tree import Tree

LEAST_BLOCK = 256  # With fewer points than this, Python's overhead outweighs the work on lanes.


def fastest_scan(data: Dataset, k: int, tree: Tree | None = None) -> Scan:
    """The fastest scan of a table of doubles: for any centers, and soonest for about k.

    A caller who has already cut the table may pass on the tree.
    """
    if len(data) <= FEW or k == 1:
        return Scan(data)
    if data.dimensions == 1:
        return Line(data)
    return Blocks(data, _block_size(len(data) / k, data.dimensions), tree)


def _block_size(cluster_size: float, dimensions: int) -> int:
    """How many points to put in a block. This changes the time of a pass, and never its result.

    Each block costs a fixed overhead, which favors large blocks. But a small block often lies
    inside one cluster and needs no further work, which favors small ones. The two costs balance
    near the square root of a cluster's size. The more dimensions there are, the fewer blocks lie
    clear of every border, so small blocks soon lose their advantage. The factor for that was
    found by timing.
    """
    factor = 8 + dimensions**3 / 2
    return min(max(round(factor * sqrt(cluster_size)), LEAST_BLOCK), CHUNK)
