"""What to call things, and how to mark them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, dist, inf
from typing import NamedTuple

from ..lloyd import Number
from .scene import Outline, Spot

# Colors that stay apart under color blindness: six of Okabe and Ito's, two of Tol's, a gray.
COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#332288", "#c0c0c0", "#882255"),
)
OUTLINES: tuple[Outline, ...] = (
    (),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.3), (1.25, 0.85), (-1.25, 0.85)),
    ((0, -1.3), (1.2, 0), (0, 1.3), (-1.2, 0)),
    ((-1.25, -0.85), (1.25, -0.85), (0, 1.3)),
    ((-0.85, -1.25), (1.3, 0), (-0.85, 1.25)),
)
RECENT = 30  # wearers of a color to keep away from; all of them would take k² steps


class Units(NamedTuple):
    """A value x of the run stands for `offset + scale * x` in the user's table."""

    offset: Number = 0
    scale: Number = 1


@dataclass(frozen=True)
class Look:
    title: str | None = None
    columns: Sequence[str] | None = None
    units: Sequence[Units] | None = None  # given if the columns were standardized
    first: int = 0  # the number of the first cluster
    colors: Sequence[str] = COLORS
    outlines: Sequence[Outline] = OUTLINES

    def color(self, cluster: int) -> str:
        return self.colors[cluster % len(self.colors)]

    def outline(self, cluster: int) -> Outline:
        return self.outlines[cluster % len(self.outlines)]

    def spread_over(self, centers: Sequence[Spot]) -> Look:
        """If colors must repeat, let them repeat far apart, and each time with another shape."""
        wearers: list[list[Spot]] = [[] for _ in self.colors]
        most, colors, outlines = ceil(len(centers) / len(wearers)), [], []
        for center in centers:
            gaps = {
                c: min((dist(center, other) for other in others[-RECENT:]), default=inf)
                for c, others in enumerate(wearers)
                if len(others) < most
            }
            c = max(gaps, key=gaps.__getitem__)
            colors.append(self.colors[c])
            outlines.append(self.outline(c + len(wearers[c])))
            wearers[c].append(center)
        return replace(self, colors=colors, outlines=outlines)


# The plane tutorial's: discs in red, green, blue, yellow, cyan and magenta, counted from 1.
TUTORIAL = Look(
    title="Clusters and their centers",
    first=1,
    colors=("#ff0000", "#008000", "#0000ff", "#bfbf00", "#00bfbf", "#bf00bf"),
    outlines=[()],
)
