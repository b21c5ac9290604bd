"""KMeans, a class with scikit-learn's interface. docs/ecosystem.md lists how the two differ.

This is the only module that imports other packages: NumPy and scikit-learn, if they are installed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from inspect import signature
from itertools import islice
from numbers import Real
from operator import add, attrgetter, sub
from random import Random
from sys import float_info
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsIndex, TypeVar, Union, cast
from warnings import warn

from .arrays import is_sparse
from .clustering import Clustering, run
from .dataset import Dataset
from .exact import integer_rows, root, squared_gap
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
    read_weights,
    read_whole,
)
from .lloyd import Centers, KMeansError, Number
from .rules import Rules, scan_for
from .rules.arithmetic import Rounded
from .search.distinct import Distinct, Found
from .search.find import search
from .search.refine import refined
from .search.seeding import STARTS

Array = Any  # A result is a NumPy array, or a list if NumPy is not installed.
Model = TypeVar("Model", bound="Estimator")
Fitted = TypeVar("Fitted", bound="KMeans")
SampleWeight = Union[Weights, float, None]
Run = TypeVar("Run", Found, Clustering[Number])
# These rules take scikit-learn's steps, but compare distances exactly and round each mean once.
SKLEARN_EXACTLY = replace(Rules.named("sklearn"), arithmetic=Rounded())
AUTO_CALLS = 10  # Under n_init="auto", scikit-learn calls an `init` function this many times.
NUMPY_SEEDS = 2**32  # NumPy's RandomState takes only seeds below this.


class RandomState(Protocol):
    def randint(self, limit: int, /) -> int: ...


State = Union[int, RandomState]


def _optional(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        return None


numpy, base, errors = map(_optional, ("numpy", "sklearn.base", "sklearn.exceptions"))
MIXINS = "ClassNamePrefixFeaturesOutMixin", "TransformerMixin", "ClusterMixin", "BaseEstimator"

if TYPE_CHECKING:
    # A type checker cannot see base classes that are found at run time, and would then accept any
    # attribute, even a misspelled one. So it is shown the methods that they provide.
    class Estimator:
        def set_output(self: Model, *, transform: str | None = None) -> Model: ...
        def get_feature_names_out(self, input_features: object = None) -> Array: ...
        def set_fit_request(self: Model, *, sample_weight: bool | str | None = ...) -> Model: ...
        def set_score_request(self: Model, *, sample_weight: bool | str | None = ...) -> Model: ...
        def get_metadata_routing(self) -> object: ...
        def __sklearn_tags__(self) -> Any: ...

else:

    class Estimator(*[getattr(base, name) for name in MIXINS if hasattr(base, name)]):
        """The methods that KMeans inherits from scikit-learn, if that is installed."""


class NotFittedError(KMeansError, errors.NotFittedError if errors else ValueError):  # type: ignore[misc]
    """A KMeans was used before `fit`."""


@dataclass(eq=False, repr=not base)
class KMeans(Estimator):
    """A stand-in for scikit-learn's KMeans. Results are NumPy arrays, or lists without NumPy.

    >>> model = KMeans(n_clusters=2).fit([[0, 0], [0, 1], [9, 9], [9, 8]])
    >>> model.inertia_
    1.0
    >>> print(*model.predict([[1, 1], [7, 7]]))
    0 1
    """

    n_clusters: SupportsIndex = 8
    init: Points | Literal["k-means++", "random"] | Callable[..., Points] = "k-means++"
    n_init: int | Literal["auto"] = "auto"
    max_iter: int | None = 300
    random_state: object = None  # This is a whole number, or NumPy's RandomState.
    tol: float = 1e-4
    verbose: int = 0
    copy_x: bool = True  # This has no effect, since X is never changed.
    algorithm: Literal["lloyd", "elkan"] = "lloyd"  # The two give the same result.

    def fit(
        self: Fitted, X: Points, y: object = None, sample_weight: SampleWeight = None
    ) -> Fitted:
        """Cluster the rows of X. A pipeline passes y, which k-means has no use for."""
        data = _weighted(X, sample_weight)
        best = self._cluster(data, is_sparse(X))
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

    def fit_predict(self, X: Points, y: object = None, sample_weight: SampleWeight = None) -> Array:
        """Fit, and return the labels."""
        return self.fit(X, y, sample_weight).labels_

    def fit_transform(
        self, X: Points, y: object = None, sample_weight: SampleWeight = None
    ) -> Array:
        """Fit, and return each row's distance to each center."""
        rows = list(X) if isinstance(X, Iterator) else X  # A generator can be read only once.
        return self.fit(rows, y, sample_weight).transform(rows)

    def predict(self, X: Points) -> Array:
        """Label each row with its nearest center."""
        return _array(Rules().nearest(*self._read(X)), "int32")

    def transform(self, X: Points) -> Array:
        """Each row's distance to each center."""
        return _array(_distances(*self._read(X)))

    def score(self, X: Points, y: object = None, sample_weight: SampleWeight = None) -> float:
        """The inertia of X about the centers, negated so that higher is better."""
        data, centers = self._read(X, sample_weight)
        return -Rounded().number(scan_for(data, len(centers), Rules()).inertia(centers))

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The constructor's arguments, as they were given."""
        parameters = signature(type(self)).parameters.values()  # A subclass may take **kwargs.
        return {p.name: getattr(self, p.name) for p in parameters if p.kind != p.VAR_KEYWORD}

    def set_params(self: Fitted, **params: object) -> Fitted:
        """Change some of the constructor's arguments, for the next fit."""
        if unknown := sorted(params.keys() - self.get_params().keys()):
            raise KMeansError(
                f"KMeans has no parameter {unknown[0]!r}; it has {', '.join(self.get_params())}"
            )
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _cluster(self, data: Dataset, sparse: bool) -> Clustering[Number]:
        k = read_whole(self.n_clusters, "n_clusters")
        if k > len(data):
            raise KMeansError(f"n_clusters is {k}, but X has {len(data)} sample(s); ask for fewer")
        cap = None if self.max_iter is None else read_whole(self.max_iter, "max_iter")
        if not (isinstance(self.tol, Real) and 0 <= self.tol < 1e300):
            raise KMeansError(f"tol is {brief(self.tol)}; give a finite number, 0 or more")
        read_choice(self.algorithm, "algorithm", ("lloyd", "elkan"))
        if isinstance(self.n_init, str) and self.n_init == "auto":
            starts = AUTO_CALLS if callable(self.init) else 1
        else:
            starts = read_whole(self.n_init, "n_init", most=MAX_RESTARTS)
        state = _read_state(self.random_state)
        if isinstance(self.init, str):
            return self._search(data, k, starts, _seed(state), cap)
        rules = replace(SKLEARN_EXACTLY, tolerance=float(self.tol), max_iterations=cap)
        if callable(self.init):
            given = _called(self.init, data, k, _generator(state), sparse)
        else:
            given = iter([_start(self.init, data, k)])
        return self._best(_lloyd(data, start, rules) for start in islice(given, starts))

    def _search(
        self, data: Dataset, k: int, starts: int, seed: int, cap: int | None
    ) -> Clustering[Number]:
        """Run Lloyd from each seeding, and refine the best run if it came to rest.

        An explicit n_init=1 is not refined. Scripts use it to see how single runs differ, and
        refining would lead them all to much the same answer.
        """
        start = read_choice(self.init, "init", STARTS)
        distinct = Distinct(data, Rules(max_iterations=cap))
        if len(points := distinct.data.points) < k:
            return _lloyd(data, (*points, *[points[-1]] * (k - len(points))), Rules())
        runs = (search(distinct, k, seed, i, start=start, refine=False) for i in range(starts))
        best = plain = self._best(runs)
        if plain.stop == "converged" and self.n_init != 1:
            best = refined(distinct, plain, Random(seed))
        return replace(distinct.clustering(best), iterations=plain.iterations)

    def _best(self, runs: Iterable[Run]) -> Run:
        return min(map(_printed, runs) if self.verbose else runs, key=attrgetter("inertia"))

    def _read(self, X: Points, weights: SampleWeight = None) -> tuple[Dataset, Centers]:
        """Check new rows against the last fit, or against centers that the caller set by hand."""
        if not hasattr(self, "cluster_centers_"):
            raise NotFittedError("this KMeans has no centers yet; call fit first")
        known = list(getattr(self, "feature_names_in_", ()))
        names = read_names(X, known, "X")
        # These messages begin as scikit-learn's do, because filters and checks match on the words.
        if known and not names:
            warn(f"X does not have valid feature names; it is read as {brief(known)}", stacklevel=3)
        if names and not known:
            warn("X has feature names, but fit saw none; columns go by position", stacklevel=3)
        data = _weighted(X, weights)
        if data.dimensions != getattr(self, "n_features_in_", data.dimensions):
            raise KMeansError(
                f"X has {data.dimensions} features, but KMeans is expecting {self.n_features_in_} "
                "features as input. Reshape your data into rows with the columns that fit saw"
            )
        return data, read_centers(self.cluster_centers_, data, name="cluster_centers_")


