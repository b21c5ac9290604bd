"""The text of --explain: every distance and sum of a small run, or one line for each pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Context
from fractions import Fraction
from textwrap import wrap

from ..dataset import group
from ..figures import as_decimal, digits_to_tell, figure
from ..lloyd import Row, mean, squared_distance
from ..rules.arithmetic import Fractions, Integers
from ..text import aligned
from .charts import decimal
from .walkthrough import Frame, Walkthrough

WIDTH = 96
GLUE = "\N{NO-BREAK SPACE}"  # keeps a term on one line


def explain(walk: Walkthrough) -> Iterator[str]:
    before = None
    for frame in walk.frames():
        if not before or frame.kind not in ("assign", "update"):
            yield from _paragraph(frame)
            if walk.few_centers and frame.kind != "error":
                yield from _centers(walk, frame)
            if not before and not walk.small:
                yield f"\n{'pass':>8}{'points moved':>15}{'centers moved':>15}   inertia"
        elif walk.small:
            yield from _paragraph(frame)
            yield from (_distances if frame.kind == "assign" else _means)(walk, before, frame)
        elif frame.kind == "update":
            inertia = decimal(frame.inertia, 9)
            yield f"{frame.number:>8,}{before.moved:>15,}{frame.moved:>15,}   {inertia}"
        before = frame


def _paragraph(frame: Frame) -> Iterator[str]:
    yield frame.heading if frame.kind == "start" else f"\n{frame.heading}"
    for sentence in frame.sentences:
        yield from wrap(sentence, WIDTH, initial_indent="  ", subsequent_indent="  ")


def _centers(walk: Walkthrough, frame: Frame) -> Iterator[str]:
    for j, center in enumerate(frame.centers):
        own = walk.unscaled(center)
        unscaled = f", or {walk.point(own)} in the table's units" if own != center else ""
        yield f"    center {walk.name(j)} = {walk.point(center)}{unscaled}"


def _distances(walk: Walkthrough, before: Frame, frame: Frame) -> Iterator[str]:
    table = [["point", *(f"to center {walk.name(j)}" for j in range(len(frame.centers))), "joins"]]
    for i, (point, label) in enumerate(zip(walk.data.points, frame.labels)):
        squares = [squared_distance(point, center) for center in frame.centers]
        distances = [as_decimal(square).sqrt(Context(prec=40)) for square in squares]
        digits = max(digits_to_tell([distance, distances[label]]) for distance in distances)
        texts, notes = [figure(distance, digits) for distance in distances], []
        if len(tied := walk.tied(i, frame)) > 1:
            kind = "tie" if len({squares[j] for j in tied}) == 1 else "tie, once rounded,"
            notes.append(f"{kind} of {', '.join(map(walk.name, tied))}: the {walk.rules.ties} wins")
        elif squares[label] > min(squares):
            notes.append("nearer only by rounding")
        elif texts.count(texts[label]) > 1:
            notes.append("no tie: nearer by a hair")
        if before.labels and before.labels[i] != label:
            notes.append(f"was in {walk.name(before.labels[i])}")
        joins = f"{walk.name(label)}  ({'; '.join(notes)})" if notes else walk.name(label)
        table.append([walk.point(point), *texts, joins])
    yield from (f"    {line}" for line in aligned(table, left=len(table[0]), gap=3))


def _means(walk: Walkthrough, before: Frame, frame: Frame) -> Iterator[str]:
    for j, members in enumerate(group(frame.labels, len(frame.centers))):
        center, own = frame.centers[j], walk.rules.arithmetic.mean(walk.data, members)
        if own is None:
            fate = "stays at" if center == before.centers[j] else "is moved to"
            text = f"has no mean, and {fate} {walk.point(center)}"
        else:
            text = _sum(walk, members, own)
            if own != center:
                text += f"; it gives up a far point, and goes to {walk.point(center)}"
        lines = wrap(f"center {walk.name(j)} {text}", WIDTH - 4, subsequent_indent=" " * 10)
        yield from ("    " + line.replace(GLUE, " ") for line in lines)


def _sum(walk: Walkthrough, members: Sequence[int], rounded: Row) -> str:
    """A mean, worked out: the terms, their sum, and the quotient."""
    part = walk.data.part(members)
    terms = list(map(walk.point, part.points))
    if part.weights:
        terms = [f"{walk.point((weight,))} * {term}" for weight, term in zip(part.weights, terms)]
    weight = sum(Fraction(w) for w in part.weights) if part.weights else len(part)
    true, divisor = mean(part.points, part.weights, Fraction), walk.point((weight,))
    parts = [f"= ({terms[0]}", *(f"+ {term}" for term in terms[1:])]
    parts[-1] += f") / {divisor}"
    parts.append(f"= {walk.point(tuple(x * weight for x in true))} / {divisor}")
    arithmetic, denominator = walk.rules.arithmetic, max(x.as_integer_ratio()[1] for x in true)
    if isinstance(arithmetic, Integers) and denominator > 1:
        parts += [f"= {walk.point(true)},", f"cut to {walk.point(rounded)}"]
    elif isinstance(arithmetic, Fractions) and 1 < denominator < 10**6:
        parts += [f"= {walk.point(true)},", f"exactly {', '.join(map(figure, true))}"]
    else:
        parts.append(f"= {walk.point(rounded)}")
    return " ".join(part.replace(" ", GLUE) for part in parts)
