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

# Standardizing a value and scaling it back can change it by this share of the value or of the
# column's mean. That is some tens of roundings, which is more than the two steps make.
ROUND_TRIP = 1e-14
NEGLIGIBLE = 1e-9  # Two centers that differ by this many standard deviations count as the same.


class Scaling(ABC):
    """A way to transform the points before a run, and to show its centers afterwards."""

    option: ClassVar[str]  # the argument of `kmeans` that asks for it
    sentence: ClassVar[str]  # what a reader of the result needs to know

    @classmethod
    def of(cls, data: Dataset) -> Scaling:
        """Return a scaling of this kind that is fitted to the data."""
        return cls()

    @abstractmethod
    def apply(self, data: Dataset) -> Dataset:
        """The points that k-means works on."""

    def undo(self, center: Row) -> Row:
        """Convert a center of the transformed points to the caller's terms."""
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
        """Measure each column's mean and standard deviation. A constant column gets the scale 1.

        The sums are exact, so the order of the rows makes no difference.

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
        """Scale a center back. It stays finite, and a value within rounding of 0 becomes 0."""
        values = (z * scale + mean for z, mean, scale in zip(center, self.means, self.scales))
        finite = (max(-float_info.max, min(x, float_info.max)) for x in values)
        return tuple(
            0.0 if fabs(x) < ROUND_TRIP * fabs(mean) else x for x, mean in zip(finite, self.means)
        )

    def stands_for(self, center: Row, shown: Row) -> bool:
        """Whether `shown` is that center in the caller's units, apart from rounding in either."""
        columns = zip(shown, self.undo(center), self.means, self.scales)
        return all(
            fabs(x - y) <= 2 * ROUND_TRIP * max(fabs(y), fabs(mean)) + NEGLIGIBLE * scale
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
            # First scale the row by a power of two, so that its largest value is near 1. That
            # changes no digit, and keeps the squares from overflowing or vanishing.
            row = list(map(ldexp, point, repeat(-frexp(max(map(fabs, point)))[1])))
            values += map(truediv, row, repeat(sqrt(fsum(map(mul, row, row)))))
        return replace(data, values=values)


@dataclass(frozen=True)
class Globe(Scaling):
    """A latitude and a longitude, in degrees, become a point on a sphere of radius 1.

    A center is the mean of such points, so it lies inside the sphere. It is shown as the latitude
    and longitude of the place on the surface right above it.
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
