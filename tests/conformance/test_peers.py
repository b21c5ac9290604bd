"""Real libraries pass, and their known weaknesses are found as remarks."""

import json

import pytest

from ..support import ROOT, cli, need_module, need_program
from .peers.__main__ import r_default
from .peers.libraries import SCIPY, SKLEARN

pytestmark = pytest.mark.slow
FROM_START = SKLEARN + "KMeans(k, init=C).fit(X)"
KMEANS2 = SCIPY + "kmeans2(X, C, minit='matrix')"


def judged(code, *options):
    need_module("sklearn" if "sklearn" in code else "scipy")
    return json.loads(cli("test", "--json", "--call", code, *options).stdout)


@pytest.mark.parametrize(
    "code, remarks, cases",
    [
        (
            FROM_START,
            {"tolerance", "cancellation"},
            {"offset/cancellation", "stop/relative-tolerance", "empty/labels-repeat"},
        ),
        (SKLEARN + "KMeans(k, random_state=0).fit(X)", set(), set()),
        (SCIPY + "kmeans(X, C)[0]", set(), {"stop/same-mean-distance"}),
        (KMEANS2, {"cap", "cancellation"}, {"offset/five-axes"}),
    ],
)
def test_a_library_passes_and_its_known_weaknesses_are_found(code, remarks, cases):
    result = judged(code)
    assert result["ok"] and remarks <= {*result["remarks"]}
    assert cases <= {case["name"] for case in result["cases"] if case["verdict"] != "pass"}


def test_under_strict_a_weakness_fails_and_is_shrunk():
    result = judged(FROM_START, "--strict", "--only", "stop/relative-tolerance")
    (case,) = result["cases"]
    assert not case["ok"] and result["remarks"] == ["tolerance"] and len(case["points"]) <= 4
    assert "the run is not over" in case["findings"][-1]


def test_the_default_of_r_passes_with_a_remark(tmp_path):
    done = cli("test", "--json", "--", need_program("Rscript"), r_default(tmp_path))
    result = json.loads(done.stdout)
    assert result["ok"] and "other-path" in result["remarks"]


def test_each_peer_passes_under_the_rules_that_mirror_it(tmp_path):
    assert judged(FROM_START, "--rules", "sklearn")["ok"]
    assert judged(KMEANS2, "--rules", "scipy")["ok"]
    adapter = (ROOT / "docs" / "adapters" / "adapter.R").read_text().replace("= 1000", "= 10")
    adapter = adapter.replace("list(labels", "list(iter = fit$iter, labels")
    adapter = adapter.replace('cat("labels"', 'cat("iterations", fit$iter, "\\nlabels"')
    (tmp_path / "ten.R").write_text(adapter)
    done = cli("test", "--rules", "r", "--", need_program("Rscript"), tmp_path / "ten.R")
    assert done.returncode == 0, done.stdout
