"""The k-means that all others are checked against. To learn how it works, open `lloyd.py`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from .api import kmeans, steps
from .clusters import Cluster, Clustering, Point, Step
from .inputs import KMeansError
from .progress import Progress
from .rules import Rules

__version__ = "0.1.0"

__all__ = [
    "Cluster",
    "Clustering",
    "KMeansError",
    "Point",
    "Progress",
    "Rules",
    "Step",
    "kmeans",
    "steps",
]

# These load on first use, so that importing the package costs little more than its core.
_WINGS = {
    "Choice": "search.choose",
    "choose": "search.choose",
    "optimum": "search.optimum",
    "KMeans": "estimator",
    "Report": "oracle.report",
    "check": "oracle.check",
    "conformance": "oracle.conformance",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _WINGS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_WINGS[name]}", __name__), name)
