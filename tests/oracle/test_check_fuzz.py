"""No false alarm and no miss, on seeded random runs of a k-means that shares nothing with ours."""

import struct
from collections import Counter
from math import nan
from random import Random

import pytest

from kmeans_ref import KMeansError, check, kmeans
from kmeans_ref.rules import PRESETS

from .. import model


@pytest.fixture(params=[range(20), pytest.param(range(20, 420), marks=pytest.mark.slow)])
def seeds(request):
    return request.param


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def table(random, offsets=(0, 0, -7, 1e3)):
    n, d, k = random.randint(2, 14), random.randint(1, 3), random.randint(1, 4)
    span, step = random.choice([4, 10, 100]), random.choice([1, 1, 0.1, 1 / 3, 1e-5])
    offset = random.choice(offsets) * step
    rows = [[random.randint(0, span) * step + offset for _ in range(d)] for _ in range(n + k)]
    start = rows[n:] if k > n or random.random() < 0.4 else random.sample(rows[:n], k)
    weights = [random.choice([0, 0.3, 1, 2, 50]) for _ in range(n - 1)] + [1]
    return rows[:n], start, weights if random.random() < 0.3 else None


class Program:
    """A right Lloyd, whose every free choice is made by the dice."""

    def __init__(self, random, points, weights, precision):
        self.random, self.round = random, single if precision == "float32" else float
        self.pick = random.choice([min, max, min, max, None])
        self.empty = random.choice(["keep", "nan", "farthest"])
        self.order = random.sample(range(len(points)), len(points))
        self.weights = [self.round(w) for w in weights or [1] * len(points)]
        middle = [self.round(sum(column) / len(points)) for column in zip(*points)]
        self.origin = middle if random.random() < 0.3 else [0] * len(middle)
        self.points = [self.shifted(point) for point in points]

    def shifted(self, row):
        return [self.round(self.round(x) - m) for x, m in zip(row, self.origin)]

    def total(self, values):
        total = 0.0
        for value in values:
            total = self.round(total + self.round(value))
        return total

    def square(self, a, b):
        return self.total(self.round(x - y) ** 2 for x, y in zip(a, b))

    def nearest(self, point, centers):
        squares = {j: self.square(point, c) for j, c in enumerate(centers) if c}
        tied = [j for j, square in squares.items() if square == min(squares.values())]
        return self.pick(tied) if self.pick else Random(repr((point, centers))).choice(tied)

    def means(self, labels, centers):
        live = [i for i in self.order if self.weights[i]]
        groups = [[i for i in live if labels[i] == j] for j in range(len(centers))]
        gaps = {i: self.square(self.points[i], centers[labels[i]]) for i in live}
        far = sorted(filter(gaps.get, live), key=gaps.get, reverse=True)
        empty = [group for group in groups if not group]
        if self.empty == "farthest" and len(far) >= len(empty):
            for group, i in zip(empty, far):
                groups[labels[i]].remove(i)
                group.append(i)
        kept = [None] * len(centers) if self.empty == "nan" else centers
        return [self.mean(group) if group else center for group, center in zip(groups, kept)]

    def mean(self, rows):
        weight = self.total(self.weights[i] for i in rows)
        columns = zip(*[[x * self.weights[i] for x in self.points[i]] for i in rows])
        return [self.round(self.total(column) / weight) for column in columns]

    def run(self, start):
        """The answer, or None if rounding keeps it from ever resting."""
        centers = [self.shifted(center) for center in start]
        for _ in range(100):
            labels = [self.nearest(point, centers) for point in self.points]
            before, centers = centers, self.means(labels, centers)
            if centers == before:
                rows = zip(self.points, labels, self.weights)
                inertia = self.total(w * self.square(p, centers[j]) for p, j, w in rows)
                moved = [zip(c or [nan] * len(self.origin), self.origin) for c in centers]
                return labels, [[self.round(x + m) for x, m in c] for c in moved], inertia
        return None


def presented(random, labels, centers, inertia):
    """The answer as some program would hand it in: renumbered, rounded, in part."""
    order, first = random.sample(range(len(centers)), len(centers)), random.randint(0, 1)
    form, declared = random.choice(
        [("", {})] * 3 + [(".6g", {"significant": 6}), (".7f", {"digits": 7})]
    )
    answer = {
        "labels": [order.index(label) + first for label in labels],
        "centers": [[float(format(x, form)) for x in centers[j]] for j in order],
        "inertia": float(format(inertia, form)),
    }
    for key in (random.choice(["labels", "centers", None]), random.choice(["inertia", None])):
        answer.pop(key, None)
    return {**answer, **declared}


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_right_answer_is_never_faulted_and_seldom_undecided(precision, seeds):
    verdicts = Counter()
    for seed in seeds:
        random = Random(seed)
        points, start, weights = table(random, (0, 0, -7, 1e3, 1e9)[: 4 + (precision == "float64")])
        if not (result := Program(random, points, weights, precision).run(start)):
            continue
        answer = {**presented(random, *result), "weights": weights, "precision": precision}
        reports = [check(points, initial=start, **answer)]
        if len({j for j, w in zip(result[0], weights or [1] * 99) if w}) == len(start):
            reports.append(check(points, k=len(start), **answer))
        for report in reports:
            assert report.verdict in ("pass", "undecided"), (seed, str(report))
            verdicts[report.verdict] += 1
    assert verdicts["pass"] > len(seeds) and verdicts["undecided"] <= verdicts["pass"] / 100


