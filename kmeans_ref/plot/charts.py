"""The two pictures: a clustering, and a comparison of values of k. The page uses their parts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import TYPE_CHECKING

from ..clustering import Clustering
from ..clustering.scaling import Globe, Scaling
from ..figures import DIGITS, as_decimal, counted, figure
from ..lloyd import Number
from .axes import Axis, Panel
from .svg import INK, MUTED, WHITE, XY, Shape, Strokes, Text, isolated, one_line, wrapped
from .view import View

if TYPE_CHECKING:
    from ..search.choose import Choice

# The first six are Okabe and Ito's colors for color-blind readers. Each later one was chosen to
# differ most from those before it, and to show on both white and black.
COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#991199", "#66dd44", "#775544", "#8866ff", "#ff99ff", "#cc0055"),
    *("#aaccaa", "#007700", "#998800", "#ffaaaa", "#6633cc", "#886699"),
)
DOT = [(0, 0), (0, 0)]  # a round pen that does not move draws a disc
# Each marker has radius 1, and is given as the path and the width of a pen. A polygon's path ends
# in its middle, so that the pen fills it.
MARKERS: tuple[tuple[Sequence[XY], float], ...] = (
    (DOT, 2),
    ([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0, 0)], 0.76),
    ([(0, -0.9), (0.8, 0.5), (-0.8, 0.5), (0, -0.9), (0, 0)], 0.76),
    ([(0, -0.9), (0.7, 0), (0, 0.9), (-0.7, 0), (0, -0.9), (0, 0)], 0.76),
    ([(0, 0.9), (0.8, -0.5), (-0.8, -0.5), (0, 0.9), (0, 0)], 0.76),
)
CROWD = 5000  # with more points, markers are too small to tell apart, and not all are drawn
LEGEND_ROWS = 21  # as many as fit beside the panel
NUMBERED = 100  # with more clusters, the centers' numbers would hide the points
BLACK = "#000000"
SCALED = {
    "standardize": "clustered on standardized columns",
    "normalize": "rows scaled to length 1",
    "globe": "clustered on the globe, which a flat map distorts",
}


@dataclass(frozen=True)
class Style:
    """What to call things, and how to mark them. A cluster's look follows from its number alone."""

    title: str | None = None
    columns: Sequence[str] = ()
    notes: Sequence[str] = ()
    first: int = 0  # the number of the first cluster
    colors: Sequence[str] = COLORS
    plain: bool = False  # as in the C++ tutorial: points are discs, and centers black crosses

    def names(self, dimensions: int, scaling: Scaling | None = None) -> list[str]:
        """The columns' names, ready to be put into a line of text."""
        if isinstance(scaling, Globe) and not self.columns:
            return ["latitude", "longitude"]
        names = self.columns or ("xy"[:dimensions] if dimensions <= 2 else range(1, dimensions + 1))
        texts = [isolated(one_line(str(name))) for name in names]
        return [f"column {i}" if text == str(i) else text for i, text in enumerate(texts, 1)]

    def color(self, cluster: int) -> str:
        return self.colors[cluster % len(self.colors)]

    def marks(self, cluster: int, radius: float, positions: Sequence[XY], points: int) -> Strokes:
        path, pen = MARKERS[0 if self.plain or points > CROWD else cluster % len(MARKERS)]
        scaled = [(x * radius, y * radius) for x, y in path]
        return Strokes([scaled], self.color(cluster), pen * radius, positions)


TUTORIAL = Style("Clusters and their centers", first=1, colors=("#ff0000", "#008000"), plain=True)


