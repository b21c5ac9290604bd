"""The `test` command, and the options that `grade` shares with it."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from functools import partial

from ..clustering.stored import as_json
from ..conformance.cases import LIMITS, Plan
from ..conformance.outcome import Outcome
from ..conformance.run import Function, run_plan
from ..conformance.trial import Subject, Trial
from ..lloyd import KMeansError
from ..rules import PRESETS
from .console import progress_bar
from .judging import add_judging_options, declared_precision
from .reading import whole

WAYS = """

Python as written:       --call "kmeans(X, k)" -- student.py
any program as written:  --centers "center: (.+)" -- ./a.out {k} {file}
the protocol:            -- ./my-kmeans
  It reads cases until its input ends: a line "n d k", then n points and k starting
  centers, one to a line. For each it prints "labels 0 0 1", "centers 1.5 2 7 5" or
  "error why", and then "end".

This is no sandbox: the program can do all that you can."""
MAX_TIMEOUT = 86_400
PATTERNS = {
    "labels": "the last n numbers",
    "centers": "the last k * d numbers",
    "groups": "the points in each of the last k matches",
}
AS_GIVEN = ("strict", "optimal", "seeding", "integers", *LIMITS, "no_empty", "only", "seed")


def configure(parser: ArgumentParser) -> None:
    text = "what to run (default: this copy)"
    parser.add_argument("tested", nargs="*", metavar="-- PROGRAM ARGS", help=text)
    add_test_options(parser)


def add_test_options(parser: ArgumentParser) -> None:
    parser.description = f"{parser.description}{WAYS}"
    add = parser.add_argument
    add("--strict", action="store_true", help="also fail an early stop, rounding and another path")
    add("--own-start", action="store_true", help="it ignores the starting centers that it is given")
    add("--optimal", action="store_true", help="also demand the least inertia, from its own start")
    add("--seeding", action="store_true", help="judge its starting centers: are they k-means++?")
    add("--only", action="append", metavar="PATTERN", help="just these cases, such as 'ties/*'")
    add("--seed", type=whole(0), default=0, metavar="N", help="for the cases in random/")
    add("--timeout", type=float, default=10, metavar="S", help="seconds for a case (default: 10)")
    add("--json", action="store_true", help="print the verdicts as JSON")
    add = parser.add_argument_group("a program as it was written").add_argument
    add("--call", metavar="CODE", help="Python that sees k, points and initial, or arrays X and C")
    for name, text in PATTERNS.items():
        add(f"--{name}", type=_pattern, metavar="REGEX", help=f"{text} that this captures")
    add("--input", metavar="TEMPLATE", help=r"with {n} {d} {k} {points} {initial} \n ({points})")
    add("--separator", metavar="TEXT", help="between the numbers of a point (default: a space)")
    add_judging_options(parser)
    add = parser.add_argument_group("what the program can take").add_argument
    add("--integers", action="store_true", help="whole numbers whose sums fit in a 32-bit int")
    for name, most in LIMITS.items():
        add(f"--{name}", type=partial(_limit, most), metavar="N", help="exactly N, or as in 2..10")
    add("--no-empty", action="store_true", help="no case in which a cluster can be empty")


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.MULTILINE)
    except re.error as error:
        raise ArgumentTypeError(f"this is no regular expression: {error}") from None


def _limit(most: int, text: str) -> int | range:
    low, dots, high = text.partition("..")
    least = whole(1, most)(low or "1" if dots else text)
    return range(least, whole(least)(high) + 1) if dots else least


def plan_and_subject(
    args: Namespace, command: Sequence[str], program: str = ""
) -> tuple[Plan, Subject]:
    """What the options ask for. `program` takes the place of {program} in the command."""
    if not 0 < args.timeout <= MAX_TIMEOUT:
        raise KMeansError(f"--timeout is {args.timeout:g}; give seconds, above 0 and up to a day")
    patterns = {name: getattr(args, name) for name in PATTERNS if getattr(args, name)}
    if not patterns and (args.input, args.separator) != (None, None):
        raise KMeansError("--input and --separator need --labels, --centers or --groups REGEX")
    if patterns and (args.call is not None or not command):
        raise KMeansError(
            "a pattern reads the output of a command after --, and goes without --call"
        )
    options = {name: getattr(args, name) for name in AS_GIVEN}
    posed = partial(Plan, PRESETS.get(args.rules), declared_precision(args), **options)
    own_start = args.own_start or args.optimal
    words = [word.replace("{program}", program) if program else word for word in command]

    # Each way is imported when it is used, since the self-test must run where no process can.
    if args.call is not None:
        from ..conformance.call import Call

        if len(words) > 1:
            raise KMeansError("--call takes one Python file after --, not a command")
        call = Call.of(args.call, "".join(words), posed().whole_numbers, args.timeout)
        return posed(own_start=own_start or call.own_start), call
    if patterns:
        from ..conformance.patterns import Printer

        template = "{points}" if args.input is None else args.input
        separator = (args.separator or " ").replace("\\t", "\t")
        printer = Printer(command, args.timeout, patterns, template, separator, program)
        return posed(own_start=own_start or printer.own_start), printer
    plan = posed(own_start=own_start)
    if command:
        from ..conformance.protocol import Program

        return plan, Program(words, args.timeout)
    if own_start and args.rules not in (None, "default", "exact"):
        raise KMeansError(f"--rules {args.rules} picks no start of its own; name a program")
    return plan, Function(plan.answer, plan.whole_numbers)


def run(args: Namespace) -> int:
    plan, subject = plan_and_subject(args, args.tested)
    with progress_bar() as progress:
        outcome = run_plan(plan, subject, progress=progress)
    shrunk = {trial.name: trial for trial in outcome.examples}
    cases = [_entry(trial, shrunk.get(trial.name)) for trial in outcome.cases]
    parts = {**summary(outcome), "not_run": outcome.not_run, "cases": cases}
    print(as_json(parts) if args.json else outcome)
    return 0 if outcome.ok else 1


def summary(outcome: Outcome) -> dict[str, object]:
    return {key: getattr(outcome, key) for key in ("ok", "causes", "part", "remarks")}


def _entry(trial: Trial, shrunk: Trial | None) -> dict[str, object]:
    entry: dict[str, object] = {"name": trial.name, "verdict": trial.verdict, "ok": trial.ok}
    if trial.verdict != "pass":
        entry["findings"] = (shrunk or trial).findings
    if shrunk:
        entry.update(points=shrunk.case.points, initial=shrunk.case.initial)
    return entry
