"""The integer tutorial: ten numbers, two means, and C++ integer division."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TextIO

from ..api import steps
from ..clusters import Step
from ..inputs import KMeansError
from ..rules import Rules

PROGRAM_RULES = Rules.named("integer-tutorial")
PAGE_RULES = replace(PROGRAM_RULES, ties="last")  # the page breaks a tie against its own code
PAGE_INPUT = [2, 4, 10, 12, 3, 20, 30, 11, 25, 23, 2, 16]

# The prompt that comes before the 1st, the 11th and the 12th integer.
PROMPTS = {0: "\nEnter 10 numbers:\n", 10: "\nEnter initial mean 1: ", 11: "Enter initial mean 2: "}


def ask(source: TextIO) -> list[int]:
    """Prompt for twelve integers, and read them across any white space, as `cin >>` does."""
    words = (word for line in source for word in line.split())
    numbers: list[int] = []
    while len(numbers) < 12:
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
    answers = [" ".join(map(str, numbers[:10])), *numbers[10:]]
    return "".join(f"{p}{answer}\n" for p, answer in zip(PROMPTS.values(), answers)).strip()


def transcript(numbers: Sequence[int], rules: Rules, spaced: bool = False) -> Iterator[str]:
    """The lines that follow the prompts. The page is `spaced`: a blank line opens each pass."""
    points = numbers[:10]
    for step in steps(points, numbers[10:], rules=rules):
        if spaced or step.number == 1:
            yield ""
        yield f"--- Iteration {step.number} ---"
        for name, members, mean in _clusters(points, step):
            yield f"Cluster {name}: {members}  (new mean{name} = {mean})"
    yield ""
    yield f"Clusters have converged after {step.number} iteration(s)."
    for name, members, mean in _clusters(points, step):
        yield f"Final Cluster {name}: {members}  Mean = {mean}"


def _clusters(points: Sequence[int], step: Step) -> Iterator[tuple[int, str, object]]:
    for j, (mean,) in enumerate(step.means):
        yield j + 1, "".join(f"{x} " for x, label in zip(points, step.labels) if label == j), mean
