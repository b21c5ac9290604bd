"""The cases of one test run: the recipes, fitted to what the program says it can take."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain, islice
from random import Random

from ..inputs import read_whole
from ..lloyd import KMeansError
from ..rules import PRESETS, Rules
from ..rules.arithmetic import Integers, Rounded
from ..rules.plain_doubles import PlainDoubles
from .branches import Search
from .check import pose
from .choices import allowed_passes
from .precision import Precision
from .problem import Problem
from .recipes import KNOWN, RECIPES, Draw, Input, Recipe, Rows
from .replay import passes, replay

LIMITS = {"points": 1000, "dimensions": 100, "clusters": 100}
MAX_BRANCHES = 400  # of a case: so few that no right program is ever left undecided
MAX_OPTIMAL = 14  # points in two or more dimensions, whose optimum is found in a moment
TRIES = 5


@dataclass(frozen=True)
class Case:
    name: str
    points: Rows
    initial: Rows

    @classmethod
    def of(cls, name: str, points: Rows, initial: Rows) -> Case:
        """A case whose whole numbers are ints, so that they print without a point."""
        return cls(name, _plain(points), _plain(initial))

    @property
    def shape(self) -> tuple[int, int, int]:
        """n, d and k."""
        return len(self.points), len(self.points[0]), len(self.initial)

    @cached_property
    def values(self) -> list[float]:
        return list(chain(*self.points, *self.initial))


def _plain(rows: Rows) -> Rows:
    return [tuple(float(x) if x % 1 or abs(x) > 2**53 else int(x) for x in row) for row in rows]


@dataclass(frozen=True)
class Plan:
    """What a program is held to, and what it can take."""

    rules: Rules | None = None
    precision: Precision = field(default_factory=Precision)
    own_start: bool = False
    optimal: bool = False
    integers: bool = False
    points: int | None = None
    dimensions: int | None = None
    clusters: int | None = None
    no_empty: bool = False
    only: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        read_whole(self.seed, "seed", least=0)
        for name, most in LIMITS.items():
            value = getattr(self, name)
            if value is not None and read_whole(value, name) > most:
                raise KMeansError(f"{name} is {value}; the cases take at most {most}")
        if self.points and self.points < (self.clusters or 1):
            raise KMeansError(f"{self.points} points cannot fill {self.clusters} clusters")

    @property
    def whole_numbers(self) -> bool:
        return self.integers or bool(self.rules and isinstance(self.rules.arithmetic, Integers))

    def problem(self, case: Case) -> Problem:
        start, k = None if self.own_start else case.initial, len(case.initial)
        return pose(case.points, k=k, initial=start, rules=self.rules, precision=self.precision)

    def cases(self) -> list[Case]:
        found = [*self._known(), *self._drawn()]
        found.sort(key=lambda case: case.name.split("/")[0])
        if not found:
            matching = f" and matches {self.only!r}, as ties/* would" if self.only else ""
            raise KMeansError(f"no case fits these limits{matching}")
        return found

    def _wants(self, name: str) -> bool:
        if name.startswith("offset/") and self.precision.name == "float32":
            return False  # the points would not even differ
        if name.startswith("extreme/") and not (self.only or "").startswith("extreme"):
            return False
        return fnmatchcase(name, self.only or "*") or name.startswith(f"{self.only}/")

    def _known(self) -> Iterator[Case]:
        for name, rows in KNOWN.items():
            case = Case(name, *([(x,) * (self.dimensions or 1) for x in xs] for xs in rows))
            if self._wants(name) and self.fits(case) and self.is_fair(case):
                yield case

    def _drawn(self) -> Iterator[Case]:
        for stem, recipe in RECIPES.items():
            names = [stem, *(f"{stem}-{i}" for i in range(2, recipe.cases + 1))]
            for name in filter(self._wants, names):
                random = Random(f"{name} {self.seed}" if stem.startswith("random/") else name)
                tries = (Case.of(name, *self._draw(recipe, random)) for _ in range(TRIES))
                yield from islice(filter(self.is_fair, filter(self.fits, tries)), 1)

    def _draw(self, recipe: Recipe, random: Random) -> Input:
        dice = Draw(random, 0, 0, 0)
        k = self.clusters or min(dice.whole(*recipe.k), self.points or LIMITS["clusters"])
        n = self.points or max(dice.whole(*recipe.n), k if recipe.n == (1, 1) else k + 2)
        return recipe.make(Draw(random, n, self.dimensions or dice.whole(*recipe.d), k))

    def fits(self, case: Case) -> bool:
        """Whether the program can read this case, and its answer can be told from a wrong one."""
        n, d, k = case.shape
        asked = (self.points or n, self.dimensions or d, self.clusters or k)
        if asked != case.shape or not 0 < k <= n or (self.optimal and d > 1 and n > MAX_OPTIMAL):
            return False
        largest, span = max(map(abs, case.values)), max(case.values) - min(case.values)
        if self.whole_numbers:
            roomy = max(n * largest, d * span * span) < 2**31  # sums and squares fit in an int
            if not roomy or any(x % 1 for x in case.values):
                return False
        if self.own_start:  # with no start to follow, only the digits tell the clusters apart
            legible = 100 * self.precision.printing(largest) <= (span or 1)
            return legible and len(set(case.points)) >= k
        return True

    def is_fair(self, case: Case) -> bool:
        """Whether a right program is sure to pass."""
        if self.own_start:
            return True
        if self.rules and not self._rules_are_clear(case, self.rules):
            return False
        search = self.survey(case)
        return search.finished and not (self.no_empty and search.met_empty)

    def _rules_are_clear(self, case: Case, rules: Rules) -> bool:
        """Whether these rules have an answer, and one that does not hang on a last bit."""
        problem = self.problem(case)
        steps = [step for step, _ in passes(problem, rules, problem.initial or ())]
        if not steps or steps[-1].stop in (None, "cycle"):
            return False
        if case.name.startswith("extreme/") or isinstance(rules.arithmetic, Integers):
            return True
        if rules == PRESETS["sklearn"] or self.precision.name == "float32":
            search = self.survey(case, cancels=rules == PRESETS["sklearn"])
            return not search.met_tie
        if rules == PRESETS["scipy"] and case.shape[1] >= 5:  # where kmeans2 expands the squares
            return not self.survey(case, cancels=True).met_tie
        if isinstance(rules.arithmetic, PlainDoubles):
            return True
        ways = (rules.arithmetic, Rounded(), PlainDoubles(), PlainDoubles(root=True))
        start = tuple(case.initial)
        ends = [replay(problem, replace(rules, arithmetic=way), start) for way in ways]
        return len({end and (end.labels, end.passes) for end in ends}) == 1

    def survey(self, case: Case, cancels: bool = False) -> Search:
        """A search of everything that right programs can do from the case's start."""
        problem = pose(case.points, initial=case.initial, rules=None, precision=self.precision)
        problem = problem.cancelling() if cancels else problem
        search = Search(problem, budget=min(MAX_BRANCHES, allowed_passes(problem) / 2))
        deque(search, maxlen=0)
        return search

    def empties(self, case: Case) -> bool:
        """Whether a cluster can be empty on the way, so that some conventions have no answer."""
        if self.own_start or self.rules:
            return False
        return len(set(case.initial)) < len(case.initial) or self.survey(case).met_empty
