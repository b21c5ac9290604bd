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

BAD_INPUT = 2  # This is the exit code that argparse also gives for bad usage.
SIGNALLED = 128  # By the custom of shells, a signal gives this exit code plus the signal's number.
INTERRUPTED, PIPE_CLOSED = SIGNALLED + 2, SIGNALLED + 13  # SIGINT is 2, and SIGPIPE is 13.
# A table is millions of objects with no cycles among them, so collecting garbage often would only
# waste time. We collect after this many new objects.
GC_THRESHOLD = 1_000_000


class Parser(ArgumentParser):
    def __init__(self, program: str, description: str, example: str) -> None:
        epilog = f"example:\n  {program} {example}"
        super().__init__(
            program, None, description, epilog, formatter_class=RawDescriptionHelpFormatter
        )

    def error(self, message: str) -> NoReturn:
        """Report bad usage in one line, where argparse would print the whole usage."""
        raise KMeansError(f"{message}; see {self.prog} --help")


def main() -> NoReturn:
    _prepare()
    try:
        try:
            sys.exit(dispatch(sys.argv[1:]))
        finally:
            sys.stdout.flush()
    except KMeansError as error:
        _leave(BAD_INPUT, str(error))
    except KeyboardInterrupt:
        _leave(INTERRUPTED, "interrupted")
    except BrokenPipeError:  # Whatever reads our output has stopped, as `head` does.
        _leave(PIPE_CLOSED)
    except OSError as error:
        _leave(BAD_INPUT, f"{error.filename or 'cannot go on'}: {error.strerror or error}")
    except MemoryError:
        pass  # We report this below, since the run's memory is freed only when this block ends.
    _leave(BAD_INPUT, "out of memory; use fewer rows or columns")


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
    if name == "grade" and "--" in words:  # argparse would take the words after -- for more files.
        end = words.index("--")
        parser.set_defaults(tested=words[end + 1 :])
        words = words[:end]
    return int(command.run(parser.parse_args(_with_initial_attached(words[1:]))))


def _prepare() -> None:
    """Change the settings that affect the whole process. The library itself never does so."""
    if hasattr(gc, "set_threshold"):  # PyPy lacks this function.
        gc.set_threshold(GC_THRESHOLD)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The stream was closed before we started.
            setattr(sys, name, TextIOWrapper(BytesIO()))
    if isinstance(sys.stdout, TextIOWrapper):  # A console may be unable to show some letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    # When asked to end, raise SystemExit, so that child processes and temporary files are cleaned
    # up. A signal that is being ignored, as under `nohup`, stays ignored.
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", None)):
        if ending and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(SIGNALLED + number))


def _program() -> str:
    """What to type to run this copy."""
    name = os.path.basename(sys.argv[0])
    if name == "__main__.py":
        return f"python -m {__name__.removesuffix('.cli.main')}"
    return f"python {name}" if name.endswith(".pyz") else "kmeans-ref"


def _with_initial_attached(words: list[str]) -> list[str]:
    """Join --initial to its value with "=", or argparse would take "-3,4;9,9" for an option."""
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
        except OSError:  # Discard the rest, or Python would try again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
