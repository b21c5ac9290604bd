"""A right k-means as a porter writes it. The tests change a line or two to make others."""

import sys


def distance(a, b):
    return sum((x - y) * (x - y) for x, y in zip(a, b))


def nearest(point, centers):
    gaps = [distance(point, center) for center in centers]
    return gaps.index(min(gaps))


def mean(group):
    return [sum(column) / len(column) for column in zip(*group)]


def kmeans(points, centers):
    for _ in range(1000):
        labels = [nearest(point, centers) for point in points]
        groups = [[p for p, j in zip(points, labels) if j == c] for c in range(len(centers))]
        means = [mean(group) if group else old for group, old in zip(groups, centers)]
        if means == centers:
            break
        centers = means
    return labels, centers


def main():
    words = iter(sys.stdin.read().split())
    for word in words:
        n, d, k = int(word), int(next(words)), int(next(words))
        rows = [[float(next(words)) for _ in range(d)] for _ in range(n + k)]
        labels, centers = kmeans(rows[:n], rows[n:])
        print("labels", *labels)
        print("centers", *(x for center in centers for x in center))
        print("inertia", sum(distance(p, centers[j]) for p, j in zip(rows, labels)))
        print("end")


if __name__ == "__main__":
    main()
