"""The known faults of the pinned scikit-learn and SciPy are found and shrunk. R has none."""

import pytest

from kmeans_ref import conformance

from ..support import ROOT, cli, need_module, need_program
from .peers import libraries


def judged(library, arguments, **options):
    need_module("sklearn" if library is libraries.scikit_learn else "scipy")
    return conformance(libraries.on_arrays(library, **arguments), **options)


@pytest.mark.parametrize(
    "library, arguments, case, verdict, kind, size",
    [
        (libraries.scikit_learn, {}, "offset/cancellation", "imprecise", "nearest", 5),
        (libraries.scikit_learn, {}, "stop/relative-tolerance", "early", "mean", 4),
        (libraries.scikit_learn, {}, "empty/labels-repeat", "wrong", "nearest", 4),
        (libraries.scikit_learn, {}, "empty/nothing-to-take", "wrong", "start", 4),
        (libraries.scipy_kmeans, {}, "stop/same-mean-distance", "early", "mean", 4),
        (libraries.scipy_kmeans2, {"passes": 100}, "offset/five-axes*", "imprecise", "note", 2),
    ],
)
def test_a_known_fault_is_found_and_shrunk(library, arguments, case, verdict, kind, size):
    smallest = judged(library, arguments, only=case).examples[0]
    assert smallest.verdict == verdict and kind in smallest.ruling.kinds
    assert len(smallest.case.points) <= size


def test_scikit_learn_is_wrong_only_where_a_cluster_empties_and_its_tolerance_is_named():
    outcome = judged(libraries.scikit_learn, {})
    assert {case.verdict for case in outcome.cases} == {"pass", "early", "imprecise", "wrong"}
    assert all(case.empties for case in outcome.cases if case.verdict == "wrong")
    assert all("offset/" in case.name for case in outcome.cases if case.verdict == "imprecise")
    assert set(outcome.causes) <= {"tolerance"}


def test_each_peer_passes_under_the_rules_that_mirror_it(tmp_path):
    assert judged(libraries.scikit_learn, {}, rules="sklearn")
    assert judged(libraries.scipy_kmeans2, {"passes": 10}, rules="scipy")
    adapter = (ROOT / "docs" / "adapters" / "adapter.R").read_text().replace("= 1000", "= 10")
    adapter = adapter.replace("list(labels", "list(iter = fit$iter, labels")
    adapter = adapter.replace('cat("labels"', 'cat("iterations", fit$iter, "\\nlabels"')
    (tmp_path / "ten.R").write_text(adapter)
    done = cli("test", "--rules", "r", "--", need_program("Rscript"), tmp_path / "ten.R")
    assert done.returncode == 0, done.stdout
