"""Read what a program returned, whether it numbers its clusters from 0 or from 1."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from sys import float_info
from typing import NamedTuple

from ..arrays import as_list, is_array
from ..exact import as_rows
from ..figures import counted
from ..inputs import brief, is_gap, read_points, read_rows, read_whole
from ..lloyd import Centers, KMeansError, Number, Row
from ..npy import Npy
from .problem import CHUNK, Problem

FIELDS = ("labels", "centers", "inertia", "iterations")
NOWHERE: Row = ()  # This stands for a center that the program gave as NaN, or left out.


class Answer(NamedTuple):
    """An answer whose labels count from 0. Labels or centers that were not given are empty."""

    labels: Sequence[int]
    centers: Centers
    inertia: Number | None
    iterations: int | None
    # These are the program's own numbers for the clusters. It may have left empty clusters out.
    names: Sequence[int]


def compact(labels: Iterable[int], k: int) -> array[int]:
    """Store labels in the smallest type of array that can number k clusters."""
    return array("B" if k <= 2**8 else "H" if k <= 2**16 else "L", labels)


def readings(problem: Problem, stated: Mapping[str, object]) -> list[Answer]:
    """Return the answer as read with labels from 0 and with labels from 1, where each is possible.

    A KMeansError means that the answer is malformed.
    """
    labels, centers, inertia, iterations = map(stated.get, FIELDS)
    given, used = ((), []) if labels is None else _labels(labels, problem.table.count)
    rows = () if centers is None else _centers(problem, centers)
    k = problem.k or len(rows)
    if len(rows) > k:
        raise KMeansError(f"there are {len(rows)} centers, but k is {k}")
    inertia = None if inertia is None else _inertia(inertia)
    iterations = None if iterations is None else read_whole(iterations, "iterations", least=0)

    firsts = [first for first in (0, 1) if all(first <= name < first + k for name in used)]
    if k and not firsts:
        raise KMeansError(
            f"labels run from {min(used)} to {max(used)}, "
            f"but {k} clusters are numbered 0 to {k - 1}, or 1 to {k}"
        )
    numberings: list[Sequence[int]] = [sorted(used)]
    if rows or problem.initial:
        spans = [(first, first + len(problem.initial or rows)) for first in firsts[: len(used) + 1]]
        numberings = [sorted({*range(*span), *used}) for span in spans]
    answers = []
    for names in numberings:
        index = {name: j for j, name in enumerate(names)}
        renumbered = compact(map([index[name] for name in used].__getitem__, given), len(names))
        padded = rows and rows + (NOWHERE,) * (len(names) - len(rows))
        answers.append(Answer(renumbered, padded, inertia, iterations, names))
    return answers


def _labels(labels: object, count: int) -> tuple[Sequence[int], list[int]]:
    """Return the labels as indices into a list of those that occur, and that list."""
    index: dict[Number, int] = {}
    found = compact((), 0)
    for values in _stretches(labels):
        for value in dict.fromkeys(values):
            if value < 0 or value % 1 != 0:
                raise KMeansError(f"a label is {brief(value)}, not a whole number, 0 or more")
            index.setdefault(value, len(index))
        more = compact(map(index.__getitem__, values), len(index))
        found = found if found.typecode == more.typecode else compact(found, len(index))
        found += more
    if len(found) != count:
        raise KMeansError(f"it has {counted(len(found), 'label')} for {counted(count, 'point')}")
    return found, list(map(int, index))


def _stretches(labels: object) -> Iterable[Sequence[Number]]:
    stretches: Iterable[Sequence[Number]]
    if isinstance(labels, Npy):
        width = labels.columns
        stretches = (labels.read(first, first + CHUNK) for first in range(0, len(labels), CHUNK))
    else:
        values, width = read_points(labels, _in_range, "labels")
        stretches = [values]
    if width != 1:
        raise KMeansError(f"the labels have {width} columns; give one label for each point")
    return stretches


def _centers(problem: Problem, centers: object) -> Centers:
    if is_array(centers):
        centers = as_list(centers)
    if isinstance(centers, (str, Mapping)) or not isinstance(centers, Iterable):
        raise KMeansError(f"centers is {brief(centers)}, not a list of centers")
    rows = [list(row) if isinstance(row, Iterable) else [row] for row in centers]
    lost = [all(map(is_gap, row)) for row in rows]
    if rows and all(lost):
        raise KMeansError("every center is NaN")
    d = problem.table.dimensions
    filled = [[0] * d if gone else row for row, gone in zip(rows, lost)]
    read = float if problem.arithmetic.read is float else _in_range
    values = as_rows(read_rows(filled, read, d, "centers"), d)
    return tuple(NOWHERE if gone else row for row, gone in zip(values, lost))


def _inertia(inertia: object) -> Number:
    """Read the stated inertia. One that is too large for a double becomes infinity."""
    if isinstance(inertia, (int, float, Fraction)) and inertia > float_info.max:
        return inf
    try:
        (value,), _ = read_points([inertia], _in_range)
    except ValueError:
        raise KMeansError(f"the inertia is {brief(inertia)}, not a number") from None
    return value


def _in_range(value: Number) -> Number:
    float(value)  # This may raise an OverflowError, which the caller turns into a message.
    return value
