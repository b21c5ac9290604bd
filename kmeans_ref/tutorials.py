"""Reproduce two C++ tutorials on k-means, with their inputs and their exact output.

Each tutorial's web page shows a sample run that differs from what its code prints. The names with
PAGE in them, and `as_published`, give that sample instead.
"""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import trunc
from typing import TextIO

from .api import kmeans
from .lloyd import Centers, Cluster, KMeansError, Number, Point, Row, assign, lloyd, update
from .rules import Rules
from .rules.passes import empty_cluster

# The integer tutorial: ten numbers, two means, and C++ integer division.
COUNT = 10  # The tutorial reads this many numbers to cluster, and then the two starting means.
INTEGER_RULES = Rules.named("integer-tutorial")
INTEGER_PAGE_RULES = replace(INTEGER_RULES, ties="last")  # The sample breaks a tie the other way.
INTEGER_PAGE_INPUT = [2, 4, 10, 12, 3, 20, 30, 11, 25, 23, 2, 16]

# The plane tutorial: six points, two clusters, and plain doubles.
PLANE_RULES = Rules.named("plane-tutorial")
PLANE_POINTS = [(2, 3), (5, 3.4), (1.3, 1), (3, 4), (2, 3.5), (7, 5)]
PLANE_START = [PLANE_POINTS[0], PLANE_POINTS[3]]
PLANE_PAGE_START = [PLANE_POINTS[3], PLANE_POINTS[5]]  # The sample does not come from PLANE_START.

# Each prompt is listed under the count of the integers that have been read before it.
PROMPTS = {
    0: "\nEnter 10 numbers:\n",
    COUNT: "\nEnter initial mean 1: ",
    COUNT + 1: "Enter initial mean 2: ",
}


def ask(source: TextIO) -> list[int]:
    """Prompt for twelve integers, and read them across any white space, as `cin >>` does."""
    words = (word for line in source for word in line.split())
    numbers: list[int] = []
    while len(numbers) < COUNT + 2:
        print(PROMPTS.get(len(numbers), ""), end="", flush=True)
        word = next(words, None)
        if word is None:
            raise KMeansError(
                f"the input ended after {len(numbers)} of 12 integers; "
                "give ten numbers, then two starting means"
            )
        if not re.fullmatch(r"[+-]?[0-9]{1,1000}", word):
            raise KMeansError(
                f"number {len(numbers) + 1} is {reprlib.repr(word)}; "
                "give an integer (of up to 1,000 digits), with white space between numbers"
            )
        numbers.append(int(word))
    return numbers


def typed(numbers: Sequence[int]) -> str:
    """The prompts with their answers, as the page shows them."""
    answers = [" ".join(map(str, numbers[:COUNT])), *numbers[COUNT:]]
    return "".join(f"{p}{answer}\n" for p, answer in zip(PROMPTS.values(), answers)).strip()


def integer_lines(numbers: Sequence[int], as_published: bool = False) -> Iterator[str]:
    """Yield the integer tutorial's output after its prompts, using only `lloyd.py` for the run."""
    points = [Point((x,)) for x in numbers[:COUNT]]
    start = tuple(Point((x,)) for x in numbers[COUNT:])

    def clusters_of(centers: Centers) -> list[Cluster[Number]]:
        if as_published:  # The page's sample sends a tie to the last cluster.
            return assign(points, centers[::-1])[::-1]
        return assign(points, centers)

    def one_pass(centers: Centers) -> Centers:
        return update(clusters_of(centers), rounding=trunc)

    for number, (centers, means) in enumerate(lloyd(one_pass, start), 1):
        members = ["".join(f"{x} " for (x,) in cluster.points) for cluster in clusters_of(centers)]
        if "" in members:  # A cluster is empty, and here the C++ program divides by zero.
            raise empty_cluster(members.index(""), number)
        if as_published or number == 1:
            yield ""
        yield f"--- Iteration {number} ---"
        for name, (text, (mean,)) in enumerate(zip(members, means), 1):
            yield f"Cluster {name}: {text}  (new mean{name} = {mean})"
    yield ""
    yield f"Clusters have converged after {number} iteration(s)."
    for name, (text, (mean,)) in enumerate(zip(members, means), 1):
        yield f"Final Cluster {name}: {text}  Mean = {mean}"


def plane_lines(as_published: bool = False) -> Iterator[str]:
    """The plane tutorial's output. Its page shows the points in their shortest form."""
    start, style = (PLANE_PAGE_START, "g") if as_published else (PLANE_START, ".2f")
    clusters = kmeans(PLANE_POINTS, initial=start, rules=PLANE_RULES).clusters
    for name, cluster in enumerate(clusters, 1):
        yield f"Cluster{name} center is : {_text(cluster.center, '.2f')}"
    for name, cluster in enumerate(clusters, 1):
        yield f"Cluster{name} points are : [{', '.join(_text(p, style) for p in cluster.points)}]"


def _text(point: Row, style: str) -> str:
    return f"({', '.join(format(x, style) for x in point)})"
