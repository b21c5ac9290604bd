"""A run of plain Lloyd, cut into frames that each say what happened.

The frames come from `rules.passes`, the loop that `kmeans` runs too, so the two always agree.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import ne
from random import Random
from typing import NamedTuple

from ..clustering.result import Clustering, conclude
from ..clustering.scaling import Scaling
from ..dataset import Dataset, group
from ..fast.scan import Scan
from ..figures import DIGITS, as_decimal, counted, digits_to_tell, figure
from ..inputs import Points, Weights, read_centers, read_data
from ..lloyd import Centers, KMeansError, Number, Row, assign, nearest, plus_plus, update
from ..rules import Rules, Stop, passes, scan_for
from ..rules.arithmetic import Integers
from ..rules.passes import empty_cluster
from ..rules.plain_doubles import PlainDoubles
from ..search.find import first_start
from .charts import Style, decimal

EXACT_SEEDING = 100_000  # n·k²·d: past this, lloyd.plus_plus would take over a second


class Frame(NamedTuple):
    """The state after one thing happened in pass `number`. At the start there are no labels."""

    kind: str  # start, assign, update, stop, error or result
    number: int
    centers: Centers
    labels: Sequence[int]
    inertia: Fraction
    moved: int  # points that changed cluster or, in an update, centers that moved
    sentences: list[str]

    @property
    def heading(self) -> str:
        half = self.kind in ("assign", "update")
        return f"Pass {self.number}, {self.kind}" if half else self.kind.capitalize()


class ReferenceScan(Scan):
    """Labels and means straight from `lloyd.py`."""

    def __init__(self, data: Dataset, rules: Rules) -> None:
        super().__init__(data)
        self.rounding = rules.arithmetic.number
        self.order = slice(None, None, 1 if rules.ties == "first" else -1)

    def means(self, centers: Centers) -> list[Row | None]:
        weights = self.data.weights
        clusters = assign(self.data.points, centers[self.order], weights)[self.order]
        means = update(clusters, weights, self.rounding)
        return [mean if total[0] else None for mean, total in zip(means, self.totals(centers))]

    def _nearest(self, centers: Centers) -> list[int]:
        numbers = range(len(centers))[self.order]
        return [numbers[nearest(point, centers[self.order])] for point in self.data.points]


@dataclass(frozen=True)
class Walkthrough:
    """Lloyd from `start`, on the `given` points after any `scaling`."""

    given: Dataset
    scaling: Scaling | None
    start: Centers
    rules: Rules
    style: Style
    found: Clustering[Number] | None = None  # by a search, if the caller gave no start

    @staticmethod
    def of_run(
        points: Points,
        initial: Points,
        rules: Rules,
        style: Style,
        weights: Weights | None = None,
        kind: type[Scaling] | None = None,
    ) -> Walkthrough:
        """The very run that `kmeans` makes of these arguments."""
        given = read_data(points, weights, rules.arithmetic.read)
        centers = Dataset.of(read_centers(initial, given, rules.arithmetic.read))
        scaling = kind.of(given) if kind else None
        start = (scaling.apply(centers) if scaling else centers).points
        return Walkthrough(given, scaling, tuple(start), rules, style)

    @staticmethod
    def of_search(found: Clustering[Number], seed: int, style: Style) -> Walkthrough:
        """Plain Lloyd from a k-means++ start, with its clusters numbered like those `found`."""
        walk = Walkthrough(found.data, found.scaling, (), found.rules, style, found)
        data, k = walk.data, len(found.centers)
        if len(data.values) * k * k <= EXACT_SEEDING:
            start = plus_plus(data.points, k, Random(seed), data.weights)
        else:
            start = first_start(data, k, seed, found.rules)
        (end,) = deque(replace(walk, start=tuple(start), found=None).frames(), maxlen=1)
        # Each pair of clusters that share points gets one number. The pairs that share the most
        # come last, so that no other pair undoes them.
        order = list(range(k))
        for (number, own), _ in reversed(Counter(zip(found.labels, end.labels)).most_common()):
            order[order.index(own)], order[number] = order[number], own
        return replace(walk, start=tuple(start[j] for j in order))

    @cached_property
    def data(self) -> Dataset:
        return self.scaling.apply(self.given) if self.scaling else self.given

    @property
    def few_centers(self) -> bool:
        """Whether a person would read the centers' values."""
        return len(self.start) <= 12 and self.given.dimensions <= 4

    @property
    def small(self) -> bool:
        """Whether a person would follow every point."""
        return self.few_centers and len(self.start) <= 6 and len(self.given) <= 30

    @cached_property
    def digits(self) -> int:
        """How many digits to write: enough to tell the points apart, and two more for means."""
        rows = self.given.points if self.small else list(map(self.unscaled, self.start))
        return max(digits_to_tell(map(as_decimal, column), DIGITS - 2) for column in zip(*rows)) + 2

    def name(self, cluster: int) -> str:
        return f"#{cluster + self.style.first}"

    def point(self, row: Row) -> str:
        text = ", ".join(decimal(x, self.digits) for x in row)
        return f"({text})" if len(row) > 1 else text

    def unscaled(self, center: Row) -> Row:
        """A center in the caller's units."""
        return self.scaling.undo(center) if self.scaling else center

    def tied(self, row: int, frame: Frame) -> list[int]:
        """The centers that are as near to a row as its own, as the rules' arithmetic sees it."""
        point, own = Dataset.of([self.data.points[row]]), frame.centers[frame.labels[row]]
        scan = self._scan(point, replace(self.rules, ties="first"))
        return [j for j, center in enumerate(frame.centers) if scan.labels((center, own))[0] == 0]

    def frames(self) -> Iterator[Frame]:
        """A run that fails ends in a frame with its error."""
        start = tuple(tuple(map(self.rules.arithmetic.number, center)) for center in self.start)
        yield (frame := Frame("start", 0, start, (), Fraction(0), 0, list(self._opening())))
        scan = self._scan(self.data, self.rules)
        steps, stop = passes(scan, start, self.rules), None
        try:
            while not stop:
                yield (frame := self._assign(scan, frame))
                if self.rules.empty == "error" and None in (own := scan.means(frame.centers)):
                    # The loop would raise this too, but not with the numbers that we show.
                    raise empty_cluster(own.index(None), frame.number, self.style.first)
                centers, means, stop = next(steps)
                yield (frame := self._update(scan, frame, means, stop))
        except KMeansError as error:
            yield frame._replace(kind="error", sentences=[f"The run fails: {error}."])
            return
        result = conclude(scan, self.rules, frame.number, centers, means, stop)
        yield (frame := self._stop(scan, frame, result))
        if self.found:
            yield self._result(self.found, frame)

    def _scan(self, data: Dataset, rules: Rules) -> Scan:
        if self.small and not isinstance(rules.arithmetic, PlainDoubles):
            return ReferenceScan(data, rules)
        return scan_for(data, len(self.start), rules)

    def _opening(self) -> Iterator[str]:
        n, k = len(self.given), len(self.start)
        yield f"We have {counted(n, 'point')} and {counted(k, 'center')}."
        if self.found:
            yield "k-means++ drew the centers from the points, favoring those far apart."
        if self.scaling:
            yield self.scaling.sentence

    def _assign(self, scan: Scan, before: Frame) -> Frame:
        labels, inertia = tuple(scan.labels(before.centers)), scan.inertia(before.centers)
        moved = sum(map(ne, labels, before.labels)) if before.labels else len(labels)
        said = ["Each point joins its nearest center."]
        frame = Frame("assign", before.number + 1, before.centers, labels, inertia, moved, said)
        if before.labels:
            said.append(f"{_some(moved, 'point')} changed cluster.")
        if rows := [i for i in range(len(labels)) if self.small and self.tied(i, frame)[1:]]:
            centers = " and ".join(map(self.name, self.tied(rows[0], frame)))
            point = self.point(self.given.points[rows[0]])
            said.append(f"The point {point} is equally near centers {centers}.")
            said.append(f"A tie goes to the {self.rules.ties}.")
        if empty := sorted(set(range(len(frame.centers))) - set(labels)):
            one = f"Cluster {self.name(empty[0])} is empty."
            said.append(f"{len(empty):,} clusters are empty." if empty[1:] else one)
        weighted = "weighted " if self.data.weights else ""
        defined = f"Inertia, the {weighted}sum of squared distances, is {decimal(inertia)}."
        said.append(_change(before.inertia, inertia) if before.labels else defined)
        return frame

    def _update(self, scan: Scan, before: Frame, means: Centers, stop: Stop | None) -> Frame:
        moved, inertia = sum(map(ne, means, before.centers)), scan.inertia(before.centers, means)
        cut = ", cut to a whole number" if isinstance(self.rules.arithmetic, Integers) else ""
        mean = "weighted mean" if self.data.weights else "mean"
        said = [f"Each center goes to the {mean} of its points{cut}."]
        if not all(weight for weight, *_ in scan.totals(before.centers)):
            fate = "stays put" if self.rules.empty == "keep" else "takes a far point, if any"
            said.append(f"A center that has no mean {fate}.")
        said.append(_change(before.inertia, inertia))
        if stop:
            verdict = "but this is the last pass" if moved else "so we stop"
        elif moved:
            verdict = "beyond the tolerance, so we go on" if self.rules.tolerance else "so we go on"
        else:
            until = "to their cap" if self.rules.stop == "none" else "until the labels repeat"
            verdict = f"but these rules go on {until}"
        said.append(f"{_some(moved, 'center')} moved, {verdict}.")
        return Frame("update", before.number, means, before.labels, inertia, moved, said)

    def _stop(self, scan: Scan, last: Frame, result: Clustering[Number]) -> Frame:
        centers, moved = result.centers, sum(map(ne, result.labels, last.labels))
        said = [f"The run stops after {counted(last.number, 'pass')}: {self._why(result, last)}."]
        if centers != last.centers:
            said.append("These rules return the centers from before the last update.")
        if moved:
            said.append(f"One last assignment moves {counted(moved, 'point')}.")
        inertia = scan.inertia(result.assigned_to, centers)
        said.append(f"Inertia is {decimal(inertia)}.")
        return Frame("stop", last.number, centers, result.labels, inertia, moved, said)

    def _why(self, result: Clustering[Number], last: Frame) -> str:
        rules, tolerance = self.rules, figure(self.rules.tolerance)
        if result.stop == "cycle":
            return "the centers are back where they once were, so it would never converge"
        if result.stop == "max-iterations":
            return "the cap stopped it, and it has not converged"
        if not last.moved:
            return "it has converged, as another pass would change nothing"
        if result.stop == "tolerance" and rules.stop == "labels-or-variance":
            return f"the squared shifts add up to at most {tolerance} of the columns' mean variance"
        if result.stop == "tolerance":
            return f"every center moved by less than {tolerance}"
        return (
            "one center did not move" if rules.stop == "one-rests" else "no point changed cluster"
        )

    def _result(self, found: Clustering[Number], last: Frame) -> Frame:
        centers = found.scaled_centers or found.centers
        groups = group(found.labels, len(centers))
        inertia = self.data.sums.inertia(list(map(self.data.sums.totals, groups)), centers)
        digits = digits_to_tell(map(as_decimal, [inertia, last.inertia]))
        ending = "converged" if found.converged else "was stopped by the cap before it converged"
        sentence = (
            f"The result comes from a separate search, which {ending}: its inertia is "
            f"{decimal(inertia, digits)}, against {decimal(last.inertia, digits)} for this run."
        )
        return Frame("result", last.number, centers, found.labels, inertia, 0, [sentence])


def _change(before: Fraction, after: Fraction) -> str:
    if before == after:
        return f"Inertia stays at {decimal(after)}."
    digits = digits_to_tell(map(as_decimal, [before, after]))
    old, new = decimal(before, digits), decimal(after, digits)
    verb = "falls" if after < before else "rises"
    return f"Inertia {verb} by a hair." if old == new else f"Inertia {verb} from {old} to {new}."


def _some(count: int, noun: str) -> str:
    return {0: f"No {noun}", 1: f"One {noun}"}.get(count, counted(count, noun))
