"""The two pictures: a clustering, and a comparison of values of k."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist, inf
from typing import TYPE_CHECKING

from ..clustering import Clustering
from ..dataset import Dataset
from ..lloyd import Number, Row
from .axes import Axis, Panel, room_for
from .figures import counted, digits_to_tell, figure
from .look import COLORS, Look
from .scene import BLACK, INK, WHITE, Lines, Marks, Scene, Shape, Spot, Text, fitted, text_width
from .view import View, radii

if TYPE_CHECKING:
    from ..search.choose import Choice

TOP, RIGHT, HEIGHT, BOTTOM = 76, 610, 400, 58  # of the panel
LEGEND_ROW, LEGEND_COLUMN = 19, 160
CROWD = 5000  # with more points, shapes are too small to tell apart, and not every point is drawn
Groups = dict[tuple[float, int], list[Spot]]


def clustering_scene(data: Dataset, result: Clustering[Number], look: Look) -> Scene:
    centers = [center.coords for center in result.centers]
    view = View(data, centers, look, top=TOP, right=RIGHT, height=HEIGHT)
    if len(data) > CROWD:
        look = replace(look, outlines=[()])
    look = look.spread_over(list(map(view.spot, centers)))
    sizes = Counter(result.labels)
    legend = list(_legend([sizes[j] for j in range(len(centers))], look))
    texts = [shape for shape in legend if isinstance(shape, Text)]
    width = round(max(text.x for text in texts)) + 20
    height = round(max(TOP + view.panel.height + BOTTOM, *(text.y + 20 for text in texts)))

    title = look.title or f"{counted(len(centers), 'cluster')} of {counted(len(data), 'point')}"
    facts = [f"inertia {figure(result.inertia) if result.inertia < inf else 'beyond any double'}"]
    if not result.converged:
        facts.append(f"stopped early: {result.stop}")
    facts += remarks(data, look)
    marks = _marks(view, data, result.labels, sizes)
    shapes = [
        *_heading(title, " · ".join(facts), width),
        *view.panel.axes(view.x, view.y),
        *(Marks(spots, look.color(j), r, look.outline(j)) for (r, j), spots in marks.items()),
        *written_values(view, data),
        *_centers(view, centers, marks, look),
        *legend,
    ]
    return Scene(width, height, fitted(f"{title}; {'; '.join(facts)}", 1, 500), shapes)


def remarks(data: Dataset, look: Look) -> Iterator[str]:
    """What a reader must know to read a picture of this data rightly."""
    if look.units:
        yield "clustered on standardized columns"
    if data.dimensions > 2:
        yield f"{data.dimensions} dimensions seen in 2"
    if data.weights and min(data.weights) < max(data.weights):
        yield "larger marks weigh more"


def _heading(title: str, subtitle: str, width: int) -> Iterator[Shape]:
    yield Text(20, 34, fitted(title, 18, width - 40), 18, INK, bold=True)
    yield Text(20, 55, fitted(subtitle, 12, width * 1.15), 12)


def _marks(view: View, data: Dataset, labels: Sequence[int], sizes: Counter[int]) -> Groups:
    """The spots to draw, by radius and cluster. Small marks and small clusters come out on top."""
    rows = view.visible(CROWD, cell=3)
    if len(rows) < len(labels):  # a small cluster must not be thinned away
        rows = sorted({*rows, *[i for i, j in enumerate(labels) if sizes[j] <= 20][:CROWD]})
    groups: Groups = defaultdict(list)
    for i, radius in zip(rows, radii(data.weights, rows, view.radius)):
        x, y = view.spots[i]
        groups[radius, labels[i]].append((round(x), round(y)) if len(data) > CROWD else (x, y))
    return {key: groups[key] for key in sorted(groups, key=lambda key: (-key[0], -sizes[key[1]]))}


def written_values(view: View, data: Dataset) -> Iterator[Shape]:
    """On a short number line, write each value over its point, as far as there is room."""
    if not view.number_line or len(data) > 20:
        return
    offset, scale = view.x.units
    values = [offset + scale * value for value in data.values]
    digits = digits_to_tell(values, 4)
    free, top = -inf, min(y for _, y in view.spots) - 2 * view.radius - 2
    for (x, _), value in sorted(zip(view.spots, values)):
        text = figure(value, digits)
        half = text_width(text, 11) / 2
        if x - half > free and digits < 8:
            yield Text(x, top, text, 11, INK, "middle")
            free = x + half


def _centers(view: View, centers: Sequence[Row], marks: Groups, look: Look) -> Iterator[Shape]:
    k, true = len(centers), list(map(view.spot, centers))
    spots = list(map(view.panel.pinned, true))
    arm = max(view.radius + 2, 6.5) if k <= 20 else 4
    if len(view.spots) > 5 * k:  # among few points, a white rim would hide more than it helps
        yield _crosses(spots, arm, WHITE, arm * 0.4 + 3)
    filled = {j for _, j in marks}
    seen = {j for (_, j), own in marks.items() if any(dist(s, spots[j]) > arm for s in own)}
    for j in sorted(filled - seen):  # the cross would hide the whole cluster
        yield Marks([spots[j]], look.color(j), arm - 1, look.outline(j))
    yield _crosses(spots, arm, BLACK, arm * 0.4)

    for j, (x, y) in enumerate(spots):
        name = str(j + look.first)
        if spots[j] != true[j]:
            text = Text(x + arm + 4, y - arm - 2, f"{name} (off the picture)", 12, INK, halo=True)
            yield text._replace(x=x - arm - 4, anchor="end") if x > RIGHT / 2 else text
        elif j not in filled or 6 < k <= 100:  # where color alone would not name it
            yield Text(x + arm + 4, y - 3, name, 12, INK, bold=True, halo=True)


def _crosses(spots: Sequence[Spot], arm: float, color: str, width: float) -> Lines:
    paths = [[(x - arm, y - up), (x + arm, y + up)] for x, y in spots for up in (arm, -arm)]
    return Lines(paths, color, round(width, 1))


def _legend(sizes: list[int], look: Look) -> Iterator[Shape]:
    """A column of clusters and their sizes, or two columns. The rest are counted."""
    shown = len(sizes) if len(sizes) <= 42 else 41
    rows = shown + 1 if shown <= 21 else 22

    def place(i: int) -> Spot:
        return RIGHT + 28 + i // rows * LEGEND_COLUMN, TOP + 28 + i % rows * LEGEND_ROW

    for x, _ in map(place, range(0, shown, rows)):
        yield Text(x - 5, TOP + 10, "cluster", color=INK, bold=True)
        yield Text(x + 115, TOP + 10, "points", color=INK, anchor="end", bold=True)
    for j in range(shown):
        x, y = place(j)
        yield Marks([(x, y)], look.color(j), 5, look.outline(j))
        yield Text(x + 14, y + 4.5, str(j + look.first), color=INK)
        yield Text(x + 115, y + 4.5, f"{sizes[j]:,}", anchor="end")
    if shown < len(sizes):
        x, y = place(shown)
        yield Text(x + 14, y + 4.5, f"and {len(sizes) - shown:,} more")
    x, y = place(min(len(sizes), 42))
    yield _crosses([(x, y)], 4, BLACK, 2)
    yield Text(x + 14, y + 4.5, "center", color=INK)


def choice_scene(choice: Choice, look: Look) -> Scene:
    """The elbow beside the silhouette, with the chosen k ringed in both."""
    ks = Axis.around("k", [row.k for row in choice.rows])
    inertias = {row.k: row.inertia for row in choice.rows if row.inertia < inf}
    silhouettes = {row.k: row.silhouette for row in choice.rows if row.silhouette is not None}
    title = look.title or f"Choosing k: the silhouette is highest at k = {choice.k}"
    shapes = [
        *_heading(title, "on standardized columns" if look.units else "", 860),
        *_curve(10, "Elbow: look for the bend", ks, "inertia", inertias, choice.k),
        *_curve(435, "Silhouette: higher is better", ks, "mean silhouette", silhouettes, choice.k),
        *(Text(20, 452 + 18 * i, note) for i, note in enumerate(choice.notes)),
    ]
    return Scene(860, 446 + 18 * len(choice.notes), fitted(title, 1, 500), shapes)


def _curve(
    left: int, title: str, ks: Axis, name: str, values: dict[int, float], best: int
) -> Iterator[Shape]:
    y = Axis.around(name, [0, *values.values()])
    margin = room_for(y, 290)
    panel = Panel(left + margin, 92, 400 - margin, 290)
    yield Text(panel.left, panel.top - 12, title, 13, INK, bold=True)
    yield from panel.axes(replace(ks, whole=True), y)
    spots = {k: panel.spot(ks.share(k), y.share(value)) for k, value in sorted(values.items())}
    if not spots:
        yield Text(*panel.spot(0.5, 0.75), f"no finite {name}", anchor="middle")
        return
    yield Lines([list(spots.values())], COLORS[0], 2)
    if best in spots:
        yield Marks([spots[best]], COLORS[5], 9)
        yield Marks([spots[best]], WHITE, 7)
    yield Marks(list(spots.values()), COLORS[0], 4 if len(spots) <= 30 else 2.5)
