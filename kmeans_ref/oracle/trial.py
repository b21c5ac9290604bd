"""One case, a program's reply to it, and the verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Callable, NamedTuple

from ..search.optimum import optimum
from .answer import Answer, labels_of
from .blame import Judged
from .cases import Case, Plan
from .check import examine
from .findings import Finding, number, points
from .problem import Problem, State
from .protocol import Reply
from .ruling import Ruling

Subject = Callable[[Sequence[Case]], Iterator[Reply]]  # a program or a function under test


class Trial(NamedTuple):
    case: Case
    reply: Reply
    problem: Problem
    answer: Answer | None
    ruling: Ruling
    empties: bool  # it did not pass, on a case where a cluster can be empty

    @property
    def name(self) -> str:
        return self.case.name

    @property
    def verdict(self) -> str:
        return self.ruling.verdict

    @property
    def ok(self) -> bool:
        return self.verdict == "pass" or (self.verdict == "refused" and self.empties)

    @property
    def judged(self) -> Judged | None:
        return self.answer and Judged(self.problem, self.answer, self.ruling)

    @property
    def symptom(self) -> tuple[str, frozenset[str], bool]:
        """What failures with one cause tend to share."""
        return self.verdict, self.ruling.kinds, self.empties


def try_case(plan: Plan, case: Case, reply: Reply) -> Trial:
    problem = plan.problem(case)
    if reply.trouble:
        ruling = Ruling(reply.trouble, [Finding("note", reply.note)])
        return Trial(case, reply, problem, None, ruling, plan.empties(case))
    answer, ruling = examine(problem, reply.stated)
    if plan.optimal and answer and ruling.verdict == "pass":
        ruling = _against_optimum(problem, answer) or ruling
    return Trial(
        case, reply, problem, answer, ruling, ruling.verdict != "pass" and plan.empties(case)
    )


def best_state(problem: Problem) -> State:
    best = optimum(problem.data.points, problem.k)
    return State(best.labels, tuple(center.coords for center in best.centers))


def _against_optimum(problem: Problem, answer: Answer) -> Ruling | None:
    labels = labels_of(problem, answer)
    own, best = State(labels, problem.means(labels)), best_state(problem)
    inertia, least = problem.inertia(own), problem.inertia(best)
    if inertia <= least + problem.inertia_slack(least, best.labels, problem.slack(best)):
        return None
    text = (
        f"these clusters have inertia {number(inertia)}, "
        f"but those around {points(best.centers)} have {number(least)}"
    )
    return Ruling("wrong", [Finding("optimum", text)])