def _weighted(X: Points, sample_weight: SampleWeight) -> Dataset:
    """Check the rows and their weights. A single number is the weight of every row."""
    if not isinstance(sample_weight, Real):
        return read_data(X, sample_weight, name="X")
    data = read_data(X, name="X")
    return replace(data, weights=read_weights([sample_weight] * len(data), float, len(data)))


def _lloyd(data: Dataset, start: Centers, rules: Rules) -> Clustering[Number]:
    """Run plain Lloyd, and then label each row with its nearest center.

    The last pass may have moved a center to fill an empty cluster, which outdates its own labels.
    """
    scan = scan_for(data, len(start), rules)
    result = run(scan, start, rules)
    centers = tuple(map(tuple, result.centers))
    inertia = rules.arithmetic.number(scan.inertia(centers))
    return replace(result, labels=tuple(scan.labels(centers)), inertia=inertia)


def _called(
    init: Callable[..., Points], data: Dataset, k: int, generator: object, sparse: bool
) -> Iterator[Centers]:
    """Call the user's `init` function for one start after another.

    As in scikit-learn, the function sees each column less its unweighted mean, unless X is sparse.
    Its centers are in those same coordinates, so the mean is added back to them.
    """
    origin = [0.0] * data.dimensions if sparse else Dataset.of(data.points).sums.moments().mean()
    X = _array([list(map(sub, point, origin)) for point in data.points])
    while True:
        centers = _start(init(X, k, random_state=generator), data, k)
        yield _start([list(map(add, center, origin)) for center in centers], data, k)


