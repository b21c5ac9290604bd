import random

import matplotlib.pyplot as plt


def distance(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b))


def kmeans(points, k):
    centers = random.sample(points, k)
    while True:
        groups = [[] for _ in centers]
        for point in points:
            gaps = [distance(point, center) for center in centers]
            groups[gaps.index(min(gaps))].append(point)
        old = list(centers)
        for j, group in enumerate(groups):
            if group:
                centers[j] = [sum(column) // len(group) for column in zip(*group)]
        if centers == old:
            return centers, groups


with open("shops.csv") as file:
    shops = [[float(cell) for cell in line.split(",")] for line in file]
for group in kmeans(shops, 3)[1]:
    plt.scatter(*zip(*group))
plt.show()
