"""What `check` returns."""

from __future__ import annotations

from dataclasses import dataclass

from .mistakes import EXPLANATIONS

HEADLINES = {
    "pass": "the answer is right",
    "early": "the run stopped before the centers came to rest",
    "imprecise": "the answer holds more rounding than was declared",
    "wrong": "the answer is not right",
    "undecided": "the answer is not shown right, but no verdict is certain",
}


@dataclass(frozen=True)
class Report:
    """A verdict, the known mistakes that give this very answer, and what is wrong with it."""

    verdict: str
    causes: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether the verdict is "pass". This is also the report's truth value."""
        return self.verdict == "pass"

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {HEADLINES[self.verdict]}"]
        lines += [f"  - {finding}" for finding in self.findings]
        if self.causes:
            which = "This mistake" if len(self.causes) == 1 else "Each of these mistakes"
            lines.append(f"{which} fits the answer:")
        return "\n".join(lines + [f"  {name}: {EXPLANATIONS[name]}" for name in self.causes])
