"""Programs on the protocol: every right one passes, and every wrong one fails, with its cause."""

import json
from dataclasses import replace

import pytest

from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.protocol import Program
from kmeans_ref.conformance.run import run_plan
from kmeans_ref.oracle.precision import Precision
from kmeans_ref.rules import PRESETS

from ..support import cli
from .variants import REMARKED, RIGHT, WRONG

pytestmark = pytest.mark.slow
PLANS = {
    "float32": Plan(precision=Precision("float32")),
    "six-digits": Plan(precision=Precision(significant=6)),
    "two-decimals": Plan(precision=Precision(digits=2)),
    "rounded-centers-only": Plan(precision=Precision(digits=3)),
    "homework": Plan(PRESETS["integer-tutorial"], points=10, dimensions=1, clusters=2),
}


def judged(variant, command, *options):
    done = cli("test", "--json", *options, *variant.options, "--", *command)
    result = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0 if result["ok"] else 1, "")
    return result


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_gets_no_alarm_even_when_strict(name, tmp_path):
    command = RIGHT[name].build(tmp_path)
    result = judged(RIGHT[name], command, "--strict")
    assert (result["ok"], result["causes"]) == (True, [])
    for seed in (1, 2):  # only random/ depends on the seed, as test_cases.py shows
        plan = replace(PLANS.get(name, Plan()), only="random/*", seed=seed, strict=True)
        outcome = run_plan(plan, Program(command, 60))
        assert outcome.ok, f"seed {seed}\n{outcome}"


@pytest.mark.parametrize("name", REMARKED)
def test_a_habit_passes_with_its_remark_and_fails_when_strict(name, tmp_path):
    remark, only, variant = REMARKED[name]
    command = variant.build(tmp_path)
    result = judged(variant, command)
    assert result["ok"] and remark in result["remarks"]
    result = judged(variant, command, "--strict", "--only", only)
    assert (result["ok"], result["causes"]) == (False, list(variant.causes))


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_program_fails_with_its_own_causes_and_a_small_input(name, tmp_path):
    variant = WRONG[name]
    result = judged(variant, variant.build(tmp_path))
    assert (result["ok"], sorted(result["causes"])) == (False, sorted(variant.causes))
    sizes = [len(case["points"]) for case in result["cases"] if "points" in case]
    assert min(sizes) == 10 if variant.source == "homework.cpp" else min(sizes) <= 6
