"""Define the report that `check` returns."""

from __future__ import annotations

from dataclasses import dataclass

from ..figures import figure
from .mistakes import MISTAKES

HEADLINES = {
    "pass": "the answer is right",
    "early": "the run stopped before the centers came to rest",
    "imprecise": "the answer holds more rounding than a pass allows",
    "wrong": "the answer is not right",
    "undecided": "the answer is not shown right, but no verdict is certain",
}


@dataclass(frozen=True)
class Report:
    """A verdict, the known mistakes that give this very answer, and what is wrong with it."""

    verdict: str
    causes: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    moved: float | None = None  # One more pass would change this share of the labels.
    drift: float | None = None  # The worst center or label is off by this many spreads.
    gain: float | None = None  # One more pass would remove this share of the inertia.
    unchecked_from: int | None = None  # From this pass on, right programs may leave Lloyd's path.
    allow_early: bool = False
    count: int = 0  # This is the number of points.
    k: int = 0  # It is 0 if k was not given and the answer is malformed.
    # It is true of an early answer, and of an imprecise one that is near rest.
    near_rest: bool = False

    @property
    def ok(self) -> bool:
        """Return whether the answer passes, or is near rest under `allow_early`.

        `bool(report)` gives the same.
        """
        return self.verdict == "pass" or (self.allow_early and self.near_rest)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        scope = f"n = {self.count:,}, k = {f'{self.k:,}' if self.k else 'unknown'}"
        if self.unchecked_from:
            scope += (
                f"; the start is unchecked from pass {self.unchecked_from} on, "
                "where a tie or an empty cluster lets right programs part ways"
            )
        lines = [f"{self.verdict}: {HEADLINES[self.verdict]} ({scope})"]
        lines += [f"  - {finding}" for finding in self.findings]
        if self.drift and self.findings:
            moved, gain = (figure(100 * (share or 0), 2) for share in (self.moved, self.gain))
            lines.append(
                f"One more pass would change {moved}% of the labels and remove {gain}% of the "
                f"inertia; the worst error is {figure(self.drift, 2)} of the spread."
            )
        if self.causes:
            which = "This mistake" if len(self.causes) == 1 else "Each of these mistakes"
            lines.append(f"{which} fits the answer:")
        lines += [f"  {name}: {MISTAKES[name].explanation}" for name in self.causes]
        return "\n".join(lines)
