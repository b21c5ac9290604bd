"""The `test` command, which runs one k-means program on hard cases and judges its answers."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from xml.etree.ElementTree import Element, SubElement, tostring

from ..clustering.stored import as_json
from ..conformance.outcome import Outcome
from ..conformance.trial import Trial
from ..disk import check_target, write_whole
from ..lloyd import KMeansError
from ..text import printable
from .console import progress_bar
from .programs import add_program_options, judged, plan_of, summary


def configure(parser: ArgumentParser) -> None:
    text = "what to run (default: this copy)"
    parser.add_argument("tested", nargs="*", metavar="-- PROGRAM ARGS", help=text)
    parser.add_argument("--junit", metavar="FILE", help="also write the result as JUnit XML")
    add_program_options(parser)


def run(args: Namespace) -> int:
    command = args.tested or (["{built}"] if args.build else [])
    plan = plan_of(args, command)
    if any("{program}" in word for word in (args.build or "", *command)):
        raise KMeansError("{program} is for grade, which has many files; name the file itself")
    if args.call is not None and command and not os.path.exists(command[0]):
        raise KMeansError(f"there is no file {command[0]}")
    if args.junit:
        check_target(args.junit)
    with progress_bar() as progress:
        outcome = judged(args, plan, command, progress=progress)
    if args.junit:
        write_whole(args.junit, _junit(outcome))
    shrunk = {trial.name: trial for trial in outcome.examples}
    cases = (_entry(trial, shrunk.get(trial.name)) for trial in outcome.cases)
    if args.json:
        print(as_json({**summary(outcome), "not_run": outcome.not_run, "cases": list(cases)}))
    else:
        print(outcome)
    return 0 if outcome.ok else 1


def _entry(trial: Trial, shrunk: Trial | None) -> dict[str, object]:
    entry: dict[str, object] = {"name": trial.name, "verdict": trial.verdict, "ok": trial.ok}
    if trial.verdict != "pass":
        entry["findings"] = (shrunk or trial).findings
    if shrunk:
        entry.update(points=shrunk.case.points, initial=shrunk.case.initial)
    return entry


def _junit(outcome: Outcome) -> bytes:
    """Write JUnit XML with one test for each family of cases.

    If the families do not show the overall verdict, as when the program did not load, a test named
    "all" is added that does.
    """
    passed = {name: share == 1 for name, share in outcome.shares.items()}
    if not passed or all(passed.values()) != outcome.ok:
        passed["all"] = outcome.ok
    # XML cannot hold control characters at all, so they are spelled out.
    report = "\n".join(map(printable, str(outcome).split("\n")))
    failed = str(sum(not ok for ok in passed.values()))
    counts = {
        "failures": "0",
        "errors": "0",
        "errors" if outcome.not_loaded else "failures": failed,
    }
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", counts, name="kmeans-ref", tests=str(len(passed)))
    for name, ok in passed.items():
        test = SubElement(suite, "testcase", classname="kmeans-ref", name=name)
        if not ok:
            kind = "error" if outcome.not_loaded else "failure"
            SubElement(test, kind, message=report).text = report
    xml: bytes = tostring(root, "utf-8", xml_declaration=True)
    return xml + b"\n"
