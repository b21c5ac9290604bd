"""KMeans: scikit-learn's interface over this package. Only here are other packages imported."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from inspect import signature
from itertools import chain
from math import ldexp, sqrt
from numbers import Real
from operator import attrgetter, mul
from random import Random
from typing import Any, Literal, TypeVar, cast
from warnings import warn

from .clustering import Clustering, run
from .dataset import Dataset
from .exact import as_integers, as_rows
from .figures import figure
from .inputs import (
    MAX_RESTARTS,
    Points,
    Weights,
    brief,
    read_centers,
    read_choice,
    read_data,
    read_names,
    read_whole,
)
from .lloyd import Centers, KMeansError, Number
from .rules import Rules, scan_for
from .rules.arithmetic import Rounded
from .search.distinct import Distinct, Found
from .search.find import search
from .search.refine import refined
from .search.seeding import STARTS

Array = Any  # NumPy's where there is NumPy, and else a list
Model = TypeVar("Model", bound="KMeans")
Run = TypeVar("Run", Found, Clustering[Number])
SKLEARN_EXACTLY = replace(Rules.named("sklearn"), arithmetic=Rounded())


def _optional(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        return None


numpy, base, errors = map(_optional, ("numpy", "sklearn.base", "sklearn.exceptions"))
# From these come set_output, get_feature_names_out, metadata routing and the notebook's diagram.
MIXINS = "ClassNamePrefixFeaturesOutMixin", "TransformerMixin", "ClusterMixin", "BaseEstimator"
BASES = [getattr(base, name) for name in MIXINS if hasattr(base, name)]


class NotFittedError(KMeansError, errors.NotFittedError if errors else ValueError):  # type: ignore[misc]
    """A KMeans was used before `fit`."""


@dataclass(eq=False, repr=not base)
class KMeans(*BASES):  # type: ignore[misc]
    """Change the import, and a scikit-learn script runs. Without NumPy, results are lists.

    >>> model = KMeans(n_clusters=2).fit([[0, 0], [0, 1], [9, 9], [9, 8]])
    >>> model.inertia_
    1.0
    >>> print(*model.predict([[1, 1], [7, 7]]))
    0 1
    """

    n_clusters: int = 8
    init: Points | Literal["k-means++", "random"] | Callable[..., Points] = "k-means++"
    n_init: int | Literal["auto"] = "auto"
    max_iter: int | None = 300
    random_state: object = None  # a whole number, or NumPy's RandomState
    tol: float = 1e-4
    verbose: int = 0
    copy_x: bool = True  # X is never changed
    algorithm: Literal["lloyd", "elkan"] = "lloyd"  # the two give the same result

    def fit(
        self: Model, X: Points, y: object = None, sample_weight: Weights | None = None
    ) -> Model:
        """Cluster the rows of X. A pipeline passes y, which k-means has no use for."""
        data = read_data(X, sample_weight, name="X")
        best = self._cluster(data)
        self.labels_ = _array(list(best.labels), "int32")
        self.cluster_centers_ = _array(list(map(list, best.centers)))
        self.inertia_, self.n_iter_ = float(best.inertia), best.iterations
        self.n_features_in_, self._n_features_out = data.dimensions, len(best.centers)
        self.__dict__.pop("feature_names_in_", None)
        if data.names:
            self.feature_names_in_ = _array(list(data.names), "object")
        if (filled := len(set(best.labels))) < len(best.centers):
            kind = errors.ConvergenceWarning if errors else UserWarning
            warn(f"only {filled} of {self.n_clusters} clusters have points", kind, stacklevel=2)
        return self

    def fit_predict(
        self, X: Points, y: object = None, sample_weight: Weights | None = None
    ) -> Array:
        """Fit, and return the labels."""
        return self.fit(X, y, sample_weight).labels_

    def fit_transform(
        self, X: Points, y: object = None, sample_weight: Weights | None = None
    ) -> Array:
        """Fit, and return each row's distance to each center."""
        rows = list(X) if isinstance(X, Iterator) else X  # a generator can be read only once
        return self.fit(rows, y, sample_weight).transform(rows)

    def predict(self, X: Points) -> Array:
        """Label each row with its nearest center."""
        return _array(Rules().nearest(*self._read(X)), "int32")

    def transform(self, X: Points) -> Array:
        """Each row's distance to each center."""
        return _array(_distances(*self._read(X)))

    def score(self, X: Points, y: object = None, sample_weight: Weights | None = None) -> float:
        """The inertia of X about the centers, negated so that higher is better."""
        data, centers = self._read(X, sample_weight)
        return -Rounded().number(scan_for(data, len(centers), Rules()).inertia(centers))

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The constructor's arguments, as they were given."""
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self: Model, **params: object) -> Model:
        """Change some of the constructor's arguments, for the next fit."""
        if unknown := sorted(params.keys() - self.get_params().keys()):
            raise KMeansError(
                f"KMeans has no parameter {unknown[0]!r}; it has {', '.join(self.get_params())}"
            )
        self.__dict__.update(params)
        return self

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _cluster(self, data: Dataset) -> Clustering[Number]:
        k = read_whole(self.n_clusters, "n_clusters")
        if k > len(data):
            raise KMeansError(f"n_clusters is {k}, but X has {len(data)} sample(s); ask for fewer")
        cap = None if self.max_iter is None else read_whole(self.max_iter, "max_iter")
        if not (isinstance(self.tol, Real) and 0 <= self.tol < 1e300):
            raise KMeansError(f"tol is {brief(self.tol)}; give a finite number, 0 or more")
        read_choice(self.algorithm, "algorithm", ("lloyd", "elkan"))
        if isinstance(self.n_init, str) and self.n_init == "auto":
            starts = 10 if callable(self.init) else 1
        else:
            starts = read_whole(self.n_init, "n_init", most=MAX_RESTARTS)
        seed = _seed(self.random_state)
        if isinstance(self.init, str):
            return self._search(data, k, starts, seed, cap)
        rules = replace(SKLEARN_EXACTLY, tolerance=float(self.tol), max_iterations=cap)
        given = self._given(data, k, starts, seed)
        return self._best(_lloyd(data, _start(centers, data, k), rules) for centers in given)

    def _given(self, data: Dataset, k: int, starts: int, seed: int) -> Iterable[Points]:
        if not callable(init := self.init):
            return [cast(Points, init)]
        X = _array(data.points)
        random = numpy.random.RandomState(seed % 2**32) if numpy else Random(seed)
        return (init(X, k, random_state=random) for _ in range(starts))

    def _search(
        self, data: Dataset, k: int, starts: int, seed: int, cap: int | None
    ) -> Clustering[Number]:
        """Run Lloyd from each seeding. Refine the best run, unless the cap cut it short."""
        start = read_choice(self.init, "init", STARTS)
        distinct = Distinct(data, Rules(max_iterations=cap))
        if len(points := distinct.data.points) < k:
            return _lloyd(data, (*points, *[points[-1]] * (k - len(points))), Rules())
        runs = (search(distinct, k, seed, i, start=start, refine=False) for i in range(starts))
        best = plain = self._best(runs)
        if plain.stop == "converged":
            best = refined(distinct, plain, Random(seed))
        return replace(distinct.clustering(best), iterations=plain.iterations)

    def _best(self, runs: Iterable[Run]) -> Run:
        return min(map(_printed, runs) if self.verbose else runs, key=attrgetter("inertia"))

    def _read(self, X: Points, weights: Weights | None = None) -> tuple[Dataset, Centers]:
        if not hasattr(self, "cluster_centers_"):
            raise NotFittedError("this KMeans has no centers yet; call fit first")
        read_names(X, list(getattr(self, "feature_names_in_", ())), "X")
        data = read_data(X, weights, name="X")
        if data.dimensions != self.n_features_in_:
            raise KMeansError(  # scikit-learn's checks ask for these very words
                f"X has {data.dimensions} features, but KMeans is expecting {self.n_features_in_} "
                "features as input. Reshape your data into rows with the columns that fit saw"
            )
        return data, read_centers(self.cluster_centers_, data, name="cluster_centers_")


