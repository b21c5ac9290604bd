"""What `test` and `grade` share: their options, and building, running and judging one program."""

from __future__ import annotations

import os
import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from ..conformance.cases import LIMITS, MOST, PARTS, Plan
from ..conformance.outcome import Outcome
from ..conformance.replies import NotLoaded
from ..conformance.run import Function, run_plan
from ..conformance.trial import Subject
from ..inputs import Listener
from ..lloyd import KMeansError
from ..rules import PRESETS
from .judging import add_judging_options, declared_precision
from .reading import whole

WAYS = """

a Python file or notebook:  --call "kmeans(X, k)" -- student.py
one function of it:         --part assign --call "assign(X, C)" -- student.py
any program as written:     --centers "center: (.+)" -- ./a.out {k} {file}
the protocol:               -- ./my-kmeans
  It reads cases until its input ends: a line "n d k", then n points and k starting
  centers, one to a line. For each it prints "labels 0 0 1", "centers 1.5 2 7 5" or
  "error why", and then "end".

This is no sandbox: the program can do all that you can."""
MAX_TIMEOUT = 86_400  # This is a day, in seconds. A huge timeout would overflow the system's timer.
PATTERNS = {
    "labels": "the last n numbers",
    "centers": "the last k * d numbers",
    "groups": "the points in each of the last k matches",
}
# These options are passed to `Plan` unchanged, under the same names.
AS_GIVEN = (
    "strict",
    "forbid",
    "part",
    "optimal",
    "seeding",
    "integers",
    "no_empty",
    "only",
    "seed",
)


def add_program_options(parser: ArgumentParser) -> None:
    parser.description = f"{parser.description}{WAYS}"
    add = parser.add_argument
    add("--strict", action="store_true", help="also fail an early stop, rounding and another path")
    text = "also fail these remarks, as in: cap,empty-cluster"
    add("--forbid", action="extend", type=_words, default=[], metavar="REMARK,...", help=text)
    add("--own-start", action="store_true", help="it ignores the starting centers that it is given")
    add("--optimal", action="store_true", help="also demand the least inertia, from its own start")
    add("--seeding", action="store_true", help="judge its starting centers: are they k-means++?")
    add("--only", action="append", metavar="PATTERN", help="just these cases, such as 'ties/*'")
    add(
        "--seed", type=whole(0), default=0, metavar="N", help="for random/, and the draws of --call"
    )
    add("--timeout", type=float, default=10, metavar="S", help="seconds for a case (default: 10)")
    add("--json", action="store_true", help="print the verdicts as JSON")
    add = parser.add_argument_group("a program as it was written").add_argument
    add("--call", metavar="CODE", help="Python that sees k, points and initial, or arrays X and C")
    add("--part", choices=PARTS, help="--call is only this step; update also sees labels, or L")
    add("--build", metavar="COMMAND", help='run first, as in "g++ -O2 {program} -o {built}"')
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


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.MULTILINE)
    except re.error as error:
        raise ArgumentTypeError(f"this is no regular expression: {error}") from None


def _limit(most: int, text: str) -> int | range:
    """Read a limit such as "3", "2..10" or "2..". Its lower end may be at most `most`."""
    low, dots, high = text.partition("..")
    least = whole(1, most)(low or "1" if dots else text)
    return range(least, whole(least)(high or str(MOST)) + 1) if dots else least


def plan_of(args: Namespace, command: Sequence[str]) -> Plan:
    """Check that the options fit together, and turn them into a plan of the cases to run."""
    if not 0 < args.timeout <= MAX_TIMEOUT:
        raise KMeansError(f"--timeout is {args.timeout:g}; give seconds, above 0 and up to a day")
    is_called, is_printed = args.call is not None, bool(_patterns(args))
    if not is_printed and (args.input, args.separator) != (None, None):
        raise KMeansError("--input and --separator need --labels, --centers or --groups REGEX")
    if is_printed and (is_called or not command):
        raise KMeansError("a pattern reads the output of a command after --, without --call")
    if is_called and (len(command) > 1 or args.build is not None):
        raise KMeansError("--call takes one Python file after --, and no command or --build")
    if args.part and command and not is_called:
        raise KMeansError('--part judges one Python function; add --call, as in "assign(X, C)"')

    own_start = args.own_start or args.optimal
    if is_called:
        from ..conformance.call import has_own_start

        own_start |= has_own_start(args.call) and not args.part
    elif is_printed:
        own_start |= not any("{initial}" in word for word in (args.input or "", *command))
    elif not command and own_start and args.rules not in (None, "default", "exact"):
        raise KMeansError(f"--rules {args.rules} picks no start of its own; name a program")
    options = {name: getattr(args, name) for name in (*AS_GIVEN, *LIMITS)}
    return Plan(PRESETS.get(args.rules), declared_precision(args), own_start=own_start, **options)


def judged(
    args: Namespace,
    plan: Plan,
    command: Sequence[str],
    program: str = "",
    shrinks: bool = True,
    progress: Listener | None = None,
) -> Outcome:
    """Build, load and judge one program. `program` takes the place of {program}."""
    if not command and args.call is None:  # With no program named, we test ourselves in-process.
        return run_plan(plan, Function(plan.answer, plan.whole_numbers), progress=progress)

    with TemporaryDirectory() as folder:
        build = _split(args.build or "")
        files = {"program": program, "built": os.path.join(folder, "kmeans-built")}
        try:
            if build:
                from ..conformance.process import run_build

                run_build(_filled(build, files))
            subject = _subject(args, plan, command, files, folder)
            outcome = run_plan(plan, subject, shrinks=shrinks, progress=progress)
        except NotLoaded as error:
            return Outcome((), False, not_loaded=str(error), not_run=len(plan.cases))

    if not build:
        return outcome
    # The folder is gone, so the line that runs a case again has to build the program anew.
    first = shlex.join(_filled(build, files))
    return replace(
        outcome, again=lambda case: f"{first} && {subject.again(case)}".replace(folder, ".")
    )


def _subject(
    args: Namespace, plan: Plan, command: Sequence[str], files: dict[str, str], folder: str
) -> Subject:
    """Wrap the program for the way in which it is run: called, as written, or by the protocol.

    Each way is imported only when it is used, since not every Python can start a process.
    """
    if args.call is not None:
        from ..conformance.call import Call

        return Call.of(args.call, "".join(_filled(command, files)), plan, args.timeout, folder)
    if patterns := _patterns(args):
        from ..conformance.patterns import Printer

        template = "{points}" if args.input is None else args.input
        separator = (args.separator or " ").replace("\\t", "\t")
        return Printer(command, args.timeout, patterns, template, separator, files)
    from ..conformance.protocol import Program

    return Program(_filled(command, files), args.timeout)


def _patterns(args: Namespace) -> dict[str, re.Pattern[str]]:
    return {name: getattr(args, name) for name in PATTERNS if getattr(args, name)}


def _split(command: str) -> list[str]:
    """The words of a command. On Windows, a backslash is part of a path."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise KMeansError(f"--build is no command: {error}") from None


def _filled(words: Sequence[str], files: dict[str, str]) -> list[str]:
    return [re.sub(r"\{(program|built)\}", lambda field: files[field[1]], word) for word in words]


def summary(outcome: Outcome) -> dict[str, object]:
    return {key: getattr(outcome, key) for key in ("ok", "not_loaded", "causes", "part", "remarks")}
