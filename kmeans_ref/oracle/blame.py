"""Name the mistakes that a whole program makes.

One answer can fit a mistake by chance. So a cause must give most of the program's failures, and
must not predict failures where the program passed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from .answer import Answer
from .causes import direct_causes, explaining, gives
from .mistakes import TOLERANCES, Suspect, computing, stopping, tying
from .problem import Problem
from .verdict import Ruling, as_declared

SAMPLE = 24  # failures, from which the causes are drawn


class Judged(NamedTuple):
    problem: Problem
    answer: Answer
    ruling: Ruling


class Blame(NamedTuple):
    causes: tuple[str, ...] = ()
    suspect: Suspect | None = None

    def covers(self, failure: Judged) -> bool:
        """Whether the causes account for this failure."""
        if self.suspect:
            return gives(failure.problem, failure.answer, self.suspect.rules)
        return bool({*self.causes} & {*direct_causes(*failure)})


def blame(answers: Sequence[Judged]) -> Blame:
    """The one or two causes that fit most of the failures among these answers."""
    failed = [judged for judged in answers if judged.ruling.verdict != "pass"]
    passed = [judged for judged in answers if judged.ruling.verdict == "pass"]
    sample = failed[:: 1 + len(failed) // SAMPLE]
    votes = Counter(name for failure in sample for name in set(direct_causes(*failure)))
    # Many a mistake ends at another fixed point half of the time, so ask for more than half.
    direct = [name for name, count in votes.most_common() if count > 0.8 * len(sample)]
    if of_inertia := [name for name in direct if name.startswith("inertia")]:
        rest = blame([*passed, *map(_without_inertia, failed)])  # it may hide another mistake
        return Blame((*rest.causes[:1], of_inertia[0]), rest.suspect)
    for suspect, hits in _ranked(_shortlist(sample), sample):
        share = hits / len(sample)
        if share > 1 / 2 and _spared(suspect, passed) <= share * len(failed) / 5:
            return Blame(suspect.names, suspect)
    return Blame(tuple(direct[:1]))


def _without_inertia(judged: Judged) -> Judged:
    answer = judged.answer._replace(inertia=None)
    return Judged(judged.problem, answer, as_declared(judged.problem, answer))


def _shortlist(sample: Sequence[Judged]) -> list[Suspect]:
    """The likeliest form of each mistake that gives some of these answers."""
    votes = Counter(suspect for failure in sample for suspect in explaining(*failure))
    best = {suspect.names: suspect for suspect, _ in reversed(votes.most_common())}
    found = [suspect for suspect in votes if best[suspect.names] == suspect]
    if loose := best.get(("tolerance",)):  # one answer shows only that it is at least so large
        rules = replace(loose.rules, stop="all-rest")
        found += [loose._replace(rules=replace(rules, tolerance=t)) for t in reversed(TOLERANCES)]
    return found


def _ranked(suspects: list[Suspect], sample: Sequence[Judged]) -> list[tuple[Suspect, int]]:
    """The suspects by the answers they give, the best also with a second mistake added."""
    hits = {suspect: _hits(suspect, sample) for suspect in suspects}
    best = max(suspects, key=hits.__getitem__, default=None)
    if best and hits[best] < len(sample) - 2:
        problem = max((judged.problem for judged in sample), key=lambda p: p.data.dimensions)
        pairs = [*computing(best, problem.data), *[tying(best)] * bool(problem.rules)]
        for pair in [*pairs, *stopping(best, 0, ())] if problem.initial else pairs:
            if len(set(pair.names)) == 2 and (count := _hits(pair, sample)) > hits[best] + 2:
                hits[pair] = count
    return sorted(hits.items(), key=lambda item: -item[1])


def _hits(suspect: Suspect, sample: Sequence[Judged]) -> int:
    return sum(gives(problem, answer, suspect.rules) for problem, answer, _ in sample)


def _spared(suspect: Suspect, passed: Sequence[Judged]) -> int:
    """The cases that the program got right, though these mistakes would have shown there."""
    missed = [judged for judged in passed if not _hits(suspect, [judged])]
    return sum(gives(problem, answer, suspect.right) for problem, answer, _ in missed)