def _lloyd(data: Dataset, start: Centers, rules: Rules) -> Clustering[Number]:
    """Plain Lloyd. The labels are the nearest even if the last pass refilled a cluster."""
    scan = scan_for(data, len(start), rules)
    result = run(scan, start, rules)
    centers = tuple(map(tuple, result.centers))
    inertia = rules.arithmetic.number(scan.inertia(centers))
    return replace(result, labels=tuple(scan.labels(centers)), inertia=inertia)


def _start(given: Points, data: Dataset, k: int) -> Centers:
    centers = read_centers(given, data, name="init")
    if len(centers) != k:
        raise KMeansError(
            f"init has {len(centers)} centers, but n_clusters is {k}; make them agree"
        )
    return centers


def _seed(random_state: object) -> int:
    if numpy and isinstance(random_state, numpy.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    return 0 if random_state is None else read_whole(random_state, "random_state", least=0)


def _printed(result: Run) -> Run:
    inertia = figure(Rounded().number(result.inertia))
    print(f"Inertia {inertia} after {result.iterations} iteration(s)")
    return result


def _distances(data: Dataset, centers: Centers) -> list[list[float]]:
    """From exact squares, since the last bit of `math.dist` depends on the version of Python."""
    integers, scale = as_integers([*chain.from_iterable(centers), *data.values])
    rows = [(row, sum(map(mul, row, row))) for row in as_rows(integers, data.dimensions)]
    k, power = len(centers), scale.bit_length() - 1  # the scale of doubles is a power of two

    def root(square: int) -> float:
        excess = max(square.bit_length() // 2 - 500, 0)  # so that the square fits in a double
        return ldexp(sqrt(square >> 2 * excess), excess - power)

    try:
        return [
            [root(xx - 2 * sum(map(mul, x, c)) + cc) for c, cc in rows[:k]] for x, xx in rows[k:]
        ]
    except OverflowError:
        raise KMeansError("a distance is too large for a double; scale X down") from None


def _array(cells: Sequence[object], kind: str = "float64") -> Array:
    return numpy.array(cells, dtype=kind) if numpy else cells
