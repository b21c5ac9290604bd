"""The few choices on which k-means programs differ: each is a stated departure from `lloyd.py`."""

from .passes import Stop, passes, scan_for
from .presets import PRESETS, Rules

__all__ = ["PRESETS", "Rules", "Stop", "passes", "scan_for"]
