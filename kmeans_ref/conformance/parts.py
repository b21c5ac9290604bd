"""Judge a single assign or update function, for `--part`. The case supplies the other half."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from math import dist

from ..lloyd import KMeansError
from ..oracle.allowance import WITNESSES, Allowance, Fault
from ..oracle.answer import readings
from ..oracle.clue import Clue, columns_of
from ..oracle.measures import measure
from ..oracle.mistakes import Way, nearest
from ..oracle.precision import Precision
from ..oracle.verdict import Verdict, went_to_origin
from .cases import Case
from .course import mean
from .replies import Stated

RETURNS = {"assign": "labels", "update": "centers"}


def decide_part(case: Case, stated: Stated, precision: Precision) -> Verdict:
    """The labels must be nearest to the case's centers, or the centers the means of its labels."""
    problem = case.problem(None)
    whole = _with_centers(case, stated) if case.part == "assign" else _with_labels(case, stated)
    blank = Verdict("wrong", problem, whole, precision)
    if RETURNS[case.part] not in stated:
        return blank.breaking("shape").named("wrong", f"it returned no {RETURNS[case.part]}")
    try:
        answers = readings(problem, whole)  # Labels may count from 0 or from 1.
    except KMeansError as error:
        return blank.breaking("shape").named("wrong", str(error))

    verdicts = []
    for answer in answers if case.part == "assign" else answers[:1]:
        m = measure(problem, answer)
        allowance = Allowance(m, precision)
        if case.part == "assign":
            faults = tuple(islice(allowance.label_faults(are_means=False), WITNESSES))
        else:
            faults = tuple(fault for fault in allowance.faults() if fault.kind == "mean")
            faults += (Fault("empty"),) if went_to_origin(m) else ()
        verdicts.append(
            replace(blank, name="wrong" if faults else "pass", measures=m, faults=faults)
        )
    return min(verdicts, key=lambda verdict: len(verdict.faults))


def _with_centers(case: Case, stated: Stated) -> Stated:
    """Add the case's centers to an assign function's labels.

    Groups may come in any order, so each is matched with the center nearest to its mean.
    """
    labels = stated.get("labels", ())
    if stated.get("is_grouped") and len(labels) == len(case.points):
        groups = {j: [x for x, i in zip(case.points, labels) if i == j] for j in set(labels)}
        owners = {j: nearest(mean(group), tuple(case.initial)) for j, group in groups.items()}
        labels = [owners[j] for j in labels]
    return Stated(labels=labels, centers=case.initial)


def _with_labels(case: Case, stated: Stated) -> Stated:
    """Add the case's labels to an update function's centers.

    If the function dropped an empty cluster, the labels are renumbered to match.
    """
    labels, centers = case.course.labels, stated.get("centers", ())
    used = sorted(set(labels))
    is_dropped = len(centers) == len(used)
    return Stated(labels=list(map(used.index, labels)) if is_dropped else labels, centers=centers)


class AssignClue(Clue):
    """A way gives this answer if it assigns each point as the function did."""

    def chance(self, way: Way) -> float:
        pairs = zip(self.data.doubles, self.labels)
        return all(way.assign(point, self.centers) == j for point, j in pairs)


class UpdateClue(Clue):
    """A way gives this answer if it moves each center to where the function did."""

    def chance(self, way: Way) -> float:
        start = self.problem.initial or ()
        clusters = zip(columns_of(self.data, self.labels, start), self.centers)
        means = ((tuple(map(way.update, columns)), center) for columns, center in clusters)
        return all(not new or dist(new, center) <= self.slack for new, center in means)


CLUES = {"": Clue, "assign": AssignClue, "update": UpdateClue}
