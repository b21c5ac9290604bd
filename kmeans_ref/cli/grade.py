"""The `grade` command."""

from __future__ import annotations

import csv
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from io import StringIO

from ..clustering.stored import as_json
from ..conformance.outcome import Outcome
from ..conformance.process import CannotRun
from ..conformance.run import run_plan
from ..files.labelled import defused
from ..files.replace import write_whole
from ..files.text import printable
from ..inputs import Progress
from ..lloyd import KMeansError
from .console import aligned, note, progress_bar
from .test import add_test_options, plan_and_subject, summary

HEADER = ("name", "verdict", "cause", "remarks")


def configure(parser: ArgumentParser) -> None:
    text = "the submissions; after them, -- COMMAND runs each as {program}, unless --call does"
    parser.add_argument("files", nargs="*", metavar="FILE", help=text)
    parser.add_argument(
        "--feedback", metavar="FOLDER", help="write a text for each, and grades.csv"
    )
    parser.set_defaults(tested=[])
    add_test_options(parser)


def run(args: Namespace) -> int:
    files, command = (args.files, args.tested) if args.files else (args.tested, [])
    command = command or ["{program}"]
    if not files:
        raise KMeansError('give the submissions, as in: grade *.py --call "kmeans(X, k)"')
    if not any("{program}" in word for word in command):
        raise KMeansError("the command after -- needs {program}, as in: -- python {program}")
    for file in files:
        if not os.path.exists(file):
            raise KMeansError(f"there is no file {file}")
    runs = [plan_and_subject(args, command, os.path.join(".", file)) for file in files]
    plan, _ = runs[0]  # the same for all, and it keeps its cases
    if args.feedback:
        os.makedirs(args.feedback, exist_ok=True)
    note("this is no sandbox: a submission can do all that you can")

    rows = [HEADER]
    entries: list[dict[str, object]] = []
    with progress_bar() as progress:
        for file, (_, subject), text in zip(files, runs, _text_names(files)):
            done = Progress("submissions", len(entries), len(runs))
            tick = progress and (lambda _: progress(done))  # noqa: B023
            try:
                outcome = run_plan(plan, subject, shrinks=bool(args.feedback), progress=tick)
            except CannotRun as error:
                if "{program}" not in command[0]:
                    raise
                outcome = Outcome((), False, notes=[printable(str(error))])
            verdict = "pass" if outcome.ok else "fail"
            rows.append((printable(file), verdict, outcome.reason, ", ".join(outcome.remarks)))
            entries.append({"name": file, **summary(outcome)})
            if args.feedback:
                report = f"{printable(file)}\n\n{outcome}\n"
                write_whole(os.path.join(args.feedback, text), report.encode())
                write_whole(os.path.join(args.feedback, "grades.csv"), _csv(rows))
    print(as_json({"submissions": entries}) if args.json else aligned(rows))
    return 0


def _text_names(files: Sequence[str]) -> list[str]:
    """A name for each one's feedback. Many files may be called kmeans.py, each in its folder."""
    common = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in files])
    names: dict[str, str] = {}
    for file in files:
        name = re.sub(r"[^\w.-]", "_", os.path.abspath(file)[len(common) :]).lstrip("_.")[-60:]
        while name.casefold() in names:
            name += f"-{len(names)}"
        names[name.casefold()] = f"{name}.txt"
    return list(names.values())


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(map(defused, row) for row in rows)
    return text.getvalue().encode()
