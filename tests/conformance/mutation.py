"""One-place changes to a right k-means, and whether `test` judges each as plain arithmetic does.

    python -m tests.conformance.mutation [given|own|all] [labels|centers|both|all] [part of a name]

prints each mismatch as it is found. Only `mismatches` and `plan_for` use the package.
"""

import math
import sys
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from time import process_time
from typing import NamedTuple

from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.run import Function, run_plan

SOURCE = (Path(__file__).parent / "programs" / "plain.py").read_text(encoding="utf-8")
STARTS = ("given", "own")
GIVES = {"labels": ("labels",), "centers": ("centers",), "both": ("labels", "centers")}
FUEL = 150  # passes; the right program needs well under half as many on any input here
SLACK = 1e-9  # of the largest number: far above the rounding of doubles, far below any mistake
CAUSES = {
    "assign": "manhattan axis-ignored center-skipped best-not-updated small-infinity",
    "update": "integer-means floor-means rounded-means medians wrong-count pairwise-average "
    "sums-not-reset empty-to-origin nan-center centers-never-move",
    "stop": "and-instead-of-or signed-shift tolerance fixed-iterations stale-labels",
    "output": "centers-never-move",  # which says that the start came back as the answer
}


class Change(NamedTuple):
    part: str
    old: str
    new: str
    habit: str = ""  # the remark that may stand for a failure

    @property
    def name(self):
        return f"{self.part}: {self.old} -> {self.new}"


def edits(part, old, *news, habit=""):
    return [Change(part, old, new, habit) for new in news]


def deleted(part, *lines):
    return [Change(part, line, "pass") for line in lines]


def limited(part, index, size, limits):
    """The loop over `index` ends at each of the limits, skips its first or last turn, or runs
    backwards."""
    bounds = [f"min({size}, {limit})" for limit in limits]
    bounds += [f"1, {size}", f"{size} - 1", f"{size} - 1, -1, -1"]
    return edits(part, f"{index} in range({size})", *(f"{index} in range({b})" for b in bounds))


ROWS, COLUMNS, CENTERS = (10, 255, 1000, 4096), (2, 3, 8, 64), (3, 4, 8)
ANY_MOVED = "any(old != new for old, new in zip(centers, means))"
LARGEST_MOVE = "max(map(math.dist, centers, means))"
CHANGES = [
    *limited("assign", "i", "len(points)", ROWS),
    *limited("assign", "axis", "len(point)", COLUMNS),
    *limited("assign", "j", "len(centers)", CENTERS),
    *edits("assign", "point[axis] - center[axis]", "point[axis] + center[axis]"),
    *edits("assign", "point[axis] - center[axis]", "center[axis] - point[axis]"),
    *edits("assign", "center[axis]", "center[0]"),
    *edits("assign", "gap * gap", "gap", "abs(gap)", "gap**4", "gap**2", "gap * gap / 2"),
    *edits("assign", "total +=", "total =", "total -="),
    *edits("assign", "return total", "return math.sqrt(total)", "return int(total)"),
    *edits("assign", "best = inf", "best = 0", "best = 9999", "best = 1e9", "best = 1e300"),
    *edits("assign", "distance < best", "distance <= best", "distance < 0.9 * best"),
    *edits("assign", "label = 0", "label = -1"),
    *edits("assign", "label = j", "label = j % 2"),
    *edits("assign", "points[i]", "points[i - 1]"),
    *deleted("assign", "best = distance", "label = j", "label = 0"),
    *limited("update", "row", "len(points)", ROWS),
    *limited("update", "column", "len(centers[0])", COLUMNS),
    *limited("update", "cluster", "len(centers)", CENTERS),
    *edits("update", "[0.0] * len(center)", "[1.0] * len(center)", "list(center)"),
    *edits("update", "[0.0] * len(center)", "[0] * len(center)"),
    *edits("update", "counts = [0]", "counts = [1]", "counts = [0.0]"),
    *edits("update", "+= 1", "+= 2"),
    *edits("update", "+= x", "= x", "+= abs(x)", "+= int(x)"),
    *edits("update", "count == 0", "count <= 0", "count <= 1"),
    *edits("update", "total / count", "total // count", "round(total / count)"),
    *edits("update", "total / count", "total / len(points)", "total * (1 / count)"),
    *edits("update", "total / count", "1.01 * total / count"),
    *deleted("update", "continue", "counts[labels[row]] += 1"),
    *edits("stop", "while True", *(f"for _ in range({cap})" for cap in (1, 2))),
    *edits("stop", "while True", "for _ in range(5)", "for _ in range(10)", habit="cap"),
    *edits("stop", "while True", "for _ in range(1000)"),
    *edits("stop", "any(old", "all(old"),
    *edits("stop", "old != new", "old < new", "old[0] != new[0]"),
    *edits("stop", "zip(centers, means)", "zip(centers[:1], means)", "zip(means, centers)"),
    *edits("stop", ANY_MOVED, "centers != means", f"{LARGEST_MOVE} > 0"),
    *edits("stop", ANY_MOVED, f"{LARGEST_MOVE} > 0.01", habit="tolerance"),
    *edits("stop", ANY_MOVED, f"{LARGEST_MOVE} > 10"),
    *edits("stop", "if not moved", "if moved"),
    *deleted("stop", "break"),
    *edits("output", "return labels, centers", "return labels, means", "return labels, start"),
    *edits("output", "return labels, centers", "return labels[::-1], centers"),
    *edits(
        "output",
        "return labels, centers",
        "return labels, [[round(x, 4) for x in center] for center in centers]",
        habit="rounding",
    ),
]


