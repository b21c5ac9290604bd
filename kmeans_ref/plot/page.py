"""A run as one web page. Every frame is computed here, and `page.js` only shows them."""

from __future__ import annotations

import json
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from html import escape
from itertools import islice
from pkgutil import get_data
from string import Template

from ..lloyd import Centers
from .charts import remarks, written_values
from .figures import counted, figure
from .regions import regions
from .scene import Scene, fitted
from .story import Frame, Story
from .svg import pairs, to_svg
from .view import View, radii

WIDTH, HEIGHT, TEXT = 560, 400, 15  # the text is large enough to survive a phone's shrinking
SAMPLE, CELL = 2000, 12  # see View.visible
MOST_FRAMES, MOST_CENTERS = 300, 4000  # in all frames together
MOST_REGIONS = 500
ENDING = 9  # frames that are kept from the end of a long run


def to_page(story: Story) -> str:
    data, look, k = story.data, story.look, len(story.start)
    view = View(data, story.start, look, top=12, right=WIDTH - 24, height=HEIGHT, size=TEXT)
    rows, panel = view.visible(SAMPLE, CELL), view.panel
    look = look if len(rows) <= 500 else replace(look, outlines=[()])
    look = look.spread_over(list(map(view.spot, story.start)))
    title = fitted(look.title or "k-means, step by step", 1, 200)
    notes = [f"{counted(len(data), 'point')}, {counted(k, 'cluster')}", *remarks(data, look)]
    if len(rows) < len(data):
        notes.append(f"{len(rows):,} points are drawn, and all are counted")
    if view.y and not view.components and not 0.99 < view.stretch < 1.01:
        notes.append("the axes differ in scale, which distorts distances")
    shapes = [*panel.axes(view.x, view.y, TEXT), *written_values(view, data)]
    run = {
        "panel": [panel.left, panel.top, panel.width, panel.height],
        "spots": [[round(x, 1) for x in view.spots[i]] for i in rows],
        "radii": radii(data.weights, rows, view.radius),
        "first": look.first,
        "colors": look.colors,
        "outlines": look.outlines,
        "frames": list(_described(story, view, rows)),
    }
    return Template(_file("page.html")).substitute(
        title=escape(title),
        notes=escape(" · ".join(notes)),
        axes=to_svg(Scene(WIDTH, panel.height + 72, title, shapes)),
        run=json.dumps(run, separators=(",", ":")).replace("<", "\\u003c"),
        style=_file("page.css"),
        script=_file("page.js"),
    )


def _file(name: str) -> str:
    return (get_data(__name__, name) or b"").decode()


def _described(story: Story, view: View, rows: Sequence[int]) -> Iterator[dict[str, object]]:
    """Each frame as the script reads it. What did not change since the last frame is left out."""
    k, before, first = len(story.start), None, Fraction(0)
    for frame in _abridged(story.frames(), max(2 * ENDING, min(MOST_FRAMES, MOST_CENTERS // k))):
        first = first or frame.inertia  # the curve is drawn in this unit, as inertia can be huge
        old = before.labels if before else ()
        entry: dict[str, object] = {
            "kind": frame.kind,
            "pass": frame.number,
            "sentence": " ".join(frame.sentences),
        }
        if frame.labels:
            entry["inertia"] = figure(frame.inertia)
            entry["level"] = float(min(frame.inertia / (first or 1), Fraction(10**9)))
        if frame.labels is not old and frame.labels:
            sizes = Counter(frame.labels)
            entry["sizes"] = [sizes[j] for j in range(k)]
            entry["changes"] = [
                number
                for place, i in enumerate(rows)
                if not old or old[i] != frame.labels[i]
                for number in (place, frame.labels[i])
            ]
        if not before or frame.centers != before.centers:
            true = list(map(view.spot, frame.centers))
            pinned = list(map(view.panel.pinned, true))
            entry["centers"] = [[round(x, 1), round(y, 1)] for x, y in pinned]
            entry["outside"] = [j for j in range(k) if pinned[j] != true[j]]
            polygons = [] if view.components or k > MOST_REGIONS else regions(view, true)
            for j in _shadowed(story, frame.centers) if polygons else []:
                polygons[j] = []
            entry["regions"] = list(map(pairs, polygons))
        yield entry
        before = frame


def _shadowed(story: Story, centers: Centers) -> list[int]:
    """Centers that lose every tie to an equal one, and so have no region."""
    order = list(enumerate(centers))
    winners = {center: j for j, center in (order[::-1] if story.rules.ties == "first" else order)}
    return [j for j, center in order if winners[center] != j]


def _abridged(frames: Iterator[Frame], most: int) -> Iterator[Frame]:
    """All the frames or, of a long run, the first and the last, with one frame for the rest."""
    for frame in islice(frames, most - ENDING):
        yield frame
    numbered = deque(enumerate(frames), maxlen=ENDING)
    ending = [kept for _, kept in numbered]
    if numbered and numbered[0][0] > 0:
        gap = ending.pop(0)
        sentence = f"To stay small, the page jumps from pass {frame.number:,} to {gap.number:,}."
        yield gap._replace(kind="skip", sentences=[sentence])
    yield from ending
