"""Lets `kmeans-ref test -- python adapter.py` judge a Python k-means. Replace `cluster`."""

import sys


def cluster(points, centers):
    """Your k-means goes here. Return its labels and centers."""
    labels = None
    while True:
        before, labels = labels, [nearest(point, centers) for point in points]
        if labels == before:
            return labels, centers
        for j in set(labels):
            members = [point for point, label in zip(points, labels) if label == j]
            centers[j] = [sum(column) / len(members) for column in zip(*members)]


def nearest(point, centers):
    squares = [sum((x - y) * (x - y) for x, y in zip(point, center)) for center in centers]
    return squares.index(min(squares))


def main():
    for line in sys.stdin:
        n, _, k = map(int, line.split())
        rows = [[float(word) for word in next(sys.stdin).split()] for _ in range(n + k)]
        labels, centers = cluster(rows[:n], rows[n:])
        print("labels", *labels)
        print("centers", *(float(x) for center in centers for x in center))
        print("end")


if __name__ == "__main__":
    main()
