"""The result of a run, as the library and the commands share it: predict, scale, save and load."""

from .result import Clustering, Step, load, run, trace

__all__ = ["Clustering", "Step", "load", "run", "trace"]
