"""The two pictures: a clustering, and a comparison of values of k. The page borrows their parts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import cos, inf, pi, sin
from typing import TYPE_CHECKING

from ..clustering import Clustering
from ..clustering.scaling import Globe, Scaling
from ..figures import DIGITS, as_decimal, counted, digits_to_tell, figure
from ..lloyd import Number
from .axes import Axis, Panel
from .svg import INK, MUTED, WHITE, XY, Box, Shape, Strokes, Text, one_line, wrapped
from .view import View

if TYPE_CHECKING:
    from ..search.choose import Choice

# Six of Okabe and Ito's colors for color-blind readers. Each further one is the farthest from all
# before it, among those that show on white and on black.
COLORS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#991199", "#66dd44", "#775544", "#8866ff", "#ff99ff", "#cc0055"),
    *("#aaccaa", "#007700", "#998800", "#ffaaaa", "#6633cc", "#886699"),
)
# A marker of radius 1 is a pen's path and width. A polygon's path ends in its middle, to fill it.
MARKERS: tuple[tuple[Sequence[XY], float], ...] = (
    ([(0, 0), (0, 0)], 2),
    ([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0, 0)], 0.76),
    ([(0, -0.9), (0.8, 0.5), (-0.8, 0.5), (0, -0.9), (0, 0)], 0.76),
    ([(0, -0.9), (0.7, 0), (0, 0.9), (-0.7, 0), (0, -0.9), (0, 0)], 0.76),
    ([(0, 0.9), (0.8, -0.5), (-0.8, -0.5), (0, 0.9), (0, 0)], 0.76),
)
CROWD = 5000  # with more points, markers are too small to tell apart, and not all are drawn
LEGEND_ROWS, NUMBERED = 21, 100  # with more clusters, their numbers would bury the picture
BLACK = "#000000"
SCALED = {
    "standardize": "clustered on standardized columns",
    "normalize": "rows scaled to length 1",
    "globe": "clustered on the globe",
}


@dataclass(frozen=True)
class Style:
    """What to call things, and how to mark them. A cluster's look follows from its number alone."""

    title: str | None = None
    columns: Sequence[str] = ()
    notes: Sequence[str] = ()
    first: int = 0  # the number of the first cluster
    colors: Sequence[str] = COLORS
    plain: bool = False  # discs only, and crosses that are all black

    def names(self, dimensions: int, scaling: Scaling | None = None) -> list[str]:
        """A column that is known by its number alone is called "column 3"."""
        if isinstance(scaling, Globe) and not self.columns:
            return ["latitude", "longitude"]
        names = self.columns or ("xy"[:dimensions] if dimensions <= 2 else range(1, dimensions + 1))
        return [
            f"column {i}" if str(n) == str(i) else one_line(str(n)) for i, n in enumerate(names, 1)
        ]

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
    title = style.title or f"{counted(k, 'cluster')} of {counted(len(data), 'point')}"
    (across, _), (up, _) = view.panel.ticks()
    subtitle = " · ".join([*facts, *remarks(view), *style.notes])
    centers = list(map(view.position, result.centers))
    return [
        *_heading(title, subtitle, up and f"↑ {up}", 660),
        *view.panel.grid(),
        *_footing(view.panel, across),
        *_marks(view, result.labels, sizes, style),
        *value_labels(view),
        *_crosses(view, centers, style),
        *center_labels(view, centers, sizes, style),
        *_legend([sizes[j] for j in range(k)], view.panel.width + 40, style),
    ]


def remarks(view: View) -> Iterator[str]:
    """What a reader must know to read this view rightly."""
    if view.scaling:
        yield SCALED[view.scaling.option]
    if view.components:
        yield f"{view.data.dimensions} dimensions seen in 2"
    if view.data.weights and min(view.data.weights) < max(view.data.weights):
        yield "larger marks weigh more"


def decimal(value: Number, digits: int = DIGITS) -> str:
    """A figure that is never a fraction, so that any two can be compared at a glance."""
    return figure(as_decimal(value), digits)


def _heading(title: str, subtitle: str, axis_title: str, room: int) -> list[Text]:
    """Stacked upward from the panel's top, over as many lines as they need."""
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
    """Small marks and small clusters come out on top."""
    small = [i for i, j in enumerate(labels) if sizes[j] <= 20]  # these must not be thinned away
    rows = sorted({*view.visible(CROWD, cell=3), *small[:CROWD]})
    groups: dict[tuple[float, int], list[XY]] = defaultdict(list)
    for i, radius in zip(rows, view.radii(rows)):
        x, y = view.positions[i]
        groups[radius, labels[i]].append((round(x), round(y)) if len(labels) > CROWD else (x, y))
    order = sorted(groups, key=lambda key: (-key[0], -sizes[key[1]]))
    return [style.marks(j, radius, groups[radius, j], len(labels)) for radius, j in order]


