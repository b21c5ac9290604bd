"""What `check` returns."""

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
    moved: float | None = None  # the share of labels that one more pass would change
    drift: float | None = None  # how far off the worst center or label is, in spreads
    gain: float | None = None  # the share of the inertia that one more pass would remove
    unchecked_from: int | None = None  # the pass at which right programs may leave Lloyd's path
    allow_early: bool = False
    count: int = 0  # of the points
    k: int = 0  # 0, if only a malformed answer could have told
    near_rest: bool = False  # whether the answer is early, or imprecise and could as well be early

    @property
    def ok(self) -> bool:
        """Whether it is a pass, or near rest where that is allowed. This is its truth value too."""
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
