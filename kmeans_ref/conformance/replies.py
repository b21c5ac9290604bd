"""Hold a program's reply to a case, and read one from whatever a Python function returns."""

from __future__ import annotations

import os
import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain
from math import dist, hypot, nan
from typing import NamedTuple, SupportsFloat, TypedDict, Union, cast

from ..arrays import as_list, is_array
from ..inputs import brief
from ..lloyd import Number
from .course import Rows

Tree = Union[Number, list["Tree"]]
LINES, WIDTH = 12, 200  # A report shows this many lines of output, and this much of each.
THROWN = re.compile(r"^.*\b\w*(?:Error|Exception)\b(?::| |$).*", re.MULTILINE)
UNJUDGED = "It also returns a number, which was not judged. To have it checked, name it `inertia`."
HEAD = 1 << 14  # An exception is looked for in this many characters at the start of the output.
NAMES = {  # If several values have the right shape, one whose name matches is preferred.
    "labels": r"label|assign",
    "centers": r"^(?!.*(init|old|prev|start|orig|hist)).*(cent|mean)",
}


class Stated(TypedDict, total=False):
    labels: Sequence[Number]
    centers: Sequence[Sequence[Number]]
    inertia: Number
    iterations: Number
    is_grouped: bool  # If true, the labels come from groups of points, so their order is arbitrary.


class NotLoaded(Exception):
    """The program could not be built or read, or lacks the function, so it gave no answers."""


class Reply(NamedTuple):
    """A program's answer. If there is none, `trouble` names the verdict and `note` says why."""

    stated: Stated
    trouble: str = ""  # It is "refused", "crash", "timeout" or "bad-reply".
    note: str = ""
    endless: bool = False  # If true, it hung or printed without end, so it is costly to try again.


def excerpt(text: str) -> str:
    """Return the last lines of some output, escaped so that no terminal acts on them."""
    lines = text.strip()[-LINES * WIDTH :].splitlines()[-LINES:]
    if (thrown := THROWN.search(text[:HEAD])) and not THROWN.search("\n".join(lines)):
        lines = [thrown[0], "...", *lines[2:]]  # Node and Java name the exception before its trace.
    quoted = [repr(line if len(line) <= WIDTH else line[:WIDTH] + "...") for line in lines]
    if len(quoted) > 1:
        return "these lines last:" + "".join(f"\n      {line[1:-1]}" for line in quoted)
    return quoted[0] if quoted else "nothing"


def raised(
    error: BaseException, file: str = "", place: Callable[[int], str] = "line {}".format
) -> Reply:
    """Describe an exception as a reply, citing its last line in `file` or in the called file."""
    note = f"it raised {type(error).__name__}: {excerpt(str(error))}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not f.filename.startswith(("<", os.path.dirname(__file__)))]
    if lines := [frame for frame in own if frame.filename == (file or own[0].filename)]:
        note += f", at {place(lines[-1].lineno or 0)}: {excerpt(lines[-1].line or '')}"
    return Reply({}, "refused" if isinstance(error, ValueError) else "crash", note)


def read_value(value: object, points: Rows, k: int) -> Reply:
    """Find labels, centers or groups of points in a value, or in its items or attributes.

    >>> read_value(([[0.5], [9]], [0, 0, 1], "done"), [(0,), (1,), (9,)], 2).stated
    {'centers': [[0.5], [9]], 'labels': [0, 0, 1]}
    """
    parts = _parts(value)
    if isinstance(parts.get("error"), (str, Exception)):
        return Reply({}, "refused", f"it refused the case: {excerpt(str(parts['error']))}")
    if value is None or (isinstance(value, tuple) and all(part is None for part in value)):
        return Reply({}, "refused", f"it returned {value}")
    stated = {key: _tree(parts[key]) for key in NAMES if parts.get(key) is not None}
    inside: dict[str, Tree | None] = {}
    if not isinstance(value, Mapping) or not stated:
        inside = _by_shape(parts, points, k)
        has_both = inside.keys() >= NAMES.keys()
        stated = dict(inside if has_both else _by_shape({"": value}, points, k) or inside)
    is_grouped = stated.pop("is_grouped", None)
    if not stated or not all(isinstance(tree, list) for tree in stated.values()):
        note = (
            f"it returned {excerpt(brief(value))}, in which the {len(points)} labels or the {k} "
            'centers are not clear; return a dict such as {"labels": ..., "centers": ...}'
        )
        return Reply({}, "bad-reply", note)
    if isinstance(centers := stated.get("centers"), list):
        stated["centers"] = [list(_row(center)) for center in centers]
    stated["is_grouped"] = is_grouped
    stated["inertia"] = _tree(parts.get("inertia", parts.get("inertia_")))
    stated["iterations"] = _tree(parts.get("iterations")) if isinstance(value, Mapping) else None
    found = cast(Stated, {key: tree for key, tree in stated.items() if tree is not None})
    numbers = (isinstance(_tree(part, 0), float) for part in parts.values())
    is_extra = isinstance(value, tuple) and len(inside) > 0 and "inertia" not in found
    return Reply(found, note=UNJUDGED if is_extra and any(numbers) else "")


