"""Tell a run as a teacher would: every distance and sum if it is small, or else a line a pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from textwrap import wrap

from ..dataset import group
from ..lloyd import Row
from ..rules.arithmetic import Fractions, Integers
from .figures import MOST_DIGITS, as_decimal, digits_to_tell, figure
from .story import Frame, Story

WIDTH = 96
GLUE = "\N{NO-BREAK SPACE}"  # keeps a term on one line
HEADINGS = {"refine": "Refinement", "renumber": "Result"}


def explain(story: Story) -> Iterator[str]:
    frames = story.frames()
    before = next(frames)
    yield from _paragraph("Start", before)
    if story.small:
        yield from _centers(story, before)
    else:
        yield f"\n{'pass':>8}{'points moved':>15}{'centers moved':>15}   inertia"
    for frame in frames:
        if frame.kind not in ("assign", "update"):
            yield ""
            yield from _paragraph(HEADINGS.get(frame.kind, "Stop"), frame)
            if story.small and (frame.kind != "refine" or frame.centers != before.centers):
                yield from _centers(story, frame)
        elif story.small:
            yield ""
            yield from _paragraph(f"Pass {frame.number}, {frame.kind}", frame)
            yield from (_distances if frame.kind == "assign" else _means)(story, before, frame)
        elif frame.kind == "update":
            inertia = figure(frame.inertia, 9)
            yield f"{frame.number:>8,}{before.moved:>15,}{frame.moved:>15,}   {inertia}"
        before = frame


def _paragraph(heading: str, frame: Frame) -> list[str]:
    """The heading, then one line for each sentence."""
    return [heading, *(f"  {sentence}" for sentence in frame.sentences)]


def _centers(story: Story, frame: Frame) -> Iterator[str]:
    for j, center in enumerate(frame.centers):
        yield f"    center {story.name(j)} = {story.point(center)}"


def _distances(story: Story, before: Frame, frame: Frame) -> Iterator[str]:
    table = [["point", *(f"to center {story.name(j)}" for j in range(len(frame.centers))), "joins"]]
    for i, (point, label) in enumerate(zip(story.data.points, frame.labels)):
        gaps = [_distance(point, center) for center in frame.centers]
        digits = max(digits_to_tell([gap, gaps[label]]) for gap in gaps)
        texts, notes = [figure(gap, digits) for gap in gaps], []
        if len(tied := story.tied(i, frame)) > 1:
            exact = len({gaps[j] for j in tied}) == 1
            kind = "tie" if exact else "tie, once rounded,"
            notes.append(f"{kind} of {story.names(tied)}: the {story.rules.ties} wins")
        elif gaps[label] > min(gaps):
            notes.append("nearer only by rounding")
        elif texts.count(texts[label]) > 1:
            notes.append("no tie: nearer by a hair")
        if before.labels and before.labels[i] != label:
            notes.append(f"was in {story.name(before.labels[i])}")
        joins = f"{story.name(label)}  ({'; '.join(notes)})" if notes else story.name(label)
        table.append([story.point(point), *texts, joins])
    widths = [max(map(len, column)) for column in zip(*table)]
    for row in table:
        yield ("    " + "   ".join(map(str.ljust, row, widths))).rstrip()


def _distance(a: Row, b: Row) -> Decimal:
    square = sum((Fraction(x) - Fraction(y)) ** 2 for x, y in zip(a, b))
    return as_decimal(square).sqrt(Context(prec=2 * MOST_DIGITS))


def _means(story: Story, before: Frame, frame: Frame) -> Iterator[str]:
    for j, members in enumerate(group(frame.labels, len(frame.centers))):
        center = frame.centers[j]
        mean = story.rules.arithmetic.mean(story.data, members)
        if mean is None:
            fate = "stays at" if center == before.centers[j] else "is moved to"
            text = f"has no mean, and {fate} {story.point(center)}"
        else:
            text = _sum(story, members, mean)
            if mean != center:
                text += f"; it gives up a far point, and goes to {story.point(center)}"
        lines = wrap(f"center {story.name(j)} {text}", WIDTH - 4, subsequent_indent=" " * 9)
        yield from ("    " + line.replace(GLUE, " ") for line in lines)


def _sum(story: Story, members: Sequence[int], mean: Row) -> str:
    """A mean, worked out: the terms, their sum, and the quotient."""
    data, sums = story.data, story.data.sums
    terms = [story.point(data.points[i]) for i in members]
    if data.weights:
        terms = [f"{figure(data.weights[i])} * {term}" for i, term in zip(members, terms)]
    scaled_weight, *scaled = sums.totals(members)
    weight = Fraction(scaled_weight, sums.weight_scale)
    total = tuple(Fraction(x, sums.scale * sums.weight_scale) for x in scaled)
    true, divisor = tuple(x / weight for x in total), figure(weight)
    parts = [f"= ({terms[0]}", *(f"+ {term}" for term in terms[1:])]
    parts[-1] += f") / {divisor}"
    parts.append(f"= {story.point(total)} / {divisor}")
    if isinstance(story.rules.arithmetic, Integers) and mean != true:
        parts += [f"= {story.point(true)},", f"cut to {story.point(mean)}"]
    else:
        parts.append(f"= {story.point(mean)}")
    if isinstance(story.rules.arithmetic, Fractions) and 1 < max(x.denominator for x in true) < 1e6:
        parts[-1] += ","
        parts.append(f"exactly {', '.join(map(str, true))}")
    return " ".join(part.replace(" ", GLUE) for part in parts)
