"""`test` on compiled programs, and `grade` on a class."""

import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path

from ..conformance.variants import RIGHT, WRONG
from ..support import ROOT
from .harness import command_seconds, row, table

STUDENT = (ROOT / "docs" / "programs" / "student.py").read_text().replace("//", "/")
CHANGES = [
    ("", ""),
    ("sum(column) /", "sum(column) //"),
    ("centers == old", "all(distance(a, b) < 1e-8 for a, b in zip(centers, old))"),
    ("(x - y) ** 2", "abs(x - y)"),
    ("centers == old", "any(a == b for a, b in zip(centers, old))"),
    ("/ len(group)", "/ (len(group) + 1)"),
]


def main(seed):
    table("The test and grade commands, shrinking included", "Program", "Seconds")
    row("this copy", command_seconds("test", runs=1))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [folder / f"{i}.py" for i in range(30)]
        for file, change in zip(files, islice(cycle(CHANGES), 30)):
            file.write_text(STUDENT.replace(*change))
        for file in files[::6]:
            file.write_text("def kmeans(:")
        words = "--call", "kmeans(points, k)", "--feedback", folder / "out"
        row(
            "30 in Python: 20 wrong, 5 not loaded", command_seconds("grade", *files, *words, runs=1)
        )
        programs = {"right": RIGHT["plain"], "one case a process": RIGHT["one-case-a-process"]}
        programs |= {name: WRONG[name] for name in ("and-for-or", "integer-division")}
        for name, variant in programs.items() if shutil.which("g++") else ():
            command = variant.build(folder)
            row(f"C++, {name}", command_seconds("test", "--", *command, runs=1))
