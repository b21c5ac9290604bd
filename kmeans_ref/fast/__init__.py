"""Accelerators for the `default` rules. Each gives the very bits of the plain scan, sooner."""

from __future__ import annotations

from ..dataset import Dataset
from ..partition import Partition
from ..rules import Rules


def partition_for(data: Dataset, k: int, rules: Rules, accelerate: bool = True) -> Partition:
    """The fastest partition for one run of k centers."""
    return Partition(data, rules)
