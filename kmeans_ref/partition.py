"""Who belongs where: the state that the loop updates."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import sqrt

from .dataset import Dataset, Totals
from .inputs import Centers, KMeansError, Row
from .mimic import mean_variance, relocated_means, squared_distance, total
from .rules import Rules


class Partition:
    """The plain scan: every pass measures every point against every center.

    The loop never asks for labels, so an accelerator in `fast/` is free to look at only the points
    that can move, and to keep running totals.
    """

    def __init__(self, data: Dataset, rules: Rules) -> None:
        self.data, self.rules = data, rules
        self.centers: Centers = ()
        self.labels_repeat = False
        self._labels: list[int] = []

    def assign(self, centers: Centers) -> None:
        """Send each point to its nearest center."""
        labels = self.rules.nearest(self.data, centers)
        self.labels_repeat = labels == self._labels
        self.centers, self._labels = centers, labels

    def update(self, iteration: int) -> Centers:
        """The next centers: each cluster's mean, or what the rules give an empty one."""
        means = self.means()
        if None in means and self.rules.empty == "error":
            j = means.index(None)
            raise KMeansError(
                f"cluster {j + 1} is empty in iteration {iteration}, counting both from 1, "
                "so it has no mean; start from other centers"
            )
        if None in means and self.rules.empty == "farthest":
            means = relocated_means(self.rules.arithmetic, self.data, self.centers, self.labels())
        return tuple(mean or center for mean, center in zip(means, self.centers))

    def means(self) -> list[Row | None]:
        return [self.rules.arithmetic.mean(self.data, members) for members in self.groups()]

    def labels(self) -> Sequence[int]:
        return self._labels

    def groups(self) -> list[list[int]]:
        return group(self.labels(), len(self.centers))

    def totals(self) -> list[Totals]:
        return [self.data.sums.totals(members) for members in self.groups()]

    def inertia(self, centers: Centers) -> Fraction:
        """The true inertia of the present clusters about these centers."""
        return self.data.sums.inertia(self.totals(), centers)

    def within_tolerance(self, means: Centers) -> bool:
        shifts = list(map(squared_distance, self.centers, means))
        if self.rules.stop == "labels-or-variance":
            return total(shifts) <= self.rules.tolerance * self._variance
        return sqrt(max(shifts)) < self.rules.tolerance

    @cached_property
    def _variance(self) -> float:
        return mean_variance(self.data)


def group(labels: Sequence[int], k: int) -> list[list[int]]:
    """The row numbers in each cluster.

    >>> group([0, 2, 0], 3)
    [[0, 2], [], [1]]
    """
    groups: list[list[int]] = [[] for _ in range(k)]
    for i, label in enumerate(labels):
        groups[label].append(i)
    return groups
