"""Save a picture of a result, or the page of a run."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Iterable, Sequence
from typing import Union

from ..clustering import Clustering
from ..dataset import Dataset
from ..files.replace import write_whole
from ..inputs import Points, Weights, read_centers, read_data
from ..lloyd import KMeansError, Number, Row
from ..rules import Rules
from ..search.choose import Choice
from .charts import choice_scene, clustering_scene
from .look import Look
from .page import to_page
from .png import to_png
from .scene import Scene
from .story import Story
from .svg import to_svg

Path = Union[str, "os.PathLike[str]"]
PICTURES, PAGE = (".png", ".svg"), ".html"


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
    if isinstance(result, Clustering):
        data = _points_of(result)
        save_scene(clustering_scene(data, result, _look(data, columns, title)), path)
    elif isinstance(result, Choice):
        save_scene(choice_scene(result, Look(title and str(title))), path)
    else:
        raise KMeansError(f"result is {reprlib.repr(result)}; give a Clustering or a Choice")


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
    rules = Rules.named(rules)
    data = read_data(points, weights, rules.arithmetic.read)
    start = read_centers(initial, data, rules.arithmetic.read)
    save_story(Story(data, start, rules, _look(data, columns, title)), path)


def clustering_svg(result: Clustering[Number]) -> str:
    """The picture that a notebook shows."""
    return to_svg(clustering_scene(_points_of(result), result, Look()))


def save_scene(scene: Scene, path: Path) -> None:
    content = to_png(scene) if ending(path, PICTURES) == ".png" else to_svg(scene).encode()
    write_whole(os.fspath(path), content)


def save_story(story: Story, path: Path) -> None:
    write_whole(os.fspath(path), to_page(story).encode())


def ending(path: Path, allowed: Sequence[str], advice: str = "") -> str:
    """The path's ending, which must be one of those allowed."""
    if not isinstance(path, (str, os.PathLike)):
        raise KMeansError(f"path is {reprlib.repr(path)}; give the name of a file")
    name = os.fspath(path)
    found = os.path.splitext(name)[1].lower()
    if found not in allowed:
        raise KMeansError(f"cannot draw to {name!r}; end it in {' or '.join(allowed)}{advice}")
    return found


def _points_of(result: Clustering[Number]) -> Dataset:
    rows: list[Row] = [()] * len(result.labels)
    for cluster in result.clusters:
        for i, point in zip(cluster.indices, cluster.points):
            rows[i] = point.coords
    return Dataset.of(rows)


def _look(data: Dataset, columns: Iterable[str] | None, title: str | None) -> Look:
    names = None
    if columns is not None:
        several = isinstance(columns, Iterable) and not isinstance(columns, str)
        names = list(map(str, columns if several else [columns]))
        if len(names) != data.dimensions:
            raise KMeansError(
                f"columns has {len(names)} name(s), but the points have {data.dimensions} "
                "dimension(s); give one name for each"
            )
    return Look(title and str(title), names)
