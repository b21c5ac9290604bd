"""A run, cut into frames that each say what happened. `page` plays them, `explain` prints them.

Nothing is decided here: every frame is read off the one loop.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import ne
from typing import Literal, NamedTuple

from ..clustering import Clustering, run
from ..dataset import Dataset, group
from ..fast.scan import Scan
from ..lloyd import Centers, KMeansError, Number, Row
from ..rules import Rules, Stop, passes, scan_for
from ..rules.arithmetic import Integers
from .figures import DIGITS, counted, digits_to_tell, figure
from .look import Look

Kind = Literal["start", "assign", "update", "stop", "refine", "renumber", "skip"]


class Pass(NamedTuple):
    number: int
    centers: Centers
    means: Centers
    stop: Stop | None


class Frame(NamedTuple):
    """The state after one thing happened in pass `number`. At the start there are no labels."""

    kind: Kind
    number: int
    centers: Centers
    labels: Sequence[int]
    inertia: Fraction
    moved: int  # points that changed cluster or, in an update, centers that moved
    sentences: list[str]


@dataclass(frozen=True)
class Story:
    """Lloyd from `start`. If that is only the seeding of a search, `found` is what it returned."""

    data: Dataset
    start: Centers
    rules: Rules
    look: Look
    found: Clustering[Number] | None = None

    def frames(self) -> Iterator[Frame]:
        frame = Frame("start", 0, self.start, (), Fraction(0), 0, self._opening())
        yield frame
        scan = scan_for(self.data, len(self.start), self.rules)
        try:
            for number, taken in enumerate(passes(scan, self.start, self.rules), 1):
                step = Pass(number, *taken)
                yield (frame := self._assign(scan, frame))
                yield (frame := self._update(scan, step, frame))
        except KMeansError:
            with suppress(KMeansError):  # show the assignment that the update failed on
                yield self._assign(scan, frame)
            raise
        yield (frame := self._stop(scan, step, frame))
        if self.found:
            yield from self._search(self.found, frame)

    @property
    def small(self) -> bool:
        """Whether a person would follow every point."""
        return len(self.data) <= 30 and len(self.start) <= 6 and self.data.dimensions <= 4

    @cached_property
    def digits(self) -> int:
        """Enough to tell the points apart, and two more for the means between them."""
        return digits_to_tell(self.data.values, DIGITS - 2) + 2 if self.small else DIGITS

    def name(self, cluster: int) -> str:
        return str(cluster + self.look.first)

    def names(self, clusters: Sequence[int]) -> str:
        *most, last = map(self.name, clusters)
        return f"{', '.join(most)} and {last}" if most else last

    def point(self, row: Row) -> str:
        text = ", ".join(figure(x, self.digits) for x in row)
        return f"({text})" if len(row) > 1 else text

    def tied(self, row: int, frame: Frame) -> list[int]:
        """The centers that are as near to a row as its own, as the rules' arithmetic sees it."""
        point, own = Dataset.of([self.data.points[row]]), frame.centers[frame.labels[row]]
        nearest = self.rules.arithmetic.nearest  # in a tie, it picks the one that it is given first
        return [j for j, center in enumerate(frame.centers) if nearest(point, [center, own]) == [0]]

    def _opening(self) -> list[str]:
        size = f"{counted(len(self.data), 'point')} and {counted(len(self.start), 'center')}"
        parts = [f"We have {size}."]
        if self.found:
            parts.append("k-means++ drew the centers from the points, favoring those far apart.")
        if self.look.units:
            parts.append("The columns are standardized: figures count standard deviations.")
        return parts

    def _assign(self, scan: Scan, before: Frame) -> Frame:
        labels, inertia = tuple(scan.labels(before.centers)), scan.inertia(before.centers)
        moved = sum(map(ne, labels, before.labels)) if before.labels else len(labels)
        frame = Frame("assign", before.number + 1, before.centers, labels, inertia, moved, [])
        parts = ["Each point joins its nearest center."]
        if before.labels:
            parts.append(f"{_subject(moved, 'point', 'change')} cluster.")
        if self.small:
            parts += self._ties(frame)
        if before.labels:
            parts.append(_change(before.inertia, inertia))
        else:
            weighted = "weighted " if self.data.weights else ""
            parts.append(f"Inertia, the {weighted}sum of squared distances, is {figure(inertia)}.")
        return frame._replace(sentences=parts)

    def _ties(self, frame: Frame) -> Iterator[str]:
        rows = [i for i in range(len(self.data)) if len(self.tied(i, frame)) > 1]
        if rows:
            point, centers = self.data.points[rows[0]], self.tied(rows[0], frame)
            yield (
                f"The point {self.point(point)} is equally near centers {self.names(centers)}, "
                f"and a tie goes to the {self.rules.ties}."
            )
        if len(rows) > 1:
            yield f"{_subject(len(rows) - 1, 'more point', 'tie')} too."

    def _update(self, scan: Scan, step: Pass, before: Frame) -> Frame:
        moved, inertia = (
            sum(map(ne, step.means, step.centers)),
            scan.inertia(step.centers, step.means),
        )
        cut = ", cut to a whole number" if isinstance(self.rules.arithmetic, Integers) else ""
        parts = [
            f"Each center goes to the mean of its points{cut}.",
            f"{_subject(moved, 'center', 'move')}.",
        ]
        if empty := [j for j, (weight, *_) in enumerate(scan.totals(step.centers)) if not weight]:
            who = f"Cluster {self.name(empty[0])} has"
            who = f"{len(empty):,} clusters have" if len(empty) > 1 else who
            what = "weight" if self.data.weights else "points"
            fate = "stays put" if self.rules.empty == "keep" else "is moved, to a far point if any"
            parts.append(f"{who} no {what}, and a center without a mean {fate}.")
        parts.append(_change(before.inertia, inertia))
        return Frame("update", step.number, step.means, before.labels, inertia, moved, parts)

    def _stop(self, scan: Scan, last: Pass, before: Frame) -> Frame:
        result = run(scan, self.start, self.rules)
        centers = tuple(center.coords for center in result.centers)
        inertia, moved = (
            scan.inertia(result.assigned_to, centers),
            sum(map(ne, result.labels, before.labels)),
        )
        parts = [f"The run stops after {counted(last.number, 'pass')}: {_why(self.rules, last)}."]
        if centers != last.means:
            parts.append("These rules return the centers from before the last update.")
        if moved:
            parts.append(f"One last assignment moves {counted(moved, 'point')}.")
        parts.append(f"Inertia is {figure(inertia)}.")
        return Frame("stop", last.number, centers, result.labels, inertia, moved, parts)

    def _search(self, found: Clustering[Number], before: Frame) -> Iterator[Frame]:
        """The search's result: first under the run's cluster numbers, then under its own."""
        sums, k = self.data.sums, len(found.centers)
        centers = tuple(center.coords for center in found.centers)
        inertia = sums.inertia(list(map(sums.totals, group(found.labels, k))), centers)
        old = _matched(found.labels, before.labels, k)
        new = sorted(range(k), key=old.__getitem__)
        labels = [old[j] for j in found.labels]
        moved = sum(map(ne, labels, before.labels))
        in_old_order = tuple(centers[j] for j in new)
        parts = _gain(before.inertia, inertia, moved)
        yield Frame("refine", before.number, in_old_order, labels, inertia, moved, parts)
        changes = [f"{self.name(j)} becomes {self.name(new[j])}" for j in range(k) if j != new[j]]
        if changes:
            parts = ["The result numbers its clusters in the order of their centers."]
            if len(changes) <= 6:
                parts.append(f"So {', '.join(changes)}.")
            yield Frame("renumber", before.number, centers, found.labels, inertia, 0, parts)


