"""The `vectors` command, which prints the test cases and their right answers as JSON."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..api import kmeans
from ..clustering.stored import as_json
from ..conformance.cases import Case, Plan
from ..rules import PRESETS


def configure(parser: ArgumentParser) -> None:
    text = f"the preset that gives the answers: {', '.join(PRESETS)}"
    parser.add_argument("--rules", choices=PRESETS, default="default", metavar="NAME", help=text)


def run(args: Namespace) -> int:
    cases = [_solved(case, args.rules) for case in Plan(rules=PRESETS[args.rules]).cases]
    print(as_json({"format": 1, "rules": args.rules, "cases": cases}))
    return 0


def _solved(case: Case, rules: str) -> dict[str, object]:
    result = kmeans(case.points, initial=case.initial, rules=rules)
    return {
        "name": case.name,
        "points": case.points,
        "initial": case.initial,
        **{key: getattr(result, key) for key in ("labels", "centers", "inertia", "iterations")},
        "stop": result.stop,
        "tie": case.course.tie,
        "empty": case.empties,
    }
