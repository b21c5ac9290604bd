"""Each mistake is made by a small program that shares nothing with the oracle's replay."""

from collections import Counter
from itertools import islice
from math import dist, isnan, nan
from random import Random
from statistics import median

import pytest

from kmeans_ref import check


def label(point, centers, mistake):
    best, found = 1e6 if mistake == "small-infinity" else float("inf"), 0
    for j, center in enumerate(centers[:-1] if mistake == "center-skipped" else centers):
        gaps = [x - c for x, c in zip(point, center)]
        gaps = gaps[:2] if mistake == "axis-ignored" else gaps
        size = sum(abs(gap) if mistake == "manhattan" else gap * gap for gap in gaps)
        if isnan(size):
            return j
        if size < best:
            found, best = j, best if mistake == "best-not-updated" and j else size
    return found


def average(xs, old, mistake):
    if mistake == "pairwise-average":
        for x in xs:
            old = (old + x) / 2
        return old
    return {
        "integer-means": int(sum(xs) / len(xs)),
        "rounded-means": round(sum(xs) / len(xs)),
        "medians": median(xs),
        "wrong-count": sum(xs) / (len(xs) + 0.1),
    }.get(mistake, sum(xs) / len(xs))


def program(points, centers, mistake):
    groups = [[] for _ in centers]
    for _ in range(100):
        labels = [label(point, centers, mistake) for point in points]
        groups = groups if mistake == "sums-not-reset" else [[] for _ in centers]
        for point, j in zip(points, labels):
            groups[j].append(point)
        old, centers = centers, []
        for group, center in zip(groups, old):
            kept = [nan] * len(center) if mistake == "nan-center" else center
            centers.append([average(*pair, mistake) for pair in zip(zip(*group), center)] or kept)
        moves = [[y - x for x, y in zip(a, b)] for a, b in zip(old, centers)]
        if mistake == "signed-shift" and max(map(max, moves)) <= 0:
            break
        if (any if mistake == "and-instead-of-or" else all)(not any(move) for move in moves):
            break
    return {"labels": labels, "centers": centers}


def case(seed, mistake):
    random = Random(seed)
    d, k = 1 if mistake == "signed-shift" else 3, 2 if mistake in NEED_EVERY_START else 3
    span = 2000 if mistake == "small-infinity" else 100
    points = [[random.uniform(0, span) for _ in range(d)] for _ in range(8 if k == 2 else 40)]
    return points, random.sample(points, k)


NEED_EVERY_START = ("sums-not-reset", "signed-shift")
MISTAKES = [
    *NEED_EVERY_START,
    *("manhattan", "axis-ignored", "center-skipped", "best-not-updated", "small-infinity"),
    *("integer-means", "rounded-means", "medians", "wrong-count", "pairwise-average"),
]


def spoiled(mistake):
    """Answers in which the mistake shows. A single label shows too little."""
    for seed in range(200):
        points, start = case(seed, mistake)
        answer = program(points, start, mistake)
        report = check(points, **answer)
        if report.moved > 1.5 / len(points) or any(x.startswith("center") for x in report.findings):
            yield points, start, answer


@pytest.mark.parametrize("given", [True, False], ids=["given start", "own start"])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_mostly_named_and_never_misnamed(mistake, given):
    names = Counter()
    for points, start, answer in islice(spoiled(mistake), 4):
        question = {"initial": start} if given else {"k": len(start)}
        names.update(check(points, **question, **answer).causes)
    if mistake != "signed-shift" and (
        given or mistake != "small-infinity"
    ):  # too thin for one answer
        assert names[mistake] >= 2, names
    # A run that stops on a signed shift may, by chance, do so just when one center rests.
    assert set(names) <= ({"and-instead-of-or"} if mistake == "signed-shift" else {mistake})


@pytest.mark.parametrize("question", [{"initial": [[0], [10], [99]]}, {"k": 3}])
def test_a_nan_that_spoils_the_other_clusters_is_named(question):
    points = [[0], [1], [10], [11]]
    report = check(points, **program(points, [[0], [10], [99]], "nan-center"), **question)
    assert (report.verdict, report.causes) == ("wrong", ("nan-center",))
    assert check(points, centers=[nan] * 3, **question).findings == ("every center is NaN",)


@pytest.mark.slow
@pytest.mark.parametrize("mistake", ["manhattan", "axis-ignored", "integer-means", "medians"])
def test_a_mistake_is_named_on_a_large_table_with_no_start(mistake):
    random = Random(0)
    middles = [[random.uniform(0, 60) for _ in range(8)] for _ in range(6)]
    points = [[random.gauss(x, 20) for x in random.choice(middles)] for _ in range(4500)]
    report = check(points, **program(points, middles, mistake))
    assert (report.ok, report.causes) == (False, (mistake,))


def test_a_right_early_stop_is_blamed_on_no_mistake_in_a_pass():
    for seed in range(25):
        points, start = case(seed, "")
        labels = [min(range(3), key=lambda j: dist(point, start[j])) for point in points]
        assert check(points, labels=labels).causes == (), seed
