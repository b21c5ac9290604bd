"""Wrong answers that once passed, and right ones that once could not."""

import struct
from multiprocessing.pool import ThreadPool
from random import Random
from statistics import fmean

import pytest

from kmeans_ref import KMeansError, check
from kmeans_ref.cli.main import dispatch
from kmeans_ref.oracle import problem

RANDOM = Random(0)
LABELS = [j for j in range(3) for _ in range(1000)]
BLOBS = [RANDOM.gauss(20 * j, 1) for j in LABELS]
MEANS = [fmean(BLOBS[i : i + 1000]) for i in (0, 1000, 2000)]
FAR_PAIR = [1e11, 1.2e11]


@pytest.mark.parametrize(
    "labels", [[0] * 3000, range(3000), [2 * (j > 0) for j in LABELS], [j + 2 for j in LABELS]]
)
def test_labels_that_would_suit_another_k_do_not_pass(labels):
    report = check(BLOBS, labels=labels, allow_early=True)
    assert (report.verdict, report.ok) == ("undecided", False) and "give k" in str(report)


def test_the_same_labels_are_judged_once_k_is_given():
    assert check(BLOBS, labels=[0] * 3000, k=1)
    assert check(BLOBS, labels=[0] * 3000, k=3).verdict == "wrong"
    assert check(BLOBS, labels=[0, 2] * 1500).verdict == "wrong"  # whatever k was


def test_the_first_line_gives_n_and_k():
    assert str(check(BLOBS, labels=LABELS)) == "pass: the answer is right (n = 3,000, k = 3)"


def test_a_far_cluster_excuses_no_label_elsewhere():
    assert check(BLOBS + FAR_PAIR, labels=[*LABELS, 3, 3])
    report = check(BLOBS + FAR_PAIR, labels=[2, 2, 2, *LABELS[3:], 3, 3], allow_early=True)
    assert (report.verdict, report.ok) == ("wrong", False)


@pytest.mark.parametrize("labels", [None, [*LABELS, 3, 3, 4]])
def test_a_far_cluster_excuses_no_center_of_a_lone_point(labels):
    points, answer = [*BLOBS, *FAR_PAIR, 100], {"labels": labels, "precision": "float32"}
    assert check(points, centers=[*MEANS, 1.1e11, 100], **answer)
    assert check(points, centers=[*MEANS, 1.1e11, 160], **answer).verdict == "wrong"


def test_a_far_cluster_does_not_make_gross_errors_look_early():
    labels = [(j + 1) % 3 if i % 100 < 13 else j for i, j in enumerate(LABELS)]
    report = check([*BLOBS, 1e6, 1.2e6], labels=[*labels, 3, 3], allow_early=True)
    assert (report.verdict, report.ok) == ("wrong", False)
    assert report.moved < 0.15 and report.gain < 0.15 and report.drift > 1


def test_an_answer_with_most_clusters_empty_is_not_near_rest():
    assert check(BLOBS, labels=LABELS, k=6, allow_early=True)
    assert not check(BLOBS, labels=LABELS, k=7, allow_early=True)
    assert not check(BLOBS, labels=LABELS, k=100, allow_early=True)
    centers = [MEANS[0], fmean(BLOBS[1000:]), *[float("nan")] * 98]
    assert not check(BLOBS, centers=centers, allow_early=True)


def test_a_first_pass_that_is_far_from_rest_is_not_ok():
    report = check([0, 1, 4], centers=[2.5, 0], initial=[1, 0], allow_early=True)
    assert not report.ok and "after pass 1" in str(report)


def test_a_mistake_that_fits_only_by_chance_is_not_named():
    """The lower medians of the two clusters are 0 and 10 as well."""
    report = check([0, 2, 7, 10, 12, 17], centers=[0, 10], initial=[0, 10])
    assert report.causes == ("centers-never-move",)


def test_the_integer_tutorials_own_answer_is_integer_means():
    report = check([2, 4, 10, 12, 3, 20, 30, 11, 25, 23], centers=[7, 24], initial=[2, 16])
    assert not report.ok and report.causes == ("integer-means",)


@pytest.mark.parametrize("labels", [None, LABELS])
def test_centers_stored_as_float16_pass_at_that_precision(labels):
    points = [x + 0.37 for x in BLOBS]
    centers = list(struct.unpack("3e", struct.pack("3e", *(mean + 0.37 for mean in MEANS))))
    assert check(points, labels=labels, centers=centers, precision="float16")
    undeclared = check(points, labels=labels, centers=centers)
    assert undeclared.verdict == "imprecise"
    centers[1] += 0.125
    assert not check(points, labels=labels, centers=centers, precision="float16")


def test_a_start_on_a_file_too_large_to_load_is_refused_at_once(tmp_path):
    header = repr({"descr": "|u1", "fortran_order": False, "shape": (6_000_000, 4)}).encode()
    with open(tmp_path / "big.npy", "wb") as file:
        file.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header)
        file.truncate(file.tell() + 6_000_000 * 4)
    (tmp_path / "c.json").write_text('{"centers": [[0, 0, 0, 0]]}')
    with pytest.raises(KMeansError, match="cells"):
        dispatch(["check", f"{tmp_path}/big.npy", f"{tmp_path}/c.json", "--initial", "0,0,0,0"])


def test_a_multiprocessing_pool_gives_the_same_report(monkeypatch):
    monkeypatch.setattr(problem, "CHUNK", 1000)
    labels = [2, *LABELS[1:]]
    with ThreadPool(2) as pool:  # which has the `map` of every `multiprocessing.Pool`
        assert check(BLOBS, labels=labels, executor=pool) == check(BLOBS, labels=labels)
