"""Which mistake is the cause? `check` asks this of one answer, and `test` of many.

A mistake is the cause if it gives nearly all the answers, right and wrong, and makes them far
likelier than any other mistake does, and than the right algorithm with bad luck.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from math import prod

from .clue import PASSES, WHOLE, Clue
from .mistakes import MISTAKES, ROUNDINGS, Way, nearest, one_center_rests
from .signs import first_sign
from .verdict import HALVES, Verdict, decide

ODDS = 10  # The cause must be this many times likelier than anything else.
LUCK = 1e-3  # The chance of an answer that a way does not give, as when a tie turns the run.
SAMPLE = 24  # This many wrong answers are enough to tell the mistakes apart.
CREEPING = 5  # A run that never rests is slow to replay, but no other mistake gives its digits.
LABELLINGS = 4  # Labels alone hardly show an update, so it takes this many answers to name one.
MISSES = 0.1  # A way may miss this share of the wrong answers, and of the right ones.

Names = tuple[str, ...]
Suspects = list[tuple[Names, Way]]


def of_answer(verdict: Verdict) -> Names:
    """The cause of one answer that is not right, if it shows in the answer."""
    m = verdict.measures
    if m and m.answer.labels and verdict.broken == {"mean"} and verdict.problem.size <= WHOLE:
        alone = {"centers": [center for center in m.answer.centers if center]}
        if decide(replace(verdict.problem, initial=None), alone, verdict.precision).name == "pass":
            return ()  # The centers are at rest, so the labels only break a tie the other way.
    return causes([verdict], [])


def causes(wrong: Sequence[Verdict], right: Sequence[Verdict], kind: type[Clue] = Clue) -> Names:
    """The cause of these answers of one program, and that of its inertia if it has another."""
    inertias = [verdict for verdict in wrong if verdict.broken == {"inertia"}]
    others = [verdict for verdict in wrong if verdict.broken != {"inertia"}]
    restless = [verdict for verdict in others if verdict.broken & HALVES]
    # Right answers are sampled as thinly as wrong ones, since how often it fails is evidence too.
    step = 1 + len(restless) // SAMPLE
    clues = _clues(restless[::step], kind)
    replayed = _likeliest(clues, _clues(right[::step], kind)) if clues else ()
    return (*(replayed or first_sign(others)), *first_sign(inertias))[:2]


def _clues(verdicts: Sequence[Verdict], kind: type[Clue]) -> list[Clue]:
    """Labels alone say nothing of a few points in many dimensions, where any grouping rests."""
    clues = [kind(v.problem, v.measures, v.precision) for v in verdicts if v.measures]
    clues.sort(key=lambda clue: clue.problem.size)  # The smallest rule a mistake out soonest.
    return [
        c for c in clues if c.centers or c.problem.initial or len(c.data) > 2 * c.data.dimensions
    ]


def _likeliest(wrong: Sequence[Clue], right: Sequence[Clue]) -> Names:
    """First try the plain mistakes, then those that take long to replay, then pairs with AND."""
    ways: Suspects = [((name,), way) for name in MISTAKES for way in MISTAKES[name].ways]
    plain = [(names, way) for names, way in ways if not way.creeps]
    creeping = [(names, way) for names, way in ways if way.creeps]
    pairs: Suspects = [
        ((name, "and-instead-of-or"), way._replace(stop=one_center_rests))
        for (name,), way in plain
        if not way.is_replayed
    ]
    # With a center that is skipped, AND stops at once. That must not explain unmoved centers.
    have_moved = sum(not clue.is_at(clue.starts[0]) for clue in wrong if clue.problem.initial)
    rounds = [(plain, None), (creeping, CREEPING), (pairs if have_moved > 1 else [], None)]

    for suspects, most in rounds:
        scores = _scores(suspects, wrong[:most], right[:most])
        if any(scores.values()):
            best = max(scores, key=scores.__getitem__)  # Of equal scores, this takes the first.
            innocent = prod(clue.chance(Way()) or LUCK for clue in wrong[:most])
            rivals = [score for names, score in scores.items() if not _are_alike(names, best)]
            return best if scores[best] > ODDS * max([innocent, *rivals]) else ()
    return ()


def _scores(suspects: Suspects, wrong: Sequence[Clue], right: Sequence[Clue]) -> dict[Names, float]:
    """How likely each mistake makes the answers, in the way that suits them best."""

    @cache
    def if_right(is_replayed: bool) -> float:
        """How likely the right answers are for a right program, reckoned in the same way."""
        way = Way(cap=PASSES) if is_replayed else Way()
        return prod(clue.chance(way) or LUCK for clue in right) or 1

    scores: dict[Names, float] = {}
    for names, way in suspects:
        score = _likelihood(way, wrong) if _could_show(names[0], way, wrong) else 0
        if score:
            score *= _likelihood(way, right) / if_right(way.is_replayed)
        scores[names] = max(score * MISTAKES[names[0]].odds, scores.get(names, 0))
    return scores


def _could_show(name: str, way: Way, wrong: Sequence[Clue]) -> bool:
    """Whether these answers say enough for this mistake to be more than a guess."""
    first, part = wrong[0], MISTAKES[name].part
    if first.problem.initial:
        return bool(first.centers) or way.cap != 1  # Labels cannot tell one update from none.
    if part == "stop":  # From some start, Lloyd passes through nearly any grouping.
        return bool(first.centers) and len(wrong) > 1
    if part == "update":
        return bool(first.centers) or len(wrong) >= LABELLINGS
    return len(wrong) > 1 or _misplaces_two(way, first)


def _misplaces_two(way: Way, clue: Clue) -> bool:
    """One misplaced point lies near a border, where any distance may put it by chance."""
    if not clue.chance(way):
        return False
    centers = clue.centers or clue.means
    return sum(way.assign(x, centers) != nearest(x, centers) for x in clue.data.doubles) > 1


def _likelihood(way: Way, clues: Sequence[Clue]) -> float:
    """How likely these answers are together, or 0 if the way misses too many of them."""
    total, misses = 1.0, 0
    for clue in clues:
        chance = clue.chance(way)
        total, misses = total * (chance or LUCK), misses + (not chance)
        if misses > MISSES * len(clues):
            return 0
    return total


def _are_alike(a: Names, b: Names) -> bool:
    """Mistakes that differ only in how they round are one finding."""
    return a == b or (a[0] in ROUNDINGS and b[0] in ROUNDINGS)