def changed(change):
    assert SOURCE.count(change.old) == 1, f"{change.old} is not in exactly one place"
    return SOURCE.replace(change.old, change.new)


def loaded(source):
    """The `kmeans` of this text. It raises an error where it would loop for ever."""
    names = {"math": math}
    exec(source, names)
    assign = names["assign"]

    def kmeans(points, start):
        fuel = iter(range(FUEL))

        def fuelled(*arguments):
            if next(fuel, None) is None:
                raise RuntimeError(f"no rest after {FUEL} passes")
            return assign(*arguments)

        names["assign"] = fuelled
        return names["kmeans"](points, start)

    return kmeans


# The truth, by plain arithmetic on everyday inputs.


def everyday_tables():
    """Points and k, the cheap ones first. The last ones are larger than every limit."""
    random = Random(1)

    def table(n, *ranges):
        return [tuple(random.uniform(*bounds) for bounds in ranges) for _ in range(n)]

    # Percentages, temperatures, concentrations and salaries.
    for bounds in [(0, 100), (-30, 30), (0, 0.01), (20_000, 200_000)] * 40:
        yield table(random.randint(6, 16), *[bounds] * random.randint(1, 4)), random.randint(2, 5)
    for _ in range(3):
        yield table(40, (1, 1), (0, 100)), 3  # the first column is constant
        yield table(24, (5, 5)) + table(8, (10, 100)), 4  # most rows are equal
        yield table(120, (0, 100), (0, 100)), 12
        yield table(40, *[(0, 1)] * 66, *[(0, 100)] * 4), 3
        yield table(300, (0, 100)), 6  # this takes more than ten passes
    yield sorted(table(6000, (0, 1000))), 2


@cache
def everyday_inputs(start):
    """Points, a start, and how many clusters the right program fills from there."""
    random, right, inputs = Random(2), loaded(SOURCE), []
    for points, k in everyday_tables():
        centers = random.sample(points, k)
        if start == "given":  # a given start need not be among the points
            others = random.sample(points, k)
            centers = [[0.9 * x + 0.1 * y for x, y in zip(*pair)] for pair in zip(centers, others)]
        inputs.append((points, centers, len(set(right(points, centers)[0]))))
    return inputs


def is_fixed_point(points, filled, labels=None, centers=None):
    """Whether `filled` clusters or more have points, each point is with its nearest center, and
    each center is the mean of its points. A half that is left out is made from the other."""
    slack = SLACK * max(abs(x) for point in points for x in point)
    if labels is None:
        distances = ([math.dist(point, center) for center in centers] for point in points)
        labels = [row.index(min(row)) for row in distances]
    groups = {}
    for point, label in zip(points, labels):
        groups.setdefault(label, []).append(point)
    means = {j: [math.fsum(xs) / len(xs) for xs in zip(*group)] for j, group in groups.items()}
    stated = means if centers is None else dict(enumerate(centers))
    if len(groups) < filled or not all(math.dist(stated[j], means[j]) <= slack for j in means):
        return False
    return all(
        math.dist(point, stated[label]) <= math.dist(point, other) + slack
        for point, label in zip(points, labels)
        for other in stated.values()
    )


@cache
def spoiled(source, start):
    """Those of "labels", "centers" and "both" that this program gets wrong on some input."""
    kmeans, found = loaded(source), set()
    for points, initial, filled in everyday_inputs(start):
        try:
            answer = dict(zip(GIVES["both"], kmeans(points, initial)))
        except (ArithmeticError, RuntimeError):
            return set(GIVES)
        for gives in GIVES.keys() - found:
            if not is_fixed_point(points, filled, **{key: answer[key] for key in GIVES[gives]}):
                found.add(gives)
        if found == set(GIVES):
            break
    return found


# What `test` makes of the same programs.


@cache
def plan_for(start):
    return Plan(own_start=start == "own")


def program(source, start, gives):
    kmeans, random = loaded(source), Random(0)

    def function(points, initial):
        centers = random.sample(points, len(initial)) if start == "own" else initial
        answer = dict(zip(GIVES["both"], kmeans(points, centers)))
        return {key: answer[key] for key in GIVES[gives]}

    return function


def mismatches(start, gives, changes=CHANGES):
    """A line for each false pass, each false alarm and each cause from the wrong part."""
    for change in changes:
        source = changed(change)
        function = Function(program(source, start, gives), integers=False)
        outcome = run_plan(plan_for(start), function, shrinks=False)
        if gives not in spoiled(source, start):
            if not outcome.ok:
                failed = [case.name for case in outcome.cases if not case.ok]
                yield f"false alarm  {change.name}  {len(failed)} cases, such as {failed[:3]}"
        elif outcome.ok and change.habit not in outcome.remarks:
            yield f"false pass   {change.name}  remarks {list(outcome.remarks)}"
        if not set(outcome.causes) <= set(CAUSES[change.part].split()):
            yield f"false cause  {change.name}  causes {list(outcome.causes)}"


def main(start="all", gives="all", name=""):
    if start not in (*STARTS, "all") or gives not in (*GIVES, "all"):
        return __doc__
    changes, count = [change for change in CHANGES if name in change.name], 0
    if not changes:
        return f"No change has {name!r} in its name."
    for mode in product(STARTS, GIVES):
        if start in (mode[0], "all") and gives in (mode[1], "all"):
            print(f"{mode[0]} start, {mode[1]}: {len(changes)} changes", flush=True)
            began = process_time()
            for line in mismatches(*mode, changes):
                print(f"  {line}", flush=True)
                count += 1
            print(f"  {process_time() - began:.0f} s of processor time", flush=True)
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
