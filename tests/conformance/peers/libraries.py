"""Each Python library as its users call it, in the words that `test --call` takes."""

OPTIMAL = ("--optimal", "--dimensions", "1")
SKLEARN = "from sklearn.cluster import KMeans; "
SCIPY = "from scipy.cluster.vq import kmeans, kmeans2; "

# The package, the call in short, the code, and any options.
CALLS = [
    ("scikit-learn", "KMeans(k)", SKLEARN + "KMeans(k).fit(X)"),
    ("scikit-learn", "KMeans(k, init=C)", SKLEARN + "KMeans(k, init=C).fit(X)"),
    ("scipy", "kmeans2(X, C)", SCIPY + "kmeans2(X, C, minit='matrix')"),
    ("scipy", "kmeans(X, C)", SCIPY + "kmeans(X, C)[0]"),
    (
        "opencv-python-headless",
        "kmeans, 10 passes or eps 1",
        "import cv2; stop = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, 10, 1.0; "
        "cv2.kmeans(X.astype('float32'), k, None, stop, 10, cv2.KMEANS_RANDOM_CENTERS)",
    ),
    (
        "faiss-cpu",
        "Kmeans(d, k)",
        "import faiss; m = faiss.Kmeans(X.shape[1], k); m.train(X); m.centroids",
    ),
    (
        "mlpack",
        "kmeans(k, X)",
        "import mlpack; m = mlpack.kmeans(clusters=k, input_=X, labels_only=True); "
        "m['output'], m['centroid']",
    ),
    (
        "mlpack",
        "initial_centroids=C",
        "import mlpack; m = mlpack.kmeans(clusters=k, input_=X, initial_centroids=C, "
        "labels_only=True); m['output'], m['centroid']",
    ),
    (
        "fast-pytorch-kmeans",
        "KMeans(k)",
        "import torch; from fast_pytorch_kmeans import KMeans; m = KMeans(k); "
        "m.fit_predict(torch.tensor(X)), m.centroids",
    ),
    (
        "nltk",
        "KMeansClusterer",
        "from nltk.cluster import KMeansClusterer as K, euclidean_distance as e; "
        "m = K(k, e, initial_means=list(C)); m.cluster(list(X), True), m.means()",
    ),
    (
        "pyclustering",
        "kmeans(X, C)",
        "from pyclustering.cluster.kmeans import kmeans; m = kmeans(X, C, ccore=False).process(); "
        "m.get_clusters(), m.get_centers()",
    ),
    (
        "cluster",
        "KMeansClustering",
        "import cluster; cluster.KMeansClustering([*map(tuple, points)]).getclusters(k)",
    ),
    ("kmeans1d", "cluster --optimal", "import kmeans1d; kmeans1d.cluster(X[:, 0], k)", *OPTIMAL),
    (
        "jenkspy",
        "JenksNaturalBreaks --optimal",
        "import jenkspy; m = jenkspy.JenksNaturalBreaks(k); m.fit(X[:, 0]); m.labels_",
        *OPTIMAL,
    ),
]
