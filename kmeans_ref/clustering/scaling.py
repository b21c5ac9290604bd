"""Three ways to move the points before they are clustered: standardize, normalize and globe.

Each one turns the caller's rows into other rows with `apply`. K-means runs on those, and `undo`
gives each center in the caller's terms again.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, repeat
from math import fabs, frexp, fsum, isfinite, ldexp, sqrt
from operator import mul, sub, truediv
from sys import float_info
from typing import ClassVar

from ..dataset import Dataset
from ..figures import figure
from ..inputs import read_flag
from ..lloyd import KMeansError, Number, Row
from .degrees import angle_of, sine_and_cosine

LATITUDE, LONGITUDE = {"lat", "latitude"}, {"lon", "long", "lng", "longitude"}


class Scaling(ABC):
    option: ClassVar[str]  # the argument of `kmeans` that asks for it
    sentence: ClassVar[str]  # what a reader of the result needs to know

    @classmethod
    def of(cls, data: Dataset) -> Scaling:
        """The scaling for this data."""
        return cls()

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset:
        """The points that k-means works on."""

    def undo(self, center: Row) -> Row:
        """A center among those points, as the caller is shown it."""
        return center

    def stands_for(self, center: Row, shown: Row) -> bool:
        """Whether `shown` is that center in the caller's terms."""
        return self.undo(center) == tuple(shown)


@dataclass(frozen=True)
class Standardize(Scaling):
    """A value x of column j becomes (x - means[j]) / scales[j], in doubles."""

    means: Row
    scales: Row
    option = "standardize"
    sentence = "The columns are standardized, so distances count standard deviations."

    @classmethod
    def of(cls, data: Dataset) -> Standardize:
        """The sums are exact, so row order changes no bit. A constant column has the scale 1.

        >>> Standardize.of(Dataset.of([(1.0, 7.0), (5.0, 7.0)]))
        Standardize(means=(3.0, 7.0), scales=(2.0, 1.0))
        """
        moments = data.sums.moments()
        return cls(moments.mean(), tuple(spread or 1.0 for spread in moments.spreads()))

    def apply(self, data: Dataset) -> Dataset:
        values = list(map(truediv, map(sub, data.values, cycle(self.means)), cycle(self.scales)))
        if not all(map(isfinite, values)):
            raise KMeansError("a value is too large to standardize; use smaller units")
        return replace(data, values=values)

    def undo(self, center: Row) -> Row:
        """The result is never infinite, and what rounding leaves of a 0 is 0 again."""
        values = (z * scale + mean for z, mean, scale in zip(center, self.means, self.scales))
        finite = (max(-float_info.max, min(x, float_info.max)) for x in values)
        return tuple(0.0 if fabs(x) < 1e-14 * fabs(m) else x for x, m in zip(finite, self.means))

    def stands_for(self, center: Row, shown: Row) -> bool:
        """Scaling and scaling back round a few times, at the size of the value and of the mean."""
        columns = zip(shown, self.undo(center), self.means, self.scales)
        return all(
            fabs(x - y) <= 2e-14 * max(fabs(y), fabs(mean)) + 1e-9 * scale
            for x, y, mean, scale in columns
        )


@dataclass(frozen=True)
class Normalize(Scaling):
    """Each row is scaled to length 1. A center is the mean of such rows, and is shown as it is."""

    option = "normalize"
    sentence = "Each row is scaled to length 1, so only its direction counts."

    def apply(self, data: Dataset) -> Dataset:
        values: list[Number] = []
        for number, point in enumerate(data.points, 1):
            if not any(point):
                raise KMeansError(
                    f"row {number} is all zeros, so it has no direction to normalize; leave it out"
                )
            # A power of two changes no digit, and keeps the squares from overflowing or vanishing.
            row = list(map(ldexp, point, repeat(-frexp(max(map(fabs, point)))[1])))
            values += map(truediv, row, repeat(sqrt(fsum(map(mul, row, row)))))
        return replace(data, values=values)


@dataclass(frozen=True)
class Globe(Scaling):
    """A latitude and a longitude, in degrees, become a point on a sphere of radius 1.

    A center is the mean of such points, so it lies inside. It is shown as the place above it.
    """

    option = "globe"
    sentence = "The rows are places on a globe, so distances cross the date line and the poles."

    def apply(self, data: Dataset) -> Dataset:
        if data.dimensions != 2:
            raise KMeansError(
                f"globe takes two columns, latitude and then longitude, not {data.dimensions}"
            )
        values: list[Number] = []
        for number, (latitude, longitude) in enumerate(data.doubles, 1):
            if fabs(latitude) > 90 or fabs(longitude) > 360:
                raise KMeansError(
                    f"row {number} has the latitude {figure(latitude)} and the longitude "
                    f"{figure(longitude)}; give degrees, within ±90 and ±360, in that order"
                )
            up, out = sine_and_cosine(float(latitude))
            east, ahead = sine_and_cosine(float(longitude))
            values += out * ahead, out * east, up
        return Dataset(values, 3, data.weights)

    def undo(self, center: Row) -> Row:
        ahead, east, up = map(float, center)
        return angle_of(sqrt(ahead * ahead + east * east), up), angle_of(ahead, east)


SCALINGS: dict[str, type[Scaling]] = {kind.option: kind for kind in (Standardize, Normalize, Globe)}


def read_scaling(**flags: object) -> type[Scaling] | None:
    """The one scaling, if any, that these arguments ask for."""
    asked = [name for name, flag in flags.items() if read_flag(flag, name)]
    if len(asked) > 1:
        raise KMeansError(f"{' and '.join(asked)} do not go together; give one of them")
    return SCALINGS[asked[0]] if asked else None


def places_among(names: Sequence[str]) -> tuple[str, str] | None:
    """The names of the latitude and the longitude, if there is just one of each.

    >>> places_among(["LNG", "depth", "pickupLat"]), places_among(["latency", "long"])
    (('pickupLat', 'LNG'), None)
    """
    words = {name: {*map(str.lower, re.findall("[A-Z]?[a-z]+|[A-Z]+", name))} for name in names}
    latitudes, longitudes = (
        [x for x in names if words[x] & kind] for kind in (LATITUDE, LONGITUDE)
    )
    is_clear = len(latitudes) == len(longitudes) == 1 and latitudes != longitudes
    return (latitudes[0], longitudes[0]) if is_clear else None
