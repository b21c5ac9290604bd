"""A run as one web page. Every frame is computed here, and `page.js` only shows them."""

from __future__ import annotations

import json
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from html import escape
from itertools import islice
from math import dist
from pkgutil import get_data
from string import Template

from ..figures import counted
from .charts import center_labels, center_radius, decimal, remarks
from .svg import XY, pairs, to_svg
from .view import View
from .walkthrough import Frame, Walkthrough

ROOM, TEXT = (420, 340), 15  # the text is large enough to survive a phone's shrinking
SAMPLE, CELL = 2000, 10  # see View.visible
MOST_FRAMES = 300  # this limit and the next keep the file small
MOST_CENTERS = 3000  # counted over all frames
MOST_REGIONS = 500  # more would be slow to compute, and too small to see
ENDING = 9  # frames that are kept from the end of a long run
MOST_STRETCH = Fraction(10**100)  # a larger View.stretch looks the same, and could overflow


def to_page(walk: Walkthrough) -> str:
    data, style, k = walk.given, walk.style, len(walk.start)
    names, start = style.names(data.dimensions, walk.scaling), list(map(walk.unscaled, walk.start))
    view = View(data, walk.scaling, names, start, ROOM, TEXT)
    rows, ((across, _), (up, _)) = view.visible(SAMPLE, CELL), view.panel.ticks()
    notes = [f"{counted(len(data), 'point')}, {counted(k, 'cluster')}", *remarks(view)]
    if len(rows) < len(data):
        notes.append(f"{len(rows):,} points are drawn, and all are counted")
    if view.stretch not in (0, 1):
        notes.append("the axes differ in scale, which distorts distances")
    run = {
        "positions": [_rounded(view.positions[i]) for i in rows],
        "radii": view.radii(rows),
        "values": list(map(walk.point, view.data.points)) if walk.small else [],
        "names": list(map(walk.name, range(k))),
        "marks": [style.marks(j, 1, (), len(data))[:3] for j in range(k)],
        "radius": center_radius(k, TEXT),
        "frames": list(_described(walk, view, rows)),
    }
    columns = f" ({', '.join(names)})" if style.columns or view.is_globe else ""
    texts = {
        "notes": " · ".join(notes),
        "across": f"{across}\xa0→",
        "up": up and f"↑\xa0{up}",
        "center": f"center{columns}" if walk.few_centers else "",
    }
    return Template(_file("page.html")).substitute(
        {name: escape(text).replace("_", "_<wbr>") for name, text in texts.items()},
        title=escape(style.title or "k-means, step by step"),
        axes=to_svg(list(view.panel.grid()), background="none"),
        run=json.dumps(run, separators=(",", ":")).replace("<", "\\u003c"),
        style=_file("page.css"),
        script=_file("page.js"),
    )


def _file(name: str) -> str:
    return (get_data(__name__, name) or b"").decode()


def _rounded(position: XY) -> list[float]:
    return [round(x, 1) for x in position]


def _described(walk: Walkthrough, view: View, rows: Sequence[int]) -> Iterator[dict[str, object]]:
    """Each frame as the script reads it. What did not change since the last frame is left out."""
    k, unit, old_labels = len(walk.start), Fraction(0), [-1] * len(rows)
    before: dict[str, object] = {}
    for frame in _abridged(walk.frames(), max(2 * ENDING, min(MOST_FRAMES, MOST_CENTERS // k))):
        unit = unit or frame.inertia  # the curve is drawn in this unit, as inertia can be huge
        centers, sizes = list(map(walk.unscaled, frame.centers)), Counter(frame.labels)
        true = view.center_positions(centers)
        pinned = list(map(view.panel.pinned, true))
        labels = [frame.labels[i] for i in rows] if sizes else old_labels
        changes = [(i, new) for i, new in enumerate(labels) if new != old_labels[i]]
        entry: dict[str, object] = {
            "kind": frame.kind,
            "heading": frame.heading,
            "sentence": "\n".join(frame.sentences),
            "inertia": decimal(frame.inertia) if sizes else "",
            "level": float(min(frame.inertia / (unit or 1), Fraction(10**9))),
            "sizes": [sizes[j] for j in range(k)] if sizes else [],
            "changes": [number for change in changes for number in change],
            "centers": list(map(_rounded, pinned)),
            "far": [j for j in range(k) if pinned[j] != true[j]],
            "values": list(map(walk.point, centers)) if walk.few_centers else [],
            "texts": center_labels(pinned, walk.style),
        }
        if frame.kind != "assign":
            entry["regions"] = _regions(view, true, walk.rules.ties)
        yield {key: value for key, value in entry.items() if value != before.get(key)}
        before, old_labels = entry, labels


def _abridged(frames: Iterator[Frame], most: int) -> Iterator[Frame]:
    """At most `most` frames. The middle of a longer run is replaced by one frame that says so."""
    for frame in islice(frames, most - ENDING):
        yield frame
    numbered = deque(enumerate(frames), maxlen=ENDING)
    ending = [kept for _, kept in numbered]
    if numbered and numbered[0][0] > 0:
        gap = ending.pop(0)
        sentence = f"To stay small, the page jumps from pass {frame.number:,} to {gap.number:,}."
        yield gap._replace(kind="skip", sentences=[sentence])
    yield from ending


def _regions(view: View, centers: Sequence[XY], ties: str) -> list[str]:
    """Each center's Voronoi region: the panel, cut off halfway to every other center."""
    if view.components or view.is_globe or len(centers) > MOST_REGIONS:
        return []
    # Work where distances are true, although the two axes may have different scales.
    stretch = float(max(1 / MOST_STRETCH, min(MOST_STRETCH, view.stretch)))
    corners = [view.panel.position(*corner) for corner in [(0, 0), (0, 1), (1, 1), (1, 0)]]
    sites, regions = [(x, y * stretch if view.panel.y else 0) for x, y in centers], []
    for j, site in enumerate(sites):
        loses_every_tie = site in (sites[:j] if ties == "first" else sites[j + 1 :])
        polygon = [] if loses_every_tie else [(x, y * stretch) for x, y in corners]
        distance = partial(dist, site)
        for other in sorted(sites, key=distance):
            if not polygon or distance(other) > 2 * max(map(distance, polygon)):
                break  # this center and the rest are too far to cut anything
            polygon = _nearer(polygon, site, other)
        regions.append(pairs((x, y / stretch) for x, y in polygon))
    return regions


def _nearer(polygon: list[XY], site: XY, other: XY) -> list[XY]:
    """The part of the polygon that is no farther from `site` than from `other`."""
    (a, b), (c, d) = site, other
    sides = [(x - (a + c) / 2) * (c - a) + (y - (b + d) / 2) * (d - b) for x, y in polygon]
    kept = []
    for i, ((x, y), side) in enumerate(zip(polygon, sides)):
        (u, v), before = polygon[i - 1], sides[i - 1]
        if (side > 0) != (before > 0):  # the edge from the last corner crosses the border
            t = before / (before - side)
            kept.append((u + t * (x - u), v + t * (y - v)))
        if side <= 0:
            kept.append((x, y))
    return kept
