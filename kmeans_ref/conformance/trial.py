"""Decide whether the reply to one case is right, a fault, or worth only a remark."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import dist
from typing import Protocol

from ..figures import figure
from ..oracle.clue import Clue
from ..oracle.messages import points
from ..oracle.precision import Precision
from ..oracle.verdict import HALVES, Verdict, decide
from ..search.optimum import optimum
from .cases import Case, Plan
from .course import Course, Rows
from .parts import decide_part
from .remarks import REMARKS
from .replies import Reply

OPTIMAL = 1 + 1e-6  # An inertia within this factor of the least one is taken as the least.


class Subject(Protocol):
    """A program or a function under test."""

    def replies(self, cases: Sequence[Case]) -> Generator[Reply]:
        """Yield one reply to each case, in order. Closing the generator ends the program."""

    def again(self, case: Case) -> str:
        """Return what a user would type to run the program on this case."""


@dataclass(frozen=True)
class Trial:
    """One case, and the program's reply to it."""

    plan: Plan
    case: Case
    reply: Reply
    # These two are known only from the whole run.
    precision: Precision  # This is as declared, or looser if the program's numbers show that.
    always_empty: bool = False  # It leaves a cluster empty on every case of this shape.
    _verdicts: dict[Precision, Verdict] = field(default_factory=dict, compare=False)

    @cached_property
    def standing(self) -> str:
        """Return "pass", "fault", or the name of the remark that excuses the reply.

        An answer passes if `check` passes it, or cannot decide a case that is not ordinary. Any
        other reply is a fault, unless the condition of some remark holds. No remark applies to the
        "extreme" cases, which run only on request.

        This is the whole rule. An answer passes if `check` passes it. Any other reply is a fault,
        unless the condition of some remark holds.
        """
        if not self.reply.trouble:
            judged = self.at(self.plan.precision)
            if judged.name == "pass" and not self.misses_the_optimum:
                return "pass"
            if judged.name == "undecided" and not self.case.ordinary:
                return "pass"
        if self.case.family == "extreme":
            return "fault"
        return next((name for name in self.plan.remarks if REMARKS[name].holds(self)), "fault")

    @property
    def ok(self) -> bool:
        return self.standing != "fault" and self.remark not in self.plan.forbidden

    @cached_property
    def remark(self) -> str:
        """Return the remark on this reply, or "".

        Even a right answer gets one if it shows that an empty cluster did not keep its center.
        """
        if self.standing in ("pass", "empty-cluster"):
            return "empty-cluster" if self.fate else ""
        return "" if self.standing == "fault" else self.standing

    @property
    def name(self) -> str:
        return self.case.name

    @property
    def verdict(self) -> str:
        """Return one of the verdicts of `check`, or the reason why there is no answer."""
        if self.reply.trouble or self.misses_the_optimum:
            return self.reply.trouble or "wrong"
        # With no start to compare with, `check` calls any answer near rest early. That is only a
        # guess, so a fault is reported as wrong.
        is_guess = self._reported.name == "early" and self.case.own_start
        return "wrong" if self.standing == "fault" and is_guess else self._reported.name

    @property
    def findings(self) -> tuple[str, ...]:
        if self.reply.trouble:
            return (self.reply.note,)
        if self.misses_the_optimum:
            best = optimum(self.case.points, len(self.case.initial))
            own = f"the inertia is {figure(self._inertia)}"
            return (f"{own}, but around {points(best.centers)} it is {figure(best.inertia)}",)
        return self._reported.findings

    @property
    def _reported(self) -> Verdict:
        """Return the verdict to show.

        If only undeclared rounding spoils the answer, that is the verdict under the declared
        precision, so that the user sees the difference.
        """
        return self.at(self.plan.precision) if self.judged.name == "pass" else self.judged

    @property
    def judged(self) -> Verdict:
        """Return what `check` says, allowing for the rounding that the program shows."""
        declared = self.at(self.plan.precision)
        return declared if declared.name == "pass" else self.at(self.precision)

    def at(self, precision: Precision) -> Verdict:
        """Return the verdict under this precision, which is worked out only once."""
        if precision not in self._verdicts:
            case, stated = self.case, self.reply.stated
            self._verdicts[precision] = (
                decide_part(case, stated, precision)
                if case.part
                else decide(case.problem(self.plan.rules), stated, precision)
            )
        return self._verdicts[precision]

    def on(self, case: Case, reply: Reply) -> Trial:
        """Return a trial of the same program on another case."""
        return replace(self, case=case, reply=reply, _verdicts={})

    # The remarks and the diagnosis use the properties below.

    @property
    def broken(self) -> frozenset[str]:
        """Return the properties that fail. A reply with no answer has the wrong shape."""
        return frozenset({"shape"}) if self.reply.trouble else self.judged.broken

    @property
    def is_mid_run(self) -> bool:
        """Return whether the labels or the centers are right, but not both, as in mid-run."""
        return len(self.broken & HALVES) == 1 and self.move < float("inf")

    @cached_property
    def centers(self) -> Rows:
        """Return the stated centers that are not NaN, or else the means of the labels."""
        m = None if self.reply.trouble else self.judged.measures
        rows = (m.answer.centers or [m.means[j] for j in m.filled]) if m else ()
        return [tuple(map(float, row)) for row in rows if row]

    @property
    def filled(self) -> int:
        """Return how many clusters have points."""
        m = None if self.reply.trouble else self.judged.measures
        return len(m.filled) if m else 0

    @cached_property
    def move(self) -> float:
        """Return how far one more pass would move a center."""
        if len(self.centers) < max(self.filled, 1):
            return float("inf")
        return max(map(dist, *Course(self.case.points, self.centers, most=1).steps[0]))

    @cached_property
    def is_on_the_way(self) -> bool:
        """Return whether Lloyd passes through this answer from a start the program may take."""
        verdict = self.judged
        if verdict.measures and self.case.own_start:
            return Clue(verdict.problem, verdict.measures, verdict.precision).is_on_the_way()
        return verdict.passes is not None

    @cached_property
    def fate(self) -> str:
        """Return what the reply shows to have become of an empty cluster.

        The result is "" if no cluster was empty, or if it kept its center.
        """
        case, stated, k = self.case, self.reply.stated, len(self.case.initial)
        if self.reply.trouble:
            return "refused"
        if self.plan.rules or case.part == "assign" or not (case.own_start or case.empties):
            return ""
        if "centers" in stated and len(self.centers) < k:
            return "dropped" if len(self.centers) == len(stated["centers"]) else "NaN"
        if case.own_start:
            return "unseen" if self.filled < k and "centers" not in stated else ""
        if not case.course.tie and self.filled > len(set(case.course.labels)):
            return "filled again"
        return "unseen" if self.standing != "pass" else ""

    @cached_property
    def misses_the_optimum(self) -> bool:
        if not self.plan.optimal or self.reply.trouble or self.judged.name != "pass":
            return False
        best = optimum(self.case.points, len(self.case.initial))
        return self._inertia > best.inertia * OPTIMAL + 1e-300

    @property
    def _inertia(self) -> float:
        return Course(self.case.points, self.centers).inertia
