"""Swaps and single-point moves among a few clusters, from the table of all their distances.

Lloyd asks which center is nearest. But a point that moves also shifts both means: leaving a cluster
of m points saves d²·m/(m - 1), and joining one costs only d²·m/(m + 1). So a move to a center that
is a little farther away can still pay (Hartigan's rule). A swap goes further: it moves a center
onto some point, and lets such moves settle the rest.

No center is ever worked out. A cluster of weight W has the error E = Σ w·w'·|x - x'|² / W, over its
pairs. The squared distance from a point y to its mean is (Σ w·|x - y|² - E) / W, over its members
x. That sum is kept for all y at once, in lanes, so a move costs one addition and one subtraction in
any number of dimensions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from operator import mul
from random import Random
from typing import NamedTuple

from ..dataset import group
from ..fast.lanes import lowest, unpack
from .coreset import draw
from .grid import WEIGHT, Distances, Grid

LANE = 2**64 - 1
UNIT = WEIGHT << 9  # A cost is a squared distance times this, so dividing by W loses little.
HOPE = 3  # A swap is dropped if this many more rounds of moves like its last would not make it pay.
SLIP = 0.15  # To climb out of a minimum, a swap may lose this share of an average cluster's error.
CALL = 300  # Python's overhead for one operation takes as long as the work on this many lanes.

# Swaps take these turns in sending a center to a point. Most go to a cluster that is drawn by its
# error, since a second center gains most there. Some stay in their own cluster, which finds better
# borders between the same clusters. One goes to the point that is served worst, which may be best
# alone, and which chance would seldom pick.
TURNS = ["worst point"] + 6 * ["needy cluster"] + 3 * ["own cluster"]


class State(NamedTuple):
    """A partition: the labels, and then one entry for each cluster."""

    labels: list[int]
    sums: list[int]  # in the lane of each y, Σ w·|x - y|² over the members x
    masks: list[int]  # the members' lanes
    sizes: list[int]
    weights: list[int]
    pairs: list[int]
    errors: list[int]
    costs: list[int]  # in each lane, the cost of being in this cluster; 0 if out of date

    def copy(self) -> State:
        return State(*map(list.copy, self))


class Patch:
    """Some clusters, taken apart from the rest. `work` counts the lanes handled so far."""

    def __init__(self, grid: Grid, k: int) -> None:
        n, distances = len(grid.points), Distances(grid.points)
        self.k, self.weights = k, grid.weights
        self.distances = list(map(distances.to, grid.points))
        self.weighted = [row * weight for row, weight in zip(self.distances, grid.weights)]
        self.lanes = [LANE << 64 * i for i in range(n)]
        self.ones = distances.weights
        # A cost's low bits hold its cluster's number, so the least cost also tells which cluster.
        self.tags = [j * self.ones for j in range(k)]
        self.low = self.ones * (2 ** k.bit_length() - 1)
        self.high, self.tops = self.ones * LANE ^ self.low, self.ones << 63
        # A row of distances takes two operations for each dimension, and about ten more.
        self.work = n * (2 * len(grid.points[0]) + 10) * (n + CALL)

    def state(self, labels: Sequence[int]) -> State:
        groups, w = group(labels, self.k), self.weights
        sums = [sum([self.weighted[i] for i in members]) for members in groups]
        masks = [sum([self.lanes[i] for i in members]) for members in groups]
        weights = [sum([w[i] for i in members]) for members in groups]
        pairs = [
            sum([w[i] * ((lanes & self.lanes[i]) >> 64 * i) for i in members]) // 2
            for members, lanes in zip(groups, sums)
        ]
        errors = [total // weight for total, weight in zip(pairs, weights)]
        sizes = list(map(len, groups))
        return State(list(labels), sums, masks, sizes, weights, pairs, errors, [0] * self.k)

    def swaps(self, labels: Sequence[int], random: Random) -> Iterator[tuple[int, list[int]]]:
        """The inertia and labels of the present partition: once settled, then after each swap."""
        state = self.state(labels)
        self._settle(state, sum(state.errors), -1)
        for number in count():
            inertia = sum(state.errors)
            yield inertia, state.labels
            trial, bar = state.copy(), inertia + int(inertia * SLIP * random.random() / self.k)
            moved = int(random.random() * self.k)
            point = self._destination(state, moved, TURNS[number % len(TURNS)], random)
            costs = state.costs[:]
            costs[moved] = self.distances[point] * UNIT & self.high | self.tags[moved]
            self._move(trial, costs, only_gains=False)
            if all(trial.sizes) and self._settle(trial, bar, inertia):
                state = trial

    def _destination(self, state: State, moved: int, turn: str, random: Random) -> int:
        """The point onto which a swap puts the center of the cluster `moved`."""
        if turn == "worst point":
            costs = unpack(lowest(state.costs, self.tops), len(self.weights), "Q")
            return max(zip(map(mul, self.weights, costs), count()))[1]
        host = moved
        if turn == "needy cluster" and any(state.errors):
            (host,) = draw(state.errors, [random.random()])
        members = [i for i, label in enumerate(state.labels) if label == host]
        return members[int(random.random() * len(members))]

    def _settle(self, state: State, bar: int, known: int) -> bool:
        """Make moves until none pays, and say whether the inertia ends below the bar.

        An inertia equal to `known` means that the moves have undone the swap.
        """
        now = sum(state.errors)
        while True:
            for j, m in enumerate(state.sizes):
                if not state.costs[j]:
                    squares = state.sums[j] - state.errors[j] * self.ones  # times W
                    join = UNIT * m // ((m + 1) * state.weights[j])
                    cost = squares * join + (squares & state.masks[j]) * (2 * join // max(m - 1, 1))
                    state.costs[j] = cost & self.high | self.tags[j]
            self._move(state, state.costs, only_gains=True)
            before, now = now, sum(state.errors)
            if now == known:
                return False
            if now == before or now - bar > HOPE * (before - now):
                return now < bar

    def _move(self, state: State, least: list[int], only_gains: bool) -> None:
        """Send each point where these costs are least. The costs are rough, but gains are exact."""
        labels, sums, masks, sizes, weights, pairs, errors, costs = state
        present = 0
        for mask, tag in zip(masks, self.tags):
            present |= mask & tag
        changes, steps = lowest(least, self.tops) & self.low ^ present, self.k
        while changes:  # from the highest lane down
            shift = changes.bit_length() - 1 & -64
            i, steps = shift >> 6, steps + 1
            a, w, lane = labels[i], self.weights[i], self.lanes[i]
            b = a ^ changes >> shift
            changes ^= changes & lane
            weight_a, pairs_a = weights[a] - w, pairs[a] - w * ((sums[a] & lane) >> shift)
            weight_b, pairs_b = weights[b] + w, pairs[b] + w * ((sums[b] & lane) >> shift)
            error_a, error_b = weight_a and pairs_a // weight_a, pairs_b // weight_b
            if only_gains and not (weight_a and error_a + error_b < errors[a] + errors[b]):
                continue
            labels[i] = b
            weights[a], pairs[a], errors[a], costs[a] = weight_a, pairs_a, error_a, 0
            weights[b], pairs[b], errors[b], costs[b] = weight_b, pairs_b, error_b, 0
            sums[a], masks[a], sizes[a] = sums[a] - self.weighted[i], masks[a] ^ lane, sizes[a] - 1
            sums[b], masks[b], sizes[b] = sums[b] + self.weighted[i], masks[b] ^ lane, sizes[b] + 1
        self.work += 5 * steps * (len(labels) + CALL)  # Each step is about five operations.
