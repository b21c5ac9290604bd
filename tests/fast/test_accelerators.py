"""Each accelerator, forced on hard inputs, takes the very steps of lloyd.py."""

from dataclasses import replace
from math import cos, sin
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans_ref import Rules, kmeans, steps
from kmeans_ref.fast import fastest_scan
from kmeans_ref.fast.blocks import Blocks
from kmeans_ref.fast.line import Line
from kmeans_ref.fast.scan import Packed, Scan
from kmeans_ref.inputs import read_centers, read_data
from kmeans_ref.lloyd import assign, lloyd, nearest, update

from ..strategies import nudged, problems
from ..support import labels_of


def assert_same_steps(make_scan, points, initial, weights=None):
    data = read_data(points, weights)
    start = read_centers(initial, data)
    scan, taken = make_scan(data, len(start)), []

    def one_pass(centers):
        clusters = assign(data.points, centers, data.weights)
        means = update(clusters, data.weights)
        assert list(scan.labels(centers)) == labels_of(clusters)
        assert tuple(m or c for m, c in zip(scan.means(centers), centers)) == means
        assert scan.inertia(centers) == sum(cluster.inertia for cluster in clusters)
        taken.append((centers, labels_of(clusters)))
        return means

    passes = len(list(lloyd(one_pass, start)))
    assert list(scan.labels(start)) == taken[0][1]  # what a scan remembers changes no answer
    return passes


def plain(data, k):
    return Scan(data)


def line(data, k):
    return Line(data)


def blocks(size):
    return lambda data, k: Blocks(data, size)


@given(problems(dimensions=(1, 4)))
def test_the_plain_scan_takes_the_steps_of_the_reference(problem):
    assert_same_steps(plain, *problem)


@given(problems(dimensions=(1, 1), most=20))
def test_the_line_takes_the_steps_of_the_reference(problem):
    assert_same_steps(line, *problem)


@given(problems(dimensions=(2, 4), most=20), st.sampled_from([1, 3, 100]))
def test_blocks_take_the_steps_of_the_reference(problem, size):
    assert_same_steps(blocks(size), *problem)


COORDINATES = {
    "lattice": lambda r: r.randrange(5),
    "tenths": lambda r: r.randrange(9) / 10,
    "near-ties": lambda r: nudged(float(r.randint(1, 4)), r.randint(-2, 2)),
    "smooth": lambda r: r.gauss(0, 1),
    "offset": lambda r: 1e15 + r.randrange(40) / 8,
    "outliers": lambda r: r.gauss(0, 1) if r.random() < 0.99 else r.choice([1e9, -1e12]),
    "every-scale": lambda r: r.random() * 10.0 ** r.randint(-320, 95),
    "mostly-equal": lambda r: 7 if r.random() < 0.97 else r.random(),
    "small": lambda r: r.random() * 1e-99,
    "squares-vanish": lambda r: r.random() * 1e-161,
    "subnormal": lambda r: r.randrange(30) * 5e-324,
    "large": lambda r: r.random() * 1e98,
    "huge": lambda r: r.uniform(-1, 1) * 1.7e308,
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", COORDINATES)
@pytest.mark.parametrize("d", [1, 2, 3, 9])
def test_the_chosen_accelerator_takes_the_steps_of_the_reference(kind, d):
    random = Random(f"{kind} {d}")
    points = [[COORDINATES[kind](random) for _ in range(d)] for _ in range(120 if d < 9 else 60)]
    initial = [*random.sample(points, 5), [1e200] * d]
    assert_same_steps(fastest_scan, points, [*initial, initial[0]])
    assert_same_steps(fastest_scan, points, initial, [random.choice([0, 1, 0.3]) for _ in points])


@pytest.mark.parametrize("d", [2, *(pytest.param(d, marks=pytest.mark.slow) for d in (3, 12))])
def test_points_a_hair_from_a_boundary_get_their_true_side(d):
    """Margins of every size near the grid's error, which a bound that is too tight gets wrong."""
    random = Random(d)
    for _ in range(5 if d < 9 else 1):
        normal = [random.gauss(0, 1) for _ in range(d)]
        points = []
        for _ in range(400):
            x = [random.choice([-1, 1]) * random.uniform(0.9, 1) for _ in range(d)]
            along = sum(a * b for a, b in zip(x, normal)) / sum(a * a for a in normal)
            hair = random.uniform(-1, 1) * 10 ** random.uniform(-8, -3)
            points.append([a - (along + hair) * b for a, b in zip(x, normal)])
        assert_same_steps(blocks(400), points, [normal, [-a for a in normal]])


@pytest.mark.slow
@pytest.mark.parametrize("d", [1, 2, 10])
def test_a_long_run_does_not_drift_from_the_plain_scan(d):
    spiral = [(t * cos(t / 90) / 100, t * sin(t / 90) / 100) * (d // 2) for t in range(1500)]
    data = read_data(spiral if d > 1 else range(2000))
    scan, plain = Blocks(data, 64) if d > 1 else Line(data), Scan(data)

    def one_pass(centers):
        assert list(scan.labels(centers)) == plain.labels(centers)
        assert scan.totals(centers) == plain.totals(centers)
        return tuple(m or c for m, c in zip(plain.means(centers), centers))

    assert len(list(lloyd(one_pass, tuple(data.points[:9])))) > 50


@pytest.mark.parametrize("d, kind", [(1, Line), (2, Blocks), (12, Blocks)])
@pytest.mark.parametrize("cap", [None, 1, 3])
def test_results_are_identical_also_when_cut_short(d, kind, cap):
    random = Random(1)
    points = [[random.random() for _ in range(d)] for _ in range(700)]
    assert type(fastest_scan(read_data(points, None), 6)) is kind
    options = {"initial": points[:6], "max_iterations": cap}
    assert kmeans(points, **options) == kmeans(points, accelerate=False, **options)


def test_ties_to_the_last_hold_on_a_table_that_is_large_enough_to_accelerate():
    (step, *_) = steps(range(999), [0, 998], rules=replace(Rules(), ties="last"))
    assert step.labels[498:501] == (0, 1, 1)


@pytest.mark.parametrize("far", [1e9, 1e99, 1.7e308])
def test_a_far_point_gets_a_block_of_its_own(far):
    data = read_data([(i % 20, i // 20) for i in range(400)] + [(far, 0)])
    for scan in Blocks(data, 256), Packed(data):
        groups = [list(block.rows) for block in scan.blocks]
        assert [400] in groups
        assert sorted(i for rows in groups for i in rows) == list(range(401))


@pytest.mark.parametrize("kind", COORDINATES)
def test_packed_rows_get_the_labels_of_the_reference(kind):
    random = Random(kind)
    points = [tuple(float(COORDINATES[kind](random)) for _ in range(2)) for _ in range(70)]
    packed = Packed(read_data(points))
    for centers in points[:5], [(1e200, 0.0), *points[5:7], points[5]]:
        assert packed.labels(centers) == [nearest(point, centers) for point in points]


@pytest.mark.parametrize(("n", "d"), [(4100, 2), (300, 12)])
def test_one_scan_serves_any_number_of_centers(n, d):
    random = Random(0)
    data = read_data([[random.random() for _ in range(d)] for _ in range(n)])
    scan, packed = Blocks(data, 512), Packed(data)
    for k in 3, 20, 20, 1, 17 * d, 3:
        centers = tuple(random.sample(data.points, k))
        plain = Scan(data)
        assert scan.labels(centers) == packed.labels(centers) == plain.labels(centers)
        assert scan.totals(centers) == plain.totals(centers)