def clustering_chart(result: Clustering[Number], style: Style) -> list[Shape]:
    data, k, sizes = result.data, len(result.centers), Counter(result.labels)
    names = style.names(data.dimensions, result.scaling)
    view = View(data, result.scaling, names, result.centers, (540, 400))
    facts = [f"inertia {decimal(result.inertia) if result.inertia < inf else 'beyond any double'}"]
    if not result.converged:
        facts.append(f"not converged: {result.stop}")
    if empty := k - len(sizes):
        facts.append(counted(empty, "empty cluster"))
    centers = view.center_positions(result.centers)
    pinned = list(map(view.panel.pinned, centers))
    if far := [f"#{j + style.first}" for j in range(k) if pinned[j] != centers[j]]:
        facts.append(f"off the picture, so drawn on its edge: {', '.join(far)}")
    title = style.title or f"{counted(k, 'cluster')} of {counted(len(data), 'point')}"
    (across, _), (up, _) = view.panel.ticks()
    subtitle = " · ".join([*facts, *remarks(view), *style.notes])
    return [
        *_heading(title, subtitle, up and f"↑ {up}", 660),
        *view.panel.grid(),
        *_footing(view.panel, across),
        *_marks(view, result.labels, sizes, style),
        *_centers(pinned, view.panel.size, style),
        *_legend([sizes[j] for j in range(k)], view.panel.width + 40, style),
    ]


def remarks(view: View) -> Iterator[str]:
    """Short notes on how the view differs from a plain scatter of the table."""
    if view.scaling:
        yield SCALED[view.scaling.option]
    if view.components:
        yield f"{view.data.dimensions} dimensions seen in 2"
    if view.data.weights and min(view.data.weights) < max(view.data.weights):
        yield "larger marks weigh more"


def decimal(value: Number, digits: int = DIGITS) -> str:
    """A number in decimal digits. Fractions such as 7/3 are harder to compare."""
    return figure(as_decimal(value), digits)


def _heading(title: str, subtitle: str, axis_title: str, room: int) -> list[Text]:
    """The three texts above the panel. They are wrapped, and laid out from the bottom up."""
    y, texts = 0.0, list[Text]()
    for text, size, color in [(axis_title, 13, INK), (subtitle, 12, MUTED), (title, 19, INK)]:
        for line in reversed(wrapped(text, size, room) if text else []):
            y -= 1.4 * size
            texts[:0] = [Text(-24, y, line, size, color)] if line else []
        y -= 6
    return texts


def _footing(panel: Panel, axis_title: str) -> Iterator[Text]:
    for i, line in enumerate(wrapped(f"{axis_title} →", 13, panel.width + 80)):
        x, y = panel.position(0.5, 0)
        yield Text(x, y + 38 + 18 * i, line, 13, INK, "middle")


def _marks(view: View, labels: Sequence[int], sizes: Counter[int], style: Style) -> list[Strokes]:
    """The points. Small marks and small clusters are drawn last, so that nothing hides them."""
    small = [i for i, j in enumerate(labels) if sizes[j] <= 20]  # a sample could miss them all
    rows = sorted({*view.visible(CROWD, cell=3), *small[:CROWD]})
    groups: dict[tuple[float, int], list[XY]] = defaultdict(list)
    for i, radius in zip(rows, view.radii(rows)):
        x, y = view.positions[i]
        groups[radius, labels[i]].append((round(x), round(y)) if len(labels) > CROWD else (x, y))
    order = sorted(groups, key=lambda key: (-key[0], -sizes[key[1]]))
    return [style.marks(j, radius, groups[radius, j], len(labels)) for radius, j in order]


def center_radius(k: int, text_size: int) -> float:
    """The radius of a center's disc, which has room for two digits if centers are numbered."""
    return 0.8 * text_size if k <= NUMBERED else 3.5


def center_labels(positions: Sequence[XY], style: Style) -> list[str]:
    """What is written on each center. Centers at one position share a label, such as "0,2"."""
    if len(positions) > NUMBERED:
        return [""] * len(positions)
    numbers: list[list[str]] = [[] for _ in positions]
    for j, position in enumerate(positions):
        numbers[positions.index(position)].append(str(j + style.first))
    return [",".join(own if len(own) <= 3 else [own[0], "..."]) for own in numbers]


