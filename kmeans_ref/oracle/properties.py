"""Is the answer a fixed point? Centers are means, labels are nearest, and the inertia is true."""

from __future__ import annotations

from itertools import chain, islice

from ..lloyd import Centers
from ..rules import Rules
from ..rules.arithmetic import Rounded
from .answer import Answer
from .choices import allowed_passes, labellings
from .findings import Finding, false_inertia, few, misplaced, off_center
from .problem import NOWHERE, Nearest, Problem, Slack, State
from .replay import replay
from .ruler import Labels


def faults(problem: Problem, answer: Answer) -> list[Finding]:
    """Every property that an answer with labels breaks."""
    labels, stated = answer.labels, answer.centers or (NOWHERE,) * problem.k
    groups = problem.groups(labels)
    means = problem.means(labels, stated)
    state = State(labels, means)
    slack = problem.slack(state)
    off = [j for j, c in enumerate(answer.centers) if not problem.is_near(c, means[j], slack[j])]
    found = off_center(answer, off, means, "the mean of its points is")

    # True means are a sharper test of the labels than printed centers, so use them where we can.
    printed = problem.printed(stated, slack)
    if off:
        state = State(labels, tuple(c or mean for c, mean in zip(stated, means)))
    slack = [printed[j] if stated[j] and (off or not groups[j]) else s for j, s in enumerate(slack)]
    nearest = problem.nearest(state.centers, slack)
    rows = [i for i in nearest.refused(labels) if state.centers[labels[i]]]
    found += misplaced(problem, answer, state.centers, rows, nearest.labels)
    if not problem.is_inertia(answer.inertia, state, slack):
        found.append(false_inertia(problem, answer.inertia, state))
    return found if problem.initial else found + empties(problem, answer, labels)


def empties(problem: Problem, answer: Answer, labels: Labels) -> list[Finding]:
    texts = [
        f"cluster {name} is empty, which is right only if given starting centers lead to that"
        for name, rows in zip(answer.names, problem.groups(labels))
        if not rows
    ]
    return few("empty", texts, len(texts))


def review(problem: Problem, answer: Answer) -> tuple[list[Finding], bool]:
    """The faults of any answer, and whether they are certain.

    Centers alone have no fault if some labelling by nearest center has none.
    """
    if answer.labels:
        return faults(problem, answer), True
    centers = answer.centers
    labels = problem.nearest(centers).labels
    found = faults(problem, answer._replace(labels=labels))
    if not found:
        return found, True
    slack = problem.printed(centers, problem.slack(State(labels, centers)))
    nearest = problem.nearest(centers, slack)
    if not nearest.ties or _out_of_reach(problem, centers, slack, nearest):
        return found, True
    # Rounded centers blur many labels, but Lloyd usually leads from them to the right ones.
    settled = replay(problem, Rules(), centers) if all(centers) else None
    guesses = chain([settled.labels] if settled else [], labellings(problem, nearest))
    for labels in islice(guesses, allowed_passes(problem)):
        if not faults(problem, answer._replace(labels=labels)):
            return [], True
    return found, next(guesses, None) is None


def _out_of_reach(problem: Problem, centers: Centers, slack: Slack, nearest: Nearest) -> bool:
    """Whether some center misses its mean even if each tie falls in its favor."""
    points = problem.data.doubles
    for j, rows in enumerate(problem.groups(nearest.labels)):
        sure = [i for i in rows if i not in nearest.ties]
        unsure = [i for i, close in nearest.ties.items() if j in close]
        for axis, (x, s) in enumerate(zip(centers[j], slack[j])):
            for sign in (1, -1):
                edge = sign * x + s
                helpful = [i for i in unsure if sign * points[i][axis] <= edge]
                mean = Rounded().mean(problem.data, sure + helpful)
                if mean and sign * mean[axis] > edge:
                    return True
    return False
