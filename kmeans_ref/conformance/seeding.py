"""Tell whether a program's starting centers are those of k-means++, by counting its draws."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import permutations
from math import inf, log
from operator import eq
from random import Random

from ..inputs import Listener, Progress
from ..lloyd import KMeansError
from ..text import aligned
from .cases import Case, Plan
from .course import Rows
from .outcome import Outcome
from .replies import Reply
from .trial import Subject

# The odds of all the rules below lie far apart on these points, and no choice ever ties.
LINE, K, DRAWS = (46, 44, 3, 44, 31, 44), 3, 1000
FALSE_ALARM = 1e-6  # A right program fails in at most this share of runs.
UNTOLD = "its draws do not show whether it is k-means++"
Chosen = tuple[int, ...]
View = Callable[[Chosen], Chosen]
# A rule takes the centers so far, and gives each point's odds of being next, in any unit.
Rule = Callable[[Chosen], Mapping[int, float]]
EXPLANATIONS = {
    "seeding-not-squared": "the odds of a point go by its distance; square it",
    "seeding-uniform": "every point has the same odds; they go by the squared distance",
    "seeding-farthest": "the farthest point is always taken; draw one, by the squared distances",
    "seeding-last-center": "distance is measured to the last center; take the nearest so far",
}
UNVARIED = (
    "The draws hardly vary from one call to the next. Seed the random numbers once, outside "
    "the call, and not by the clock's seconds."
)


def _gaps(chosen: Chosen, power: int) -> dict[int, float]:
    """Give each value the distance to its nearest center, raised to this power, times its count."""
    return {x: LINE.count(x) * min(abs(x - center) for center in chosen) ** power for x in LINE}


def _greedy(candidates: int, chosen: Chosen) -> dict[int, float]:
    """Return the odds if several candidates are drawn and the one with least inertia is kept."""
    weights, odds, worse = _gaps(chosen, 2), {}, 0.0
    for x in sorted(weights, key=lambda x: -sum(_gaps((*chosen, x), 2).values())):
        odds[x] = (worse + weights[x]) ** candidates - worse**candidates
        worse += weights[x]
    return odds


def _farthest(chosen: Chosen) -> dict[int, float]:
    return {max(LINE, key=lambda x: min(abs(x - center) for center in chosen)): 1}


def _forms(rule: Rule) -> Iterator[Rule]:
    """Yield the rule, then a form that never repeats a row, and one that never repeats a value."""
    yield rule
    yield lambda c: {x: odds * (1 - c.count(x) / LINE.count(x)) for x, odds in rule(c).items()}
    yield lambda c: {x: odds * (x not in c) for x, odds in rule(c).items()}


RIGHT: list[Rule] = [partial(_greedy, candidates) for candidates in range(1, 21)]
WRONG: dict[str, Rule] = {
    "seeding-not-squared": lambda chosen: _gaps(chosen, 1),
    "seeding-uniform": lambda chosen: _gaps(chosen, 0),
    "seeding-farthest": _farthest,
    "seeding-last-center": lambda chosen: _gaps(chosen[-1:], 2),
}


def _in_any_order(chosen: Chosen) -> Chosen:
    return tuple(sorted(chosen))


def odds_of(rule: Rule, seen_as: View = _in_any_order) -> dict[Chosen, float]:
    """Return the chance of each choice of centers. A right program may return them in any order."""
    runs: list[tuple[Chosen, float]] = [((x,), 1 / len(LINE)) for x in LINE]
    for _ in range(K - 1):
        before, runs = runs, []
        for chosen, chance in before:
            odds = rule(chosen)
            runs += [((*chosen, x), chance * odds[x] / sum(odds.values())) for x in odds if odds[x]]
    totals: dict[Chosen, float] = defaultdict(float)
    for chosen, chance in runs:
        totals[seen_as(chosen)] += chance
    return dict(totals)


def fits(draws: Sequence[Chosen], rule: Rule, seen_as: View = _in_any_order) -> bool:
    """Return whether each choice of centers is drawn about as often as the rule predicts.

    By Chernoff's bound, the share in n draws strays to one side by a Kullback-Leibler divergence of
    D with a chance below e^(-n·D). The limit on D keeps the total over both sides of all choices
    below `FALSE_ALARM`.
    """
    counts, odds = Counter(map(seen_as, draws)), odds_of(rule, seen_as)
    limit = log(2 * len(odds) / FALSE_ALARM) / len(draws)
    shares = ((counts[key] / len(draws), odds.get(key, 0)) for key in {*counts, *odds})
    return all(_divergence(p, q) + _divergence(1 - p, 1 - q) <= limit for p, q in shares)


def _divergence(seen: float, expected: float) -> float:
    return 0 if not seen else seen * log(seen / expected) if expected > 0 else inf


def judge_seeding(plan: Plan, subject: Subject, progress: Listener | None) -> Outcome:
    sizes, widths, counts = plan.shapes
    if len(LINE) not in sizes or K not in counts or plan.rules or plan.optimal or plan.only:
        raise KMeansError(
            f"--seeding has one case, of {len(LINE)} points and {K} clusters; leave out "
            "--points, --clusters, --only, --rules and --optimal"
        )
    d = 2 if 2 in widths else widths[0]
    orders = _orders(d)
    last, draws = _draws(subject, orders[:1] * DRAWS, progress)
    if len(draws) < DRAWS:
        wrong = f"its `centers` are not {K} of the points: {last.stated}"
        return Outcome((), False, headline=UNTOLD, notes=[f"On one draw, {last.note or wrong}"])
    # Successive draws should agree no more often than any two draws. If they do, the program reuses
    # its seed or takes it from the clock.
    agreeing = sum(count * count for count in Counter(draws).values()) / DRAWS**2
    if len(set(draws)) == 1 or sum(map(eq, draws, draws[1:])) / DRAWS > agreeing + 0.25:
        _, varied = _draws(subject, Random(0).choices(orders, k=DRAWS), progress)
        if len(varied) < DRAWS or not fits(varied, _farthest):
            return Outcome((), False, headline=UNTOLD, notes=[UNVARIED])
        draws = varied  # It starts from a fixed row, and draws nothing.
    if any(fits(draws, rule) for rule in RIGHT):
        form = "k-means++" if fits(draws, RIGHT[0]) else "greedy k-means++"
        return Outcome((), True, headline=f"its {DRAWS:,} draws have the odds of {form}")
    # Different mistakes can give the same sets of centers, so a cause must give their order too.
    named = [name for name in WRONG if any(fits(draws, x, tuple) for x in _forms(WRONG[name]))]
    seen, odds = Counter(map(_in_any_order, draws)), odds_of(RIGHT[0])
    table = [["centers", "times", "k-means++"]]
    for chosen in sorted({*seen, *odds}):
        table.append([str(chosen), str(seen[chosen]), f"{DRAWS * odds.get(chosen, 0):.0f}"])
    notes = [f"Of the points {LINE}, it drew:", *(f"  {line}" for line in aligned(table, left=1))]
    headline = f"its {DRAWS:,} draws do not have the odds of k-means++"
    causes = {name: EXPLANATIONS[name] for name in named[:1]}
    return Outcome((), False, causes, notes=notes, headline=headline)


def _orders(d: int) -> list[Rows]:
    return [[(x, *[1] * (d - 1)) for x in order] for order in permutations(LINE)]


def _draws(
    subject: Subject, orders: Sequence[Rows], progress: Listener | None
) -> tuple[Reply, list[Chosen]]:
    """Return the last reply, and the draws up to the first reply that is not K of the points."""
    draws: list[Chosen] = []
    cases = [Case(f"seeding/line-{i}", rows, rows[:K], True) for i, rows in enumerate(orders, 1)]
    with closing(subject.replies(cases)) as replies:
        for case, reply in zip(cases, replies):
            centers = [tuple(center) for center in reply.stated.get("centers", ())]
            if len(centers) != K or not set(centers) <= set(case.points):
                break
            draws.append(tuple(int(center[0]) for center in centers))
            if progress:
                progress(Progress("draws", len(draws), DRAWS))
    return reply, draws
