from itertools import combinations
from math import dist

import pytest

from kmeans_ref.plot.view import Components

from ..support import need_module


@pytest.mark.slow
@pytest.mark.parametrize(("n", "d"), [(150, 4), (3, 7), (5000, 60), (150, 300)])
def test_scores_and_shares_are_those_of_a_singular_value_decomposition(n, d):
    numpy = need_module("numpy")
    random = numpy.random.default_rng(n)
    rotation, _ = numpy.linalg.qr(random.normal(size=(d, d)))
    table = random.normal(size=(n, d)) * [9, 5, *[1] * (d - 2)] @ rotation + 1000
    left, values, _ = numpy.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    found = Components(table.T.tolist(), [1] * d)
    assert found.explained == pytest.approx((values**2 / sum(values**2))[:2], rel=0.01)
    for scores, true in zip(found.scores, (left * values).T):
        scores = numpy.array(scores) * float(found.unit)
        error = min(numpy.linalg.norm(scores - sign * true) for sign in (1, -1))
        assert error < (0.08 if n == 5000 else 1e-6) * numpy.linalg.norm(true)  # 5000 are sampled


@pytest.mark.parametrize("slope", [0, 1])
def test_points_in_a_plane_or_on_a_line_keep_their_distances(slope):
    points = [(i + slope * j, 2.0 * i, i - slope * j, 7.0) for i in range(4) for j in range(3)]
    found = Components(list(zip(*points)), [1] * 4)
    for a, b in combinations(points, 2):
        assert dist(found.of(a), found.of(b)) * found.unit == pytest.approx(dist(a, b), abs=1e-9)


@pytest.mark.slow
def test_one_far_point_among_many_is_not_missed_by_the_sample():
    columns = [[float(i % (c + 2)) for i in range(4000)] for c in range(90)]
    columns[0][1234] = 1e6
    assert Components(columns, [1] * 90).explained[0] > 0.99
