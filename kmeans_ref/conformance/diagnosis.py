"""What the trials say together: the program's mistakes, or else where it is broken.

One answer can fit a mistake by chance. So a cause must give most of the faults, and must not
predict faults where the program passed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import dist, fsum

from ..oracle.causes import shows
from ..oracle.mistakes import MISTAKES
from .cases import MAX_TINY
from .course import Rows
from .trial import Trial

SAMPLE = 16  # trials of one kind, from which a conclusion is drawn
HABITS = {"other-start", "hartigan", "tolerance", "fixed-iterations", "stale-labels"}
ROUNDING = {"rounding", "float32", "cancellation"}  # --strict fails these, but they are no mistake
ON_HARD_CASES = {"empty-to-origin", "nan-center"}  # any other shows on ordinary ones


def sample(trials: Sequence[Trial]) -> Sequence[Trial]:
    """Some from every family. Large ones only if there are no others, since they take long."""
    small = [trial for trial in trials if len(trial.case.values) < 40]
    small = (
        small
        if len(small) >= SAMPLE
        else [t for t in trials if len(t.case.points) < 99] or [*trials]
    )
    return small[:: 1 + len(small) // SAMPLE]


def overruled(trials: Sequence[Trial]) -> list[Trial]:
    """The trials, with those made faults that would be excused one by one, but not together."""
    plain = sum(trial.case.ordinary and not trial.ok for trial in trials) > SAMPLE
    guilty = {*map(id, _always_empty(trials)), *map(id, () if plain else _mistaken(trials))}
    return [replace(trial, overruled=True) if id(trial) in guilty else trial for trial in trials]


def _grouped(trials: Sequence[Trial], key: Callable[[Trial], object]) -> list[list[Trial]]:
    groups: dict[object, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(key(trial), []).append(trial)
    return list(groups.values())


def _always_empty(trials: Sequence[Trial]) -> Iterator[Trial]:
    """An own start may leave a cluster empty by bad luck, but not in nine draws of ten."""
    ordinary = [trial for trial in trials if trial.case.ordinary]
    by_d, by_k = (_grouped(ordinary, lambda t: t.case.shape[i]) for i in (1, 2))  # noqa: B023
    for group in (*by_d, *by_k, [trial for trial in ordinary if trial.case.shape[1] > 2]):
        empty = [trial for trial in group if trial.remark == "empty-cluster"]
        if len(group) >= 20 and len(empty) > 0.9 * len(group):
            yield from empty


def _mistaken(trials: Sequence[Trial]) -> Iterator[Trial]:
    """Those that show a named mistake. From an unknown start, most of a recipe's cases must."""
    tried = sum(trial.case.ordinary for trial in trials) >= SAMPLE
    suspects = ON_HARD_CASES if tried else MISTAKES.keys() - HABITS
    for group in _grouped(trials, lambda trial: trial.case.recipe):
        doubtful = [t for t in group if t.remark in ("empty-cluster", "early-stop")]
        least = max(3, len(group) // 2 + 1) if group[0].case.own_start else 1
        if len(doubtful) >= least:
            votes = Counter(name for trial in doubtful for name in trial.mistakes)
            for name in votes.keys() & suspects:
                if votes[name] >= least and not _spared(name, trials):
                    yield from (trial for trial in doubtful if name in trial.mistakes)


def _spared(name: str, trials: Sequence[Trial]) -> bool:
    """Whether the program passed cases on which this mistake would have shown."""
    known = [trial for trial in trials if trial.case.ordinary and not trial.case.own_start]
    return (
        sum(shows(t.problem, name) for t in sample([t for t in known if t.verdict == "pass"])) > 1
    )


def causes(trials: Sequence[Trial]) -> tuple[str, ...]:
    """The mistake that gives most of the faults, and any second one in another part."""
    faults = [t for t in trials if not (t.ok or t.reply.trouble or t.remark in ROUNDING)]
    inertias = [trial for trial in faults if trial.report.broken == {"inertia"}]
    others = [trial for trial in faults if trial.report.broken != {"inertia"}]
    asked = sample([trial for trial in others if trial.case.ordinary] or others)
    own_start = trials[0].case.own_start  # then much more fits by chance
    found = [*islice(_named(asked, trials, max(len(asked) / 2, 2 * own_start)), 1)]
    if found and not own_start and found[0] not in ("centers-never-move", *HABITS):
        seconds = (
            name for name in _named(asked, trials, max(2, len(asked) / 4)) if name not in HABITS
        )
        found += islice((n for n in seconds if MISTAKES[n].part != MISTAKES[found[0]].part), 1)
    asked = sample(inertias)
    return (*found, *islice(_named(asked, trials, len(asked) / 2), 1))[:2]


def _named(faults: Sequence[Trial], trials: Sequence[Trial], bar: float) -> Iterator[str]:
    """The mistakes that give more than so many of these faults, the best first."""
    for name, count in Counter(name for trial in faults for name in trial.mistakes).most_common():
        if count > bar and _holds(name, faults, trials) and not _spared(name, trials):
            yield name


def _holds(name: str, faults: Sequence[Trial], trials: Sequence[Trial]) -> bool:
    """Some cap fits any early answer, and many a mistake ends at another fixed point by chance."""
    fits = [trial for trial in faults if name in trial.mistakes]
    easy = MISTAKES[name].part == "stop" or "centers" not in fits[0].reply.stated
    if fits[0].case.own_start and easy and len(fits) < 0.85 * len(faults):
        return False
    if name == "fixed-iterations" and fits[0].case.own_start:
        often = sum(t.case.ordinary and not t.ok for t in trials) > len(trials) / 8
        return often and sum(map(_is_first_pass, faults)) >= 0.85 * len(faults)
    if name == "fixed-iterations":
        [(_, count)] = Counter(trial.report.passes for trial in fits).most_common(1)
        return count > 0.8 * len(fits)
    if name == "signed-shift" and fits[0].case.own_start:
        # From some start it gives any early answer. But it is blind in one direction only, and on
        # a line the centers go on in the direction that they had.
        lines = [t for t in trials if t.case.ordinary and t.case.shape[1] == 1 and not t.ok]
        answers = [t for t in lines if not t.reply.trouble and "shape" not in t.report.broken]
        rising = [sum(map(sum, t.next_centers)) > sum(map(sum, t.centers)) for t in answers]
        return len(rising) >= min(4, len(fits)) and len(set(rising)) == 1
    return name not in HABITS or len(fits) > 0.8 * len(faults)


def _is_first_pass(trial: Trial) -> bool:
    return any(trial.is_at(course.steps[0][1]) for course in trial.case.courses)


def part(trials: Sequence[Trial], named: Sequence[str]) -> str | None:
    """Whether assign, update or the stop is broken, if the answers can tell."""
    faults = [trial for trial in trials if not trial.ok]
    if named or not faults:
        return MISTAKES[named[0]].part if named else None
    if only_empty(faults):
        return "update"
    if only_far_apart(faults):
        return "assign"
    places = Counter(map(_place, sample([t for t in faults if t.case.ordinary] or faults)))
    told = sum(places.values()) - places[None]
    if not told or places["update"] > told / 2:
        return "update" if told else None
    # In one dimension every distance agrees, while a stop fails there as often as anywhere.
    widths = [trial.case.shape[1] for trial in faults]
    tried_lines = sum(t.case.ordinary and t.case.shape[1] == 1 for t in trials) >= 10
    if tried_lines and (min(widths) > 4 or (min(widths) > 1 and len(faults) >= 8)):
        return "assign"
    # An own start need not be among the points, so that its early answers may not be found.
    if places["stop"] >= 0.7 * (told + places[None]):
        return "stop"
    sure = not faults[0].case.own_start or told >= 8
    return "assign" if sure and places["assign"] > 0.8 * told else None


def only_empty(faults: Sequence[Trial]) -> bool:
    """Whether a cluster can be empty in each. An own start may be two equal points."""
    cases = [trial.case for trial in faults]
    return all(c.empties or (c.own_start and len(set(c.points)) < len(c.points)) for c in cases)


def only_far_apart(faults: Sequence[Trial]) -> bool:
    return all(t.case.extent[1] > 3000 for t in faults)


def _place(trial: Trial) -> str | None:
    if trial.reply.trouble or not trial.report.broken & {"mean", "nearest"}:
        return None
    case, stated = trial.case, trial.reply.stated
    tiny = len(case.points) <= MAX_TINY
    if trial.report.passes is not None:
        return "stop"
    if "centers" in stated and "mean" in trial.report.broken:
        if not tiny:
            return "update" if "labels" in stated and not case.own_start else None
        if not _are_means(trial):
            return "update"
    states = (means for course in case.courses for _, means in course.steps)
    if case.own_start and "centers" in stated and any(map(trial.is_at, states)):
        return "stop"
    return "assign" if "centers" in stated else None


def _are_means(trial: Trial) -> bool:
    """Whether the centers are the means of the points, however those may be grouped."""
    points, slack = trial.case.points, trial.slack
    means: dict[int, Sequence[float]] = {}
    for subset in range(1, 1 << len(points)):
        group: Rows = [point for i, point in enumerate(points) if subset >> i & 1]
        means[subset] = [fsum(column) / len(group) for column in zip(*group)]
    covered = {0}
    for center in trial.centers:
        subsets = [subset for subset, mean in means.items() if dist(mean, center) <= slack]
        covered |= {old | new for old in covered for new in subsets if not old & new}
    return (1 << len(points)) - 1 in covered
