"""How each Python library is called."""

import warnings


def scikit_learn(points, start, **options):
    from sklearn.cluster import KMeans

    fit = KMeans(len(start), init=start, n_init=1, **options).fit(points)
    return {"labels": fit.labels_, "centers": fit.cluster_centers_, "inertia": fit.inertia_}


def scipy_kmeans2(points, start, passes):
    from scipy.cluster.vq import kmeans2

    centers, labels = kmeans2(points, start, iter=passes, minit="matrix")
    return {"labels": labels, "centers": centers}


def scipy_kmeans(points, start):
    from scipy.cluster.vq import kmeans

    return {"centers": kmeans(points, start if start.size > 1 else 1)[0]}  # 1 x 1 is read as k


def nltk(points, start):
    from nltk.cluster import KMeansClusterer, euclidean_distance

    model = KMeansClusterer(len(start), euclidean_distance, initial_means=list(start))
    return {"labels": model.cluster(list(points), assign_clusters=True), "centers": model.means()}


def pyclustering(points, start):
    from pyclustering.cluster.kmeans import kmeans

    model = kmeans(points, start, tolerance=0, ccore=False).process()
    labels = {i: j for j, rows in enumerate(model.get_clusters()) for i in rows}
    return {"labels": [labels[i] for i in range(len(points))], "centers": model.get_centers()}


def cluster(points, start):
    from cluster import KMeansClustering

    rows = [tuple(point) for point in points.tolist()]  # told apart below by their identity
    if len(start) in (1, len(rows)):  # it refuses the one, and hands back the data for the other
        return {"labels": [i % len(start) for i in range(len(rows))]}
    groups = KMeansClustering(rows, equality=lambda a, b: a is b).getclusters(len(start))
    labels = {id(row): j for j, group in enumerate(groups) for row in group}
    return {"labels": [labels[id(row)] for row in rows]}


def kmeans1d(points, start):
    import kmeans1d

    labels, centers = kmeans1d.cluster(points[:, 0], len(start))
    return {"labels": labels, "centers": centers}


def jenkspy(points, start):
    from jenkspy import JenksNaturalBreaks

    model = JenksNaturalBreaks(len(start))
    model.fit(points[:, 0])
    return {"labels": model.labels_}


def on_arrays(library, **options):
    """The library as a function for `conformance`. An assertion of its own is a refusal."""

    def function(points, initial):
        import numpy

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return library(numpy.array(points), numpy.array(initial), **options)
            except AssertionError as error:
                return {"error": error}

    return function
