"""The choices on which k-means programs differ: arithmetic, ties, empty clusters and when to stop.

`presets.py` lists the choices, and names the sets of them that other programs use. `passes.py` runs
the loop of `lloyd.py` under any such set.
"""

from .passes import Stop, passes, scan_for
from .presets import PRESETS, Rules

__all__ = ["PRESETS", "Rules", "Stop", "passes", "scan_for"]
