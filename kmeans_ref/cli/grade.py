"""The `grade` command, which runs `test` on each of many programs and tabulates the verdicts."""

from __future__ import annotations

import csv
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from io import StringIO
from math import floor
from pathlib import Path

from ..clustering.stored import as_json
from ..conformance.outcome import Outcome
from ..conformance.process import CannotRun
from ..disk import write_whole
from ..files.labelled import defused
from ..inputs import Progress
from ..lloyd import KMeansError
from ..text import aligned, printable
from .console import note, progress_bar
from .programs import add_program_options, judged, plan_of, summary

HEADER = ("name", "verdict", "cause", "remarks")
PYTHON = (".py", ".ipynb")
LONGEST_NAME = 60  # Even at four bytes a letter, a feedback file's name then fits in 255 bytes.


def configure(parser: ArgumentParser) -> None:
    text = "files, or a folder; after them, -- COMMAND runs each as {program}, unless --call does"
    parser.add_argument("files", nargs="*", metavar="FILE", help=text)
    parser.add_argument(
        "--feedback", metavar="FOLDER", help="write a text for each, and grades.csv"
    )
    parser.set_defaults(tested=[])
    add_program_options(parser)


def run(args: Namespace) -> int:
    given, command = (args.files, args.tested) if args.files else (args.tested, [])
    command = command or ["{built}" if args.build else "{program}"]
    if not any("{program}" in word for word in (args.build or "", *command)):
        raise KMeansError("the command after --, or --build, needs {program}: -- python {program}")
    plan = plan_of(args, command)
    files = [file for name in given for file in _submissions(args, name)]
    if not files:
        raise KMeansError('give the submissions, as in: grade *.py --call "kmeans(X, k)"')
    if args.feedback:
        os.makedirs(args.feedback, exist_ok=True)
    note("this is no sandbox: a submission can do all that you can")

    families = [] if plan.seeding else sorted({case.family for case in plan.cases})
    rows: list[Sequence[str]] = [(*HEADER, *families)]
    entries: list[dict[str, object]] = []
    with progress_bar() as progress:
        for file, text in zip(files, _text_names(files)):
            done = Progress("submissions", len(entries), len(files))
            tick = progress and (lambda _: progress(done))  # noqa: B023
            try:
                program = os.path.join(".", file)
                outcome = judged(args, plan, command, program, bool(args.feedback), tick)
            except CannotRun as error:
                if "{program}" not in command[0]:  # The fault is in the command, not this file.
                    raise
                outcome = Outcome((), False, not_loaded=str(error))
            rows.append(_row(file, outcome, families))
            entries.append({"name": file, **summary(outcome)})
            if args.feedback:
                report = f"{printable(file)}\n\n{outcome}\n"
                write_whole(os.path.join(args.feedback, text), report.encode())
                write_whole(os.path.join(args.feedback, "grades.csv"), _csv(rows))
    table = "\n".join(aligned([row[: len(HEADER)] for row in rows]))
    print(as_json({"submissions": entries}) if args.json else table)
    return 0


def _submissions(args: Namespace, name: str) -> list[str]:
    """The submissions that a name stands for. Under --call or --build, a folder is searched."""
    if not os.path.exists(name):
        raise KMeansError(f"there is no file {name}")
    if not os.path.isdir(name) or (args.call is None and args.build is None):
        return [name]
    feedback = Path(args.feedback or os.devnull).resolve()
    return [
        str(path)
        for path in sorted(Path(name).rglob("*"))
        if path.is_file()
        and (args.call is None or path.suffix.lower() in PYTHON)
        and not any(part.startswith((".", "__")) for part in path.relative_to(name).parts)
        and feedback not in path.resolve().parents
    ]


def _row(file: str, outcome: Outcome, families: Sequence[str]) -> list[str]:
    """One row of grades.csv. Shares are rounded down, so only a full pass shows as 1."""
    verdict = "not loaded" if outcome.not_loaded else "pass" if outcome.ok else "fail"
    shares = {name: f"{floor(100 * share) / 100:g}" for name, share in outcome.shares.items()}
    texts = [printable(file), verdict, outcome.reason, ", ".join(outcome.remarks)]
    return texts + [shares.get(name, "") for name in families]


def _text_names(files: Sequence[str]) -> list[str]:
    """Name each submission's feedback file after its path, since many may be called kmeans.py."""
    common = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in files])
    names: dict[str, str] = {}
    for file in files:
        name = re.sub(r"[^\w.-]", "_", os.path.abspath(file)[len(common) :])
        name = name.lstrip("_.")[-LONGEST_NAME:]
        while name.casefold() in names:
            name += f"-{len(names)}"
        names[name.casefold()] = f"{name}.txt"
    return list(names.values())


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(map(defused, row) for row in rows)
    return text.getvalue().encode()
