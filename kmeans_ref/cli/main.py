"""Pick a command, run it, and turn the outcome into an exit code.

A command is a module here with `configure(parser)` and `run(args) -> exit code`. Only the chosen
one is imported.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from contextlib import suppress
from importlib import import_module
from io import BytesIO, TextIOWrapper
from typing import NoReturn

from .. import __version__
from ..lloyd import KMeansError
from ..text import printable

COMMANDS = {  # what each does, and an example
    "fit": ("cluster the rows of a table", "shops.csv -k 3 --output labelled.csv"),
    "predict": ("label new rows from a stored result", "result.json new.csv --output labelled.csv"),
    "choose": ("compare values of k", "shops.csv --max-k 8 --standardize"),
    "check": ("judge another program's answer", "points.csv answer.json"),
    "test": ("judge a k-means program on hard cases", "-- ./my-kmeans"),
    "grade": ("judge each of many programs", 'class/*.py --call "kmeans(X, k)" --feedback out'),
    "vectors": ("print the test cases and their right answers as JSON", "> vectors.json"),
    "tutorial": ("run one of the two C++ tutorials", "plane"),
}
ABOUT = """k-means that decides exactly and rounds once.
Exit codes: 0 fine, 1 check or test found a fault, 2 bad input or usage.

commands:"""


class Parser(ArgumentParser):
    def __init__(self, program: str, description: str, example: str) -> None:
        epilog = f"example:\n  {program} {example}"
        super().__init__(
            program, None, description, epilog, formatter_class=RawDescriptionHelpFormatter
        )

    def error(self, message: str) -> NoReturn:
        """One line, in place of the whole usage."""
        raise KMeansError(f"{message}; see {self.prog} --help")


def main() -> NoReturn:
    _prepare()
    try:
        try:
            sys.exit(dispatch(sys.argv[1:]))
        finally:
            sys.stdout.flush()
    except KMeansError as error:
        _leave(2, str(error))
    except KeyboardInterrupt:
        _leave(130, "interrupted")
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        _leave(141)
    except OSError as error:
        _leave(2, f"{error.filename or 'cannot go on'}: {error.strerror or error}")
    except MemoryError:
        pass  # leaving this block frees what the run held
    _leave(2, "out of memory; use fewer rows or columns")


def dispatch(words: list[str]) -> int:
    program = _program()
    if not words:
        raise KMeansError(f"give a command: {', '.join(COMMANDS)}; see {program} --help")
    listing = "".join(f"\n  {name:<11}{summary}" for name, (summary, _) in COMMANDS.items())
    parser = Parser(program, ABOUT + listing, "fit shops.csv -k 3")
    parser.add_argument("--version", action="version", version=f"kmeans-ref {__version__}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of the above")
    name = parser.parse_args(words[:1]).command

    (summary, example), command = COMMANDS[name], import_module(f".{name}", __package__)
    parser = Parser(f"{program} {name}", f"{summary[0].upper()}{summary[1:]}.", example)
    command.configure(parser)
    parser.set_defaults(program=program)
    if name == "grade" and "--" in words:  # argparse would add what follows to the files
        end = words.index("--")
        parser.set_defaults(tested=words[end + 1 :])
        words = words[:end]
    return int(command.run(parser.parse_args(_with_initial_attached(words[1:]))))


def _prepare() -> None:
    """Settings of the whole process, which a library must leave alone."""
    if hasattr(gc, "set_threshold"):  # PyPy has none
        gc.set_threshold(1_000_000)  # a table is millions of objects, with no cycle among them
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before we started
            setattr(sys, name, TextIOWrapper(BytesIO()))
    if isinstance(sys.stdout, TextIOWrapper):  # a console may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    # Leave by an exception, which ends children and removes temporary files. `nohup` still works.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", None)):
        if ending and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))


def _program() -> str:
    """What to type to run this copy."""
    name = os.path.basename(sys.argv[0])
    if name == "__main__.py":
        return f"python -m {__name__.removesuffix('.cli.main')}"
    return f"python {name}" if name.endswith(".pyz") else "kmeans-ref"


def _with_initial_attached(words: list[str]) -> list[str]:
    """argparse would take the "-3,4;9,9" after --initial for an option."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == ["--initial"] and "--" not in attached:
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _leave(code: int, message: str = "") -> NoReturn:
    if message:
        with suppress(OSError):
            print(f"kmeans-ref: {printable(message)}", file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