def _parts(value: object) -> dict[str, object]:
    if isinstance(value, Mapping):
        return {str(key): part for key, part in value.items()}
    if isinstance(value, (tuple, list)):
        return dict(zip(getattr(value, "_fields", map(str, range(len(value)))), value))
    if is_array(value) or hasattr(value, "tolist"):
        return {}
    parts = {}
    for name in dir(value):
        with suppress(Exception):  # A property may raise anything.
            parts[name] = None if name.startswith("__") else getattr(value, name)
    return parts


def _tree(value: object, depth: int = 3) -> Tree | None:
    """Return the value as numbers in nested lists, if it is that."""
    try:
        if is_array(value):
            value = as_list(value)
        elif hasattr(type(value), "tolist"):  # This is a scalar of NumPy or PyTorch.
            value = value.tolist()  # type: ignore[attr-defined]
    except (TypeError, ValueError, RuntimeError):
        return None
    if isinstance(value, (int, Fraction)):
        return None if isinstance(value, bool) else value
    if isinstance(value, SupportsFloat) and not isinstance(value, type):
        return float(value)
    if isinstance(value, Mapping) and not any(isinstance(key, str) for key in value):
        value = [value[key] for key in sorted(value, key=lambda x: _tree(x, 0) or 0)]
    if not depth or not isinstance(value, (Sequence, set)) or isinstance(value, (str, bytes)):
        return None
    items = [nan if item is None else _tree(item, depth - 1) for item in value]
    found = [item for item in items if item is not None]
    return found if len(found) == len(items) else None


def _by_shape(parts: Mapping[str, object], points: Rows, k: int) -> dict[str, Tree | None]:
    """Find the labels and centers among these parts. Each is None if different parts fit it."""
    found: dict[str, dict[str, Tree]] = {}
    for name, part in parts.items():
        tree = _tree(part)
        if isinstance(tree, list) and (read := _shape(tree, points, k)):
            found.setdefault(read[0], {})[name] = read[1]
    stated: dict[str, Tree | None] = {}
    if (groups := found.pop("groups", None)) and "labels" not in found:
        found["labels"], stated["is_grouped"] = groups, True
    for key, trees in found.items():
        named = [tree for name, tree in trees.items() if re.search(NAMES[key], name.lower())]
        first, *others = named or trees.values()
        stated[key] = first if all(repr(tree) == repr(first) for tree in others) else None
    return stated


def _shape(tree: list[Tree], points: Rows, k: int) -> tuple[str, Tree] | None:
    """Return "labels", "centers" or "groups" with the labels or centers, if the value is one."""
    n, d = len(points), len(points[0])
    rows = [_row(item) for item in tree]
    if n > k and rows == points:
        return None
    if len(tree) == n and all(len(row) == 1 and row[0] in range(-1, k + 1) for row in rows):
        return "labels", [int(row[0]) for row in rows]
    groups = [[_row(x) for x in item] for item in tree if isinstance(item, list)]
    if len(groups) == len(tree) <= k and (n > k or d > 1):
        numbers: Rows = [(i,) for i in range(n)]
        if sorted(row for group in groups for row in group) == numbers:
            return "groups", [*labels_of_groups(groups, numbers)]
        listed, distinct = [*chain(*groups)], set(points)
        if len(listed) >= n and all(_is_among(row, distinct) for row in set(listed)):
            return "groups", [*labels_of_groups(groups, points)]
    # The mean of no points may be [] or a single NaN.
    lost = [item == [] or bool(row and all(x != x for x in row)) for item, row in zip(tree, rows)]
    if len(tree) <= k and {len(row) for row, gone in zip(rows, lost) if not gone} == {d}:
        return "centers", [[nan] * d if gone else [*row] for row, gone in zip(rows, lost)]
    return None


def _row(item: Tree) -> tuple[float, ...]:
    """Return one point's numbers, or none if the item is no point."""
    while isinstance(item, list) and len(item) == 1:
        item = item[0]
    row = item if isinstance(item, list) else [item]
    return () if any(isinstance(x, list) for x in row) else tuple(row)  # type: ignore[arg-type]


def _is_among(row: tuple[float, ...], points: set[tuple[float, ...]]) -> bool:
    """Return whether this is one of the points, perhaps as float32."""
    near = (len(row) == len(point) and dist(row, point) <= 1e-6 * hypot(*point) for point in points)
    return row in points or any(near)


def labels_of_groups(groups: Iterable[Rows], points: Rows) -> list[int]:
    """Label each point by the group that lists it, in however few digits.

    Groups that list too many or too few points give as many labels, which no check accepts.
    """
    listed = [(row, j) for j, group in enumerate(groups) for row in group]
    if len(listed) != len(points):
        return [j for _, j in listed]
    owners: dict[tuple[float, ...], list[int]] = {}
    for row, j in reversed(listed):
        owners.setdefault(row, []).append(j)
    labels = []
    for point in points:
        row = point if point in owners else min(owners, key=partial(dist, point))
        labels.append(owners[row].pop())
        if not owners[row]:
            del owners[row]
    return labels
