"""Run Lloyd's algorithm under any rules.

The rules decide what one pass does, `lloyd` repeats that pass, and the rules decide when to stop.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from math import sqrt
from operator import eq
from typing import Literal

from ..dataset import Dataset, group
from ..fast import fastest_scan
from ..fast.scan import Scan
from ..fast.tree import Tree
from ..lloyd import Centers, KMeansError, Row, lloyd
from .arithmetic import Fractions, Rounded
from .plain_doubles import mean_variance, plain_square, relocated_means, total
from .presets import Rules

Stop = Literal["converged", "tolerance", "max-iterations", "cycle"]


class RulesScan(Scan):
    """The plain scan, in the arithmetic of any rules and with their ties."""

    def __init__(self, data: Dataset, rules: Rules) -> None:
        super().__init__(data)
        self.rules = rules

    def means(self, centers: Centers) -> list[Row | None]:
        groups = group(self.labels(centers), len(centers))
        return [self.rules.arithmetic.mean(self.data, members) for members in groups]

    def _nearest(self, centers: Centers) -> list[int]:
        return self.rules.nearest(self.data, centers)


def scan_for(
    data: Dataset, k: int, rules: Rules, accelerate: bool = True, tree: Tree | None = None
) -> Scan:
    """The fastest scan that labels points and takes means as these rules do."""
    if (rules.arithmetic, rules.ties) != (Rounded(), "first"):
        return RulesScan(data, rules)
    return fastest_scan(data, k, tree) if accelerate else Scan(data)


def passes(
    scan: Scan, start: Sequence[Row], rules: Rules
) -> Iterator[tuple[Centers, Centers, Stop | None]]:
    """Yield the centers before and after each pass, and the reason to stop there, or None."""
    by_labels = rules.stop in ("labels", "labels-or-variance")
    variance = mean_variance(scan.data) if rules.stop == "labels-or-variance" else 0.0
    # A run can return to earlier centers only if its inertia can rise. That takes inexact means,
    # or empty clusters that jump to far points.
    can_cycle = rules.arithmetic not in (Rounded(), Fractions()) or rules.empty == "farthest"
    seen: set[Centers] = set()
    earlier_labels: Sequence[int] = ()
    number = 1

    def one_pass(centers: Centers) -> Centers:
        means = scan.means(centers)
        if None in means and rules.empty == "error":
            raise empty_cluster(means.index(None), number, first=0)
        if None in means and rules.empty == "farthest":
            means = relocated_means(rules.arithmetic, scan.data, centers, scan.labels(centers))
        return tuple([mean or center for mean, center in zip(means, centers)])

    def why_stop(centers: Centers, means: Centers) -> Stop | None:
        if rules.stop == "all-rest" and means == centers:
            return "converged"
        if rules.stop == "one-rests" and any(map(eq, means, centers)):
            return "converged"
        if by_labels and scan.labels(centers) == earlier_labels:
            return "converged"
        shifts = map(plain_square, centers, means)
        if rules.stop == "labels-or-variance":
            # A tolerance of 0 must give a limit of 0, even if the variance overflowed to infinity.
            if total(shifts) <= (rules.tolerance and rules.tolerance * variance):
                return "tolerance" if rules.tolerance else "converged"
        elif rules.tolerance and sqrt(max(shifts)) < rules.tolerance:
            return "tolerance"
        if can_cycle and means in seen:
            return "cycle"
        if number == rules.max_iterations:
            return "converged" if means == centers else "max-iterations"
        return None

    start = tuple(tuple(map(rules.arithmetic.number, center)) for center in start)
    for centers, means in _for_ever(lloyd(one_pass, start)):
        stop = why_stop(centers, means)
        yield centers, means, stop
        if stop:
            return
        if by_labels:
            earlier_labels = scan.labels(centers)
        if can_cycle and means != centers:
            seen.add(centers)
        number += 1


def empty_cluster(index: int, iteration: int, first: int = 1) -> KMeansError:
    """The error for an empty cluster. The tutorials count clusters from 1, and labels from 0."""
    return KMeansError(
        f"cluster {index + first} is empty in iteration {iteration} (clusters count from {first}), "
        "so it has no mean; start from other centers"
    )


def _for_ever(steps: Iterator[tuple[Centers, Centers]]) -> Iterator[tuple[Centers, Centers]]:
    """Yield the steps, and then passes that move nothing, since some rules go on after the end."""
    for centers, means in steps:
        yield centers, means
    yield from repeat((means, means))