def _gain(lloyds: Fraction, searched: Fraction, moved: int) -> list[str]:
    opening = "Lloyd can end in a local minimum, so the search tries for better."
    if searched == lloyds:
        return [opening, f"Refinement gains nothing here: inertia stays at {figure(lloyds)}."]
    parts = [opening, f"{_subject(moved, 'point', 'end')} in another cluster."]
    parts.append(_change(lloyds, searched))
    if searched < lloyds:
        return [*parts, f"Refinement gains {figure(100 - 100 * searched / lloyds, 3)}%."]
    return [*parts, "The search took shortcuts of its own, and this time plain Lloyd did better."]


def _why(rules: Rules, last: Pass) -> str:
    if last.stop == "cycle":
        return "the centers are back where they once were, so it would go round for ever"
    if last.stop == "max-iterations":
        return "that is the most allowed"
    if last.stop == "tolerance" and rules.stop == "labels-or-variance":
        limit = f"{figure(rules.tolerance)} times the columns' mean variance"
        return f"the centers' squared shifts add up to no more than {limit}"
    if last.stop == "tolerance":
        return f"every center moved by less than {figure(rules.tolerance)}"
    if last.means == last.centers:
        return "no center moved, so another pass would change nothing"
    return "one center did not move" if rules.stop == "one-rests" else "no point changed cluster"


def _change(before: Fraction, after: Fraction) -> str:
    if before == after:
        return f"Inertia stays at {figure(after)}."
    digits, verb = digits_to_tell([before, after]), "falls" if after < before else "rises"
    old, new = figure(before, digits), figure(after, digits)
    return f"Inertia {verb} by a hair." if old == new else f"Inertia {verb} from {old} to {new}."


def _subject(count: int, noun: str, verb: str) -> str:
    if count == 0:
        return f"No {noun} {verb}s"
    return f"1 {noun} {verb}s" if count == 1 else f"{counted(count, noun)} {verb}"


def _matched(new: Sequence[int], old: Sequence[int], k: int) -> dict[int, int]:
    """Pair each new cluster with an old one, those that share the most points first."""
    pairs: dict[int, int] = {}
    free = set(range(k))
    for (a, b), _ in Counter(zip(new, old)).most_common():
        if a not in pairs and b in free:
            pairs[a] = b
            free.remove(b)
    return {**pairs, **dict(zip(sorted(set(range(k)) - set(pairs)), sorted(free)))}
