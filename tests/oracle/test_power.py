"""At any size, offset and precision: the true answer passes, and a damaged one never does."""

from math import sqrt

import pytest

from kmeans_ref import check

from ..support import need_module

numpy = need_module("numpy")
slow = pytest.mark.slow
SHAPES = [(10, 1)]
LARGE = [(60, 3), (12, 384), (2_000, 2), (1_000, 384), (20_000, 2), (200_000, 1)]


def blobs(n, d, offset, precision):
    """Three blobs of spread 1 in each column, too far apart to share a point."""
    random = numpy.random.default_rng(n + d)
    labels = numpy.arange(n) % 3
    points = offset + 15.0 * labels[:, None] + random.normal(size=(n, d))
    return random, points.astype(precision), labels


def means(points, labels):
    origin = points[0].astype(float)
    rows = [origin + (points[labels == j] - origin).mean(axis=0) for j in range(labels.max() + 1)]
    return numpy.array(rows).astype(points.dtype)


@pytest.mark.parametrize(
    "precision, offset", [("float64", 0), ("float64", 1e12), ("float32", 0), ("float32", 1e4)]
)
@pytest.mark.parametrize("n, d", SHAPES + [pytest.param(*shape, marks=slow) for shape in LARGE])
def test_only_the_true_answer_passes(n, d, precision, offset):
    random, points, labels = blobs(n, d, offset, precision)
    centers = means(points, labels)
    inertia = ((points.astype(float) - centers[labels]) ** 2).sum()
    assert check(points, labels=labels, centers=centers, inertia=inertia, precision=precision)

    shuffled, one_far, nudged = random.permutation(labels), labels.copy(), centers.copy()
    one_far[0] = 2
    nudged[1, -1] += sqrt(inertia / n) / 20
    for damaged in (
        {"labels": shuffled, "centers": means(points, shuffled)},
        {"labels": one_far},
        {"centers": nudged},
        {"labels": labels, "inertia": inertia * random.choice([0.98, 1.02])},
    ):
        assert not check(points, **damaged, precision=precision), list(damaged)


@pytest.mark.parametrize("n", [2_000, pytest.param(20_000, marks=slow)])
@pytest.mark.parametrize("offset", [100, 1e4, 1e6])
def test_coin_flips_never_pass_however_wide_the_worst_case(n, offset):
    random = numpy.random.default_rng(0)
    points, flips = offset + random.random(n), random.integers(0, 2, n)
    assert not check(points, labels=flips, precision="float32", allow_early=True)


@pytest.mark.parametrize("n", [1_000, pytest.param(50_000, marks=slow)])
def test_on_map_coordinates_in_float32_a_gross_error_is_never_ok(n):
    random, labels = numpy.random.default_rng(0), numpy.arange(n) % 3
    middles = numpy.array([(40.7, -74), (40.75, -73.95), (40.65, -73.93)])
    points = (middles[labels] + random.normal(0, 0.005, (n, 2))).astype("float32")
    mixed = numpy.where(random.random(n) < 0.2, (labels + 1) % 3, labels)
    assert check(points, labels=labels, precision="float32")
    for answer in {"labels": mixed}, {"labels": labels, "inertia": 0}:
        for centers in None, means(points, labels), means(points, answer["labels"]):
            report = check(points, **answer, centers=centers, precision="float32", allow_early=True)
            assert not report.ok, str(report)


@slow
def test_a_running_sum_in_float32_is_excused_but_passes_only_while_it_errs_little():
    verdicts = []
    for offset in 0, 1000:
        _, points, labels = blobs(60_000, 1, offset, "float32")
        sums = [numpy.cumsum(points[labels == j], dtype="float32")[-1] for j in range(3)]
        centers = [total / numpy.float32(20_000) for total in sums]
        verdicts.append(check(points, labels=labels, centers=centers, precision="float32").verdict)
    assert verdicts == ["pass", "imprecise"]