def _center(position: XY, radius: float, color: str, style: Style) -> list[Strokes]:
    if style.plain:
        arm = 0.75 * radius
        cross = [[(-arm, -arm), (arm, arm)], [(arm, -arm), (-arm, arm)]]
        return [Strokes(cross, BLACK, 0.3 * radius, [position])]
    rings = [(BLACK, 2 * radius + 1), (color, 2 * radius), (WHITE, 1.5 * radius)]
    return [Strokes([DOT], paint, width, [position]) for paint, width in rings]


def _centers(positions: Sequence[XY], text_size: int, style: Style) -> Iterator[Shape]:
    """All the discs come before all the numbers, so that no disc hides a number."""
    radius = center_radius(len(positions), text_size)
    for j, position in enumerate(positions):
        yield from _center(position, radius, style.color(j), style)
    for (x, y), label in zip(positions, center_labels(positions, style)):
        if label and not style.plain:
            yield Text(x, y, label, text_size - 1, INK, "middle")


def _legend(sizes: list[int], left: int, style: Style) -> Iterator[Shape]:
    """One or two columns of clusters and their sizes. The rest are counted."""
    shown = sizes[: 2 * LEGEND_ROWS]
    for j, size in enumerate(shown):
        x, y = left + 150 * (j // LEGEND_ROWS), 26 + 18 * (j % LEGEND_ROWS)
        if not j % LEGEND_ROWS:
            yield from (Text(x - 5, 7, "cluster"), Text(x + 115, 7, "points", anchor="end"))
        yield style.marks(j, 5, [(x, y)], sum(sizes))
        yield Text(x + 14, y, f"#{j + style.first}", color=INK)
        yield Text(x + 115, y, f"{size:,}" if size else "empty", color=INK, anchor="end")
    yield from _center((x, y + 20), 6, MUTED, style)
    yield Text(x + 14, y + 20, "center", color=INK)
    if len(shown) < len(sizes):
        yield Text(left + 14, y + 20, f"and {len(sizes) - len(shown):,} more")


def choice_chart(choice: Choice, style: Style) -> list[Shape]:
    """The elbow beside the silhouette, with the chosen k ringed in both."""
    ks = replace(Axis.around("k", [row.k for row in choice.rows]), least_step=1)
    inertias = {row.k: row.inertia for row in choice.rows if row.inertia < inf}
    silhouettes = {row.k: row.silhouette for row in choice.rows if row.silhouette is not None}
    title = style.title or f"Choosing k: the silhouette is highest at k = {choice.k}"
    return [
        *_heading(title, " ".join([*choice.notes, *style.notes]), " ", 800),
        *_curve(0, ks, "inertia", "look for the bend", inertias, choice.k),
        *_curve(440, ks, "mean silhouette", "higher is better", silhouettes, choice.k),
    ]


def _curve(
    left: int, ks: Axis, name: str, advice: str, values: dict[int, float], best: int
) -> Iterator[Shape]:
    y = Axis.around(name, [0, *values.values()])
    panel = Panel(ks, y, 350, 290, left=left)
    yield Text(left - 24, -18, f"↑ {panel.ticks()[1][0]}: {advice}", 13, INK)
    yield from panel.grid()
    yield from _footing(panel, "k")
    dots = {k: panel.position(ks.share(k), y.share(value)) for k, value in sorted(values.items())}
    if not dots:
        yield Text(*panel.position(0.5, 0.75), f"no finite {name}", anchor="middle")
    yield Strokes([list(dots.values())] if dots else [], COLORS[0], 2)
    if best in dots:
        yield Strokes([DOT], COLORS[5], 18, [dots[best]])
        yield Strokes([DOT], WHITE, 14, [dots[best]])
    yield Strokes([DOT], COLORS[0], 8 if len(dots) <= 30 else 5, list(dots.values()))
