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
from .mistakes import TOLERANCES, Suspect, computing, never_moving, stopping
from .problem import Problem
from .ruling import Ruling
from .verdict import as_declared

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
        if {*self.causes} & {*direct_causes(*failure)}:
            return True
        return bool(self.suspect and _hits(self.suspect, [failure]))


def blame(answers: Sequence[Judged]) -> Blame:
    """The one or two causes that fit most of the failures among these answers."""
    of_inertia = [name for name in _direct(answers) if name.startswith("inertia")][:1]
    answers = list(map(_without_inertia, answers))  # it is no evidence for any other mistake
    passed = [judged for judged in answers if judged.ruling.verdict == "pass"]
    sample = _sample(answers)
    for suspect, hits in _ranked(_shortlist(sample), sample):
        share = hits / len(sample)
        if share > 1 / 2 and _spared(suspect, passed) <= share * (len(answers) - len(passed)) / 5:
            return Blame((*suspect.names, *of_inertia)[:2], suspect)
    return Blame((*_direct(answers)[:1], *of_inertia))


def _sample(answers: Sequence[Judged]) -> list[Judged]:
    failed = [judged for judged in answers if judged.ruling.verdict != "pass"]
    return failed[:: 1 + len(failed) // SAMPLE]


def _direct(answers: Sequence[Judged]) -> list[str]:
    """Many a mistake ends at another fixed point half of the time, so we ask for well over half."""
    sample = _sample(answers)
    votes = Counter(name for failure in sample for name in {*direct_causes(*failure)})
    return sorted(name for name, count in votes.items() if count > 0.8 * len(sample))


def _without_inertia(judged: Judged) -> Judged:
    if "inertia" not in judged.ruling.kinds:
        return judged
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
        pairs = list(computing(best, problem))
        if problem.initial:
            pairs += [never_moving(best), *stopping(best, 0, ())]
        for pair in pairs:
            if len(set(pair.names)) == 2 and (count := _hits(pair, sample)) > hits[best] + 2:
                hits[pair] = count
    return sorted(hits.items(), key=lambda item: -item[1])


def _hits(suspect: Suspect, sample: Sequence[Judged]) -> int:
    """The answers that the mistakes give, and the right rules do not."""
    given = [(p, answer) for p, answer, _ in sample if gives(p, answer, suspect.rules)]
    return sum(not gives(problem, answer, suspect.right) for problem, answer in given)


def _spared(suspect: Suspect, passed: Sequence[Judged]) -> int:
    """The cases that the program got right, though these mistakes would have shown there."""
    return _hits(Suspect(right=suspect.rules, rules=suspect.right), passed)
