"""Reading tables against a bare csv.reader, and the commands as whole processes."""

import csv
import gc
import subprocess
import sys
import tempfile
from pathlib import Path

from kmeans_ref import kmeans
from kmeans_ref.cli.summary import summary
from kmeans_ref.files.labelled import labelled
from kmeans_ref.files.options import Options
from kmeans_ref.files.table import read_table
from kmeans_ref.rules.arithmetic import Fractions, Rounded

from ..support import ROOT
from .harness import blobs, command_seconds, row, seconds, table, write_csv


def bare(path):
    with open(path, newline="") as file:
        rows = csv.reader(file)
        next(rows)
        return [list(map(float, cells)) for cells in rows]


def reading(path, arithmetic=None, **options):
    return seconds(lambda: read_table(str(path), Options(**options), arithmetic or Rounded()))


def rewritten(path, change):
    header, *lines = path.read_text().splitlines()
    other = path.with_name("other.csv")
    other.write_text("\n".join([change(-1, header), *map(change, range(len(lines)), lines), ""]))
    return other


DIALECTS = {
    "semicolons and decimal commas": lambda i, line: line.replace(",", ";").replace(".", ","),
    "runs of spaces": lambda i, line: line.replace(",", "   "),
    "a name and a date added": lambda i, line: (
        f"{line},Shop {i},2024-{i % 12 + 1:02}-{i % 28 + 1:02}" if i >= 0 else f"{line},shop,day"
    ),
    "a name in quotes added": lambda i, line: f'"Shop {i}",{line}',
    "one column in dollars": lambda i, line: f"${line}" if i >= 0 else line,
    "a gap in 1 row of 100": lambda i, line: line[line.index(",") :] if i % 100 == 9 else line,
}


def main(seed):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        table("Reading 4 columns", "file", "rows", "seconds", "times csv.reader with float")
        for n in (1_000_000, 100_000):
            write_csv(path, blobs(n, 4, 8, seed))
            gc.collect()
            base, took = seconds(lambda: bare(path)), reading(path)
            row("plain", f"{n:,}", took, took / base)
        for name, change in DIALECTS.items():
            took = reading(rewritten(path, change), drop_missing=True)
            row(name, f"{n:,}", took, took / base)
        took = reading(path, Fractions())
        row("plain, as fractions", f"{n:,}", took, took / base)
        read = read_table(str(path), Options(), Rounded())
        result = kmeans(read.points, initial=read.points[:8], max_iterations=1)
        took = seconds(lambda: summary(read, result, searched=False))
        row("the summary of 8 clusters", f"{n:,}", took, took / base)
        took = seconds(lambda: labelled(read.sheet, result.labels))
        row("writing it back with labels", f"{n:,}", took, took / base)

        table("Whole commands on 4 columns, in seconds", "command", "150 rows", "10,000 rows")
        small, large = (
            write_csv(Path(folder, f"{n}.csv"), blobs(n, 4, 8, seed)) for n in (150, 10_000)
        )
        result = Path(folder, "result.json")
        fit = [sys.executable, "-m", "kmeans_ref", "fit", small, "-k", "8", "--json"]
        result.write_bytes(subprocess.run(fit, cwd=ROOT, capture_output=True, check=True).stdout)
        for command in (
            "fit FILE -k 8",
            "fit FILE -k 8 --standardize",
            "fit FILE -k 8 --output OUT",
            "fit FILE -k 8 --restarts 4",
            "fit FILE -k 8 --restarts 4 --jobs 2",
            "predict RESULT FILE",
            "choose FILE",
            "choose FILE --jobs 2",
        ):
            times = []
            for file in (small, large):
                paths = {"FILE": file, "OUT": path, "RESULT": result}
                times.append(command_seconds(*(paths.get(w, w) for w in command.split()), runs=2))
            row(f"`{command}`", *times)
