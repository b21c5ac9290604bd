"""Say what is wrong with an answer, in words that a student can act on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import floor, log10
from typing import TYPE_CHECKING

from ..exact import root
from ..figures import ALL_DIGITS, as_decimal, counted, digits_to_tell, figure
from ..lloyd import Number, Row, squared_distance
from .allowance import WITNESSES, Fault
from .measures import Measures

if TYPE_CHECKING:
    from .verdict import Verdict

COORDINATES = 4  # A message shows at most this many coordinates of a point.
NEEDS_K = "these labels do not show how many clusters were asked for; give k"
NEEDS_START = "these rules can stop short of a fixed point; give the starting centers to be sure"
MAY_END_EMPTY = "a right run can end with an empty cluster; give the starting centers to be sure"
NEAR_TIE = "these rules give another answer here, but on the way rounding decides a near-tie"
BLURRED = "the centers have too few digits to tell whose points are whose; give the labels too"
UNCONFIRMED = "lloyd.py does not bear out the fast scan; the bug is kmeans_ref's, not the answer's"
WORST_CASE = (
    "rounding can do this at its worst, but a pass allows only a thousandth of the spread. "
    "Long sums lose digits, and x*x - 2*x*c + c*c cancels far from the origin; "
    "subtract before you square, or compute in a wider type"
)


def number(value: Number, digits: int = ALL_DIGITS) -> str:
    return figure(as_decimal(value), digits)


def point(row: Row, digits: int = ALL_DIGITS) -> str:
    """Write a point as text.

    >>> point((2.0, 3.5)), point((7,)), point(range(9))
    ('(2, 3.5)', '7', '(0, 1, 2, 3, ...)')
    """
    if len(row) > COORDINATES:
        return f"({', '.join(map(figure, row[:COORDINATES]))}, ...)"
    texts = [figure(x, digits) for x in row]
    return f"({', '.join(texts)})" if len(row) > 1 else "".join(texts) or "NaN"


def points(rows: Sequence[Row], most: int = 12) -> str:
    return ", ".join(map(point, rows[:most])) + (", ..." if len(rows) > most else "")


def findings(verdict: Verdict) -> Iterator[str]:
    """Yield a sentence for each fault, and then any other reason for the verdict."""
    if verdict.measures:
        yield from _faults(verdict.measures, verdict.faults)
    if verdict.passes:
        given = f"with {verdict.needs} declared, " if verdict.needs else ""
        yield f"{given}this is Lloyd's state after pass {verdict.passes}, but the run is not over"
    elif verdict.needs:
        is_all = verdict.name == "imprecise" and not verdict.note
        claim = "it is right if that is only rounding" if is_all else "some of that may be rounding"
        yield f"{claim}: declare {verdict.needs}"
    if verdict.note:
        yield verdict.note


def _faults(m: Measures, faults: Sequence[Fault]) -> Iterator[str]:
    """Describe the worst few faults of each kind, and count the others."""
    centers = [fault for fault in faults if fault.kind == "mean"]
    yield from (_center(m, fault) for fault in centers[:WITNESSES])
    if len(centers) > WITNESSES:
        yield f"and {counted(len(centers) - WITNESSES, 'more center')} like that"
    labels = [fault for fault in faults if fault.kind == "nearest"]
    yield from (_label(m, fault) for fault in labels)
    strays = len((m.from_centers if centers else m.from_means).rows)
    if labels and strays > len(labels):
        yield f"in all, another center is nearer to {counted(strays, 'point')}"
    others = {"inertia": _inertia, "empty": _empty, "path": _path, "iterations": _iterations}
    yield from (others[fault.kind](m) for fault in faults if fault.kind in others)


def _center(m: Measures, fault: Fault) -> str:
    j, t = fault.where, fault.other
    stated, mean, name = m.answer.centers[j], m.means[j], m.answer.names[j]
    if not stated:
        return f"center {name} is NaN, but the mean of its points is {point(mean, 6)}"
    digits, away = digits_to_tell([stated[t], mean[t]]), number(m.shifts[j], 3)
    if len(stated) > COORDINATES:
        column = f"column {t + 1} is {figure(stated[t], digits)}, not {figure(mean[t], digits)}"
        return f"center {name} is {away} from the mean of its points; {column}"
    own, true = point(stated, digits), point(mean, digits)
    return f"center {name} is {own}, but the mean of its points is {true}, which is {away} away"


def _label(m: Measures, fault: Fault) -> str:
    i, row = fault.where, m.problem.table.row(fault.where)
    pair = m.labels[i], fault.other
    gaps = [root(squared_distance(row, fault.centers[j])) for j in pair]
    # Show enough decimal places for the reader to see that the two distances differ.
    places = max(3 - floor(log10(abs(gaps[0] - gaps[1]) or 1e-300)), 2)
    own, other = (
        f"cluster {m.answer.names[j]}, whose center "
        f"{point(tuple(round(float(x), places) for x in fault.centers[j]))} "
        f"is {number(gap, digits_to_tell(gaps))} away"
        for j, gap in zip(pair, gaps)
    )
    place = m.problem.row_numbers[i] if m.problem.row_numbers else i + 1
    return f"row {place}, the point {point(row)}, is in {own}, but belongs in {other}"


def _inertia(m: Measures) -> str:
    stated = m.answer.inertia or 0
    digits = digits_to_tell([stated, m.inertia])
    given, true = number(stated, digits), number(m.inertia, digits)
    return f"the inertia is given as {given}, but the squared distances sum to {true}"


def _empty(m: Measures) -> str:
    text = f"points fill only {len(m.filled):,} of the {counted(m.problem.k, 'cluster')}"
    for name, center, weight in zip(m.answer.names, m.centers, m.weights):
        if center and not weight:
            return f"{text}; cluster {name} is empty, at {point(center)}"
    return text


def _path(m: Measures) -> str:
    end = m.problem.path.end
    if not end:
        return "these rules end in an error from this start, with no answer"
    reached = f"this start leads to the centers {points(end.centers, most=6)}"
    order = ", in that order" if m.problem.rules else ""
    return f"the answer is a fixed point, but {reached}{order}"


def _iterations(m: Measures) -> str:
    taken = len(m.problem.path.trail) - 1
    return f"it reports {m.answer.iterations} iterations, but these rules take {taken}"
