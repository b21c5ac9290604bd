"""Break the core and the oracle on purpose, and see the suite fail each time."""

import shutil
import subprocess
import sys

import pytest

from .support import ROOT

pytestmark = pytest.mark.slow

CORE = ["tests/test_cases.py", "tests/rules/test_rules.py", "tests/test_lloyd.py"]
FAST = ["tests/fast", "-k", "hair or line"]
ORACLE = [f"tests/oracle/test_{name}.py" for name in ("verdict", "faults", "large")]
MUTANTS = {
    "a tie to the last": (
        "lloyd.py",
        "distances.index(min(distances))",
        "len(distances) - 1 - distances[::-1].index(min(distances))",
    ),
    "AND for OR": ("lloyd.py", "not any(moved)", "not all(moved)"),
    "AND for OR in the first loop": ("lloyd.py", "not any(new != old", "not all(new != old"),
    "a distance in doubles": ("lloyd.py", "Fraction(x) - Fraction(y)", "Fraction(x / 2 - y / 2)"),
    "a mean that ignores weights": ("lloyd.py", "weights[i] if weights else 1", "1"),
    "seeds drawn by the fourth power": (
        "lloyd.py",
        "min((squared_distance(p, c) for",
        "min((squared_distance(p, c) ** 2 for",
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
    "no cap": (
        "oracle/allowance.py",
        "min(worst, nearby / CAP) if self.capped else worst",
        "worst",
    ),
    "a cap of a hundredth": ("oracle/allowance.py", "CAP = 1000", "CAP = 100"),
    "no last bits": ("oracle/allowance.py", "BITS = 4", "BITS = 0"),
    "a worst case twice as bad": (
        "oracle/allowance.py",
        "return 2 * (count + BITS)",
        "return 4 * (count + BITS)",
    ),
    "a cap set by the gap alone": ("oracle/allowance.py", "spread or gap for", "gap for"),
    "any way past the border": (
        "oracle/allowance.py",
        "if beyond > self._capped(inf, gap)",
        "if beyond > inf",
    ),
    "every label a near-tie": (
        "oracle/allowance.py",
        "return margin < moving",
        "return 0 < moving",
    ),
    "an inertia that is never too low": (
        "oracle/allowance.py",
        "max(low - Fraction(stated), ",
        "max(Fraction(0), ",
    ),
    "an inertia that is always noise": (
        "oracle/allowance.py",
        "is_noise = all(",
        "is_noise = any(",
    ),
    "drift in the widest spread": (
        "oracle/measures.py",
        "max(spreads[j], typical)",
        "max(spreads)",
    ),
    "drift with no typical spread": (
        "oracle/measures.py",
        "max(spreads[j], typical)",
        "spreads[j]",
    ),
    "tied points as strays": (
        "oracle/measures.py",
        "if margin > 0:",
        "if margin >= 0 and centers[a] != centers[b]:",
    ),
    "any labels tell k": ("oracle/verdict.py", " and _hides_k(answers[0])", " and False"),
    "no gap in the labels": ("oracle/verdict.py", " or has_gap)", ")"),
    "no empty cluster without a start": (
        "oracle/verdict.py",
        "if len(m.filled) < m.problem.k:",
        "if False:",
    ),
    "no empty cluster from a start": (
        "oracle/verdict.py",
        "if len(m.filled) < problem.k - len(path.emptied):",
        "if False:",
    ),
    "a center may go to the origin": ("oracle/verdict.py", "if went_to_origin(m):", "if False:"),
    "any fixed point from a start": (
        "oracle/verdict.py",
        "if passes and not problem.rules",
        "if not problem.rules",
    ),
    "any order under rules": ("oracle/verdict.py", "if passes and not problem.rules", "if passes"),
    "the start as an early stop": ("oracle/verdict.py", " if passes else verdict ", " "),
    "any count of iterations": ("oracle/verdict.py", "if answer.iterations in counts", "if counts"),
    "both halves may break": ("oracle/verdict.py", "if broken >= HALVES or", "if"),
    "near rest with any labels moved": ("oracle/verdict.py", "and m.moved < NEAR", ""),
    "near rest with any gain": ("oracle/verdict.py", "and m.gain < NEAR", ""),
    "near rest with any drift": ("oracle/verdict.py", "and m.drift < 1", ""),
    "near rest with any clusters empty": (
        "oracle/verdict.py",
        "and 2 * len(m.filled) >= m.problem.k",
        "",
    ),
    "no witness": (
        "oracle/verdict.py",
        "not is_confirmed(verdict.measures, verdict.faults)",
        "False",
    ),
    "a fork at every pass": (
        "oracle/path.py",
        "self._forks[key] = tie or empty",
        "self._forks[key] = 1",
    ),
    "leads that never close": ("oracle/path.py", "closing = 3 *", "closing = 0 *"),
    "ties only to the last": ("oracle/ties.py", "WAYS = 64", "WAYS = 0"),
    "a cause with rivals": ("oracle/causes.py", "ODDS = 10 ", "ODDS = 0 "),
    "a fault that passes": (
        "conformance/trial.py",
        'holds(self)), "fault")',
        'holds(self)), "pass")',
    ),
    "a remark that is never forbidden": (
        "conformance/trial.py",
        " and self.remark not in self.plan.forbidden",
        "",
    ),
    "a tolerance on ordinary cases": (
        "conformance/remarks.py",
        "if case.ordinary or not trial.is_mid_run:",
        "if not trial.is_mid_run:",
    ),
    "an early stop on any case": (
        "conformance/remarks.py",
        "    if case.is_quick or not trial.is_mid_run:",
        "    if not trial.is_mid_run:",
    ),
    "an empty cluster every time": ("conformance/remarks.py", " or trial.always_empty", ""),
    "an empty cluster at the origin": (
        "conformance/remarks.py",
        " or empty_at_origin(trial.judged, m)",
        "",
    ),
    "a sample of any quality": ("conformance/remarks.py", "return is_near and m", "return m or m"),
    "lost digits anywhere": (
        "conformance/remarks.py",
        '    if trial.case.family == "offset":\n        return True',
        "    if True:\n        return True",
    ),
}


def run_suite(folder, file, old, new):
    for name in ("kmeans_ref", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    path = folder / "kmeans_ref" / file
    source = path.read_text(encoding="utf-8")
    assert source.count(old) == 1
    path.write_text(source.replace(old, new), encoding="utf-8")
    tests = FAST if file.startswith("fast") and file != "fast/scan.py" else CORE
    tests = ORACLE if file.startswith("oracle") else tests
    tests = ["tests/conformance/test_remarks.py"] if file.startswith("conformance") else tests
    command = [sys.executable, "-m", "pytest", "-xq", "--hypothesis-profile=unshrunk", *tests]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)


@pytest.mark.parametrize("name", MUTANTS)
def test_the_suite_catches_the_mutant(name, tmp_path):
    done = run_suite(tmp_path, *MUTANTS[name])
    assert done.returncode == 1 and "AssertionError" in done.stdout, done.stdout
