"""Break the core on purpose, and see the suite fail each time."""

import shutil
import subprocess
import sys

import pytest

from .support import ROOT

pytestmark = pytest.mark.slow

CORE = ["tests/test_cases.py", "tests/rules/test_rules.py", "tests/test_lloyd.py"]
FAST = ["tests/fast", "-k", "hair or line"]
MUTANTS = {
    "a tie to the last": (
        "lloyd.py",
        "distances.index(min(distances))",
        "len(distances) - 1 - distances[::-1].index(min(distances))",
    ),
    "AND for OR": ("lloyd.py", "not any(moved)", "not all(moved)"),
    "a distance in doubles": ("lloyd.py", "Fraction(x) - Fraction(y)", "Fraction(x / 2 - y / 2)"),
    "a mean that ignores weights": ("lloyd.py", "weights[i] if weights else 1", "1"),
    "seeds drawn by distance": (
        "lloyd.py",
        "min((squared_distance(p, c) for",
        "min((Fraction(squared_distance(p, c) ** 0.5) for",
    ),
    "<= for <": (
        "fast/scan.py",
        "squares.index(min(squares))",
        "len(squares) - 1 - squares[::-1].index(min(squares))",
    ),
    "< for <=": ("rules/passes.py", "< rules.tolerance", "<= rules.tolerance"),
    "floor for truncation": ("rules/arithmetic.py", "return trunc(value)", "return value // 1"),
    "a twice-rounded mean": ("dataset.py", "= truediv", "= lambda a, b: a / (b * 3) * 3"),
    "no integer fallback": ("fast/scan.py", "if ranked[1] <= limit:", "if False:"),
    "new centers for old": ("clustering/result.py", "centers = before if", "centers = means if"),
    "no blur under exact": ("fast/scan.py", "hypot(*center) * 2.0**-48", "0"),
    "the left center wins ties": ("fast/line.py", " - (j < i)", ""),
    "a grid with less error": ("fast/lanes.py", "ceil(2 * (GRID", "ceil(0.1 * (GRID"),
}


def run_suite(folder, file, old, new):
    for name in ("kmeans_ref", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    path = folder / "kmeans_ref" / file
    source = path.read_text(encoding="utf-8")
    assert source.count(old) == 1
    path.write_text(source.replace(old, new), encoding="utf-8")
    tests = FAST if file.startswith("fast") and file != "fast/scan.py" else CORE
    command = [sys.executable, "-m", "pytest", "-xq", "--hypothesis-profile=unshrunk", *tests]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)


@pytest.mark.parametrize("name", MUTANTS)
def test_the_suite_catches_the_mutant(name, tmp_path):
    done = run_suite(tmp_path, *MUTANTS[name])
    assert done.returncode == 1 and "AssertionError" in done.stdout, done.stdout
