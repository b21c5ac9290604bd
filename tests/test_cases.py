"""Known hard cases, and faults reported against other libraries."""

import json

import pytest

from kmeans_ref import KMeansError, kmeans

from .support import DATA

CASES = json.loads((DATA / "cases.json").read_text().replace('"NaN"', "NaN"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_case_gives_its_expected_values(case):
    options = {key: case[key] for key in ("k", "initial", "rules", "weights") if key in case}
    if case["expect"] == "error":
        with pytest.raises(KMeansError):
            kmeans(case["points"], **options)
        return
    result = kmeans(case["points"], **options)
    found = {
        "labels": list(result.labels),
        "centers": [list(center) for center in result.centers],
        "centers_sorted": sorted(list(center) for center in result.centers),
        "iterations": result.iterations,
        "inertia": result.inertia,
        "stop": result.stop,
    }
    assert {key: found[key] for key in case["expect"]} == case["expect"]
