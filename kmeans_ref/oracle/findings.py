"""What is wrong with an answer, in words that a student can act on."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import dist, floor, inf, log10
from typing import NamedTuple

from ..lloyd import Centers, Number, Row
from ..rules.arithmetic import Rounded
from .answer import Answer
from .problem import Problem, State
from .ruler import Labels

SHOWN = 3  # findings of one kind; the rest are counted


class Finding(NamedTuple):
    kind: str  # shape, empty, mean, nearest, inertia, iterations, start or note
    text: str


def number(value: Number) -> str:
    """The shortest digits that give this number: 3, not 3.0."""
    if isinstance(value, Fraction):
        value = Rounded().number(value)
    return repr(value).removesuffix(".0")


def point(row: Row) -> str:
    """
    >>> point((2.0, 3.5)), point((7,))
    ('(2, 3.5)', '7')
    """
    text = ", ".join(map(number, row))
    return f"({text})" if len(row) > 1 else text or "NaN"


def points(rows: Sequence[Row], most: int = 12) -> str:
    return ", ".join(map(point, rows[:most])) + (", ..." if len(rows) > most else "")


def few(kind: str, texts: Sequence[str], count: int) -> list[Finding]:
    """The first few texts, and a count of the others."""
    shown = [Finding(kind, text) for text in texts[:SHOWN]]
    if count > SHOWN:
        shown.append(Finding(kind, f"and {count - SHOWN} more like that"))
    return shown


def misplaced(
    problem: Problem, answer: Answer, centers: Centers, rows: Sequence[int], right: Labels
) -> list[Finding]:
    """These rows belong in the clusters that `right` names: the point, both centers, both gaps."""
    texts = []
    for i in rows[:SHOWN]:
        row, pair = problem.data.doubles[i], (answer.labels[i], right[i])
        gaps = [dist(row, centers[j]) if centers[j] else float("nan") for j in pair]
        short = [f"{gap:.6g}" for gap in gaps]
        shown = {j: _rounded(centers[j], to_show=abs(gaps[0] - gaps[1])) for j in pair}
        own, other = (
            f"cluster {answer.names[j]}, whose center {point(shown[j])} is {gap} away"
            for j, gap in zip(pair, short if short[0] != short[1] else map(number, gaps))
        )
        place = problem.row_numbers[i] if problem.row_numbers else i + 1
        texts.append(f"row {place}, the point {point(row)}, is in {own}, but belongs in {other}")
    return few("nearest", texts, len(rows))


def _rounded(row: Row, to_show: float) -> Row:
    """With enough decimal places to show so small a difference clearly.

    >>> _rounded((1 / 3, 1e8 + 0.5), to_show=0.2)
    (0.3333, 100000000.5)
    """
    if not 0 < to_show < inf:
        return row
    places = max(3 - floor(log10(to_show)), 2)
    return tuple(round(float(x), places) for x in row)


def off_center(
    answer: Answer, clusters: Sequence[int], right: Centers, source: str
) -> list[Finding]:
    texts = [
        f"center {answer.names[j]} is {point(answer.centers[j])}, but {source} {point(right[j])}"
        for j in clusters
    ]
    return few("mean", texts, len(texts))


def false_inertia(problem: Problem, stated: Number | None, state: State) -> Finding:
    true = number(problem.inertia(state))
    text = f"the inertia is given as {number(stated or 0)}, but the squared distances sum to {true}"
    return Finding("inertia", text)
