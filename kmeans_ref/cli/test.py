"""The `test` command."""

from __future__ import annotations

import shlex
import signal
import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from ..clustering.stored import as_json
from ..lloyd import KMeansError
from ..oracle.cases import LIMITS, Case, Plan
from ..oracle.conformance import call, run_plan, this_copy
from ..oracle.outcome import Outcome
from ..oracle.program import Program
from ..oracle.protocol import encode
from ..oracle.trial import Subject, Trial
from ..rules import PRESETS
from .judging import add_judging_options, declared_precision
from .reading import whole

PROTOCOL = """
The program reads cases until its input ends: a line "n d k", then n points and k
starting centers, one to a line. For each case it prints any of these, and "end":
  labels 0 0 1
  centers 1.5 2 7 5
  inertia 0.5
  error why it refuses the case
"""
MAX_TIMEOUT = 86_400
AS_GIVEN = ("optimal", "integers", *LIMITS, "no_empty", "only", "seed")  # options that a Plan takes


def configure(parser: ArgumentParser) -> None:
    parser.description = f"{parser.description}\n{PROTOCOL}"
    add = parser.add_argument
    add("tested", nargs="*", metavar="-- PROGRAM ARGS", help="what to run (default: this copy)")
    add("--own-start", action="store_true", help="it picks its own starting centers")
    add("--optimal", action="store_true", help="also demand the least inertia, from its own start")
    add("--only", metavar="PATTERN", help="run just these cases, such as 'ties/*' or 'extreme/*'")
    add("--seed", type=whole(0), default=0, metavar="N", help="for the cases in random/")
    add("--timeout", type=float, default=10, metavar="S", help="seconds for a case (default: 10)")
    add("--json", action="store_true", help="print the verdicts as JSON")
    add_judging_options(parser)
    add = parser.add_argument_group("what the program can take").add_argument
    add("--integers", action="store_true", help="whole numbers whose sums fit in a 32-bit int")
    for name, most in LIMITS.items():
        letter = "K" if name == "clusters" else "N" if name == "points" else "D"
        add(f"--{name}", type=whole(1, most), metavar=letter, help=f"exactly {letter} {name}")
    add("--no-empty", action="store_true", help="no case in which a cluster can be empty")


def run(args: Namespace) -> int:
    if not 0 < args.timeout <= MAX_TIMEOUT:
        raise KMeansError(f"--timeout is {args.timeout:g}; give seconds, above 0 and up to a day")
    plan = Plan(
        rules=PRESETS.get(args.rules),
        precision=declared_precision(args),
        own_start=args.own_start or args.optimal,
        **{name: getattr(args, name) for name in AS_GIVEN},
    )
    subject: Subject = Program(args.tested, args.timeout)
    if not args.tested:
        if plan.own_start and args.rules not in (None, "default", "exact"):
            raise KMeansError(f"--rules {args.rules} picks no start of its own; name a program")
        subject = partial(call, partial(this_copy, plan), plan)
    for name in ("SIGTERM", "SIGHUP"):  # leave by an exception, which ends the program too
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    outcome = run_plan(plan, subject)
    print(_as_json(outcome) if args.json else outcome.summary(partial(_replays, args.tested)))
    return 0 if outcome.ok else 1


def _replays(command: list[str], case: Case) -> list[str]:
    """A shell command that gives the program this very input."""
    text = encode(case).replace("\n", "\\n")
    return [f"printf '{text}' | {shlex.join(command)}"] if command else []


def _as_json(outcome: Outcome) -> str:
    shrunk = {trial.name: trial for trial in outcome.examples}
    cases = [_entry(trial, shrunk.get(trial.name)) for trial in outcome.cases]
    parts = {"ok": outcome.ok, "causes": outcome.causes, "not_run": outcome.not_run}
    return as_json({**parts, "cases": cases})


def _entry(trial: Trial, shrunk: Trial | None) -> dict[str, object]:
    entry: dict[str, object] = {"name": trial.name, "verdict": trial.verdict, "ok": trial.ok}
    if trial.verdict != "pass":
        entry["findings"] = [finding.text for finding in (shrunk or trial).ruling.findings]
    if shrunk:
        entry.update(points=shrunk.case.points, initial=shrunk.case.initial)
    return entry
