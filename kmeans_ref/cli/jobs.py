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

MOST_JOBS = 61  # Windows cannot wait on more processes than this at once.


def add_jobs_option(parser: ArgumentParser, work: str) -> None:
    explanation = f"share {work} among N processes; the result is the same"
    parser.add_argument("--jobs", type=whole(1), default=1, metavar="N", help=explanation)


def pool(jobs: int) -> AbstractContextManager[Executor | None]:
    """Return an executor of `jobs` processes, or None for one job or where none can be started."""
    count = min(jobs, os.cpu_count() or 1, MOST_JOBS)
    if count <= 1 or sys.platform == "emscripten":
        return nullcontext()
    from .workers import Workers  # This import takes longer than clustering a small table.

    return Workers(count)
