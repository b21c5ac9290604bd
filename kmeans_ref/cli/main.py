"""Pick a command, run it, and turn the outcome into an exit code.

A command is a module here with `configure(parser)` and `run(args) -> exit code`. Only the chosen
one is imported.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import NoReturn

from ..inputs import KMeansError

COMMANDS = {
    "fit": "cluster the rows of a table",
    "predict": "label new rows from a stored result",
    "choose": "compare values of k",
    "check": "judge another program's answer",
    "test": "judge a k-means program on hard cases",
    "vectors": "print the test cases and their right answers as JSON",
    "tutorial": "run one of the two C++ tutorials",
}


def main() -> NoReturn:
    parser = ArgumentParser(prog="kmeans-ref")
    commands = parser.add_subparsers(required=True, dest="command")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if sys.argv[1:2] == [name]:
            module = import_module(f".{name}", __package__)
            module.configure(command)
    args = parser.parse_args()
    try:
        sys.exit(module.run(args))
    except KMeansError as error:
        print(f"kmeans-ref: {error}", file=sys.stderr)
        sys.exit(2)
