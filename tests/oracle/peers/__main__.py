"""Judge each library again, and rewrite the tables at the end of docs/peers.md."""

import json
import subprocess
import sys
from collections import Counter
from functools import partial
from importlib.metadata import version
from pathlib import Path

from kmeans_ref import conformance
from kmeans_ref.oracle.cases import Plan
from kmeans_ref.oracle.conformance import run_plan
from kmeans_ref.oracle.findings import points
from kmeans_ref.oracle.outcome import described, right_answer
from kmeans_ref.oracle.program import Program

from ...support import ROOT
from . import libraries as lib

HERE, PAGE, HEADING = Path(__file__).parent, ROOT / "docs" / "peers.md", "## Verdicts\n"
OWN, OPTIMAL = {"own_start": True}, {"optimal": True, "dimensions": 1}


def pypi(package, call, library, options=None, **arguments):
    judge = partial(conformance, lib.on_arrays(library, **arguments), **options or {})
    return f"{package} {version(package)}", call, options, judge


def npm(package, call, name, options=None):
    installed = json.loads((HERE / "node_modules" / package / "package.json").read_text())
    program = Program(["node", str(HERE / "libraries.js"), name], 60)
    judge = partial(run_plan, Plan(**options or {}), program)
    return f"{package} {installed['version']} (npm)", call, options, judge


def r():
    release = subprocess.check_output(["Rscript", "-e", "cat(format(getRversion()))"], text=True)
    program = Program(["Rscript", str(ROOT / "docs" / "adapters" / "adapter.R")], 60)
    call = 'kmeans(algorithm="Lloyd", iter.max=1000)'
    return f"R {release}", call, None, partial(run_plan, Plan(), program)


def runs():
    return [
        r(),
        pypi("scikit-learn", "KMeans(init=start, n_init=1)", lib.scikit_learn),
        pypi("scikit-learn", "KMeans(init=start, n_init=1, tol=0)", lib.scikit_learn, tol=0),
        pypi("scipy", 'kmeans2(minit="matrix")', lib.scipy_kmeans2, passes=10),
        pypi("scipy", 'kmeans2(minit="matrix", iter=100)', lib.scipy_kmeans2, passes=100),
        pypi("scipy", "kmeans(points, start)", lib.scipy_kmeans),
        pypi("nltk", "KMeansClusterer(initial_means=start)", lib.nltk),
        pypi("pyclustering", "kmeans(tolerance=0, ccore=False)", lib.pyclustering),
        pypi("cluster", "KMeansClustering", lib.cluster, OWN),
        pypi("kmeans1d", "cluster", lib.kmeans1d, OPTIMAL),
        pypi("jenkspy", "JenksNaturalBreaks", lib.jenkspy, OPTIMAL),
        npm("ml-kmeans", "kmeans({initialization})", "ml-kmeans"),
        npm("ml-kmeans", "kmeans({initialization, tolerance: 0})", "ml-kmeans-tol-0"),
        npm("skmeans", "skmeans(points, k)", "skmeans", OWN),
        npm("kmpp", "kmpp(points, {k})", "kmpp", OWN),
        npm("kmpp", "kmpp(points, {k, kmpp: false})", "kmpp-naive", OWN),
    ]


def row(*cells):
    return "| " + " | ".join(cells) + " |"


def verdict_row(name, call, options, outcome):
    flags = " ".join(f"--{key} {value}" for key, value in (options or {}).items())
    flags = flags.replace("_", "-").replace(" True", "")
    counts = Counter(
        t.verdict + " (allowed)" * (t.ok and t.verdict != "pass") for t in outcome.cases
    )
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    causes = ", ".join(f"`{cause}`" for cause in outcome.causes)
    return row(name, f"`{call}`", flags and f"`{flags}`", tally, causes)


def example_row(name, call, trial):
    case, answer = trial.case, trial.answer
    start = points(case.initial) if trial.problem.initial else f"k = {len(case.initial)}"
    right = right_answer(trial.problem, answer)
    cells = trial.verdict, points(case.points, most=30), start, described(answer), described(right)
    return row(f"{name} `{call.partition('(')[0]}`", *cells)


def main():
    verdicts = [row("Library", "Call", "Options", "Cases", "Cause"), "|---" * 5 + "|"]
    heads = "Library", "Verdict", "Points", "Start", "Returned", "Right"
    examples = [row(*heads), "|---" * 6 + "|"]
    shown = set()
    for name, call, options, judge in runs():
        print(name, call, file=sys.stderr)
        outcome = judge()
        verdicts.append(verdict_row(name, call, options, outcome))
        for trial in outcome.examples:
            if (key := (name, call.partition("(")[0], trial.verdict)) not in shown:
                shown.add(key)
                examples.append(example_row(name, call, trial))
    prose = PAGE.read_text().partition(HEADING)[0]
    PAGE.write_text(
        "\n".join([prose + HEADING, *verdicts, "\n## Smallest inputs\n", *examples, ""])
    )


if __name__ == "__main__":
    main()
