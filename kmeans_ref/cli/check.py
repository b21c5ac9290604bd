"""The `check` command."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from ..clustering.scaling import Scaling
from ..clustering.stored import Label, Stored, as_json
from ..dataset import Dataset
from ..files.table import Table
from ..files.text import quoted
from ..lloyd import Centers, KMeansError
from ..oracle.check import pose, report
from ..oracle.findings import point
from ..oracle.precision import Precision
from ..oracle.problem import State
from ..oracle.report import Report
from .console import note
from .judging import add_judging_options, declared_precision
from .reading import add_table_options, load_stored, load_table, parse_initial, require_same_columns


def configure(parser: ArgumentParser) -> None:
    add_table_options(parser)
    add = parser.add_argument
    answer = 'what fit --json printed, or {"labels": [...], "centers": [...]} with either or both'
    add("result", metavar="[RESULT.json]", help=answer).required = False  # it may follow options
    add("--labels", metavar="COLUMN", help="the column of FILE that holds the answer")
    add("--initial", metavar='"2,3;3,4"', help="the centers that the program started from")
    add("--json", action="store_true", help="print the verdict as JSON")
    add_judging_options(parser)


def run(args: Namespace) -> int:
    if (args.result is None) == (args.labels is None):
        raise KMeansError("give the answer to check: either RESULT.json or --labels COLUMN")
    stored = Stored() if args.result is None else load_stored(args)
    rules = args.rules or (None if stored.rules == "default" else stored.rules)
    args.drop_missing |= None in (stored.labels or ()) and not stored.fill
    table = load_table(
        args, rules or "default", weights=stored.weights, labels=args.labels, stored=stored
    )
    points = table.points
    initial = (
        None if args.initial is None else parse_initial(args.initial, table, rules or "default")
    )
    if stored.scaling:
        note("the result was made with --standardize, so it is judged in the scaled units")
        points = stored.scaling.apply(Dataset.of(points)).points
        initial = initial and stored.scaling.apply(Dataset.of(initial)).points
    precision = declared_precision(args)
    problem = pose(points, initial=initial, weights=table.weights, rules=rules, precision=precision)
    problem = replace(problem, row_numbers=[i + 1 for i in table.kept])
    labels = _numbered(table.labels or _of_kept_rows(stored.labels, table), bool(stored.centers))
    centers = stored.scaled_centers or stored.centers
    require_same_columns(centers or (), table)
    stated = {"inertia": stored.inertia, "iterations": stored.iterations}
    verdict = report(problem, {"labels": labels, "centers": centers, **stated})
    if verdict.ok and (slips := tuple(_slips(stored, table, labels or ()))):
        verdict = Report("wrong", (), slips)
    print(as_json(asdict(verdict)) if args.json else verdict)
    return 0 if verdict.ok else 1


def _of_kept_rows(labels: Sequence[Label] | None, table: Table) -> Sequence[Label] | None:
    if labels and len(labels) == len(table.sheet.rows):
        return [labels[i] for i in table.kept]
    return labels


def _numbered(labels: Sequence[Label] | None, has_centers: bool) -> Sequence[Label] | None:
    """Labels in a column come as text. Where they are names, such as setosa, number them."""
    words = list(dict.fromkeys(label for label in labels or () if isinstance(label, str)))
    if not (labels and words):
        return labels
    numbers: dict[Label, Label] = {}
    if all(re.fullmatch(r"-?\d{1,18}([.,]0*)?", word) for word in words):
        numbers.update((word, int(re.split("[.,]", word)[0])) for word in words)
    elif not has_centers:  # or there is no telling which center is whose
        numbers.update((word, j) for j, word in enumerate(words))
        note(", ".join(f"cluster {j} is {quoted(word)}" for j, word in enumerate(words[:20])))
    return [numbers.get(label, label) for label in labels]


def _slips(stored: Stored, table: Table, labels: Sequence[Label]) -> Iterator[str]:
    """Where the parts of a stored result that only repeat the others do not agree with them."""
    counts = Counter(labels)
    if (
        labels
        and stored.sizes
        and list(stored.sizes) != [counts[j] for j in range(len(stored.sizes))]
    ):
        yield f"the sizes are given as {list(stored.sizes)}, which the labels do not bear out"
    if stored.scaling and stored.centers and stored.scaled_centers:
        yield from _unscaled(stored.scaling, stored.centers, stored.scaled_centers, table)


def _unscaled(scaling: Scaling, centers: Centers, scaled: Centers, table: Table) -> Iterator[str]:
    problem = pose(table.points, k=1, rules=None, precision=Precision())
    trues = list(map(scaling.undo, scaled))
    (slack,) = problem.slack(State((0,) * len(table.points), (trues[0],)))  # that of any mean
    for j, (center, true) in enumerate(zip(centers, trues)):
        if not problem.is_near(center, true, slack):
            yield f"center {j} is {point(center)}, but its scaled form stands for {point(true)}"
