"""KMeans: scikit-learn's interface over `kmeans()`, for machines that do not have scikit-learn."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, fields
from math import dist
from typing import Literal

from .api import kmeans
from .dataset import Dataset
from .fast.scan import Scan
from .inputs import Points, Weights, read_centers, read_data, read_names, read_whole
from .lloyd import Centers, KMeansError
from .rules import Rules
from .rules.arithmetic import Rounded


@dataclass(eq=False)
class KMeans:
    """Change the import, and a scikit-learn script runs. Results are lists where it gives arrays.

    >>> model = KMeans(n_clusters=2).fit([[0, 0], [0, 1], [9, 9], [9, 8]])
    >>> model.cluster_centers_
    [[0.0, 0.5], [9.0, 8.5]]
    >>> model.predict([[1, 1], [7, 7]])
    [0, 1]
    """

    n_clusters: int = 8
    init: Points | Literal["k-means++", "random"] = "k-means++"
    n_init: int | Literal["auto"] = "auto"
    max_iter: int | None = None
    random_state: int | None = None

    def fit(self, X: Points, y: object = None, sample_weight: Weights | None = None) -> KMeans:
        """Cluster the rows of X. A pipeline passes y, which k-means has no use for."""
        seed = 0 if self.random_state is None else read_whole(self.random_state, "random_state", 0)
        result = kmeans(
            X,
            read_whole(self.n_clusters, "n_clusters"),
            initial=self.init,
            weights=sample_weight,
            seed=seed,
            restarts=1 if self.n_init == "auto" else read_whole(self.n_init, "n_init"),
            max_iterations=None if self.max_iter is None else read_whole(self.max_iter, "max_iter"),
        )
        self.labels_ = list(result.labels)
        self.cluster_centers_ = [list(map(float, center)) for center in result.centers]
        self.inertia_ = float(result.inertia)
        self.n_iter_ = result.iterations
        self.n_features_in_ = len(result.centers[0])
        self._names = read_names(X)
        return self

    def fit_predict(
        self, X: Points, y: object = None, sample_weight: Weights | None = None
    ) -> list[int]:
        """Fit, and return the labels."""
        return self.fit(X, y, sample_weight).labels_

    def fit_transform(
        self, X: Points, y: object = None, sample_weight: Weights | None = None
    ) -> list[list[float]]:
        """Fit, and return each row's distance to each center."""
        rows = list(X) if isinstance(X, Iterator) else X  # a generator can be read only once
        return self.fit(rows, y, sample_weight).transform(rows)

    def predict(self, X: Points) -> list[int]:
        """Label each row with its nearest center."""
        return Rules().nearest(*self._read(X))

    def transform(self, X: Points) -> list[list[float]]:
        """Each row's distance to each center."""
        data, centers = self._read(X)
        return [[dist(point, center) for center in centers] for point in data.points]

    def score(self, X: Points, y: object = None, sample_weight: Weights | None = None) -> float:
        """The inertia of X about the centers, negated so that higher is better."""
        data, centers = self._read(X, sample_weight)
        return -Rounded().number(Scan(data).inertia(centers))

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The constructor's arguments, as they were given."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: object) -> KMeans:
        """Change some of the constructor's arguments, for the next fit."""
        if unknown := sorted(params.keys() - self.get_params().keys()):
            raise KMeansError(
                f"KMeans has no parameter {unknown[0]!r}; it has {', '.join(self.get_params())}"
            )
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> object:
        """Only scikit-learn calls this, so it is loaded already, and we need not import it."""
        utils = sys.modules["sklearn.utils"]
        return utils.Tags(
            estimator_type="clusterer",
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags(),
        )

    def _read(self, X: Points, weights: Weights | None = None) -> tuple[Dataset, Centers]:
        if not hasattr(self, "cluster_centers_"):
            raise KMeansError("this KMeans has no centers yet; call fit first")
        read_names(X, self._names, "X")
        data = read_data(X, weights)
        if data.dimensions != self.n_features_in_:
            raise KMeansError(
                f"X has {data.dimensions} column(s), but fit saw {self.n_features_in_}; "
                "give a list of rows with the same columns"
            )
        return data, read_centers(self.cluster_centers_, data, name="cluster_centers_")
