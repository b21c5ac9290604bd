"""Make the cases of one run, by fitting the recipes to what the program can take."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain, combinations
from operator import contains
from random import Random

from ..api import kmeans, steps
from ..dataset import group
from ..inputs import brief, read_choice, read_flag, read_whole
from ..lloyd import KMeansError, mean, plus_plus
from ..oracle.precision import Precision
from ..oracle.problem import Problem, pose
from ..rules import PRESETS, Rules
from ..rules.arithmetic import Integers
from ..search.optimum import optimum
from .course import MOST_PASSES, Course, Rows, largest_tolerance
from .recipes import KNOWN, NEED_A_START, ORDINARY, OTHERS, Draw, Recipe
from .remarks import LARGE, OF_PARTS, REMARKS, STRICT, UNDER_RULES
from .replies import Stated

LIMITS = {"points": 1000, "dimensions": 100, "clusters": 100}
MOST = 9_999  # No case has more points, dimensions or clusters.
PARTS = ("assign", "update")
MAX_OPTIMAL = 14  # Up to this many points in two or more dimensions, the optimum is quick to find.
MAX_TINY = 10  # Up to this many points, every choice of k of them can be tried as the start.
# With more points or clusters than these, few cases are ordinary from every start.
OWN_POINTS, OWN_CLUSTERS = 8, 3
TRIES = 60  # At most this many draws are made for one small case.


@dataclass(frozen=True)
class Case:
    name: str
    points: Rows
    initial: Rows
    own_start: bool  # If true, `initial` is only one start that the program might pick.
    part: str = ""  # This is "assign" or "update" if the case is for that step alone.
    _problems: dict[Rules | None, Problem] = field(default_factory=dict, init=False, compare=False)

    def problem(self, rules: Rules | None) -> Problem:
        """Return the case as `check` takes it.

        The result is kept, since it remembers Lloyd's path.
        """
        if rules not in self._problems:
            k, start = len(self.initial), None if self.own_start else self.initial
            self._problems[rules] = pose(self.points, k=k, initial=start, rules=rules)
        return self._problems[rules]

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    @property
    def recipe(self) -> str:
        return re.sub(r"(?<!1e)-\d+$", "", self.name)

    @property
    def shape(self) -> tuple[int, int, int]:
        """Return the numbers of points, dimensions and clusters."""
        return len(self.points), len(self.points[0]), len(self.initial)

    @cached_property
    def values(self) -> list[float]:
        return list(chain(*self.points, *self.initial))

    @cached_property
    def extent(self) -> tuple[float, float]:
        """Return the size of the case's largest number, and the range of all its numbers."""
        return max(map(abs, self.values)), max(self.values) - min(self.values)

    def is_legible(self, precision: Precision) -> bool:
        """Return whether this precision prints enough digits to tell the points apart."""
        largest, span = self.extent
        return 100 * precision.printing(largest) <= (span or 1)

    @cached_property
    def course(self) -> Course:
        return Course(self.points, self.initial, 1 if self.part else MOST_PASSES)

    @property
    def courses(self) -> Iterator[Course]:
        """Yield Lloyd's run from each start that the program may take, if there are few."""
        if not self.own_start:
            yield self.course
        elif len(self.points) <= MAX_TINY:
            starts = combinations(self.points, len(self.initial))
            yield from (Course(self.points, start) for start in starts)

    @cached_property
    def empties(self) -> bool:
        """Return whether a cluster is ever empty, with ties to the first or the last center."""
        course = self.course
        may_turn = course.tie and not self.part
        return course.empty or (may_turn and Course(self.points, self.initial[::-1]).empty)

    @cached_property
    def edge(self) -> str:
        """Return why a program may decline this case, or "" if it may not."""
        k = len(self.initial)
        if k == 1:
            return "k is 1"
        if k >= len(set(self.points)):
            return "k is not below the number of distinct points"
        is_equal = not self.own_start and len(set(self.initial)) < k
        return "starting centers are equal" if is_equal else ""

    @property
    def is_large(self) -> bool:
        return len(self.points) > LARGE

    @property
    def is_quick(self) -> bool:
        """Return whether every right program is at or very near rest here in a few passes."""
        return self.ordinary or self.family == "clumps"

    @cached_property
    def ordinary(self) -> bool:
        """Return whether every right program must reach a true fixed point here.

        For a program with its own start, that must hold from any k of the points.
        """
        if self.edge or self.family in ("offset", "extreme"):
            return False
        if self.own_start and len(self.points) > MAX_TINY:
            return False
        least = largest_tolerance(self.points)
        return all(course.is_ordinary(least) for course in self.courses)


