"""The k-means that all others are checked against. To learn how it works, open `lloyd.py`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from .api import kmeans, steps
from .clustering import Clustering, Step, load
from .conformance import conformance
from .inputs import Progress
from .lloyd import Cluster, KMeansError, Point
from .rules import Rules

__version__ = "0.3.0"

__all__ = [
    "Choice",
    "Cluster",
    "Clustering",
    "KMeans",
    "KMeansError",
    "Point",
    "Progress",
    "Report",
    "Rules",
    "Step",
    "check",
    "choose",
    "conformance",
    "kmeans",
    "load",
    "optimum",
    "save_page",
    "save_plot",
    "steps",
]

# Each of these names is imported from its module on first use, so the package starts quickly.
_LAZY = {
    "Choice": "search.choose",
    "choose": "search.choose",
    "optimum": "search.optimum",
    "KMeans": "estimator",
    "Report": "oracle.report",
    "check": "oracle.check",
    "save_page": "plot.save",
    "save_plot": "plot.save",
}

if TYPE_CHECKING:
    from .estimator import KMeans
    from .oracle.check import check
    from .oracle.report import Report
    from .plot.save import save_page, save_plot
    from .search.choose import Choice, choose
    from .search.optimum import optimum
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)
