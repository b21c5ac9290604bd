"""Accelerators for the `default` rules. Each gives the very bits of the plain scan, sooner."""

from __future__ import annotations

from math import hypot, log2, sqrt

from ..arithmetic import Rounded
from ..dataset import Dataset
from ..partition import Partition
from ..rules import Rules
from .blocks import HUGE, MAX_K, Blocks
from .line import Line

FEW = 50  # points: the plain scan is done with these before an accelerator is set up


def partition_for(data: Dataset, k: int, rules: Rules, accelerate: bool = True) -> Partition:
    """The fastest partition for one run of k centers."""
    default = (rules.arithmetic, rules.ties, rules.stop) == (Rounded(), "first", "all-rest")
    if not (accelerate and default and len(data) > FEW and k > 1):
        return Partition(data, rules)
    if data.dimensions == 1:
        return Line(data, rules)
    if k > MAX_K or not 1 / HUGE < hypot(*data.values) < HUGE:
        return Partition(data, rules)
    # Small blocks have few rivals, above all in few dimensions; large ones have less overhead.
    size = 2 ** round(log2(5 * data.dimensions * sqrt(len(data) / k)))
    return Blocks(data, rules, k, min(max(size, 256), 2048))
