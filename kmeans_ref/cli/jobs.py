"""The --jobs option."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from .reading import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor


def add_jobs_option(parser: ArgumentParser, work: str) -> None:
    explanation = f"share {work} among N processes; the result is the same"
    parser.add_argument("--jobs", type=whole(1), default=1, metavar="N", help=explanation)


def pool(jobs: int) -> AbstractContextManager[Executor | None]:
    """An executor with this many processes, or None where one will do, as it must on Pyodide."""
    count = min(jobs, os.cpu_count() or 1, 61)  # Windows can wait on no more than 61
    if count <= 1 or sys.platform == "emscripten":
        return nullcontext()
    from .workers import Workers  # slower to import than a small table is to cluster

    return Workers(count)
