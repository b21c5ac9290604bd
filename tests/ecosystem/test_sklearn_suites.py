"""scikit-learn's own checks and tests, run from the installed package against our KMeans."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kmeans_ref import KMeans

from ..support import ROOT, need_module

sklearn = need_module("sklearn")
checks = need_module("sklearn.utils.estimator_checks")

FAILING_CHECKS = {
    "check_complex_data": "refused, in other words",
    "check_dtype_object": "a cell that is no number raises a KMeansError, not a TypeError",
    "check_estimators_empty_data_messages": "refused, in other words",
    "check_fit1d": "a flat list is read as points in one dimension",
}
FAILING_TESTS = {
    "test_float_precision": "centers are always doubles",
    "test_kmeans_init_auto_with_initial_centroids": "reads the private _n_init",
    "test_kmeans_verbose": "verbose prints other words",
    "test_kmeans_warns_less_centers_than_unique_points": "warns, in other words",
    "test_n_init_auto": "reads the private _n_init",
    "test_relocating_with_duplicates": "warns, in other words",
    "test_sample_weight_init": "calls the private _init_centroids",
    "test_sample_weight_zero": "calls the private _init_centroids",
    "test_warning_elkan_1_cluster": "algorithm changes nothing, so there is nothing to warn of",
    "test_warning_n_init_precomputed_centers": "given centers are run once, with no warning",
    "test_wrong_params": "refused, in other words",
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_the_estimator_checks_pass_but_for_the_stated_ones():
    results = checks.check_estimator(KMeans(), on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() == FAILING_CHECKS.keys(), failed
    assert sum(r["status"] == "passed" for r in results) >= 52


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "check_get_feature_names_out_error",
        "check_global_output_transform_pandas",
        "check_global_set_output_transform_polars",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_transformer_get_feature_names_out",
    ],
)
def test_the_checks_of_set_output_pass(name):
    need_module("pandas")
    need_module("polars")
    getattr(checks, name)("KMeans", KMeans(2))


@pytest.mark.slow
def test_the_tests_of_k_means_pass_but_for_the_stated_ones(tmp_path):
    suite = Path(sklearn.__file__).parent / "cluster" / "tests" / "test_k_means.py"
    options = ["-p", "tests.ecosystem.stand_in", "-p", "no:cacheprovider", "-rA", "--tb=no"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, suite],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    failed = re.findall(r"(?m)^(?:FAILED|ERROR) \S*::(\w+)", done.stdout)
    assert set(failed) == FAILING_TESTS.keys(), done.stdout
    assert len(re.findall(r"(?m)^PASSED ", done.stdout)) >= 110
