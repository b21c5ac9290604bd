"""One case and the reply to it: is that right, a fault, or worth only a remark?"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import dist, fsum
from typing import Protocol

from ..figures import figure
from ..lloyd import Centers
from ..oracle.causes import fitting
from ..oracle.check import judge
from ..oracle.messages import points
from ..oracle.precision import Precision
from ..oracle.problem import Problem, pose
from ..oracle.report import Report
from ..search.optimum import optimum
from .cases import Case, Plan
from .course import Course, Rows, largest_tolerance
from .replies import Reply

LEAST_CAP = 9  # updates: ten passes make no more, if the last only assigns
CONVENTIONS = ("empty-cluster", "edge-case", "slow")  # the remarks that even --strict allows


class Subject(Protocol):
    """A program or a function under test."""

    def replies(self, cases: Sequence[Case]) -> Generator[Reply]:
        """One reply to each case, in order. Closing this ends the program."""

    def again(self, case: Case) -> str:
        """What to type to give it this case."""


@dataclass(frozen=True)
class Trial:
    plan: Plan
    case: Case
    reply: Reply
    precision: Precision  # as declared, or looser if the program's numbers show that
    overruled: bool = False  # the run as a whole shows that no remark excuses this answer

    @property
    def name(self) -> str:
        return self.case.name

    @property
    def verdict(self) -> str:
        return self.reply.trouble or self.report.verdict

    @property
    def ok(self) -> bool:
        if self.overruled:
            return False
        if self.remark:
            return self.remark in CONVENTIONS or not self.plan.strict
        return self.verdict == "pass" or (self.verdict == "undecided" and not self.case.ordinary)

    @property
    def findings(self) -> tuple[str, ...]:
        return (self.reply.note,) if self.reply.trouble else self.report.findings

    @cached_property
    def problem(self) -> Problem:
        case, rules = self.case, self.plan.rules
        start, k = None if case.own_start else case.initial, len(case.initial)
        return pose(case.points, k=k, initial=start, rules=rules, precision=self.precision)

    @cached_property
    def report(self) -> Report:
        report = self._report_by_course() or judge(self.problem, self.reply.stated, causes=False)
        if self.plan.optimal and report.ok:
            best = optimum(self.case.points, len(self.case.initial))
            own = Course(self.case.points, self.centers).inertia
            if own > best.inertia * (1 + 1e-6) + 1e-300:
                text = f"the inertia is {figure(own)}, but around {points(best.centers)} it is "
                findings = (text + figure(best.inertia),)
                return replace(
                    report, verdict="wrong", causes=("local-optimum",), findings=findings
                )
        return report

    def _without_start(self, precision: Precision) -> Report:
        problem = replace(self.problem, initial=None, precision=precision)
        return judge(problem, self.reply.stated, causes=False)

    def _report_by_course(self) -> Report | None:
        """Following the path in fractions is slow. It adds nothing for a fixed point at the end of
        the course, or on an ordinary case for an answer that is not at rest and not on the way."""
        if self.case.own_start or self.plan.rules:
            return None
        course, report = self.case.course, self._without_start(self.precision)
        if report.ok:
            return (
                report
                if len({*zip(self.labels, course.labels)}) == self.filled == len({*course.labels})
                else None
            )
        plain = self.case.ordinary and report.broken <= {"mean", "nearest"}
        if not plain or report.verdict == "imprecise":
            return None
        on_the_way = any(self.is_at(centers) for centers, _ in course.steps)
        return None if on_the_way else replace(report, verdict="wrong")

    @property
    def slack(self) -> float:
        """How far printing and float32 can move a center."""
        largest, _ = self.case.extent
        return self.case.shape[1] * (self.precision.printing(largest) + 1e-6 * largest)

    def is_at(self, centers: Centers) -> bool:
        slack = self.slack
        return all(any(dist(c, other) <= slack for other in centers) for c in self.centers)

    @cached_property
    def mistakes(self) -> tuple[str, ...]:
        """Every named mistake that gives this answer."""
        if self.reply.trouble:
            return ()
        stated = dict(self.reply.stated)
        if self.report.broken != {"inertia"}:  # a wrong inertia is no evidence for another mistake
            stated.pop("inertia", None)
        names = self.report.causes or fitting(self.problem, stated)
        return names + ("other-start",) * ("hartigan" in names)  # which another start may reach

    @cached_property
    def centers(self) -> Rows:
        """Of a well-formed answer: its centers that are not NaN, or else its labels' means."""
        stated = self.reply.stated
        if "centers" in stated:
            return [tuple(map(float, row)) for row in stated["centers"] if all(x == x for x in row)]
        labelled = list(zip(stated["labels"], self.case.points))
        groups = ([p for i, p in labelled if i == j] for j in sorted(set(stated["labels"])))
        return [tuple(fsum(x / len(g) for x in xs) for xs in zip(*g)) for g in groups]

    @cached_property
    def labels(self) -> Sequence[object]:
        """Of a well-formed answer: its labels, or else each point's nearest center."""
        nearest = (min(self.centers, key=partial(dist, point)) for point in self.case.points)
        return self.reply.stated.get("labels") or list(nearest)

    @property
    def filled(self) -> int:
        return len(set(self.labels))

    @cached_property
    def remark(self) -> str:
        """The habit of right programs that explains a reply which is not simply right."""
        if self.reply.trouble:
            return self._excuse_for_no_answer()
        if self.report.ok:
            declared = self.plan.precision
            if self.precision == declared or not self._without_start(declared).needs:
                return ""
            return "rounding" if self.precision.name == declared.name else "float32"
        if self.case.family == "extreme" or self.plan.rules:
            return ""
        return self._excuse_for_answer()

    def _excuse_for_no_answer(self) -> str:
        case, trouble = self.case, self.reply.trouble
        if case.degenerate and not self.plan.rules:
            return "edge-case"
        if self.reply.endless and len(case.points) > 250:
            return "slow"
        if trouble == "refused" and (case.own_start or (case.empties and not self.plan.rules)):
            return "empty-cluster"
        return self._lost_digits() if trouble != "bad-reply" else ""

    def _excuse_for_answer(self) -> str:
        case, report = self.case, self.report
        halves = report.broken & {"mean", "nearest"}
        if "shape" in report.broken or report.causes:
            return self._lost_digits()
        if report.broken == {"path"}:
            return self._lost_digits() or "other-path"
        may_be_empty = case.own_start or case.empties
        if may_be_empty and self.filled < len(case.initial) and report.broken != {"inertia"}:
            # A point that has just been taken for the empty cluster still has its old label.
            took = not case.ordinary and any(center in case.points for center in self.centers)
            return "empty-cluster" if len(halves) < 2 or took else self._lost_digits()
        if case.ordinary:
            return ""
        if report.verdict == "imprecise" and not self._is_short_of_rest():
            return self._lost_digits() or "cancellation"
        if len(halves) != 1:
            return self._lost_digits()
        long = len(case.course.steps) if case.own_start else report.passes or 0
        if long >= LEAST_CAP:
            return "cap"
        if self._is_short_of_rest():
            return "tolerance"
        return self._lost_digits() or "early-stop"

    @cached_property
    def next_centers(self) -> Centers:
        return Course(self.case.points, self.centers).steps[0][1]

    @property
    def shift(self) -> float:
        """The longest move of a center in one more pass."""
        return max(map(dist, self.centers, self.next_centers))

    def _is_short_of_rest(self) -> bool:
        """Whether a tolerance explains it. That of np.allclose grows with the numbers."""
        case = self.case
        if case.family != "offset":
            return self.shift <= largest_tolerance(case.points)
        if case.own_start:
            return "mean" in self.report.broken and "nearest" not in self.report.broken
        return self.report.passes is not None or self.centers == case.initial

    def _lost_digits(self) -> str:
        """Whether the case lies beyond the program's digits, so that anything may happen."""
        if not self.case.is_legible(self.precision):
            return "rounding"
        return "cancellation" if self.case.family == "offset" else ""
