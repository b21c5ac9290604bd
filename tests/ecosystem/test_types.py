"""A caller's type checker accepts the documented uses, and catches slips."""

import re
import subprocess
import sys

import pytest

from ..support import ROOT, need_module

CALLER = """\
from concurrent.futures import ProcessPoolExecutor
import numpy as np
from distributed import Client
from kmeans_ref import KMeans, choose, kmeans, optimum

def use(client: Client, pool: ProcessPoolExecutor) -> None:
    X = np.zeros((9, 2))
    kmeans(X, 2, executor=client)
    kmeans(X, 2, executor=pool)
    choose(X, np.arange(2, 5), executor=client)
    for k in np.arange(2, 5):
        kmeans(X, k)
        optimum(X, k)
        KMeans(k)
    model = KMeans(2).set_output(transform="pandas").fit(X, sample_weight=2.0)
    print(model.labels_, model.cluster_centers_, model.inertia_, model.n_iter_)
    print(model.n_features_in_, model.feature_names_in_, model.get_feature_names_out())
    print(model.lables_)  # wrong
    kmeans(X, 2.5)  # wrong
    kmeans(X, 2, executor=4)  # wrong
"""


@pytest.mark.slow
def test_mypy_objects_to_the_wrong_lines_and_no_others(tmp_path):
    for name in ("mypy", "numpy", "distributed"):
        need_module(name)
    caller = tmp_path / "caller.py"
    caller.write_text(CALLER)
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path, caller]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    wrong = {i for i, line in enumerate(CALLER.splitlines(), 1) if line.endswith("# wrong")}
    found = set(map(int, re.findall(r"caller\.py:(\d+): error", done.stdout)))
    assert found == wrong, done.stdout
