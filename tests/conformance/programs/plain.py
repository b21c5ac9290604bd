"""A right k-means in plain loops. `mutation.py` changes this text in one place at a time."""

from math import inf


def squared_distance(point, center):
    total = 0.0
    for axis in range(len(point)):
        gap = point[axis] - center[axis]
        total += gap * gap
    return total


def nearest(point, centers):
    label = 0
    best = inf
    for j in range(len(centers)):
        distance = squared_distance(point, centers[j])
        if distance < best:
            best = distance
            label = j
    return label


def assign(points, centers):
    labels = [0] * len(points)
    for i in range(len(points)):
        labels[i] = nearest(points[i], centers)
    return labels


def update(points, labels, centers):
    sums = [[0.0] * len(center) for center in centers]
    counts = [0] * len(centers)
    for row in range(len(points)):
        counts[labels[row]] += 1
        for place, x in enumerate(points[row]):
            sums[labels[row]][place] += x
    means = [list(center) for center in centers]
    for cluster in range(len(centers)):
        count = counts[cluster]
        if count == 0:
            continue
        for column in range(len(centers[0])):
            total = sums[cluster][column]
            means[cluster][column] = total / count
    return means


def kmeans(points, start):
    centers = [list(center) for center in start]
    while True:
        labels = assign(points, centers)
        means = update(points, labels, centers)
        moved = any(old != new for old, new in zip(centers, means))
        centers = means
        if not moved:
            break
    return labels, centers
