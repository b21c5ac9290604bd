"""Save a picture of a result, or the page of a run."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Union

from ..clustering import Clustering
from ..dataset import Dataset
from ..disk import write_whole
from ..inputs import Points, Weights, brief, read_path
from ..lloyd import KMeansError, Number
from ..rules import Rules
from ..search.choose import Choice
from .charts import Style, choice_chart, clustering_chart
from .page import to_page
from .png import in_font, to_png
from .svg import one_line, to_svg
from .walkthrough import Walkthrough

Path = Union[str, "os.PathLike[str]"]
PICTURES, PAGE = (".png", ".svg"), ".html"
FONT_NOTE = "the PNG font lacks some letters, so stand-ins replace those names; SVG shows them"


def save_plot(
    result: Clustering[Number] | Choice,
    path: Path,
    *,
    columns: Iterable[str] | None = None,
    title: str | None = None,
) -> None:
    """Draw a result of `kmeans`, `optimum` or `choose`, as PNG or SVG by the path's ending.

    >>> from tempfile import TemporaryDirectory
    >>> from kmeans_ref import kmeans
    >>> with TemporaryDirectory() as folder:
    ...     save_plot(kmeans([1, 2, 8, 9], k=2), f"{folder}/fruit.svg", columns=["weight"])
    """
    ending(path, PICTURES, "; save_page writes the page of a run")
    if not isinstance(result, (Clustering, Choice)):
        raise KMeansError(f"result is {brief(result)}; give a Clustering or a Choice")
    if isinstance(result, Clustering) and not isinstance(result.source, Dataset):
        raise KMeansError(
            "a loaded result has no points to draw; "
            "draw kmeans(points, initial=result.centers), which starts where it ended"
        )
    names = _names(result.data, columns) if isinstance(result, Clustering) else ()
    write_picture(result, Style(None if title is None else _text(title), names), path)


def save_page(
    points: Points,
    initial: Points,
    path: Path,
    *,
    rules: str | Rules = "default",
    weights: Weights | None = None,
    columns: Iterable[str] | None = None,
    title: str | None = None,
) -> None:
    """Save the run that `steps` makes as one web page, to step through without a network.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save_page([0, 2, 3, 9], [0, 2], f"{folder}/run.html")
    """
    ending(path, [PAGE])
    walk = Walkthrough.of_run(points, initial, Rules.named(rules), Style(), weights)
    style = Style(None if title is None else _text(title), _names(walk.given, columns))
    write_page(replace(walk, style=style), path)


def clustering_svg(result: Clustering[Number]) -> str:
    """The picture that a notebook shows."""
    return to_svg(clustering_chart(result, Style(columns=result.data.names)))


def write_picture(result: Clustering[Number] | Choice, style: Style, path: Path) -> bool:
    """Write a PNG or an SVG, and return whether every name could be shown."""
    png, shown = ending(path, PICTURES) == ".png", style
    if png and not all(map(in_font, [style.title or "", *map(one_line, style.columns)])):
        names = [
            n if in_font(one_line(n)) else f"column {i}" for i, n in enumerate(style.columns, 1)
        ]
        title = style.title if in_font(style.title or "") else None
        shown = replace(style, title=title, columns=names, notes=[*style.notes, FONT_NOTE])
    if isinstance(result, Clustering):
        shapes = clustering_chart(result, shown)
    else:
        shapes = choice_chart(result, shown)
    write_whole(read_path(path), to_png(shapes) if png else to_svg(shapes).encode())
    return shown is style


def write_page(walk: Walkthrough, path: Path) -> None:
    write_whole(read_path(path), to_page(walk).encode())


def ending(path: Path, allowed: Sequence[str], advice: str = "") -> str:
    """The path's ending, which must be one of those allowed."""
    name = read_path(path)
    found = os.path.splitext(name)[1].lower()
    if found not in allowed:
        raise KMeansError(f"cannot draw to {name!r}; end it in {' or '.join(allowed)}{advice}")
    return found


def _names(data: Dataset, columns: Iterable[str] | None) -> Sequence[str]:
    if columns is None:
        return data.names
    several = isinstance(columns, Iterable) and not isinstance(columns, str)
    names = list(map(_text, columns if several else [columns]))
    if len(names) != data.dimensions:
        raise KMeansError(
            f"columns has {len(names)} name(s), but the points have {data.dimensions} "
            "dimension(s); give one name for each"
        )
    return names


def _text(name: object) -> str:
    try:
        return one_line(str(name))
    except ValueError:  # an integer of thousands of digits
        raise KMeansError(f"a title or column name is {brief(name)}; give text") from None
