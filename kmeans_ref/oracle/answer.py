"""Someone else's answer: reading it, and telling whether it is a given state."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from math import inf
from sys import float_info
from typing import NamedTuple

from ..dataset import Dataset, as_rows
from ..inputs import read_points, read_rows, read_whole
from ..lloyd import Centers, KMeansError, Number
from .problem import NOWHERE, Problem, State
from .ruler import Labels

FIELDS = ("labels", "centers", "inertia", "iterations")


class Answer(NamedTuple):
    """Labels from 0 and k centers. Either may be (), if the program did not give them."""

    labels: Labels
    centers: Centers
    inertia: Number | None
    iterations: int | None
    names: Sequence[int]  # what the program itself calls each cluster

    @property
    def numbers(self) -> list[Number]:
        """Those that the program may have rounded."""
        return [*chain(*self.centers), self.inertia or 0]


def readings(stated: Mapping[str, object], data: Dataset, k: int | None) -> list[Answer]:
    """The answer, read with labels from 0 and from 1, as far as each makes sense.

    A KMeansError means that the answer is malformed.
    """
    labels, centers, inertia, iterations = map(stated.get, FIELDS)
    given = () if labels is None else _labels(labels, len(data))
    rows = () if centers is None else _centers(centers, data.dimensions)
    if k is not None and len(rows) > k:
        raise KMeansError(f"there are {len(rows)} centers, but k is {k}")
    if k is not None and rows:
        rows += (NOWHERE,) * (k - len(rows))  # some programs leave out an empty cluster
    inertia = None if inertia is None else _inertia(inertia)
    iterations = None if iterations is None else read_whole(iterations, "iterations", least=0)
    answers = []
    for names in _numberings(set(given), k or len(rows)):
        index = {name: j for j, name in enumerate(names)}
        answers.append(
            Answer(tuple(map(index.__getitem__, given)), rows, inertia, iterations, names)
        )
    return answers


def _numberings(used: set[int], k: int) -> list[Sequence[int]]:
    if not k:
        return [sorted(used)]
    fitting: list[Sequence[int]] = [r for r in (range(k), range(1, k + 1)) if used <= set(r)]
    if not fitting:
        raise KMeansError(
            f"labels run from {min(used)} to {max(used)}, "
            f"but {k} clusters are numbered 0 to {k - 1}, or 1 to {k}"
        )
    return fitting if used else fitting[:1]


def _labels(labels: object, count: int) -> Labels:
    values, width = read_points(labels, _label, "labels")
    if width != 1 or len(values) != count:
        raise KMeansError(f"there are {len(values)} labels for {count} points")
    return tuple(map(int, values))


def _label(value: Number) -> Number:
    if value < 0 or value != int(value):
        raise ValueError("a label is a whole number, 0 or more")
    return value


def _centers(centers: object, dimensions: int) -> Centers:
    if hasattr(centers, "to_numpy"):  # a pandas frame
        centers = centers.to_numpy()
    if hasattr(centers, "tolist"):
        centers = centers.tolist()
    if isinstance(centers, (str, Mapping)) or not isinstance(centers, Iterable):
        raise KMeansError(f"centers is {reprlib.repr(centers)}, not a list of centers")
    rows = [list(row) if isinstance(row, Iterable) else [row] for row in centers]
    lost = [all(x is None or x != x for x in row) for row in rows]  # only NaN differs from itself
    if rows and all(lost):
        raise KMeansError("every center is NaN")
    filled = [[0] * dimensions if gone else row for row, gone in zip(rows, lost)]
    values = as_rows(read_rows(filled, _in_range, dimensions, "centers"), dimensions)
    return tuple(NOWHERE if gone else row for row, gone in zip(values, lost))


def _inertia(inertia: object) -> Number:
    """Infinity stands for any inertia that is too large for a double."""
    if isinstance(inertia, (int, float, Fraction)) and inertia > float_info.max:
        return inf
    try:
        (value,), _ = read_points([inertia], _in_range)
    except ValueError:
        raise KMeansError(f"the inertia is {reprlib.repr(inertia)}, not a number") from None
    return value


def _in_range(value: Number) -> Number:
    float(value)  # raises an OverflowError, which the reader explains
    return value


def labels_of(problem: Problem, answer: Answer) -> Labels:
    """The answer's labels or, if it has none, those that its centers give."""
    return answer.labels or problem.nearest(answer.centers).labels


def same_groups(a: Labels, b: Labels) -> bool:
    """Whether two labellings differ only in how they number the clusters."""
    return len(set(zip(a, b))) == len(set(a)) == len(set(b))


def same_centers(problem: Problem, stated: Centers, state: State) -> bool:
    """Whether the stated centers are the state's, in any order. An empty cluster's may be NaN."""
    first = next(filter(None, stated), NOWHERE)  # a quick test, which rules out most states
    if first and not any(problem.is_near(first, c, problem.widest_slack(c)) for c in state.centers):
        return False
    sides = list(zip(state.centers, problem.slack(state), problem.groups(state.labels)))
    fits = []
    for center in stated:
        near = (problem.is_near(center, c, s) if center else not rows for c, s, rows in sides)
        fits.append([j for j, yes in enumerate(near) if yes])
        if not fits[-1]:
            return False
    seated: dict[int, int] = {}
    return all(_seat(i, fits, seated, set()) for i in range(len(fits)))


def _seat(i: int, fits: list[list[int]], seated: dict[int, int], tried: set[int]) -> bool:
    """Pair stated center i with a true one, moving earlier ones along if need be."""
    for j in sorted(fits[i], key=seated.__contains__):
        if j not in tried:
            tried.add(j)
            if j not in seated or _seat(seated[j], fits, seated, tried):
                seated[j] = i
                return True
    return False


def is_state(problem: Problem, answer: Answer, state: State) -> bool:
    """Whether the labels and centers, where given, are the state's, in any numbering."""
    if answer.labels and not same_groups(answer.labels, state.labels):
        return False
    return not answer.centers or same_centers(problem, answer.centers, state)