def cross_arm(k: int) -> float:
    """Half the length of a center's strokes."""
    return 10 if k <= 20 else 6 if k <= NUMBERED else 3


def cross_turns(positions: Iterable[XY]) -> list[float]:
    """Crosses that share a place are turned, each by its part of a right angle, so all show."""
    places = [(round(x / 3), round(y / 3)) for x, y in positions]
    counts, seen, turns = Counter(places), Counter[XY](), []
    for place in places:
        turns.append(seen[place] / counts[place])
        seen[place] += 1
    return turns


def _cross(position: XY, arm: float, color: str, width: float, turn: float = 0) -> Strokes:
    x, y = arm * cos((turn + 0.5) * pi / 2), arm * sin((turn + 0.5) * pi / 2)
    return Strokes([[(-x, -y), (x, y)], [(y, -x), (-y, x)]], color, width * arm, [position])


def _crosses(view: View, centers: Sequence[XY], style: Style) -> Iterator[Strokes]:
    positions, arm = list(map(view.panel.pinned, centers)), cross_arm(len(centers))
    turns = cross_turns(positions)
    if len(view.positions) > 10 * len(centers):  # among few points, a rim would hide too much
        yield from (_cross(p, arm, WHITE, 0.8, turn) for p, turn in zip(positions, turns))
    for j, (position, turn) in enumerate(zip(positions, turns)):
        yield _cross(position, arm, BLACK, 0.3 if style.plain else 0.5, turn)
        if not style.plain:
            yield _cross(position, arm, style.color(j), 0.2, turn)


def value_labels(view: View) -> list[Text]:
    """On a short number line, each value over its point, as far as there is room."""
    values, size = view.data.values, view.panel.size - 1
    if not view.number_line or len(values) > 20 or (digits := digits_to_tell(values, 4)) > 7:
        return []
    top, taken = min(y for _, y in view.positions) - view.radius - size, list[Box]()
    labels = []
    for value, x in sorted({value: x for value, (x, _) in zip(values, view.positions)}.items()):
        label = Text(x, top, decimal(value, digits), size, INK, "middle")
        rows = (label._replace(y=top - 1.4 * size * row) for row in range(3))
        labels += _first_free(rows, taken, view.panel)
    return labels


def center_labels(
    view: View, centers: Sequence[XY], filled: Container[int], style: Style
) -> list[Text]:
    """Each center's number beside its cross, on a side where it covers no cross and no label."""
    if len(centers) > NUMBERED:
        return []
    panel, arm, line = view.panel, cross_arm(len(centers)), 1.35 * view.panel.size
    positions, labels = list(map(panel.pinned, centers)), []
    taken = [(x - arm / 2, y - arm / 2, x + arm / 2, y + arm / 2) for x, y in positions]
    taken += [label.box for label in value_labels(view)]
    for j, (x, y) in enumerate(positions):
        notes = ["empty"] * (j not in filled) + ["off the picture"] * (centers[j] != (x, y))
        name = f"#{j + style.first}" + f" ({', '.join(notes)})" * bool(notes)
        right = Text(x + arm + 3, y, name, panel.size, INK, halo=True)
        left = right._replace(x=x - arm - 3, anchor="end")
        sides = [s._replace(y=y + dy * line) for dy in (-0.55, 0.55, 0) for s in (right, left)]
        sides += [right._replace(x=x, y=y + dy * line, anchor="middle") for dy in (-1.1, 1.1)]
        sides += [s._replace(y=y + dy * line) for dy in (-1.6, 1.6) for s in (right, left)]
        labels += _first_free(sides, taken, panel)
    return labels


def _first_free(candidates: Iterable[Text], taken: list[Box], panel: Panel) -> list[Text]:
    """The first that lies in the panel and on no box that is taken, if any. It takes its own."""
    for text in candidates:
        left, top, right, bottom = box = text.box
        inside = left > -4 and top > 0 and right < panel.width + 4 and bottom < panel.height
        if inside and not any(
            left - 2 < c and a < right + 2 and top < d and b < bottom for a, b, c, d in taken
        ):
            taken.append(box)
            return [text]
    return []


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
    yield _cross((x, y + 20), 6, BLACK, 0.4)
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
    dot = [[(0, 0), (0, 0)]]
    yield Strokes([list(dots.values())] if dots else [], COLORS[0], 2)
    if best in dots:
        yield Strokes(dot, COLORS[5], 18, [dots[best]])
        yield Strokes(dot, WHITE, 14, [dots[best]])
    yield Strokes(dot, COLORS[0], 8 if len(dots) <= 30 else 5, list(dots.values()))
