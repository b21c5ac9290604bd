"""Run a Python submission for `--call CODE`, in a child process that executes `script.py`."""

from __future__ import annotations

import json
import os
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from zlib import crc32

from .cases import Case, Plan
from .process import LOADING, Process
from .protocol import END, Program
from .replies import NotLoaded, Reply
from .script import ARRAYS, MODULE, SEEDS, Request, read_by
from .source import Source, is_notebook

# The child starts with these lines. A file beside the submission can be imported, but the standard
# library comes before it, and the current folder is not searched at all.
START = """\
import sys
sys.path[:] = [{folder!r}, {root!r}, *filter(None, sys.path)]
from {package}.script import serve
del sys.path[1]
installed = [i for i, path in enumerate(sys.path) if path.endswith("-packages")]
sys.path.insert(min(installed, default=len(sys.path)), {beside!r})
sys.argv = [{file!r}]
serve()
"""
# The module is a real file, so that a worker of `multiprocessing` can import it too.
LOADER = """\
__import__("sys").path.insert(0, {root!r})
__loading__ = __import__("importlib").import_module("{package}.script")
del __import__("sys").path[0]
__script__ = __loading__.Script(globals(), {file!r}, __loading__.{source!r}, {code!r}, {offered!r})
"""


def has_own_start(code: str) -> bool:
    return not read_by(code) & {"initial", "C"}


@dataclass(frozen=True)
class Call(Program):
    """The child process. It replies in JSON, which can describe a crash as well as an answer."""

    code: str
    plan: Plan
    seeded: list[str]  # The line `again:` of the report seeds these packages.
    flushes = True

    @classmethod
    def of(cls, code: str, file: str, plan: Plan, timeout: float, folder: str) -> Call:
        """Write the submission's module into a temporary folder. There need not be a file."""
        source, beside = Source.read(file) if file else Source(), os.path.abspath(file or "-")
        if not file or is_notebook(file):  # `inspect` wants to read the text from a file.
            file = os.path.join(folder, "cells.py")
            Path(file).write_text(source.text, encoding="utf-8")
        offered = ["k", "points", "X"]
        offered += [] if has_own_start(code) and not plan.part else ["initial", "C"]
        offered += ["labels", "L"] if plan.part == "update" else []
        root = str(Path(__file__).parents[__name__.count(".")])
        names = {"root": root, "package": __package__, "file": os.path.abspath(file)}
        loader = LOADER.format(source=source, code=code, offered=offered, **names)
        Path(folder, f"{MODULE}.py").write_text(loader, encoding="utf-8")
        start = START.format(folder=folder, beside=os.path.dirname(beside), **names)
        used = {"random", "numpy"} if read_by(code) & ARRAYS.keys() else {"random"}
        seeded = [name for name in SEEDS if name in used or name in source.text + code]
        return cls([sys.executable, "-B", "-c", start], timeout, code, plan, seeded)

    def wait_until_loaded(self, process: Process) -> None:
        said = process.read(END, LOADING)
        if why := process.trouble("it exited").note if said is None else json.loads(said):
            raise NotLoaded(why)

    def encode(self, case: Case) -> str:
        kind = int if self.plan.whole_numbers else float
        lists = {
            "points": [list(map(kind, row)) for row in case.points],
            "initial": [list(map(kind, row)) for row in case.initial],
        }
        # To judge its draws, a generator at the top of the file must go on from case to case.
        is_fresh, k = not self.plan.seeding, len(case.initial)
        request = Request(seed=self._seed(case), is_fresh=is_fresh, k=k, lists=lists)
        if self.plan.part == "update":
            request["lists"]["labels"] = case.course.labels  # type: ignore[assignment]
        return json.dumps(request) + "\n"

    def decode(self, text: str, case: Case) -> Reply:
        return Reply(*json.loads(text, object_hook=lambda x: Fraction(x["/"]) if "/" in x else x))

    def again(self, case: Case) -> str:
        lists = json.loads(self.encode(case))["lists"]
        values = {"k": len(case.initial), **lists}
        values.update({x: f"numpy.array({lists[y]})" for x, y in ARRAYS.items() if y in lists})
        seeds = (SEEDS[name] for name in self.seeded)
        seeding = [
            f"import {module}; {module}.{seed}({self._seed(case)})" for module, seed in seeds
        ]
        given = [f"{name} = {values[name]}" for name in values if name in read_by(self.code)]
        return "; ".join([*seeding, *given, self.code])

    def _seed(self, case: Case) -> int:
        """Return the case's seed. It depends on the case's name, so `--only` does not change it."""
        return crc32(f"{self.plan.seed} {case.name}".encode())
