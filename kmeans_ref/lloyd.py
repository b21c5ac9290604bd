"""Lloyd's algorithm: assign, update, and repeat until the centers rest. Start reading here."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from .clusters import Stop
from .inputs import Centers
from .partition import Partition


class Pass(NamedTuple):
    number: int
    centers: Centers  # before
    means: Centers  # after
    stop: Stop | None  # why this pass is the last, if it is


def lloyd(partition: Partition, centers: Centers) -> Iterator[Pass]:
    """The one loop. Every preset, both tutorials, the search and the oracle run through it."""
    seen: set[Centers] = set()
    for number in count(1):
        partition.assign(centers)  # each point joins its nearest center
        means = partition.update(number)  # each center moves to the mean of its points
        stop = why_stop(partition, number, means, seen)
        yield Pass(number, centers, means, stop)
        if stop:
            return
        seen.add(centers)
        centers = means


def why_stop(partition: Partition, number: int, means: Centers, seen: set[Centers]) -> Stop | None:
    rules, centers = partition.rules, partition.centers
    moved = [mean != center for mean, center in zip(means, centers)]
    if rules.stop == "all-rest" and not any(moved):  # go on while center 1 OR center 2 moves
        return "converged"
    if rules.stop == "one-rests" and not all(moved):  # the classic bug: AND in place of that OR
        return "converged"

    # The rest serves rules that mirror other programs, and callers who set a cap.
    if rules.stop in ("labels", "labels-or-variance") and partition.labels_repeat:
        return "converged"
    if rules.tolerance and partition.within_tolerance(means):
        return "tolerance"
    if any(moved) and means in seen:  # integer means can go round in circles
        return "cycle"
    return "max-iterations" if number == rules.max_iterations else None
