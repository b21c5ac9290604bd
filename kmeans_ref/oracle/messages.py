"""What is wrong with an answer, in words that a student can act on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import floor, log10

from ..fast.moments import root
from ..figures import ALL_DIGITS, as_decimal, counted, digits_to_tell, figure
from ..lloyd import Number, Row, squared_distance
from .faults import Fault
from .measures import WITNESSES, Measures
from .path import Path
from .precision import Precision

COORDINATES = 4  # that are shown of a point
NEEDS_START = "these rules can stop short of a fixed point; give the starting centers to be sure"
MAY_END_EMPTY = "a right run can end with an empty cluster; give the starting centers to be sure"
NEAR_TIE = "these rules give another answer here, but on the way rounding decides a near-tie"
BLURRED = "the centers have too few digits to tell whose points are whose; give the labels too"
UNCONFIRMED = "lloyd.py does not bear out the fast scan; the bug is kmeans_ref's, not the answer's"
CANCELLATION = (
    "rounding explains this if squared distances are taken as x*x - 2*x*c + c*c, "
    "which cancels far from the origin; subtract first, and then square"
)
COARSE = "only float32 at its very worst could do this; to rule that out, center the data first"
WORST_CASE = (
    "rounding can do this at its worst, but a pass allows only a thousandth of the spread; "
    "subtract the mean from the data, or add up in a wider type"
)


def number(value: Number, digits: int = ALL_DIGITS) -> str:
    return figure(as_decimal(value), digits)


def point(row: Row, digits: int = ALL_DIGITS) -> str:
    """
    >>> point((2.0, 3.5)), point((7,)), point(range(9))
    ('(2, 3.5)', '7', '(0, 1, 2, 3, ...)')
    """
    if len(row) > COORDINATES:
        return f"({', '.join(map(figure, row[:COORDINATES]))}, ...)"
    texts = [figure(x, digits) for x in row]
    return f"({', '.join(texts)})" if len(row) > 1 else "".join(texts) or "NaN"


def points(rows: Sequence[Row], most: int = 12) -> str:
    return ", ".join(map(point, rows[:most])) + (", ..." if len(rows) > most else "")


def findings(m: Measures, faults: Sequence[Fault]) -> Iterator[str]:
    """The worst few of each kind, and a count of the others."""
    centers = [fault for fault in faults if fault.kind == "mean"]
    yield from (_center(m, fault) for fault in centers[:WITNESSES])
    if len(centers) > WITNESSES:
        yield f"and {counted(len(centers) - WITNESSES, 'more center')} like that"
    labels = [fault for fault in faults if fault.kind == "nearest"]
    yield from (_label(m, fault) for fault in labels)
    if labels:
        strays = m.from_means if labels[0].centers == m.means else m.from_centers
        if strays.number > len(labels):
            yield f"in all, another center is nearer to {counted(strays.number, 'point')}"
    if any(fault.kind == "inertia" for fault in faults):
        stated = m.answer.inertia or 0
        digits = digits_to_tell([stated, m.inertia])
        given, true = number(stated, digits), number(m.inertia, digits)
        yield f"the inertia is given as {given}, but the squared distances sum to {true}"


def _center(m: Measures, fault: Fault) -> str:
    j, t = fault.where, fault.other
    stated, mean, name = m.answer.centers[j], m.means[j], m.answer.names[j]
    if not stated:
        return f"center {name} is NaN, but the mean of its points is {point(mean, 6)}"
    digits, away = digits_to_tell([stated[t], mean[t]]), number(root(m.square_shifts[j]), 3)
    if len(stated) > COORDINATES:
        column = f"column {t + 1} is {figure(stated[t], digits)}, not {figure(mean[t], digits)}"
        return f"center {name} is {away} from the mean of its points; {column}"
    own, true = point(stated, digits), point(mean, digits)
    return f"center {name} is {own}, but the mean of its points is {true}, which is {away} away"


def _label(m: Measures, fault: Fault) -> str:
    i, row = fault.where, m.problem.table.row(fault.where)
    pair = m.labels[i], fault.other
    gaps = [root(squared_distance(row, fault.centers[j])) for j in pair]
    places = max(3 - floor(log10(abs(gaps[0] - gaps[1]) or 1e-300)), 2)  # enough to show that
    own, other = (
        f"cluster {m.answer.names[j]}, whose center "
        f"{point(tuple(round(float(x), places) for x in fault.centers[j]))} "
        f"is {number(gap, digits_to_tell(gaps))} away"
        for j, gap in zip(pair, gaps)
    )
    place = m.problem.row_numbers[i] if m.problem.row_numbers else i + 1
    return f"row {place}, the point {point(row)}, is in {own}, but belongs in {other}"


def empty(m: Measures) -> str:
    text = f"points fill only {len(m.filled):,} of the {counted(m.problem.k, 'cluster')}"
    for name, center, weight in zip(m.answer.names, m.centers, m.weights):
        if center and not weight:
            return f"{text}; cluster {name} is empty, at {point(center)}"
    return text


def elsewhere(path: Path, renumbered: bool) -> str:
    """Of a fixed point that the start does not lead to."""
    if not path.run.end:
        return "these rules end in an error from this start, with no answer"
    if renumbered:
        return "the clusters are right, but these rules number them in the order of their starts"
    reached = points(path.run.end.centers, most=6)
    return f"the answer is a fixed point, but this start leads to the centers {reached}"


def rounding(needs: Precision, declared: Precision, passes: bool) -> Iterator[str]:
    """What looser precision explains an answer."""
    if str(needs) != str(declared):
        claim = "it is right if that is only rounding" if passes else "rounding can do this"
        yield f"{claim}: declare {needs}"
    if needs.cancels:
        yield CANCELLATION
