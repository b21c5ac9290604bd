"""Find the mistake that causes one answer, for `check`, or many answers, for `test`.

Each mistake has some "ways", which are versions of Lloyd's algorithm that make it. `clue.py` tells
how likely a way is to give an answer.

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
LUCK = 1e-3  # A way gives an unexpected answer with this chance, as when a tie turns the run.
SAMPLE = 24  # This many wrong answers are enough to tell the mistakes apart.
# A way that never rests is slow to replay, so it is tried on only this many answers. That is
# enough, since no other mistake gives the same digits.
CREEPING = 5
LABELLINGS = 4  # Labels alone hardly show an update, so it takes this many answers to name one.
MISSES = 0.1  # A way may miss this share of the wrong answers, and of the right ones.

Names = tuple[str, ...]
Suspects = list[tuple[Names, Way]]


def of_answer(verdict: Verdict) -> Names:
    """Return the cause of one faulty answer, if the answer shows it."""
    m = verdict.measures
    if m and m.answer.labels and verdict.broken == {"mean"} and verdict.problem.size <= WHOLE:
        alone = {"centers": [center for center in m.answer.centers if center]}
        if decide(replace(verdict.problem, initial=None), alone, verdict.precision).name == "pass":
            return ()  # The centers are at rest, so the labels only break a tie the other way.
    return causes([verdict], [])


def causes(wrong: Sequence[Verdict], right: Sequence[Verdict], kind: type[Clue] = Clue) -> Names:
    """Return the cause of one program's wrong answers, and that of its wrong inertias, if any."""
    inertias = [verdict for verdict in wrong if verdict.broken == {"inertia"}]
    others = [verdict for verdict in wrong if verdict.broken != {"inertia"}]
    restless = [verdict for verdict in others if verdict.broken & HALVES]
    # Right answers are sampled as thinly as wrong ones, since how often it fails is evidence too.
    step = 1 + len(restless) // SAMPLE
    clues = _clues(restless[::step], kind)
    replayed = _likeliest(clues, _clues(right[::step], kind)) if clues else ()
    return (*(replayed or first_sign(others)), *first_sign(inertias))[:2]


def _clues(verdicts: Sequence[Verdict], kind: type[Clue]) -> list[Clue]:
    """Return a clue for each answer that can show a mistake.

    Labels alone cannot if the points are few and the dimensions many, because then nearly any
    grouping is at rest.
    """
    clues = [kind(v.problem, v.measures, v.precision) for v in verdicts if v.measures]
    clues.sort(key=lambda clue: clue.problem.size)  # The smallest rule a mistake out soonest.
    return [
        c for c in clues if c.centers or c.problem.initial or len(c.data) > 2 * c.data.dimensions
    ]


def _likeliest(wrong: Sequence[Clue], right: Sequence[Clue]) -> Names:
    """Return the mistake that explains the answers far better than any other, if there is one.

    We try the plain mistakes first, then those that are slow to replay, and last each plain mistake
    together with "and-instead-of-or".
    """
    ways: Suspects = [((name,), way) for name in MISTAKES for way in MISTAKES[name].ways]
    plain = [(names, way) for names, way in ways if not way.creeps]
    creeping = [(names, way) for names, way in ways if way.creeps]
    pairs: Suspects = [
        ((name, "and-instead-of-or"), way._replace(stop=one_center_rests))
        for (name,), way in plain
        if not way.is_replayed
    ]
    # A program that skips a center and stops when one center rests would stop at once. So that this
    # pair is not blamed for centers that never move, pairs are tried only if centers have moved.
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
    """Return how likely each mistake makes the answers, in the way that suits them best."""

    @cache
    def if_right(is_replayed: bool) -> float:
        """Return how likely the right answers are for a right program, reckoned in the same way."""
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
    """Return whether these answers say enough for this mistake to be more than a guess."""
    first, part = wrong[0], MISTAKES[name].part
    if first.problem.initial:
        return bool(first.centers) or way.cap != 1  # Labels cannot tell one update from none.
    if part == "stop":  # From some start, Lloyd passes through nearly any grouping.
        return bool(first.centers) and len(wrong) > 1
    if part == "update":
        return bool(first.centers) or len(wrong) >= LABELLINGS
    return len(wrong) > 1 or _misplaces_two(way, first)


def _misplaces_two(way: Way, clue: Clue) -> bool:
    """Return whether the way gives this answer and misplaces at least two points in it.

    A single misplaced point may lie near a border, where any wrong distance could move it by
    chance.
    """
    if not clue.chance(way):
        return False
    centers = clue.centers or clue.means
    return sum(way.assign(x, centers) != nearest(x, centers) for x in clue.data.doubles) > 1


def _likelihood(way: Way, clues: Sequence[Clue]) -> float:
    """Return how likely these answers are together, or 0 if the way misses too many of them."""
    total, misses = 1.0, 0
    for clue in clues:
        chance = clue.chance(way)
        total, misses = total * (chance or LUCK), misses + (not chance)
        if misses > MISSES * len(clues):
            return 0
    return total


def _are_alike(a: Names, b: Names) -> bool:
    """Return whether two mistakes count as one, as those do that differ only in how they round."""
    return a == b or (a[0] in ROUNDINGS and b[0] in ROUNDINGS)
