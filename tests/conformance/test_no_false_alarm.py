"""A right program passes on every run, whatever it draws. Set KMEANS_REF_RUNS=50 for 50 of each."""

import os

import pytest

from kmeans_ref.conformance.cases import Plan
from kmeans_ref.conformance.run import Function, run_plan

from .student import STARTS, student

RUNS = int(os.environ.get("KMEANS_REF_RUNS", "3"))
GIVES = (["labels"], ["centers"], ["labels", "centers"])
HABITS = (
    "none",
    "allclose",
    "tolerance",
    "ten-passes",
    "expanded",
    "four-decimals",
    "needs-room",
    "nan",
    "refuses-empty",
    "draws-again",
    "allclose draws-again",
    "nan ten-passes",
)
OWN = Plan(own_start=True)


@pytest.mark.slow
@pytest.mark.parametrize("start", [start for start in STARTS if start != "given"])
@pytest.mark.parametrize("habits", HABITS)
def test_a_right_program_passes_on_every_run(habits, start):
    alarms = []
    for seed in range(RUNS):
        gives = GIVES[seed % len(GIVES)]
        function = student(*habits.split(), start=start, seed=seed, gives=gives)
        outcome = run_plan(OWN, Function(function, integers=False), shrinks=False)
        if not outcome.ok:
            alarms.append(f"With seed {seed}, giving {' and '.join(gives)}:\n{outcome}")
    assert not alarms, "\n\n".join([f"{len(alarms)} of {RUNS} runs failed.", *alarms])
