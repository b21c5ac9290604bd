"""Right and wrong programs, each a small change to one in programs/. None imports the package."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ..support import need_program

PROGRAMS = Path(__file__).parent / "programs"


class Variant(NamedTuple):
    source: str
    changes: dict
    causes: tuple = ()
    options: tuple = ()

    def build(self, folder):
        """The command that runs it."""
        text = (PROGRAMS / self.source).read_text()
        for old, new in self.changes.items():
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        path = folder / self.source
        path.write_text(text)
        if path.suffix == ".py":
            return [sys.executable, "-S", str(path)]
        subprocess.run([need_program("g++"), "-w", "-o", folder / "program", path], check=True)
        return [str(folder / "program")]


def cpp(changes, *causes, options=""):
    return Variant("lloyd.cpp", changes, causes, tuple(options.split()))


def python(changes, *causes, options=""):
    return Variant("lloyd.py", changes, causes, tuple(options.split()))


def homework(changes, *causes):
    options = "--rules integer-tutorial --integers --points 10 --dimensions 1 --clusters 2"
    return Variant("homework.cpp", changes, causes, tuple(options.split()))


SQUARE = "(a[t] - b[t]) * (a[t] - b[t])"
AND = {"moved == 0": "moved < k"}
INTEGER = {"= sums[j][t] / counts[j]": "= trunc(sums[j][t] / counts[j])"}
IGNORE_LAST = {"t < a.size()": "t < max<size_t>(1, a.size() - 1)"}
SIX_DIGITS = {"cout << setprecision(17);": ""}
NOT_RESET = {"sums.assign(k, Point(d, 0)); counts.assign(k, 0);": ""}
SKIP_EMPTY = "if (counts[j] == 0) continue;"
MEANS = "        means = ["
MEAN = "sum(column) / len(column)"
INERTIA = "sum(distance(p, centers[j]) for p, j in zip(rows, labels))"
NO_CENTERS = {'print("centers", *(x for center in centers for x in center))': ""}
NO_LABELS = {'print("labels", *labels)': ""}
FARTHEST = """
        far = sorted(range(len(points)), key=lambda i: distance(points[i], centers[labels[i]]))
        for group in [group for group in groups if not group]:
            i = far.pop()
            if distance(points[i], centers[labels[i]]) > 0:
                groups[labels[i]].remove(points[i])
                group.append(points[i])
