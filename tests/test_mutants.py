"""Break the core on purpose, and see the suite fail each time."""

import shutil
import subprocess
import sys

import pytest

from .support import ROOT

CORE = ["tests/test_cases.py", "tests/test_rules.py", "tests/test_model.py"]
FAST = ["tests/fast", "-k", "hair or line"]
MUTANTS = {
    "<= for <": (
        "arithmetic.py",
        "squares.index(min(squares))",
        "len(squares) - 1 - squares[::-1].index(min(squares))",
    ),
    "< for <=": ("partition.py", "< self.rules.tolerance", "<= self.rules.tolerance"),
    "AND for OR": ("lloyd.py", "not any(moved)", "not all(moved)"),
    "floor for truncation": ("arithmetic.py", "-(-top // bottom)", "top // bottom"),
    "a twice-rounded mean": ("arithmetic.py", "return top / bottom", "return top * 1.0 / bottom"),
    "no integer fallback": ("arithmetic.py", "if ranked[1] <= limit:", "if False:"),
    "new centers for old": ("results.py", "last.centers if", "last.means if"),
    "no blur under exact": ("arithmetic.py", "hypot(*center) * 2.0**-48", "0"),
    "the left center wins ties": ("fast/line.py", " - (j < i)", ""),
    "a grid with less error": ("fast/blocks.py", "ceil(2 * (GRID", "ceil(0.1 * (GRID"),
}


def run_suite(folder, file, old, new):
    for name in ("kmeans_ref", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    path = folder / "kmeans_ref" / file
    source = path.read_text(encoding="utf-8")
    assert source.count(old) == 1
    path.write_text(source.replace(old, new), encoding="utf-8")
    tests = FAST if file.startswith("fast") else CORE
    command = [sys.executable, "-m", "pytest", "-xq", "--hypothesis-profile=unshrunk", *tests]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("name", MUTANTS)
def test_the_suite_catches_the_mutant(name, tmp_path):
    done = run_suite(tmp_path, *MUTANTS[name])
    assert done.returncode == 1 and "AssertionError" in done.stdout, done.stdout
