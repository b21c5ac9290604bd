"""The presets `r`, `scipy` and `sklearn` against the programs that they mirror."""

import subprocess
from dataclasses import replace
from math import dist
from random import Random

import pytest

from kmeans_ref import KMeansError, Rules, kmeans, steps

from .. import model
from ..support import need_module, need_program

pytestmark = pytest.mark.filterwarnings("ignore")

R_SCRIPT = """
input <- file("stdin", "r")
take <- function(count) scan(input, n = count, quiet = TRUE)
while (length(shape <- take(3))) {
  x <- matrix(take(shape[1] * shape[2]), ncol = shape[2], byrow = TRUE)
  start <- matrix(take(shape[3] * shape[2]), ncol = shape[2], byrow = TRUE)
  fit <- suppressWarnings(kmeans(x, start, algorithm = "Lloyd"))
  cat(fit$iter, fit$cluster - 1, sprintf("%.17g", t(fit$centers)), "\\n")
}
"""


def cases(count, most_dimensions, lattices=True):
    """Starts are distinct, and a third of them lie off the data, so that clusters go empty."""
    random = Random(count)
    for _ in range(count):
        d, k = random.randint(1, most_dimensions), random.randint(2, 5)
        digits = random.choice([0, 1, 17]) if lattices else 17
        rows = [tuple(round(random.gauss(0, 3), digits) for _ in range(d)) for _ in range(150)]
        points = rows[: random.choice([6, 20, 140])]
        pool = [tuple(2 * x for x in row) for row in rows] if random.random() < 1 / 3 else points
        yield points, list(dict.fromkeys(pool))[:k]


@pytest.mark.slow
def test_r_is_mirrored_bit_for_bit():
    batch = [(points, start) for points, start in cases(400, 6) if len(start) > 1]
    lines = []
    for points, start in batch:
        lines.append(f"{len(points)} {len(start[0])} {len(start)}")
        lines += [" ".join(x.hex() for row in rows for x in row) for rows in (points, start)]
    command = [need_program("Rscript"), "-e", R_SCRIPT]
    done = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
    answers, stops = done.stdout.splitlines(), set()
    assert len(answers) == len(batch), done.stderr
    for (points, start), answer in zip(batch, answers):
        if "NaN" in answer:
            stops.add("empty")
            with pytest.raises(KMeansError, match="empty"):
                kmeans(points, initial=start, rules="r")
            continue
        ours = kmeans(points, initial=start, rules="r")
        stops.add(ours.stop)
        reported = ours.iterations + (not ours.converged)  # R says 11 after its 10 passes
        expected = [reported, *ours.labels, *(x for center in ours.centers for x in center)]
        assert list(map(float, answer.split())) == expected
    assert stops == {"empty", "converged", "max-iterations"}


def test_kmeans2_is_mirrored_bit_for_bit():
    numpy, vq = need_module("numpy"), need_module("scipy.cluster.vq")
    for points, start in cases(400, 4):  # from five dimensions up, it expands the square
        centers, labels = vq.kmeans2(numpy.array(points), numpy.array(start), minit="matrix")
        ours = kmeans(points, initial=start, rules="scipy")
        assert (list(ours.labels), ours.iterations) == (labels.tolist(), 10)
        assert [list(center) for center in ours.centers] == centers.tolist()


def near_a_tie(points, run):
    """For a point's nearest center or, where a cluster is empty, for the farthest point."""
    for centers in [run[0].centers, *(step.means for step in run)]:
        gaps = [[dist(point, center) for center in centers] for point in points]
        contests = [sorted(row)[:2] for row in gaps]
        if empty := len(centers) - len({row.index(min(row)) for row in gaps}):
            farthest = sorted(map(min, gaps))[-empty - 1 :]
            contests += zip(farthest, farthest[1:])
        if any(high - low < 1e-9 for low, high in contests):
            return True
    return False


@pytest.mark.parametrize("weighted, tolerance", [(False, 1e-4), (True, 1e-4), (False, 1e-2)])
def test_scikit_learn_is_mirrored_away_from_near_ties(weighted, tolerance):
    peer = need_module("sklearn.cluster").KMeans
    rules = replace(Rules.named("sklearn"), tolerance=tolerance)
    random, compared, emptied, stops = Random(0), 0, 0, set()
    for points, start in cases(300, 6, lattices=False):
        weights = [random.uniform(0.5, 2) for _ in points] if weighted else None
        run = list(steps(points, start, rules=rules, weights=weights))
        if near_a_tie(points, run):
            continue
        theirs = peer(len(start), init=start, n_init=1, algorithm="lloyd", tol=tolerance)
        theirs.fit(points, sample_weight=weights)
        ours = kmeans(points, initial=start, rules=rules, weights=weights)
        assert (list(ours.labels), ours.iterations) == (theirs.labels_.tolist(), theirs.n_iter_)
        assert ours.inertia == pytest.approx(theirs.inertia_)
        compared += 1
        emptied += len({model.nearest(point, start) for point in points}) < len(start)
        stops.add(ours.stop)
    assert compared > 270 and emptied > 20 and stops == {"converged", "tolerance"}


@pytest.mark.parametrize(
    "points, start",
    [([0, 0, 0, 4], [9, 4, 0]), ([0, 1, 5, 5], [0, 9, 10]), ([0, 1, 5, 1000], [0, 1, 1000])],
)
def test_scikit_learns_quirks_are_mirrored(points, start):
    theirs = need_module("sklearn.cluster").KMeans(3, init=[[x] for x in start], n_init=1)
    theirs.fit([[float(x)] for x in points])
    ours = kmeans(points, initial=start, rules="sklearn")
    assert (list(ours.labels), ours.iterations) == (theirs.labels_.tolist(), theirs.n_iter_)
    assert [x for (x,) in ours.centers] == pytest.approx(theirs.cluster_centers_.ravel())