"""
COIN = """import random
    tied = [j for j, gap in enumerate(gaps) if gap == min(gaps)]
    return random.Random(repr((point, centers))).choice(tied)"""
RUNNING_SUMS = {
    "labels(n, 0)": "labels(n, 0), was(n, -1)",
    "sums.assign(k, Point(d, 0)); counts.assign(k, 0);": "",
    "counts[labels[i]]++;": """if (was[i] == labels[i]) continue;
        if (was[i] >= 0) {
            counts[was[i]]--;
            for (int t = 0; t < d; t++) sums[was[i]][t] -= points[i][t];
        }
        counts[was[i] = labels[i]]++;""",
}
REFUSE = {
    "        labels, centers = kmeans(rows[:n], rows[n:])": """
        try:
            labels, centers = kmeans(rows[:n], rows[n:])
        except ZeroDivisionError:
            print("error a cluster is empty\\nend")
            continue""",
    "if group else old": "if group else 1 / 0",
}

RIGHT = {
    "plain": cpp({}),
    "ties-to-last": cpp({"gap < best": "gap <= best"}),
    "ties-by-coin": python({"return gaps.index(min(gaps))": COIN}),
    "empty-becomes-nan": cpp({SKIP_EMPTY: "", "moved += mean": "moved += counts[j] && mean"}),
    "empty-takes-farthest": python({MEANS: FARTHEST + MEANS}),
    "empty-is-refused": python(REFUSE),
    "labels-from-1": cpp({"' ' << label;": "' ' << label + 1;"}),
    "clusters-reversed": python({"kmeans(rows[:n], rows[n:])": "kmeans(rows[:n], rows[n:][::-1])"}),
    "divides-first-sums-backward": python({MEAN: "sum(x / len(column) for x in column[::-1])"}),
    "running-sums": cpp(RUNNING_SUMS),
    "float32": cpp({"double real": "float real"}, options="--precision float32"),
    "six-digits": cpp(SIX_DIGITS, options="--significant 6"),
    "two-decimals": cpp({"setprecision(17)": "fixed << setprecision(2)"}, options="--digits 2"),
    "one-case-a-process": cpp({"while (cin": "if (cin"}),
    "labels-only": python(NO_CENTERS),
    "centers-only": python(NO_LABELS),
    "rounded-centers-only": python(
        {**NO_LABELS, "*(x for center": '*(f"{x:.3f}" for center'}, options="--digits 3"
    ),
    "homework": homework({}),
}

# The remark, cases that draw it, and the program, with its causes under --strict.
REMARKED = {
    "ten-passes": ("cap", "stop/*many*", cpp({"pass <= 1000": "pass <= 10"}, "fixed-iterations")),
    "twenty-passes": ("cap", "stop/very*", cpp({"pass <= 1000": "pass <= 20"}, "fixed-iterations")),
    "tolerance": (
        "tolerance",
        "scale",
        cpp({"mean != centers[j]": "sqrt(distance2(mean, centers[j])) > 1e-4"}, "tolerance"),
    ),
    "start-ignored": (
        "other-path",
        "mean",
        python(
            {"rows[:n], rows[n:]": "rows[:n], (sorted(rows[:n]) * k)[:k]"},
            "other-start",
        ),
    ),
    "float32-distances": (
        "cancellation",
        "offset",
        cpp({SQUARE: "powf(float(a[t]) - float(b[t]), 2)"}),
    ),
    "undeclared-float32": ("float32", "mean", cpp({"double real": "float real"})),
    "undeclared-digits": ("rounding", "mean", cpp(SIX_DIGITS)),
    "expanded-square": (
        "cancellation",
        "offset",
        python({"(x - y) * (x - y)": "x * x - 2 * x * y + y * y"}),
    ),
}

WRONG = {
    "and-for-or": cpp(AND, "and-instead-of-or"),
    "and-for-or-ties-last": cpp({**AND, "gap < best": "gap <= best"}, "and-instead-of-or"),
    "and-for-or-undeclared-digits": cpp({**AND, **SIX_DIGITS}, "and-instead-of-or"),
    "integer-division": cpp(INTEGER, "integer-means"),
    "two-mistakes": cpp({**AND, **INTEGER}, "and-instead-of-or", "integer-means"),
    "manhattan": cpp(
        {
            "= distance2(points[i], centers[j]);": "= 0; for (int t = 0; t < d; t++) "
            "gap += fabs(points[i][t] - centers[j][t]);"
        },
        "manhattan",
    ),
    "manhattan-inertia-too": cpp({SQUARE: "fabs(a[t] - b[t])"}, "manhattan"),
    "empty-to-origin": cpp({SKIP_EMPTY: "if (counts[j] == 0) counts[j] = 1;"}, "empty-to-origin"),
    "floor-division": python({MEAN: "sum(column) // len(column)"}, "floor-means"),
    "upper-medians": python({MEAN: "sorted(column)[len(column) // 2]"}, "medians"),
    "medians": python({MEAN: "__import__('statistics').median(column)"}, "medians"),
    "three-passes-labels-only": python(
        {"range(1000)": "range(3)", **NO_CENTERS}, "fixed-iterations"
    ),
    "first-labels": python(
        {
            "    for _ in range(1000):": "    first = [nearest(p, centers) for p in points]\n"
            "    for _ in range(1000):",
            "return labels,": "return first,",
        },
        "stale-labels",
    ),
    "aliased-centers": python({"means == centers": "means == means"}, "centers-never-move"),
    "inertia-of-distances": python(
        {INERTIA: INERTIA.replace("j])", "j]) ** 0.5")}, "inertia-not-squared"
    ),
    "mean-inertia": python({INERTIA: INERTIA + " / n"}, "inertia-averaged"),
    "homework-and": homework({"old1 || m2": "old1 && m2"}, "and-instead-of-or"),
    "homework-ties": homework({"m1) <= abs": "m1) < abs"}, "ties-to-last"),
    "last-dimension-ignored": cpp(IGNORE_LAST, "axis-ignored"),
    "last-dimension-ignored-own-start": cpp(IGNORE_LAST, "axis-ignored", options="--own-start"),
    "last-center-skipped": cpp(
        {"j < k; j++) {\n                    real": "j < k - 1; j++) { real"}, "center-skipped"
    ),
    "sums-not-reset": cpp({**NOT_RESET, "pass <= 1000": "pass <= 100"}, "sums-not-reset"),
    "small-infinity": cpp({"best = INFINITY": "best = 1e9"}, "small-infinity"),
    "best-not-updated": cpp(
        {"best = gap; labels": "if (!j) best = gap; labels"}, "best-not-updated"
    ),
    "divides-by-n": python({MEAN: "sum(column) / (len(column) + 1)"}, "wrong-count"),
    "rounded-means": python({MEAN: f"round({MEAN})"}, "rounded-means"),
    # These have no name, so none may be given.
    "last-point-skipped": cpp(
        {"i < n; i++) {\n                counts": "i < n - 1; i++) { counts"}
    ),
    "sums-not-reset-past-any-replay": cpp(NOT_RESET),
    "midrange": python({MEAN: "(min(column) + max(column)) / 2"}),
    "duplicates-dropped": python({"zip(*group)": "zip(*{*map(tuple, group)})"}),
    "chebyshev": python(
        {"distance(point, center) for": "max(abs(x - y) for x, y in zip(point, center)) for"}
    ),
    "dies-on-empty": python({"if group else old": "if group else 1 / 0"}),
}
