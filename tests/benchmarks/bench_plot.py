"""Pictures and pages: processor time and file size. A page's time includes its run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kmeans_ref import kmeans
from kmeans_ref.plot.save import save_page, save_plot

from .harness import blobs, row, seconds, table

SHAPES = [(150, 4, 3), (100_000, 1, 5), (100_000, 2, 8), (100_000, 10, 8), (2000, 500, 10)]


def main(seed):
    columns = [f"{kind} {unit}" for kind in ("PNG", "SVG", "page") for unit in ("s", "kB")]
    table("Pictures", "points", "dimensions", "k", "passes", *columns)
    for n, d, k in SHAPES:
        with TemporaryDirectory() as folder:
            measure(blobs(n, d, k, seed), k, Path(folder))


def measure(points, k, folder):
    def timed(save, name):
        return seconds(lambda: save(folder / name), 0.01), round(
            (folder / name).stat().st_size / 1e3
        )

    cells = []
    for name in ("a.png", "a.svg"):
        result = kmeans(points, initial=points[:k])  # a new one, with no clusters built yet
        cells += timed(lambda path, result=result: save_plot(result, path), name)
    cells += timed(lambda path: save_page(points, points[:k], path), "a.html")
    row(f"{len(points):,}", len(points[0]), k, result.iterations, *cells)
