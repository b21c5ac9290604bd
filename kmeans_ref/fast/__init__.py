"""Faster ways to make a pass of Lloyd's algorithm, with the same results as `lloyd.py` to the bit.

A scan holds one table. Given some centers, it finds each point's label and each cluster's mean.
Read `scan.py` first, which has the plain scan. `Line` skips work in one dimension, and `Blocks` in
two or more, with the help of `tree.py` and `lanes.py`. `again.py` and `moments.py` serve the
oracle, which measures the answers of other programs.
"""

from __future__ import annotations

from math import sqrt

from ..dataset import Dataset
from .blocks import Blocks
from .line import Line
from .scan import CHUNK, FEW_POINTS, Scan
from .tree import Tree

LEAST_BLOCK = 256  # With fewer points than this, Python's overhead outweighs the work on lanes.


def fastest_scan(data: Dataset, k: int, tree: Tree | None = None) -> Scan:
    """Choose the fastest scan for a table of doubles and about k centers. It works for any k.

    A caller who already has a `Tree` of the table may pass it, so that its cuts are used again.
    """
    if len(data) <= FEW_POINTS or k == 1:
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