def _start(given: Points, data: Dataset, k: int) -> Centers:
    centers = read_centers(given, data, name="init")
    if len(centers) != k:
        raise KMeansError(
            f"init has {len(centers)} centers, but n_clusters is {k}; make them agree"
        )
    return centers


def _read_state(random_state: object) -> State:
    if numpy and isinstance(random_state, numpy.random.RandomState):
        return cast(RandomState, random_state)
    return 0 if random_state is None else read_whole(random_state, "random_state", least=0)


def _seed(state: State) -> int:
    """A seed for our own search. Drawing it advances a RandomState, so the next fit differs."""
    return state if isinstance(state, int) else int(state.randint(2**31 - 1))


def _generator(state: State) -> object:
    """The source of random numbers that an `init` function gets."""
    if not isinstance(state, int):
        return state
    return numpy.random.RandomState(state % NUMPY_SEEDS) if numpy else Random(state)


def _printed(result: Run) -> Run:
    inertia = figure(Rounded().number(result.inertia))
    print(f"Inertia {inertia} after {result.iterations} iteration(s)")
    return result


def _distances(data: Dataset, centers: Centers) -> list[list[float]]:
    """Each row's distance to each center. `math.dist` would vary with the version of Python."""
    rows, scale = integer_rows([*centers, *data.points])
    k, divisor = len(centers), scale * scale
    table = [[root(squared_gap(row, center), divisor) for center in rows[:k]] for row in rows[k:]]
    if max(map(max, table)) == float_info.max:  # `root` gives this for anything larger.
        raise KMeansError("a distance is too large for a double; scale X down")
    return table


def _array(cells: Sequence[object], kind: str = "float64") -> Array:
    return numpy.array(cells, dtype=kind) if numpy else cells
