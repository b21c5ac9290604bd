"""The oracle is right both ways: it passes every right program, and fails every wrong one."""

import json
from dataclasses import replace

import pytest

from kmeans_ref.oracle.cases import Plan
from kmeans_ref.oracle.conformance import run_plan
from kmeans_ref.oracle.precision import Precision
from kmeans_ref.oracle.program import Program
from kmeans_ref.rules import PRESETS

from ..support import cli
from .variants import RIGHT, WRONG

PLANS = {
    "float32": Plan(precision=Precision("float32")),
    "six-digits": Plan(precision=Precision(significant=6)),
    "two-decimals": Plan(precision=Precision(digits=2)),
    "rounded-centers-only": Plan(precision=Precision(digits=3)),
    "homework": Plan(PRESETS["integer-tutorial"], points=10, dimensions=1, clusters=2),
}


def judged(variant, command):
    done = cli("test", "--json", *variant.options, "--", *command)
    assert done.stderr == ""
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_gets_no_alarm_on_any_of_20_seeds(name, tmp_path):
    command = RIGHT[name].build(tmp_path)
    code, result = judged(RIGHT[name], command)
    assert (code, result["ok"], result["causes"]) == (0, True, [])
    for seed in range(1, 20):  # only random/ depends on the seed, as test_cases.py shows
        plan = replace(PLANS.get(name, Plan()), only="random/*", seed=seed)
        outcome = run_plan(plan, Program(command, 60))
        assert outcome.ok, f"seed {seed}\n{outcome}"


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_fails_with_its_own_causes_and_a_small_input(name, tmp_path):
    variant = WRONG[name]
    code, result = judged(variant, variant.build(tmp_path))
    assert (code, result["ok"]) == (1, False)
    assert sorted(result["causes"]) == sorted(variant.causes)
    sizes = [len(case["points"]) for case in result["cases"] if "points" in case]
    if variant.source == "homework.cpp":
        assert set(sizes) == {10}
    else:
        assert min(sizes) <= {"ten-passes": 20, "twenty-passes": 60}.get(name, 5)
