"""The best clusters on a line, by dynamic programming.

In one dimension a cluster is a run of sorted points, so a clustering is a list of cuts. Its inertia
is Σ w·x², which is fixed, minus the sum over its runs of (Σ w·x)² / Σ w. Call that sum the gain.
The best clustering has the largest gain.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate

from ..dataset import Sums


def best_runs(sums: Sums, k: int, near: Sequence[int] = (), leeway: int = 0) -> list[range]:
    """Cut sorted, distinct points into the k best runs: anywhere, or only `near` these cuts."""
    n = len(sums.weights)
    windows = [range(1), *(range(j, n - k + j + 1) for j in range(1, k)), range(n, n + 1)]
    for j, cut in enumerate(near, 1):
        windows[j] = range(max(j, cut - leeway), min(n - k + j, cut + leeway) + 1)
    weight = [0, *accumulate(sums.weights)]
    # Measured from the first point, in units so small that rounding down seldom hides a difference.
    first = sums.columns[0][0]
    moment = [0, *accumulate(w * (x - first) << 16 for w, x in zip(sums.weights, sums.columns[0]))]
    gains, trail = [(0, 1)], []
    for starts, ends in zip(windows, windows[1:]):
        gains, cuts = _add_run(weight, moment, gains, starts, ends)
        trail.append((ends.start, cuts))
    runs, end = [], n
    for offset, cuts in reversed(trail):
        runs.append(range(cuts[end - offset], end))
        end = runs[-1].start
    return runs[::-1]


def _add_run(
    weight: list[int], moment: list[int], gains: list[tuple[int, int]], starts: range, ends: range
) -> tuple[list[tuple[int, int]], Sequence[int]]:
    """Given the best gains with j runs, find those with j + 1, and where each last run starts.

    `gains` has one for the points before each of `starts`, and the result has one for each end.
    A later end never has an earlier best start. So solving the middle end splits the starts between
    the two halves, and the whole takes n log n steps. Gains are pairs (numerator, denominator).
    """
    floors = [0] * starts.start + [top // bottom for top, bottom in gains]
    better, cuts = [(0, 1)] * len(ends), array("q", [0]) * len(ends)

    def gain(start: int, end: int) -> tuple[int, int]:
        top, bottom = gains[start - starts.start]
        w, m = weight[end] - weight[start], moment[end] - moment[start]
        return top * w + m * m * bottom, bottom * w

    def exact_gain(start: int, end: int) -> Fraction:
        return Fraction(*gain(start, end))

    pending = [(ends.start, ends.stop, starts[0], starts[-1])]
    while pending:
        first, stop, low, high = pending.pop()
        end, cut = (first + stop) // 2, low
        if low < high:
            w, m, tried = weight[end], moment[end], range(low, min(high + 1, end))
            rough = [floors[i] + (run := m - moment[i]) * run // (w - weight[i]) for i in tried]
            bar = max(rough) - 1  # each is less than 2 short of its true gain
            close = [i for i, floor in zip(tried, rough) if floor >= bar]
            cut = max(close, key=partial(exact_gain, end=end)) if close[1:] else close[0]
        better[end - ends.start], cuts[end - ends.start] = gain(cut, end), cut
        if first < end:
            pending.append((first, end, low, cut))
        if end + 1 < stop:
            pending.append((end + 1, stop, cut, high))
    return better, cuts