def solved(seed):
    """Points without ties, and their true fixed point."""
    random = Random(seed)
    d, k = random.randint(1, 3), random.randint(2, 4)
    points = [
        tuple(random.uniform(-10, 10) for _ in range(d)) for _ in range(random.randint(9, 30))
    ]
    weights = [random.uniform(0.5, 2) for _ in points] if seed % 3 == 0 else None
    passes = model.lloyd(points, points[:k], weights=weights)
    return random, {"points": points, "weights": weights}, points[:k], passes


def test_the_smallest_damage_is_caught_and_given_no_false_cause(seeds):
    for seed in seeds[::16]:
        random, data, start, passes = solved(seed)
        _, labels, centers, inertia = passes[-1]
        if len(set(labels)) < len(start):
            continue
        nudged, flipped = [list(center) for center in centers], list(labels)
        random.choice(nudged)[-1] += random.choice([1e-9, -1e-9])
        i = random.randrange(len(labels))
        flipped[i] = (flipped[i] + 1) % len(start)
        for damaged in (
            {"centers": nudged},
            {"centers": nudged, "labels": labels},
            {"centers": centers, "labels": flipped},
            {"centers": centers, "inertia": float(inertia) * (1 + 1e-10)},
            {"labels": labels, "inertia": float(inertia) * (1 - 1e-10)},
        ):
            for initial in (None, start):
                report = check(**data, **damaged, initial=initial)
                allowed = ("wrong",) if initial or "inertia" in damaged else ("wrong", "early")
                assert report.verdict in allowed, (seed, damaged, str(report))
                assert set(report.causes) <= {"stale-labels"} and report.findings


def test_labels_pass_exactly_when_the_model_finds_them_nearest_to_their_means(seeds):
    verdicts = Counter()
    for seed in seeds:
        random = Random(seed)
        points = [(random.randint(0, 5), random.randint(0, 1)) for _ in range(5)]
        labels = [0, 1, *random.choices([0, 1], k=3)]
        means = [model.mean(points, [label == j for label in labels]) for j in (0, 1)]
        gaps = [[model.squared(point, mean) for mean in means] for point in points]
        fixed = all(pair[j] == min(pair) for pair, j in zip(gaps, labels))
        assert check(points, labels=labels).ok == fixed, seed
        verdicts[fixed] += 1
    assert min(verdicts[True], verdicts[False]) > len(seeds) / 20


def test_every_state_short_of_the_fixed_point_is_placed_on_the_path(seeds):
    for seed in seeds[::32]:
        _, data, start, passes = solved(seed)
        for number, (step, following) in enumerate(zip(passes[:-2], passes[1:]), 1):
            for answer in (
                {"labels": step.labels},
                {"centers": step.means},
                {"labels": step.labels, "centers": step.means, "inertia": float(step.inertia)},
                {"labels": following.labels, "centers": step.means},
            ):
                for rules in (None, "default"):
                    report = check(**data, **answer, initial=start, rules=rules)
                    is_near = report.moved < 0.15 and report.gain < 0.15 and report.drift < 1
                    assert report.verdict == ("early" if is_near else "wrong")
                    assert f"state after pass {number}," in str(report)
                assert not check(**data, **answer, k=len(start))


@pytest.mark.parametrize("rules", PRESETS)
def test_each_presets_own_result_passes_under_its_rules(rules, seeds):
    passed = 0
    for seed in seeds[::2]:
        points, start, weights = table(Random(seed))
        try:
            result = kmeans(points, initial=start, weights=weights, rules=rules)
        except KMeansError:
            continue
        answer = {
            key: getattr(result, key) for key in ("labels", "centers", "inertia", "iterations")
        }
        report = check(points, initial=start, weights=weights, rules=rules, **answer)
        assert report.ok, (seed, str(report))
        passed += 1
        if (
            result.stop != "cycle"
            and all(cluster.indices for cluster in result.clusters)
            and not weights
        ):
            report = check(points, rules=rules, **answer)
            assert report.verdict in ("pass", "undecided"), (seed, str(report))
    assert passed > len(seeds) / 40


@pytest.mark.parametrize("rules", [None, "default", "exact", "sklearn"])
def test_wild_numbers_get_a_verdict_and_never_an_exception(rules, seeds):
    wild = [0, -0.0, 1, -1, 2.5, 1e-320, -5e-324, 1e-200, 1e200, 1.7e308, -1.7e308, 1e16, 10**30]
    for seed in seeds[::4]:
        random = Random(seed)
        n, d, k = random.randint(1, 5), random.randint(1, 2), random.randint(1, 3)
        rows = [random.choices(wild, k=d) for _ in range(n + 2 * k)]
        answer = presented(random, random.choices(range(k), k=n), rows[-k:], random.choice(wild))
        weights = random.choice([None, [abs(random.choice(wild)) or 1 for _ in range(n)]])
        initial = random.choice([None, rows[n : n + k]])
        report = check(rows[:n], initial=initial, weights=weights, rules=rules, **answer)
        assert report.ok != bool(report.findings), seed
        ours = kmeans(rows[:n], initial=rows[n : n + k], weights=weights)
        answer = {"labels": ours.labels, "centers": ours.centers, "inertia": ours.inertia}
        assert check(rows[:n], initial=rows[n : n + k], weights=weights, **answer), seed
