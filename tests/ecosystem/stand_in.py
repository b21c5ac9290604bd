"""A pytest plugin: put our KMeans in place of scikit-learn's, and keep the tests that use it."""

import sklearn.cluster

from kmeans_ref import KMeans

sklearn.cluster.KMeans = KMeans


def uses_ours(item):
    arguments = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return "KMeans" in item.function.__code__.co_names or any(a is KMeans for a in arguments)


def pytest_collection_modifyitems(items):
    items[:] = filter(uses_ours, items)
