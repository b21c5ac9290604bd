"""The rest of the core, on a small and a large input."""

from dataclasses import replace

from kmeans_ref import kmeans, steps
from kmeans_ref.rules import PRESETS

from .baselines import tight
from .harness import blobs, command_seconds, process_seconds, row, seconds, table


def features(n, seed):
    points = [tuple(round(1000 * x) for x in point) for point in blobs(n, 4, 8, seed)]
    doubles = [tuple(map(float, point)) for point in points]
    start = points[:8]
    result = kmeans(points, initial=start)
    times = {
        "one `tight` pass, for scale": lambda: tight(doubles, doubles[:8], 1),
        "`predict`": lambda: result.predict(points),
        "`clusters`": lambda: replace(result).clusters,
        "`steps`, the first 3": lambda: list(zip(range(3), steps(points, start))),
    }
    for name in PRESETS:
        times[f"3 passes of `{name}`"] = lambda name=name: kmeans(
            points, initial=start, rules=name, max_iterations=3
        )
    return {name: seconds(function, 0.3) * 1000 for name, function in times.items()}


def main(seed):
    small, large = features(150, seed), features(20_000, seed)
    table("The library (ms; 4 dimensions, k = 8)", "Work", "150 rows", "20,000 rows")
    for name in small:
        row(name, small[name], large[name])

    table("Start-up (ms, whole process)", "Command", "ms")
    for code in ("pass", "import kmeans_ref"):
        row(f'`python -c "{code}"`', process_seconds("-c", code, runs=10) * 1000)
    row("`tutorial integer`", command_seconds("tutorial", "integer", "--as-published") * 1000)