@dataclass(frozen=True)
class Plan:
    """What a program is held to, and what it can take."""

    rules: Rules | None = None
    precision: Precision = field(default_factory=Precision)
    strict: bool = False
    own_start: bool = False
    optimal: bool = False
    seeding: bool = False
    integers: bool = False
    points: int | range | None = None
    dimensions: int | range | None = None
    clusters: int | range | None = None
    no_empty: bool = False
    only: str | Sequence[str] | None = None
    seed: int = 0
    part: str | None = None
    forbid: Sequence[str] = ()

    def __post_init__(self) -> None:
        read_whole(self.seed, "seed", least=0)
        for name in ("strict", "optimal", "own_start", "seeding", "integers", "no_empty"):
            read_flag(getattr(self, name), name)
        if not isinstance(self.forbid, (list, tuple, set, frozenset)):
            raise KMeansError(f'forbid is {brief(self.forbid)}; give a list, such as ["cap"]')
        for name in self.forbid:
            read_choice(name, "a forbidden remark", REMARKS)
        if self.part is not None:
            read_choice(self.part, "part", PARTS)
            if self.rules or self.own_start or self.seeding:
                raise KMeansError(
                    "--part judges one step from given centers; "
                    "leave out --rules, --own-start, --optimal and --seeding"
                )
        sizes, _, counts = self.shapes
        if sizes[-1] < counts[0]:
            raise KMeansError(f"{sizes[-1]} points cannot fill {counts[0]} clusters")
        if not all(isinstance(pattern, str) for pattern in self._patterns):
            raise KMeansError(f'only is {brief(self.only)}; give "ties", or ["ties", "mean/*"]')

    @cached_property
    def shapes(self) -> list[range]:
        """Return the values that n, d and k may take."""
        shapes = []
        for name, most in LIMITS.items():
            limit = getattr(self, name)
            limit = range(1, MOST + 1) if limit is None else limit
            ranged = isinstance(limit, range) and limit and limit.step == 1
            least = read_whole(limit[0] if ranged else limit, name, most=most)
            shapes.append(limit if ranged else range(least, least + 1))
        return shapes

    @cached_property
    def remarks(self) -> Sequence[str]:
        """Return the remarks that may excuse a reply.

        Few do if rules and a start fix the answer.
        """
        if self.part:
            return OF_PARTS
        return UNDER_RULES if self.rules and not self.own_start else list(REMARKS)

    @cached_property
    def forbidden(self) -> frozenset[str]:
        """Return the remarks that fail a program."""
        return frozenset(self.forbid).union(STRICT if self.strict else ())

    @cached_property
    def from_own_start(self) -> Plan:
        return replace(self, own_start=True)

    @property
    def _patterns(self) -> Sequence[str]:
        if isinstance(self.only, (list, tuple)):
            return self.only
        return ["*" if self.only is None else self.only]  # type: ignore[list-item]

    @property
    def whole_numbers(self) -> bool:
        return self.integers or bool(self.rules and isinstance(self.rules.arithmetic, Integers))

    @cached_property
    def cases(self) -> list[Case]:
        """Return the cases in the order in which they run.

        Ordinary cases come first, one from each recipe in turn, so that a run that is cut short has
        still met many kinds. The large cases, which may be slow, come last.
        """
        found = [*self._known(), *self._drawn()]
        if not found:
            matching = f" and matches {brief(self.only)}, as ties/* would" if self.only else ""
            raise KMeansError(f"no case fits these limits{matching}")
        found.sort(key=lambda case: int(case.name[len(case.recipe) + 1 :] or 1))
        found.sort(key=lambda case: case.family == "clumps")
        return sorted(found, key=lambda c: (c.is_large, bool(c.edge), not c.ordinary))

    def case(self, name: str, points: Rows, initial: Rows) -> Case:
        """Make a case, with its whole numbers as ints.

        Many programs with their own start take the first k rows. For such a plan the rows are
        reordered so that the recipe's starting centers come first.
        """
        if self.own_start:
            firsts = {points.index(row): j for j, row in enumerate(initial) if row in points}
            order = sorted(range(len(points)), key=lambda i: firsts.get(i, len(initial)))
            points = points if points[: len(initial)] == initial else [points[i] for i in order]
            initial = points[: len(initial)] if len(initial) <= len(points) else initial
        return Case(name, _plain(points), _plain(initial), self.own_start, self.part or "")

    def answer(self, points: Rows, initial: Rows, labels: Sequence[int] = ()) -> Stated:
        """Return this package's own answer, in the form in which a program under test gives one."""
        k, start = len(initial), None if self.own_start else initial
        if self.seeding:
            return {"centers": plus_plus(points, k)}
        if self.part:
            clusters = group(labels or Course(points, initial, most=1).labels, k)
            means = [mean([points[i] for i in c]) if c else x for c, x in zip(clusters, initial)]
            nearest = next(steps(points, initial)).labels
            return {"labels": nearest} if self.part == "assign" else {"centers": means}
        rules = self.rules or Rules()
        fit = optimum(points, k) if self.optimal else kmeans(points, k, initial=start, rules=rules)
        return Stated(
            labels=fit.labels, centers=fit.centers, inertia=fit.inertia, iterations=fit.iterations
        )

    def _wants(self, name: str) -> bool:
        if name.startswith("offset/") and self.precision.name != "float64":
            return False  # In a narrower type these points would all be equal.
        if self.own_start and name.startswith(NEED_A_START):
            return False
        patterns = [p for p in self._patterns if p.startswith("extreme") or "extreme/" not in name]
        return any(fnmatchcase(name, p) or name.startswith(f"{p}/") for p in patterns)

    def _known(self) -> Iterator[Case]:
        for name, rows in KNOWN.items():
            case = self.case(name, *([(x,) * self.shapes[1][0] for x in xs] for xs in rows))
            if self._wants(name) and self.fits(case):
                yield case

    def _drawn(self) -> Iterator[Case]:
        for stem, recipe in {**ORDINARY, **OTHERS}.items():
            ordinary = stem in ORDINARY
            if ordinary and self.own_start:
                n = min(recipe.n[0], OWN_POINTS), min(recipe.n[1], OWN_POINTS)
                k = min(recipe.k[0], OWN_CLUSTERS), min(recipe.k[1], OWN_CLUSTERS)
                recipe = recipe._replace(n=n, k=k)
            names = [stem, *(f"{stem}-{i}" for i in range(2, recipe.cases + 1))]
            for name in filter(self._wants, names):
                if case := self._best_draw(name, recipe, ordinary):
                    yield case

    def _best_draw(self, name: str, recipe: Recipe, ordinary: bool) -> Case | None:
        """Draw until a case is what the recipe wants, or else return the best one that fits."""
        random = Random(f"{name} {self.seed}" if name.startswith("random/") else name)
        dice, best, effort = Draw(random, 0, 0, 0), None, 0
        sizes, widths, counts = self.shapes
        while effort < TRIES:
            k = _within(counts, min(dice.whole(*recipe.k), max(1, sizes[-1] - 2)))
            n = _within(sizes, max(dice.whole(*recipe.n), k if recipe.n == (1, 1) else k + 2))
            d = _within(widths, dice.whole(*recipe.d))
            case = self.case(name, *recipe.make(Draw(random, n, d, k)))
            effort += 1 + n * d * k // 150
            if self.fits(case):
                if (self.part or recipe.wanted(case.course)) and (not ordinary or case.ordinary):
                    return case
                best = best if best and best.ordinary else case
        return best

    def fits(self, case: Case) -> bool:
        """Return whether the program can read this case, and a right one is sure to pass it."""
        n, d, k = case.shape
        readable = k <= n and all(map(contains, self.shapes, case.shape))
        if not readable or (self.optimal and d > 1 and n > MAX_OPTIMAL):
            return False
        if self.part and k == n:  # Its groups, its labels and its centers could look alike.
            return False
        if self.whole_numbers:
            largest, span = case.extent
            # Sums and squares must fit in a 32-bit int.
            roomy = max(n * largest, d * span * span) < 2**31
            if not roomy or any(x % 1 for x in case.values):
                return False
        if self.own_start and len(set(case.points)) < (n if self.no_empty else k):
            return False
        if (self.no_empty and case.empties) or not case.is_legible(self.precision):
            return False
        return self.own_start or not self.rules or self._has_one_answer(case, self.rules)

    def _has_one_answer(self, case: Case, rules: Rules) -> bool:
        """Return whether these rules have an answer that is the same on every processor."""
        expands = rules == PRESETS["sklearn"] or (rules == PRESETS["scipy"] and case.shape[1] >= 5)
        if expands and case.family == "offset":
            return False
        if (expands or self.precision.name != "float64") and case.course.tie:
            return False
        try:
            return kmeans(case.points, initial=case.initial, rules=rules).stop != "cycle"
        except KMeansError:
            return False


def _within(allowed: range, value: int) -> int:
    return min(max(value, allowed[0]), allowed[-1])


def _plain(rows: Rows) -> Rows:
    return [tuple(float(x) if x % 1 or abs(x) > 2**53 else int(x) for x in row) for row in rows]
