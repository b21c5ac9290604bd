"""Rules, and the presets that mirror other programs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from sys import float_info
from typing import Literal, get_args

from ..dataset import Dataset
from ..inputs import brief, read_choice, read_whole
from ..lloyd import KMeansError, Row
from .arithmetic import Arithmetic, Fractions, Integers, Rounded
from .plain_doubles import PlainDoubles

Ties = Literal["first", "last"]
Empty = Literal[
    "keep",  # the cluster keeps its center
    "error",
    "farthest",  # it takes the point that is farthest from its own center
]
StopRule = Literal[
    "all-rest",  # no center moved
    "one-rests",  # some center did not move, which is the mistake of writing AND for OR
    "labels",  # no label changed
    "labels-or-variance",  # no label changed, or Σ shift² ≤ tolerance · the columns' mean variance
    "none",  # only `tolerance` and `max_iterations` end the run
]
Returns = Literal[
    "relabelled",  # the last means; if the run ended early, the points are assigned once more
    "means",  # the last means, with the labels that they are the means of
    "previous",  # the centers from before the last update
]


@dataclass(frozen=True)
class Rules:
    """How a run computes and when it stops. Take a preset, and vary it with `replace`.

    A positive `tolerance` also ends a run once every center moves by less than that.

    >>> from dataclasses import replace
    >>> replace(Rules.named("integer-tutorial"), ties="last").empty
    'error'
    """

    arithmetic: Arithmetic = field(default_factory=Rounded)
    ties: Ties = "first"
    empty: Empty = "keep"
    stop: StopRule = "all-rest"
    tolerance: float = 0.0
    max_iterations: int | None = None
    returns: Returns = "relabelled"

    def __post_init__(self) -> None:
        read_choice(self.ties, "ties", get_args(Ties))
        read_choice(self.empty, "empty", get_args(Empty))
        read_choice(self.stop, "stop", get_args(StopRule))
        read_choice(self.returns, "returns", get_args(Returns))
        if not isinstance(self.arithmetic, Arithmetic):
            raise KMeansError(f"arithmetic is {brief(self.arithmetic)}; take it from a preset")
        if not (isinstance(self.tolerance, (int, float)) and 0 <= self.tolerance <= float_info.max):
            raise KMeansError(
                f"tolerance is {brief(self.tolerance)}; give a finite number, 0 or more"
            )
        if self.max_iterations is not None:
            read_whole(self.max_iterations, "max_iterations")
        elif self.stop == "none" and not self.tolerance:
            raise KMeansError('stop="none" never ends; give a tolerance or max_iterations')

    @staticmethod
    def named(name: str | Rules) -> Rules:
        """Return the preset of this name. If `name` is already a `Rules`, return it as it is."""
        if isinstance(name, Rules):
            return name
        if not isinstance(name, str) or name not in PRESETS:
            raise KMeansError(f"no rules are named {brief(name)}; choose from {', '.join(PRESETS)}")
        return PRESETS[name]

    @property
    def name(self) -> str | None:
        """The name of the preset that equals these rules, apart from `max_iterations`, or None."""
        for name, preset in PRESETS.items():
            if replace(preset, max_iterations=1) == replace(self, max_iterations=1):
                return name
        return None

    def nearest(self, data: Dataset, centers: Sequence[Row]) -> list[int]:
        """Label each point with its nearest center, breaking ties by these rules."""
        if self.ties == "first":
            return self.arithmetic.nearest(data, centers)
        return [len(centers) - 1 - j for j in self.arithmetic.nearest(data, centers[::-1])]


# The tolerances and the caps on iterations are the defaults of the programs that are mirrored.
PRESETS = {
    "default": Rules(),
    "exact": Rules(Fractions()),
    "integer-tutorial": Rules(Integers(), empty="error", returns="means"),
    "plane-tutorial": Rules(
        PlainDoubles(root=True), empty="error", stop="none", tolerance=1e-4, returns="previous"
    ),
    "r": Rules(PlainDoubles(), empty="error", stop="labels", max_iterations=10, returns="means"),
    "scipy": Rules(PlainDoubles(), stop="none", max_iterations=10, returns="means"),
    "sklearn": Rules(
        PlainDoubles(),
        empty="farthest",
        stop="labels-or-variance",
        tolerance=1e-4,
        max_iterations=300,
    ),
}
