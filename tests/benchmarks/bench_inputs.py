"""Reading other packages' tables, and the KMeans class beside scikit-learn's."""

from kmeans_ref import KMeans
from kmeans_ref.inputs import read_data

from .baselines import tight
from .harness import blobs, row, seconds, table


def main(seed):
    import numpy
    import pandas
    import polars
    import pyarrow
    from sklearn import cluster

    points = blobs(100_000, 4, 8, seed)
    array = numpy.array(points)
    columns = dict(zip("abcd", array.T))
    one_pass = seconds(lambda: tight(points, points[:8], 1))
    table("Reading and checking 100,000 x 4", "Given as", "ms", "`tight` passes, k = 8")
    for name, given in {
        "tuples of floats": points,
        "lists of integers": array.astype(int).tolist(),
        "a NumPy array": array,
        "a list of NumPy rows": list(array),
        "pandas": pandas.DataFrame(columns),
        "polars": polars.DataFrame(columns),
        "pyarrow": pyarrow.table(columns),
    }.items():
        time = seconds(lambda given=given: read_data(given), 0.3)
        row(name, time * 1000, time / one_pass)

    table("`KMeans(8)` (4 columns)", "Rows", "Call", "ours, ms", "scikit-learn, ms")
    for X in array[:150], array[:10_000], array:
        models = KMeans(8), cluster.KMeans(8, random_state=seed)
        for call in "fit", "predict", "transform":
            methods = [getattr(model, call) for model in models]
            row(f"{len(X):,}", call, *(seconds(lambda m=m, X=X: m(X), 0.3) * 1000 for m in methods))
