"""The `vectors` command."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..api import kmeans
from ..clustering.stored import as_json
from ..oracle.cases import Case, Plan
from ..rules import PRESETS


def configure(parser: ArgumentParser) -> None:
    text = f"the preset that gives the answers: {', '.join(PRESETS)}"
    parser.add_argument("--rules", choices=PRESETS, default="default", metavar="NAME", help=text)


def run(args: Namespace) -> int:
    plan = Plan(rules=PRESETS[args.rules])
    cases = [_solved(plan, case) for case in plan.cases()]
    print(as_json({"format": 1, "rules": args.rules, "cases": cases}))
    return 0


def _solved(plan: Plan, case: Case) -> dict[str, object]:
    result = kmeans(case.points, initial=case.initial, rules=plan.rules or "default")
    search = plan.survey(case)
    return {
        "name": case.name,
        "points": case.points,
        "initial": case.initial,
        "labels": result.labels,
        "centers": [center.coords for center in result.centers],
        "inertia": result.inertia,
        "iterations": result.iterations,
        "stop": result.stop,
        "tie": search.met_tie,
        "empty": search.met_empty,
    }
